"""Breaking one of MLIR's rules is an error exactly where a model does not open in Netron."""

import json
from dataclasses import replace

import pytest

from tests.conformance.models import MODELS
from tests.conformance.netron import thrown
from tests.support import findings, fixed

TYPES = "`:` type($result)"
SOUND = f"$lhs `,` $rhs attr-dict {TYPES}"
OF_LHS = "`:` type($lhs)"
PLAIN = "%a, %b : f32"
CALL = "%a, %b : (f32, f32) -> f32"


def entry(text=SOUND, rhs="FloatLike", result="FloatLike", name="arith.blend", **fields):
    operands = [{"name": "lhs", "type": "FloatLike"}, {"name": "rhs", "type": rhs}]
    results = [{"name": "result", "type": result}]
    return {"name": name, "operands": operands, "results": results, "assemblyFormat": text} | fields


def changed(old, new, **fields):
    assert old in SOUND
    return entry(SOUND.replace(old, new, 1), **fields)


def opens(netron, operator, written, name=None):
    body = f"%c = {name or operator['name']} {written}\n    return %c : f32"
    content = f"module {{\n  func.func @main(%a: f32, %b: f32) -> f32 {{\n    {body}\n  }}\n}}\n"
    model = MODELS["mlir"]
    return not thrown(
        netron.open(replace(model, content=content), [*netron.entries(model), operator])
    )


def with_trait(trait, result="FloatLike"):
    return changed("$result", "$lhs", result=result, traits=[{"type": trait}])


def with_mode(constraint):
    attributes = [{"name": "mode", "type": constraint}]
    return changed("$rhs", "$rhs $mode", attributes=attributes)


def with_body(text, constraint="AnyRegion"):
    return entry(text, regions=[{"name": "body", "type": constraint}])


def as_call(arguments):
    return changed("type($result)", f"functional-type({arguments})")


def with_flag(text):
    return changed("$rhs", f"$rhs {text}", attributes=[{"name": "n", "type": "I64Attr"}])


LATER = f"$lhs attr-dict {TYPES} `(` $rhs `:` type($rhs) `)`"
GROUPED = f"$lhs (`,` $rhs^)? attr-dict {TYPES}"
FORMAT, SPELLING = "format-invariant", "misspelt-constraint"

