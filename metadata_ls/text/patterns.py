"""Regular expressions that are compiled when they are first used.

Compiling the parsers' patterns takes longer than checking a small file, and most runs need few of
them: those that recover from syntax errors, say, only run on a file that has one.
"""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Python calls this only for a missing attribute, so each method is looked up once."""
        method = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, method)
        return method


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Takes the place of `re.compile` at the top of a module. Use the result by its methods."""
    return cast(re.Pattern[str], _LazyPattern(source, flags))
