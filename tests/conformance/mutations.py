"""A sound entry for each model, and the ways in which the sweep spoils it."""

import copy
import json
from typing import Any, NamedTuple

from tests.conformance.probing import entry_for, parameter_list, record

REMOVED = "(removed)"
ODD_VALUES = (None, 0, 5, True, False, "", "x", [], ["x"], {}, {"name": "x"}, REMOVED)
TYPES = (
    *("object", "object[]", "graph", "graph[]", "function", "function[]", "tensor", "tensor[]"),
    *("shape", "shape[]", "type", "type[]", "complex", "int32", "int32[]", "float32", "float32[]"),
    *("boolean", "string", "DataType", "Unheard", "int", "float", "bool"),
)
ALIASES = {"int32": "int", "int64": "long", "int32[]": "int[]", "boolean": "bool", "string": "str"}
OLD_KEYS = {"version": "since_version", "module": "domain", "identifier": "operator"}
MARKERS = ({"list": True}, {"option": "variadic"}, {"option": "optional"}, {"optional": True})


class Mutation(NamedTuple):
    path: tuple
    value: Any
    keeps_meaning: bool = False
    """A reader would still know what was meant."""

    def applied_to(self, entry):
        holder = [copy.deepcopy(entry)]
        *steps, last = (0, *self.path)
        owner = holder
        for step in steps:
            owner = owner[step]
        if self.value == REMOVED:
            del owner[last]
        else:
            owner[last] = copy.deepcopy(self.value)
        return holder


def sound_entry(netron, model):
    """With every kind of key, and defaults that are the model's values."""
    if model.id in ("gguf", "mlir", "pytorch-script", "pytorch-pnnx"):
        entry = next(one for one in netron.entries(model) if one["name"] == model.probe["name"])
        if model.id == "gguf":
            shown = [{"key": "attention.head_count", "name": name} for name in ("heads", "again")]
            # Only the blocks that the model has.
            graph = entry["graph"]
            graph["input"], graph["blocks"] = graph["input"][:1], graph["blocks"][:3]
            graph["blocks"][1]["attributes"] = shown
        return {**entry, "description": "Text."}
    changes = {name: _typed_default(model, value) for name, value in model.values.items()}
    entry = entry_for(model, changes, category="Layer", summary="Text.", description="Text.")
    entry.setdefault("inputs", [{"name": "x", "description": "Text."}, {"name": "weight"}])
    entry["outputs"] = [{"name": "y", "type": "Tensor"}, {"name": "z"}]
    entry[parameter_list(model)][0]["description"] = "Text."
    if model.enum:
        entry["attributes"][-1] |= {"type": model.enum[1], "visible": False}
    if model.id == "acuity":
        entry["constants"] = [{"name": "table"}]
    if model.id in ("onnx", "keras"):
        constraint = {"type_param_str": "T", "allowed_type_strs": ["a"], "description": "Text."}
        entry["type_constraints"] = [constraint]
        entry["outputs"][0]["type"] = "T"
        entry["examples"] = [{"summary": "Text.", "code": "x"}]
        entry["references"] = [{"description": "Text."}]
    return entry


def _typed_default(model, value):
    framework = record(model)
    name = {int: "int32", list: "int32[]", bool: "boolean", str: "string"}[type(value)]
    if framework.types.accepted_types and name not in framework.types.accepted_types:
        return {}
    if model.id == "nnabla" and isinstance(value, list):
        return {"type": "shape"}
    return {"type": name, "default": value}


def _places(value, path=()):
    """Every value with its path; of a list only the first two items, and the last."""
    yield path, value
    if isinstance(value, dict):
        for key, part in value.items():
            if key != "default":
                yield from _places(part, (*path, key))
    elif isinstance(value, list):
        for index in sorted({0, 1, len(value) - 1} & set(range(len(value)))):
            yield from _places(value[index], (*path, index))


def mutations(model, entry):
    for path, value in _places(entry):
        for odd in ODD_VALUES:
            # A gguf block that is renamed is no longer in the model.
            is_renamed = path[:1] == ("graph",) and path[-1] == "name" and odd == ["x"]
            if json.dumps(odd) != json.dumps(value) and not is_renamed:
                yield Mutation(path, odd)
        for other in _respellings(path, value):
            yield Mutation(path, other, keeps_meaning=True)
        # The fourth values of caffe2 and tf are 0 and a data type, which the viewer passes over.
        if len(path) == 2 and path[0] == parameter_list(model) and model.values and path[1] != 3:
            yield from (Mutation((*path, "type"), name) for name in TYPES)
            yield from (Mutation((*path, "default"), odd) for odd in ODD_VALUES[:-1])
        elif len(path) == 2 and path[0] in ("inputs", "outputs"):
            yield from (Mutation(path, {**value, **marker}) for marker in MARKERS)


def _respellings(path, value):
    key = path[-1] if path else None
    if isinstance(value, bool):
        yield from (str(value).lower(), int(value))
    elif isinstance(value, int):
        yield str(value)
    elif isinstance(value, str) and key in ("name", "type", "category", "module"):
        yield from (f"{value} ", f" {value}", f"{value}\u200b")
        # Where a name is only looked up, JavaScript takes ["a"] for "a".
        if key != "name" or path[0] in ("inputs", "outputs"):
            yield [value]
        if key == "category":
            yield value.lower()
        if key == "type" and value in ALIASES:
            yield ALIASES[value]
    elif isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        yield value[0]
    elif isinstance(value, dict):
        yield from _respelt_objects(path, value)


def _respelt_objects(path, value):
    for key in value:
        for other in (f"{key} ", *([OLD_KEYS[key]] if key in OLD_KEYS else ())):
            yield {other if one == key else one: part for one, part in value.items()}
    if "default" in value:
        yield {**value, "default": json.dumps(value["default"])}
    if value.keys() == {"name"} and path:
        yield value["name"]
    if "name" in value:
        for key in ("description", "unheard"):
            if key not in value:
                yield {**value, key: None}
    if not path:
        kept = {key: part for key, part in value.items() if key != "name"}
        yield {"name": value["name"], "schema": kept}
