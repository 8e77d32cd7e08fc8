"""Checks on a tiny model that our scripts work with this Netron, before the user's is opened.

The scripts in `js/` use Netron's private names. If one of those has changed, a model seems to have
no nodes or no entries, and we would report that as a finding. The check is run whatever Netron's
version is, since a modified fork keeps the version number of the release that it came from.
"""

import json
from pathlib import Path

from metadata_ls.runtime.driver import Driver, DriverError
from metadata_ls.runtime.failures import quoted
from metadata_ls.runtime.installation import MissingError, install_command
from metadata_ls.runtime.opened import OpenedModel
from metadata_ls.runtime.release import OLDEST_VERSION, TESTED_VERSION, described, is_too_old

_MODEL = Path(__file__).with_name("proof.prototxt")
_ENTRY = {
    "name": "Proof",
    "module": "ai.onnx",
    "version": 1,
    "category": "Layer",
    "inputs": [{"name": "source"}],
}


def require_understood(driver: Driver, is_checkout: bool) -> None:
    """Raises MissingError if our scripts do not work with this Netron.

    Raises DriverError if the time or memory limit stopped the check.
    """
    try:
        opened = driver.open(_MODEL, {"onnx-metadata.json": json.dumps([_ENTRY])}, pictures=True)
        symptom = _symptom(opened)
    except DriverError as error:
        if error.crash is None:
            raise
        symptom = f"it stops with {quoted(error.crash)}"
    if symptom is None:
        return
    if is_checkout:
        remedy = "Name another checkout, or none, so that the installed package is run."
    else:
        remedy = f"Run `{install_command(f'netron=={TESTED_VERSION}')}`."
    if is_too_old(driver.folder):
        cause = f"is too old to run: it takes {OLDEST_VERSION} or newer"
    else:
        cause = f"is not understood: on a tiny ONNX model, {symptom}"
    raise MissingError(
        f"{described(driver.folder)} {cause}. Netron {TESTED_VERSION} is known to work. {remedy}"
    )


def _symptom(opened: OpenedModel) -> str | None:
    """Describes the first thing that came out wrong for the tiny test model, or returns None."""
    if opened.error is not None:
        return f"it fails with {quoted(opened.error)}"
    if len(opened.nodes) != 1:
        return "the one node is not found"
    node = opened.nodes[0]
    if not node.entry or node.category != _ENTRY["category"]:
        return "the node does not take the entry that it is given"
    if [(slot.name, slot.connections) for slot in node.inputs] != [("source", ("x",))]:
        return "the node's input is not found"
    if [slot.connections for slot in node.outputs] != [("y",)]:
        return "the node's output is not found"
    if not node.picture or [row.name for row in node.picture.rows] != ["size"]:
        return "the node is not drawn with its attribute"
    return None
