"""An open overlay follows its base, on disk and in the editor."""

from tests.protocol.samples import codes, replace

POOL = '[{"name": "Own", "category": "Pool"}]'
LAYER = POOL.replace("Pool", "Layer")


def test_the_base_changes_on_disk_and_then_unsaved_in_the_editor(server, uri, tmp_path):
    overlay = uri.replace("caffe-", "overlay-caffe-")
    server.open(overlay, POOL)
    assert server.diagnostics(overlay) == []
    replace(tmp_path / "caffe-metadata.json", POOL)
    assert codes(server.diagnostics(overlay)) == ["idle-override"]
    server.open(uri, LAYER)
    while server.diagnostics(overlay):
        pass  # A file that was just written is read once more, which repeats the last findings.
    server.change(uri, 2, {"text": f"\n\n{POOL}"})
    assert codes(server.diagnostics(overlay)) == ["idle-override"]
    [target] = server.at("textDocument/definition", overlay, 0, 12)
    assert (target["uri"], target["range"]["start"]["line"]) == (uri, 2)
    server.change(uri, 3, {"text": LAYER})
    assert server.diagnostics(overlay) == []
    server.close(uri)
    assert codes(server.diagnostics(overlay)) == ["idle-override"]
