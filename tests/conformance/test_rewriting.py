"""What Netron shows after `format`, `sort` and `migrate`."""

import json

import pytest

from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.sort import sort_edits
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from tests.conformance.models import MODELS
from tests.conformance.netron import on_screen
from tests.support import parse

each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def rewritten(text, model, edits_of):
    return apply_edits(text, edits_of(parse(text, model.framework)))


@each_model
def test_formatting_and_sorting_keep_what_is_shown_and_which_duplicate_wins(netron, model):
    entries = netron.entries(model)
    duplicates = [{**one, "category": "Dropout"} for one in entries]
    text = json.dumps([*reversed(duplicates), *entries], indent=2).replace('": ', '" :')
    formatted = rewritten(text, model, lambda file: finish(format_edits(file)))
    ordered = rewritten(formatted, model, sort_edits)
    assert formatted != text
    assert on_screen(netron.open(model, ordered)) == on_screen(netron.open(model, text))


@each_model
def test_a_migrated_file_shows_what_the_flat_one_does(netron, model):
    entries = netron.entries(model)
    wrapped = [
        {"name": one["name"], "schema": {key: one[key] for key in one if key != "name"}}
        for one in entries
    ]
    text = rewritten(json.dumps(wrapped), model, lambda file: finish(migrate(file)).edits)
    assert on_screen(netron.open(model, text)) == on_screen(netron.open(model, entries))
