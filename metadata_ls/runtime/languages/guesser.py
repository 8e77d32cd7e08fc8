"""Defines how entries are proposed for a PyTorch or MLIR model that does not open without them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.opened import OpenedModel

NETRONS_OWN_FILE = "Netron's own file"


class Candidate(NamedTuple):
    """One possible entry for a missing operator, which is tried by opening the model with it."""

    entries: list[Fields]
    """The entries to add. Only a TorchScript operator may need several, one for each overload."""
    source: str
    """Where the entries came from, as messages say it after "from", such as "the model's call"."""
    is_guess: bool = True
    result: str | None = None
    """The return type that a guessed TorchScript signature assumes, as the model states none."""


class Stop(NamedTuple):
    """Describes how far Netron read a model, and which operators stopped it."""

    progress: int
    """Measures how far Netron read the model, so that two attempts on one model can be compared."""
    missing: Sequence[str] = ()
    """The operators that Netron met and that have no entry."""
    rejected: Sequence[str] = ()
    """The operators that have entries, but none that accepts the model's arguments."""
    suspects: Sequence[str] | None = None
    """The operators whose guessed entries may have caused the error. None means any of them."""


class Guesser(Protocol):
    def stop(self, opened: OpenedModel) -> Stop:
        """Works out from Netron's error and the model's calls which operators stopped it."""

    def candidates(self, operator: str) -> Iterator[Candidate]:
        """Yields possible entries for an operator that `stop` has named, the most trusted first."""
