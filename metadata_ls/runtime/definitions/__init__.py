"""Reads operators' definitions from onnx, onnxruntime or torch, for `--from-python`.

These packages are never imported here. `importing.py` runs `child.py` in the user's interpreter,
and turns its answer into the `Definitions` that the drafter looks entries up in.
"""
