"""The operator or member at the cursor in other frameworks, best first."""

from itertools import zip_longest
from typing import NamedTuple

from metadata_ls.ide.sites import Site, member_site, operator_site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member
from metadata_ls.workspace.matches import MOST_PLACES, Match, relatives


class Equivalent(NamedTuple):
    match: Match
    member: Member | None
    is_catch_all: bool

    @property
    def site(self) -> Site:
        return member_site(self.match, self.member) if self.member else operator_site(*self.match)


def ranked(own: Match, member: Member | None, others: list[MetadataFile]) -> list[Equivalent]:
    """What a definition shows."""
    found = relatives(*own, others)
    if member is None:
        return [Equivalent(match, None, match in found.catch_alls) for match in found.best()]
    groups = [
        [Equivalent(match, same, match in found.catch_alls) for same in members]
        for match, members in found.best_members(own, member)
    ]
    # Where there is no room for every axis, each framework still gets its first.
    kept = [one for layer in zip_longest(*groups) for one in layer if one][:MOST_PLACES]
    return [one for group in groups for one in group if one in kept]
