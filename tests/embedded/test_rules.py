"""One finding for each slip, on the right text, and the text after its fix."""

import json

import pytest

from metadata_ls.embedded.reading import MAX_DEPTH
from tests.embedded.samples import FORMAT, LOADER, addf, with_type
from tests.support import findings, fixed, parse, reports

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
def test_a_slip_in_a_signature(old, new, severity, marked, is_mended):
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


def test_slips_in_several_arguments_are_each_reported():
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


def test_a_type_that_the_loader_has_learnt_is_no_slip(tmp_path):
    (tmp_path / "pytorch.js").write_text("torch.FunctionSchema.parse(name);")
    (tmp_path / "python.js").write_text(
        "class P { parseBaseType() { switch (s) { case 'SymBool': /* case 'Old': */ return 1; } }"
        " parseType() { this.parseBaseType(); } }"
    )
    entries = [{"name": "a::f(SymBool x, Old y) -> ()"}]
    assert findings(entries, "pytorch", tmp_path) == [("bad-signature", "error", "Old")]


@pytest.mark.parametrize(
    ("old", "new", "rule", "severity", "marked", "is_mended"),
    [
        ("$lhs", "$lsh", "undeclared-member", "error", "$lsh", True),
        ("$rhs", "$other", "undeclared-member", "error", "$other", True),
        ("$result", "$reslt", "undeclared-member", "warning", "$reslt", True),
        ("$lhs", "lhs", "bad-assembly-format", "error", "lhs", True),
        ("`,`", "`,", "bad-assembly-format", "error", "`,", True),
        ("`,`", ",`", "bad-assembly-format", "error", ",", True),
        ("`fastmath`", "fastmath`", "bad-assembly-format", "error", "fastmath", True),
        ("`fastmath`", "`fast math`", "bad-assembly-format", "warning", "`fast math`", False),
        ("`,`", ",", "bad-assembly-format", "information", ",", True),
        ("^)?", "^?", "bad-assembly-format", "error", "(", True),
        ("^)?", "^", "bad-assembly-format", "error", "(", False),
        ("^)?", "^)", "bad-assembly-format", "error", ")", True),
        ("^)?", ")?", "bad-assembly-format", "information", "(", False),
        ("(`fast", "`fast", "bad-assembly-format", "error", ")?", False),
        ("attr-dict", "attr_dict", "bad-assembly-format", "error", "attr_dict", True),
        ("attr-dict", "attr-dict^", "bad-assembly-format", "error", "^", True),
        ("type($result)", "$result", "bad-assembly-format", "error", "$result", True),
        ("type($result)", "type($result", "bad-assembly-format", "error", "(", True),
        ("type($result)", "type$result)", "bad-assembly-format", "error", "type", True),
        ("type($result)", "type $result", "bad-assembly-format", "error", "type", True),
        ("$lhs", "$lhs^", "bad-assembly-format", "information", "^", True),
        ("type($result)", "typ($result)", "bad-assembly-format", "error", "typ", True),
        ("type($result)", "type($result,)", "bad-assembly-format", "error", ",", True),
        ("$lhs", "custom<X($lhs)", "bad-assembly-format", "error", "<X", False),
        ("$lhs", "enum($lhs)", "bad-assembly-format", "error", "$lhs", False),
        ("$lhs", "oilist(`a` $lhs | `b` $b)", "undeclared-member", "error", "$b", False),
    ],
)
def test_a_slip_in_an_assembly_format(old, new, rule, severity, marked, is_mended):
    assert findings([addf(old, new)], "mlir") == [(rule, severity, marked)]
    if is_mended:
        assert json.loads(fixed([addf(old, new)], "mlir", unsafe=True)) == [addf()]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("$lhs `,` $rsh attr_dict", ["$rsh", "attr_dict"]),
        ("$lhs attr_dict $rsh", ["$rsh", "attr_dict"]),
        ("$lhs `,` $r hs", ["$r"]),
    ],
)
def test_neighbouring_words_are_each_reported_unless_a_blank_has_cut_one(text, marked):
    assert sorted(one[2] for one in findings([addf(assemblyFormat=text)], "mlir")) == marked


def test_a_renamed_operand_is_one_finding_whose_fix_follows_it_everywhere():
    entry = addf("type($result)", "type($lhs) `,` type($result)")
    renamed = json.loads(json.dumps(entry).replace('"lhs"', '"first"'))
    [report] = reports(parse([renamed], "mlir"))
    assert (report.code, len(report.related)) == ("undeclared-member", 2)
    assert 'Did you mean "first"?' in report.message
    expected = json.loads(json.dumps(entry).replace("lhs", "first"))
    assert json.loads(fixed([renamed], "mlir", unsafe=True)) == [expected]


def test_a_removed_attribute_gets_no_guess():
    [report] = reports(parse([addf(attributes=[{"name": "other"}])], "mlir"))
    assert (report.code, report.severity.label, report.fixes) == ("undeclared-member", "error", [])


