"""The real server with faults and delays put in, each set off by an operator's or a file's name."""

import asyncio
import gc
import sys

from metadata_ls.cli.main import main
from metadata_ls.ide.completion import complete
from metadata_ls.ide.navigation import outline
from metadata_ls.lsp import documents, streams
from metadata_ls.lsp.handlers import lifecycle
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules import registry
from metadata_ls.text import files
from metadata_ls.workspace import loading

SIZE_LIMIT = 100_000


def replaces(owner, name):
    """The new function gets the old one as its first argument."""
    original = getattr(owner, name)
    return lambda new: setattr(owner, name, lambda *arguments: new(original, *arguments))


def has(file, name):
    return name in file.by("name")


def failing_check(subject):
    if subject.operator.name == "FailingRule":
        raise RuntimeError("a rule's fault")
    return []


async def leftovers(ls, _):
    # A pass of the index that is under way holds the documents that were open when it began.
    await ls.indexer.ready()
    gc.collect()
    return {
        "futures": len(ls.protocol._request_futures),
        "tasks": len(asyncio.all_tasks()),
        "files": [one.name for one in gc.get_objects() if isinstance(one, MetadataFile)],
    }


async def unsendable(kind):
    return {"set": {1}, "nan": float("nan")}[kind[0]]


def register(server):
    server.feature("test/leftovers")(leftovers)
    server.feature("test/unsendable")(unsendable)
    server.feature("test/fail")(lambda _: 1 / 0)
    server.feature("test/print")(lambda _: print("a stray print", flush=True))


def rig():
    registry.ENTRY_CHECKS = (failing_check, *registry.ENTRY_CHECKS)
    lifecycle.FEATURES.append(register)
    files.MAX_FILE_SIZE, streams.MAX_MESSAGE_SIZE = SIZE_LIMIT, 2 * SIZE_LIMIT

    @replaces(outline, "outline")
    def _(original, file):
        if has(file, "FailingOutline"):
            raise RuntimeError(f"a handler's fault in {__file__}")
        endless = has(file, "EndlessOutline")
        while endless:
            yield
        return (yield from original(file))

    @replaces(complete, "complete")
    def _(original, cursor, *others):
        while has(cursor.file, "HeldCompletion") and cursor.file.path.with_name("hold").exists():
            yield
        return (yield from original(cursor, *others))

    @replaces(documents, "judge")
    def _(original, analysis, *others):
        verdict = yield from original(analysis, *others)
        while has(analysis.file, "EndlessCheck"):
            yield
        return verdict

    @replaces(MetadataFile, "apply")
    def _(original, file, edit):
        if "FailingEdit" in edit.text:
            raise RuntimeError("a parser's fault")
        original(file, edit)

    @replaces(loading, "load_if_related")
    def _(original, path, loaders):
        if path.name == "failing-metadata.json":
            raise RuntimeError("a parser's fault")
        if path.name == "forbidden-metadata.json":
            raise PermissionError(13, "Permission denied")
        while path.with_suffix(".hold").exists():
            yield
        return (yield from original(path, loaders))


if __name__ == "__main__":
    rig()
    sys.exit(main(["serve"]))
