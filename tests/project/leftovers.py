"""Uses every rule and feature on some of Netron's files, lets go, and prints what stays alive."""

import gc
import importlib.util
from pathlib import Path

from metadata_ls.ide.cursor import cursor_at
from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.navigation import navigation, outline
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import Loader
from metadata_ls.syntax.document import Document
from metadata_ls.text.steps import finish
from tests.support import completions, reports, workspace


def alive():
    gc.collect()
    kinds = (Document, Loader, MetadataFile)
    return sorted({type(live).__name__ for live in gc.get_objects() if type(live) in kinds})


def use_everything():
    folder, owner = Path(importlib.util.find_spec("netron").origin).parent, workspace()
    names = ("tflite", "mslite", "ncnn", "gguf", "pytorch")
    files = [finish(owner.load(folder / f"{name}-metadata.json")) for name in names]
    for file in files:
        others = [other for other in files if other is not file]
        reports(file)
        finish(outline.outline(file))
        operator = file.operators[len(file.operators) // 2]
        on_name = cursor_at(file, file.name_span(operator).start + 2)
        hover(on_name, others, Markup(pictures=True))
        navigation.definitions(on_name, others)
        completions(on_name, others)
    print("in use:", *alive())


if __name__ == "__main__":
    use_everything()
    print("left:", *alive())
