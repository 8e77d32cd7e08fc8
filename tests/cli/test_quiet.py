"""A fault on many entries is reported once, and files from the first release still work."""

import json
import shutil
from pathlib import Path

RELEASED = Path(__file__).parent / "released"
NAME = "caffe-metadata.json"


def entries(count, **fields):
    return [{"name": f"Op{number}", **fields} for number in range(count)]


def test_one_finding_with_a_count_and_one_fix_for_all(check, write):
    path = write(NAME, entries(40, category="pool"))
    (row,) = json.loads(check().out)
    assert "40 entries" in row["message"] and row["fixable"]
    assert row["count"] == 40 and row["other_lines"] == list(range(8, 164, 4))
    assert check("--fix").codes == []
    assert json.loads(path.read_text()) == entries(40, category="Pool")


def test_a_baseline_holds_each_occurrence_and_shows_a_new_one(run, check, write):
    write(NAME, entries(40, category="Math"))
    run("check", "--write-baseline", "known.json")
    write(NAME, entries(41, category="Math"))
    result = check("--baseline", "known.json")
    (row,) = json.loads(result.out)
    assert "entries" not in row["message"] and result.err == ""


def test_the_first_release_s_configuration_and_baseline_hold(run, check, tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    code, out, err = check()
    assert (code, out) == (0, "[]\n") and "stale" not in err
    assert "The baseline accepts 27 more." in run("check").out


def test_fixable_is_true_only_of_what_the_fix_removes(check, write):
    write(NAME, [{"name": "Relu "}, {"name": " Relu"}, {"name": "Pool", "category": "pool"}])
    assert [row["fixable"] for row in json.loads(check().out)] == [False, False, True]
    assert check("--fix").codes == ["stray-whitespace"] * 2


def test_the_summary_counts_safe_fixes_and_guesses(run, write):
    write(NAME, [{"name": "A", "category": "pool"}, {"name": "B", "category": "Pol"}])
    assert "1 fixable with --fix. 1 more with --fix --unsafe-fixes." in run("check").out
    write(NAME, [{"name": "A", "category": "pool"}])
    assert run("check").out.endswith("1 fixable with --fix.\n")


def test_safe_hints_are_fixed_only_when_hints_are_asked_for(run, write):
    versions = [{"name": "Relu", "module": "ai.onnx", "version": number} for number in (1, 6, 13)]
    path = write("onnx-metadata.json", [*versions[:2], versions[2] | {"category": "Activation"}])
    run("check", "--fix", "--unsafe-fixes")
    assert path.read_text().count("Activation") == 1
    assert "Fixed 2." in run("check", "--fix", "--hints").out
    assert path.read_text().count("Activation") == 3


def test_annotations_and_sarif_mark_each_warning_where_text_and_json_count_them(run, check, write):
    write(NAME, entries(12, category="Actvation"))
    lines = list(range(4, 52, 4))
    annotations = run("check", "--output-format", "github").out.splitlines()
    for annotation, line in zip(annotations, lines, strict=True):
        assert f",line={line}," in annotation
        assert f"::{NAME}:{line}: Unknown category" in annotation
    results = json.loads(run("check", "--output-format", "sarif").out)["runs"][0]["results"]
    regions = [result["locations"][0]["physicalLocation"]["region"] for result in results]
    assert [region["startLine"] for region in regions] == lines
    assert [row["count"] for row in json.loads(check().out)] == [12]
    assert run("check").out.count("unknown-category") == 1


def test_the_case_of_a_file_s_name_does_not_hide_its_framework(check, write):
    write("mlir-metadata.JSON", [{"name": "a.b", "operands": [{"name": "x", "type": "A<"}]}])
    assert check("mlir-metadata.JSON").codes == check().codes == ["bad-constraint"]


def test_a_baseline_that_may_be_older_than_a_rule_is_said_to_be(run, write):
    def check_with(category, signature):
        write("pytorch-metadata.json", [{"name": signature, "category": category}])
        return run("check", "--baseline", "known.json")

    write("known.json", {"version": 1, "findings": []})
    assert check_with("Pol", "aten::f(int a) -> int")[::2] == (1, "")
    assert "may be older than the rule bad-signature." in check_with("Pool", "aten::f(int a").err
    run("check", "--baseline", "known.json", "--write-baseline", "known.json")
    assert check_with("Pool", "aten::f(int a")[::2] == (0, "")
    assert "older" not in check_with("Pool", "aten::g(int a").err
