"""Formats text for hovers and reports, as Markdown or as plain text.

Text taken from a metadata file is escaped, so that it cannot turn into a link or a picture.
"""

import re
from base64 import b64encode
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from metadata_ls.text.display import printable, shortened

MOST_VISIBLE = 1200
"""A hover shows at most this many characters."""

# Matches the characters that need a backslash: those that Markdown would take as formatting, and
# those in `://`, `www.` and `@`, from which some editors make a link.
_SPECIAL = r"""(?x)
       [\\`*\[\]<>&|~@] | (?<![^\W_])_ | _(?![^\W_]) | ^[#+=-] | (?<=^\d)[.)] | (?<=\])\(
      | \$(?=\() | :(?=//) | (?<=[wW]{3})\. | !$"""
_CODE_SPAN = r"`([^`]{1,200})`"
# Matches the Markdown that a reader does not see: backslashes, link targets, `**` and backticks.
_INVISIBLE = r"\\(.)|(?:!\[)?\]\([^)\s]*\)|\[|\*\*|`"


class Markup(NamedTuple):
    """Formats text for one editor, according to whether it shows Markdown and pictures."""

    markdown: bool = True
    pictures: bool = False

    @property
    def shows_pictures(self) -> bool:
        return self.markdown and self.pictures

    def text(self, text: str) -> str:
        """Escapes text so that it is shown literally, and puts it on one line."""
        if text.isalnum():
            return text
        line = printable(" ".join(text.split()))
        return re.sub(_SPECIAL, r"\\\g<0>", line) if self.markdown else line

    def code(self, text: str) -> str:
        line = printable(shortened(text, 400))
        if not self.markdown or not line:
            return line
        ticks = "`" * (_longest_ticks(line) + 1)
        pad = " " if "`" in line else ""
        return ticks + pad + line + pad + ticks

    def link(self, markup: str, address: str | None) -> str:
        if not self.markdown or not address:
            return markup
        return f"[{markup}]({quote(address, safe='%/:?#=&+,;@~')})"

    def strong(self, markup: str) -> str:
        return f"**{markup}**" if self.markdown else markup

    def label(self, word: str) -> str:
        return self.strong(word.capitalize()) if self.markdown else f"{word.capitalize()}:"

    def swatch(self, colour: str) -> str:
        """Draws a colour sample, with a grey frame in case it matches the editor's background."""
        from html import escape

        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" width="18" height="11"><rect x=".5" y=".5"'
            f' width="17" height="10" rx="2" fill="{escape(colour)}" stroke="#888"/></svg>'
        )
        return f"![](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"

    def lines(self, lines: Iterable[str]) -> str:
        return ("  \n" if self.markdown else "\n").join(filter(None, lines))

    def listing(self, items: list[str], room: int, total: int = 0) -> str:
        """Joins as many items as fit in `room` characters, at least one, and adds "and N more"."""
        kept: list[str] = []
        for item in items:
            room -= visible_length(item) + 2
            if kept and room < 0:
                break
            kept.append(item)
        rest = max(total, len(items)) - len(kept)
        return ", ".join(kept) + (f" and {rest} more" if rest else "")

    def sentence(self, text: str) -> str:
        """Escapes text and joins its lines, but shows the parts in backticks as code."""
        parts = re.split(_CODE_SPAN, shortened(" ".join(text.split()), 600))
        return "".join(
            self.code(part) if index % 2 else self.spaced(part) for index, part in enumerate(parts)
        )

    def spaced(self, text: str) -> str:
        """Escapes text and joins its lines, but keeps a leading or trailing space."""
        if not text.strip():
            return " " if text else ""
        before, after = (" " if end.isspace() else "" for end in (text[0], text[-1]))
        return before + self.text(text) + after

    def block(self, code: str) -> str:
        import textwrap

        lines = textwrap.dedent(code.expandtabs(4)).strip("\r\n").rstrip().splitlines()
        body = "\n".join(map(printable, lines))
        fence = "```" + "`" * _longest_ticks(body)
        return f"{fence}text\n{body}\n{fence}" if self.markdown and body else body


def paragraphs(blocks: Iterable[str | None]) -> str:
    return "\n\n".join(block for block in blocks if block)


def visible_length(markup: str) -> int:
    """Estimates how many characters a reader sees once the Markdown is rendered."""
    # Splitting removes the Markdown signs but keeps each escaped character, which the pattern
    # captures. It is several times faster than `re.sub`.
    return sum(map(len, filter(None, re.split(_INVISIBLE, markup))))


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text))) if "`" in text else 0
