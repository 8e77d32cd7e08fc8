"""No bulk fix, migration or formatting does harm."""

import json
import re
from collections import Counter
from functools import partial

import pytest

from metadata_ls.checker.fixing import fix_all
from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.policy import Policy
from metadata_ls.checker.rule import Finding, Fix, at
from metadata_ls.checker.runner import Analysis
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules import registry
from metadata_ls.rules.entry.keys import UNKNOWN_KEY
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.rules.shared.fixes import guess
from metadata_ls.syntax.backslashes import Respelling
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.support import fixed, parse, reports

JSON5 = "caffe-metadata.json5"


def lines(*entries):
    return "[\n" + ",\n".join(f"  {entry}" for entry in entries) + "\n]\n"


def migrated(text, framework="caffe", force=False):
    file = parse(text, framework)
    migration = finish(migrate(file, force))
    finish(
        require_harmless(Analysis(file, RULEBOOK), DEFAULT_CONFIG, migration.edits, migration.drops)
    )
    return apply_edits(text, migration.edits)


def words_in(text):
    return Counter(re.findall(r"\w+", text))


def described(body):
    return lines(f'{{ "name": "A", "description": "{body}" }}')


@pytest.mark.parametrize(
    "text",
    [
        r"\alpha + \vec{w}, \d+",
        r"\frac{\beta}{\theta} \times \gamma",
        r"\xi_1 \underline{x} (a)\1 \0",
        r"C:\temp\new\data",
    ],
)
@pytest.mark.parametrize("rewrite", [partial(fixed, unsafe=True), partial(migrated, force=True)])
def test_bare_backslashes_are_doubled(rewrite, text):
    assert json.loads(rewrite(described(text)))[0]["description"] == text
    wrapped = lines(f'{{ "name": "A", "schema": {{ "description": "{text}" }} }}')
    assert json.loads(rewrite(wrapped)) == [{"name": "A", "description": text}]


def test_the_guard_lets_the_retired_vocabulary_go():
    attributes = [{"name": "k", "type": "int", "src": "k"}]
    entry = {"name": "A", "schema": {"attributes": attributes}}
    assert "int32" in migrated(json.dumps([entry]), "armnn")


def test_migration_leaves_a_marker_that_would_empty_the_later_slots():
    text = lines('{ "name": "A", "inputs": [{ "name": "x", "option": "variadic" }, {}] }')
    assert migrated(text, "tflite") == text


@pytest.mark.parametrize("prose", [r"scales the\ninput", r"two steps:\n\nfirst", r"`x`\nand y"])
def test_a_line_break_in_prose_does_not_stop_the_safe_fix(prose):
    assert fixed(described(rf"\alpha {prose}")) == described(rf"\\alpha {prose}")


def test_the_escapes_beside_a_bare_backslash_stay():
    after = fixed(described(r"\"\d\" or \\w\n\nCaf\u00e9"))
    assert after == described(r"\"\\d\" or \\w\n\nCaf\u00e9")


@pytest.mark.parametrize(
    ("body", "guess"),
    [
        (r"\d+\nor none", r"\\d+\nor none"),
        (r"Input X:\nthe tensor, scaled by \alpha", r"Input X:\nthe tensor, scaled by \\alpha"),
        (r"\d+,\ne.g. 12", r"\\d+,\ne.g. 12"),
        (r"\alpha:\n\tthe first", r"\\alpha:\n\tthe first"),
        (r"\alpha times \nheads", r"\\alpha times \nheads"),
        (r"\alpha, and x\nleq y", r"\\alpha, and x\\nleq y"),
        (r"In models\data\new", r"In models\\data\new"),
        (r"C:\Program Files\nvidia", r"C:\\Program Files\nvidia"),
        (r"\alpha \ne \beta", r"\\alpha \\ne \\beta"),
        (r"See C:\data\new.\nthen stop", r"See C:\\data\\new.\nthen stop"),
        (r"\\server\share", r"\\\\server\\share"),
    ],
)
def test_a_valid_escape_that_may_be_tex_or_a_path_makes_the_fix_a_guess(body, guess):
    text = described(body)
    assert fixed(text) == text
    assert fixed(text, unsafe=True) == migrated(text, force=True) == described(guess)
    assert "guessed" in finish(migrate(parse(text), force=True)).notes[0].text
    with pytest.raises(RefusedError, match="line 2 has backslashes that may be text"):
        migrated(text)


def test_the_guard_refuses_a_respelling_that_changes_a_valid_escape(monkeypatch):
    def doubling_all(body):
        return Respelling('"' + body.replace("\\", "\\\\") + '"')

    monkeypatch.setattr("metadata_ls.rewrite.strict.literal_spelling", doubling_all)
    assert fixed(described(r"\alpha")) == described(r"\\alpha")
    assert fixed(described(r"\alpha\nNext")) == described(r"\alpha\nNext")


