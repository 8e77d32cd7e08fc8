"""Whatever was edited, a file is split in the same way with and without the cache."""

import json
import random

from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Undecoded
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.steps import finish
from metadata_ls.workspace import known_entries
from metadata_ls.workspace.store import Store

SOUND = json.dumps([{"name": f"Op{n % 9}", "inputs": [{"name": "x"}]} for n in range(12)], indent=2)
PIECES = ["", ",", "{", "}", "[", "]", '"', " ", "\r\n", "// note\n", "1,", "{},", '"name": "a",']


def shape(document):
    segments = document.segments
    return [
        (s.role, s.length, s.start, s.end, s.plain, s.problems, s.lookahead, document.value(s))
        for s in segments
    ]


def test_recognised_entries_equal_freshly_parsed_ones(monkeypatch, tmp_path):
    monkeypatch.setattr(known_entries, "_ENTRIES_IN_STRETCH", 3)
    chance, store, text, recognised = random.Random(3), Store(tmp_path), SOUND, 0
    for _ in range(1500):
        text = chance.choice([SOUND, SOUND, text])
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 0, 1, 5, 90, len(text)])
        text = text[:start] + chance.choice(PIECES) + text[end:]
        known = known_entries.KnownEntries(store, tmp_path / "caffe-metadata.json")
        document = finish(Document.parse_in_steps(TextBuffer(text), known.split))
        known.keep(document)
        assert shape(document) == shape(Document.parse(text)), text
        recognised += sum(isinstance(entry.value, Undecoded) for entry in document.entries)
    assert recognised > 1500


def test_copies_of_one_entry_do_not_make_a_changed_stretch_be_hashed_again(monkeypatch, tmp_path):
    entries = [{"name": "A"}] * 301 + [{"name": "B", "description": "x" * 100_000}, {}, {}]
    store, path, hashed = Store(tmp_path), tmp_path / "caffe-metadata.json", []
    known_entries.KnownEntries(store, path).keep(Document.parse(text := json.dumps(entries)))
    digest = known_entries.short_digest
    monkeypatch.setattr(known_entries, "short_digest", lambda s: hashed.append(s) or digest(s))
    known = known_entries.KnownEntries(store, path)
    finish(Document.parse_in_steps(TextBuffer(text), known.split))
    assert len(text) / 2 < sum(map(len, hashed)) < 2 * len(text)
