from pathlib import Path

import pytest

from metadata_ls.rules import manual
from metadata_ls.rules.registry import RULES
from tests.support import findings


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES.values() if rule.bad], ids=lambda rule: rule.name
)
def test_the_examples_show_the_rule_and_nothing_else(rule, tmp_path):
    for name, text in rule.beside.items():
        (tmp_path / name).write_text(text)
    found = findings(rule.bad, rule.framework, tmp_path)
    assert {finding[:2] for finding in found} == {(rule.name, rule.severity.label)}
    assert findings(rule.good, rule.framework, tmp_path) == []


def test_the_reference_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text(encoding="utf-8") == manual.reference()
