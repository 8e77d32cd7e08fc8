"""Describes the strings in an MLIR entry that need parsing: type constraints such as
`Variadic<AnyTensor>`, and assembly formats such as `$lhs attr-dict`.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.constraint import parse_constraint
from metadata_ls.embedded.reading import Part, Reading
from metadata_ls.netron.keys import list_name, shape_at
from metadata_ls.netron.languages.language import EntryString, Language
from metadata_ls.netron.operator import Body
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_truthy
from metadata_ls.text.positions import Span

FORMAT_KEY = "assemblyFormat"
NAMED_LISTS = ("operands", "results", "attributes", "regions", "successors")
"""The lists of an MLIR entry whose items have names. A name must be unique across all of them."""
_CONSTRAINED_LISTS = (*NAMED_LISTS, "traits")
_VALUE_LISTS = ("operands", "results")


class Mlir(Language):
    has_strings = True
    types_are_constraints = True
    linked_lists = NAMED_LISTS

    def strings(self, body: Body) -> Iterator[EntryString]:
        for member in body.members(*_CONSTRAINED_LISTS):
            if isinstance(member.fields.get("type"), str):
                yield EntryString(member.path("type"), member.type)
        if isinstance(text := body.fields.get(FORMAT_KEY), str):
            yield EntryString(body.path(FORMAT_KEY), text)

    def holds_string(self, body: Body, path: JsonPath) -> bool:
        if member := body.member_at(path):
            return member.list_name in _CONSTRAINED_LISTS and path == member.path("type")
        return path == body.path(FORMAT_KEY)

    def parse(self, string: EntryString, body: Body) -> Reading:
        if is_format(string):
            return parse_format(string.text, member_names(body))
        return parse_constraint(string.text)

    def throws_on(self, path: JsonPath, value: Any) -> bool | None:
        owner = list_name(path)
        if isinstance(path[-1], int):
            is_null_trait = value is None and shape_at(path) == "trait"
            return True if owner in _VALUE_LISTS or is_null_trait else None
        if path[-1] == "type":
            return owner in _VALUE_LISTS or (is_truthy(value) and owner != "successors")
        if path == ("results",):
            return value is not None
        if path == (FORMAT_KEY,):
            return is_truthy(value)
        return None

    def needs_entry(self, body: Body) -> bool:
        return bool(body.text(FORMAT_KEY))


MLIR = Mlir()


def is_format(string: EntryString) -> bool:
    """True for an entry's assembly format, and false for a type constraint or trait."""
    return string.path[-1] == FORMAT_KEY


def dialect_of(operator: str) -> str:
    return operator.partition(".")[0]


def member_names(body: Body) -> dict[str, set[str]]:
    """Returns the names that an MLIR entry declares, by list, as in `{"operands": {"lhs"}}`."""
    return names_by_list((member.list_name, member.name) for member in body.members(*NAMED_LISTS))


def names_by_list(members: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """Groups pairs such as `("operands", "lhs")` into `{"operands": {"lhs"}, ...}`."""
    names: dict[str, set[str]] = {key: set() for key in NAMED_LISTS}
    for holder, name in members:
        if name and holder in names:
            names[holder].add(name)
    return names


class Mention(NamedTuple):
    """A reference to an operand or attribute in an MLIR assembly format or trait, as `$lhs`."""

    name: str
    path: JsonPath
    span: Span
    """The name's start and end, as offsets into the text of the assembly format or trait."""


def mentions(body: Body) -> list[Mention]:
    """Finds all references, such as `$lhs`, that an MLIR entry's assembly format and traits make to
    its operands, results, attributes, regions and successors.
    """
    declared = set().union(*member_names(body).values())
    found = []
    for string in MLIR.strings(body):
        is_trait = "traits" in string.path
        if not is_trait and not is_format(string):
            continue
        for part, span, text in MLIR.parse(string, body).tokens:
            if part is Part.MEMBER:
                found.append(Mention(text, string.path, span))
            elif is_trait and part is Part.STRING and text[1:-1] in declared:
                # We do not know what this trait's arguments mean, so take a quoted string as a
                # reference if the entry has an operand, result or the like of that name.
                found.append(Mention(text[1:-1], string.path, Span(span.start + 1, span.end - 1)))
    return found
