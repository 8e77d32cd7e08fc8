"""Finds proposed values that `check` would complain of, so that an entry can do without them."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from metadata_ls.checker import guard
from metadata_ls.checker.rule import Rule, Severity
from metadata_ls.checker.runner import Analysis, Findings
from metadata_ls.drafting.draft import Draft
from metadata_ls.drafting.laying import Laid
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import shown
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config

_TYPE_KEYS = ("type", "typeAttr")
"""If `check` objects to a proposed input's or output's type, only these keys are left out.

Its name is still written, since that labels the connection.
"""


class Fault(NamedTuple):
    entry_key: Hashable
    path: JsonPath
    rule: Rule


def new_faults(analysis: Analysis, config: Config, laid: Laid) -> Steps[list[Fault]]:
    """Applies the edits to a copy of the file, and lists the findings that are new in the copy."""
    findings = yield from analysis.run(config)
    trial = guard.TrialCopy(analysis, config, findings)
    yield from trial.apply(laid.edits, laid.drops)
    before = Counter(_faults(analysis.file, findings))
    return list(Counter(_faults(trial.analysis.file, trial.findings)) - before)


def _faults(file: MetadataFile, findings: Findings) -> Iterator[Fault]:
    """Yields each finding except hints, once for its own entry and once for each entry it cites.

    A conflict between two entries is reported on only one of them, but the other may be the entry
    that we are adding.
    """
    for segment, finding in findings:
        if (finding.severity or finding.rule.severity) is Severity.HINT:
            continue
        if finding.rule.judges_by_resemblance:
            continue
        related = [(link.segment, link.place) for link in finding.related if link.segment]
        for entry, place in [(segment, finding.place), *related]:
            if operator := file.operator(entry):
                path = tuple(step for step in place.path if step != WRAPPER)
                yield Fault(operator.key(file.framework), path, finding.rule)


def remove_cause(draft: Draft, entry: Draft, fault: Fault) -> str | None:
    """Removes the key that `check` complained of from a proposed entry, and describes that key.

    ``draft`` holds the proposed keys. ``entry`` also has the keys that the file already had, and
    the finding's path refers to it. Returns None if no single key is to blame.
    """
    key = fault.path[0] if fault.path else "name"
    if key == "name" or key not in draft.fields:
        return None
    if key == "attributes" and len(fault.path) > 2 and fault.path[2] != "name":
        name, part = entry.fields[key][fault.path[1]].get("name"), str(fault.path[2])
        for position, attribute in enumerate(draft.fields[key]):
            if attribute["name"] == name and part in attribute:
                draft.remove((key, position, part))
                return f"the {part} of {shown(name)}"
    if key in SLOT_LISTS and len(fault.path) > 2 and fault.path[2] in _TYPE_KEYS:
        position, part = int(fault.path[1]), str(fault.path[2])
        if position < len(draft.fields[key]) and part in (slot := draft.fields[key][position]):
            draft.remove((key, position, part))
            return f"the {part} of {shown(slot.get('name'))}"
    draft.remove((key,))
    return f"its {key}"
