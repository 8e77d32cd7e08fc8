"""Netron's formatter pads nested lists with three spaces. We keep those, but never write them."""

import pytest

from metadata_ls.rewrite.format import format_edits
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from tests.support import parse


def om_file(*lists):
    members = ",\n".join(f'      {{ "name": "k", "enum": {items} }}' for items in lists)
    return f'[\n  {{\n    "name": "A",\n    "attributes": [\n{members}\n    ]\n  }}\n]\n'


@pytest.mark.parametrize("neighbours", [[], ['[   "A",   "B" ]'] * 3])
@pytest.mark.parametrize("written", ['[ "X", "Y" ]', '[   "X", "Y" ]', '[  "X","Y"]'])
def test_a_run_of_blanks_is_no_style(neighbours, written):
    text = om_file(*neighbours, written)
    after = apply_edits(text, finish(format_edits(parse(text, "om"))))
    assert after == om_file(*neighbours, '[ "X", "Y" ]')