def test_in_json5_a_backslash_is_an_escape():
    assert migrated(described(r"\x41\d"), JSON5) == described("Ad")


def test_no_other_fix_builds_on_a_misread_backslash():
    text = lines(r'{ "name": "A", "inputs": [{ "name": "\d\nx " }] }')
    assert fixed(text) == text


DUPLICATE = '  { "name": "B", "category": "pool" },\n'


@pytest.mark.parametrize(
    "sides",
    [
        (DUPLICATE, ""),
        ("", DUPLICATE),
        ("  /*\n", "  */\n" + DUPLICATE),
        (DUPLICATE + "  { oops\n", ""),
    ],
)
def test_nothing_is_fixed_while_merge_markers_stand(sides):
    text = (
        f'[\n{DUPLICATE}<<<<<<< a\n{sides[0]}=======\n{sides[1]}>>>>>>> b\n  {{ "name": "C" }}\n]'
    )
    assert fixed(text, unsafe=True) == text


@pytest.mark.parametrize(
    ("whole", "lost", "left"),
    [
        (json.dumps([{"name": n, "category": "Pool"} for n in "AB"], indent=2), "\n  },\n  {", x)
        for x in ("", ",")
    ]
    + [
        (lines('{ "name": "A", "inputs": [{ "name": "x" }, { "name": "y" }] }'), " }, {", ""),
        (lines('{ "category": "Pool", "name": "A" }', '{ "category": "Data", "name": "B" }'),
         " },\n  {", ","),
    ],
)  # fmt: skip
def test_a_second_name_starts_a_new_object(whole, lost, left):
    text = whole.replace(lost, left)
    assert len(reports(parse(text))) == 1
    assert fixed(text) == text
    assert fixed(text, unsafe=True) == whole


def test_two_versions_that_ran_together_keep_their_equal_keys():
    whole = json.dumps([{"name": "A", "module": "m", "version": n} for n in (1, 2)], indent=2)
    text = whole.replace("\n  },\n  {", ",")
    assert fixed(text, "onnx") == text
    assert fixed(text, "onnx", unsafe=True) == whole


SOUND = json.dumps(
    [{"name": n, "category": "Pool", "inputs": [{"name": "x"}, {"name": "y"}]} for n in "ABC"],
    indent=2,
)
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n"


@pytest.mark.parametrize(
    "text",
    [
        *(SOUND[:at] + "]" + SOUND[at + 1 :] for at, char in enumerate(SOUND) if char == "{"),
        SOUND.replace('"Pool",', '"Pool"\n    "category": "Data",', 1),
        SOUND.replace('"Pool",', '"Pool"\n    "colour": "red",', 1),
        SOUND.replace('"Pool",', 'see http://a.b/c",', 1),
        LFS,
    ],
)
def test_no_deletion_follows_from_a_guessed_repair(text):
    assert not words_in(text) - words_in(fixed(text, unsafe=True))


def test_a_git_lfs_pointer_is_named():
    (report,) = reports(parse(LFS))
    assert "git lfs pull" in report.message and not report.fixes
    with pytest.raises(RefusedError, match="LFS"):
        migrated(LFS)


@pytest.mark.parametrize(
    ("framework", "text"),
    [
        ("caffe", lines('{ "name": "A", "category": /* ask */ "" }')),
        (JSON5, lines('{ "name": "A", "category": /* ask */ "" }')),
        ("caffe", lines('{ "name": "Relu " }', '{ "name": " Relu" }')),
        ("caffe", lines('{ "name": "A", "attributes": [{ "name": "k " }, { "name": " k" }] }')),
        ("coreml", lines('{ "name": "A", "inputs": [{ "name": "x", "type": "Tensor[] " }, {}] }')),
    ],
)  # fmt: skip
def test_a_fix_that_would_do_harm_is_neither_applied_nor_promised(framework, text):
    file = parse(text, framework)
    result = finish(fix_all(Analysis(file, RULEBOOK), Policy()))
    assert any(report.fix(unsafe=False) for report in reports(file))
    assert result.edits == [] and not any(map(result.settles, reports(file)))


@pytest.mark.parametrize(
    "text",
    [
        lines('{ "name": "A" }', '{ "name": "A ", "category": "Pool" }'),
        lines('{ "name": "A", "inputs": [{ "name": "x", "list": true }, { "name": "y" }] }'),
    ],
)
def test_an_unsafe_fix_creates_no_fault_either(text):
    assert fixed(text, unsafe=True) == text


@pytest.mark.parametrize("unsafe", [False, True])
def test_two_retired_keys_do_not_become_one(unsafe):
    (entry,) = json.loads(fixed([{"name": "A", "package": "a", "domain": "b"}], unsafe=unsafe))
    assert sorted(entry.values()) == ["A", "a", "b"]


