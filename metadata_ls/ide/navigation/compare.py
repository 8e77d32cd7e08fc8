"""Builds tables that compare one operator's category, inputs and attributes across frameworks."""

from collections import Counter
from typing import NamedTuple

from metadata_ls.ide.markup import Markup, paragraphs
from metadata_ls.ide.sites import Site, link_to, member_site, operator_site
from metadata_ls.netron.equivalence.members import INPUTS, OUTPUTS, SIDES, MemberRole, counterparts
from metadata_ls.workspace.matches import Match, best_of_each, leading_category

DISAGREES = "*"
CATCH_ALL = "+"


class ComparedOperator(NamedTuple):
    """One framework's entry for the operator that is being compared.

    `is_catch_all` is True for a broader operator with several modes, as `BinaryOp` is for `Add`.
    """

    match: Match
    is_catch_all: bool
    category_disagrees: bool

    @property
    def site(self) -> Site:
        return operator_site(*self.match)

    @property
    def inputs(self) -> list[str]:
        members = self.match.all_members()
        return [member.name for member in members if SIDES[member.list_name] == INPUTS]

    @property
    def attributes(self) -> list[str]:
        members = self.match.all_members()
        return [
            member.name for member in members if member.list_name == "attributes" and member.name
        ]


class Comparison(NamedTuple):
    rows: list[ComparedOperator]
    usual_category: str
    """The category that most frameworks give the operator, or "" if there is no clear winner."""

    @property
    def legend(self) -> list[str]:
        lines = []
        if any(row.category_disagrees for row in self.rows):
            if usual := self.usual_category:
                lines.append(f"{DISAGREES} disagrees with the most used category, {usual}")
            else:
                lines.append(f"{DISAGREES} these categories disagree, and none is used most")
        if any(row.is_catch_all for row in self.rows):
            lines.append(f"{CATCH_ALL} a wider operator, which does this as one of its modes")
        return lines


class MemberGroup(NamedTuple):
    """One attribute, input or output, as each framework that has it names it."""

    label: str
    """The name that most frameworks give this attribute, input or output."""
    found: dict[Match, list[MemberRole]]


class Link(NamedTuple):
    text: str
    site: Site


Cell = str | list[Link]


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[list[Cell]]
    notes: list[str]


def compare(equivalents: list[Match], catch_alls: list[Match]) -> Comparison:
    """Compares an operator across frameworks, with one row for each framework's best match.

    `catch_alls` are broader operators, as `BinaryOp` is for `Add`. Their rows come last.
    """
    chosen = best_of_each(equivalents + catch_alls)
    alike = [match for match in chosen if match not in catch_alls]
    usual, _ = leading_category(alike) or ("", 0)
    is_disputed = len({match.operator.category.lower() for match in alike} - {""}) > 1
    rows = []
    for match in chosen:
        is_catch_all = match in catch_alls
        differs = match.operator.category.lower() not in ("", usual.lower())
        rows.append(
            ComparedOperator(match, is_catch_all, is_disputed and differs and not is_catch_all)
        )
    return Comparison(sorted(rows, key=lambda row: (row.is_catch_all, row.match.file.title)), usual)


def line_up(comparison: Comparison) -> list[MemberGroup]:
    """Groups the attributes, inputs and outputs that mean the same in different frameworks.

    The groups that most frameworks have come first, except that outputs come last.
    """
    roles = {row.match: row.match.roles() for row in comparison.rows}
    groups: dict[tuple[bool, str], dict[Match, list[MemberRole]]] = {}
    for match, own in roles.items():
        for role in own:
            key = role.side == OUTPUTS, _meaning(role, own, list(roles.values()))
            groups.setdefault(key, {}).setdefault(match, []).append(role)
    ranked = sorted(groups, key=lambda key: (key[0], -len(groups[key])))
    return [MemberGroup(_usual_name(groups[key]), groups[key]) for key in ranked]


def _meaning(role: MemberRole, own: list[MemberRole], operators: list[list[MemberRole]]) -> str:
    """Returns the key under which an input, output or attribute is grouped with its equivalents.

    A vague name such as `input1` gets the key of what most frameworks have in its position.
    """
    if role.meanings:
        return role.meanings[0]
    votes = Counter(
        other.meanings[0] if other.meanings else ""
        for theirs in operators
        if theirs is not own
        for other in counterparts(role, own, theirs)
    )
    meaning = votes.most_common(1)[0][0] if votes else ""
    return meaning or (role.letters if role.position is None else f"#{role.position}")


def _usual_name(found: dict[Match, list[MemberRole]]) -> str:
    roles = [role for roles in found.values() for role in roles]
    whole = [role for role in roles if not role.axes] or roles
    return Counter(role.member.name for role in whole).most_common(1)[0][0]


def operator_table(comparison: Comparison, with_file_names: bool = False) -> Table:
    rows: list[list[Cell]] = []
    for row in comparison.rows:
        site = row.site
        place = f"{site.file.name if with_file_names else site.file.title}:{site.line}"
        name = f"{row.match.name} {CATCH_ALL}" if row.is_catch_all else row.match.name
        category = row.match.operator.category or "-"
        if row.category_disagrees:
            category += f" {DISAGREES}"
        lists = [", ".join(names) or "-" for names in (row.inputs, row.attributes)]
        rows.append([[Link(place, site)], name, category, *lists])
    headings = ("File", "Name", "Category", "Inputs", "Attributes")
    return Table("Operators", headings, rows, comparison.legend)


def member_table(comparison: Comparison) -> Table:
    """Builds the table of what each framework calls each attribute, input and output."""
    rows: list[list[Cell]] = []
    for group in line_up(comparison):
        spellings: dict[tuple[str, str], list[Link]] = {}
        for match, roles in group.found.items():
            names = ", ".join(role.member.name.strip() for role in roles)
            link = Link(match.file.title, member_site(match, roles[0].member))
            spellings.setdefault((roles[0].side.removesuffix("s"), names), []).append(link)
        ranked = sorted(spellings.items(), key=lambda item: -len(item[1]))
        for number, ((side, names), links) in enumerate(ranked):
            rows.append(["" if number else group.label, side, names, links])
    return Table("Members", ("Member", "Kind", "Name", "Frameworks"), rows, [])


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ", ".join(link.text for link in cell)


def as_markdown(name: str, tables: list[Table]) -> str:
    markup = Markup()

    def cell_markup(cell: Cell) -> str:
        if isinstance(cell, str):
            return markup.text(cell)
        return ", ".join(markup.link(markup.text(text), link_to(site)) for text, site in cell)

    blocks = [f"# {markup.text(name)} across frameworks"]
    for table in tables:
        rows = [table.headings, ["---"] * len(table.headings)]
        rows += [list(map(cell_markup, row)) for row in table.rows]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        blocks += [f"## {table.title}", lines, *map(markup.text, table.notes)]
    return paragraphs(blocks) + "\n"
