"""Reports likely typos in GGUF architectures: rare words one letter away from a common one."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from metadata_ls.checker.rule import (
    Context,
    Finding,
    Rule,
    Severity,
    at,
)
from metadata_ls.netron.languages.gguf import (
    FAMILIES,
    Word,
    graph_nodes,
)
from metadata_ls.netron.loader.wiring import Wiring
from metadata_ls.rules.gguf.examples import architecture
from metadata_ls.rules.shared.fixes import guess, typo_of
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.spelling import letters, within_one_typo

MISSPELT_NODE = Rule(
    "misspelt-node",
    Severity.WARNING,
    "A GGUF node's name, tensor or type looks like a typo of a common one.",
    """A word counts as common if the loader knows it, or if five times as many architectures in the
    file use it. Tensors that match no node's name or `tensors` are drawn as separate grey nodes,
    and a node whose type the loader does not know shows no attributes. A different number or short
    part, as in `dense_3` or `attn_o`, does not count as a typo.""",
    bad=architecture('"name": "attn_norm", "type": "RMS_NROM"'),
    good=architecture('"name": "attn_norm", "type": "RMS_NORM"'),
    framework="gguf",
    judges_by_resemblance=True,
)
MISSPELT_FAMILY = Rule(
    "misspelt-family",
    Severity.WARNING,
    "The `family` of a GGUF architecture looks like a typo of a common one.",
    """Netron does not read the family, but people and scripts search the file by it. A family
    counts as common if Netron's own file has it, or if five times as many architectures use it.""",
    bad='[\n  { "name": "tiny", "family": "decodr" }\n]',
    good='[\n  { "name": "tiny", "family": "decoder" }\n]',
    framework="gguf",
)

_MOST_RARE_USES = 2
# A word that up to this many architectures use may still be a typo, because people start a new
# architecture by copying an old one, typos included.
_MOST_COPIES = 10
_TIMES_AS_COMMON = 5
_SHORTEST_SPELT_PART = 3
# Matches a number in a name: the `1` in `conv1d`, but not the mistyped `0` in `n0rm`.
_NUMBER = lazy_pattern(r"\d+(?=d?(?:[\W_]|$))", re.IGNORECASE)
_PART = lazy_pattern(r"[^\W_]+")


def check_families(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Reports a GGUF `family` value that looks like a typo of a common one, such as "decodr"."""
    file = context.file
    sound = [operator for operator in file.all_operators if not operator.entry.broken]
    families = {operator: file.body(operator).text("family") for operator in sound}
    counts = Counter(families.values())
    for operator, family in families.items():
        if not family or family in FAMILIES or counts[family] > _MOST_COPIES:
            continue
        commoner = [name for name in counts if counts[name] >= _TIMES_AS_COMMON * counts[family]]
        if likely := typo_of(family, [*FAMILIES, *filter(None, commoner)]):
            path = file.body(operator).path("family")
            message = f"The family {shown(family)} looks misspelt. Did you mean {shown(likely)}?"
            yield operator.entry, Finding(MISSPELT_FAMILY, at(*path), message, guess(path, likely))


def check_spelling(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Reports GGUF node names, tensors and types that look like typos of common ones."""
    file = context.file
    users = file.by("graph word")
    uses = {word: users.count(word) for word in users if isinstance(word, Word)}
    for word, likely in _typos(uses, context.loader.wiring):
        message = f"{_effect(word, likely, context.loader.wiring)} Did you mean {shown(likely)}?"
        for operator in users[word]:
            nodes = [] if operator.entry.broken else graph_nodes(file.body(operator))
            for path in (path for node in nodes for path, used in node.words() if used == word):
                yield (
                    operator.entry,
                    Finding(MISSPELT_NODE, at(*path), message, guess(path, likely)),
                )


def _typos(uses: dict[Word, int], wiring: Wiring) -> Iterator[tuple[Word, str]]:
    """Yields each likely typo with the word that was meant, given how often each word is used."""
    for keys, built_in in (
        (("name", "tensors"), wiring.connected | wiring.routed),
        (("type",), wiring.attributes.keys()),
    ):
        # Netron matches tensors against both a node's `name` and its `tensors`, so the words under
        # these two keys are compared with each other.
        counts: dict[str, int] = {}
        for word, count in uses.items():
            if word.key in keys:
                counts[word.text] = max(counts.get(word.text, 0), count)
        by_use = sorted(counts, key=counts.__getitem__, reverse=True)
        common = (*sorted(built_in), *(text for text in by_use if counts[text] >= _TIMES_AS_COMMON))
        vocabulary = _vocabulary(common)
        for text, count in counts.items():
            if count > _MOST_COPIES or text in built_in or text != cleaned(text):
                continue
            for likely in vocabulary.near(text):
                is_wired = likely in built_in and count <= _MOST_RARE_USES
                is_commoner = is_wired or counts.get(likely, 0) >= _TIMES_AS_COMMON * count
                if is_commoner and _is_typo(text, likely, counts):
                    yield from ((Word(key, text), likely) for key in keys)
                    break


class _Vocabulary:
    def __init__(self, words: tuple[str, ...]) -> None:
        # The search for similar words is cached, because every edit of the file repeats it for the
        # same few hundred rare words.
        self.near = lru_cache(maxsize=4096)(lambda word: within_one_typo(word, words))


_vocabulary = lru_cache(maxsize=4)(_Vocabulary)


def _is_typo(text: str, likely: str, counts: dict[str, int]) -> bool:
    """True if `text` is a typo of the similar word `likely`, rather than a name of its own.

    Numbers and short parts, as in `attn_q` and `attn_k`, usually differ on purpose.
    """
    digits, likely_digits = re.findall(r"\d", text), re.findall(r"\d", likely)
    if digits != likely_digits and (likely_digits or _NUMBER.search(text)):
        return False
    if letters(text) == letters(likely):
        return True
    parts, likely_parts = _PART.findall(text.lower()), _PART.findall(likely.lower())
    if len(parts) != len(likely_parts):
        # If the two names have different numbers of `_`-separated parts, the difference is a typo
        # only if an `_` was mistyped (`attnxnorm`) or left at the end.
        return len(text) == len(likely) or text.endswith("_")
    part, right = next(pair for pair in zip(parts, likely_parts, strict=True) if len(set(pair)) > 1)
    if len(text) == len(likely) <= _SHORTEST_SPELT_PART and set(text) != set(likely):
        return False  # Too many short words differ in one letter, as `pre` and `ple` do.
    if set(part) == set(right) or min(len(part), len(right)) >= _SHORTEST_SPELT_PART:
        return True
    others = (other for other in counts if part in other and other != text)
    is_used_elsewhere = any(part in _PART.findall(other) for other in others)
    return len(right) > 1 and not is_used_elsewhere


def _effect(word: Word, likely: str, wiring: Wiring) -> str:
    lead = shown(word.text)
    if word.key == "type" and wiring.attributes.get(likely):
        return f"The loader does not know the type {lead}, so the node shows no attributes."
    if word.key == "type":
        return f"The type {lead} is the node's title, and is spelt otherwise elsewhere."
    if word.key == "name" and likely in wiring.connected:
        return f"The loader connects no node called {lead}."
    return f"{lead} does not fit the tensors of {shown(likely)}, which then fall out as grey nodes."
