"""Fuzz the reader of Netron's JavaScript and CSS. From the repository's root:

    pip install atheris
    mkdir -p /tmp/corpus
    PYTHONPATH=. python fuzz/loader.py /tmp/corpus -max_total_time=600 -max_len=8192 -timeout=5

Every input is read as each kind of file. The corpus needs seeds, since coverage cannot see into
tree-sitter: put small schemas and loaders there, like those in tests/test_loader.py.
"""

import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["metadata_ls"]):
    from metadata_ls.netron.loader import LoaderFolder
    from metadata_ls.netron.loader.fact_table import FactTable, LoaderAddress
    from metadata_ls.netron.loader.reading.sources import FolderSources, Sources

FRAMEWORKS = ("tflite", "mnn", "armnn", "caffe", "cntk", "ncnn", "tengine", "mxnet", "unknown")


def read_everything(data: bytes) -> None:
    files = FolderSources(lambda _: data)

    def new_table(address: LoaderAddress) -> FactTable:
        sources = Sources(files, address.name, address.record_name)
        return FactTable(address, lambda question: question.answer_from(sources))

    folder = LoaderFolder(Path(), lambda _: True, new_table)
    facts = list((folder.loader("mxnet").categories or {}).values())
    for name in FRAMEWORKS:
        loader = folder.loader(name)
        for declared in (loader.types or {}).values():
            facts += [declared, *(declared.members or ())]
        for versions in (loader.operators or {}).values():
            facts += versions
            json.dumps([one.default for one in versions[0].attributes or ()], allow_nan=False)
    for name in ("mxnet", "unknown"):
        loader = folder.loader(name)
        _ = loader.reads_wrapper, loader.needs_wrapper, loader.accepted_types
        _ = loader.variadic("inputs"), loader.optional("outputs"), loader.spelling("module")
        loader.reads(("attributes", 0, "id"))
    for fact in facts:
        location = loader.locate(fact.source)
        assert location.line >= 0
        assert location.column + location.length == len(location.line_text)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read_everything)
    atheris.Fuzz()
