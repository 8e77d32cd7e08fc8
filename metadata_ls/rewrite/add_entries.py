"""Adds entries to a file in their sorted places, without touching any other entry."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Body, Operator
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, Layout, detect_layout
from metadata_ls.rewrite.new_entry import Fields, entry_text
from metadata_ls.rewrite.sort import sorted_places
from metadata_ls.rewrite.soundness import require_sound
from metadata_ls.text.edits import Edit


def as_operator(file: MetadataFile, fields: Fields) -> Operator:
    """Wraps a new entry as an `Operator`, so that it can be compared with the file's entries."""
    return Operator(file.document.head, Body(file.framework, fields))


def entry_for(file: MetadataFile, fields: Fields) -> Operator | None:
    """Finds the existing entry that Netron uses for the operator that `fields` names, or None.

    Module and version are compared too, in frameworks where Netron looks entries up by them.
    """
    return file.used_entry(as_operator(file, fields).key(file.framework))


def insertion_offsets(file: MetadataFile, entries: list[Fields]) -> list[int]:
    """Returns the offset at which each entry would be inserted to keep the file sorted."""
    operators = [as_operator(file, fields) for fields in entries]
    places = sorted_places(file, operators)
    return [_offset(file, places[operator]) for operator in operators]


def _offset(file: MetadataFile, place: int) -> int:
    document = file.document
    if place < len(document.segments) - 2:
        return document.span(document.segments[place + 1]).start
    return document.span(document.segments[-2]).end


def absent_entries(file: MetadataFile, entries: list[Fields]) -> list[Fields]:
    """Returns the entries whose operators the file lacks, without duplicates."""
    new = []
    taken = set(file.by("key"))
    for fields in entries:
        if (key := as_operator(file, fields).key(file.framework)) not in taken:
            taken.add(key)
            new.append(fields)
    return new


def insertion_edits(file: MetadataFile, entries: list[Fields]) -> list[Edit]:
    """Returns the edits that add all the entries. Raises RefusedError for a malformed file."""
    require_sound(file)
    new = {as_operator(file, fields): fields for fields in entries}
    layout = detect_layout(file, THOROUGH_SAMPLE)
    texts: dict[int, list[str]] = {}
    for operator, place in sorted_places(file, list(new)).items():
        texts.setdefault(place, []).append(entry_text(file, new[operator], layout))
    return [_inserting_edit(file, place, group, layout) for place, group in texts.items()]


def appending_edit(file: MetadataFile, texts: list[str], layout: Layout) -> Edit:
    """Returns the edit that puts the texts of some entries behind the file's last one."""
    return _inserting_edit(file, len(file.document.entries), texts, layout)


def _inserting_edit(file: MetadataFile, place: int, texts: list[str], layout: Layout) -> Edit:
    document, count = file.document, len(file.document.segments) - 2
    # Copy the line break and indentation before the file's last entry, so that the new entries line
    # up with it.
    gap = document.text(last := document.segments[-2])[: last.start]
    if not count or not gap.isspace():
        gap = layout.line(1)
    text = f",{gap}".join(texts)
    if place < count:
        text = f"{text},{gap}"
    elif count:
        text = f",{gap}{text}"
    elif "\n" in document.text(document.tail)[: document.tail.start]:
        text = gap + text
    else:
        text = gap + text + layout.newline
    offset = _offset(file, place)
    return Edit(offset, offset, text)
