"""Caches what has been learnt by parsing the JavaScript of one of Netron's loaders."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from metadata_ls.netron.loader.reading.sources import Sources

_Answer = TypeVar("_Answer")
_Arguments = TypeVarTuple("_Arguments")


class Question(NamedTuple):
    """A call to a function of `reading.questions`, with all arguments but the first, `Sources`."""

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
    """The known framework whose rules apply to this loader; empty if that must be inferred."""


class MissingFact(BaseException):
    """Raised when a result of parsing a loader is not cached, and another process must compute it.

    It derives from `BaseException`, so that no `except Exception` takes it for a failed check.
    """

    def __init__(self, table: "FactTable", question: Question) -> None:
        super().__init__(question)
        self.table = table
        self.question = question


class FactTable:
    """Caches the results of parsing one loader. It is replaced when one of its scripts changes."""

    def __init__(self, address: LoaderAddress, work_out: Callable[[Question], Any] | None) -> None:
        """`work_out` computes a result that is not cached. If None, `MissingFact` is raised."""
        self.address = address
        self.answers: dict[Question, Any] = {}
        self._work_out = work_out

    @classmethod
    def without_files(cls, address: LoaderAddress) -> "FactTable":
        """Makes the cache for a loader without files on disk, which computes results at once."""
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
