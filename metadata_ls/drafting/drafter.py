"""Proposes an entry's content by asking every source of knowledge, and merging the answers.

Sources are the loader's schema, other frameworks' files, a model's nodes and so on. Completion, the
category action, `fill` and `inspect --add` all call `draft_entry`, so they propose the same values.
To add a source, write a file in `sources/` and give it a line in `SOURCES`.
"""

from collections.abc import Callable, Iterable
from itertools import takewhile

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.merging import fill_absent
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources import (
    definitions,
    equivalents,
    gguf_graph,
    inferences,
    loader_schema,
    mlir_generic,
    model_nodes,
    own_dialect,
    shipped_entry,
    siblings,
)
from metadata_ls.netron.operator import ALL_MEMBER_LISTS
from metadata_ls.rewrite.new_entry import in_key_order

Source = Callable[[Question], Iterable[Draft]]
"""A function that yields the parts of an operator's entry that one source of knowledge can give."""

SOURCES: list[Source] = [
    definitions.answer,
    shipped_entry.answer,
    siblings.answer,
    loader_schema.answer,
    inferences.answer,
    own_dialect.answer,
    mlir_generic.answer,
    model_nodes.answer,
    equivalents.answer,
]
"""The most trusted source comes first. A later one only adds keys that are still missing."""

LOOKED_UP = Origin("the name that Netron looks up")


def draft_entry(question: Question) -> Draft:
    """Returns the entry that all sources together propose for an operator. No file is changed."""
    draft = Draft(dict(question.identity), LOOKED_UP)
    if question.file.language.entries_are_architectures:
        return gguf_graph.architecture(question, draft)
    if not question.file.framework.keys.describes_operators:
        return draft
    answers = [answer for source in SOURCES for answer in source(question)]
    # Placeholders such as `operand0` are merged last, so that they only fill what has no real name.
    answers.sort(key=lambda answer: answer.origin.is_placeholder)
    for answer in answers:
        _take_wanted(question, draft, answer)
    _end_lists_at_first_gap(draft)
    draft.fields = in_key_order(draft.fields)
    return draft


def _take_wanted(question: Question, draft: Draft, answer: Draft) -> None:
    fill_absent(question.file, draft, answer.only(*filter(question.wants, answer.fields)))


def _end_lists_at_first_gap(draft: Draft) -> None:
    """Cuts each list such as `inputs` before its first item for which no source gave a name.

    An item without a name cannot be written. Leaving out only that item would move the later names
    onto the wrong connections, since Netron matches them by position.
    """
    for key in ALL_MEMBER_LISTS:
        if named := list(takewhile(lambda member: "name" in member, draft.fields.pop(key, ()))):
            draft.fields[key] = named
