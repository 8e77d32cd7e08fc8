r"""Rewrites a faulty string as strict JSON without losing any of its backslashes.

In a `.json` file, `"\alpha"` or `"\d+"` is pasted TeX or a regular expression. JSON5 would read
both as escapes, and drop the backslash.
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
# Matches a `\n` right after a word or punctuation, which is a line break: a TeX command such as
# `\nheads` follows a blank, operator or bracket. `C:\n` is excluded, as it may be a path.
_END_OF_LINE = lazy_pattern(r"(?<=[A-Za-z0-9.,:;)`])(?<!\b[A-Za-z]:)\\n")
_BLANK_FREE_RUN = lazy_pattern(r"\S+")
_INDENTATION = lazy_pattern(r"(?<=\\[nt])\\t")
_WINDOWS_PATH = lazy_pattern(r"(?:\b[A-Za-z]:|(?<!\S)\\\\[\w.-]++)(?:\\(?:\.?[\w$-]++)++)++")


class Respelling(NamedTuple):
    token: str
    is_guess: bool = False
    """True if a valid escape in the string may as well be part of a TeX command or a path."""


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
    is_pasted = has_bare_backslash(body)
    in_paths = _offsets_in_paths(body) if is_pasted else set()
    # In a string with a path, trust no `\n` to be a line break: see `C:\Program Files\nvidia`.
    line_breaks = _plain_line_breaks(body) if is_pasted and not in_paths else set()
    pieces, is_guess = [], False
    for match in _PIECE.finditer(body):
        piece, start = match[0], match.start()
        if piece == "\\'":
            # This may be an escaped apostrophe, but it is also how TeX writes an acute accent.
            piece, is_guess = "'", is_guess or is_pasted
        elif _CONTINUATION.match(piece):
            piece = ""
        elif not _JSON_ESCAPE.match(piece):
            piece = to_token(piece)[1:-1]
        elif start in in_paths or (
            is_pasted and start not in line_breaks and _ESCAPE_OR_WORD.match(body, start)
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
    r"""Returns the offsets inside Windows paths. A path must have an invalid escape, as in
    `C:\data`, so that prose like `X:\nthe tensor` does not count.
    """
    paths = [path for path in _WINDOWS_PATH.finditer(body) if has_bare_backslash(path[0])]
    return {offset for path in paths for offset in range(*path.span())}


def _is_likely_text(body: str, start: int) -> bool:
    """True if an escape is probably a backslash and a letter, not a line break or indentation."""
    if body.startswith("\\n", start):
        return _TEX_WITH_N.match(body, start) is not None
    return not _INDENTATION.match(body, start)
