"""Tests that each mistake in an MLIR format or type gets one finding, at the right place.

The text after the finding's fix is checked too.
"""

import json

import pytest

from tests.embedded.samples import FORMAT, LOADER, addf, with_type
from tests.support import findings, fixed, parse, reports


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
def test_a_mistake_in_an_assembly_format(old, new, rule, severity, marked, is_mended):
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
    assert sorted(finding[2] for finding in findings([addf(assemblyFormat=text)], "mlir")) == marked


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
def test_a_mistake_in_a_constraint(list_name, constraint, severity, marked):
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
    assert [finding for finding in found if finding[0] != "not-strict-json"] == [
        ("undeclared-member", "error", r"$l\u0073h")
    ]
