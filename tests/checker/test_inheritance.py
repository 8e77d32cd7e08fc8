"""An overlay is judged as Netron will see it, and only its own text is marked."""

import json
import random

import pytest

from metadata_ls.checker.fixing import fix_all, with_safe_hints
from metadata_ls.checker.policy import Policy
from metadata_ls.checker.runner import Analysis
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import finish
from tests.support import overlay_on, reports

NEGATE = {
    "name": "arith.negf",
    "operands": [{"name": "operand", "type": "FloatLike"}],
    "assemblyFormat": "$operand attr-dict `:` type($operand)",
}
CONCAT = {
    "name": "Concat",
    "attributes": [{"name": "N", "type": "int64"}],
    "inputs": [{"name": "values", "numberAttr": "N"}],
}


def marks(overlay):
    return [
        (report.code, overlay.document.buffer.slice(*report.span)) for report in reports(overlay)
    ]


@pytest.mark.parametrize(
    ("framework", "base", "override"),
    [
        ("mlir", NEGATE, {"assemblyFormat": "$operand attr-dict `->` type($operand)"}),
        ("mlir", NEGATE, {"category": "Layer"}),
        ("tf", CONCAT, {"inputs": [{"name": "parts", "numberAttr": "N"}]}),
        ("nnabla", {"name": "Softmax", "attributes": [{"name": "axis"}]}, {"category": "Layer"}),
        ("caffe", {"name": "A", "inputs": [{"name": "x"}]}, {"inputs": []}),
    ],
)
def test_an_override_has_the_keys_of_the_base_under_it(framework, base, override):
    assert marks(overlay_on([base], [{"name": base["name"]} | override], framework)) == []


@pytest.mark.parametrize("wrapped", [False, True])
def test_the_faults_of_the_base_are_not_marked(wrapped):
    faulty = {"category": "pool", "attributes": [{"name": "a ", "type": "int", "src": "b"}]}
    base = [{"name": "A "} | ({"schema": faulty} if wrapped else faulty), *[{"name": "B"}] * 2]
    assert marks(overlay_on(base, [{"name": "A ", "description": "Mine."}])) == []


@pytest.mark.parametrize(
    ("framework", "base", "override", "code"),
    [
        ("mlir", NEGATE, {"operands": [{"name": "x", "type": "FloatLike"}]}, "undeclared-member"),
        ("tf", CONCAT, {"attributes": [{"name": "M", "type": "int64"}]}, "dangling-reference"),
    ],
)
def test_what_an_override_breaks_in_the_base_is_marked_on_its_name(framework, base, override, code):
    overlay = overlay_on([base], [{"name": base["name"]} | override], framework)
    assert marks(overlay) == [(code, json.dumps(base["name"]))]
    [report] = reports(overlay)
    assert "inherits" in report.message and not report.fixes


def test_a_fault_in_the_own_text_is_marked_there_and_fixed_with_what_the_base_declares():
    text = NEGATE["assemblyFormat"].replace("$operand ", "$opernad ")
    overlay = overlay_on([NEGATE], [{"name": "arith.negf", "assemblyFormat": text}], "mlir")
    [report] = reports(overlay)
    assert "opernad" in overlay.document.buffer.slice(*report.span)
    assert [edit.text for edit in report.edits(report.fixes[0])] == ["operand"]


def test_no_fix_brings_a_value_of_the_base_back():
    def titles(base):
        [report] = reports(overlay_on([base], [{"name": "A", "description": None}]))
        return [fix.title for fix in report.fixes]

    assert titles({"name": "A"}) == ['Remove "description"']
    assert titles({"name": "A", "description": "Unwanted."}) == []


def test_an_identifier_clashes_with_the_base_until_that_entry_is_overridden():
    base, own = [{"name": "Bias", "identifier": 2}], {"name": "Own", "identifier": 2}
    [report] = reports(overlay := overlay_on(base, [own], "ncnn"))
    assert marks(overlay) == [("duplicate-identifier", "2")] and not report.related
    assert '"Bias" in the base; Netron takes this number for "Own"' in report.message
    assert marks(overlay_on(base, [own, {"name": "Bias", "identifier": 3}], "ncnn")) == []


def test_only_two_entries_of_the_overlay_are_duplicates():
    override = {"name": "A", "category": "Pool"}
    assert marks(overlay_on([{"name": "A"}], [override])) == []
    twice = overlay_on([{"name": "A"}], [override, override])
    assert marks(twice) == [("duplicate-operator", '"A"')] * 2


def test_a_new_version_is_offered_the_category_of_the_base_and_only_it_is_edited():
    relu = {"name": "Relu", "module": "ai.onnx"}
    base = [relu | {"version": 1}, relu | {"version": 6, "category": "Activation"}]
    overlay = overlay_on(base, [relu | {"version": 30}], "onnx")
    [report] = reports(overlay)
    assert report.code == "missing-category" and len(report.edits(report.fixes[0])) == 1


def test_what_changes_nothing_is_a_hint_that_a_fix_removes():
    base = [{"name": name, "category": "Pool"} for name in "AB"]
    overlay = overlay_on(base, [base[0], base[1] | {"description": "Mine."}])
    assert marks(overlay) == [("idle-override", '"A"'), ("idle-override", '"category"')]
    fixed = finish(fix_all(Analysis(overlay, RULEBOOK), Policy(), selection=with_safe_hints))
    assert json.loads(fixed.file.document.buffer.text) == [{"name": "B", "description": "Mine."}]


@pytest.mark.parametrize("seed", range(5))
def test_after_edits_to_either_file_the_findings_are_those_of_a_fresh_check(seed):
    chance = random.Random(seed)

    def entry():
        keys = {"identifier": chance.randrange(4), "category": chance.choice(["Pool", "pool"])}
        return {"name": chance.choice("ABCD")} | dict(chance.sample(list(keys.items()), 1))

    overlay = overlay_on([entry() for _ in range(4)], [entry() for _ in range(3)], "ncnn")
    analysis, base = Analysis(overlay, RULEBOOK), overlay.base
    for _ in range(40):
        file = chance.choice([overlay, overlay, base])
        span = file.document.span(chance.choice(file.document.entries))
        file.apply(Edit(*span, json.dumps(entry())))
        overlay.lie_on(base)
        fresh = overlay_on(base.document.buffer.text, overlay.document.buffer.text, "ncnn")
        assert [(report.span, report.message) for report in reports(overlay, analysis)] == [
            (report.span, report.message) for report in reports(fresh)
        ]
