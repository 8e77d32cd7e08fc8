"""Collects what is known about each operator of the inspected models, to generate its entry.

The facts go into a `Question`, from which `draft_entry` proposes the entry's contents.
"""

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
    """Builds the input of `draft_entry` for each operator during one run of `inspect`.

    What was read from other frameworks' files is kept from one operator to the next.
    """

    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        """The current metadata files. `Mending` replaces them each time it has added entries."""
        self._peers_by_file: dict[str, Peers] = {}
        self._shipped_by_file: dict[str, dict[object, Fields]] = {}

    def peers(self, name: str) -> Peers:
        others, earlier = self.metadata.others(name), self._peers_by_file.get(name)
        if not earlier or not earlier.is_current(others):
            earlier = earlier or next(iter(self._peers_by_file.values()), None)
            self._peers_by_file[name] = Peers(others, earlier, self.metadata.definitions)
        return self._peers_by_file[name]

    def shipped(self, name: str) -> dict[object, Fields]:
        """Returns the entries that Netron itself ships in the file `name`, without the user's.

        They are stored under what Netron looks them up by: name, and perhaps module and version.
        """
        if name not in self._shipped_by_file:
            file, shipped = self.metadata.file(name), {}
            entries = self.metadata.released_entries(name)
            first_wins = file.framework.lookup.first_duplicate_wins
            for entry in reversed(entries) if first_wins else entries:
                shipped[as_operator(file, entry).key(file.framework)] = entry
            self._shipped_by_file[name] = dict(shipped)
        return self._shipped_by_file[name]

    def about_missing(self, gap: Gap) -> Question:
        """Collects the facts for generating the entry of an operator that has none yet."""
        file = self.metadata.file(gap.file)
        identity = skeleton(file.framework, gap.entry["name"])
        # `skeleton` fills in a dummy version. It is dropped, because `gap.entry` has the model's
        # real version if the entry needs one.
        identity.pop("version", None)
        question = Question(file, identity | gap.entry, self.peers(gap.file), gap.nodes)
        return self._with_running_netron(gap.file, question)

    def about_written(
        self, name: str, operator: Operator, keys: Collection[str], nodes: Sequence[ModelNode] = ()
    ) -> Question:
        """Collects the facts for generating the given keys of an existing entry in file `name`."""
        file = self.metadata.file(name)
        question = Question.about(file, operator, self.peers(name), keys, nodes)
        return self._with_running_netron(name, question)

    def _has_own_namespace(self, name: str, question: Question) -> bool:
        """True if the operator is in a namespace of the user's own, such as `acme::`.

        That is the case if Netron knows no operator of the same namespace, MLIR dialect or module.
        """
        operator, shipped = question.operator, self.shipped(name).values()
        if operator.name in (question.loader.operators or {}):
            return False
        if namespace := NAMESPACE.match(operator.name):
            related = [
                entry for entry in shipped if str(entry.get("name")).startswith(namespace[0])
            ]
        elif Match(question.file, operator).is_extension():
            related = [entry for entry in shipped if entry.get("module") == operator.module]
        else:
            return False
        if self.metadata.is_beside_netron(name):
            # When Netron's own file is edited in place, entries that an earlier `inspect --add`
            # wrote look as if Netron shipped them. So only entries with a category count.
            return not any(entry.get("category") for entry in related)
        return not related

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
