"""One operator across frameworks."""

from typing import NamedTuple

from metadata_ls.ide.markup import Markup
from metadata_ls.workspace.matches import Match, best_of_each, leading_category

HEADINGS = ("File", "Name", "Category", "Inputs", "Attributes")
DISAGREES = "*"


class Row(NamedTuple):
    framework: str
    path: str
    line: int
    name: str
    category: str | None
    category_disagrees: bool
    inputs: list[str]
    attributes: list[str]

    def cells(self, file_label: str) -> list[str]:
        category = (self.category or "-") + f" {DISAGREES}" * self.category_disagrees
        lists = [", ".join(names) or "-" for names in (self.inputs, self.attributes)]
        return [f"{file_label}:{self.line}", self.name, category, *lists]


class Comparison(NamedTuple):
    rows: list[Row]
    usual_category: str
    """Empty on a tie."""

    @property
    def legend(self) -> str:
        if not any(row.category_disagrees for row in self.rows):
            return ""
        if not self.usual_category:
            return f"{DISAGREES} these categories disagree, and none is used most"
        return f"{DISAGREES} disagrees with the most used category, {self.usual_category}"


def compare(matches: list[Match]) -> Comparison:
    """One row for each framework, with its best match."""
    chosen = best_of_each(matches)
    usual, _ = leading_category(chosen) or ("", 0)
    is_disputed = len({match.operator.category.lower() for match in chosen} - {""}) > 1
    rows = []
    for match in sorted(chosen, key=lambda match: match.file.title):
        file, operator, body = match.file, match.operator, match.body()
        rows.append(
            Row(
                file.title,
                str(file.path or file.name),
                file.line(file.name_span(operator).start),
                match.name,
                operator.category or None,
                is_disputed and operator.category.lower() not in ("", usual.lower()),
                [member.name for member in body.members("inputs", "operands", "constants")],
                [member.name for member in body.members("attributes") if member.name],
            )
        )
    return Comparison(rows, usual)


def as_markdown(name: str, comparison: Comparison) -> str:
    text = Markup().text
    rows = [HEADINGS, ["---"] * len(HEADINGS)]
    rows += [list(map(text, row.cells(row.framework))) for row in comparison.rows]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"# {text(name)} across frameworks\n\n{table}\n\n{text(comparison.legend)}\n"
