import pytest

from tests.support import findings, parse, reports


def onnx(version, module="ai.onnx"):
    return {"name": "A", "module": module, "version": version}


def winners(entries, framework):
    """Maps the index of each reported duplicate to whether its message says that Netron uses it."""
    found = [
        report
        for report in reports(parse(entries, framework))
        if report.code == "duplicate-operator"
    ]
    return {report.segment.index - 1: "uses this entry" in report.message for report in found}


@pytest.mark.parametrize(
    ("framework", "entries", "expected"),
    [
        ("caffe", [{"name": "A"}, {"name": "a"}, {"name": "A"}], {0: False, 2: True}),
        ("caffe", [{"name": "A", "schema": {}}, {"name": "A", "version": 2}], {0: False, 1: True}),
        ("onnx", [onnx(1), onnx(2), onnx(1, "other")], {}),
        ("onnx", [onnx(1), onnx(1)], {0: True, 1: False}),
        (
            "onnx",
            [{"name": "A", "schema": {"domain": "d", "since_version": n}} for n in (1, 2)],
            {},
        ),
        (
            "espdl",
            [onnx(1, "espdl"), onnx(2, "espdl"), onnx(2, "espdl")],
            {0: False, 1: True, 2: False},
        ),
        ("tosa", [{"name": "A", "version": version} for version in ("0.80", "1.0")], {}),
        (
            "tengine",
            [{"name": "A"}, {"name": "A", "version": 2}, {"name": "A", "version": 0}],
            {0: False, 2: True},
        ),
        ("pytorch", [{"name": "aten::a.x(int b)"}, {"name": "aten::a.y(int b)"}], {}),
        ("pytorch", [{"name": "aten::a(int b)"}, {"name": "aten::a(str b)"}], {0: False, 1: True}),
        ("tnn", [{"name": "A", "identifier": n} for n in (1, 2)], {0: False, 1: True}),
    ],
)
def test_each_framework_has_its_own_key_and_winner(framework, entries, expected):
    assert winners(entries, framework) == expected


def test_duplicates_link_to_each_other_by_name():
    file = parse([{"name": "A"}, {"name": "A"}])
    first, second = reports(file)
    assert file.document.buffer.slice(*first.span) == '"A"'
    assert [span for span, _ in first.related] == [second.span]
    assert [span for span, _ in second.related] == [first.span]


@pytest.mark.parametrize(
    ("framework", "other", "severities"),
    [
        ("ncnn", "B", ["warning"] * 2),
        ("tnn", "B", ["information"] * 2),
        ("tnn", "QuantizedA", []),
    ],
)
def test_a_shared_identifier_is_as_serious_as_the_loader_makes_it(framework, other, severities):
    entries = [{"name": name, "identifier": 5} for name in ("A", other)]
    assert findings(entries, framework) == [
        ("duplicate-identifier", severity, "5") for severity in severities
    ]


def test_many_duplicates_stay_linear():
    found = reports(parse([{"name": "A"}] * 5000))
    assert len(found) == 5000
    assert sum(len(report.related) for report in found) < 2 * 5000
