"""`fill` and `inspect` with `--from-python`."""

import json
import os
import socket
import subprocess
import sys

import pytest

from tests.conformance.models.binary import onnx_model, onnx_node

ONNX, PYTORCH = "onnx-metadata.json", "pytorch-metadata.json"
RELU = {"name": "aten::relu(Tensor self) -> Tensor"}

ONNX_OPERATORS = """
from onnx import defs, helper

Schema = defs.OpSchema
Slot, Option = Schema.FormalParameter, Schema.FormalParameterOption

def register(version, inputs):
    defs.register_schema(Schema(
        "Blend", "com.acme", version, "Blends tensors.",
        inputs=inputs,
        outputs=[Slot("mixture", "T")],
        type_constraints=[("T", ["tensor(float)"], "Any float.")],
        attributes=[
            Schema.Attribute("axis", helper.make_attribute("axis", 0), "Along this."),
            Schema.Attribute("gain", helper.make_attribute("gain", 0.1)),
            Schema.Attribute("shift", helper.make_attribute("shift", -2)),
        ],
    ))

register(1, [Slot("old", "T")])
register(3, [
    Slot("mask", "T", "Where to blend.", param_option=Option.Optional),
    Slot("layers", "T", param_option=Option.Variadic),
])
"""
BLEND = {
    "name": "Blend",
    "module": "com.acme",
    "version": 3,
    "description": "Blends tensors.",
    "attributes": [
        {"name": "axis", "type": "int64", "required": False, "default": 0}
        | {"description": "Along this."},
        {"name": "gain", "type": "float32", "required": False, "default": 0.10000000149011612},
        {"name": "shift", "type": "int64", "required": False, "default": -2},
    ],
    "inputs": [
        {"name": "mask", "type": "T", "option": "optional", "description": "Where to blend."},
        {"name": "layers", "type": "T", "list": True},
    ],
    "outputs": [{"name": "mixture", "type": "T"}],
    "min_input": 2,
    "max_input": 2**31 - 1,
    "inputs_range": "2 - &#8734;",
    "min_output": 1,
    "max_output": 1,
    "type_constraints": [
        {"description": "Any float.", "type_param_str": "T", "allowed_type_strs": ["tensor(float)"]}
    ],
}
# The second import makes torch register operators too, which are not the module's.
TORCH_OPERATORS = """
import torch
import torch.ao.quantization.fx._decomposed

torch.library.define("mylib::dim", "(Tensor x, int n) -> Tensor")

@torch.library.custom_op("mylib::swirl", mutates_args=())
def swirl(x: torch.Tensor, factor: float = 2.0) -> torch.Tensor:
    return x * factor
"""


def entries(path):
    return json.loads(path.read_text(encoding="utf-8"))


def refusal(run, write, *arguments, python=sys.executable):
    """Runs `fill`, which must fail with one line and write nothing. Returns that line."""
    path = write(ONNX, "[]")
    before = sorted(os.listdir())
    code, out, err = run("fill", "--python", python, *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1), err
    assert (path.read_text(), sorted(os.listdir())) == ("[]", before)
    return err


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import no_such_package", f"{sys.executable} has no module no_such_package; install it"),
        ("\nraise ValueError('no\\nGPU')", "my_ops.py:2 with ValueError: no GPU"),
        ("def (", "SyntaxError: invalid syntax (my_ops.py, line 1)"),
        ("input()", "my_ops.py:1 with EOFError"),
        ("import sys; sys.exit()", "called exit(0) at "),
        ("import os; os._exit(0)", "with status 0"),
        ("import os; os.write(2, b'no memory'); os._exit(9)", "with status 9: no memory"),
        ("print('Loading\\nkernels')", 'printed "Loading kernels"; it must be quiet'),
        ("while True: print('more' * 1000)", 'printed without end: "moremore'),
        ("import warnings; warnings.warn('old')", "imports none of onnx, onnxruntime and torch"),
        ("import threading; threading.Timer(600, print).start()", "imports none of"),
        ("import argparse; argparse.ArgumentParser().parse_args()", "imports none of"),
    ],
)
def test_a_module_that_gives_no_definitions(run, write, source, words):
    write("my_ops.py", source)
    assert words in refusal(run, write, "--from-python", "my_ops")


def test_a_module_may_be_named_by_its_file(run, write):
    write("ops/helper.py", "raise KeyError('found')")
    write("ops/my_ops.py", "import helper")
    assert "KeyError: 'found'" in refusal(run, write, "--from-python", "ops/my_ops.py")


def test_a_module_that_hangs_is_ended_with_its_children(run, write):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        child = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        write(
            "my_ops.py",
            f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])",
        )
        line = refusal(run, write, "--from-python", "my_ops", "--time-limit", "3")
        assert "took longer than the limit of 3 s; --time-limit" in line
        with server.accept()[0] as connection:
            connection.settimeout(30)
            assert connection.recv(1) == b""


