"""The workspace keeps what it has read until a look at the disk shows a change."""

import os

import pytest

from metadata_ls.workspace import cache
from tests.support import workspace

STYLE = ".node-item-type-%s path { fill: #123; }"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """A workspace with one open document, on a clock so fine that no change is in doubt."""
    monkeypatch.setattr(cache, "_CLOCK_TICK_NS", 0)
    owner = workspace()
    file = owner.parse("[]", "caffe-metadata.json", tmp_path / "caffe-metadata.json")
    owner.index.open(file)
    return owner, file


def test_a_loader_is_kept_until_one_of_its_files_changes(tmp_path, opened):
    owner, file = opened
    path = tmp_path / "grapher.css"
    for change, expected in [
        (lambda: path.write_text(STYLE % "one"), ["one"]),
        (lambda: path.write_text(STYLE % "other"), ["other"]),
        (path.unlink, []),
    ]:
        before = file.loader
        assert list(before.categories or ()) != expected
        owner.look_again()
        assert file.loader is before
        change()
        owner.look_again()
        assert list(file.loader.categories or ()) == expected


def test_a_replacement_of_equal_size_and_time_is_noticed(tmp_path, opened):
    owner, file = opened
    path, replacement = tmp_path / "grapher.css", tmp_path / "new.css"
    for one, name in ((path, "one"), (replacement, "two")):
        one.write_text(STYLE % name)
        os.utime(one, (1, 1))
    owner.look_again()
    assert list(file.loader.categories) == ["one"]
    replacement.replace(path)
    owner.look_again()
    assert list(file.loader.categories) == ["two"]


def test_a_nearer_configuration_is_noticed(tmp_path, opened):
    owner, file = opened
    assert owner.config(file.path).rules == {}
    (tmp_path / "metadata-ls.toml").write_text('rules = { unknown-key = "off" }')
    assert owner.config(file.path).rules == {}
    owner.look_again()
    assert owner.config(file.path).rules == {"unknown-key": "off"}


def test_a_file_that_has_only_just_changed_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_CLOCK_TICK_NS", 10**12)
    (tmp_path / "new").touch()
    watch = cache.Watch()
    watch.add(tmp_path / "new")
    assert watch.has_changed()
