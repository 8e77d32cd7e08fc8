"""Texts that are no longer needed are let go at once."""

import gc
import json
import weakref

import pytest

from metadata_ls.checker.policy import Policy, judge
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.netron.file import MetadataFile
from metadata_ls.text.positions import Encoding
from metadata_ls.text.steps import finish
from tests.support import workspace


@pytest.fixture
def without_collector():
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()


def test_a_closed_document_is_freed(tmp_path, without_collector):
    uri = (tmp_path / "caffe-metadata.json").as_uri()
    text, owner = '[{"name": "A"}, {"name": "A", "inptus": []}]', workspace()
    document = OpenDocument(uri, 1, text, Encoding.UTF16, owner)
    index = owner.index
    index.open(document.file)
    finish(index.refresh())
    assert index.others(document.file) == []
    assert finish(judge(document.analysis, Policy())).reports
    file = weakref.ref(document.file)
    document.close()
    index.close(document.file)
    del document
    assert file() is None


def test_the_index_drops_a_file_that_is_opened_while_it_is_read(tmp_path):
    path = tmp_path / "caffe-metadata.json"
    path.write_text(json.dumps([{"name": f"A{number}"} for number in range(100)]))
    index = workspace([tmp_path]).index
    steps = index.refresh()
    while not index.files_read:
        next(steps)
    opened = MetadataFile.parse("[]", path.name, path)
    index.open(opened)
    assert len(list(steps)) < 100
    assert index.everything() == [opened]
    index.close(opened)
    finish(index.refresh())
    assert [len(file.operators) for file in index.everything()] == [100]
