"""Seeded mutations of each model's entry: what we report, against what Netron then does.

``SWEEP=all pytest tests/conformance/test_sweep.py`` tries every mutation.
"""

import json
import os
import random

import pytest

from metadata_ls.checker.rule import Severity
from metadata_ls.text.edits import apply_edits
from tests.conformance.models import MODELS
from tests.conformance.mutations import REMOVED, mutations, sound_entry
from tests.conformance.netron import on_screen, thrown
from tests.conformance.probing import record, with_others
from tests.support import reports, workspace

MUTATIONS_PER_MODEL = 40


def cannot_be_known(model, mutation, error):
    """Throws of which the metadata and the loader give no sign. docs/conformance.md lists them."""
    path, value = mutation.path, mutation.value
    if "no results" in error:
        return True
    needs_entry = model.id in ("mlir", "nnabla", "pytorch-script")
    if needs_entry and path in ((), ("name",)):
        is_lost = model.id == "nnabla" and not isinstance(value, str)
        return is_lost or value in (REMOVED, "", "x", {"name": "x"})
    if model.id == "mlir":
        return path == ("assemblyFormat",) and (not value or value == REMOVED)
    if model.id == "gguf":
        return path[-1:] == ("tensors",) and not value
    if record(model).faults.needs_every_slot:
        return "reading 'name'" in error
    if path[-1:] == ("type",) and model.id == "nnabla":
        return value in ("function", "function[]", "graph[]", "shape[]", "type[]")
    return path[-1:] == ("type",) and value in ("boolean", "DataType")


def is_other_kind_of_value(model, mutation, message):
    """Whether the message says on which values Netron throws, and the probe has another."""
    _, _, condition = message.partition("where the value is ")
    if not condition or condition.startswith("plain data"):
        return False
    values = [*model.values.values(), 0]
    if model.id == "ncnn":  # Its parameters are text until a type converts them.
        values = [one if isinstance(one, list) else str(one) for one in values]
    words = {list: "list", str: "string"}.get(type(values[mutation.path[1]]), "number")
    return words not in condition.partition(".")[0]


def on_node(opened):
    """What the pictures and sidebars hold, apart from order, case and blanks in labels."""
    views = [
        (*node.picture.rows, *node.sidebar.lines, node.picture.classes) for node in opened.nodes
    ]
    parts = (
        str(part).replace("\\u200b", "").replace("\u200b", "") for view in views for part in view
    )
    return sorted("".join(part.split()).lower() for part in parts)


class Trial:
    def __init__(self, netron, model):
        self.netron, self.model, self.workspace = netron, model, workspace()
        self.entry = sound_entry(netron, model)
        self.sound = netron.open(model, with_others(netron, model, self.entry))

    def check(self, text):
        name = self.model.metadata_name
        return reports(self.workspace.parse(text, name, self.netron.folder / name))

    def throws_on_another_model(self, text):
        """On one of the framework's others, or on one whose values differ from the defaults."""
        text = text.replace('"default"', '"unheard"')
        siblings = (one for one in MODELS.values() if one.framework == self.model.framework)
        return any(thrown(self.netron.open(one, text)) for one in siblings)

    def disagreements(self, mutation):
        model = self.model
        text = json.dumps(with_others(self.netron, model, *mutation.applied_to(self.entry)))
        opened, found = self.netron.open(model, text), self.check(text)
        # Where sklearn's loader throws, the one for any pickle takes over.
        error = thrown(opened) or (opened.loader != self.sound.loader and "another loader")
        errors = [one.message for one in found if one.severity is Severity.ERROR]
        if error and not errors and not cannot_be_known(model, mutation, error):
            yield f"no error, but Netron throws: {error}"
        errors = [one for one in errors if not is_other_kind_of_value(model, mutation, one)]
        if errors and not error and not self.throws_on_another_model(text):
            yield f"Netron does not throw: {errors[0]}"
        for report in found:
            if fix := report.fix(unsafe=False):
                after = self.netron.open(model, apply_edits(text, report.edits(fix)))
                if fault := self.fault_of_fix(mutation, report, opened, after):
                    yield f"{fault}: {report.message}"

    def fault_of_fix(self, mutation, report, before, after):
        if thrown(after) and not thrown(before):
            return "the safe fix makes Netron throw"
        if thrown(before) or on_node(after) == on_node(before):
            return None
        if report.severity > Severity.WARNING:
            return "the safe fix of a quiet finding changes the node"
        if mutation.keeps_meaning and on_screen(after) != on_screen(self.sound):
            return "the safe fix does not restore the node"
        return None


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_errors_are_throws_and_safe_fixes_are_safe(netron, model):
    trial = Trial(netron, model)
    assert not thrown(trial.sound)
    chosen = list(mutations(model, trial.entry))
    if os.environ.get("SWEEP") != "all":
        # Netron builds a Python interpreter for each PyTorch model, which takes ten times as long.
        count = (
            MUTATIONS_PER_MODEL // 2
            if record(model).members.inputs_by_name
            else MUTATIONS_PER_MODEL
        )
        chosen = random.Random(model.id).sample(chosen, count)
    faults = [
        f"{one.path} {one.value!r:.80}: {fault}"
        for one in chosen
        for fault in trial.disagreements(one)
    ]
    assert not faults, "\n".join(faults)
