"""One quick look at an MLIR entry, which clears nearly all of the 10,000 that Netron generates."""

from collections.abc import Iterator
from typing import Any

from metadata_ls.checker.rule import Finding, Subject
from metadata_ls.embedded.common_shapes import (
    common_format_names,
    common_trait_names,
    is_common_constraint,
)
from metadata_ls.embedded.mlir.constraint import WRAPPERS
from metadata_ls.embedded.mlir.directives import DIRECTIVES, READ_BY_NAME
from metadata_ls.netron.languages.mlir import FORMAT_KEY, NAMED_LISTS, dialect_of
from metadata_ls.netron.loader import Loader
from metadata_ls.rules.mlir.assembly_formats import check_assembly_format
from metadata_ls.rules.mlir.constraints import check_constraints
from metadata_ls.rules.mlir.format_invariants import check_dialect, check_invariants
from metadata_ls.rules.mlir.member_names import check_traits
from metadata_ls.rules.mlir.spelling import check_spelling


def check_mlir_strings(subject: Subject) -> Iterator[Finding]:
    """The quick look stands in for the parsers only. What follows their work is always checked."""
    if not _has_plain_members(subject.loader, subject.operator.name, subject.body.fields):
        yield from check_assembly_format(subject)
        yield from check_constraints(subject)
        yield from check_traits(subject)
    elif text := subject.body.text(FORMAT_KEY):
        yield from check_invariants(subject, text)
    yield from check_spelling(subject)
    yield from check_dialect(subject)


def _has_plain_members(loader: Loader, operator: str, fields: dict[str, Any]) -> bool:
    """Each has a name of its own and a sound type, and the format and traits agree with them."""
    try:
        text = fields.get(FORMAT_KEY, "")
        lists = _list_of_each_member(fields, text)
        if lists is None:
            return False
        for trait in fields.get("traits", ()):
            named = common_trait_names(trait["type"])
            if named is None or len(trait) > 1 or not named <= lists.keys():
                return False
        return not text or _is_sound_format(loader, operator, text, lists)
    except (TypeError, KeyError, AttributeError):
        return False  # Something has another shape, for which the checks allow.


def _list_of_each_member(fields: dict[str, Any], text: str) -> dict[str, str] | None:
    lists = {}
    for list_name in NAMED_LISTS:
        if list_name in fields:
            for member in fields[list_name]:
                name = member["name"]
                if name in lists or len(member) > 2 or not (name.isidentifier() and name.isascii()):
                    return None
                if not is_common_constraint(member["type"]) and not _is_idle(member, text):
                    return None
                lists[name] = list_name
    return lists


def _is_idle(member: dict[str, Any], text: str) -> bool:
    """A wrapper without an argument does no harm unless the format reads it."""
    return member["type"] in WRAPPERS and f"${member['name']}" not in text


def _is_sound_format(loader: Loader, operator: str, text: str, lists: dict[str, str]) -> bool:
    names = common_format_names(text)
    if not names or not names.in_lists <= lists.keys():
        return False
    for name in names.read_directly:
        if lists.get(name) not in READ_BY_NAME:
            return False
    if names.enums:
        has_directive = "enum" in (loader.mlir.directives or DIRECTIVES)
        if not has_directive or any(lists[name] != "attributes" for name in names.enums):
            return False
    registered = loader.mlir.custom_directives(dialect_of(operator)) if names.custom else None
    return registered is None or names.custom <= registered.keys()
