"""Real Netron, asked about a small model with given metadata."""

import json
from functools import cache


class Netron:
    def __init__(self, driver, folder, scratch):
        self.driver = driver
        self.folder = folder
        self.path = cache(lambda model: model.write(scratch / str(id(model))))
        self._entries_text = cache(self._used_entries)

    def open(self, model, metadata):
        """``metadata`` is the file's text, or its entries. Every node is also drawn."""
        text = metadata if isinstance(metadata, str) else json.dumps(metadata)
        return self.driver.open(self.path(model), {model.metadata_name: text}, views=True)

    def entries(self, model):
        """A fresh copy of those of the release's own entries that the model uses."""
        return json.loads(self._entries_text(model))

    def _used_entries(self, model):
        opened = self.driver.open(self.path(model), {})
        assert opened.error is None
        entries = json.loads((self.folder / model.metadata_name).read_text(encoding="utf-8"))
        used = {node.entry.path[0] for node in opened.nodes if node.entry}
        # The text parser needs these, and they make no node.
        unseen = ("builtin.module", "func.func", "func.return")
        return json.dumps(
            [one for index, one in enumerate(entries) if index in used or one["name"] in unseen]
        )


def thrown(opened):
    """The first error of the load, or of a node's picture, sidebar or documentation."""
    views = (view for one in opened.nodes for view in (one.picture, one.sidebar, one.documentation))
    return opened.error or next((view.error for view in views if view and view.error), None)


def on_screen(opened):
    """All that a user can see, to compare two runs by."""
    return [(one.picture, one.sidebar, one.documentation) for one in opened.nodes], opened.error
