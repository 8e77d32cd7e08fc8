r"""Strings that are not strict JSON, respelt without losing a backslash.

In a `.json` file, `"\alpha"` or `"\d+"` is pasted TeX or a pattern. JSON5 would read both as
escapes, and drop the backslash.
"""

import re
from typing import NamedTuple

from metadata_ls.syntax.values import to_token

_PIECE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|\r\n|.)|[^\\]+", re.DOTALL)
_JSON_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u....)')
_CONTINUATION = re.compile(r"\\[\r\n\u2028\u2029]")
_ESCAPE_OR_WORD = re.compile(r"\\(?:[bf][A-Za-z]|[nrt][a-z])")
# Nobody writes a backspace or a form feed; of the rest, these are TeX's.
_TEX_COMMAND = re.compile(
    r"\\(?:[bf]|right|text|(?:nabla|neg|neq?|norm|not|notin|nu|rVert|rangle|rbrace|rceil|rfloor"
    r"|rho|rm|rvert|tanh?|tau|tfrac|theta|tilde|times|top?)(?![a-z]))"
)
_DRIVE = re.compile(r"\b[A-Z]:\\(?![\\n]\b)")


class Respelling(NamedTuple):
    token: str
    is_guess: bool = False


def has_bare_backslash(body: str) -> bool:
    """Whether the text between a string's quotes has one that starts no escape of JSON's."""
    return any(map(_is_bare, _PIECE.findall(body)))


def _is_bare(piece: str) -> bool:
    if not piece.startswith("\\") or piece == "\\'":
        return False
    return not _JSON_ESCAPE.match(piece) and not _CONTINUATION.match(piece)


def literal_spelling(body: str) -> Respelling:
    r"""With each bare backslash doubled. Beside one, `\beta` holds no backspace either."""
    is_pasted, is_path = has_bare_backslash(body), _DRIVE.search(body) is not None
    pieces, is_guess = [], False
    for match in _PIECE.finditer(body):
        piece = match[0]
        if piece == "\\'":
            piece = "'"
        elif _CONTINUATION.match(piece):
            piece = ""
        elif not _JSON_ESCAPE.match(piece):
            piece = to_token(piece)[1:-1]
        elif is_pasted and _ESCAPE_OR_WORD.match(body, match.start()):
            is_certain = is_path or _TEX_COMMAND.match(body, match.start()) is not None
            is_guess = is_guess or not is_certain
            if is_certain or piece != "\\n":
                piece = "\\" + piece
        pieces.append(piece)
    return Respelling('"' + "".join(pieces) + '"', is_guess)
