"""Finds the Node.js and the Netron to run. Copies in the user's project are not trusted."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date, timedelta
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from metadata_ls.runtime.release import version_of

_OLDEST_NODE = (20, 6)
_DAYS_UNTIL_EXPIRY = 180
_INSTALL_NODE = "Install Node.js 20.6 or newer, and put it on PATH."
_ASK_NODE = "JSON.stringify([process.versions.node, [...process.allowedNodeEnvironmentFlags]])"


class MissingError(Exception):
    """Netron cannot be run. The message names the cause and the remedy."""


class NoNetronError(MissingError):
    """The netron package is not installed."""


class NodeProgram(NamedTuple):
    path: str
    permission_flag: str
    """This flag makes Node.js refuse whatever is not expressly allowed, such as writing files."""


def node_environment() -> dict[str, str]:
    """Returns our environment without NODE_ variables, which could load code or lift a limit."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NODE_")}
    # VS Code's bundled Node.js is its Electron program, which acts as Node only with this variable.
    return kept | {"ELECTRON_RUN_AS_NODE": "1"}


def find_node(fallback: str | None = None) -> NodeProgram:
    """Returns the first Node.js on PATH that is new enough, or else the editor's own."""
    # Only absolute paths are tried, so that a program in the current folder is never run.
    name = "node.exe" if os.name == "nt" else "node"
    paths = [os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder)]
    cause = "Node.js was not found."
    for path in filter(shutil.which, [*paths, fallback] if fallback else paths):
        try:
            version, flags = _ask_node(path)
        except (OSError, ValueError, subprocess.SubprocessError):
            cause = f"{path} does not run."
            continue
        if tuple(map(int, version.split(".")[:2])) >= _OLDEST_NODE:
            flag = "--permission" if "--permission" in flags else "--experimental-permission"
            return NodeProgram(path, flag)
        cause = f"Node.js {version} is too old."
    raise MissingError(f"{cause} {_INSTALL_NODE}")


def _ask_node(path: str) -> tuple[str, list[str]]:
    answer = subprocess.check_output(
        [path, "-p", _ASK_NODE],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=node_environment(),
        timeout=60,
    )
    version, flags = json.loads(answer)
    return version, flags


def find_netron(checkout: Path | None = None) -> Path:
    """Returns the folder of Netron's scripts: in the given checkout, or the installed package."""
    if checkout:
        # Very old releases of Netron keep their scripts in `src`. We cannot run those, but finding
        # them lets us tell the user that the release is too old.
        for folder in (checkout / "source", checkout / "src", checkout):
            if (folder / "view.js").is_file():
                return folder.absolute()
        raise MissingError(f"{checkout} has no view.js. Name a checkout of Netron, or its source.")
    # `python -m` puts the current folder first on `sys.path`. That entry is skipped, since a
    # `netron` folder in an untrusted project must not be run.
    installed = sys.path if sys.flags.safe_path else sys.path[1:]
    PathFinder.invalidate_caches()
    spec = PathFinder.find_spec("netron", [entry for entry in installed if os.path.isabs(entry)])
    if not spec or not spec.origin:
        command = install_command("netron")
        raise NoNetronError(f"The netron package is not installed. Run `{command}`.")
    return Path(spec.origin).parent


def install_command(requirement: str) -> str:
    """Returns the shell command that installs a package into our environment.

    It is not always pip, since pipx and uv make environments without it.
    """
    environment = Path(sys.prefix)
    pip = [sys.executable, "-m", "pip", "install", requirement]
    if (environment / "pipx_metadata.json").exists() and environment.parent.name == "venvs":
        return as_typed(["pipx", "inject", "--force", environment.name, requirement])
    if find_spec("pip"):
        return as_typed(pip)
    if shutil.which("uv"):
        return as_typed(["uv", "pip", "install", "--python", sys.executable, requirement])
    return f"{as_typed([sys.executable, '-m', 'ensurepip'])} && {as_typed(pip)}"


def as_typed(command: list[str]) -> str:
    """Joins a command's words into one line, quoted for the user's shell."""
    return subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)


def expiry_date(netron: Path) -> date | None:
    """Returns the day from which this Netron demands an update instead of showing a model.

    Returns None for a source checkout, which never expires.
    """
    page = (netron / "index.html").read_text("utf-8")
    released = re.search(r'<meta name="date" content="(\d{4}-\d\d-\d\d)', page)
    return date.fromisoformat(released[1]) + timedelta(_DAYS_UNTIL_EXPIRY) if released else None


def expiry_notice(netron: Path, today: date) -> str | None:
    """Returns a warning if this Netron is 180 days old, since it then refuses to show models."""
    last_day = expiry_date(netron)
    if not last_day or today < last_day:
        return None
    return (
        f"From {last_day}, this Netron asks to be updated instead of showing a model."
        f" {how_to_upgrade(netron)}"
    )


def how_to_upgrade(netron: Path) -> str:
    command = install_command(f"netron > {version_of(netron) or 0}")
    return f"Run `{command}`, or use a checkout of Netron."
