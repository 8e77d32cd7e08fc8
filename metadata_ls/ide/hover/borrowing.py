"""Borrows a sentence from another framework for an operator that has no useful description."""

import re
from typing import NamedTuple

from metadata_ls.ide.hover.descriptions import Block, BlockKind, read
from metadata_ls.netron.equivalence.matching import is_described_by
from metadata_ls.netron.equivalence.names import short_name
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.text.spelling import letters
from metadata_ls.workspace.matches import Match, Relatives

_LONGEST_SENTENCE = 160
_FEWEST_WORDS = 3
_GENERATED = r"(?i)\s*(Generated op for|TODO|No description|Documentation not)"
# Matches a description that only names the operator, like `ONNX Conv operation` or `Slice layer`.
_ONLY_A_NAME = r"(?i)\s*(?:\w+ )?(\w+) (?:op|operation|operator|layer)\.?\s*"
# Matches a short label such as `Leaky Relu operator`, which says no more than the name does.
_LABEL = r"(?i)(?:\S+ ){,4}(?:op|operation|operator)\.?"
# Matches words that suggest a sentence is true of only one framework, such as `NCHW`, `int8`, `GPU`
# or `deprecated`. Such a sentence is not shown for another framework's operator.
_FRAMEWORK_SPECIFIC = r"""(?x)
       \b(?: N[CDHW]{2,4} | [B-HJ-Z](?!-) | tf | TensorFlow | TFLite | numpy | \d+-?bit
            | [CGT]PU | u?(?:int|float|input)\d+ | [A-Z][a-z]+T
            | (?i: deprecated | experimental | blobs? | this | see | same\ as | alias | instead
                 | just | you | your | reference | following | attributes? | parameters? | if
                 | broadcast\w*\ support | legacy | version | internal | axis\ \d
                 | defined | signed ) )\b
      | [<>$\\'"=_:\[{]"""


class Borrowed(NamedTuple):
    """A sentence that describes an operator, and the other framework's entry that it is from."""

    source: Match
    sentence: Block


def is_filler(text: str, name: str) -> bool:
    """True if a description is empty, a generated placeholder, or just the operator's name."""
    only_a_name = re.fullmatch(_ONLY_A_NAME, text)
    repeats_name = only_a_name and letters(only_a_name[1]) == letters(short_name(name))
    return bool(repeats_name or re.match(_GENERATED, text)) or not text.strip()


def borrowed(own: Match, found: Relatives) -> Borrowed | None:
    """Finds a one-sentence description in another framework's entry for the same operator.

    A sentence that mentions details of that framework is passed over.
    """
    lenders = synonyms().lenders
    framework, name = own.file.framework_name, own.operator.name

    def rank(match: Match) -> int:
        title = match.file.title
        return lenders.index(title) if title in lenders else len(lenders)

    for match in sorted(found.best(), key=rank):
        if match in found.catch_alls or match.is_extension():
            continue
        if not is_described_by(framework, name, match.file.framework_name, match.operator.name):
            continue
        body = match.body()
        # An entry's `summary` is more general than its `description`, so it is preferred unless it
        # is a mere title such as "Relu operator".
        summary = body.text("summary").strip()
        text = body.text("description") if _is_title(summary, match.operator.name) else summary
        if sentence := _neutral_sentence(text, match.operator.name):
            return Borrowed(match, sentence)
    return None


def _is_title(text: str, name: str) -> bool:
    is_short = len(re.findall(r"[\w-]+", text)) < _FEWEST_WORDS
    return is_short or bool(re.fullmatch(_LABEL, text)) or is_filler(text, name)


def _neutral_sentence(text: str, name: str) -> Block | None:
    blocks = read(text[: 2 * _LONGEST_SENTENCE])
    if not blocks or blocks[0].kind is not BlockKind.PARAGRAPH:
        return None
    ends = blocks[0].sentence_ends()
    sentence = blocks[0].until(ends[0]) if ends else blocks[0]
    words = re.findall(r"[\w-]+", sentence.text.lower())
    is_neutral = (
        not _is_title(sentence.text, name)
        and len(sentence.text) <= _LONGEST_SENTENCE
        # Code or an italic word usually names an input or attribute of the other framework, which
        # may have a different name in the user's framework.
        and not any(run.is_code or (run.emphasis and run.text.islower()) for run in sentence.runs)
        and not re.search(_FRAMEWORK_SPECIFIC, sentence.text)
        and FRAMEWORKS.keys().isdisjoint(words)
    )
    return sentence if is_neutral else None
