"""Works out the whitespace that belongs between JSON tokens. The tokens are never changed."""

import re

from metadata_ls.netron.frameworks.choices import Style
from metadata_ls.rewrite.layout import SPACED, WIDE, Layout, Padding
from metadata_ls.syntax.scanner import COMMENT, JSON5_SPACES
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import LINE_END

_BLANK = rf" \t\r\n{JSON5_SPACES}"
_TOKEN = (
    rf"""([{_BLANK}]*+)("(?:[^"\\]++|\\(?s:.))*+"|[][{{}},:]|'(?:[^'\\]++|\\(?s:.))*+'"""
    rf"""|{COMMENT}|[^][{{}},:/{_BLANK}]++)"""
)
BLANK_LINE = rf"(?:[ \t]*+(?>{LINE_END.pattern})){{2}}"
_OPENERS = ("{", "[")
_CLOSERS = ("}", "]")


def lay_out(text: str, layout: Layout, level: int = 1, in_list: bool = False) -> str:
    """Formats one well-formed JSON value, with no indent on its first line.

    `level` is the value's depth of indentation, which is 1 for an entry.
    """
    edits = respace(text, layout, level, in_list)
    return apply_edits(text, edits).lstrip()


def on_one_line(text: str, model: str) -> str:
    """Puts a JSON value on one line, with spaces where the example JSON text `model` has them."""
    bare = "".join(gap + token[0] for gap, token in re.findall(_TOKEN, model))
    pieces, previous = [], ""
    for _, token in re.findall(_TOKEN, text):
        if token in _CLOSERS:
            is_spaced = previous not in _OPENERS and f" {token}" in bare
        else:
            is_spaced = previous in (*_OPENERS, ",", ":") and f"{previous} " in bare
        pieces.append(f" {token}" if is_spaced else token)
        previous = token
    return "".join(pieces)


def respace(text: str, layout: Layout, level: int = 1, in_list: bool = False) -> list[Edit]:
    """Returns the edits that give JSON text the indentation and spacing of `layout`.

    The text is taken to start where a list item starts, just after a `[` or a comma.
    """
    pairs = re.findall(_TOKEN, text)
    tokens = [token for _, token in pairs]
    closers = _closers(tokens)
    edits = []
    offset = 0
    previous, last_comment = ",", ""
    padding: Padding | None = None
    enclosing: list[tuple[Padding | None, bool]] = []
    for index, (gap, token) in enumerate(pairs):
        is_comment = token[0] == "/"
        closes = token in _CLOSERS
        if closes:
            level = max(level - 1, 0)
        if last_comment.startswith("//") or (is_comment and LINE_END.search(gap)):
            wanted = layout.line(level)
        elif is_comment or previous == ":":
            wanted = " "
        elif token in (",", ":") or (closes and previous in _OPENERS):
            wanted = ""
        elif padding:
            after_opener, after_comma, before_closer = padding
            before_item = after_comma if previous == "," else after_opener
            wanted = before_closer if closes else before_item
        else:
            wanted = layout.line(level)
        if gap != wanted:
            if wanted.startswith(layout.newline) and (own := LINE_END.search(gap)):
                # Blank lines are normally removed. But between entries, a blank line next to a
                # comment is kept, since it sets the comment off as a section heading.
                sets_off = level == 1 and (is_comment or (last_comment and token == "{"))
                lines = 2 if sets_off and re.match(BLANK_LINE, gap) else 1
                wanted = own[0] * lines + layout.indent * level
            if gap != wanted:
                edits.append(Edit(offset, offset + len(gap), wanted))
        offset += len(gap) + len(token)
        last_comment = token if is_comment else ""
        if token in _OPENERS:
            enclosing.append((padding, in_list))
            if padding and _is_wide(pairs, index, closers.get(index, index)):
                padding = WIDE
            elif padding:
                padding = layout.list_padding if token == "[" else SPACED
            elif level > 1:
                content = tokens[index : closers.get(index, index) + 1]
                padding = _padding_if_inline(content, layout, in_list)
            level, in_list = level + 1, token == "["
        elif closes and enclosing:
            padding, in_list = enclosing.pop()
        if not is_comment:
            previous = token
    return edits


def _is_wide(pairs: list[tuple[str, str]], opener: int, closer: int) -> bool:
    """True if a list or object has three spaces before each item, as in `[   1,   2 ]`.

    Netron's formatting script writes some lists that way, and they are left as they are.
    """
    return all(
        pairs[index + 1][0] == WIDE[0]
        for index in range(opener, closer)
        if pairs[index][1] in (*_OPENERS, ",") and pairs[index + 1][1] not in _CLOSERS
    )


def _closers(tokens: list[str]) -> dict[int, int]:
    closers, waiting = {}, []
    for index, token in enumerate(tokens):
        if token in _OPENERS:
            waiting.append(index)
        elif token in _CLOSERS and waiting:
            closers[waiting.pop()] = index
    return closers


def _padding_if_inline(tokens: list[str], layout: Layout, in_list: bool) -> Padding | None:
    is_object = tokens[0] == "{"
    match layout.style:
        case Style.COMPACT:
            inline = is_object and in_list
        case Style.NAME_AND_TYPE_INLINE:
            inline = is_object and tokens[1:-1:4] in (['"name"', '"type"'], ['"type"'])
        case Style.BRACELESS_INLINE if is_object:
            # In gguf-metadata.json, an object that holds lists, like an architecture's `graph`,
            # takes several lines even while those lists are empty, since they are yet to be filled.
            is_graph = not in_list and "[" in tokens
            has_braces = any("{" in token or "}" in token for token in tokens[1:-1])
            inline = not is_graph and not has_braces
        case Style.BRACELESS_INLINE:
            inline = not any(token in _OPENERS for token in tokens[1:])
        case _:
            inline = False
    if not inline or any(token[0] == "/" for token in tokens):
        return None
    return SPACED if is_object else layout.list_padding
