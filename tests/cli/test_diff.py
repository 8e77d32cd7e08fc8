"""The diff command."""

import json
import os
import shlex
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from metadata_ls.changes.diff import changed_operators
from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.document import Document

NCNN = "ncnn-metadata.json"


def entry(list_name, names, name="A"):
    """Makes an entry with one list item for each letter. `_` gives an item with an empty name."""
    return {"name": name, list_name: [{"name": letter.strip("_")} for letter in names]}


@pytest.fixture
def diff(run, write):
    def diff(framework, old, new, form="json"):
        write("old.json", old)
        write(f"{framework}-metadata.json", new)
        return run("diff", "old.json", f"{framework}-metadata.json", "--output-format", form)

    return diff


def rows(result, *fields):
    return [tuple(row[field] for field in fields) for row in json.loads(result.out)]


def test_json_goes_down_to_the_member_and_key(diff, tmp_path):
    old = [{"name": "A", "attributes": [{"name": "x", "default": 1}]}, {"name": "B"}]
    new = [{"name": "C"}, {"name": "A", "attributes": [{"name": "x", "default": True}], "": None}]
    result = diff("caffe", old, new)
    assert json.loads(result.out)[0] == {
        "path": str(tmp_path / "caffe-metadata.json"),
        "operator": "A",
        "change": "changed",
        "field": "attributes[x].default",
        "old": 1,
        "new": True,
        "shifts_positions": False,
    }
    assert rows(result, "operator", "change", "field", "old", "new")[1:] == [
        ("A", "added", '""', None, None),
        ("B", "removed", None, {"name": "B"}, None),
        ("C", "added", None, None, {"name": "C"}),
    ]
    assert result.code == 1


@pytest.mark.parametrize("flat_key", ["version", "since_version"])
def test_order_and_layout_are_no_change(diff, flat_key):
    old = """title
    [{name: 'B', schema: {domain: 'm', since_version: 2}}, // why
     {name: 'B', schema: {domain: 'm', since_version: 1, attributes: [{name: 'x'}, {name: 'y'}]}}]
    """
    new = [
        {flat_key: 1.0, "module": "m", **entry("attributes", "yx", "B")},
        {"name": "B", "module": "m", flat_key: 2},
    ]
    assert diff("onnx", old, new)[:2] == (0, "[]\n")


@pytest.mark.parametrize(
    ("framework", "old", "new", "expected"),
    [
        (
            "onnx",
            [{"name": "A", "module": "m", "version": 1}],
            [{"name": "A", "module": "m", "version": 2}],
            [("m::A@1", "removed", None), ("m::A@2", "added", None)],
        ),
        (
            "pytorch",
            [{"name": "aten::f.a(int x) -> int"}, {"name": "aten::f.b(int x) -> int"}],
            [{"name": "aten::f.b(int x) -> int"}, {"name": "aten::f.a(str x) -> int"}],
            [("aten::f.a", "changed", "name")],
        ),
        (
            "gguf",
            [{"name": "A", "graph": {"blocks": [{"name": "x"}, {"name": "y", "tensors": []}]}}],
            [{"name": "A", "graph": {"blocks": [{"name": "y", "tensors": ["t"]}, {"name": "x"}]}}],
            [("A", "changed", "graph.blocks"), ("A", "changed", "graph.blocks[y].tensors")],
        ),
        (
            "caffe",
            [{"name": "A", "category": "Pool"}, {"name": "A"}],
            [{"name": "A"}, {"name": "A", "category": "Pool"}],
            [("A", "added", "category")],
        ),
        ("caffe", [{"name": "A"}, {"name": "A"}], [{"name": "A"}], [("A", "removed", None)]),
        ("caffe", [1, {"a": 1}, {}], [{}, 1, {"a": 1}], []),
        ("caffe", [None, 1], [None, 2], [("", "removed", None), ("", "added", None)]),
    ],
)
def test_operators_are_told_by_their_frameworks_key(diff, framework, old, new, expected):
    assert rows(diff(framework, old, new), "operator", "change", "field") == expected