@pytest.mark.parametrize(
    ("list_name", "constraint", "severity", "marked"),
    [
        ("operands", None, "error", '"lhs"'),
        ("results", "", "error", '""'),
        ("operands", "<FloatLike>", "error", "<"),
        ("operands", "Variadic<FloatLike", "error", "<"),
        ("results", "Variadic<FloatLike", "warning", "<"),
        ("results", "TensorOf<[F32>", "warning", "["),
        ("results", "FloatLike>", "warning", ">"),
        ("attributes", "OptionalAttr<I64Attr", "error", "<"),
        ("attributes", "OptionalAttr", "warning", "OptionalAttr"),
        ("attributes", "DefaultValuedAttr<I64Attr, 0", "warning", "<"),
        ("attributes", "Flags{none|fast", "warning", "{"),
        ("attributes", "Flags{a|b; separator}", "error", ";"),
        ("attributes", "Flags{a|b; x='1'; x='2'}", "error", "x"),
        ("traits", "AllTypesMatch<['lhs', 'result]>", "warning", "'result"),
    ],
)
def test_a_slip_in_a_constraint(list_name, constraint, severity, marked):
    entry = with_type(list_name, constraint)
    assert findings([entry], "mlir") == [("bad-constraint", severity, marked)]


@pytest.mark.parametrize(
    ("trait", "marked"),
    [
        ("AllTypesMatch<['lhs', 'reslt']>", ["reslt"]),
        ("TypesMatchWith<'lsh', 'result', 'f($_self)'>", ["lsh"]),
        ("Other<'anything'>", []),
    ],
)
def test_a_trait_that_names_no_member(trait, marked):
    found = findings([with_type("traits", trait)], "mlir")
    assert found == [("undeclared-member", "warning", name) for name in marked]


LAYOUTS = {
    "as Netron writes it": LOADER,
    "on one line": " ".join(line for line in LOADER.splitlines() if "//" not in line),
    "minified": LOADER.replace("_.", "n.").replace("};\n\nn.", "}, n.").replace("{},", "{};"),
    "with double quotes": LOADER.replace("'", '"'),
    "with a class in a comment": LOADER + "/*\n_.ArithDialect = class {\n};\n*/\n",
}


@pytest.mark.parametrize("loader", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("name", "element", "found"),
    [
        ("arith.addf", "custom<Offsets>($lhs) custom<Rounding>() shiny($lhs)", None),
        ("arith.addf", "custom<Nope>($lhs)", ("unregistered-directive", "error", "Nope")),
        ("arith.addf", "custom<Retired>($lhs)", ("unregistered-directive", "error", "Retired")),
        ("arith.addf", "custom<Ofsets>($lhs)", ("unregistered-directive", "error", "Ofsets")),
        ("math.sin", "custom<Rounding>($lhs)", ("unregistered-directive", "error", "Rounding")),
        ("arith.select", "custom<Nope>($lhs)", None),
        ("arith.select", "(`a` $lhs^)", ("bad-assembly-format", "warning", ")")),
        ("arith.addf", "enum($fastmath)", ("bad-assembly-format", "error", "enum")),
        ("unloaded.op", "$lhs", ("unregistered-dialect", "warning", '"unloaded.op"')),
    ],
)
def test_the_loader_beside_the_file_decides(tmp_path, loader, name, element, found):
    (tmp_path / "mlir.js").write_text(loader)
    entry = addf("$lhs", element, name=name)
    assert findings([entry], "mlir", tmp_path) == ([found] if found else [])


def test_without_a_loader_any_custom_directive_may_be_registered():
    assert findings([addf("$lhs", "custom<Nope>($lhs)")], "mlir") == []


@pytest.mark.parametrize(
    "spelt",
    [
        r'"`x`\n\t\u0020$l\u0073h attr-dict"',
        r'"custom<X>(\"\ud83d\ude00😀\") $l\u0073h"',
        "'`x` \\\n\\x20$l\\u0073h attr-dict'",
    ],
)
def test_a_finding_and_its_fix_keep_their_place_among_escapes(spelt):
    text = json.dumps([addf()]).replace(json.dumps(FORMAT), spelt)
    found = findings(text, "mlir-metadata.json5")
    assert [one for one in found if one[0] != "not-strict-json"] == [
        ("undeclared-member", "error", r"$l\u0073h")
    ]


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 20_000])
@pytest.mark.parametrize(
    ("framework", "nested"),
    [
        ("pytorch", lambda n: {"name": f"a::f({'(' * n}int{')' * n} x) -> ()"}),
        ("mlir", lambda n: addf("$lhs", "(" * n + "$lhs^" + ")?" * n)),
        ("mlir", lambda n: addf("$lhs", "type(" * n + "$lhs" + ")" * n)),
        ("mlir", lambda n: with_type("operands", "A<" * n + "B" + ">" * n)),
    ],
)
def test_a_string_that_is_nested_too_deeply_is_refused(framework, nested, depth):
    [report] = reports(parse([nested(depth)], framework))
    assert report.code == "limit-exceeded"
    assert f"more than {MAX_DEPTH} deep" in report.message
