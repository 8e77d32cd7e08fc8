"""Finds what other frameworks call the operator, attribute, input or output at the cursor."""

from itertools import zip_longest
from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import caret_in_string
from metadata_ls.ide.sites import Site, member_site, operator_site
from metadata_ls.netron.equivalence.members import SignatureArgument
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member
from metadata_ls.workspace.matches import MOST_PLACES, Match, relatives


class Equivalent(NamedTuple):
    """Another framework's entry for the same operator, or one attribute or input of that entry.

    `is_catch_all` is True for a broader operator with several modes, as `BinaryOp` is for `Add`.
    """

    match: Match
    member: Member | None
    is_catch_all: bool

    @property
    def site(self) -> Site:
        return member_site(self.match, self.member) if self.member else operator_site(*self.match)


def named_member(cursor: Cursor) -> Member | None:
    """Finds the attribute, input, output or signature argument whose name the cursor is on."""
    if cursor.on_member_name:
        return cursor.member
    caret = caret_in_string(cursor) if cursor.on_operator_name else None
    if not caret or not cursor.operator:
        return None
    for member in Match(cursor.file, cursor.operator).all_members():
        if isinstance(member, SignatureArgument):
            start, end = member.name_span
            if start <= caret.offset <= end:
                return member
    return None


def ranked(own: Match, member: Member | None, others: list[MetadataFile]) -> list[Equivalent]:
    """Lists the same operator, or its `member`, in other frameworks, with the best match first."""
    found = relatives(*own, others)
    if member is None:
        return [Equivalent(match, None, match in found.catch_alls) for match in found.best()]
    groups = [
        [Equivalent(match, same, match in found.catch_alls) for same in members]
        for match, members in found.best_members(own, member)
    ]
    # One attribute may have several equivalents in a framework, as `strides` has `stride_h` and
    # `stride_w`. If the list is too long, such further equivalents are dropped first, so that as
    # many frameworks as possible appear.
    kept = [place for layer in zip_longest(*groups) for place in layer if place][:MOST_PLACES]
    return [place for group in groups for place in group if place in kept]
