"""``metadata-ls compare``."""

import json
import shutil
import sys
import textwrap
from argparse import Namespace
from itertools import zip_longest
from pathlib import Path

from metadata_ls.cli.console import CLEAN, FOUND, UsageError, complain
from metadata_ls.cli.inputs import existing
from metadata_ls.ide.compare import HEADINGS, Comparison, compare
from metadata_ls.rules.engine.registry import RULE_NAMES
from metadata_ls.text.display import all_well_formed, printable, shown
from metadata_ls.text.spelling import nearest
from metadata_ls.text.steps import finish
from metadata_ls.workspace.matches import operators_like
from metadata_ls.workspace.workspace import Workspace

_NARROWEST_COLUMN = 24


def run(arguments: Namespace) -> int:
    index = Workspace(RULE_NAMES, existing(arguments.paths), not arguments.paths).index
    finish(index.refresh())
    files = index.everything()
    if not files:
        where = ", ".join(arguments.paths) or "this folder, and no netron package is installed"
        raise UsageError(f"no *-metadata.json file found in {where}")
    comparison = compare(operators_like(arguments.name, files))
    if arguments.output_format == "json":
        rows = [all_well_formed(row._asdict()) for row in comparison.rows]
        print(json.dumps(rows, indent=2))
    elif comparison.rows:
        _print_table(comparison)
    if comparison.rows:
        return CLEAN
    likely = nearest(arguments.name, (str(name) for file in files for name in file.by("name")))
    advice = f"; did you mean {shown(likely)}?" if likely else ""
    complain(f"no framework has an operator like {shown(arguments.name)}{advice}")
    return FOUND


def _print_table(comparison: Comparison) -> None:
    rows = [list(HEADINGS)]
    rows += [list(map(printable, row.cells(Path(row.path).name))) for row in comparison.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    # The two lists are wrapped to fit a terminal; in a pipe each row stays on one line.
    room = shutil.get_terminal_size().columns - sum(widths[:3]) - 2 * len(widths)
    widths[3] = min(widths[3], max(room // 3, _NARROWEST_COLUMN))
    widths[4] = max(room - widths[3], _NARROWEST_COLUMN)
    for row in rows:
        cells = [
            textwrap.wrap(cell, width) if sys.stdout.isatty() else [cell]
            for cell, width in zip(row, widths, strict=True)
        ]
        for line in zip_longest(*cells, fillvalue=""):
            print("  ".join(map(str.ljust, line, widths)).rstrip())
    if comparison.legend:
        print(f"\n{comparison.legend}")
