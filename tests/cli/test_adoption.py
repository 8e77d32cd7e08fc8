"""Configuration and baselines."""

import json

import pytest

NAME = "source/caffe-metadata.json"
ENTRY = {"name": "A", "category": "Math", "attributes": [{"name": "k", "type": "blob"}]}
BOTH = ["unknown-category", "unknown-type"]


@pytest.fixture(autouse=True)
def faulty(write):
    write(NAME, [ENTRY])


@pytest.mark.parametrize(
    ("config", "codes"),
    [
        ('rules.unknown-type = "off"', BOTH[:1]),
        ('per-file-ignores."source/caffe-*" = ["unknown-category"]', BOTH[1:]),
        ('per-file-ignores."onnx-*" = ["unknown-category"]', BOTH),
        ('exclude = ["source/"]', []),
        ('extra-categories = ["math"]\nextra-types = ["blob"]', []),
    ],
)
@pytest.mark.parametrize("file", ["metadata-ls.toml", "pyproject.toml"])
def test_configuration(check, write, file, config, codes):
    write(file, "[tool.metadata-ls]\n" * (file == "pyproject.toml") + config)
    assert check().codes == check(NAME).codes == codes


def test_the_nearest_configuration_wins_and_sets_severities(check, write):
    write("metadata-ls.toml", 'rules.unknown-type = "off"')
    write("source/pyproject.toml", "[project]")
    assert check().codes == BOTH[:1]
    write("source/metadata-ls.toml", '[rules]\nunknown-type = "error"\nunknown-category = "hint"')
    assert [row["severity"] for row in json.loads(check().out)] == ["error"]


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ("exclud = []", 'unknown key "exclud"; did you mean "exclude"?'),
        ('rules.unknown-typ = "off"', 'unknown rule "unknown-typ"'),
        ('rules.unknown-type = "loud"', "rules.unknown-type is 'loud'"),
        ('per-file-ignores.x = ["nope"]', 'unknown rule "nope"'),
        ("ignore = []", 'unknown key "ignore"; use baseline, exclude'),
        ('baseline = "none.json"', "--write-baseline` makes one"),
        ('exclude = "x"', "exclude: expected a list"),
        ("exclude = [2026-01-01]", "exclude: expected a string"),
        ("rules = [", "metadata-ls.toml: "),
    ],
)
def test_a_bad_configuration_is_named(check, write, config, reason):
    write("metadata-ls.toml", config)
    code, _, err = check()
    assert code == 2 and reason in err


def test_a_baseline_survives_moves_and_migration_but_not_new_faults(run, check, write):
    write(NAME, [{"name": "A", "schema": {key: ENTRY[key] for key in ("category", "attributes")}}])
    assert run("check", "--write-baseline", "known.json").code == 0
    moved = ENTRY | {"attributes": [{"name": "first"}, *ENTRY["attributes"]]}
    write(NAME, [{"name": "B", "category": "Math"}, moved])
    result = check("--baseline", "known.json")
    assert [row["line"] for row in json.loads(result.out)] == [4]
    assert "stale baseline row: legacy-layout" in result.err


def test_version_1_baselines_are_read_from_the_configuration(check, write):
    rows = [
        {
            "file": f"../{NAME}",
            "rule": "unknown-type",
            "operator": "A",
            "path": "attributes[k].type",
        },
        {
            "file": "../gone-metadata.json",
            "rule": "unknown-key",
            "operator": "B",
            "path": "x",
            "count": 2,
        },
    ]
    write("ci/known.json", {"version": 1, "findings": rows})
    write("metadata-ls.toml", 'baseline = "ci/known.json"')
    result = check()
    assert result.codes == BOTH[:1]
    assert "gone-metadata.json: stale baseline row" in result.err


def test_writing_for_one_file_keeps_the_rows_of_the_others(run, check, write):
    write("tnn-metadata.json", [{"name": "A"}] * 2)
    run("check", "--write-baseline", "known.json")
    run("check", "--write-baseline", "known.json", NAME)
    assert check("--baseline", "known.json")[::2] == (0, "")
    write("tnn-metadata.json", [{"name": "A"}] * 3)
    assert check("--baseline", "known.json").codes == ["duplicate-operator"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [('{"version": 2}', "format version 2"), ("[]", "not a baseline"), ("{", "not JSON")],
)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_what_is_no_baseline_is_neither_read_nor_overwritten(check, write, flag, content, reason):
    path = write("known.json", content)
    code, _, err = check(flag, "known.json")
    assert code == 2 and reason in err
    assert path.read_text() == content
