"""`inspect --add` makes PyTorch and MLIR models open, as the real Netron then shows."""

import itertools
import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.conformance.models.binary import torchscript
from tests.conformance.models.encoding import archive

PYTORCH, MLIR = "pytorch-metadata.json", "mlir-metadata.json"
KNOWN_TO_PYTORCH = ("aten::add.Tensor(", "aten::cat(", "aten::relu(", "aten::reshape(")
KNOWN_DIALECTS = ("builtin", "func", "arith", "math")


class Folder:
    """Holds an edited file with a few of Netron's entries, and the models that are inspected."""

    def __init__(self, inspect, netron, path):
        self.inspect, self.netron, self.path = inspect, netron, path

    def start(self, name, prefixes, own=()):
        entries = json.loads((self.netron.folder / name).read_bytes())
        self.name = name
        self.original = [
            {key: value for key, value in entry.items() if key != "description"}
            for entry in entries
            if entry["name"].startswith(prefixes)
        ] + list(own)
        (self.path / name).write_text(json.dumps(self.original, indent=2))
        return self

    def model(self, name, content):
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.path / name

    def problems(self, *arguments):
        _, out, self.messages = self.inspect("--output-format", "json", *arguments)
        return [(row["operator"], row["problem"]) for row in json.loads(out)]

    def added(self):
        entries = json.loads((self.path / self.name).read_text())
        known = [entry["name"] for entry in self.original]
        return {entry["name"]: entry for entry in entries if entry["name"] not in known}

    def drawn(self, model):
        """Spells each node of the model as `operator(input=value, ...) -> outputs`."""
        opened = self.netron.driver.open(model, {self.name: (self.path / self.name).read_text()})
        assert opened.error is None
        return [
            f"{node.identifier}({', '.join(map(spelt, node.inputs + node.attributes))})"
            f" -> {' '.join(name for slot in node.outputs for name in slot.connections)}"
            for node in opened.nodes
        ]


def spelt(slot):
    return f"{slot.name}={slot.text if slot.connections is None else ' '.join(slot.connections)}"


@pytest.fixture
def pytorch(inspect, netron, tmp_path):
    return Folder(inspect, netron, tmp_path).start(PYTORCH, KNOWN_TO_PYTORCH)


@pytest.fixture
def mlir(inspect, netron, tmp_path):
    return Folder(inspect, netron, tmp_path).start(MLIR, tuple(f"{d}." for d in KNOWN_DIALECTS))


def test_all_of_torchscripts_missing_operators_are_named_and_added_in_one_run(pytorch):
    model = pytorch.model(
        "net.pt",
        torchscript(
            "a, b = torch.cummin(x, 1)",
            'c = ops.mine.blend(a, b, 0.5, mode="fast")',
            "d = torch.hypot(c, x)",
            "return torch.softmax(d, 1)",
        ),
    )
    operators = ["aten::cummin", "aten::hypot", "aten::softmax.int", "mine::blend"]
    assert pytorch.problems(model) == [(operator, "load-error") for operator in operators]
    left = pytorch.problems("--add", model)
    assert "from the model's call (a guess)" in pytorch.messages
    assert "from Netron's own file" in pytorch.messages
    assert [node.rpartition(" -> ")[0] for node in pytorch.drawn(model)] == [
        "aten::cummin(arg0=%x.1, arg1=1)",
        "mine::blend(arg0=%a.1, arg1=%b.1, arg2=0.5, mode=fast)",
        "aten::hypot(arg0=%c.1, arg1=%x.1)",
        "aten::softmax(self=%d.1, dim=1, dtype=)",
    ]
    assert ("aten::hypot", "unnamed-input") in left
    text = (pytorch.path / PYTORCH).read_text()
    assert pytorch.problems("--add", model) == left
    assert (pytorch.path / PYTORCH).read_text() == text


@pytest.mark.parametrize(
    ("use", "result"),
    [
        ("torch.cat(r)", "Tensor[]"),
        ("torch.relu(r[0])", "Tensor[]"),
        ("torch.reshape(x, [r, -1])", "int"),
        ("torch.relu(r)", "Tensor"),
    ],
)
def test_the_type_of_a_result_is_the_one_that_fits_its_use(use, result, pytorch):
    model = pytorch.model("net.pt", torchscript("r = ops.mine.make(x)", f"return {use}"))
    pytorch.problems("--add", model)
    guesses = [name for name in pytorch.added() if ".guessed" in name]
    assert guesses == [f"mine::make.guessed(Tensor arg0) -> {result}"]


def test_a_call_that_no_overload_takes_gets_one_more(pytorch):
    model = pytorch.model("net.pt", torchscript("return torch.relu(x, 6., True)"))
    pytorch.problems("--add", model)
    assert pytorch.drawn(model)[0].startswith("aten::relu(arg0=%x.1, arg1=6, arg2=true)")


