import json
import re

import json5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.actions import actions
from metadata_ls.ide.cursor import cursor_at
from metadata_ls.ide.hover import hover
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.navigation import navigation, outline, rename
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.sort import sort_edits
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.syntax import splitter
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.parser import parse as parse_tree
from metadata_ls.syntax.tree import ProblemKind
from metadata_ls.syntax.values import same_value
from metadata_ls.text import buffer
from metadata_ls.text.edits import Edit, apply_edits, compose
from metadata_ls.text.positions import Encoding, Position, Span
from metadata_ls.text.steps import finish
from tests import strategies as gen
from tests.support import completions, fixed, is_json, parse, reports


@pytest.fixture(params=["usual", "tiny"])
def sizes(request, monkeypatch):
    """Tiny blocks and windows put their edges everywhere in a small text."""
    if request.param == "tiny":
        monkeypatch.setattr(buffer, "_BLOCK_SIZE", 5)
        monkeypatch.setattr(splitter, "_WINDOW", 16)
        monkeypatch.setattr(splitter, "_SHARED_WINDOW", 100)


def snapshot(file, analysis=None):
    segments = [(s.role, s.length, s.start, s.end, s.problems) for s in file.document.segments]
    return segments, [(r.span, r.code, r.message) for r in reports(file, analysis)]


def position_in(text, offset, encoding):
    lines = re.split("\r\n|\r|\n", text[:offset])
    codec, unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[
        encoding
    ]
    return Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)


@pytest.mark.parametrize("encoding", Encoding)
@given(st.just(gen.SAMPLE) | gen.files, gen.edits)
@settings(max_examples=60)
def test_edits_give_what_a_fresh_parse_gives(sizes, encoding, text, edits):
    file = parse(text, "other")
    analysis = Analysis(file, RULEBOOK)
    reports(file, analysis)
    for start, length, inserted in edits:
        start %= len(text) + 1
        ends = [min(offset, len(text)) for offset in (start, start + length)]
        ends = [end - (end > 0 and text.startswith("\r\n", end - 1)) for end in ends]
        positions = [position_in(text, end, encoding) for end in ends]
        assert [file.document.buffer.position(end, encoding) for end in ends] == positions
        file.apply(Edit(*(file.document.buffer.offset(p, encoding) for p in positions), inserted))
        text = text[: ends[0]] + inserted + text[ends[1] :]
        assert file.document.buffer.text == text
        assert snapshot(file, analysis) == snapshot(parse(text, "other"))


@given(gen.files, gen.files)
@settings(max_examples=30)
def test_a_whole_text_change_gives_what_a_fresh_parse_gives(sizes, old, new):
    file = parse(old + old)
    file.apply(file.document.buffer.difference(old + new))
    assert file.document.buffer.text == old + new
    assert snapshot(file) == snapshot(parse(old + new))


@given(st.lists(st.sampled_from(gen.FRAGMENTS), max_size=25).map("".join) | st.text())
@settings(max_examples=300)
def test_any_text_parses_and_is_faulted_exactly_if_json_refuses_it(sizes, text):
    file = parse(text, "other")
    assert sum(segment.length for segment in file.document.segments) == len(text)
    for entry in file.document.entries:
        assert repr(file.document.tree(entry).value) == repr(entry.value)
    unreadable = {"syntax-error", "not-strict-json", "text-before-json", "byte-order-mark"}
    codes = {report.code for report in reports(file)}
    assert bool(codes & (unreadable | {"empty-file", "merge-conflict"})) != is_json(text)


@given(gen.as_text(st.lists(gen.values, max_size=4)))
def test_the_parser_agrees_with_json(sizes, text):
    document = Document.parse(text)
    assert not any(segment.problems for segment in document.segments)
    assert same_value([document.value(entry) for entry in document.entries], json.loads(text))
    assert same_value(parse_tree(text, text.index("[")).value, json.loads(text))


@st.composite
def json5_texts(draw):
    def gap():
        return draw(st.sampled_from(["", " ", "\n", "/* c */", " // c\n", "\xa0"]))

    def value(depth):
        kind = draw(st.integers(0, 2 if depth < 3 else 0)) if depth else 1
        if kind == 0:
            return draw(st.sampled_from([
                "0x1F", "-0XA", "+1", ".5", "5.", "1e3", "null", "'a\"b'", "'\\x41\\''", '"\\q"',
                '"a\\\nb"', '"\t"', '"]"', "''", "Infinity",
            ]))  # fmt: skip
        keys = st.sampled_from(["a", "$b", "'c'", '"d"', "é", "null"])
        parts = [
            gap()
            + (draw(keys) + gap() + ":" + gap() if kind == 2 else "")
            + value(depth + 1)
            + gap()
            for _ in range(draw(st.integers(0, 3)))
        ]
        body = ",".join(parts) + ("," if parts and draw(st.booleans()) else "") + gap()
        return f"[{body}]" if kind == 1 else f"{{{body}}}"

    return gap() + value(0) + gap()


