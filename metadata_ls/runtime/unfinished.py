"""Finds what is still missing from PyTorch and MLIR entries that were guessed from a model."""

import re
from collections.abc import Iterator
from typing import Any

from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.opened import ModelNode, OpenedModel
from metadata_ls.text.display import listed, shown

_NUMBER_FOR_A_NAME = re.compile(r"(?:arg|operand)\d+|%.+")
"""Matches a placeholder for an input's name: a guessed `arg0` or `operand0`, or MLIR's `%0`."""


def unfinished_guesses(
    opened: OpenedModel,
    file: str,
    used: list[tuple[dict[str, Any], list[ModelNode]]],
    shipped: list[dict[str, Any]],
) -> Iterator[Gap]:
    """Reports each entry that has input names like `arg0`, or lacks an argument that is passed."""
    for entry, nodes in used:
        overload = before_arguments(str(entry.get("name"))).strip()
        if lost := [name for operator, name in opened.lost_arguments if operator == overload]:
            detail = (
                f"The model passes {listed(list(map(shown, lost)))}, which Netron leaves out"
                " until it is added to the signature."
            )
            yield Gap(GapKind.UNNAMED_INPUT, file, entry, tuple(nodes), detail)
            continue
        names = dict.fromkeys(slot.name or "" for node in nodes for slot in node.inputs)
        numbers = [shown(name) for name in names if _NUMBER_FOR_A_NAME.fullmatch(name)]
        # Names like `arg0` are not reported if Netron ships the entry, since some frameworks really
        # use them.
        if numbers and all(known.get("name") != entry.get("name") for known in shipped):
            detail = f"Only a number stands for the name of {listed(numbers)}."
            yield Gap(GapKind.UNNAMED_INPUT, file, entry, tuple(nodes), detail)
