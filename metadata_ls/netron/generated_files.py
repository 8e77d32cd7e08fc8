"""Warns that an edit will be lost, in the metadata files that Netron generates by a script."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import Operator
from metadata_ls.syntax.tree import JsonPath


def lost_edit_note(file: MetadataFile, operator: Operator, path: JsonPath) -> str:
    """Returns a sentence that tells the user to edit Netron's generator script instead, if that
    script would overwrite the value at `path`. Otherwise it returns an empty string.
    """
    generator = file.framework.writing.generator
    keys = [step for step in path if isinstance(step, str) and step != WRAPPER]
    if not generator or not keys or not generator.undoes(keys):
        return ""
    if file.is_overlay or not file.loaders.has_generator(file.framework):
        return ""
    is_generated = generator.always_writes in file.body(operator).fields
    if not is_generated or not operator.module.startswith(generator.modules):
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
