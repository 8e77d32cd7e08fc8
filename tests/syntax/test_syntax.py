import json
import re

import pytest

from metadata_ls.syntax.document import Document
from metadata_ls.syntax.tree import MAX_NESTING
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Encoding, Position
from tests.strategies import SAMPLE
from tests.support import findings, fixed, parse, reports

VALUES = json.loads(SAMPLE.replace('"Relu"', '"Tanh"', 1))
LAYOUTS = {
    "compact": SAMPLE.replace('"Relu"', '"Tanh"', 1),
    "expanded": json.dumps(VALUES, indent=2),
    "tabs and CRLF": json.dumps(VALUES, indent="\t").replace("\n", "\r\n"),
    "one line": json.dumps(VALUES),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_one_missing_character_gives_one_error_there_and_spares_other_entries(text):
    for match in re.finditer(r'"(?:[^"\\]|\\.)*"|[][{},:]', text):
        for offset in {match.start(), match.end() - 1}:
            broken = text[:offset] + text[offset + 1 :]
            file = parse(broken)
            errors = [report for report in reports(file) if report.severity.label == "error"]
            assert [report.code for report in errors] == ["syntax-error"], broken
            assert abs(file.line(errors[0].span.start) - file.line(offset)) <= 1, broken
            sound = [entry.value for entry in file.document.entries if not entry.broken]
            assert len([value for value in sound if value in VALUES]) >= 2, broken


@pytest.mark.parametrize(
    "text", ["aten::relu(Tensor x) -> Tensor", "Note: it is slow", "As in a model:", "[A: b](c)"]
)
def test_a_string_with_punctuation_that_lacks_its_opening_quote(text):
    sound = json.dumps([{"name": "A", "summary": text}, {"name": "B"}], indent=2)
    broken = sound.replace(f'"{text}', text)
    assert findings(broken) == [("syntax-error", "error", f'{text}"')]
    assert fixed(broken, unsafe=True) == sound


@pytest.mark.parametrize("missing", ['{"description"', '{"class_name"'])
def test_a_missing_brace_within_one_line_is_told_by_what_follows(missing):
    members = [{"name": "a", "default": {"class_name": "Z"}}, {"description": "d", "name": "b"}]
    sound = json.dumps([{"name": "A", "attributes": [*members, {"name": "c"}]}, {"name": "B"}])
    file = parse(sound.replace(missing, missing[1:]))
    assert [report.code for report in reports(file)] == ["syntax-error"]
    assert [entry.value for entry in file.document.entries] == json.loads(sound)


def test_nothing_is_safely_fixed_beside_a_syntax_error():
    text = '[{"name": "A", "summary": Note: it is slow}]'
    assert fixed(text) == text


def big(count, indent=2):
    entries = [{"name": f"Op{n}", "inputs": [{"name": "x" * 100}]} for n in range(count)]
    return json.dumps(entries, indent=indent)


@pytest.mark.parametrize("indent", [2, None])
@pytest.mark.parametrize("typed", ['"', "{", "[", '{ "name": "New', '{ "name": "New", "inputs": ['])
def test_something_left_open_at_the_top_does_not_swallow_the_file(typed, indent):
    text = big(3000, indent)
    text = "[" + ("\n  " if indent else "") + typed + ("" if indent else " ") + text[1:]
    file = parse(text)
    assert [report.code for report in reports(file)].count("syntax-error") >= 1
    assert len([entry for entry in file.operators if entry.name.startswith("Op")]) >= 2999


@pytest.mark.parametrize("indent", [2, None])
def test_a_list_left_open_inside_an_entry_does_not_swallow_the_file(indent):
    text = big(3000, indent)
    end = text.index("]") + 1 + bool(indent)
    file = parse(text[:end] + '"attributes": [ { "name": ' + text[end:])
    assert len([entry for entry in file.operators if entry.name.startswith("Op")]) == 3000


@pytest.mark.parametrize("indent", ["  ", "    "])
@pytest.mark.parametrize("rest", ['"category": "', '"inputs": [', '"category": "Pool"'])
def test_an_open_entry_in_the_first_column_does_not_swallow_the_file(indent, rest):
    file = parse(f'[\n{{\n{indent}"name": "New",\n{indent}{rest}' + big(3000)[1:])
    assert len([entry for entry in file.operators if entry.name.startswith("Op")]) == 3000


@pytest.mark.parametrize("typed", ["/* ", "] x", '] "', '\n{ "name": "New", "inputs": ['])
def test_stray_text_between_entries_spares_the_entries_below(typed):
    file = parse(big(50).replace("},\n  {", f"}},\n  {typed}\n  {{", 1))
    assert len([entry for entry in file.operators if entry.name.startswith("Op")]) == 50
    assert [report.code for report in reports(file)] == ["syntax-error"]


def test_text_that_is_no_json_is_one_finding():
    assert [finding[0] for finding in findings("hello world\n" * 1000)] == ["syntax-error"]


def test_an_edit_reads_only_its_neighbourhood():
    text = big(2000)
    document = Document.parse(text)
    offset = text.index("Op1000")
    (change,) = document.apply(Edit(offset, offset, "x"))
    assert [entry.value["name"] for entry in change.added] == ["xOp1000"]


def test_an_open_list_in_the_first_column_is_repaired_from_its_neighbourhood():
    text = big(3000).replace("  {\n", '  {\n"attributes": [ { "name": ', 1)
    first, *others = Document.parse(text).entries
    assert first.lookahead < len(text) // 10
    assert [entry.broken for entry in others] == [False] * 2999


@pytest.mark.parametrize("typed", ["[[", "[[[[", '[{"', '{"inputs": [', '\n{"inputs": ['])
def test_open_brackets_after_a_comma_are_judged_without_reading_the_whole_file(typed):
    text = big(16_000).replace("},\n  {", f"}},{typed}\n  {{", 1)
    _, opened, *others = Document.parse(text).entries
    assert opened.broken
    assert opened.lookahead < 2.1 * 2**20 < len(text)
    assert [entry.broken for entry in others] == [False] * 15_999


def test_a_huge_entry_with_careless_indentation_is_still_one_entry():
    members = ",\n".join(f'{{"name": "a{n}"}}' for n in range(30_000))
    document = Document.parse(f'[\n{{"name": "A", "attributes": [\n{members}\n]}}\n]')
    assert [len(entry.value["attributes"]) for entry in document.entries] == [30_000]


@pytest.mark.parametrize(
    ("text", "marked", "strict"),
    [
        ('[{"name": "A"},]', ",", '[{"name": "A"}]'),
        ('[{"name": "A",}]', ",", '[{"name": "A"}]'),
        ("""[{"name": 'A"b'}]""", """'A"b'""", '[{"name": "A\\"b"}]'),
        ('[{name: "A"}]', "name", '[{"name": "A"}]'),
        ('[{"name": "A", "version": 0x1F}]', "0x1F", '[{"name": "A", "version": 31}]'),
        ('[{"name": "A", "summary": "a\tb"}]', '"a\tb"', '[{"name": "A", "summary": "a\\tb"}]'),
        ('[\xa0{"name": "A"}]', "\xa0", '[ {"name": "A"}]'),
    ],
)
def test_json5_is_reported_and_safely_fixed(text, marked, strict):
    assert findings(text) == [("not-strict-json", "error", marked)]
    assert fixed(text) == strict
    assert findings(text, "caffe-metadata.json5") == []


def test_a_number_before_a_json5_blank_is_no_unopened_string():
    file = parse('[{"name": "A", "version": 1\xa0, "summary":/**/"]"}]', "caffe-metadata.json5")
    assert reports(file) == []


def test_dropping_comments_is_unsafe():
    text = '// top\n[\n  // own line\n  { "name": "A" /* inline */ } // after\n]'
    assert {code for code, _, _ in findings(text)} == {"not-strict-json"}
    assert fixed(text) == text
    assert fixed(text, unsafe=True) == '[\n  { "name": "A" }\n]'


def test_nan_has_no_fix():
    text = '[{"name": "A", "attributes": [{"name": "a", "default": NaN}]}]'
    assert findings(text) == [("not-strict-json", "error", "NaN")]
    assert fixed(text, unsafe=True) == text


def test_a_title_line_is_one_finding_and_tells_the_framework():
    text = 'netron/source/tengine-metadata.json\n\n[{"name": "A"}, {"name": "A", "version": 2}]'
    assert findings(text, "copy.json") == [("text-before-json", "error", text.split("\n")[0])]
    assert fixed(text, "tengine") == text[text.index("[") :]
    assert fixed("Do not edit\n[]") == "Do not edit\n[]"


@pytest.mark.parametrize(
    ("name", "framework"),
    [
        ("onnx-metadata.json", "onnx"),
        ("old-TFLite-metadata.json5", "tflite"),
        ("mine-metadata.json", "mine"),
        ("notes.json", ""),
    ],
)
def test_the_framework_comes_from_the_name(name, framework):
    assert parse("[]", name).framework_name == framework


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "empty-file"),
        (" \n", "empty-file"),
        ("\ufeff[]", "byte-order-mark"),
        ('{"name": "A"}', "wrong-shape"),
        ("42", "wrong-shape"),
        ('{"name": "A"},', "syntax-error"),
        ("[] x", "syntax-error"),
        ("[" * (MAX_NESTING + 1) + "]" * (MAX_NESTING + 1), "limit-exceeded"),
        ('[{"name": "A", "x": ' + "[" * 100_000, "limit-exceeded"),
        ("[" + "{" * 100_000, "limit-exceeded"),
        ("[\n" + "  {\n" * MAX_NESTING, "limit-exceeded"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_is_no_list_of_entries_gets_one_finding(text, code):
    assert [finding[0] for finding in findings(text)] == [code]


def test_a_megabyte_of_escaped_quotes_that_never_ends_is_one_error():
    file = parse('[{"name": "A", "summary": "' + '\\"' * 500_000)
    assert [report.code for report in reports(file)] == ["syntax-error"]


def test_a_repeated_key_does_not_make_a_long_entry_a_syntax_error():
    members = ", ".join(f'{{"name": "a{n}", "description": "{"x" * 1000}"}}' for n in range(300))
    first = '{"name": "first", "name": "first"}'
    file = parse(f'[{{"name": "A", "attributes": [{first}, {members}]}}]')
    assert [report.code for report in reports(file)] == ["duplicate-key"]


@pytest.mark.parametrize(("opener", "closer"), [("[", "]"), ("{", "}"), ('{"a":', "}")])
def test_the_bracket_that_passes_the_nesting_limit_is_marked(opener, closer):
    file = parse("[\n" + f"{opener}\n" * 1000 + "1" + closer * 1000 + "]")
    (report,) = reports(file)
    assert file.document.buffer.position(report.span.start) == (MAX_NESTING, 0)


def test_findings_after_a_stray_bracket_keep_their_places_and_fixes():
    found = findings('[\n  {"name": "A"},\n  [ {"name": "B", "x": 1}\n]')
    assert found == [("syntax-error", "error", "["), ("unknown-key", "warning", '"x"')]


@pytest.mark.parametrize(("opener", "closer"), [("[", "]"), ('{"a": ', "}")])
def test_nesting_is_read_up_to_the_limit_and_refused_past_it(opener, closer):
    def codes(depth):
        default = opener * (depth - 4) + "1" + closer * (depth - 4)
        attribute = f'{{"name": "a", "default": {default}}}'
        # The lower-case category causes a warning. To place that warning, our own parser must read
        # the deep entry too, and not only Python's JSON decoder.
        text = f'[{{"name": "A", "category": "pool", "attributes": [{attribute}]}}]'
        return [finding[0] for finding in findings(text)]

    assert codes(MAX_NESTING) == ["category-case"]
    assert codes(MAX_NESTING + 1) == codes(100_000) == ["limit-exceeded"]


def test_a_title_may_share_its_line_with_the_bracket():
    assert findings('data = [\n  {"name": "A"}\n]') == [("text-before-json", "error", "data =")]


def test_only_an_object_at_the_top_is_unrelated():
    assert parse('{"title": "Iris", "licenses": []}', "dataset").is_unrelated
    assert not parse('{"name": "A"}, {"name": "B"}]', "dataset").is_unrelated
    assert not parse('{"name": "A"}, {"name": "B"}', "dataset").is_unrelated


def test_huge_numbers_and_lone_surrogates_are_ordinary_values():
    attributes = ", ".join(
        f'{{"name": "a{n}", "type": "string", "default": {default}}}'
        for n, default in enumerate(["9" * 5000, "9" * 399, "1e999", '["\\ud800"]'])
    )
    found = findings(
        f'[{{"name": "\\udc00", "version": {"9" * 399}, "attributes": [{attributes}]}}]'
    )
    assert [finding[0] for finding in found] == ["default-type-mismatch"] * 4


def test_only_lf_crlf_and_cr_end_a_line():
    buffer = TextBuffer("a\u2028\x0c\x85b\r\nc\rd\né😀x")
    assert buffer.position(7) == Position(1, 0)
    assert [buffer.position(13, encoding).column for encoding in Encoding] == [6, 3, 2]


@pytest.mark.parametrize(
    ("position", "offset"),
    [((0, 99), 2), ((1, 99), 6), ((9, 0), 6), ((-1, 5), 0), ((1, 1), 4), ((1, 2), 5)],
)
def test_positions_outside_the_text_or_inside_a_character_are_clamped(position, offset):
    assert TextBuffer("ab\r\n😀d").offset(Position(*position), Encoding.UTF16) == offset