@pytest.mark.parametrize(
    ("framework", "list_name", "old", "new", "expected"),
    [
        ("ncnn", "attributes", "abc", "ac", [("removed", "attributes[b]", True)]),
        ("ncnn", "attributes", "abc", "ab", [("removed", "attributes[c]", False)]),
        ("ncnn", "attributes", "ac", "abc", [("added", "attributes[b]", True)]),
        ("ncnn", "attributes", "a", "a_", [("added", "attributes[1]", False)]),
        ("ncnn", "attributes", "a__b", "a_b", [("removed", "attributes[2]", True)]),
        ("ncnn", "attributes", "ab__c", "a__c", [("removed", "attributes[b]", True)]),
        ("ncnn", "attributes", "a__b", "ax_b", [("changed", "attributes[1].name", False)]),
        ("ncnn", "attributes", "abc", "a_c", [("changed", "attributes[b].name", False)]),
        ("tnn", "attributes", "abc", "acb", [("changed", "attributes", True)]),
        ("caffe", "attributes", "abc", "ca", [("removed", "attributes[b]", False)]),
        ("caffe", "inputs", "ab", "b", [("removed", "inputs[a]", True)]),
        ("uff", "inputs", "??x", "?x", [("removed", "inputs[?]", True)]),
        ("uff", "outputs", "ab", "b", [("removed", "outputs[a]", False)]),
        ("paddle", "inputs", "ab", "b", [("removed", "inputs[a]", False)]),
        ("mlir", "operands", "ab", "ba", [("changed", "operands", True)]),
        ("pytorch", "inputs", "abc", "cb", [("removed", "inputs[a]", False)]),
    ],
)
def test_shifts_are_told_where_netron_goes_by_position(
    diff, framework, list_name, old, new, expected
):
    result = diff(framework, [entry(list_name, old)], [entry(list_name, new)])
    assert rows(result, "change", "field", "shifts_positions") == expected


def test_a_flag_or_the_configuration_tells_the_framework(run, write):
    def shifts(*flags):
        paths = ["old.json", "foo-metadata.json"]
        return rows(run("diff", *paths, *flags, "--output-format", "json"), "shifts_positions")

    write("old.json", [entry("attributes", "ab")])
    write("foo-metadata.json", [entry("attributes", "b")])
    assert (shifts(), shifts("--framework", "ncnn")) == ([(False,)], [(True,)])
    write("metadata-ls.toml", 'frameworks.foo = "ncnn"')
    assert shifts() == [(True,)]


def test_a_variadic_input_shifts_those_after_it(diff):
    old, new = entry("inputs", "ab"), entry("inputs", "ab")
    for member in new["inputs"]:
        member["list"] = True
    assert rows(diff("tflite", [old], [new]), "shifts_positions") == [(True,), (False,)]


@pytest.mark.parametrize(
    ("arguments", "shifts"), [("Tensor a, int b, int c=0", False), ("int b", True)]
)
def test_the_arguments_of_a_signature_have_positions(diff, arguments, shifts):
    old, new = ([{"name": f"aten::f({text}) -> int"}] for text in ("Tensor a, int b", arguments))
    assert rows(diff("pytorch", old, new), "field", "shifts_positions") == [("name", shifts)]


_NAMES = st.lists(st.sampled_from("abcdef___"), max_size=7).filter(
    lambda names: all(names.count(name) == 1 for name in names if name != "_")
)


@given(_NAMES, _NAMES)
def test_a_shift_is_told_exactly_when_a_name_moves(old, new):
    documents = (Document.parse(json.dumps([entry("attributes", names)])) for names in (old, new))
    changed = changed_operators(MetadataFile.parse("[]", NCNN), *documents)
    has_moved = any(old.index(name) != new.index(name) for name in {*old} & {*new} - {"_"})
    assert bool(changed) == (old != new)
    assert any(operator.shifts_positions for operator in changed) == has_moved


def test_text_names_what_is_relabelled_and_where_long_texts_part(diff):
    old = entry("attributes", "abcdef") | {"description": "word " * 50 + "old"}
    new = entry("attributes", "acdef") | {"description": "word " * 50 + "new\x1b\u202e"}
    out = diff("ncnn", [old], [new], "text").out
    assert "get the labels c (2 → 1), d (3 → 2), e (4 → 3) and 1 more." in out
    assert 'word old" → …' in out and 'word new\\u001b\\u202e"' in out
    assert out.endswith("Operators in 1 file: 1 changed. Positions shift in 1 operator.\n")


def test_markdown_is_bounded_puts_shifts_first_and_keeps_text_as_text(diff):
    odd = "`` <img src=x> [a](b) @user\n# x |"
    old = [entry("attributes", ["a", odd], "Z" + odd)]
    new = [entry("attributes", [odd], "Z" + odd), *({"name": f"A{n}{odd}"} for n in range(2000))]
    out = diff("ncnn", old, new, "markdown").out
    assert len(out.encode()) < 31_000 and "more operators left out" in out
    assert out.index("**Positions shift:**") < out.index("Added")
    pieces = [piece for block in MarkdownIt().parse(out) for piece in block.children or ()]
    assert {piece.type for piece in pieces if "@user" in piece.content} == {"code_inline"}