def test_an_overload_is_missing_where_netron_would_turn_a_tensor_into_a_number(pytorch):
    entries = [{"name": "mine::twice.float(float a) -> float"}]
    pytorch.start(PYTORCH, ("aten::FloatImplicit(",), entries)
    model = pytorch.model("net.pt", torchscript("return ops.mine.twice(x)"))
    pytorch.problems("--add", model)
    assert list(pytorch.added()) == ["mine::twice.guessed(Tensor arg0) -> Tensor"]


def test_a_guess_keeps_its_result_type_for_a_call_with_other_arguments(pytorch):
    lines = ("a = ops.mine.count(x)", "y = torch.reshape(x, [a])", "b = ops.mine.count(y, 1)")
    model = pytorch.model("net.pt", torchscript(*lines, "return torch.reshape(y, [b])"))
    pytorch.problems("--add", model)
    assert [name.rpartition(" ")[2] for name in pytorch.added() if "count" in name] == ["int"] * 2


def test_a_result_type_gains_nothing_from_conversions_that_it_makes_netron_insert(pytorch):
    pytorch.start(PYTORCH, ("aten::mul.", "aten::Int.", "aten::relu("))
    lines = ("a = ops.mine.make(x)", "b = torch.mul(x, a)", "return torch.relu(b, 2)")
    model = pytorch.model("net.pt", torchscript(*lines))
    pytorch.problems("--add", model)
    assert "mine::make.guessed(Tensor arg0) -> Tensor" in pytorch.added()
    assert len(pytorch.drawn(model)) == 3


def test_an_own_operator_gets_no_category_from_other_frameworks(pytorch):
    model = pytorch.model("net.pt", torchscript("return ops.mylib.scale(x)"))
    assert ("mylib::scale", "no-category") in pytorch.problems("--add", model)
    assert [list(entry) for entry in pytorch.added().values()] == [["name"]]


def test_an_in_place_call_is_drawn_only_if_its_result_is_used_as_with_netrons_own(pytorch):
    pytorch.start(PYTORCH, ("aten::relu_(",))
    unused = ("ops.mine.clear(x)", "_0 = torch.relu_(x)")
    model = pytorch.model("net.pt", torchscript(*unused, "return ops.mine.wipe_(x)"))
    pytorch.problems("--add", model)
    assert [node.partition("(")[0] for node in pytorch.drawn(model)] == ["mine::wipe_"]


def test_a_search_that_runs_out_of_time_keeps_what_it_found_and_goes_on_later(pytorch, monkeypatch):
    # The clock is faked, so that two runs of Netron use up the time limit.
    clock = SimpleNamespace(monotonic=itertools.count(step=100).__next__)
    monkeypatch.setattr("metadata_ls.runtime.driver.time", clock)
    steps = (f"x = torch.cat(ops.mine.{name}(x))" for name in ("first", "second"))
    model = pytorch.model("net.pt", torchscript(*steps, "return x"))
    _, out, _ = pytorch.inspect("--add", model)
    assert "mine::second" in out and "reached the time limit" in out
    assert list(pytorch.added()) == ["mine::first.guessed(Tensor arg0) -> Tensor[]"]
    pytorch.problems("--add", model)
    assert len(pytorch.drawn(model)) == 4


def test_a_guess_with_which_netron_gets_no_further_is_not_written(pytorch):
    model = pytorch.model("net.pt", torchscript("y = torch.hypot(x, x)", "return undefined"))
    assert pytorch.problems("--add", model) == [("aten::hypot", "load-error")]
    assert pytorch.added() == {}


def exported(*calls):
    """Writes an exported program of calls, each given as its target, arguments and result."""

    def tensor(name):
        return {"as_tensor": {"name": name}}

    def passed(name, value):
        argument = tensor(value) if isinstance(value, str) else {"as_float": value}
        return {"name": name, "arg": argument, "kind": 1}

    nodes = [
        {
            "target": f"torch.ops.{target}",
            "inputs": [passed(*argument) for argument in arguments.items()],
            "outputs": [tensor(result)],
            "metadata": {},
        }
        for target, arguments, result in calls
    ]
    values = ("tensor_values", "sym_int_values", "sym_bool_values", "custom_obj_values")
    graph = {"inputs": [tensor("x")], "nodes": nodes, "outputs": nodes[-1]["outputs"]}
    signature = {
        "input_specs": [{"user_input": {"arg": tensor("x")}}],
        "output_specs": [{"user_output": {"arg": nodes[-1]["outputs"][0]}}],
    }
    module = {"graph": graph | {key: {} for key in values}, "signature": signature}
    program = {
        "graph_module": module | {"module_call_graph": []},
        "opset_version": {"aten": 10},
        "range_constraints": {},
        "schema_version": {"major": 8, "minor": 2},
    }
    return archive({"serialized_exported_program.json": json.dumps(program), "version": "8.2"})


