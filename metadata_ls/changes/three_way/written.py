"""Cuts one version of a file into its entries' texts and the text around them."""

from collections import Counter
from typing import Any, NamedTuple

from metadata_ls.changes.three_way.containers import Spacing
from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.values import same_value


class Written(NamedTuple):
    """The source text and the parsed value of an entry, in one of the files being merged."""

    text: str
    separator: str | None
    """The comma and whitespace before the entry, or None for the file's first entry."""
    value: Any
    is_plain: bool


_ABSENT = Written("", None, None, is_plain=True)


class Version:
    """Holds one version of the file, cut into its entries and the text around them."""

    def __init__(self, file: MetadataFile) -> None:
        document = file.document
        head, tail = document.text(document.head), document.text(document.tail)
        self.before_bracket = head[: document.head.start]
        self.after_bracket = tail[document.tail.end :]
        self.entries: list[Written] = []
        gaps = [head[document.head.end :]]
        for segment in document.entries:
            text = document.text(segment)
            gaps[-1] += text[: segment.start]
            separator = gaps[-1] if self.entries else None
            own_text = text[segment.start : segment.end]
            self.entries.append(Written(own_text, separator, segment.value, segment.plain))
            gaps.append(text[segment.end :])
        gaps[-1] += tail[: document.tail.start]
        self.spacing = None
        if self.entries:
            [(separator, _)] = Counter(gaps[1:-1] or [f",{gaps[0] or ' '}"]).most_common(1)
            self.spacing = Spacing(gaps[0], separator, gaps[-1])

    def entry(self, position: int | None) -> Written:
        return _ABSENT if position is None else self.entries[position]


def has_same_value(left: Written, right: Written) -> bool:
    if not (left.text and right.text and left.is_plain and right.is_plain):
        return False
    return bool(left.value == right.value) and same_value(left.value, right.value)
