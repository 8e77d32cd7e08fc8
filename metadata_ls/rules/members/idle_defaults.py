"""Reports defaults that fit their type, but that the loader never finds equal to a value."""

from collections.abc import Iterator
from typing import Any

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.hiding import Idle, nearest_float32, why_idle
from metadata_ls.netron.behaviour.types import SCALARS, item_type, unaliased
from metadata_ls.netron.behaviour.values import fits
from metadata_ls.netron.frameworks.choices import Defaults, Looseness
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.rules.shared.fixes import change_to
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import shown


def _entry(default: str) -> str:
    return f"""[
  {{
    "name": "LeakyRelu",
    "module": "ai.onnx",
    "version": 16,
    "attributes": [{{ "name": "alpha", "type": "float32", "default": {default} }}]
  }}
]"""


IDLE_DEFAULT = Rule(
    "idle-default",
    Severity.WARNING,
    "The default fits its type, but can never equal a model's value, so it hides nothing.",
    """Netron hides an attribute whose value equals its default. A default such as `0.01` differs
    from the 32-bit float that a model stores, so the attribute stays on the node; the fix writes
    the exact 32-bit value. The other cases are limits of a loader, which the file cannot fix, so
    the default is only documentation. They are information for nnabla's `int64` and caffe2's
    strings and floats, and hints for lists in some loaders and for zeros in caffe2.""",
    bad=_entry("0.01"),
    good=_entry("0.009999999776482582"),
    framework="onnx",
)

_SEVERITIES = {Idle.TYPE: Severity.INFORMATION, Idle.LIST: Severity.HINT, Idle.ZERO: Severity.HINT}


def check_idle_defaults(subject: Subject) -> Iterator[Finding]:
    framework = subject.framework
    if framework.drawing.defaults is Defaults.INVERTED:
        # This loader compares the wrong way round: it hides values that differ from the default. A
        # default that never matches therefore still hides the attribute.
        return
    for attribute in subject.parameters:
        if "default" not in attribute.fields or not (reason := why_idle(framework, attribute)):
            continue
        default, name = attribute.fields["default"], unaliased(framework, attribute.type)
        if _is_plain(framework, name, default) and subject.loader.is_recent:
            yield _idle(attribute.path("default"), default, reason)


def _is_plain(framework: Framework, name: str, default: Any) -> bool:
    """True if the default is a plain value of its type, not an explanatory text or an object."""
    is_note = (
        isinstance(default, str) and Looseness.TEXT_FOR_ANYTHING in framework.drawing.loose_defaults
    )
    if is_note or isinstance(default, dict):
        return False
    return not name or (item_type(name) in SCALARS and fits(framework, name, default))


def _idle(path: JsonPath, default: Any, reason: Idle) -> Finding:
    lead = f"The default {shown(default)} hides nothing: {reason.value}."
    cause = f"The default hides nothing: {reason.value}."
    if reason is Idle.PRECISION:
        right = nearest_float32(default)
        fixes = [change_to(path, right, safe=True)]
        return Finding(IDLE_DEFAULT, at(*path), f"{lead} Write {right}.", fixes, cause=cause)
    message = f"{lead} It is only a record."
    return Finding(IDLE_DEFAULT, at(*path), message, (), _SEVERITIES[reason], cause=cause)
