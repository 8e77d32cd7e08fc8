"""Makes sure that a guessed repair of a PyTorch signature does not change its meaning."""

from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase

from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.patterns import lazy_pattern

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
"""The Unicode dashes that stand for a minus sign in text pasted from a web page or a paper."""

_AS_MINUS = str.maketrans(dict.fromkeys(DASHES, "-"))
_NUMBER = lazy_pattern(r"-?(?<!\w)(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
# Matches the brackets of a list type, and the `!` in `Tensor(a!)` that says that the tensor is
# changed in place. A repeated mark such as `!!` is one match, so a repair may remove the repeat.
_MEANINGFUL_MARK = lazy_pattern(r"([][!])\1*")
# Matches marks that are invalid in a signature, but by which the author probably meant something: a
# list in `Tensor*` or `Tensor...`, or another number in `~1`, `5%` or `2²`. A repair that simply
# deleted the mark would lose that meaning.
_FOREIGN_MARK = lazy_pattern(r"(?<=[\w?]) ?(?:\*|\.\.\.)|~(?=[0-9])|(?<=[0-9])[%°²³¹⁰-⁹]")
_ALIAS_SET = lazy_pattern(r"[(|>] *+(\w++)(?= *+[!|)-])")


def keeps_meaning(text: str, repair: Edit) -> bool:
    """True if the repair keeps every number, list bracket and `!` of the signature."""
    repaired = apply_edits(text, [repair])
    return not (_numbers(text) - _numbers(repaired) or _marks(text) - _marks(repaired))


def _numbers(text: str) -> Counter[float]:
    return Counter(map(float, _NUMBER.findall(text.translate(_AS_MINUS))))


def _marks(text: str) -> Counter[str]:
    return Counter(_MEANINGFUL_MARK.findall(text) + _FOREIGN_MARK.findall(text))


def unused_alias_sets(text: str) -> Iterator[str]:
    used = set(_ALIAS_SET.findall(text))
    return (letter for letter in ascii_lowercase if letter not in used)