def test_odd_values_give_strict_json(diff):
    result = diff("caffe", "[]", '[{"name": "\\ud800", "version": 1e999}]')
    assert json.loads(result.out, parse_constant=pytest.fail)[0]["operator"] == "\ufffd"


def test_folders_with_new_deleted_broken_and_other_tools_files(run, write):
    write(f"a/{NCNN}", [{"name": "Gone"}])
    write("b/om-metadata.json", [{"name": "New"}])
    write("b/blog-metadata.json", [{"slug": "a"}])
    write("a/tf-metadata.json", '[{"name": "A"}]')
    write("b/tf-metadata.json", '[{"name": "A"')
    code, out, err = run("diff", "a", "b")
    assert f"a/{NCNN} (deleted)\n  - Gone" in out and "b/om-metadata.json (new file)\n" in out
    assert code == 2 and "blog" not in out
    assert "\nmetadata-ls: cannot compare b/tf-metadata.json: it has a syntax error" in err
    assert "- Gone" in run("diff", f"a/{NCNN}", os.devnull).out


@pytest.mark.parametrize("arguments", [[], ["a"], ["a", "a", "a"], ["a", "absent"]])
def test_bad_arguments_are_one_line_and_exit_code_2(run, write, arguments):
    write("a", "[]")
    code, out, err = run("diff", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)


@pytest.fixture
def git(tmp_path, write):
    if not shutil.which("git"):
        pytest.skip("needs git")

    def git(*arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *author, *arguments], cwd=tmp_path, check=True, capture_output=True)

    write(f"source/{NCNN}", [entry("attributes", "ab")])
    write("source/same-metadata.json", "[broken all along")
    write("old [é]/om-metadata.json", [{"name": "Gone"}])
    write("blog-metadata.json", [{"slug": "a"}])
    git("init")
    git("add", ".")
    git("commit", "--no-gpg-sign", "-m", "Start")
    return git


def test_base_compares_the_work_tree_with_a_revision(run, write, git, tmp_path, monkeypatch):
    def changes(*paths):
        return rows(run("diff", "--base", "HEAD", *paths, "--output-format", "json"), "operator")

    assert run("diff", "--base", "HEAD")[:2] == (0, "No operator differs.\n")
    write(f"source/{NCNN}", [entry("attributes", "b")])
    write("source/tf-metadata.json", [{"name": "New"}])
    write("blog-metadata.json", [{"slug": "b"}])
    write("nested/tf-metadata.json", [{"name": "Nested"}])
    git("init", "nested")
    shutil.rmtree(tmp_path / "old [é]")
    assert changes() == [("Gone",), ("A",), ("New",)]
    assert changes("old [é]") == changes("old [é]/om-metadata.json") == [("Gone",)]
    monkeypatch.chdir("source")
    assert changes() == [("A",), ("New",)]
    assert changes(NCNN, NCNN) == [("A",)]


def test_files_outside_a_sparse_checkout_are_not_deleted(run, git):
    git("sparse-checkout", "set", "source")
    assert run("diff", "--base", "HEAD").code == 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--base", "absent"], "git knows no revision absent"),
        (["--base=--output=x"], "git knows no revision"),
        (["--base", ""], "git knows no revision"),
        (["--base", "HEAD", "absent"], "now or in HEAD"),
    ],
)
def test_what_git_lacks_is_named(run, git, arguments, reason):
    code, _, err = run("diff", *arguments)
    assert code == 2 and reason in err and err.count("\n") == 1


def test_base_runs_no_filter_of_the_repository(run, write, git, tmp_path):
    write(".gitattributes", "*.json filter=own diff=own")
    for key in ("filter.own.clean", "filter.own.smudge", "diff.own.textconv", "core.fsmonitor"):
        git("config", key, "touch ran; cat")
    write(f"source/{NCNN}", "[]")
    assert run("diff", "--base", "HEAD").code == 1 and not (tmp_path / "ran").exists()


@pytest.fixture
def submodule(git, write, tmp_path):
    """The submodule `sub`, which the last commit has moved to where its operator is renamed."""
    write(f"sub/{NCNN}", [{"name": "Old"}])
    git("init", "sub")
    for message in ("Add", "Move"):
        for folder in ("sub", "."):
            git("-C", folder, "add", ".")
            git("-C", folder, "commit", "--no-gpg-sign", "-m", message)
        write(f"sub/{NCNN}", [{"name": "New"}])
    return tmp_path / "sub"


