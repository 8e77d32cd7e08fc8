"""Builds the drafter's input (a `Question`) for each entry that inspected models use or lack."""

import re
from collections.abc import Collection, Sequence

from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.rewrite.new_entry import Fields, skeleton
from metadata_ls.runtime.gaps import Gap
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import ModelNode
from metadata_ls.workspace.matches import Match

NAMESPACE = re.compile(r"\w+[:.]")


class Questions:
    """Builds `Question`s during one run of `inspect`, reading other frameworks' files only once."""

    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        """This is replaced as entries are mended, so that later questions see the new text."""
        self._peers_by_file: dict[str, Peers] = {}
        self._shipped_by_file: dict[str, dict[object, Fields]] = {}

    def peers(self, name: str) -> Peers:
        others, earlier = self.metadata.others(name), self._peers_by_file.get(name)
        if not earlier or not earlier.is_current(others):
            earlier = earlier or next(iter(self._peers_by_file.values()), None)
            self._peers_by_file[name] = Peers(others, earlier, self.metadata.definitions)
        return self._peers_by_file[name]

    def shipped(self, name: str) -> dict[object, Fields]:
        """Returns the entries of the running Netron's own file, by their keys."""
        if name not in self._shipped_by_file:
            file, shipped = self.metadata.file(name), {}
            entries = self.metadata.released_entries(name)
            for entry in reversed(entries) if file.framework.lookup.first_twin_wins else entries:
                shipped[as_operator(file, entry).key(file.framework)] = entry
            self._shipped_by_file[name] = dict(shipped)
        return self._shipped_by_file[name]

    def about_missing(self, gap: Gap) -> Question:
        """Builds the drafter's input for an operator that a model uses and that has no entry."""
        file = self.metadata.file(gap.file)
        identity = skeleton(file.framework, gap.entry["name"])
        # The placeholder version is dropped, as `gap.entry` has the model's version if one is
        # needed.
        identity.pop("version", None)
        question = Question(file, identity | gap.entry, self.peers(gap.file), gap.nodes)
        return self._with_running_netron(gap.file, question)

    def about_written(
        self, name: str, operator: Operator, keys: Collection[str], nodes: Sequence[ModelNode] = ()
    ) -> Question:
        """Builds the drafter's input for some keys of an existing entry in the file `name`."""
        file = self.metadata.file(name)
        question = Question.about(file, operator, self.peers(name), keys, nodes)
        return self._with_running_netron(name, question)

    def _has_own_namespace(self, name: str, question: Question) -> bool:
        """True if Netron knows no operator of the same namespace, dialect or module."""
        operator, shipped = question.operator, self.shipped(name).values()
        if operator.name in (question.loader.operators or {}):
            return False
        if namespace := NAMESPACE.match(operator.name):
            kin = [entry for entry in shipped if str(entry.get("name")).startswith(namespace[0])]
        elif Match(question.file, operator).is_extension():
            kin = [entry for entry in shipped if entry.get("module") == operator.module]
        else:
            return False
        if self.metadata.is_beside_netron(name):
            # In a checkout, the entries that an earlier run added count as Netron's own.
            return not any(entry.get("category") for entry in kin)
        return not kin

    def _with_running_netron(self, name: str, question: Question) -> Question:
        if not question.file.loader.operators:
            question.running_loader = self.metadata.running_loader(name)
        if not self.metadata.is_beside_netron(name):
            question.all_shipped = self.shipped(name).values()
            question.shipped = self.shipped(name).get(
                question.operator.key(question.file.framework)
            )
        question.has_own_namespace = self._has_own_namespace(name, question)
        return question
