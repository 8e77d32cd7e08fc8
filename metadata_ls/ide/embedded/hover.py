"""What a part of a signature, an assembly format or a constraint means."""

from itertools import accumulate

from metadata_ls.embedded.mlir.constraint import MEANINGS
from metadata_ls.embedded.mlir.directives import DIRECTIVES
from metadata_ls.embedded.pytorch.signature import Argument, parse_signature
from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.embedded.pytorch.torch_types import BASE_TYPES, CLASS_PREFIX, CLASSES, CONTAINERS
from metadata_ls.embedded.reading import Part, Token
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.embedded.members import member_named
from metadata_ls.ide.languages.caret import Caret, caret_in_string
from metadata_ls.ide.markup import Markup, paragraphs, visible_length
from metadata_ls.netron.languages.mlir import Language, dialect_of
from metadata_ls.text.display import shortened
from metadata_ls.text.positions import Span

_TABLE_ROOM = 950
_SIGNATURE_MARKS = {
    "?": "The value may be None.",
    "*": "The arguments after it are passed by keyword only.",
    "!": "The operator writes to this value.",
    "...": "Any number of further values.",
}
_FORMAT_MARKS = {
    "?": "Ends an optional group. Netron reads the group if a model has its first element.",
    "^": "The anchor: MLIR prints the group if this element is present. Netron does not use it.",
    ":": "The second group is read where a model lacks the first.",
    "|": "Parts the clauses of an oilist.",
}


def hover(cursor: Cursor, markup: Markup) -> tuple[str, Span] | None:
    """None where the hover on the whole value serves better."""
    if not (caret := caret_in_string(cursor)):
        return None
    token, text = caret.token, caret.string.text
    if caret.string.language is Language.SIGNATURE:
        if caret.offset <= len(before_arguments(text)):
            return None
        meaning = _titled(token, _in_signature(caret, token), markup) if token else ""
        said = paragraphs([meaning, signature_table(text, _TABLE_ROOM, markup)])
    elif token and token.part is Part.MEMBER:
        said = _member(cursor, token.text, markup) if token.text else ""
    elif token and caret.string.language is Language.ASSEMBLY_FORMAT:
        said = _titled(token, _in_format(cursor, token), markup)
    else:
        said = _titled(token, MEANINGS.get(token.text, ""), markup) if token else ""
    return (said, caret.token_span) if said else None


def _titled(token: Token, meaning: str, markup: Markup) -> str:
    title = markup.strong(markup.code(shortened(token.text, 80)))
    return f"{title} · {markup.sentence(meaning.rstrip('.') + '.')}" if meaning else ""


def _in_signature(caret: Caret, token: Token) -> str:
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


def _in_format(cursor: Cursor, token: Token) -> str:
    if token.part is Part.DIRECTIVE:
        return DIRECTIVES.get(token.text, "")
    if token.part is Part.LITERAL:
        is_blank = token.text in ("``", "` `", "`\\n`")
        return (
            "Only layout, which Netron passes over." if is_blank else "Text that a model has here."
        )
    if token.part is not Part.CUSTOM:
        return _FORMAT_MARKS.get(token.text, "")
    dialect = dialect_of(cursor.operator.name if cursor.operator else "")
    registered = cursor.file.loader.mlir.custom_directives(dialect)
    if registered is None:
        return "A function of the loader reads this part, if it is registered under this name."
    if token.text in registered:
        return "A function of the loader, registered under this name, reads this part."
    return "The loader registers no function under this name for the operator's dialect."


def _member(cursor: Cursor, name: str, markup: Markup) -> str:
    title = markup.strong(markup.code(shortened(name, 80)))
    if not (member := member_named(cursor.body, name)):
        return f"{title} · The entry declares no such member."
    constraint = f": {markup.code(member.type)}" if member.type else ""
    return f"{title}{constraint} · {member.list_name[:-1]} {member.position}"


def signature_table(text: str, room: int, markup: Markup) -> str:
    """The arguments and results, with a count in place of those for which there is no room."""
    signature = parse_signature(text)
    arguments = [_row(one, "", markup) for one in signature.arguments[:100]]
    results = [_row(one, "→", markup) for one in signature.results[:100]]
    # The results come last, but are not the first to go.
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
    # A bar ends a cell even inside code.
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows]
    lines.insert(1, " | ".join(":-" for _ in rows[0]))
    return "\n".join(f"| {line} |" for line in lines)
