"""Caches what has been learnt by parsing the JavaScript of one of Netron's loaders."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from metadata_ls.netron.loader.reading.sources import Sources

_Answer = TypeVar("_Answer")
_Arguments = TypeVarTuple("_Arguments")


class Question(NamedTuple):
    """A query about a loader's JavaScript, such as "does it read this key?", stored as a function
    and its arguments. It serves as a cache key, and can be sent to another process to be run.
    """

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]

    def answer_from(self, sources: Sources) -> Any:
        return self.function(sources, *self.arguments)


class LoaderAddress(NamedTuple):
    """Identifies one framework's JavaScript files, so that a child process can parse them."""

    folder: Path
    name: str
    """The framework's name, such as "tflite" for tflite.js and tflite-schema.js."""
    record_name: str
    """Names the built-in framework, such as "tflite", that this loader is taken to behave like.

    It is empty for an unknown framework, whose behaviour must be inferred from its JavaScript.
    """


class MissingFact(BaseException):
    """Raised when a result of parsing a loader is not cached, and another process must compute it.

    The server catches it, waits for the result and tries again. It derives from `BaseException`,
    so that an `except Exception` on the way does not mistake it for a crash.
    """

    def __init__(self, table: "FactTable", question: Question) -> None:
        super().__init__(question)
        self.table = table
        self.question = question


class FactTable:
    """Caches the results of parsing one loader. It is replaced when one of its scripts changes."""

    def __init__(self, address: LoaderAddress, work_out: Callable[[Question], Any] | None) -> None:
        """`work_out` is called for a result that is not cached yet. Pass None to make such a lookup
        raise `MissingFact` instead, so that another process can do the slow parsing.
        """
        self.address = address
        self.answers: dict[Question, Any] = {}
        self._work_out = work_out

    @classmethod
    def without_files(cls, address: LoaderAddress) -> "FactTable":
        """Makes the cache for a framework whose JavaScript is not in the metadata file's folder.

        There is nothing to parse, so every result is computed at once, in this process.
        """
        sources = Sources.without_files(address.name, address.record_name)
        return cls(address, lambda question: question.answer_from(sources))

    def missing(self, questions: list[Question]) -> list[Question]:
        """Returns those of the questions for which `look_up` would raise `MissingFact`."""
        if self._work_out:
            return []
        return [question for question in questions if question not in self.answers]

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
