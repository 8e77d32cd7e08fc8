"""``metadata-ls format`` lays files out in their own style, and can sort their entries."""

from argparse import Namespace

from metadata_ls.cli.console import CLEAN, FAILED, FOUND, say
from metadata_ls.cli.rewriting import Plan, rewrite_files
from metadata_ls.cli.standard_input import piped_file
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.sort import sort_edits
from metadata_ls.syntax.document import Document
from metadata_ls.text.display import counted, printable
from metadata_ls.text.edits import Edit, apply_edits, compose
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import finish


def _formatted(file: MetadataFile) -> list[Edit]:
    return finish(format_edits(file))


def _formatted_and_sorted(file: MetadataFile) -> Plan:
    edits: list[Edit] = []
    moved = Drop(Span(0, len(file.document.buffer)), only_moves=True)
    # Format first, since sorting needs each entry on its own lines. Format again afterwards, to
    # tidy the whitespace around comments that have moved with their entries.
    for step in (_formatted, sort_edits, _formatted):
        if more := step(file):
            text = file.document.buffer.text
            edits = compose(edits, text, more)
            file = finish(file.copy_with(Document.parse(apply_edits(text, more))))
    return Plan(edits, [moved])


def run(arguments: Namespace) -> int:
    write = not (arguments.check or arguments.diff)
    plan = _formatted_and_sorted if arguments.sort else lambda file: Plan(_formatted(file))
    with piped_file(arguments, passes_on=write) as piped:
        rewritten = rewrite_files(arguments, plan, write, piped)
    if piped and write:
        # The formatted text has gone to standard output. Print no summary, since Vim's `:%!command`
        # would insert standard error into the buffer too.
        return FAILED if rewritten.failed else CLEAN
    if not arguments.diff:
        for name in rewritten.changed:
            print(f"{'Formatted' if write else 'Would format'} {printable(name)}")
    verb = "formatted" if write else "would be formatted"
    say(f"{counted(len(rewritten.changed), 'file')} {verb}, {rewritten.unchanged} unchanged.")
    if rewritten.failed:
        return FAILED
    return FOUND if arguments.check and rewritten.changed else CLEAN
