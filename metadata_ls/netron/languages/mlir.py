"""Which strings of an entry hold a language, and how its members' names occur in them."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.constraint import parse_constraint
from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import is_meant_as_signature
from metadata_ls.embedded.reading import Part, Reading
from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Body
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.positions import Span

FORMAT_KEY = "assemblyFormat"
NAMED_LISTS = ("operands", "results", "attributes", "regions", "successors")
"""The members of an MLIR operator, which share one namespace."""


class Language(Enum):
    SIGNATURE = auto()
    ASSEMBLY_FORMAT = auto()
    CONSTRAINT = auto()


class EntryString(NamedTuple):
    language: Language
    path: JsonPath
    text: str

    def parse(self, body: Body) -> Reading:
        if self.language is Language.SIGNATURE:
            return parse_signature(self.text)
        if self.language is Language.CONSTRAINT:
            return parse_constraint(self.text)
        return parse_format(self.text, member_names(body))


def entry_strings(framework: Framework, body: Body) -> Iterator[EntryString]:
    if framework.has_signatures and is_meant_as_signature(name := body.text("name")):
        yield EntryString(Language.SIGNATURE, body.path("name"), name)
    if framework.constraint_types:
        for member in body.members(*NAMED_LISTS, "traits"):
            if isinstance(member.fields.get("type"), str):
                yield EntryString(Language.CONSTRAINT, member.path("type"), member.type)
        if isinstance(text := body.fields.get(FORMAT_KEY), str):
            yield EntryString(Language.ASSEMBLY_FORMAT, body.path(FORMAT_KEY), text)


def source_map(file: MetadataFile, entry: Segment, path: JsonPath, origin: int = 0) -> SourceMap:
    """For the string at a path. Offsets in the source count from the segment, plus ``origin``."""
    node = file.document.tree(entry).find(path)
    if node is None:
        raise KeyError(path)
    return SourceMap(file.document.text(entry), node, origin)


def dialect_of(operator: str) -> str:
    return operator.partition(".")[0]


def member_names(body: Body) -> dict[str, set[str]]:
    return {key: body.member_names(key) - {""} for key in NAMED_LISTS}


class Mention(NamedTuple):
    """A member's name in the assembly format or a trait."""

    name: str
    path: JsonPath
    span: Span
    """Within the string's value."""


def mentions(framework: Framework, body: Body) -> list[Mention]:
    declared, found = set().union(*member_names(body).values()), []
    for string in entry_strings(framework, body):
        is_trait = "traits" in string.path
        if not is_trait and string.language is not Language.ASSEMBLY_FORMAT:
            continue
        for part, span, text in string.parse(body).tokens:
            if part is Part.MEMBER:
                found.append(Mention(text, string.path, span))
            elif is_trait and part is Part.STRING and text[1:-1] in declared:
                # In a trait that Netron does not read, only the name tells that a member is meant.
                found.append(Mention(text[1:-1], string.path, Span(span.start + 1, span.end - 1)))
    return found
