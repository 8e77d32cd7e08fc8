"""Files that only share the name `*-metadata.json`."""

import json
import shlex
from pathlib import Path

import netron
import pytest

from metadata_ls.netron.file import MetadataFile
from metadata_ls.text.edits import Edit

NAME = "other-metadata.json"
TABLES = '[{"name":"users","schema":{"id":"int"}}]'
FOREIGN = [
    '[{"slug":"a","title":"T"}]',
    '[{"slug":"a","title":"T","category":"Data","description":"d"}]',
    '[{"slug":"a" "title":"T"}]',
    TABLES,
    '[{"name":"users","schema":{"name":"text"}}]',
    '[{"name":"users","schema":"public"}]',
    '[{"name":"#1","description":"d","attributes":[{"trait_type":"Hat","value":"Red"}]}]',
    '[{"name":"#1","image":"1.png","edition":1,"attributes":[]}]',
    '[{"name":"iris","url":"iris.csv"},{"name":"wine"},{"name":"cars","rows":3}]',
    '[{"name":"pay","type":"function","inputs":[{"name":"to","internalType":"address"}]}]',
    '[{"name":"Alice","age":3}]',
    '[{"name":"logo","fileName":"a.png"}]',
    '[{"id":1,"name":"Bob"}]',
    '[{"name":"pay","type":"function","stateMutability":"view",'
    '"inputs":[{"name":"to"}],"outputs":[{"name":"ok"}]}]',
    '[{"name":"Blue shirt","stock":3}]',
    '[{"name":"alpha","stock":3},{"name":"beta","stock":4}]',
    '[{"name":"Sales","category":"Data","url":"s.csv","rows":3}]',
    '[{"input":"2+2","output":"4"}]',
    '["a","b"]',
    '["a"]',
    "[1, null]",
    "[[1, 2]]",
    '{"slug":"a"}\n{"slug":"b"}\n',
    '{"title":"Iris","licenses":[{"name":"CC0"}]}',
    '{"name":"app","version":"1.0"}',
    "{}",
    "null",
]
OURS = [
    "",
    "[]",
    "[{}]",
    "[Conv]",
    '[{"na',
    '[{""}]',
    '[{"name":"Foo"}]',
    '[{"name":"Conv2D","engine":"cpu"}]',
    '[{"name":"Foo","engine":"x"}]',
    '[{"name":"my.fused_op","opcode":7,"description":"d"}]',
    '[{"name":"Conv2D","engine":"cpu","opcode":7}]',
    '[{"name":"Relu","engine":"x"},{"name":"Foo","engine":"x"},{"name":"Bar","engine":"y"}]',
    '[{"nmae":"Foo"}]',
    '[{"name":"Foo","cat"}]',
    '[{"name":"Foo","categroy":"Layr"}]',
    '[{"name":"Foo","category":"Logic"}]',
    '[{"name":"Foo","inputs":["x"],"attributes":{}}]',
    '[{"name":"Foo","engine":"cpu","category":"Layer"}]',
    '[{"name":"Foo","engine":"cpu","inputs":[{"name":"x"}]}]',
    '[{"name":"Foo","schema":{"category":"Layer"}}]',
    '[{"name":"A"},{"name":"B","todo":1}]',
    '[{"name":"A","id":0},{"name":"B","id":1},{"name":"C","category":"Pool"}]',
    '{"name":"Foo","category":"Layer"}',
    '{ "name": "Foo" oops,,',
]


@pytest.mark.parametrize("text", FOREIGN)
def test_another_tools_file_is_left_alone_by_every_command(run, write, text):
    path = write(NAME, text)
    for command in (["check", "--fix", "--unsafe-fixes"], ["format"], ["migrate"]):
        assert run(*command).code == run(*command, "--skip-unrelated", NAME).code == 0
    assert run("compare", "users", ".").code == 2
    assert path.read_text() == text


@pytest.mark.parametrize("text", OURS)
def test_a_new_frameworks_first_entry_is_ours(run, write, text):
    write(NAME, text)
    assert "Checked 1 file" in run("check").out


def test_a_renamed_copy_of_each_of_netrons_files_is_ours():
    paths = list(Path(netron.__file__).parent.glob("*-metadata.json"))
    starts = {path.name: path.read_text(encoding="utf-8")[:100_000] for path in paths}
    assert len(paths) > 40
    assert not [name for name in starts if MetadataFile.parse(starts[name], NAME).is_unrelated]


def test_a_known_name_or_a_loader_beside_it_makes_a_file_ours(check, write):
    write("caffe-metadata.json", TABLES)
    write(NAME, TABLES)
    write("other.js", "export const tables = require('./other-metadata.json');")
    assert NAME not in check().out and "caffe-metadata.json" in check().out
    write("other.js", "const other = {};\nother.ModelFactory = class {};")
    assert NAME in check().out


def test_a_named_file_is_checked_but_its_data_is_not_changed(run, check, write):
    path = write(NAME, TABLES)
    result = check("--fix", "--unsafe-fixes", NAME)
    assert result.code == 1 and "another tool's file" in result.err
    assert not any(row["fixable"] for row in json.loads(result.out))
    assert run("migrate", NAME).code == 2 and path.read_text() == TABLES


def test_the_hooks_pass_over_other_tools_files(run, write):
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text().splitlines()
    commands = [shlex.split(line)[2:] for line in hooks if line.startswith("  entry:")]
    # The hook for new findings needs a repository, so `.ci/install-test` runs it.
    commands = [command for command in commands if "--base" not in command]
    write("dataset-metadata.json", {"title": "Iris"})
    write("caffe-metadata.json", '[{"name":"A"')
    assert [run(*command, "dataset-metadata.json").code for command in commands] == [0, 0]
    assert [run(*command, "caffe-metadata.json").code for command in commands] == [1, 2]


def test_one_that_is_too_large_or_in_another_encoding_is_told_by_its_start(run, write):
    with write(NAME, "[" + '{"slug":"a"},' * 9000).open("r+b") as stream:
        stream.truncate(2**29)
    write("blog-metadata.json", '[{"slug":"café"}]'.encode("latin-1"))
    assert run("check")[:2] == (0, "Checked 0 files: nothing to report.\n")


@pytest.mark.parametrize(
    "keys",
    [
        '[{"name": "Foo", "category": "Pool"}]',
        '[{"name": "Foo", "engine": "x"}, {"name": "Bar", "engine": "y"}]',
        '{"name": "Foo"}',
        '["F',
    ],
)
def test_a_file_stays_ours_while_its_first_entry_is_typed(keys):
    file = MetadataFile.parse("", NAME)
    for offset, key in enumerate(keys):
        assert not file.is_unrelated
        file.apply(Edit(offset, offset, key))
    assert not file.is_unrelated
    file.apply(Edit(0, len(keys), TABLES))
    assert file.is_unrelated
