"""Links an MLIR operand, result or attribute to its mentions in the format and the traits."""

from functools import cache, partial
from typing import NamedTuple

from metadata_ls.embedded.mlir.directives import READ_BY_NAME
from metadata_ls.embedded.reading import Part
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import caret_in_string
from metadata_ls.ide.sites import Site, string_sites
from metadata_ls.netron.languages.mlir import NAMED_LISTS, mentions
from metadata_ls.netron.operator import Body, Member
from metadata_ls.text.positions import Span


class MemberUses(NamedTuple):
    """All places where an MLIR entry names one of its operands, results or attributes.

    The ranges exclude quotes and `$`. If the entry inherits keys from a base file, some of the
    places may be in that file.
    """

    name: str
    member: Member | None
    """The operand, result or attribute of this name, or None if the entry declares none."""
    declaration: Site | None
    mentions: list[Site]
    at_cursor: Site

    @property
    def is_on_mention(self) -> bool:
        return self.at_cursor != self.declaration

    def sites(self, with_declaration: bool = True) -> list[Site]:
        declared = [self.declaration] if self.declaration and with_declaration else []
        return declared + self.mentions


def member_named(body: Body, name: str) -> Member | None:
    """Finds the operand, attribute, region, successor or result that `$name` refers to.

    If several have the name, the lists are searched in the order in which Netron searches them.
    """
    members = body.members(*READ_BY_NAME, "results")
    return next((member for member in members if name and member.name == name), None)


def member_uses(cursor: Cursor) -> MemberUses | None:
    """Finds all uses in the entry of the operand, result or attribute at the cursor, or None."""
    file, body, member, at_cursor = cursor.file, cursor.body, cursor.member, None
    if member and member.list_name in NAMED_LISTS and cursor.on_member_name and member.name:
        name = member.name
    elif (caret := caret_in_string(cursor)) and caret.token and caret.token.part is Part.MEMBER:
        name, at_cursor = caret.token.text, Site(file, caret.token_span)
        if not name:
            return None
        member = member_named(body, name)
    else:
        return None
    source = cache(partial(string_sites, file, cursor.segment))
    declaration = source(member.path("name"))(Span(0, len(name))) if member else None
    owner = member_named(body, name)
    # If an operand and an attribute share a name, `$name` means only the one that Netron finds
    # first, so the other has no mentions.
    is_shadowed = member and owner and owner.path() != member.path()
    uses = [] if is_shadowed else mentions(body)
    sites = [source(use.path)(use.span) for use in uses if use.name == name]
    at_cursor = at_cursor or declaration or Site(file, cursor.span)
    return MemberUses(name, member, declaration, sites, at_cursor)
