"""The operators that other frameworks have, from which completion offers new entries."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.netron.equivalence.matching import is_private
from metadata_ls.netron.equivalence.names import short_name
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps


@dataclass
class ForeignOperator:
    """One operator, and the other files that have a name for it."""

    concept: str
    files: list[MetadataFile]
    peers: Peers

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Its names, the most used first. Each maps to its letters, to compare with the typing."""
        voters = filter(None, (self.peers.voter(file, self.concept) for file in self.files))
        names = Counter(short_name(voter.match.operator.name) for voter in voters)
        ranked = sorted(names, key=lambda name: (name.startswith("_"), -names[name]))
        return {name: letters(name) for name in ranked}


class Catalogue:
    """Keeps the other files' operators between completions, and rereads only an edited file."""

    def __init__(self) -> None:
        self._peers = Peers([])
        self._operators: dict[str, ForeignOperator] = {}
        self._listed_from: Peers | None = None
        self._drafts: dict[str, Fields] = {}
        self._drafted_from: object = None

    def operators(self, others: list[MetadataFile]) -> Steps[dict[str, ForeignOperator]]:
        """Returns the operators by concept, with the one that most files have first."""
        if not self._peers.is_current(others):
            self._peers = Peers(others, earlier=self._peers)
        peers = self._peers
        if self._listed_from is peers:
            return self._operators
        files: dict[str, list[MetadataFile]] = {}
        for file in others:
            table = yield from file.build("concept")
            for concept in list(map(str, table)):
                # onnx's `Conv` is also listed under `Conv3D`, which it covers but is no name for.
                if 0 in table.positions(concept).values() and not is_private(concept):
                    files.setdefault(concept, []).append(file)
                yield
        ranked = sorted(files, key=lambda concept: (-len(files[concept]), concept))
        operators = {concept: ForeignOperator(concept, files[concept], peers) for concept in ranked}
        self._listed_from, self._operators = peers, operators
        return operators

    def draft(self, file: MetadataFile, identity: Fields) -> Fields:
        """Drafts a new entry with the files that `operators` was last given.

        Every keystroke asks for much the same few hundred drafts, so they are kept.
        """
        loader = file.loader
        material = (self._peers, loader, bool(loader.operators), loader.variadic("inputs"))
        if material != self._drafted_from:
            self._drafts, self._drafted_from = {}, material
        key = repr(identity)
        # The draft of a further version also depends on the file's text, which may have changed.
        if identity["name"] in file.by("name"):
            return draft_entry(Question(file, identity, self._peers)).fields
        if key not in self._drafts:
            self._drafts[key] = draft_entry(Question(file, identity, self._peers)).fields
        return self._drafts[key]

    def prepare(self, others: list[MetadataFile]) -> Steps[None]:
        """Works out ahead of time what the first completion would otherwise have to."""
        for operator in (yield from self.operators(others)).values():
            _ = operator.spellings
            if len(operator.files) > 1:
                self._peers.poll((operator.concept,)).slots("inputs", None)
            yield
