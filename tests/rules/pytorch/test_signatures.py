"""Tests that each mistake in a PyTorch signature gets one finding, at the right place.

The text after the finding's fix is checked too.
"""

import json

import pytest

from tests.support import findings, fixed

SOUND = 'aten::f.out(Tensor self, int[2] k=1, str s="a", *, Tensor(a!) out) -> (Tensor(a!), int)'


@pytest.mark.parametrize(
    ("old", "new", "severity", "marked", "is_mended"),
    [
        ("out) ->", "out ->", "error", "->", True),
        (" -> ", " ", "error", ")", True),
        (" -> ", " => ", "error", " => ", True),
        ("self,", "self", "error", "int", True),
        ("self,", "self,,", "error", ",", True),
        ("Tensor self", "Tensr self", "error", "Tensr", True),
        ("Tensor self", "Tensorself", "error", "Tensorself", True),
        ("Tensor self", "Tensor\tself", "error", "\\t", True),
        ("Tensor self", "Tensor", "error", ",", False),
        ("Tensor self", "Union(int, str) self", "error", "Union", False),
        ("Tensor self", "Dict(Scalar, t) self", "error", "Scalar", False),
        ("Tensor self", "torch.Tensor self", "error", "torch.Tensor", True),
        ("int[2]", "int64[2]", "error", "int64", True),
        ("int[2]", "int[2", "error", "k", True),
        ("(a!) out", "(a! out", "error", "out", True),
        ("(a!) out", "a!) out", "error", "Tensora", True),
        ("(a!) out", "(!) out", "warning", "!", True),
        ("k=1", "k=None", "error", "None", False),
        ("int[2] k=1", "int[] k=1", "error", "1", False),
        ("int[2] k=1", "int? k=none", "error", "none", False),
        ("int[2] k=1", "int k=1.5", "warning", "1.5", False),
        ("Tensor self", "Tensor self=None", "error", "None", False),
        ('"a"', "a", "error", "a", True),
        ('"a"', '"a', "error", '\\"a', True),
        ("*,", "...,", "error", ",", False),
        ("::", ":", "error", ":", True),
        ("::", ":::", "warning", "aten:::f.out", True),
        ("out(Tensor", "outTensor", "error", "Tensor", True),
        ("-> (Tensor(a!), int)", "-> Tensor(a!), int", "warning", ", int", True),
        (", int)", ", int))", "warning", ")", True),
    ],
)
def test_a_mistake_in_a_signature(old, new, severity, marked, is_mended):
    entries = [{"name": SOUND.replace(old, new, 1)}]
    assert findings(entries, "pytorch") == [("bad-signature", severity, marked)]
    if is_mended:
        assert json.loads(fixed(entries, "pytorch", unsafe=True)) == [{"name": SOUND}]


@pytest.mark.parametrize(
    ("name", "mended"),
    [
        ("a::f(int? k=none) -> ()", "a::f(int? k=None) -> ()"),
        ("a::f(Tensor x=None) -> ()", "a::f(Tensor? x=None) -> ()"),
        ("a::f(int[] k=1) -> ()", "a::f(int[] k=[1]) -> ()"),
        (
            "a::f(__torch__.torch.classes.rnn.CellParamBase x) -> ()",
            "a::f(__torch__.torch.classes.rnn.CellParamsBase x) -> ()",
        ),
    ],
)
def test_a_plain_fix_is_offered_but_is_not_safe(name, mended):
    assert json.loads(fixed([{"name": name}], "pytorch")) == [{"name": name}]
    assert json.loads(fixed([{"name": name}], "pytorch", unsafe=True)) == [{"name": mended}]


@pytest.mark.parametrize(
    "name",
    [
        "torch.nn.modules.conv.Conv2d",
        "prim::f(...) -> ...",
        "a::f( Tensor  x ,bool b=True )->((str, t)[])",
        "a::f(Future(t) x, Tensor(a -> *)[](b|c) y, Dict(str, Any)? z=None) -> t(*)",
        "a::f(__torch__.torch.classes.neuron.Model m) -> (Tensor m)",
    ],
)
def test_what_netron_reads_as_meant_is_left_alone(name):
    assert findings([{"name": name}], "pytorch") == []


def test_mistakes_in_several_arguments_are_each_reported():
    found = findings([{"name": "a::f(Tensr x, int64 y, int x) -> ()"}], "pytorch")
    assert [(code, marked) for code, _, marked in found] == [
        ("bad-signature", "Tensr"),
        ("bad-signature", "int64"),
        ("repeated-argument", "x"),
    ]


def test_a_name_alone_is_an_error_unless_the_loader_parses_no_signatures(tmp_path):
    entries = [{"name": "aten::relu"}]
    assert findings(entries, "pytorch") == [("bad-signature", "error", "aten::relu")]
    (tmp_path / "pytorch.js").write_text("// torch.FunctionSchema.parse(name)\nconst pytorch = {};")
    assert findings(entries, "pytorch", tmp_path) == []


def test_a_type_that_the_loader_has_learnt_is_no_mistake(tmp_path):
    (tmp_path / "pytorch.js").write_text("torch.FunctionSchema.parse(name);")
    (tmp_path / "python.js").write_text(
        "class P { parseBaseType() { switch (s) { case 'SymBool': /* case 'Old': */ return 1; } }"
        " parseType() { this.parseBaseType(); } }"
    )
    entries = [{"name": "a::f(SymBool x, Old y) -> ()"}]
    assert findings(entries, "pytorch", tmp_path) == [("bad-signature", "error", "Old")]
