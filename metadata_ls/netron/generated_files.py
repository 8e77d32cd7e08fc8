"""Hand edits that the script which writes a file would undo."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import Operator
from metadata_ls.syntax.tree import JsonPath


def lost_edit_note(file: MetadataFile, operator: Operator, path: JsonPath) -> str:
    """A sentence for a message, if the generator is in this tree and overwrites the value."""
    generator = file.framework.writing.generator
    keys = [step for step in path if isinstance(step, str) and step != WRAPPER]
    if not generator or not keys or not generator.undoes(keys):
        return ""
    if not file.loaders.has_generator(file.framework):
        return ""
    is_stamped = generator.stamp in file.body(operator).fields
    if not is_stamped or not operator.module.startswith(generator.modules):
        return ""
    unless = ""
    if generator.keeps_unknown:
        if not (declared := file.loader.operators):
            unless = " unless the operator is your own"
        elif operator.name not in declared:
            return ""
    return (
        f" This file is generated, and a hand edit here is lost{unless}:"
        f" change tools/{generator.script} or its source."
    )
