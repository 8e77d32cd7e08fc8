"""A closed document's memory is free at once, without the collector or a pass of the index."""

import gc
import weakref

import pytest

from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.rules.reports import Policy, judge
from metadata_ls.text.positions import Encoding
from metadata_ls.text.steps import finish
from metadata_ls.workspace.index import Index


@pytest.fixture
def without_collector():
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()


def test_a_closed_document_is_freed(tmp_path, without_collector):
    uri = (tmp_path / "caffe-metadata.json").as_uri()
    document = OpenDocument(uri, 1, '[{"name": "A"}, {"name": "A", "inptus": []}]', Encoding.UTF16)
    index = Index(use_installed=False)
    index.open(document.file)
    finish(index.refresh())
    assert index.others(document.file) == []
    assert finish(judge(document.analysis, Policy())).reports
    file = weakref.ref(document.file)
    document.close()
    index.close(document.file)
    del document
    assert file() is None