@pytest.mark.parametrize("paths", [[], ["sub"], [f"sub/{NCNN}"]])
def test_base_follows_a_submodule_from_the_commit_that_it_had(run, submodule, paths):
    def changes(base):
        result = run("diff", "--base", base, *paths, "--output-format", "json")
        return rows(result, "change", "operator")

    assert changes("HEAD") == []
    assert changes("HEAD~1") == [("added", "New"), ("removed", "Old")]
    assert changes("HEAD~2") == [("added", "New")]


def test_a_submodule_that_is_not_checked_out_is_trouble_once_it_has_moved(run, submodule, tmp_path):
    submodule.rename(tmp_path / ".git" / "elsewhere")
    submodule.mkdir()
    assert run("diff", "--base", "HEAD")[::2] == (0, "Skipped (not checked out): sub/\n")
    code, out, err = run("diff", "--base", "HEAD~1")
    assert (code, out) == (2, "") and "cannot compare sub: the submodule has moved" in err


def test_a_removed_submodule_is_read_from_the_repository_that_git_keeps(run, git, submodule):
    origin = submodule.rename(submodule.parent / ".git" / "origin")
    git("-c", "protocol.file.allow=always", "submodule", "add", origin.as_uri(), "vendor/kept")
    git("commit", "--no-gpg-sign", "-m", "Add another")
    git("rm", "vendor/kept")
    result = run("diff", "--base", "HEAD", "--output-format", "json")
    assert (result.code, rows(result, "change", "operator")) == (1, [("removed", "New")])
    git("rm", "--cached", "sub")
    code, _, err = run("diff", "--base", "HEAD")
    assert code == 2 and "cannot compare sub: the submodule was removed, and this clone" in err


def run_remedy(message):
    subprocess.run(shlex.split(message.split("`")[1]), check=True, capture_output=True)


def test_a_shallow_submodule_gets_a_remedy_that_works(run, git, submodule, tmp_path):
    origin = submodule.rename(tmp_path / ".git" / "origin")
    git("clone", "--depth=1", origin.as_uri(), "sub")
    code, out, err = run("diff", "--base", "HEAD~1")
    assert (code, out) == (2, "")
    run_remedy(err)
    assert "- Old" in run("diff", "--base", "HEAD~1").out


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_sparse_clone_works_or_gets_a_remedy(
    run, git, write, tmp_path, monkeypatch, lacking
):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    write(f"source/{NCNN}", [entry("attributes", "b")])
    git("commit", "--no-gpg-sign", "-am", "Change")
    git("config", "uploadpack.allowFilter", "true")
    git("clone", f"--filter={lacking}", "--sparse", tmp_path.as_uri(), "clone")
    git("-C", "clone", "sparse-checkout", "set", "source")
    monkeypatch.chdir("clone")
    skipped = "Skipped (not checked out): old [é]/om-metadata.json\n"
    assert run("diff", "--base", "HEAD") == (0, "No operator differs.\n", skipped)
    code, _, err = run("diff", "--base", "HEAD~1")
    assert code == 2 and "partial clone" in err
    run_remedy(err)
    assert run("diff", "--base", "HEAD~1").code == 1


def test_base_names_what_the_revision_cannot_hold(run, write, git):
    write("nested/tf-metadata.json", [{"name": "Nested"}])
    git("init", "nested")
    assert "no submodule): nested/tf-metadata.json" in run("diff", "--base", "HEAD").err


def test_the_order_of_mlir_attributes_counts_only_where_the_first_types_the_result(diff):
    old, new = entry("attributes", "ab"), entry("attributes", "ba")
    assert diff("mlir", [old], [new]).code == 0
    traits = {"traits": [{"type": "FirstAttrDerivedResultType"}]}
    changes = rows(diff("mlir", [old | traits], [new | traits]), "field", "shifts_positions")
    assert changes == [("attributes", False)]


def test_markdown_shows_what_an_added_operator_holds(run, write):
    attributes = [{"name": "pad", "type": "int32"}, {"name": "@mention"}]
    write("old/caffe-metadata.json", [])
    write("caffe-metadata.json", [{"name": "Own", "category": "Layer", "attributes": attributes}])
    out = run("diff", "old", "caffe-metadata.json", "--output-format", "markdown").out
    assert out.endswith(
        "- Added `Own`\n"
        '  - `category`: `"Layer"`\n'
        '  - `attributes[pad]`: `{"type": "int32"}`\n'
        "  - `attributes[@mention]`\n"
    )
