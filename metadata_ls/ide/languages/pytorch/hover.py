"""Writes the hover inside a PyTorch signature, with a table of its arguments and results."""

from itertools import accumulate

from metadata_ls.embedded.pytorch.signature import Argument, parse_signature
from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.embedded.pytorch.torch_types import BASE_TYPES, CLASS_PREFIX, CLASSES, CONTAINERS
from metadata_ls.embedded.reading import Part, Token
from metadata_ls.ide.languages.caret import Caret
from metadata_ls.ide.languages.strings import titled
from metadata_ls.ide.markup import Markup, paragraphs, visible_length
from metadata_ls.text.display import shortened

_TABLE_ROOM = 950
_SIGNATURE_MARKS = {
    "?": "The value may be None.",
    "*": "The arguments after it are passed by keyword only.",
    "!": "The operator writes to this value.",
    "...": "Any number of further values.",
}


def hover(caret: Caret, markup: Markup) -> str:
    """Explains the part of a signature at the caret, or returns "" on the operator's name."""
    token, text = caret.token, caret.string.text
    if caret.offset <= len(before_arguments(text)):
        return ""
    meaning = titled(token, _meaning(caret, token), markup) if token else ""
    return paragraphs([meaning, signature_table(text, _TABLE_ROOM, markup)])


def _meaning(caret: Caret, token: Token) -> str:
    name = token.text
    if token.part is Part.ALIAS:
        return "An alias set: values with the same one may share their memory."
    if token.part is not Part.TYPE:
        return _SIGNATURE_MARKS.get(name, "")
    if name in BASE_TYPES:
        return BASE_TYPES[name].meaning
    if not name.startswith(CLASS_PREFIX):
        return CONTAINERS.get(name, "")
    if name in CLASSES or name in caret.cursor.file.loader.torch:
        return "A class that Netron defines."
    return "A class that Netron does not define, so it throws if a model uses this operator."


def signature_table(text: str, room: int, markup: Markup) -> str:
    """Builds a table of a signature's arguments and results, of at most about `room` characters.

    Rows that do not fit are replaced by a row such as "and 3 more".
    """
    signature = parse_signature(text)
    arguments = [_row(argument, "", markup) for argument in signature.arguments[:100]]
    results = [_row(result, "→", markup) for result in signature.results[:100]]
    # The results get their room first, so that a long list of arguments cannot push them out.
    kept_results = _fitting(results, room // 3)
    kept_arguments = _fitting(arguments, room - 80 - sum(map(_length, kept_results)))
    rows = [
        *kept_arguments,
        *_rest("", len(signature.arguments) - len(kept_arguments), signature.takes_more),
        *kept_results,
        *_rest("→ ", len(signature.results) - len(kept_results), signature.returns_more),
    ]
    if not rows:
        return ""
    rows.insert(0, ["Name", "Type", "Default", "Note"])
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return _laid_out([list(row) for row in zip(*columns, strict=True)], markup)


def _row(argument: Argument, lead: str, markup: Markup) -> list[str]:
    name = markup.code(shortened(argument.name, 40)) or ("result" if lead else "")
    type_text = shortened(argument.type_text.replace(CLASS_PREFIX, ""), 50)
    notes = ["keyword"] if argument.is_keyword_only else []
    if argument.is_written and not lead:
        notes.append("written")
    default = markup.code(shortened(argument.default, 24))
    return [f"{lead} {name}".strip(), markup.code(type_text), default, ", ".join(notes)]


def _length(row: list[str]) -> int:
    return visible_length(" | ".join(row)) + 5


def _fitting(rows: list[list[str]], room: int) -> list[list[str]]:
    lengths = accumulate(map(_length, rows))
    return [row for row, length in zip(rows, lengths, strict=True) if length <= room]


def _rest(lead: str, count: int, is_open: bool) -> list[list[str]]:
    if count:
        return [[f"{lead}and {count} more", "", "", ""]]
    return [[f"{lead}any more", "", "", ""]] if is_open else []


def _laid_out(rows: list[list[str]], markup: Markup) -> str:
    if not markup.markdown:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    # In a Markdown table `|` ends a cell even inside code, so it must be escaped.
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows]
    lines.insert(1, " | ".join(":-" for _ in rows[0]))
    return "\n".join(f"| {line} |" for line in lines)
