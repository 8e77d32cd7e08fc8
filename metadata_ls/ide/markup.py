"""Markdown or plain text, in which text from a file stays text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from metadata_ls.text.display import printable, shortened

_SPECIAL = re.compile(
    r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)]|(?<=\])\(|\$(?=\()"
)
_CODE_SPAN = re.compile(r"`([^`]{1,200})`")
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)


@dataclass(frozen=True)
class Markup:
    markdown: bool = True
    pictures: bool = False

    def text(self, text: str) -> str:
        """On one line."""
        if text.isalnum():
            return text
        line = printable(" ".join(text.split()))
        return _SPECIAL.sub(r"\\\g<0>", line) if self.markdown else line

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

    def sentence(self, text: str, length: int = 2000) -> str:
        """One line in which only code spans keep their meaning."""
        parts = _CODE_SPAN.split(shortened(" ".join(text.split()), length))
        return "".join(
            self.code(part) if index % 2 else self._spaced(part) for index, part in enumerate(parts)
        )

    def _spaced(self, part: str) -> str:
        if not part.strip():
            return " " if part else ""
        return " " * part[0].isspace() + self.text(part) + " " * part[-1].isspace()

    def prose(self, text: str, length: int = 1500) -> str:
        """Paragraphs and code blocks; links, images and HTML are shown as they are written."""
        blocks = []
        for index, part in enumerate(_FENCE.split(shortened(text, length))):
            if index % 2:
                blocks.append(self.block(part))
            else:
                blocks += map(self.sentence, re.split(r"\n[ \t\r]*\n|\n(?=[ \t]*[-*] )", part))
        return paragraphs(blocks)

    def block(self, code: str) -> str:
        import textwrap

        lines = textwrap.dedent(code.expandtabs(4)).strip("\r\n").rstrip().splitlines()
        body = "\n".join(map(printable, lines))
        fence = "```" + "`" * _longest_ticks(body)
        return f"{fence}text\n{body}\n{fence}" if self.markdown and body else body


def paragraphs(blocks: Iterable[str | None]) -> str:
    return "\n\n".join(block for block in blocks if block)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text))) if "`" in text else 0
