"""Tests the limits of `--unsafe-fixes`.

Such a fix may guess a spelling, but must not change a number, turn a list type into a single value,
or delete text that only the author can judge.
"""

import json

import pytest

from tests.support import fixed, parse, reports


def guessed(entries, framework="caffe"):
    return json.loads(fixed(entries, framework, unsafe=True))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("float p=.5", "float p=0.5"),
        ("float[] p=[.5, .25]", "float[] p=[0.5, 0.25]"),
        ("int dim=\u22121", "int dim=-1"),
        ("Tensor! out", "Tensor(a!) out"),
        ("Tensor(a) self, Tensor! x, Tensor!? y", "Tensor(a) self, Tensor(b!) x, Tensor(c!)? y"),
        ("Tensor[]! out", "Tensor[](a!) out"),
        ("Tensors all", "Tensor[] all"),
        ("int reduction=Mean", "int reduction=1"),
        ("ScalarType? dtype=long", "ScalarType? dtype=4"),
        ("MemoryFormat memory_format=contiguous_format", "MemoryFormat memory_format=0"),
        ("str reduction=Mean", 'str reduction="Mean"'),
        ("str approximate=none", 'str approximate="none"'),
        ("str? mode=none", "str? mode=None"),
    ],
)
def test_a_signature_keeps_its_meaning(written, meant):
    entries = [{"name": f"aten::f({written}) -> Tensor"}]
    assert guessed(entries, "pytorch") == [{"name": f"aten::f({meant}) -> Tensor"}]


@pytest.mark.parametrize(
    "written",
    [
        *("float p=1/2", "float p=50%", "int n=~1", "int n=3²"),
        *("Tensor] all", "Tensor* all", "Tensor *all", "int... sizes", "Tensor(a)! out"),
    ],
)
def test_no_repair_is_offered_that_changes_a_number_a_list_or_a_write(written):
    (report,) = reports(parse([{"name": f"aten::f({written}) -> Tensor"}], "pytorch"))
    assert not report.fixes and "Remove" not in report.message


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *((name, "int32[]") for name in ("int32[_]", "int32[N]", "int32[?]", "int32[*]")),
        *((name, "int32[]") for name in ("int32*", "int32...", "[int32", "int32s", "itn32[-1]")),
        ("int32[2][3]", "int32[][]"),
        ("int32[[]]", "int32[][]"),
        ("tensors", "tensor[]"),
    ],
)
def test_a_list_type_stays_a_list(written, meant):
    (entry,) = guessed([{"name": "A", "attributes": [{"name": "k", "type": written}]}], "acme")
    assert entry["attributes"][0]["type"] == meant


@pytest.mark.parametrize("written", ["[I32]", "[I32"])
def test_an_mlir_constraint_in_square_brackets_stays_a_list(written):
    (entry,) = guessed([{"name": "acme.op", "operands": [{"name": "x", "type": written}]}], "mlir")
    assert entry["operands"][0]["type"] == "Variadic<I32>"


def test_a_repeated_enum_field_is_removed_only_if_it_is_a_copy():
    def operator(fields):
        return [{"name": "acme.op", "attributes": [{"name": "k", "type": f"M{{a|b{fields}}}"}]}]

    once, differing = operator(";separator='|'"), operator(";separator='|';separator=','")
    assert guessed(operator(";separator='|';separator='|'"), "mlir") == once
    assert guessed(differing, "mlir") == differing


def attributes(*members):
    return [{"name": "A", "attributes": list(members)}]


@pytest.mark.parametrize(
    "entries",
    [
        [{"name": "A", "description": "First."}, {"name": "A", "description": "Second."}],
        attributes({"name": "k", "description": "First."}, {"name": "k", "description": "Second."}),
        '[{ "name": "A", "description": "First.", "description": "Second." }]',
        [{"name": "A", "description": "First.", "descripton": "Second."}],
        [{"name": "A", "description": ["First.", "Second."]}],
        [{"name": "A", "category": ["Pool"]}],
        [{"name": "A", "inputs": [{"name": "x", "type": ["Tensor"]}]}],
        attributes({"name": "k", "type": "an int or a list of them"}),
        attributes({"name": "k (in pixels)"}),
    ],
)
def test_text_that_the_author_must_merge_or_move_is_left(entries):
    file = parse(entries)
    assert any(report.fixes for report in reports(file))
    assert fixed(entries, unsafe=True) == file.document.buffer.text


def test_a_type_that_is_written_as_a_list_is_first_taken_for_a_list_type():
    entries = attributes({"name": "k", "type": ["int32"]})
    (report,) = reports(parse(entries))
    assert report.fixes[0].title == 'Change to "int32[]"'
    assert guessed(entries) == entries


def test_an_earlier_attribute_that_adds_nothing_is_removed():
    later = {"name": "k", "type": "int32"}
    assert guessed(attributes({"name": "k"}, later)) == attributes(later)


@pytest.mark.parametrize("result", ["x", " x"])
def test_trimming_an_mlir_name_is_not_safe_where_another_list_has_it(result):
    def operator(operand, result):
        operands, results = ([{"name": name, "type": "AnyType"}] for name in (operand, result))
        return [{"name": "acme.op", "operands": operands, "results": results}]

    assert json.loads(fixed(operator("x ", result), "mlir")) == operator("x ", result)
    assert json.loads(fixed(operator("x ", "y"), "mlir")) == operator("x", "y")
