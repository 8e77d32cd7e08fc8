from pathlib import Path

import pytest

from metadata_ls.rules import manual
from metadata_ls.rules.registry import RULES
from tests.support import findings


@pytest.mark.parametrize(
    "rule", [one for one in RULES.values() if one.bad], ids=lambda one: one.name
)
def test_the_examples_show_the_rule_and_nothing_else(rule, tmp_path):
    for name, text in rule.beside.items():
        (tmp_path / name).write_text(text)
    found = findings(rule.bad, rule.framework, tmp_path)
    assert {one[:2] for one in found} == {(rule.name, rule.severity.label)}
    assert findings(rule.good, rule.framework, tmp_path) == []


def test_the_reference_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text(encoding="utf-8") == manual.reference()
