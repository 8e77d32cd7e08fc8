"""`check` caches its results, and prints the same with the cache as without."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import metadata_ls
from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.check_cache import CheckCache
from metadata_ls.netron.loader.fact_table import Question
from metadata_ls.netron.schemas import SCHEMA_FOLDER
from metadata_ls.syntax import values
from metadata_ls.workspace import loading, store
from tests.netron.test_loader import CSS, TFLITE
from tests.rules.test_old_loaders import WRAPPED, loader
from tests.support import workspace

FILE = "source/tflite-metadata.json"
OVERLAY = "source/overlay-tflite-metadata.json"
ENTRIES = [
    {"name": "Paint2D", "attributes": [{"name": "colour", "type": "Colour", "default": "RED"}]},
    {"name": "Paint2D", "attributes": [{"name": "color", "type": "Colur"}]},
    {"name": "L2Wash", "category": "Warm", "shade": 1},
    {"name": "L2Wsh", "category": "Layer"},
    {"name": "BatchMatMul", "category": "Odd", "inputs": [{"name": "x", "option": "variadic"}]},
    {"name": "Wrapped", "schema": {"category": "Hot"}},
    {"name": "Half\ud800 "},
]
# Each file that a result depends on, with the contents that it may have. None stands for no file.
SURROUNDINGS = {
    "source/tflite.js": [None, loader(), loader(node="entry.shade;"), WRAPPED, "a = (", "a = 1;"],
    "source/tflite-schema.js": [None, TFLITE, TFLITE.replace("RED", "TAN"), TFLITE[:-9]],
    "source/view.js": [None, "view.Metadata = class { f(node) { g(node.type.shade); } };"],
    "source/grapher.css": [None, CSS, CSS.replace("warm", "mild")],
    "tools/tflite-script.js": [None, ""],
    OVERLAY: [None, *([entry] for entry in ENTRIES[:3]), ENTRIES[3:5]],
    "metadata-ls.toml": [
        None,
        'rules = { unknown-key = "error" }',
        'extra-categories = ["Layer", "Warm"]',
        'frameworks = { tflite = "ncnn" }',
        'per-file-ignores = { "source/*" = ["unknown-category"] }',
        'baseline = "known.json"',
    ],
}
FLAGS = [
    ["--hints"],
    ["--unsafe-fixes"],
    ["--diff"],
    ["--baseline", "known.json"],
    ["--framework", "caffe", FILE],
    *(["--output-format", name] for name in ("json", "github", "sarif")),
]


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    """Lets the cache recognise some entries of a small file while others change."""
    monkeypatch.setattr("metadata_ls.workspace.known_entries._ENTRIES_IN_STRETCH", 2)


@pytest.fixture
def project(write):
    write(FILE, ENTRIES[:5])
    write("source/tflite.js", loader())
    write("source/tflite-schema.js", TFLITE)


@pytest.fixture
def work_done(monkeypatch):
    """Lists each file that is parsed, entry that is checked, and question about a loader."""
    done = []

    def note(owner, name, kind):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: done.append(kind) or original(*given))

    note(loading, "load", "file")
    # Check the entries one at a time, so that the calls count the entries that are checked.
    monkeypatch.setattr("metadata_ls.checker.runner._BATCH_CHARACTERS", 1)
    note(Analysis, "_check", "segment")
    note(Question, "answer_from", "question")
    return done


def records(cache_home):
    return sorted(cache_home.rglob("*.record"))


@pytest.mark.parametrize("seed", range(4))
def test_cached_equals_fresh_across_edits(run, write, tmp_path, project, seed):
    chance, entries = random.Random(seed), ENTRIES[:5]
    write(OVERLAY, ENTRIES[2:5])
    run("check", "--write-baseline", "known.json")
    outputs = set()
    for _ in range(40):
        step = chance.random()
        if step < 0.35:
            entries[chance.randrange(len(entries))] = chance.choice(ENTRIES)
            text = json.dumps(entries, indent=2)
            write(FILE, chance.choice([text, text, "\ufeff" + text, text.replace(",", "", 1)]))
        elif step < 0.9:
            name = chance.choice(list(SURROUNDINGS))
            if (content := chance.choice(SURROUNDINGS[name])) is None:
                (tmp_path / name).unlink(missing_ok=True)
            else:
                write(name, content)
        else:
            run("check", "--write-baseline", "known.json")
        for flags in ([], chance.choice(FLAGS)):
            fresh = run("check", "--no-cache", *flags)
            assert run("check", *flags) == run("check", *flags) == fresh
            outputs.add(fresh)
    assert len(outputs) > 20


def test_an_overlay_depends_on_which_base_it_lies_on_and_on_its_text(check, write):
    write(OVERLAY, [own := {"name": "Relu", "category": "Activation"}])
    assert check("--hints", OVERLAY).codes == ["idle-override"]
    write(FILE, [{"name": "Relu"}])
    assert check("--hints", OVERLAY).codes == []
    write(FILE, [own])
    assert check("--hints", OVERLAY).codes == ["idle-override"]


def test_a_files_result_does_not_depend_on_the_files_checked_before_it(run, write):
    write("source/tflite.js", "a = 1;")
    write(FILE, [{"name": "Plain"}])
    # Only this unknown key raises the question that the loader's code cannot answer.
    write(OVERLAY, [{"name": "Own", "shade": 1}])
    assert run("check").out.count("loader-not-understood") == 1
    write(OVERLAY, [{"name": "Own"}])
    assert run("check") == run("check", "--no-cache")


def test_the_copies_of_an_earlier_revision_leave_no_records(run, project, cache_home):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], check=True)
    first = run("check", "--base", "HEAD")
    assert "HEAD already had" in first.out
    kept = records(cache_home)
    assert run("check", "--base", "HEAD") == first
    assert records(cache_home) == kept


def test_a_base_that_changes_during_a_run_leaves_no_wrong_result(check, write, monkeypatch):
    write(OVERLAY, [own := {"name": "Relu", "category": "Activation"}])
    write(FILE, [{"name": "Relu"}])
    keep = CheckCache.keep
    with monkeypatch.context() as patch:
        patch.setattr(CheckCache, "keep", lambda *given: write(FILE, [own]) and keep(*given))
        assert check("--hints", OVERLAY).codes == []
    assert check("--hints", OVERLAY).codes == ["idle-override"]


def test_only_what_has_changed_is_worked_out_again(run, write, project, work_done):
    entries = [{"name": f"Own{number}"} for number in range(50)]
    write(FILE, entries)
    run("check")
    assert "question" in work_done and work_done.count("segment") > 50
    work_done.clear()
    run("check")
    assert work_done == []
    write(FILE, [{"name": "Changed"}, *entries[1:]])
    run("check")
    # The text before the first entry and after the last is always checked.
    assert work_done == ["file", "segment", "segment", "segment"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda entries: [*entries[:20], {"name": "Own3", "inptus": []}, *entries[21:]],
        lambda entries: [*entries[:20], *entries[25:]],
        lambda entries: [*entries[:20], {"name": "New"}, *entries[20:]],
        lambda entries: entries[25:] + entries[:25],
    ],
    ids=["changed", "removed", "added", "moved"],
)
def test_only_the_entries_around_an_edit_are_decoded_again(run, write, monkeypatch, edit):
    monkeypatch.setattr("metadata_ls.workspace.known_entries._ENTRIES_IN_STRETCH", 10)
    entries = [{"name": f"Own{number}", "inputs": [{"name": "x"}]} for number in range(300)]
    write(FILE, entries)
    run("check")
    write(FILE, edit(entries))
    fresh, decoded, decode = run("check", "--no-cache"), [], values._DECODER.raw_decode
    monkeypatch.setattr(
        values._DECODER, "raw_decode", lambda *at: decoded.append(at) or decode(*at)
    )
    assert run("check") == fresh
    assert 0 < len(decoded) < 80


def test_a_fix_beside_entries_that_were_not_decoded_gives_the_same_text(run, write):
    block = {"name": "attn", "type": "Attention", "category": "attention"}
    entries = [{"name": f"own{number}", "graph": {"blocks": [block]}} for number in range(5)]
    path = write("gguf-metadata.json", entries)
    fresh = run("check", "--no-cache", "--hints", "--diff")
    assert "+" in fresh.out
    run("check")
    assert run("check", "--hints", "--diff") == fresh
    run("check", "--hints", "--fix")
    assert path.read_text("utf-8").count('"category": "Attention"') == 5


@pytest.mark.parametrize("name", ["tflite", "tengine", "ncnn", "gguf", "caffe"])
def test_stored_facts_equal_fresh_ones(netron_dir, cache_home, work_done, name):
    def facts():
        owner, path = workspace(), netron_dir / f"{name}-metadata.json"
        owner.store = store.Store(cache_home)
        found = owner.loaders(path).loader(name)
        found.look_up_usual_facts()
        _ = found.wiring, found.default_comparison
        owner.fact_finder(path).save()
        return found.facts.answers

    fresh = facts()
    work_done.clear()
    assert facts() == fresh
    assert work_done == []


def test_no_cache_neither_writes_nor_reads(run, project, cache_home, work_done):
    run("check", "--no-cache")
    assert not cache_home.exists()
    run("check")
    work_done.clear()
    run("check", "--no-cache")
    assert {"file", "question"} <= set(work_done)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:-1] + bytes([content[-1] ^ 1]),
    ],
)
def test_a_damaged_cache_changes_nothing(run, project, cache_home, damage):
    expected = run("check")
    for record in records(cache_home):
        assert damage(record.read_bytes()) != record.read_bytes()
        record.write_bytes(damage(record.read_bytes()))
    assert run("check") == expected


def test_a_cache_that_cannot_be_written_changes_nothing(run, project, cache_home):
    expected = run("check")
    for record in records(cache_home):
        record.unlink()
        record.mkdir()
    assert run("check") == expected
    shutil.rmtree(cache_home)
    cache_home.write_text("a file where the folder should be")
    assert run("check") == expected


def test_runs_at_the_same_time_agree(run, project):
    expected = run("check", "--no-cache")
    command = [sys.executable, "-m", "metadata_ls", "check"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    for process in [subprocess.Popen(command, **pipes) for _ in range(3)]:
        assert process.communicate() == (expected.out, expected.err)
    assert run("check") == expected


def test_the_oldest_records_go_when_the_cache_is_full(run, write, cache_home, monkeypatch):
    monkeypatch.setattr(store, "MAX_TOTAL_SIZE", 6 * 4096)
    for number in range(6):
        before = records(cache_home)
        write(f"{number}/caffe-metadata.json", [])
        run("check", str(number))
        newest = set(records(cache_home)) - set(before)
        for record in newest:
            os.utime(record, (number, number))
    assert sorted(record.stat().st_mtime for record in records(cache_home)) == [3, 3, 4, 4, 5, 5]


@pytest.mark.parametrize("start", [".", "source", "../elsewhere"])
def test_a_cache_inside_the_project_is_not_used(
    run, write, tmp_path, cache_home, monkeypatch, work_done, start
):
    path = write(f"project/{FILE}", ENTRIES[:3])
    for folder in ("project/.git", "elsewhere"):
        (tmp_path / folder).mkdir()
    run("check", str(path))
    inside = shutil.copytree(cache_home, tmp_path / "project/.cache")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name, **_: inside / name)
    monkeypatch.setenv("HOME", str(tmp_path / "project"))
    monkeypatch.chdir(tmp_path / "project" / start)
    work_done.clear()
    run("check", "--hints", str(path))
    run("check", str(path))
    assert work_done.count("file") == 2
    assert len(records(inside)) == len(records(cache_home))


def test_a_change_to_our_own_code_or_libraries_makes_new_records(
    project, tmp_path, tmp_path_factory, cache_home
):
    program = tmp_path_factory.mktemp("program")
    package = shutil.copytree(Path(metadata_ls.__file__).parent, program / "metadata_ls")
    shutil.copytree(SCHEMA_FOLDER, package / "schemas", dirs_exist_ok=True)

    def count_after_check():
        command = [sys.executable, "-m", "metadata_ls", "check"]
        environment = os.environ | {"PYTHONPATH": str(program)}
        subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        return len(records(cache_home))

    first = count_after_check()
    assert count_after_check() == first > 0
    with (package / "rules/registry.py").open("a") as stream:
        stream.write("# A change.\n")
    assert count_after_check() == 2 * first
    (program / "tree_sitter-99.dist-info").mkdir()
    assert count_after_check() == 3 * first
