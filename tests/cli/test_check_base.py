"""`check --base`, on real repositories."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

ROOT = Path(__file__).parents[2]
TFLITE = "source/tflite-metadata.json"
OLD = {"name": "Old", "category": "Layr"}
NEW = {"name": "New", "category": "Pol"}


@pytest.fixture
def git(tmp_path):
    def git(*arguments, folder=tmp_path):
        settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
        return subprocess.check_output(command, cwd=folder, text=True).strip()

    git("init", "--quiet", "--initial-branch=main")
    return git


@pytest.fixture
def commit(git, write):
    def commit(contents):
        for name, content in contents.items():
            write(name, content)
        git("add", ".")
        git("commit", "--quiet", "--message=Change")
        return git("rev-parse", "HEAD")

    return commit


@pytest.fixture
def new_typos(check):
    """Returns the misspelt categories that are reported as new since HEAD."""

    def new_typos(*arguments):
        result = check("--base", "HEAD", *arguments)
        assert result.code == (1 if result.codes else 0), result.err
        return [re.search('"(.*?)"', row["message"])[1] for row in json.loads(result.out)]

    return new_typos


def test_only_new_findings_are_reported_wherever_the_old_ones_move(commit, write, new_typos, run):
    commit({TFLITE: [OLD]})
    assert new_typos() == []
    write(TFLITE, json.dumps([NEW, OLD]))
    assert new_typos() == new_typos(TFLITE) == ["Pol"]
    assert "1 warning. Left out 1 that HEAD already had." in run("check", "--base", "HEAD").out
    assert "2 warnings" in run("check").out


@pytest.mark.parametrize("output_format", ["text", "json", "github", "sarif"])
def test_every_output_format_leaves_them_out(commit, write, run, output_format):
    commit({TFLITE: [OLD]})
    write(TFLITE, [OLD, NEW])
    result = run("check", "--base", "HEAD", "--output-format", output_format)
    reported = re.findall(r'Unknown category \\?"(\w+)', result.out)
    assert (result.code, reported) == (1, ["Pol"])


def test_the_cache_follows_the_revision(commit, write, new_typos):
    commit({TFLITE: [OLD]})
    write(TFLITE, [OLD, NEW])
    assert new_typos() == ["Pol"]
    commit({})
    assert new_typos() == []


@pytest.mark.parametrize("new_name", ["moved/tflite-metadata.json", "source/circle-metadata.json"])
def test_a_renamed_file_keeps_its_old_findings(commit, write, new_typos, tmp_path, new_name):
    commit({TFLITE: [OLD], "gone/om-metadata.json": [{"name": "A", "description": "B c d e f."}]})
    (tmp_path / TFLITE).unlink()
    shutil.rmtree(tmp_path / "gone")
    write(new_name, [OLD, NEW])
    assert new_typos() == ["Pol"]


def test_all_findings_of_a_new_file_are_new_even_in_a_copy(commit, write, new_typos):
    commit({TFLITE: [OLD]})
    write("copy/tflite-metadata.json", [OLD])
    assert new_typos() == ["Layr"]


def test_before_the_first_commit_everything_is_new(git, write, new_typos):
    write(TFLITE, [OLD])
    assert new_typos() == ["Layr"]


def test_the_revision_is_checked_with_its_own_configuration(commit, write, new_typos):
    commit({TFLITE: [OLD], "metadata-ls.toml": 'extra-categories = ["Layr"]'})
    write("metadata-ls.toml", "")
    assert new_typos() == ["Layr"]


def test_the_revision_is_checked_with_its_own_loaders(commit, write, new_typos, netron_dir):
    styles = (netron_dir / "grapher.css").read_text(encoding="utf-8")
    pool = {"name": "MaxPool", "category": "Pool"}
    commit({TFLITE: [OLD, pool], "source/grapher.css": styles})
    assert new_typos() == []
    write("source/grapher.css", styles.replace("type-pool", "type-pond"))
    assert new_typos() == ["Pool"]


def test_an_ignored_loader_counts_for_the_revision_too(commit, write, new_typos, netron_dir, check):
    styles = (netron_dir / "grapher.css").read_text(encoding="utf-8")
    write("source/grapher.css", styles.replace("type-pool", "type-pond"))
    commit({TFLITE: [{"name": "MaxPool", "category": "Pool"}], ".gitignore": "*.css"})
    assert (check().codes, new_typos()) == (["unknown-category"], [])


def test_an_overlay_on_the_installed_netron_is_compared_with_itself(commit, write, new_typos):
    commit({"overlay-tflite-metadata.json": [OLD]})
    write("overlay-tflite-metadata.json", [NEW, OLD])
    assert new_typos() == ["Pol"]


def test_an_overlay_lies_on_the_base_that_the_revision_had(commit, write, check):
    overlay, pool = "source/overlay-tflite-metadata.json", {"name": "Own", "category": "Pool"}
    commit({TFLITE: [pool | {"category": "Layer"}], overlay: [pool]})
    write(TFLITE, [pool])
    idle = check("--hints", overlay).codes
    assert check("--hints", "--base", "HEAD", overlay).codes == idle != []
    commit({})
    assert check("--hints", "--base", "HEAD", overlay).codes == []


def test_a_finding_in_both_baseline_and_revision_hides_no_second_one(commit, write, run, check):
    duplicate = {"name": "Twin"}
    commit({TFLITE: [duplicate, duplicate]})
    accepted = len(check().codes)
    run("check", "--write-baseline", "known.json")
    commit({TFLITE: [duplicate, duplicate, OLD]})
    write(TFLITE, [duplicate, duplicate, duplicate, OLD])
    result = check("--base", "HEAD", "--baseline", "known.json")
    assert (accepted > 0, result.codes, result.err) == (True, ["duplicate-operator"], "")


def test_fix_touches_only_what_is_new(commit, write, run):
    commit({TFLITE: [OLD]})
    path = write(TFLITE, [OLD, NEW])
    assert run("check", "--base", "HEAD", "--fix", "--unsafe-fixes").code == 0
    assert json.loads(path.read_text()) == [OLD, NEW | {"category": "Pool"}]


def test_framework_applies_to_the_revision_too(commit, write, check):
    commit({"ops.json": [{"name": "A", "inputs": [{"name": "x"}], "assemblyFormat": "$x"}]})
    assert check("--framework", "tflite", "ops.json").codes
    assert check("--framework", "tflite", "ops.json", "--base", "HEAD").codes == []


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--base", "nowhere"], "git knows no revision nowhere"),
        (["--base", ""], "the revision is empty"),
        (["--base", "HEAD", "--write-baseline", "known.json"], "does not go with --base"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(commit, run, arguments, reason):
    commit({TFLITE: [OLD]})
    result = run("check", *arguments)
    assert (result.code, result.out) == (2, "")
    assert reason in result.err


def test_it_needs_a_repository(write, run):
    write(TFLITE, [OLD])
    result = run("check", "--base", "HEAD")
    assert (result.code, "is in no git repository" in result.err) == (2, True)


@pytest.fixture
def workflow(git, tmp_path, tmp_path_factory):
    """Runs the manual's step for a GitHub event, in a clone made as actions/checkout makes it."""
    if os.name == "nt":
        pytest.skip("the recipe is for a Linux runner")
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    depth = re.search(r"fetch-depth: (\d+)", manual)[1]

    def workflow(event, sha, before=""):
        clone = tmp_path_factory.mktemp("runner")
        git("init", "--quiet", folder=clone)
        git("remote", "add", "origin", tmp_path.as_uri(), folder=clone)
        git("fetch", "--quiet", "--no-tags", f"--depth={depth}", "origin", sha, folder=clone)
        git("checkout", "--quiet", sha, folder=clone)
        assert git("rev-parse", "--is-shallow-repository", folder=clone) == "true"
        step = re.search(rf"event_name == '{event}'\n +run: \|\n((?:    .*\n)+)", manual)[1]
        script = textwrap.dedent(step).replace("${{ github.event.before }}", before)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            ["bash", "-ec", script],
            cwd=clone,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        return result.returncode, re.findall(r'^::warning .*? category "(\w+)', result.stdout, re.M)

    return workflow


def test_the_github_recipe_reports_what_a_pull_request_or_push_adds(git, commit, workflow):
    commit({TFLITE: []})
    start = commit({TFLITE: [OLD]})
    git("switch", "--quiet", "--create", "topic")
    commit({TFLITE: [OLD, NEW]})
    commit({"notes.txt": "first"})
    pushed = commit({"notes.txt": "second"})
    git("switch", "--quiet", "main")
    assert workflow("push", pushed, before=start) == (1, ["Pol"])
    assert workflow("push", pushed, before="0" * 40) == (1, ["Pol"])

    commit({"source/om-metadata.json": [OLD]})
    git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
    assert workflow("pull_request", git("rev-parse", "HEAD")) == (1, ["Pol"])
