"""Answers questions about a framework from the Netron source beside its metadata file."""

from collections.abc import Callable, Mapping
from functools import cached_property

from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader.fact_table import FactTable, Question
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
        """True while we still wait for an unknown framework's JavaScript to be parsed. Until then,
        `self.framework` holds generic guesses.
        """
        self.torch = TorchLoader(facts)
        self.mlir = MlirLoader(facts)

    def require_record(self) -> None:
        """Raises `MissingFact` if this is an unknown framework whose JavaScript is not parsed yet.

        The server then has the JavaScript parsed, and repeats the request.
        """
        if self.is_provisional:
            self.facts.look_up(questions.inference)

    @property
    def opens_models(self) -> bool:
        """True if the script beside an unknown framework's metadata file is a real Netron loader,
        which shows that the metadata file is meant for Netron and not for another tool.
        """
        return not self.is_provisional and self.facts.look_up(questions.inference).opens_models

    def mentions(self, word: str) -> bool:
        """True if the word occurs in the loader's JavaScript as an identifier or a whole string."""
        return self.facts.look_up(questions.mentions, word)

    def locate(self, source: SourceRange) -> Location:
        line, line_text, length = self.facts.look_up(questions.line_up_to, source)
        path = self.facts.address.folder / source.file_name
        return Location(path, line, len(line_text) - length, length, line_text)

    @cached_property
    def types(self) -> Mapping[str, DeclaredType] | None:
        """Maps each name that an attribute's `type` can refer to, such as `Padding`, to the enum or
        class that Netron's JavaScript declares for it.
        """
        return self.facts.look_up(questions.types)

    @cached_property
    def operators(self) -> Mapping[str, tuple[DeclaredOperator, ...]] | None:
        """Maps an operator's name to its declarations in Netron's JavaScript, one per version."""
        return self.facts.look_up(questions.operators)

    @property
    def operators_complete(self) -> bool:
        """True if `self.operators` lists every operator that this framework's models can have."""
        shape = self.framework.script.schema
        return (shape is None or shape.operators_complete) and self.operators is not None

    @cached_property
    def categories(self) -> Mapping[str, StyledCategory] | None:
        """The categories that the style sheet colours, by their names in lower case."""
        return self.facts.look_up(questions.categories)

    @property
    def wiring(self) -> Wiring:
        """The node names, such as `attn_norm`, and the node types that gguf.js has code for."""
        return self.facts.look_up(questions.wiring)

    def basic_questions(self) -> list[Question]:
        """Lists what nearly every check needs to know about Netron's source, so that the server can
        have it worked out while it parses the file.
        """
        needed: list[Callable[..., object]] = [
            questions.overview,
            questions.operators,
            questions.types,
            questions.categories,
        ]
        if self.framework.language is LanguageName.MLIR:
            needed += MlirLoader.BASIC_QUESTIONS
        return [Question(function, ()) for function in needed]

    def look_up_usual_facts(self) -> None:
        """Analyses the loader's JavaScript in advance, and caches the results that completion and
        hover usually need, so that the user does not wait for them.
        """
        _ = self.is_recent, self.categories, self.types, self.operators
        # If we cannot find where the loader gets its metadata, asking which keys it reads causes a
        # warning about that. Do not cause the warning merely to fill the cache.
        if not self._overview.shows_metadata_source:
            return
        _ = self.accepted_types, self.reads_wrapper
        for side in SLOT_LISTS:
            self.variadic(side)
            self.optional(side)
        for key in self._renamed_keys.values():
            self.spelling(key)
