r"""Turns a string with invalid escapes into strict JSON, keeping the backslashes that were meant.

In a `.json` file, `"\alpha"` or `"\d+"` is most likely pasted TeX or a regular expression. Reading
it by JSON5's rules would drop the backslash and give `alpha` or `d+`.
"""

import re
from typing import NamedTuple

from metadata_ls.syntax.values import to_token
from metadata_ls.text.patterns import lazy_pattern

_PIECE = lazy_pattern(r"\\(?:u[0-9a-fA-F]{4}|\r\n|.)|[^\\]+", re.DOTALL)
_JSON_ESCAPE = lazy_pattern(r'\\(?:["\\/bfnrt]|u....)')
_CONTINUATION = lazy_pattern(r"\\[\r\n\u2028\u2029]")
_ESCAPE_OR_WORD = lazy_pattern(r"\\(?:[bf][A-Za-z]|[nrt][a-z]|rVert)")
# Matches TeX commands that start with `\n`, such as `\nabla`. Any other `\n` before a word is more
# likely a line break, as in `\ne.g.`.
_TEX_WITH_N = lazy_pattern(
    r"\\n(?:abla|atural|e|earrow|eg|eq|ewcommand|ewline|exists|i|mid|oindent|olimits|onumber|orm"
    r"|ot|otag|otin|parallel|u|warrow|[gl]eq?|cong|gtr|less|sim|su[bp]seteq)(?![a-z]|\.[a-z])"
)
# Matches a `\n` right after a word or punctuation, as in `done.\nNext`. We take that for a line
# break, since a TeX command such as `\nheads` usually follows a blank, operator or bracket. `C:\n`
# does not match, as it may begin a Windows path.
_END_OF_LINE = lazy_pattern(r"(?<=[A-Za-z0-9.,:;)`])(?<!\b[A-Za-z]:)\\n")
_BLANK_FREE_RUN = lazy_pattern(r"\S+")
_INDENTATION = lazy_pattern(r"(?<=\\[nt])\\t")
_WINDOWS_PATH = lazy_pattern(r"(?:\b[A-Za-z]:|(?<!\S)\\\\[\w.-]++)(?:\\(?:\.?[\w$-]++)++)++")


class Respelling(NamedTuple):
    token: str
    is_guess: bool = False
    r"""True if the string is ambiguous, so the user should review the result. `\beta`, for example,
    may be a TeX command, or JSON's backspace `\b` followed by `eta`.
    """


def has_bare_backslash(body: str) -> bool:
    """True if a string's content has a backslash that starts no valid JSON escape."""
    return any(map(_is_bare, _PIECE.findall(body)))


def _is_bare(piece: str) -> bool:
    if not piece.startswith("\\") or piece == "\\'":
        return False
    return not _JSON_ESCAPE.match(piece) and not _CONTINUATION.match(piece)


def literal_spelling(body: str) -> Respelling:
    r"""Rewrites a string as strict JSON by doubling each backslash that starts no escape.

    A valid escape is doubled too if it looks like TeX or a path, as in `\beta`. The result is then
    marked as a guess.
    """
    has_invalid_escape = has_bare_backslash(body)
    in_paths = _offsets_in_paths(body) if has_invalid_escape else set()
    # If the string has a Windows path, any `\n` in it may be part of a path that has blanks, as in
    # `C:\Program Files\nvidia`. So no `\n` counts as a certain line break there.
    line_breaks = _plain_line_breaks(body) if has_invalid_escape and not in_paths else set()
    pieces, is_guess = [], False
    for match in _PIECE.finditer(body):
        piece, start = match[0], match.start()
        if piece == "\\'":
            # `\'` is read as an apostrophe. In pasted TeX that is only a guess, since `\'e` is `é`.
            piece, is_guess = "'", is_guess or has_invalid_escape
        elif _CONTINUATION.match(piece):
            piece = ""
        elif not _JSON_ESCAPE.match(piece):
            piece = to_token(piece)[1:-1]
        elif start in in_paths or (
            has_invalid_escape and start not in line_breaks and _ESCAPE_OR_WORD.match(body, start)
        ):
            is_guess = True
            if start in in_paths or _is_likely_text(body, start):
                piece = to_token(piece)[1:-1]
        pieces.append(piece)
    return Respelling('"' + "".join(pieces) + '"', is_guess)


def _plain_line_breaks(body: str) -> set[int]:
    r"""Returns the offsets of each `\n` that is clearly a line break, and not TeX or a path."""
    return {
        match.start()
        for run in _BLANK_FREE_RUN.finditer(body)
        if not has_bare_backslash(run[0])
        for match in _END_OF_LINE.finditer(body, *run.span())
        if not _TEX_WITH_N.match(body, match.start())
    }


def _offsets_in_paths(body: str) -> set[int]:
    r"""Returns the offsets of all characters that belong to a Windows path in the string.

    Only a path with an invalid JSON escape counts, such as the `\d` in `C:\data`. Otherwise prose
    with a line break, like `X:\nthe tensor`, would be taken for a path.
    """
    paths = [path for path in _WINDOWS_PATH.finditer(body) if has_bare_backslash(path[0])]
    return {offset for path in paths for offset in range(*path.span())}


def _is_likely_text(body: str, start: int) -> bool:
    r"""True if the escape at `start` probably begins a word, like the `\t` in TeX's `\theta`, and
    is not meant as a line break or a tab.
    """
    if body.startswith("\\n", start):
        return _TEX_WITH_N.match(body, start) is not None
    return not _INDENTATION.match(body, start)
