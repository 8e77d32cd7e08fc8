"""An unknown framework is understood from its own files, or from the user's setting."""

import json
import re

import pytest

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.loader.reading.inference import original_of
from metadata_ls.netron.loader.reading.script import Script
from tests.rules.test_old_loaders import loader
from tests.support import findings, workspace

GAPS = [{"name": "Clip", "attributes": [{"name": ""}, {"name": "max"}]}]


def test_each_loader_is_known_by_its_signs(netron_dir):
    for name, framework in FRAMEWORKS.items():
        # mlir's takes long to parse; circle's is tflite's under another name.
        if name not in ("mlir", "circle"):
            path = netron_dir / f"{name}.js"
            expected = framework if framework.script.loader_signs else None
            assert original_of(Script(path.name, path.read_bytes())) is expected


@pytest.mark.parametrize("original", ["tflite", "ncnn", "tengine", "mnn", "darknet"])
def test_a_renamed_copy_gets_what_the_original_gets(check, write, netron_dir, original):
    def found(name):
        for suffix in ("-metadata.json", ".js", "-schema.js"):
            if (path := netron_dir / f"{original}{suffix}").exists():
                text = re.sub(original, name, path.read_text("utf-8"), flags=re.IGNORECASE)
                write(f"{name}/{name}{suffix}", text.replace('"int32"', '"int33"', 1))
        rows = json.loads(check("--hints", name).out)
        return [(row["line"], row["code"], row["message"].replace(name, "")) for row in rows]

    assert found("novel") == found(original) != []


def test_what_a_new_loader_shows_of_itself(tmp_path):
    script = loader(attribute="this.value = fw.enums[declared.type][value];")
    (tmp_path / "novel.js").write_text(f"open('novel-metadata.json'); {script}")
    (tmp_path / "novel-schema.js").write_text("novel.Mode = { FAST: 0 };")
    typed = [{"name": "A", "attributes": [{"name": "a", "type": "Mode", "default": "FAST"}]}]
    assert findings(GAPS + typed, "novel", tmp_path) == []
    typed[0]["attributes"][0]["type"] = "Mood"
    assert findings(typed, "novel", tmp_path) == [("unresolved-type", "warning", '"Mood"')]


def test_the_configuration_says_what_it_reads_like(check, write):
    write("foo-metadata.json", GAPS)
    assert check().codes == ["missing-name"]
    write("metadata-ls.toml", '[frameworks]\nfoo = "ncnn"\n')
    assert check().codes == []


@pytest.mark.parametrize("name", ["foo-metadata.json", "caffe-metadata.json", "operators.json"])
def test_the_flag_says_so_for_named_files(check, write, name):
    write(name, GAPS)
    write("other/bar-metadata.json", GAPS)
    rows = json.loads(check("--framework", "ncnn", name, "other").out)
    assert [row["path"].rpartition("/")[2] for row in rows] == ["bar-metadata.json"]


def test_an_unknown_framework_is_an_error_that_lists_the_known(run, write):
    write("foo-metadata.json", GAPS)
    by_flag = run("check", "--framework", "nccn", "foo-metadata.json")
    write("metadata-ls.toml", '[frameworks]\nfoo = "nccn"\n')
    for result in (by_flag, run("check")):
        assert result.code == 2
        assert all(name in result.err for name in ("nccn", *FRAMEWORKS))


def test_an_open_file_follows_the_configuration(write):
    path, disk = write("foo-metadata.json", GAPS), workspace()
    file = disk.parse(path.read_text(), path.name, path)
    disk.index.open_documents.append(file)
    write("metadata-ls.toml", '[frameworks]\nfoo = "ncnn"\n')
    disk.look_again()
    assert file.framework.members.positional_attributes
    assert [operator.name for operator in file.operators] == ["Clip"]


def test_migrate_has_a_flag_to_break_the_loader(run, write):
    path = write("ncnn-metadata.json", [{"name": "ReLU", "schema": {"category": "Activation"}}])
    write("ncnn.js", loader("this._types.set(item.name, item.schema);"))
    refused = run("migrate")
    assert refused.code == 2
    assert 'reads the "schema" wrapper' in refused.err
    assert "schema" in path.read_text()
    assert run("migrate", "--force").code == 0
    assert json.loads(path.read_text()) == [{"name": "ReLU", "category": "Activation"}]
