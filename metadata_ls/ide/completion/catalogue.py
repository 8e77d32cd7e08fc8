"""The operators that other frameworks have, from which completion offers new entries."""

from collections import Counter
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


class ForeignOperator:
    """One operator, and the other files that have a name for it."""

    def __init__(self, concept: str, files: list[MetadataFile], peers: Peers) -> None:
        self.concept = concept
        self.files = files
        self.peers = peers

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Maps each name of this operator, the most used first, to a form that ignores case and
        punctuation, for matching typed text.
        """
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
        """Returns the other frameworks' operators, synonyms merged, the most widespread first."""
        if not self._peers.is_current(others):
            self._peers = Peers(others, earlier=self._peers)
        peers = self._peers
        if self._listed_from is peers:
            return self._operators
        files: dict[str, list[MetadataFile]] = {}
        for file in others:
            table = yield from file.build("concept")
            for concept in list(map(str, table)):
                # Skip a name that the file only covers: onnx's `Conv` is indexed under `Conv3D`
                # too, but is no synonym of it.
                if 0 in table.positions(concept).values() and not is_private(concept):
                    files.setdefault(concept, []).append(file)
                yield
        ranked = sorted(files, key=lambda concept: (-len(files[concept]), concept))
        operators = {concept: ForeignOperator(concept, files[concept], peers) for concept in ranked}
        self._listed_from, self._operators = peers, operators
        return operators

    def draft(self, file: MetadataFile, identity: Fields) -> Fields:
        """Proposes the keys of a new entry, using the files that `operators` was last given.

        The results are cached, since every keystroke asks for much the same few hundred.
        """
        loader = file.loader
        material = (self._peers, loader, bool(loader.operators), loader.variadic("inputs"))
        if material != self._drafted_from:
            self._drafts, self._drafted_from = {}, material
        key = repr(identity)
        # If the file has this operator already, the cache is bypassed: the result then depends on
        # the existing entries, which may have been edited.
        if identity["name"] in file.by("name"):
            return draft_entry(Question(file, identity, self._peers)).fields
        if key not in self._drafts:
            self._drafts[key] = draft_entry(Question(file, identity, self._peers)).fields
        return self._drafts[key]

    def prepare(self, others: list[MetadataFile]) -> Steps[None]:
        """Fills the caches of other frameworks' operators, so that the first completion
        is quick.
        """
        for operator in (yield from self.operators(others)).values():
            _ = operator.spellings
            if len(operator.files) > 1:
                self._peers.poll((operator.concept,)).slots("inputs", None)
            yield
