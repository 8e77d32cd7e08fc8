"""A mistake inside a string is an error exactly where the whole of Netron throws."""

import json
from dataclasses import replace

import pytest

from tests.conformance.models import MODELS
from tests.conformance.netron import thrown
from tests.embedded.samples import addf, with_type
from tests.support import fixed, parse, reports

ADDITION = replace(
    MODELS["mlir"],
    content="""module {
  func.func @main(%a: f32, %b: f32) -> f32 {
    %c = arith.addf %a, %b fastmath fast : f32
    return %c : f32
  }
}
""",
)


def severities(entries, framework, folder):
    found = reports(parse(json.dumps(entries), framework, folder))
    return {one.severity.label for one in found} - {"hint"}


@pytest.mark.parametrize(
    ("name", "severity"),
    [
        ("aten::relu(Tensor self) -> Tensor", None),
        ("aten::relu(Tensor self, bool is_on=True) -> Tensor", None),
        ("aten::relu(Tensor self -> Tensor", "error"),
        ("aten::relu(Tensor self) Tensor", "error"),
        ("aten::relu(Tensor self int dim=0) -> Tensor", "error"),
        ("aten::relu(Tensr self) -> Tensor", "error"),
        ("aten::relu(Tensor self, int64 dim=0) -> Tensor", "error"),
        ("aten::relu(Tensor self, int? dim=none) -> Tensor", "error"),
        ("aten::relu", "error"),
        ("aten:relu(Tensor self) -> Tensor", "error"),
        ("aten::reluTensor self) -> Tensor", "error"),
        ("aten::relu(Tensor self) -> Tensor)", "warning"),
        ("aten::relu(Tensor(!) self) -> Tensor", "warning"),
        ("aten::relu(Tensor self, int dim=0, int dim=1) -> Tensor", "warning"),
    ],
)
def test_signatures(netron, name, severity):
    model = MODELS["pytorch-script"]
    entries = [one for one in netron.entries(model) if not one["name"].startswith("aten::relu")]
    entries.append({"name": name})
    assert severities(entries, "pytorch", netron.folder) == ({severity} if severity else set())
    assert bool(thrown(netron.open(model, entries))) == (severity == "error")


@pytest.mark.parametrize(
    "argument", ["int dim=True", "int dim=1.5", "str mode=1", "int dim=None", "bool is_on=1"]
)
def test_a_default_of_another_type_stops_a_call_that_relies_on_it(netron, argument):
    model, entry = MODELS["pytorch-script"], {"name": f"aten::relu(Tensor x, {argument}) -> Tensor"}
    others = [one for one in netron.entries(model) if not one["name"].startswith("aten::relu")]
    [report] = reports(parse([entry], "pytorch"))
    assert "match no entry, and not open" in report.message
    assert "No matching schema" in netron.open(model, [*others, entry]).error


def test_a_mistake_in_a_dialect_that_the_loader_lacks_stops_nothing(netron):
    model, entry = MODELS["mlir"], addf("$lhs", "$lsh", name="unloaded.addf")
    assert severities([entry], "mlir", netron.folder) == {"warning"}
    assert not thrown(netron.open(model, [*netron.entries(model), entry]))


def open_with(netron, entry):
    others = [one for one in netron.entries(MODELS["mlir"]) if one["name"] != entry["name"]]
    return netron.open(ADDITION, [*others, entry])


@pytest.mark.parametrize(
    ("entry", "severity"),
    [
        (addf(), None),
        (addf("$lhs", "$lsh"), "error"),
        (addf(attributes=[]), "error"),
        (addf("`,`", "`,"), "error"),
        (addf("^)?", "^"), "error"),
        (addf("attr-dict", "attr_dict"), "error"),
        (addf("^)?", "^)"), "error"),
        (addf("attr-dict", "attr-dict^"), "error"),
        (addf("type($result)", "type $result"), "error"),
        (addf("attr-dict", "params attr-dict"), "error"),
        (addf("$lhs", "ref($lhs)"), "error"),
        (addf("$lhs", "enum($lhs)"), "error"),
        (addf("attr-dict", "oilist(`a` $b) attr-dict"), "error"),
        (addf("attr-dict", "oilist(`a` (`b`) attr-dict"), "error"),
        (addf("attr-dict", "custom<Offsets($lhs) `>` attr-dict"), "error"),
        (addf("attr-dict", "custom<Ofsets>() attr-dict"), "error"),
        (addf("attr-dict", "custom<Nope>() attr-dict"), "error"),
        (addf("^)?", ")?"), "information"),
        (addf("$lhs", "$lhs^"), "information"),
        (addf("`,`", ","), "information"),
        (addf("$result", "$reslt"), "warning"),
        (with_type("operands", None), "error"),
        (with_type("results", ""), "error"),
        (with_type("operands", "<FloatLike>"), "error"),
        (with_type("operands", "Variadic<FloatLike"), "error"),
        (with_type("operands", "Variadic<FloatLike", position=1), "warning"),
        (with_type("attributes", "OptionalAttr<Flags{none|fast}"), "error"),
        (with_type("attributes", "Flags{none|fast"), "warning"),
        (with_type("attributes", "Flags{none|fast; separator}"), "error"),
        (with_type("traits", "AllTypesMatch<['lsh', 'result']>"), "warning"),
    ],
)
def test_formats_and_constraints(netron, entry, severity):
    assert severities([entry], "mlir", netron.folder) == ({severity} if severity else set())
    assert bool(thrown(open_with(netron, entry))) == (severity == "error")


def test_a_kind_that_netrons_own_file_has_is_a_warning_that_says_that_netron_throws(netron):
    entry = with_type("attributes", "OptionalAttr")
    [report] = reports(parse([entry], "mlir", netron.folder))
    assert (report.severity.label, "Netron throws" in report.message) == ("warning", True)
    assert thrown(open_with(netron, entry))


@pytest.mark.parametrize("name", [{}, {"name": ""}, {"name": None}])
def test_a_nameless_operand_gets_the_name_that_the_format_misses(netron, name):
    entry = addf()
    entry["operands"][0] = {**name, "type": entry["operands"][0]["type"]}
    assert "error" in severities([entry], "mlir", None)
    assert thrown(open_with(netron, entry))
    assert json.loads(fixed([entry], "mlir", unsafe=True)) == [addf()]
