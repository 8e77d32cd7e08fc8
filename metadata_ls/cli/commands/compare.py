"""``metadata-ls compare`` shows how each framework describes one operator."""

import json
from argparse import Namespace
from typing import Any

from metadata_ls.cli.console import CLEAN, FOUND, UsageError, complain, print_table, say
from metadata_ls.cli.inputs import existing, name_skipped, unreadable_folders
from metadata_ls.ide.navigation.compare import (
    Comparison,
    Table,
    cell_text,
    compare,
    line_up,
    member_table,
    operator_table,
)
from metadata_ls.ide.sites import Site, member_site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.text.display import all_well_formed, shown
from metadata_ls.text.spelling import nearest
from metadata_ls.text.steps import finish
from metadata_ls.workspace.matches import operators_like
from metadata_ls.workspace.workspace import Workspace


def run(arguments: Namespace) -> int:
    index = Workspace(RULE_NAMES, existing(arguments.paths), not arguments.paths).index
    finish(index.refresh())
    files = _with_overlays_on_top(index.everything())
    for message in unreadable_folders(index.finder):
        complain(message)
    name_skipped(index.skipped)
    if index.uses_installed and not any(file.is_overlay for file in files):
        say("This folder has no metadata file, so those of the installed netron package are used.")
    if not files:
        where = ", ".join(arguments.paths) or "this folder, and no netron package is installed"
        raise UsageError(f"no *-metadata.json file found in {where}")
    matches = operators_like(arguments.name, files)
    comparison = compare(matches.equivalents, matches.catch_alls)
    if arguments.output_format == "json":
        print(json.dumps(all_well_formed(_as_json(comparison, arguments.members)), indent=2))
    elif comparison.rows and arguments.members:
        _print(member_table(comparison))
    elif comparison.rows:
        _print(operator_table(comparison, with_file_names=True))
    if comparison.rows:
        return CLEAN
    likely = nearest(arguments.name, (str(name) for file in files for name in file.by("name")))
    advice = f"; did you mean {shown(likely)}?" if likely else ""
    complain(f"no framework has an operator like {shown(arguments.name)}{advice}")
    return FOUND


def _with_overlays_on_top(indexed: list[MetadataFile]) -> list[MetadataFile]:
    """Replaces a framework's metadata file by the user's extended version, where there is one.

    The user's additions are in an overlay file, which is combined here with the file it extends.
    """
    # The workspace index has read each overlay (a file of additions) alone. Parsing it again also
    # loads the metadata file that it extends, which may lie outside the compared folders.
    workspace = Workspace(RULE_NAMES)
    overlays = [
        workspace.parse(file.document.buffer.text, file.name, file.path)
        for file in indexed
        if file.is_overlay
    ]
    covered = {overlay.title for overlay in overlays}
    return overlays + [file for file in indexed if file.title not in covered]


def _as_json(comparison: Comparison, with_members: bool) -> list[dict[str, Any]]:
    groups = line_up(comparison) if with_members else []
    rows = []
    for row in comparison.rows:
        match = row.match
        fields: dict[str, Any] = {
            "framework": match.file.title,
            **_place(row.site),
            "name": match.name,
            "category": match.operator.category or None,
            "category_disagrees": row.category_disagrees,
            "catch_all": row.is_catch_all,
            "inputs": row.inputs,
            "attributes": row.attributes,
        }
        if with_members:
            fields["members"] = [
                {
                    "name": role.member.name,
                    "list": role.member.list_name,
                    **_place(member_site(match, role.member)),
                    "group": number,
                    "usual_name": group.label,
                }
                for number, group in enumerate(groups)
                for role in group.found.get(match, ())
            ]
        rows.append(fields)
    return rows


def _place(site: Site) -> dict[str, Any]:
    return {"path": str(site.file.path or site.file.name), "line": site.line}


def _print(table: Table) -> None:
    rows = [list(map(cell_text, row)) for row in table.rows]
    print_table([list(table.headings), *rows], whole_columns=3)
    if table.notes:
        print("", *table.notes, sep="\n")
