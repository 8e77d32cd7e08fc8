"""Keeps the start offsets of consecutive pieces of a text, cheaply updated when a piece grows."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate


class Offsets:
    """Turns the sizes of consecutive items into their start offsets: 3, 2, 4 give 0, 3, 5.

    When an item changes size, all later items move. Instead of updating each of them, we store the
    distance once and add it on lookup. So repeated typing in one place is fast in any file.
    """

    def __init__(self, sizes: Iterable[int] = ()) -> None:
        self._starts = list(accumulate(sizes, initial=0))
        self._last_exact = len(self._starts) - 1
        self._shift = 0

    def copy(self) -> "Offsets":
        other = Offsets()
        other._starts = self._starts.copy()
        other._last_exact, other._shift = self._last_exact, self._shift
        return other

    def __getitem__(self, index: int) -> int:
        return self._starts[index] + (self._shift if index > self._last_exact else 0)

    @property
    def total(self) -> int:
        return self[len(self._starts) - 1]

    def find(self, offset: int) -> int:
        """Returns the index of the last item that starts at or before the offset."""
        starts, split = self._starts, self._last_exact + 1
        if split < len(starts) and offset >= starts[split] + self._shift:
            after = bisect_right(starts, offset - self._shift, split)
        else:
            after = bisect_right(starts, offset, 0, split)
        return max(0, min(after - 1, len(starts) - 2))

    def replace(self, first: int, stop: int, sizes: Iterable[int]) -> None:
        """Replaces the items in the slice `first:stop` by items of these sizes."""
        self._settle_through(stop)
        starts = list(accumulate(sizes, initial=self._starts[first]))
        self._shift += starts[-1] - self._starts[stop]
        self._starts[first : stop + 1] = starts
        self._last_exact = first + len(starts) - 1

    def _settle_through(self, index: int) -> None:
        """Rewrites the stored offsets so that only those after `index` need `_shift` added."""
        shift = self._shift if index > self._last_exact else -self._shift
        if shift:
            low, high = sorted((index + 1, self._last_exact + 1))
            self._starts[low:high] = [start + shift for start in self._starts[low:high]]
        self._last_exact = index
