"""Defines the interface by which PyTorch and MLIR each propose entries for a model that fails."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.opened import OpenedModel

NETRONS_OWN_FILE = "Netron's own file"


class Candidate(NamedTuple):
    """A candidate is one way to declare an operator. Only Netron can tell whether it fits."""

    entries: list[Fields]
    """A TorchScript operator may need several overloads. Any other has one entry."""
    source: str
    """Words for the user that can follow "from", such as "the model's call"."""
    is_guess: bool = True
    result: str | None = None
    """This is the result type that a guess for a TorchScript operator assumes."""


class Stop(NamedTuple):
    """Describes how far Netron read a model, and which operators stopped it."""

    progress: int
    """The number grows as Netron gets further in the same model."""
    missing: Sequence[str] = ()
    """These operators have no entry."""
    rejected: Sequence[str] = ()
    """These operators have entries, but none that fits the model's call."""
    suspects: Sequence[str] | None = None
    """A wrong entry for one of these operators may be the cause. None means any operator."""


class Guesser(Protocol):
    def stop(self, opened: OpenedModel) -> Stop:
        """Works out from Netron's error and the model's calls which operators stopped it."""

    def candidates(self, operator: str) -> Iterator[Candidate]:
        """Yields the ways to declare an operator that `stop` has named, the most trusted first."""