@given(json5_texts())
def test_the_parser_agrees_with_json5(sizes, text):
    document = Document.parse(text)
    faults = {problem.kind for segment in document.segments for problem in segment.problems}
    assert faults <= {ProblemKind.JSON5, ProblemKind.BACKSLASH, ProblemKind.COMMENT}
    assert same_value([document.value(entry) for entry in document.entries], json5.loads(text))


@given(json5_texts().filter(lambda text: "Infinity" not in text))
def test_json5_migrates_to_the_same_values_in_strict_json(text):
    after = apply_edits(text, finish(migrate(parse(text, "caffe-metadata.json5"))).edits)
    assert same_value(json.loads(after), json5.loads(text))


def formatted(text, framework):
    return apply_edits(text, finish(format_edits(parse(text, framework))))


@given(gen.as_text(st.lists(gen.entries | gen.values, max_size=4)) | json5_texts(), gen.frameworks)
@settings(max_examples=200)
def test_format_keeps_tokens_and_is_idempotent(text, framework):
    once = formatted(text, framework)
    load = json.loads if is_json(text) else json5.loads
    assert same_value(load(once), load(text))
    assert "".join(once.split()) == "".join(text.split())
    assert formatted(once, framework) == once


@given(gen.files, gen.frameworks)
def test_sorting_keeps_the_entries_and_is_idempotent(text, framework):
    once = apply_edits(text, sort_edits(parse(text, framework)))
    assert sorted(map(json.dumps, json.loads(once))) == sorted(map(json.dumps, json.loads(text)))
    assert not sort_edits(parse(once, framework))


@given(gen.files, gen.frameworks, st.booleans())
@settings(max_examples=200)
def test_fixes_settle_and_leave_valid_json(text, framework, unsafe):
    for report in reports(parse(text, framework)):
        for fix in report.fixes:
            assert is_json(apply_edits(text, report.edits(fix)))
    assert is_json(fixed(text, framework, unsafe=unsafe))


@given(gen.files, gen.frameworks)
def test_migration_keeps_the_operators_and_settles(text, framework):
    try:
        after = apply_edits(text, finish(migrate(parse(text, framework))).edits)
    except RefusedError as refusal:
        assert "is both" in str(refusal)
    else:
        assert [entry["name"] for entry in json.loads(after)] == [
            entry["name"] for entry in json.loads(text)
        ]
        assert not finish(migrate(parse(after, framework))).edits


OTHERS = [parse([{"name": "Relu", "category": "Activation", "inputs": [{"name": "features"}],
                  "attributes": [{"name": "alpha", "type": "float32", "default": 0.5}]},
                 {"name": "Tanh"}], "mindir")]  # fmt: skip


@pytest.mark.parametrize("text", [gen.SAMPLE, json.dumps(json.loads(gen.SAMPLE), separators=",:")])
def test_any_completion_leaves_valid_json_valid(text):
    file = parse(text)
    results = [
        after
        for offset in range(len(text) + 1)
        for after in completions(cursor_at(file, offset), OTHERS).values()
    ]
    assert len(results) > 1000
    assert [after for after in results if not is_json(after)] == []


def test_every_feature_answers_at_every_offset_of_a_truncated_entry():
    start, end = gen.SAMPLE.index("{"), gen.SAMPLE.index(',\n  {\n    "name": "Relu"')
    answers = 0
    for cut in range(start, end):
        text = gen.SAMPLE[:cut] + gen.SAMPLE[end + 1 :]
        file = parse(text, "tnn")
        assert [symbol.name for symbol in finish(outline.outline(file))][-2:] == ["Relu", "Relu"]
        assert finish(outline.folds(file))
        finish(outline.slot_numbers(file, Span(0, len(text))))
        finish(actions.quick_fixes(file, reports(file), Span(0, len(text))))
        # Every cut is probed where it is, and every tenth from the start.
        for offset in range(max(cut - 12, 0) if cut % 10 else 0, cut + 4):
            assert outline.selections(file, offset)[-1] == (0, len(text))
            if at := cursor_at(file, offset):
                answers += bool(completions(at, OTHERS)) + bool(hover.hover(at, OTHERS, Markup()))
                navigation.definitions(at, OTHERS)
                finish(navigation.references(at, OTHERS, True))
                with pytest.raises(rename.RenameError):
                    rename.rename(at, "")
    assert answers > 1000


@st.composite
def disjoint_edits(draw, text):
    points = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    spans = zip(points[::2], points[1::2], strict=False)
    return [Edit(start, end, draw(st.text("xy", max_size=3))) for start, end in spans]


@given(st.data())
def test_composed_edits_do_both_rounds(data):
    text = "abcdefghijklmnop"
    first = data.draw(disjoint_edits(text))
    between = apply_edits(text, first)
    second = data.draw(disjoint_edits(between))
    assert apply_edits(text, compose(first, between, second)) == apply_edits(between, second)
