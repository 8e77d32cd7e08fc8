"""``metadata-ls preview`` shows a model in Netron, and redraws it when the metadata is saved."""

import gc
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from metadata_ls.cli.console import CLEAN, UsageError, say
from metadata_ls.cli.inputs import absolute, shown_path
from metadata_ls.cli.netron_setup import edited_metadata, how_to_run, running_netron
from metadata_ls.cli.termination import Terminated
from metadata_ls.runtime.driver import DriverError
from metadata_ls.runtime.failures import ModelError
from metadata_ls.runtime.installation import expiry_notice
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.omissions import omissions
from metadata_ls.runtime.preview import Preview, open_for_preview
from metadata_ls.text.display import listed
from metadata_ls.workspace.cache import Watch

_POLL_SECONDS = 0.1


def run(arguments: Namespace) -> int:
    gc.enable()
    model = absolute(arguments.model)
    with running_netron(arguments) as driver:
        metadata = edited_metadata(arguments, driver.folder)
        try:
            opened = open_for_preview(driver, model, metadata)
        except (ModelError, DriverError) as error:
            raise UsageError(f"{shown_path(model)}: {error}") from None
    paths = {name: metadata.path(name) for name in opened.metadata_files if metadata.exists(name)}
    for note in metadata.netron_notes(paths, how_to_run) + omissions(model, opened, metadata):
        say(note)
    if notice := expiry_notice(driver.folder, date.today()):
        say(notice)
    with (
        closing(Preview(driver.folder, model, opened.files)) as preview,
        suppress(KeyboardInterrupt, Terminated),
    ):
        print(preview.url, flush=True)
        followed = listed(list(map(shown_path, paths.values()))) or "no metadata"
        say(f"Showing {shown_path(model)} with {followed}. Ctrl+C ends the preview.")
        if not arguments.no_browser:
            # The browser is opened on a thread, since a text-mode browser would block until it is
            # closed.
            threading.Thread(target=webbrowser.open, args=(preview.url,), daemon=True).start()
        _follow(preview, metadata, paths)
    return CLEAN


def _follow(preview: Preview, metadata: Metadata, paths: dict[str, Path]) -> None:
    last_problem = ""
    while True:
        watch = Watch()
        metadata.forget()
        for name in paths:
            for path in metadata.layers(name):
                watch.add(path)
        problem = preview.show(paths, metadata.file)
        if problem != last_problem:
            say(problem or "The metadata can be read again.")
        last_problem = problem
        time.sleep(_POLL_SECONDS)
        while not watch.has_changed():
            time.sleep(_POLL_SECONDS)
