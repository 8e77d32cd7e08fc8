"""Lists the operators of other frameworks, which completion offers as new entries."""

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
    """An operator that other frameworks have, with the metadata files that contain it."""

    def __init__(self, concept: str, files: list[MetadataFile], peers: Peers) -> None:
        self.concept = concept
        self.files = files
        self.peers = peers

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Maps each name that frameworks give this operator to its bare lower-case letters.

        Typed text is matched against those letters. The most used name comes first.
        """
        voters = filter(None, (self.peers.voter(file, self.concept) for file in self.files))
        names = Counter(short_name(voter.match.operator.name) for voter in voters)
        ranked = sorted(names, key=lambda name: (name.startswith("_"), -names[name]))
        return {name: letters(name) for name in ranked}


class Catalogue:
    """Caches the operators of other frameworks from one completion request to the next."""

    def __init__(self) -> None:
        self._peers = Peers([])
        self._operators: dict[str, ForeignOperator] = {}
        self._listed_from: Peers | None = None
        self._drafts: dict[str, Fields] = {}
        self._drafted_from: object = None

    def operators(self, others: list[MetadataFile]) -> Steps[dict[str, ForeignOperator]]:
        """Returns the other frameworks' operators, first those that most frameworks have.

        Different names for one operator, such as `Conv` and `Convolution`, give one item.
        """
        if not self._peers.is_current(others):
            self._peers = Peers(others, earlier=self._peers)
        peers = self._peers
        if self._listed_from is peers:
            return self._operators
        files: dict[str, list[MetadataFile]] = {}
        for file in others:
            table = yield from file.build("concept")
            for concept in list(map(str, table)):
                # A file also indexes an operator under the special cases that it can do: ONNX's
                # `Conv` is found under `Conv3D` too. Only position 0, the operator's own meaning,
                # counts as the file having that operator.
                if 0 in table.positions(concept).values() and not is_private(concept):
                    files.setdefault(concept, []).append(file)
                yield
        ranked = sorted(files, key=lambda concept: (-len(files[concept]), concept))
        operators = {concept: ForeignOperator(concept, files[concept], peers) for concept in ranked}
        self._listed_from, self._operators = peers, operators
        return operators

    def draft(self, file: MetadataFile, identity: Fields) -> Fields:
        """Returns the contents for a new entry, given its name, module and version in `identity`.

        The contents come from the files last passed to `operators()`. They are cached, since each
        keystroke asks for much the same few hundred entries.
        """
        loader = file.loader
        sources = (self._peers, loader, bool(loader.operators), loader.variadic("inputs"))
        if sources != self._drafted_from:
            self._drafts, self._drafted_from = {}, sources
        key = repr(identity)
        # If the file has this operator already, the cache is bypassed: the result then depends on
        # the existing entries, which may have been edited.
        if identity["name"] in file.by("name"):
            return draft_entry(Question(file, identity, self._peers)).fields
        if key not in self._drafts:
            self._drafts[key] = draft_entry(Question(file, identity, self._peers)).fields
        return self._drafts[key]

    def prepare(self, others: list[MetadataFile]) -> Steps[None]:
        """Reads the other frameworks' operators in advance, to speed up the first completion."""
        for operator in (yield from self.operators(others)).values():
            _ = operator.spellings
            if len(operator.files) > 1:
                self._peers.poll((operator.concept,)).slots("inputs", None)
            yield