def test_exported_programs_get_signatures_with_their_own_names_that_serve_them_all(pytorch):
    first = exported(
        ("aten.hypot.default", {"self": "x", "other": "x"}, "a"),
        ("mine.warp.default", {"image": "a"}, "b"),
    )
    second = exported(
        ("mine.warp.default", {"image": "x", "angle": 0.5}, "a"),
        ("mine.blur.fast", {"image": "a"}, "b"),
    )
    models = [pytorch.model("first.pt2", first), pytorch.model("second.pt2", second)]
    assert pytorch.problems(models[1]) == [
        ("mine::blur.fast", "no-entry"),
        ("mine::warp", "no-entry"),
    ]
    pytorch.problems("--add", *models)
    assert set(pytorch.added()) == {
        "aten::hypot(Tensor self, Tensor other) -> Tensor",
        "mine::blur.fast(Tensor image) -> Tensor",
        "mine::warp(Tensor image, float? angle=None) -> Tensor",
    }
    assert pytorch.drawn(models[1]) == [
        "mine::warp(image=x, angle=0.5) -> a",
        "mine::blur.fast(image=a) -> b",
    ]


def test_a_guess_from_torchscript_costs_a_later_export_no_connection(pytorch):
    pytorch.problems("--add", pytorch.model("net.pt", torchscript("return torch.hypot(x, x)")))
    call = ("aten.hypot.default", {"self": "x", "other": "x"}, "a")
    model = pytorch.model("net.pt2", exported(call))
    pytorch.problems("--add", model)
    assert pytorch.drawn(model) == ["aten::hypot(self=x, other=x) -> a"]


def test_an_argument_that_an_earlier_guess_lacks_is_reported(pytorch):
    first = exported(("mine.warp.default", {"image": "x"}, "a"))
    pytorch.problems("--add", pytorch.model("first.pt2", first))
    second = exported(("mine.warp.default", {"image": "x", "angle": 0.5}, "a"))
    _, out, _ = pytorch.inspect(pytorch.model("second.pt2", second))
    assert 'The model passes "angle", which Netron leaves out' in out


def test_an_executorch_kernel_writes_into_its_last_argument(pytorch):
    model = Path(__file__).with_name("models") / "files" / "acme.pte"
    pytorch.problems("--add", model)
    assert "acme_npu::minimum.out(arg0=0, arg1=1) -> 2" in pytorch.drawn(model)


OWN_OPERATORS = """
import torch
library = torch.library.Library("mine", "DEF")
library.define("pair(Tensor image, float gain=1.) -> (Tensor low, Tensor high)")
library.impl("pair", lambda x, gain=1.0: (x * gain, x + 1), "CompositeExplicitAutograd")

class Net(torch.nn.Module):
    def forward(self, x):
        low, high = torch.ops.mine.pair(x, 2.0)
        return torch.copysign(low, high)

if __name__ == "__main__":
    torch.jit.script(Net()).save("net.pt")
    torch.export.save(torch.export.export(Net(), (torch.ones(2),)), "net.pt2")
"""


def test_real_models_open_by_their_calls_and_by_definitions(pytorch, frameworks_python):
    source = pytorch.model("mine.py", OWN_OPERATORS)
    subprocess.run([frameworks_python, source], cwd=pytorch.path, check=True)
    script, export = pytorch.path / "net.pt", pytorch.path / "net.pt2"
    pytorch.problems("--add", export)
    assert pytorch.drawn(export) == [
        "mine::pair(image=x, gain=2) -> getitem getitem_1",
        "aten::copysign.Tensor(self=getitem, other=getitem_1) -> copysign",
    ]
    pytorch.start(PYTORCH, KNOWN_TO_PYTORCH)
    pytorch.problems("--add", "--from-python", "mine", "--python", frameworks_python, script)
    assert set(pytorch.added()) == {
        "aten::copysign.Tensor(Tensor self, Tensor other) -> Tensor",
        "mine::pair(Tensor image, float gain=1.) -> (Tensor low, Tensor high)",
    }


def function(*statements):
    head = "func.func @main(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {"
    body = [f"  {line}".replace("TYPE", "tensor<4xf32>") for line in statements]
    return "\n".join([head, *body, "  return %r : tensor<4xf32>", "}", ""])


