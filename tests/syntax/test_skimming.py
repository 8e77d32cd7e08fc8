"""The search for the end of a broken entry hurries over valid JSON, and finds the same end."""

import json
import random

from metadata_ls.syntax import parser
from metadata_ls.syntax.document import Document

ENTRIES = [{"name": f"Op{n}", "inputs": [{"name": "x", "dims": [1, 2]}]} for n in range(30)]
DAMAGE = ["", "{", "}", "[", "]", '"', "\n]", "\n{\n", '"inputs": [ { "name": ', "/* "]


def shape(text):
    segments = Document.parse(text).segments
    return [(s.role, s.length, s.start, s.end, s.problems, s.value) for s in segments]


def test_skimming_changes_no_entry_and_no_error(monkeypatch):
    monkeypatch.setattr("metadata_ls.syntax.recovery._USUAL_ENTRY_LENGTH", 20)
    chance, texts = random.Random(5), []
    for _ in range(300):
        text = json.dumps(ENTRIES, indent=chance.choice([2, 2, 0, None]))
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(600)
            text = text[:at] + chance.choice(DAMAGE) + text[at + chance.choice([0, 1, 12]) :]
        texts.append(text)
    skimmed = list(map(shape, texts))
    monkeypatch.setattr(parser, "_MOST_FAILED_SKIMS", 0)
    assert list(map(shape, texts)) == skimmed


def test_the_entries_after_an_open_list_are_not_read_token_by_token(monkeypatch):
    text = json.dumps(ENTRIES * 20, indent=2).replace('"Op0",', '"Op0",,\n"a": [[', 1)
    text = text.replace("\n  },", ",", 1).replace('"inputs": ', "", 1)
    tokens, scalar = [], parser.Parser.scalar
    monkeypatch.setattr(
        parser.Parser, "scalar", lambda *a, **k: tokens.append(1) or scalar(*a, **k)
    )
    assert len(Document.parse(text).entries) == 600
    skimming = len(tokens)
    monkeypatch.setattr(parser, "_MOST_FAILED_SKIMS", 0)
    Document.parse(text)
    assert len(tokens) - skimming > 3 * skimming
