"""Locates operators and members in metadata files, as targets for links and navigation."""

from typing import NamedTuple

from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.netron.equivalence.members import SignatureArgument
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import Location
from metadata_ls.netron.operator import Member, Operator
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.positions import Span
from metadata_ls.workspace.matches import Match


class Site(NamedTuple):
    """A range of text in a particular metadata file."""

    file: MetadataFile
    span: Span

    @property
    def line(self) -> int:
        return self.file.line(self.span.start)


Target = Site | Location
"""Navigation leads to a place in a metadata file, or in Netron's JavaScript or CSS beside it."""


def operator_site(file: MetadataFile, operator: Operator, path: JsonPath = ("name",)) -> Site:
    return Site(file, file.document.locate(operator.entry, path))


def member_site(match: Match, member: Member) -> Site:
    if not isinstance(member, SignatureArgument):
        return operator_site(*match, member.path("name"))
    document, entry = match.file.document, match.operator.entry
    name = document.tree(entry).find(match.body().path("name"))
    assert name
    source = SourceMap(document.text(entry), name, document.origin(entry))
    return Site(match.file, source.span(member.name_span))


def link_to(site: Site) -> str | None:
    """Returns a file URI with the line number, or None if the document has never been saved."""
    path = site.file.path
    return f"{path.as_uri()}#L{site.line}" if path and path.is_absolute() else None
