"""Fuzz the reader of Netron's JavaScript and CSS. From the repository's root:

    pip install atheris
    mkdir -p /tmp/corpus
    PYTHONPATH=. python fuzz/loader.py /tmp/corpus -max_total_time=600 -max_len=8192 -timeout=5

Every input is read as each kind of file. The corpus needs seeds, since coverage cannot see into
regular expressions: put small schemas and loaders there, like those in tests/test_loader.py.
"""

import json
import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["metadata_ls"]):
    from metadata_ls.netron.loader import scripts
    from metadata_ls.netron.loader.frameworks import FRAMEWORKS
    from metadata_ls.netron.loader.operators import schema_operators
    from metadata_ls.netron.loader.schema import read_schema
    from metadata_ls.netron.loader.source import Source
    from metadata_ls.netron.loader.stylesheet import read_categories


def read_everything(data: bytes) -> None:
    source = Source(Path("input"), data)
    types = list((scripts.ncnn_types(source) or {}).values())
    operators = scripts.tengine_operators(source) or []
    for framework in FRAMEWORKS.values():
        if framework.prefixes[0] in source.text:
            schema = read_schema(framework, source, source)
            if schema:
                types += schema.types.values()
                operators += schema_operators(schema, source) or []
    scripts.words(source)
    for operator in operators:
        json.dumps([attribute.default for attribute in operator.attributes or ()], allow_nan=False)

    members = [member for declared in types for member in declared.members or ()]
    categories = list((read_categories(source) or {}).values())
    lines = re.split("\r\n|\r|\n", data.decode("utf-8", "replace").removeprefix("\ufeff"))
    for fact in [*types, *members, *operators, *categories]:
        location = fact.location
        assert location.line_text == lines[location.line][: location.column + location.length]
    for fact in [*members, *categories]:
        assert fact.location.line_text[fact.location.column :] == fact.name


if __name__ == "__main__":
    atheris.Setup(sys.argv, read_everything)
    atheris.Fuzz()
