"""Provides regular expressions that are compiled on first use, so that the program starts faster.

Compiling all our patterns takes longer than checking a small file, and most runs need few of them.
Those that recover from syntax errors, for example, only run on a file that has such an error.
"""

import re
from typing import cast

from metadata_ls.text.steps import Steps

_ALL: list["_LazyPattern"] = []


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source
        self._flags = flags
        _ALL.append(self)

    def compiled(self) -> re.Pattern[str]:
        """Compiles the pattern, unless it is still in the cache of the `re` module."""
        return re.compile(self._source, self._flags)

    def __getattr__(self, name: str) -> object:
        """Compiles the pattern and returns one of its methods, such as `match`.

        The method is then stored on this object, so later uses do not come through here.
        """
        method = getattr(self.compiled(), name)
        setattr(self, name, method)
        return method


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Works like `re.compile`, but puts off the compiling until the pattern is first used.

    Write `pattern.match(text)`, not `re.match(pattern, text)`: the result is no real `re.Pattern`.
    """
    return cast(re.Pattern[str], _LazyPattern(source, flags))


def compile_all() -> Steps[None]:
    """Compiles every lazy pattern now, for a server that has time to spare before it needs them."""
    for pattern in _ALL:
        pattern.compiled()
        yield
