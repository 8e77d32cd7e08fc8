"""Puts the questions to the drafter about the entries that inspected models use or lack."""

from collections.abc import Collection, Sequence

from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.new_entry import skeleton
from metadata_ls.runtime.gaps import Gap
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import ModelNode


class Questions:
    """Serves one run of `inspect`, during which the other frameworks' files are read only once."""

    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        """This is replaced as entries are mended, so that later questions see the new text."""
        self._peers_by_file: dict[str, Peers] = {}

    def peers(self, name: str) -> Peers:
        if name not in self._peers_by_file:
            others, definitions = self.metadata.others(name), self.metadata.definitions
            self._peers_by_file[name] = Peers(others, definitions=definitions)
        return self._peers_by_file[name]

    def about_missing(self, gap: Gap) -> Question:
        """Asks about the entry that a gap lacks."""
        file = self.metadata.file(gap.file)
        identity = skeleton(file.framework, gap.entry["name"])
        # The gap's entry has the version that the model needs, if it needs one.
        identity.pop("version", None)
        question = Question(file, identity | gap.entry, self.peers(gap.file), gap.nodes)
        return self._with_running_netron(gap.file, question)

    def about_written(
        self, name: str, operator: Operator, keys: Collection[str], nodes: Sequence[ModelNode] = ()
    ) -> Question:
        """Asks about some keys of an entry in the named file."""
        file = self.metadata.file(name)
        question = Question.about(file, operator, self.peers(name), keys, nodes)
        return self._with_running_netron(name, question)

    def _with_running_netron(self, name: str, question: Question) -> Question:
        if not question.file.loader.operators:
            question.running_loader = self.metadata.running_loader(name)
        return question
