"""Makes sure that a guessed repair of a PyTorch signature does not change its meaning."""

import re
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase

from metadata_ls.text.edits import Edit, apply_edits

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
"""Text that is pasted from a page or a paper has these for a minus sign."""

_AS_MINUS = str.maketrans(dict.fromkeys(DASHES, "-"))
_NUMBER = re.compile(r"-?(?<!\w)(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
# These marks say that something is a list or is written to. A doubled mark counts once.
_MEANINGFUL_MARK = re.compile(r"([][!])\1*")
# Other languages write a list as `Tensor*` or `Tensor...`, and change a number by `~`, `%` or `²`.
_FOREIGN_MARK = re.compile(r"(?<=[\w?]) ?(?:\*|\.\.\.)|~(?=[0-9])|(?<=[0-9])[%°²³¹⁰-⁹]")
_ALIAS_SET = re.compile(r"[(|>] *+(\w++)(?= *+[!|)-])")


def keeps_meaning(text: str, repair: Edit) -> bool:
    """True if the repair changes no number, and loses no mark of a list or a written tensor."""
    repaired = apply_edits(text, [repair])
    return not (_numbers(text) - _numbers(repaired) or _marks(text) - _marks(repaired))


def _numbers(text: str) -> Counter[float]:
    return Counter(map(float, _NUMBER.findall(text.translate(_AS_MINUS))))


def _marks(text: str) -> Counter[str]:
    return Counter(_MEANINGFUL_MARK.findall(text) + _FOREIGN_MARK.findall(text))


def unused_alias_sets(text: str) -> Iterator[str]:
    used = set(_ALIAS_SET.findall(text))
    return (letter for letter in ascii_lowercase if letter not in used)
