import json

import pytest

from metadata_ls.checker.grouping import FEWEST_GROUPED_ENTRIES as MANY
from metadata_ls.checker.grouping import grouped, marked
from tests.support import fixed, parse, reports


def entries(count, **fields):
    return [{"name": f"Op{number}", **fields} for number in range(count)]


def named(count, **fields):
    return [{"name": f"Other{number}", **fields} for number in range(count)]


def shown(text):
    return grouped(reports(parse(text)))


def test_one_cause_on_many_entries_is_one_report_with_a_count_and_links():
    text = [*entries(30, category="pool"), {"name": "Odd", "category": "Activaton"}]
    many, odd = shown(text)
    assert (many.code, odd.code) == ("category-case", "unknown-category")
    assert many.message.endswith("Found in 30 entries.") and "Found" not in odd.message
    assert len({many.span, *(span for span, _ in many.related)}) == 30
    assert json.loads(fixed(text))[:30] == entries(30, category="Pool")


def test_repeats_within_an_entry_are_counted():
    attributes = [{"name": name, "type": "bool"} for name in "ab"]
    (report,) = shown(entries(MANY, attributes=attributes))
    assert report.message.endswith(f"Found {2 * MANY} times in {MANY} entries.")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (entries(MANY - 1, category="pool"), MANY - 1),
        (entries(1, attributes=[{"name": f"a{n}", "type": "bool"} for n in range(30)]), 30),
        ([{"name": "A"}] * 30, 30),
        (entries(30, attributes=[{"name": "k"}] * 2), 30),
        (
            "[\n"
            + ",\n".join(f'  {{ "name": "Op{n}" "category": "Pool" }}' for n in range(30))
            + "\n]",
            30,
        ),
    ],
)
def test_a_few_repeats_and_faults_of_their_own_stay_apart(text, count):
    assert len(shown(text)) == count


def test_marks_spread_warnings_and_keep_information_grouped():
    found = reports(parse([*entries(12, category="Actvation"), *named(12, category="pool")]))
    assert [(mark.code, len(mark.occurrences)) for mark in marked(found)] == [
        *[("unknown-category", 1)] * 12,
        ("category-case", 12),
    ]


def test_past_the_limit_a_rare_cause_keeps_its_marks_and_nothing_is_left_out():
    found = reports(parse([*entries(40, category="Math"), *named(12, category="Actvation")]))
    marks = marked(found, limit=20)
    assert [len(mark.occurrences) for mark in marks] == [1] * 7 + [33] + [1] * 12
