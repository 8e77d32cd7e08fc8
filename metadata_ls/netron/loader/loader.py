"""Answers questions about a framework from the Netron source beside its metadata file."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader.fact_table import FactTable, MissingFact
from metadata_ls.netron.loader.facts import (
    DeclaredOperator,
    DeclaredType,
    Location,
    SourceRange,
    StyledCategory,
)
from metadata_ls.netron.loader.languages import MlirLoader, TorchLoader
from metadata_ls.netron.loader.metadata_use import MetadataUse
from metadata_ls.netron.loader.reading import questions
from metadata_ls.netron.loader.wiring import Wiring
from metadata_ls.netron.operator import SLOT_LISTS


class Loader(MetadataUse):
    """Gives the types, operators and categories that a loader's files declare. A property is None
    if it cannot be read from those files.
    """

    def __init__(
        self, facts: FactTable, framework: Framework, may_be_old: bool, is_provisional: bool = False
    ) -> None:
        super().__init__(facts, framework, may_be_old)
        self.is_provisional = is_provisional
        """True while `framework` is a generic placeholder, until the loader's scripts are
        parsed.
        """
        self.torch = TorchLoader(facts)
        self.mlir = MlirLoader(facts)

    def require_record(self) -> None:
        """Raises `MissingFact` while the traits of an unknown framework are still to be
        inferred.
        """
        if self.is_provisional:
            self.facts.look_up(questions.inference)

    @property
    def opens_models(self) -> bool:
        """True if a framework that we do not know has a real loader, which makes it Netron's."""
        return not self.is_provisional and self.facts.look_up(questions.inference).opens_models

    def mentions(self, word: str) -> bool:
        """True if the loader's script has the word as a whole name or a whole string."""
        return self.facts.look_up(questions.mentions, word)

    def locate(self, source: SourceRange) -> Location:
        line, line_text, length = self.facts.look_up(questions.line_up_to, source)
        path = self.facts.address.folder / source.file_name
        return Location(path, line, len(line_text) - length, length, line_text)

    @cached_property
    def types(self) -> Mapping[str, DeclaredType] | None:
        """The enums and classes that the loader declares, by their names in an attribute's
        `type`.
        """
        return self.facts.look_up(questions.types)

    @cached_property
    def operators(self) -> Mapping[str, tuple[DeclaredOperator, ...]] | None:
        """The declared versions of each operator, by the name that the loader looks up."""
        return self.facts.look_up(questions.operators)

    @property
    def operators_complete(self) -> bool:
        """True if a model can have no operator but those in `operators`."""
        shape = self.framework.script.schema
        return (shape is None or shape.operators_complete) and self.operators is not None

    @cached_property
    def categories(self) -> Mapping[str, StyledCategory] | None:
        """The categories that the style sheet colours, by their names in lower case."""
        return self.facts.look_up(questions.categories)

    @property
    def wiring(self) -> Wiring:
        """Returns how the loader connects the blocks of a GGUF architecture."""
        return self.facts.look_up(questions.wiring)

    def missing_basic_facts(self) -> Iterator[MissingFact]:
        """Yields a `MissingFact` for each of the loader's overview, operators, types and categories
        that has not been computed yet. Nearly every check needs these four.
        """
        for question in (
            questions.overview,
            questions.operators,
            questions.types,
            questions.categories,
        ):
            try:
                self.facts.look_up(question)
            except MissingFact as missing:
                yield missing

    def look_up_usual_facts(self) -> None:
        """Computes ahead of time what completion and hover usually need to know about the
        loader.
        """
        _ = self.is_recent, self.categories, self.types, self.operators
        if not self._overview.shows_metadata_source:
            return  # Skip the key lookups, which would report this loader in `not_understood`.
        _ = self.accepted_types, self.reads_wrapper
        for side in SLOT_LISTS:
            self.variadic(side)
            self.optional(side)
        for key in self._renamed_keys.values():
            self.spelling(key)
