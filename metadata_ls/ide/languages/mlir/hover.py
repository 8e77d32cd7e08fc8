"""Writes the hover for a word or sign inside an MLIR assembly format, type or trait."""

from metadata_ls.embedded.mlir.constraint import MEANINGS
from metadata_ls.embedded.mlir.directives import DIRECTIVES
from metadata_ls.embedded.reading import Part, Token
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import Caret
from metadata_ls.ide.languages.mlir.members import member_named
from metadata_ls.ide.languages.strings import titled
from metadata_ls.ide.markup import Markup
from metadata_ls.netron.languages.mlir import dialect_of, is_format
from metadata_ls.text.display import shortened

_FORMAT_MARKS = {
    "?": "Ends an optional group. Netron reads the group if a model has its first element.",
    "^": "The anchor: MLIR prints the group if this element is present. Netron does not use it.",
    ":": "The second group is read where a model lacks the first.",
    "|": "Parts the clauses of an oilist.",
}


def hover(caret: Caret, markup: Markup) -> str:
    """Explains the word or sign at the cursor. If it returns "", the ordinary hover is shown."""
    if not (token := caret.token):
        return ""
    if token.part is Part.MEMBER:
        return _member(caret.cursor, token.text, markup) if token.text else ""
    if is_format(caret.string):
        return titled(token, _in_format(caret.cursor, token), markup)
    return titled(token, MEANINGS.get(token.text, ""), markup)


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