@pytest.mark.parametrize(
    ("statement", "node"),
    [
        ("%r = math.novel %a : TYPE", "math.novel(operand=%a) -> %r"),
        ("%r = arith.novel %a, %b : TYPE", "arith.novel(lhs=%a, rhs=%b) -> %r"),
        (
            "%r = tosa.novel %a, %b, %a, %b {level = 2 : i32} : (TYPE, TYPE, TYPE, TYPE) -> TYPE",
            "tosa.novel(operand0=%a, operand1=%b, operand2=%a, operand3=%b, level=2) -> %r",
        ),
        (
            "%r = stablehlo.novel %a, steps = 3 : (TYPE) -> TYPE",
            "stablehlo.novel(operand0=%a, steps=3) -> %r",
        ),
        (
            "%r = stablehlo.novel %a, dims = [0] : (TYPE) -> TYPE",
            "stablehlo.novel(operand0=%a, dims=0) -> %r",
        ),
        (
            "%r = math.novel into(%a, %b : TYPE, TYPE) : TYPE",
            "math.novel(operand0=%a %b) -> %r",
        ),
        (
            "%r = linalg.novel ins(%a : TYPE) outs(%b : TYPE) -> TYPE",
            "linalg.novel(inputs=%a, outputs=%b, operandSegmentSizes=1, 1) -> %r",
        ),
        (
            "%r = linalg.novel axis(2) ins(%a : TYPE) outs(%b : TYPE) -> TYPE",
            "linalg.novel(operand0=%a, operand1=%b, axis=2, operandSegmentSizes=1, 1) -> %r",
        ),
        (
            "%r = math.novel {level = 2} %a onto %b -> (TYPE)",
            "math.novel(operand0=%a, operand1=%b, level=2) -> %r",
        ),
        (
            "%r = math.novel %a [0:4] : TYPE",
            "math.novel(operand0=%a, attribute0=0, attribute1=4) -> %r",
        ),
        (
            '%r = "arith.novel"(%a, %b) : (TYPE, TYPE) -> TYPE',
            "arith.novel(lhs=%a, rhs=%b) -> %r",
        ),
    ],
)
def test_a_new_operator_of_a_known_dialect_is_drawn_as_it_is_written(statement, node, mlir):
    model = mlir.model("net.mlir", function(statement))
    mlir.problems("--add", model)
    assert mlir.drawn(model) == [node]
    [entry] = mlir.added().values()
    assert not entry.keys() & {"summary", "description"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_all_new_operators_of_an_mlir_model_are_named_and_added_in_one_run(line_end, mlir):
    text = function(
        "%c = math.first %a : TYPE",
        "%d = arith.second FAST, %c, %b : TYPE",
        "%e = math.third %d : TYPE",
        "%r = arith.second EXACT, %e, %b : TYPE",
    )
    model = mlir.model("net.mlir", text.replace("\n", line_end))
    operators = ["arith.second", "math.first", "math.third"]
    assert mlir.problems(model) == [(operator, "load-error") for operator in operators]
    assert ("arith.second", "unnamed-input") in mlir.problems("--add", model)
    assert mlir.drawn(model)[1::2] == [
        "arith.second(operand0=%c, operand1=%b, attribute0=FAST) -> %d",
        "arith.second(operand0=%e, operand1=%b, attribute0=EXACT) -> %r",
    ]


@pytest.mark.parametrize(
    ("statement", "members"),
    [
        (
            "stablehlo.novel_conv(%a, %b) dims = [b, f]x[i, o]->[b, f], window = {stride = [1]}"
            " {groups = 1 : i64} : (TYPE, TYPE) -> TYPE",
            ["(operand0=%a %b, dims=", "window=", "groups=1"],
        ),
        ("math.novel %a at [%b, 1] : TYPE", ["(operand0=%a, operand1=%b"]),
        ("math.novel %a with %b : TYPE { %c = math.absf %a : TYPE }", ["operand1=%b"]),
    ],
)
def test_layouts_mixed_lists_and_regions_are_read(statement, members, mlir):
    model = mlir.model("net.mlir", function(f"%r = {statement}"))
    mlir.problems("--add", model)
    [node] = [node for node in mlir.drawn(model) if "novel" in node]
    assert [member for member in members if member not in node] == []


def test_a_new_constant_and_a_new_branch_are_read(mlir):
    lines = ("%c = math.fixed dense<1.0> : TYPE", "math.jump ^end(%c : TYPE)", "^end(%r: TYPE):")
    model = mlir.model("net.mlir", function(*lines))
    mlir.problems("--add", model)
    assert mlir.drawn(model)[1] == "math.jump() -> "


def test_an_operator_that_no_format_reads_is_named_and_gets_no_entry(mlir):
    text = function("%c = math.first %a : TYPE", "%r = math.odd %c ? ? : TYPE")
    assert ("math.odd", "load-error") in mlir.problems("--add", mlir.model("net.mlir", text))
    assert list(mlir.added()) == ["math.first"]