# A row has the faulty entry, the sound one, the operator's text in a model, the rule and severity
# of the finding, and whether its fix turns the faulty entry into the sound one.
FAULTS = {
    "no attr-dict": (
        changed(" attr-dict", ""),
        entry(),
        "%a, %b {k = 1} : f32",
        FORMAT,
        "error",
        True,
    ),
    "two attr-dict": (
        changed("attr-dict", "attr-dict attr-dict"),
        entry(),
        PLAIN,
        FORMAT,
        "information",
        True,
    ),
    "operand left out": (changed(" `,` $rhs", ""), entry(), PLAIN, FORMAT, "error", False),
    "only its type": (
        changed(" `,` $rhs", " `,` type($rhs)"),
        entry(),
        PLAIN,
        FORMAT,
        "error",
        False,
    ),
    "operand twice": (changed("$rhs", "$rhs `,` $rhs"), entry(), PLAIN, FORMAT, "error", True),
    "twice in a row": (changed("$lhs", "$lhs $lhs"), entry(), PLAIN, FORMAT, "warning", True),
    "one for another": (changed("$rhs", "$lhs"), entry(), PLAIN, FORMAT, "warning", True),
    "also in operands": (
        changed("$lhs", "operands"),
        changed("$lhs `,` $rhs", "operands"),
        PLAIN,
        FORMAT,
        "error",
        True,
    ),
    "region left out": (
        with_body(SOUND),
        with_body(f"{SOUND} $body"),
        f"{PLAIN} {{ }}",
        FORMAT,
        "error",
        False,
    ),
    "one of two arguments": (
        as_call("operands"),
        as_call("operands, results"),
        CALL,
        FORMAT,
        "warning",
        True,
    ),
    "no argument": (changed("$result", ""), entry(), PLAIN, FORMAT, "error", True),
    "no argument, with a trait": (
        changed("$result", "", traits=[{"type": "AllTypesMatch<['lhs', 'result']>"}]),
        entry(),
        PLAIN,
        FORMAT,
        "warning",
        False,
    ),
    "two arguments": (
        changed("$result", "$result, $lhs"),
        entry(),
        PLAIN,
        FORMAT,
        "warning",
        False,
    ),
    "a type twice": (
        changed(TYPES, f"{OF_LHS} {OF_LHS} {TYPES}"),
        changed(TYPES, f"{OF_LHS} `:` type($rhs) {TYPES}"),
        f"{PLAIN} : f32 : f32",
        FORMAT,
        "warning",
        False,
    ),
    "and none for the result": (
        changed(TYPES, f"{OF_LHS} {OF_LHS}"),
        changed(TYPES, f"{OF_LHS} {TYPES}"),
        f"{PLAIN} : f32",
        FORMAT,
        "error",
        False,
    ),
    "a result's type twice": (
        entry(f"{SOUND} {TYPES}"),
        entry(f"{SOUND} {OF_LHS}"),
        f"{PLAIN} : f32",
        FORMAT,
        "error",
        False,
    ),
    "an attribute's type": (
        with_flag("`of` type($n)"),
        with_flag("`of` type($lhs)"),
        "%a, %b of f32 : f32",
        FORMAT,
        "warning",
        False,
    ),
    "empty enum": (with_flag("enum()"), with_flag(""), PLAIN, FORMAT, "error", False),
    "two anchors": (
        with_flag("(`n` $n^ type($lhs)^)?"),
        with_flag("(`n` $n^ type($lhs))?"),
        PLAIN,
        FORMAT,
        "information",
        True,
    ),
    "clause without keyword": (
        with_flag("oilist($n `n`)"),
        with_flag("oilist(`n` $n)"),
        "%a, %b n 1 : f32",
        FORMAT,
        "error",
        False,
    ),
    "minus": (
        changed("`,`", "`-`"),
        entry(GROUPED.replace(",", "-")),
        "%a - %b : f32",
        FORMAT,
        "error",
        False,
    ),
    "leading bar": (
        entry(GROUPED.replace(",", "|")),
        changed("`,`", "`|`"),
        "%a | %b : f32",
        FORMAT,
        "error",
        False,
    ),
    "variadic": (
        entry(rhs="Varaidic<AnyType>"),
        entry(rhs="Variadic<AnyType>"),
        "%a, %b, %b : f32",
        SPELLING,
        "error",
        True,
    ),
    "optional": (
        entry(LATER, "Optinal<AnyType>"),
        entry(LATER, "Optional<AnyType>"),
        "%a : f32 ( : )",
        SPELLING,
        "error",
        True,
    ),
    "optional in a group": (
        entry(GROUPED, "optional<AnyType>"),
        entry(GROUPED, "Optional<AnyType>"),
        "%a : f32",
        SPELLING,
        "warning",
        True,
    ),
    "around an enum": (
        with_mode("OptinalAttr<Mode{up|down}>"),
        with_mode("OptionalAttr<Mode{up|down}>"),
        "%a, %b up : f32",
        SPELLING,
        "error",
        True,
    ),
    "regions": (
        with_body(f"{SOUND} $body", "VariadicRegoin<AnyRegion>"),
        with_body(f"{SOUND} $body", "VariadicRegion<AnyRegion>"),
        f"{PLAIN} {{ }}, {{ }}",
        SPELLING,
        "error",
        True,
    ),
    "trait": (
        with_trait("SameOperandAndResultType"),
        with_trait("SameOperandsAndResultType"),
        PLAIN,
        SPELLING,
        "error",
        True,
    ),
    "trait with names": (
        with_trait("AllTypeMatch<['lhs', 'result']>"),
        with_trait("AllTypesMatch<['lhs', 'result']>"),
        PLAIN,
        SPELLING,
        "error",
        True,
    ),
    "trait of a known type": (
        with_trait("SameOperandAndResultsType", "F32"),
        with_trait("SameOperandsAndResultType", "F32"),
        PLAIN,
        SPELLING,
        "warning",
        True,
    ),
    "idle trait": (
        entry(traits=[{"type": "IsolatedFromAbov"}]),
        entry(traits=[{"type": "IsolatedFromAbove"}]),
        PLAIN,
        SPELLING,
        "warning",
        True,
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_an_error_exactly_where_the_model_does_not_open(netron, fault):
    faulty, sound, written, rule, severity, is_mended = FAULTS[fault]
    assert [found[:2] for found in findings([faulty], "mlir")] == [(rule, severity)]
    assert findings([sound], "mlir") == []
    assert opens(netron, sound, written)
    assert opens(netron, faulty, written) == (severity != "error")
    if is_mended:
        assert json.loads(fixed([faulty], "mlir", unsafe=True)) == [sound]


def test_the_loader_says_which_types_need_no_trait(netron):
    entries = [with_trait("AllTypeMatch<['lhs', 'result']>", name) for name in ("F32", "AnyType")]
    found = [findings([operator], "mlir", netron.folder)[0][1] for operator in entries]
    assert found == ["warning", "error"]
    assert [opens(netron, operator, PLAIN) for operator in entries] == [True, False]


@pytest.mark.parametrize("dialect", ["acme", "corert_sync"])
def test_a_dialect_that_the_loader_lacks_opens_only_in_the_generic_form(netron, dialect):
    operator = entry(name=f"{dialect}.blend")
    found = findings([operator], "mlir", netron.folder)
    assert found == [("unregistered-dialect", "warning", f'"{dialect}.blend"')]
    assert not opens(netron, operator, PLAIN)
    assert opens(netron, operator, "(%a, %b) : (f32, f32) -> f32", f'"{dialect}.blend"')


def test_an_operator_that_the_loader_renames_needs_no_dialect(netron):
    assert findings([entry(name="amx.tile_mulf")], "mlir", netron.folder) == []
    assert opens(netron, entry(name="x86.amx.tile_mulf"), PLAIN, "amx.tile_mulf")


def test_a_misspelt_dialect_is_mended(netron):
    text = fixed([entry(name="artih.blend")], "mlir", netron.folder, unsafe=True)
    assert json.loads(text) == [entry()]
