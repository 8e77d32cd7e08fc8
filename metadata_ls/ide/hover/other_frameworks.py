"""Writes a hover's "Also in" links to the same operator or attribute in other frameworks."""

from collections.abc import Callable, Hashable
from typing import NamedTuple
from weakref import ref

from metadata_ls.ide.hover.borrowing import borrowed
from metadata_ls.ide.hover.descriptions import written
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.sites import Site, link_to, member_site, operator_site
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member
from metadata_ls.text.display import shortened
from metadata_ls.workspace.matches import Match, Relatives, best_of_each, relatives

_MOST_LINKS = 4
_LINKS_ROOM = 78
_MOST_KEPT = 64


class OtherFrameworkLines(NamedTuple):
    """A hover's "Also in" links, and a description borrowed from another framework if one fits."""

    also_in: str
    borrowed_sentence: str = ""


class OtherFrameworks:
    """Caches the "Also in" lines of hovers, since searching other frameworks' files is slow.

    The cache is emptied when one of those files changes.
    """

    def __init__(self) -> None:
        self._sources: list[tuple[ref[MetadataFile], int]] = []
        self._kept: dict[Hashable, OtherFrameworkLines] = {}

    def of_operator(
        self, own: Match, others: list[MetadataFile], markup: Markup
    ) -> OtherFrameworkLines:
        key = own.file.framework_name, own.operator.name, own.is_builtin(), markup
        return self._recall(key, others, lambda: _operator_lines(own, others, markup))

    def of_member(
        self, own: Match, member: Member, others: list[MetadataFile], markup: Markup
    ) -> str:
        entry = own.file.document.text(own.operator.entry)
        key = own.file.framework_name, hash(entry), member.path(), markup
        return self._recall(key, others, lambda: _member_lines(own, member, others, markup)).also_in

    def _recall(
        self, key: Hashable, others: list[MetadataFile], find: Callable[[], OtherFrameworkLines]
    ) -> OtherFrameworkLines:
        sources = [(ref(file), file.revision) for file in others]
        if sources != self._sources or len(self._kept) == _MOST_KEPT:
            self._sources, self._kept = sources, {}
        if key not in self._kept:
            self._kept[key] = find()
        return self._kept[key]


def _operator_lines(own: Match, others: list[MetadataFile], markup: Markup) -> OtherFrameworkLines:
    def link(match: Match) -> str:
        return _link(match.name, operator_site(*match), markup)

    found = relatives(*own, others)
    matches = _best_known_first(found.best(), found)
    also_in = _also_in(list(map(link, matches[:_MOST_LINKS])), len(matches), markup)
    if loan := borrowed(own, found):
        return OtherFrameworkLines(
            also_in, f"From {link(loan.source)}: {written([loan.sentence], markup)}"
        )
    return OtherFrameworkLines(also_in)


def _member_lines(
    own: Match, member: Member, others: list[MetadataFile], markup: Markup
) -> OtherFrameworkLines:
    """Builds links to the same attribute, input or output in other frameworks.

    Only a few links fit, so frameworks that each have a different name for it come first.
    """
    found = relatives(*own, others)
    members = dict(found.best_members(own, member))
    matches = _best_known_first(list(members), found)
    by_name: dict[str, Match] = {}
    for match in matches:
        by_name.setdefault(members[match][0].name, match)
    links = []
    for match in list(dict.fromkeys([*by_name.values(), *matches]))[:_MOST_LINKS]:
        names = "/".join(other.name.strip() for other in members[match][:2])
        links.append(_link(names, member_site(match, members[match][0]), markup))
    return OtherFrameworkLines(_also_in(links, len(matches), markup))


def _best_known_first(matches: list[Match], found: Relatives) -> list[Match]:
    """Keeps the best match of each framework, and puts the best-known frameworks first."""
    ranks = {title: rank for rank, title in enumerate(synonyms().best_known)}
    catch_alls = set(found.catch_alls)
    return sorted(
        best_of_each(matches),
        key=lambda match: (match in catch_alls, ranks.get(match.file.title, len(ranks))),
    )


def _link(name: str, site: Site, markup: Markup) -> str:
    text = f"{shortened(site.file.title, 20)} {shortened(name, 40)}"
    return markup.link(markup.text(text), link_to(site))


def _also_in(links: list[str], total: int, markup: Markup) -> str:
    return f"{markup.label('also in')} {markup.listing(links, _LINKS_ROOM, total)}" if links else ""
