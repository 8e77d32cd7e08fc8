"""Compares the entries that `--from-python` makes from real packages with Netron's own."""

import json
import os

import pytest

from metadata_ls.runtime.definitions.importing import import_definitions


def shipped(netron_dir, framework):
    return json.loads((netron_dir / f"{framework}-metadata.json").read_text(encoding="utf-8"))


def onnx_key(entry):
    return entry["module"], entry["name"], entry["version"]


def pairs(module, python, netron_dir):
    """Maps the key of each ONNX operator to our entry and Netron's, less what people added."""
    ours = {onnx_key(d.fields): d.fields for d in import_definitions(module, python, 120)}
    return {
        key: (ours[key], {k: v for k, v in entry.items() if k not in ("category", "examples")})
        for entry in shipped(netron_dir, "onnx")
        if (key := onnx_key(entry)) in ours
    }


def undescribed(entry):
    return json.loads(json.dumps(entry), object_hook=lambda fields: fields | {"description": ""})


def test_onnx_gives_netrons_entries(frameworks_python, netron_dir):
    paired = pairs("onnx", frameworks_python, netron_dir)
    assert len(paired) > 670
    assert {name for (_, name, _), (ours, netrons) in paired.items() if ours != netrons} == {
        # The installed onnx describes these operators in other words than Netron's file does.
        *("BlackmanWindow", "HammingWindow", "HannWindow"),
        # Netron's entries for these operators leave a data type as a plain number, and ours do not.
        *("Bernoulli", "BitCast", "Multinomial", "SequenceEmpty"),
        *("RandomNormalLike", "RandomUniform", "RandomUniformLike"),
        # The first version of this operator takes its target type as a string, which Netron's entry
        # nevertheless calls a DataType.
        "Cast",
    }


def test_onnxruntime_gives_netrons_entries(frameworks_python, netron_dir):
    paired = pairs("onnxruntime", frameworks_python, netron_dir)
    contributed = {key[1]: pair for key, pair in paired.items() if key[0] == "com.microsoft"}
    assert len(contributed) == 150
    # Netron's entry for this operator lacks the type DataType, which ours has.
    assert [name for name, (ours, netrons) in contributed.items() if ours != netrons] == [
        "DequantizeWithOrder"
    ]


def test_the_oldest_python_with_onnxruntime_alone(frameworks_python, netron_dir):
    if "OLDEST_PYTHON" not in os.environ:
        pytest.skip("needs OLDEST_PYTHON; see .ci/frameworks-test")
    paired = pairs("onnxruntime", os.environ["OLDEST_PYTHON"], netron_dir)
    for key in (("com.microsoft", "FusedGemm", 1), ("ai.onnx", "Softmax", 13)):
        ours, netrons = paired[key]
        # The onnxruntime release for the oldest Python was built without the operators'
        # descriptions.
        assert undescribed(ours) == undescribed(netrons)


def test_torch_gives_netrons_signatures(frameworks_python, netron_dir):
    ours = [d.fields["name"] for d in import_definitions("torch", frameworks_python, 300)]
    by_overload = {signature.partition("(")[0]: signature for signature in ours}
    netrons = [entry["name"] for entry in shipped(netron_dir, "pytorch")]
    shared = [name for name in netrons if name.partition("(")[0] in by_overload]
    assert len(shared) > 2000
    # Netron's file is from a later torch, in which these operators have another argument.
    assert {name.partition("::")[0] for name in set(shared) - set(ours)} == {"_c10d_functional"}
