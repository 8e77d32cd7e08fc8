"""Estimates the height of a hover's text, so that it can be cut to fit without scrolling.

All sizes are in pixels. They are those of VS Code's smallest hover popup, at the default font size
and with a wide font.
"""

import re
from collections.abc import Iterator

from metadata_ls.ide.markup import visible_length

BOX_HEIGHT = 237
PARAGRAPH_GAP = 8
LINE_HEIGHT = 19
_LINE_WIDTH = 725
_LETTER_WIDTH = 7.2
_CODE_LETTER_WIDTH = 8.5
_CODE_PADDING = 11
_CODE_SPAN = r"`([^`]+)`"
_WORD = r"\S+ ?| "


def height_of(markup: str) -> int:
    """Estimates the height in pixels of paragraphs of text, including the gap after each."""
    height = 0
    for paragraph in filter(None, markup.split("\n\n")):
        lines = sum(map(_wrapped_lines, paragraph.split("\n")))
        height += lines * LINE_HEIGHT + PARAGRAPH_GAP
    return height


def _wrapped_lines(line: str) -> int:
    count, filled = 1, 0.0
    for width in _word_widths(line):
        if filled + width > _LINE_WIDTH:
            count, filled = count + 1, 0
        filled += width
    return count


def _word_widths(line: str) -> Iterator[float]:
    for index, part in enumerate(re.split(_CODE_SPAN, line)):
        is_code = index % 2 == 1
        if is_code:
            yield _CODE_PADDING
        for word in re.findall(_WORD, part):
            if is_code:
                yield len(word) * _CODE_LETTER_WIDTH
            else:
                yield visible_length(word) * _LETTER_WIDTH