def test_flags_that_name_nothing(run, write):
    assert "has no module my_ops" in refusal(run, write, "--from-python", "my_ops")
    assert "--python needs --from-python" in refusal(run, write)
    line = refusal(run, write, "--from-python", "onnx", python="no-such-python")
    assert "--python no-such-python is neither a program nor" in line


def test_own_onnx_operators(run, check, write, frameworks_python):
    write("my_ops.py", ONNX_OPERATORS)
    # Netron has a file of this name beside its metadata.
    write("onnx.py", "raise ImportError")
    written = {"name": "Blend", "module": "com.acme", "version": 1, "description": "Mine."}
    relu = {"name": "Relu", "module": "ai.onnx", "version": 14}
    path, other = write(ONNX, [written, relu]), write("caffe-metadata.json", [{"name": "ReLU"}])
    flags = ("--from-python", "my_ops", "--python", frameworks_python)
    code, out, err = run("fill", *flags)
    assert code == 0 and "from the definitions of my_ops" in out + err
    first, third, last = entries(path)
    assert (first["description"], first["inputs"]) == ("Mine.", [{"name": "old", "type": "T"}])
    assert (third, last, entries(other)) == (BLEND, relu, [{"name": "ReLU"}])
    assert check(ONNX).codes == []
    assert run("fill", "--check", *flags).code == 0


def test_nothing_is_added_beyond_what_a_definition_says(run, write, frameworks_python):
    """Other frameworks' Conv has weights, and this operator's version 9 may be anything."""
    source = ONNX_OPERATORS.replace('"Blend"', '"Conv"').replace('"old"', '"input"')
    write("my_ops.py", source)
    later = {"name": "Conv", "module": "com.acme", "version": 9}
    path = write(ONNX, [later])
    assert run("fill", "--from-python", "my_ops", "--python", frameworks_python).code == 0
    first, _, last = entries(path)
    assert (first["inputs"], last) == ([{"name": "input", "type": "T"}], later)


def test_own_torch_operators_come_without_the_frameworks(
    run, check, write, frameworks_python, netron
):
    write("my_ops.py", TORCH_OPERATORS)
    outdated = {"name": "mylib::dim(Tensor x) -> Tensor"}
    path = write(PYTORCH, [RELU, outdated])
    code, out, _ = run("fill", "--from-python", "my_ops", "--python", frameworks_python)
    assert code == 0 and "from the definitions of my_ops" in out
    assert 'but is "mylib::dim(Tensor x, int n) -> Tensor"' in out
    assert entries(path) == [
        RELU,
        outdated,
        {"name": "mylib::swirl(Tensor x, float factor=2.) -> Tensor"},
    ]
    assert check(PYTORCH).codes == []
    model = path.with_name("net.pt")
    traced = "torch.jit.trace(lambda x: swirl(x, 3.0), torch.ones(2))"
    script = f"from my_ops import *; {traced}.save('net.pt')"
    subprocess.run([frameworks_python, "-c", script], check=True)
    assert netron.driver.open(model, {}).error
    drawn = netron.driver.open(model, {PYTORCH: path.read_text()}).nodes[-1]
    assert (drawn.type_name, [slot.name for slot in drawn.inputs]) == ("swirl", ["x", "factor"])


def test_only_chooses_among_the_frameworks_operators(run, check, write, frameworks_python):
    write("my_ops.py", "import onnxruntime")
    flags = ("--from-python", "my_ops")
    assert "no operator of its own" in refusal(run, write, *flags, python=frameworks_python)
    line = refusal(run, write, *flags, "--only", "com.acme::*", python=frameworks_python)
    assert "com.acme::*" in line
    path = write(ONNX, "[]")
    assert (
        run("fill", *flags, "--python", frameworks_python, "--only", "com.microsoft::*").code == 0
    )
    assert [entry["module"] for entry in entries(path)] == ["com.microsoft"] * 150
    assert check(ONNX).code == 0


def test_definitions_that_fit_no_file(run, write, frameworks_python):
    write(PYTORCH, [RELU])
    code, _, err = run("fill", "--from-python", "onnxruntime", "--python", frameworks_python)
    assert code == 2 and f"the definitions of onnxruntime are for {ONNX}" in err


def test_inspect_adds_the_version_that_the_model_imports(run, write, frameworks_python, netron):
    write("my_ops.py", ONNX_OPERATORS)
    node = onnx_node("Blend", "baa", "c", "com.acme", axis=1, gain=0.5)
    model = write("net.onnx", onnx_model([node], {"": 17, "com.acme": 4}))
    path = write(ONNX, "[]")
    run("inspect", "--add", "net.onnx", "--from-python", "my_ops", "--python", frameworks_python)
    assert entries(path) == [BLEND]
    (drawn,) = netron.driver.open(model, {ONNX: path.read_text()}, views=True).nodes
    slots = [(slot.name, len(slot.connections)) for slot in (*drawn.inputs, *drawn.outputs)]
    assert slots == [("mask", 1), ("layers", 2), ("mixture", 1)]
    assert "Blends tensors." in "".join(drawn.documentation.lines)