def test_the_harmless_fixes_beside_a_harmful_one_are_applied():
    def text(name, category):
        inputs = f'[{{ "name": "x", "type": "Tensor[] " }}, {{ "name": "{name}" }}]'
        entry = f'{{ "name": "A", "category": "{category}", "inputs": {inputs} }}'
        return lines(entry, f'{{ "name": "B", "category": "{category}" }}')

    assert fixed(text("y ", "pool"), "coreml") == text("y", "Pool")
    file = parse(text("y ", "pool"), "coreml")
    result = finish(fix_all(Analysis(file, RULEBOOK), Policy()))
    assert [result.settles(report) for report in reports(file)] == [True, False, True, True]


def test_digits_that_javascript_would_round_stay_text():
    defaults = ["9223372036854775807", "7"]
    attributes = [{"name": f"k{value}", "type": "int64", "default": value} for value in defaults]
    (entry,) = json.loads(fixed([{"name": "A", "attributes": attributes}]))
    assert [attribute["default"] for attribute in entry["attributes"]] == [defaults[0], 7]


def test_the_text_of_a_list_in_a_string_is_kept():
    attribute = {"name": "k", "type": "string[]", "default": '("f(x)", "(")'}
    (entry,) = json.loads(fixed([{"name": "A", "attributes": [attribute]}]))
    assert entry["attributes"][0]["default"] == ["f(x)", "("]


def test_the_fix_of_any_rule_is_guarded(monkeypatch):
    def check_spelling(subject):
        span = subject.file.document.locate(subject.entry, ("summary",))
        if "\\u" in subject.file.document.buffer.slice(*span):
            fix = Fix("Spell it out", True, lambda _: [Edit(*span, '"a"')])
            yield Finding(UNKNOWN_KEY, at("summary"), "Needlessly escaped.", [fix])

    monkeypatch.setattr(registry, "ENTRY_CHECKS", (check_spelling,))
    text = lines(r'{ "name": "A", "summary": "\u0061" }', r'{ "name": "B", "summary": "\u0062" }')
    assert fixed(text) == text.replace(r"\u0061", "a")


@pytest.mark.parametrize(("value", "is_applied"), [([["b"]], True), (["b"], False), ("b", False)])
def test_the_guard_lets_no_rule_flatten_a_list(monkeypatch, value, is_applied):
    def check_summary(subject):
        if subject.value["summary"] != value:
            yield Finding(UNKNOWN_KEY, at("summary"), "Wrong.", guess(("summary",), value))

    monkeypatch.setattr(registry, "ENTRY_CHECKS", (check_summary,))
    text = lines('{ "name": "A", "summary": [["a"]] }')
    assert (fixed(text, unsafe=True) != text) == is_applied


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("two words", "two", 'the string "two words"'),
        ("two words", "words two", 'the string "two words"'),
        ("two words", "two  words", 'the string "two words"'),
        ("a\\nb", "a\\\\nb", "the string"),
        ("[1, 0.5]", "[0.5, 1]", "the value"),
        ("[1, 0.5]", "[1, 5]", 'the value "0.5"'),
        ("[1, 0.5]", "1", "the bracket"),
        ("/* why */", "", 'the comment "/\\* why \\*/"'),
        ('"summary"', '//\n/*"summary"*/ "status"', 'the string "summary"'),
        ('{ "name": "B" }', '"name B"', "the bracket"),
        ('"B"', '"B", "name": "B"', "a new fault, duplicate-key"),
    ],
)
def test_a_whole_rewrite_that_would_do_harm_is_refused(old, new, reason):
    member = r'{ "name": "k", "default": [1, 0.5], "description": "a\nb" }'
    first = f'{{ "name": "A", /* why */ "summary": "two words", "attributes": [{member}] }}'
    text = lines(first, '{ "name": "B" }')
    edit = Edit(text.index(old), text.index(old) + len(old), new)
    with pytest.raises(RefusedError, match=reason):
        finish(require_harmless(Analysis(parse(text, JSON5), RULEBOOK), DEFAULT_CONFIG, [edit]))


def test_a_rewrite_may_drop_what_it_says():
    text = described("two words")
    start = text.index(" words")
    edits, drops = [Edit(start, start + 6, "")], [Drop(Span(start, start + 6))]
    analysis = Analysis(parse(text), RULEBOOK)
    finish(require_harmless(analysis, DEFAULT_CONFIG, edits, drops))
    assert analysis.file.document.buffer.text == text


def test_only_what_changed_is_checked_again(monkeypatch):
    checked = []
    checks = (*registry.ENTRY_CHECKS, lambda subject: checked.append(subject.operator.name) or ())
    monkeypatch.setattr(registry, "ENTRY_CHECKS", checks)
    entries = [{"name": f"Op{n}", "category": "pool" if n == 50 else "Pool"} for n in range(100)]
    assert finish(fix_all(Analysis(parse(entries), RULEBOOK), Policy())).count == 1
    assert 100 < len(checked) < 105
