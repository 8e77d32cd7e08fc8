"""Locates operators, attributes, inputs and outputs in files, for links and Go to Definition."""

from collections.abc import Callable
from typing import NamedTuple

from metadata_ls.netron.equivalence.members import SignatureArgument
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import Location
from metadata_ls.netron.operator import Member, Operator
from metadata_ls.syntax.segment import Segment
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
"""A place to jump to: in a metadata file, or in Netron's JavaScript or CSS beside it."""


def operator_site(file: MetadataFile, operator: Operator, path: JsonPath = ("name",)) -> Site:
    """Returns the file and range of a value in an operator's entry, by default of its name.

    An overlay file only lists changes to a base file. A value that it leaves unchanged is therefore
    located in the base file.
    """
    if path == ("name",):
        return Site(file.home_of(operator.entry), file.name_span(operator))
    home, entry, path = file.where_written(operator.entry, path)
    return Site(home, home.document.locate(entry, path))


def member_site(match: Match, member: Member) -> Site:
    if not isinstance(member, SignatureArgument):
        return operator_site(*match, member.path("name"))
    locate = string_sites(match.file, match.operator.entry, match.body().path("name"))
    return locate(member.name_span)


def string_sites(file: MetadataFile, entry: Segment, path: JsonPath) -> Callable[[Span], Site]:
    """Returns a function that converts a range within a JSON string's value to a range in a file.

    The two differ by escapes such as `\\"`. The file is the base file if an overlay, which only
    lists changes to that file, does not have the string itself.
    """
    home, entry, path = file.where_written(entry, path)
    source = home.source_map(entry, path, home.document.origin(entry))
    return lambda span: Site(home, source.span(span))


def link_to(site: Site) -> str | None:
    """Returns a file URI with the line number, or None if the document has never been saved."""
    path = site.file.path
    return f"{path.as_uri()}#L{site.line}" if path and path.is_absolute() else None
