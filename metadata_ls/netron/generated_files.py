"""Warns of hand edits that are lost when Netron's script generates the file again."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import Operator
from metadata_ls.syntax.tree import JsonPath


def lost_edit_note(file: MetadataFile, operator: Operator, path: JsonPath) -> str:
    """Returns a warning to append to a message if a generator overwrites this value, else ""."""
    generator = file.framework.writing.generator
    keys = [step for step in path if isinstance(step, str) and step != WRAPPER]
    if not generator or not keys or not generator.undoes(keys):
        return ""
    if file.is_overlay or not file.loaders.has_generator(file.framework):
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
