"""The table in which a `Loader` looks up the answers about its files."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from metadata_ls.netron.loader.reading.sources import Sources

_Answer = TypeVar("_Answer")
_Arguments = TypeVarTuple("_Arguments")


class Question(NamedTuple):
    """A function of `reading.questions`, with the arguments that follow its `Sources`."""

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]

    def answer_from(self, sources: Sources) -> Any:
        return self.function(sources, *self.arguments)


class LoaderAddress(NamedTuple):
    """All that another process needs to find a loader's files and to read them as we would."""

    folder: Path
    name: str
    """The framework's name, with which the names of its scripts start."""
    record_name: str
    """The name of the known framework as which it is read; empty if that must be inferred."""


class MissingFact(BaseException):
    """An answer is not in its table yet, and may not be worked out on this thread.

    Like a cancellation it is no `Exception`, so that no guard mistakes it for a failed check.
    """

    def __init__(self, table: "FactTable", question: Question) -> None:
        super().__init__(question)
        self.table = table
        self.question = question


class FactTable:
    """The answers about one loader. A new table replaces it when one of the files changes."""

    def __init__(self, address: LoaderAddress, work_out: Callable[[Question], Any] | None) -> None:
        """Without `work_out`, looking up a new question raises `MissingFact`."""
        self.address = address
        self.answers: dict[Question, Any] = {}
        self._work_out = work_out

    @classmethod
    def without_files(cls, address: LoaderAddress) -> "FactTable":
        """Makes the table of a loader that is not there, whose answers cost nothing."""
        sources = Sources.without_files(address.name, address.record_name)
        return cls(address, lambda question: question.answer_from(sources))

    def look_up(
        self, function: Callable[[Sources, *_Arguments], _Answer], *arguments: *_Arguments
    ) -> _Answer:
        question = Question(function, arguments)
        if question not in self.answers:
            if not self._work_out:
                raise MissingFact(self, question)
            self.answers[question] = self._work_out(question)
        answer: _Answer = self.answers[question]
        return answer
