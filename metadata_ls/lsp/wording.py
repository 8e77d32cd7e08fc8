"""Adapts messages to an editor: "run `metadata-ls migrate`" names the code action instead."""

import shutil
import sys
from functools import cache

from metadata_ls.rewrite.migrate import MIGRATE_ACTION
from metadata_ls.text.advice import Message


def for_editor(message: Message) -> str:
    if isinstance(message, str):
        return message
    if message.command == "migrate":
        starts_sentence = not message.before or message.before.endswith(". ")
        remedy = f'{"The" if starts_sentence else "the"} action "{MIGRATE_ACTION}"'
    else:
        remedy = f"`{program()} {message.command}`"
    return message.before + remedy + message.after


@cache
def program() -> str:
    """Returns the command that runs metadata-ls in a terminal, even if it is not on PATH."""
    if shutil.which("metadata-ls"):
        return "metadata-ls"
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -P -m metadata_ls"
