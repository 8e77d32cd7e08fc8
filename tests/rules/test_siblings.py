"""Tests the finding for an entry that lacks the category of the operator's other versions."""

import cProfile

from metadata_ls.checker.rule import Context
from metadata_ls.rules.file.siblings import check_categories
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.support import parse


def missing_categories(file):
    context = Context(file, file.loader, DEFAULT_CONFIG)
    return [finding.message for _, finding in check_categories(context)]


def calls_for(overloads):
    """Counts the function calls that the check makes when every other overload has a category."""
    entries = [{"name": f"aten::relu.n{n}(Tensor self) -> Tensor"} for n in range(overloads)]
    for entry in entries[::2]:
        entry["category"] = "Activation"
    file = parse(entries, "pytorch")
    with cProfile.Profile() as profile:
        assert len(missing_categories(file)) == overloads // 2
    return sum(function.callcount for function in profile.getstats())


def test_the_work_is_linear_in_the_number_of_overloads():
    calls_for(2)  # The first run also loads data files, which would distort the count.
    assert calls_for(800) < 4.4 * calls_for(200)


def test_a_duplicate_has_no_vote_and_a_tie_goes_to_the_newest_version():
    versions = [(1, "Pool"), (2, "Layer"), (3, "Pool"), (3, ""), (4, "Layr")]
    entries = [
        {"name": "A", "module": "ai.onnx", "version": version, "category": category}
        for version, category in versions
    ]
    (message,) = missing_categories(parse(entries, "onnx"))
    assert 'is "Layer"' in message
