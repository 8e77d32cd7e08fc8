"""``metadata-ls migrate`` converts files in an old layout to the one that Netron reads today."""

from argparse import Namespace
from pathlib import Path

from metadata_ls.cli.console import CLEAN, FAILED, say
from metadata_ls.cli.inputs import UNRELATED, shown_path
from metadata_ls.cli.rewriting import Plan, rewrite_files
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.display import counted, printable
from metadata_ls.text.steps import finish


def run(arguments: Namespace) -> int:
    def plan(file: MetadataFile) -> Plan:
        if file.is_unrelated:
            raise RefusedError(UNRELATED)
        migration = finish(migrate(file, arguments.force))
        for line, text in migration.notes:
            note = printable(f"{shown_path(file.path or Path(file.name))}:{line}: {text}")
            (say if arguments.diff else print)(note)
        return Plan(migration.edits, migration.drops)

    rewritten = rewrite_files(arguments, plan, not arguments.diff)
    verb = "would be migrated" if arguments.diff else "migrated"
    say(f"{counted(len(rewritten.changed), 'file')} {verb}, {rewritten.unchanged} unchanged.")
    return FAILED if rewritten.failed else CLEAN
