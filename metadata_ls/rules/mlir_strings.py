"""The checks on an MLIR entry's strings, behind one quick look that clears 99 entries in 100."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from metadata_ls.embedded.common_shapes import (
    FormatNames,
    common_format_names,
    common_trait_names,
    is_common_constraint,
)
from metadata_ls.embedded.constraint import WRAPPERS
from metadata_ls.embedded.directives import DIRECTIVES, READ_BY_NAME
from metadata_ls.netron.entry_strings import FORMAT_KEY, dialect_of
from metadata_ls.rules.assembly_formats import check_assembly_format
from metadata_ls.rules.constraints import check_constraints
from metadata_ls.rules.engine.rule import Finding, Subject
from metadata_ls.rules.member_names import check_traits


def check_mlir_strings(subject: Subject) -> Iterable[Finding]:
    try:
        if _is_plainly_sound(subject, subject.body.fields):
            return ()
    except (TypeError, KeyError, AttributeError):
        pass  # A member has another shape, or no type. The checks allow for that.
    return chain(check_assembly_format(subject), check_constraints(subject), check_traits(subject))


def _is_plainly_sound(subject: Subject, fields: dict[str, Any]) -> bool:
    """On the plain values, as mlir has 42,000 members."""
    text, declared = fields.get(FORMAT_KEY, ""), set()
    for list_name in READ_BY_NAME:
        if list_name in fields:
            for member in fields[list_name]:
                declared.add(member["name"])
                if not is_common_constraint(member["type"]) and not _is_idle(member, text):
                    return False
    names = common_format_names(text) if text else None
    if text and not (names and names.read_directly <= declared):
        return False
    for result in fields.get("results", ()):
        declared.add(result["name"])
        if not is_common_constraint(result["type"]):
            return False
    for trait in fields.get("traits", ()):
        named = common_trait_names(trait["type"])
        if named is None or not named <= declared:
            return False
    if not names:
        return True
    needs_loader = names.enums or names.custom
    return names.in_lists <= declared and (not needs_loader or _are_known(subject, names))


def _is_idle(member: dict[str, Any], text: str) -> bool:
    """A wrapper without an argument does no harm unless the format reads it."""
    return member["type"] in WRAPPERS and f"${member['name']}" not in text


def _are_known(subject: Subject, names: FormatNames) -> bool:
    loader = subject.loader.mlir
    if names.enums:
        has_directive = "enum" in (loader.directives or DIRECTIVES)
        if not has_directive or not names.enums <= subject.body.member_names("attributes"):
            return False
    dialect = dialect_of(subject.operator.name)
    registered = loader.custom_directives(dialect) if names.custom else None
    return registered is None or names.custom <= registered.keys()
