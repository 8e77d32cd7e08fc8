"""Reads operators' definitions from onnx, onnxruntime or torch, for `--from-python`.

Those packages are never imported into our own process. `importing.py` runs `child.py` in the user's
interpreter, and turns its answer into the `Definitions` from which entries are proposed.
"""
