"""Messages are written for a terminal. This names, in place of a command, what an editor has."""

import re
import shutil
import sys
from functools import cache

MIGRATE_ACTION = "Migrate to the Current Layout"
FIX_ALL_ACTION = "Apply all safe fixes"

_ACTIONS = {
    "migrate": f'the action "{MIGRATE_ACTION}"',
    "migrate --diff": f'the notes of the action "{MIGRATE_ACTION}"',
    "check --fix": f'the action "{FIX_ALL_ACTION}"',
}
_COMMAND = re.compile(r"`metadata-ls ([^`]+)`")


def for_editor(message: str) -> str:
    return _COMMAND.sub(_remedy, message)


def _remedy(command: re.Match[str]) -> str:
    if not (action := _ACTIONS.get(command[1])):
        return f"`{program()} {command[1]}`"
    before = command.string[: command.start()].rstrip(" ")
    starts_sentence = not before or before.endswith((".", "\n"))
    return action[0].upper() + action[1:] if starts_sentence else action


@cache
def program() -> str:
    """How to start us in a terminal. VS Code's own copy of the server is not on PATH."""
    if shutil.which("metadata-ls"):
        return "metadata-ls"
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -P -m metadata_ls"
