"""Reports defaults that do not fit their attribute's type or enum, and so never equal its value."""

import json
import re
from collections.abc import Iterator
from typing import Any

from metadata_ls.checker.rule import Finding, Fix, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.hiding import Idle
from metadata_ls.netron.behaviour.types import SCALARS, item_type, unaliased
from metadata_ls.netron.behaviour.values import fits
from metadata_ls.netron.frameworks.choices import Defaults, EnumDefault, Looseness
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader import DeclaredType, Loader
from metadata_ls.netron.operator import Member
from metadata_ls.rules.shared.fixes import change_to, did_you_mean, guess, remove_key
from metadata_ls.rules.shared.throws import throws
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_finite, is_number
from metadata_ls.text.display import listed, shown
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.spelling import nearest


def _entry(type_name: str, default: str) -> str:
    attribute = f'{{ "name": "mode", "type": "{type_name}", "default": {default} }}'
    return f'[\n  {{ "name": "Pool", "attributes": [{attribute}] }}\n]'


DEFAULT_TYPE_MISMATCH = Rule(
    "default-type-mismatch",
    Severity.WARNING,
    "The default does not fit the attribute's type.",
    """Netron hides an attribute whose value equals its default. A default of the wrong type never
    equals the value, so the attribute is always shown. The finding is an error if Netron throws: on
    a `null` default in caffe2, ncnn, tengine and tnn, and on an object of an unknown kind in tf. It
    is only information if the loader does not compare the default anyway. Forms that Netron's own
    scripts generate are accepted for their framework, such as `0` for a list in tflite and Python
    expressions in nnabla.""",
    bad=_entry("boolean", '"True"'),
    good=_entry("boolean", "true"),
)
BAD_ENUM_DEFAULT = Rule(
    "bad-enum-default",
    Severity.WARNING,
    "The default is not a value of the enum, or is a name where a number belongs or vice versa.",
    """Netron hides an attribute whose value equals its default. tflite, circle, cntk and coreml
    compare the default with the name of the enum's value, and caffe with its number. This rule
    needs the framework's loader or schema script beside the file.""",
    bad=_entry("PoolKind", '"Median"'),
    good=_entry("PoolKind", '"Mean"'),
    framework="cntk",
    beside={"cntk.js": "const cntk = {};\n\ncntk.PoolKind = {\n    0: 'Max',\n    1: 'Mean'\n};\n"},
)

_ONLY_MISLEADS = "and misleads, although this loader does not compare defaults"
_OBJECT_TAGS = ("type", "shape", "tensor")
_STRING_OR_PARENTHESIS = lazy_pattern(r'"(?:[^"\\]|\\.)*"|[()]')


def check_defaults(subject: Subject) -> Iterator[Finding]:
    framework = subject.framework
    # Older PyTorch files list an operator's arguments, with their defaults, under `inputs`.
    inputs = subject.body.members("inputs") if framework.members.inputs_by_name else []
    for attribute in subject.attributes + inputs:
        if "default" not in attribute.fields:
            continue
        default = attribute.fields["default"]
        name = subject.file.language.usual_type(attribute.type)
        if default is None:
            # A loader that throws on a null default does not get that far if the attribute has
            # `"visible": false`.
            if (
                framework.drawing.null_default_throws
                and attribute.fields.get("visible") is not False
            ):
                yield _throwing_null(subject, attribute.path("default"))
            continue
        if isinstance(default, dict | list) and _has_tagged_objects(framework):
            yield from _check_tags(subject, attribute.path("default"), default)
            if isinstance(default, dict):
                continue
        if name not in SCALARS:
            name = unaliased(framework, name)
        if item_type(name) in SCALARS:
            # If the type is a list but the default is one number, the type is probably what is
            # wrong. If the loader throws on that, the rejected-type rule reports it instead.
            is_rejected = name.endswith("[]") and name in framework.types.converting_types
            if not fits(framework, name, default) and not (is_rejected and is_number(default)):
                yield _mismatch(subject.loader, attribute, name, default)
        elif name and (declared := (subject.loader.types or {}).get(item_type(name))):
            if not subject.loader.is_recent and subject.loader.converts(name):
                # This old loader has its own code to name the enum's values, so we cannot tell
                # which form of the default it compares.
                continue
            path = attribute.path("default")
            if not name.endswith("[]"):
                yield from _check_enum_default(
                    framework, path, declared, default, framework.drawing.enum_default
                )
            elif isinstance(default, list | str):
                # Netron does not turn the numbers in a list into enum names, so the items of a list
                # default are accepted as names or as numbers.
                for place, item in _items(path, default):
                    yield from _check_enum_default(
                        framework, place, declared, item, EnumDefault.EITHER
                    )


def _items(path: JsonPath, default: Any) -> list[tuple[JsonPath, Any]]:
    if isinstance(default, list):
        return [((*path, index), item) for index, item in enumerate(default)]
    return [(path, default)]


def _has_tagged_objects(framework: Framework) -> bool:
    return Looseness.TAGGED_OBJECTS in framework.drawing.loose_defaults


def _throwing_null(subject: Subject, path: JsonPath) -> Finding:
    words, severity = throws(subject)
    message = f"{words} on a null default as soon as the attribute has a value. Remove the default."
    fixes = [remove_key(path, safe=True)]
    return Finding(DEFAULT_TYPE_MISMATCH, at(*path), message, fixes, severity)


def _check_tags(subject: Subject, path: JsonPath, default: Any) -> Iterator[Finding]:
    """Reports object defaults that tf.js throws on, because their `type` is not one it knows."""
    for place, item in _items(path, default):
        if isinstance(item, dict) and item.get("type") not in _OBJECT_TAGS:
            words, severity = throws(subject)
            tags = listed([shown(tag) for tag in _OBJECT_TAGS], "or")
            message = f'{words} on this default. Give it a "value" and a "type" of {tags}.'
            yield Finding(DEFAULT_TYPE_MISMATCH, at(*place), message, severity=severity)


def _mismatch(loader: Loader, attribute: Member, name: str, default: Any) -> Finding:
    framework = loader.framework
    fixes = _repairs(framework, attribute, name, default)
    effect, severity = "so it never equals the value and hides nothing", None
    if loader.default_comparison == "==" and _may_be_coerced(name, default):
        effect = "and can only match because this loader compares loosely"
        severity = Severity.INFORMATION
    elif not framework.drawing.defaults.is_read:
        effect = "and misleads" if loader.default_comparison else _ONLY_MISLEADS
        severity = Severity.INFORMATION
    elif framework.drawing.defaults is Defaults.INVERTED:
        effect = "so it never equals the value"
    elif framework.drawing.defaults is Defaults.ANY:
        effect = "and misleads, although any default hides the attribute in this loader"
        severity = Severity.INFORMATION
    elif name in framework.drawing.uncompared_types:
        effect = f"and misleads, although {Idle.TYPE.value}"
        severity = Severity.INFORMATION
    elif framework.types.raw_parameters and name == "boolean" and is_number(default):
        effect, severity = (
            "but this loader has no booleans, so it is the type that is off",
            Severity.INFORMATION,
        )
        fixes = guess(attribute.path("type"), "int32")
    elif framework.drawing.defaults is Defaults.EQUAL_AS_TEXT and _matches_as_text(
        framework, name, default
    ):
        effect, severity = (
            "and only matches because this loader compares text",
            Severity.INFORMATION,
        )
    remedy = fixes[0].title if fixes else "Correct the default or the type"
    message = (
        f"The default {shown(default)} does not fit the type {shown(attribute.type)},"
        f" {effect}. {remedy}."
    )
    return Finding(DEFAULT_TYPE_MISMATCH, at(*attribute.path("default")), message, fixes, severity)


def _may_be_coerced(name: str, default: Any) -> bool:
    """True if JavaScript's loose `==` could find this default equal to a value of type `name`.

    In JavaScript, 1 equals "1", true and [1]. But two lists are never equal, and neither are a word
    and a number.
    """
    if isinstance(default, list):
        return len(default) == 1 or name == "string"
    return not isinstance(default, str) or not default.isalpha()


def _matches_as_text(framework: Framework, name: str, default: Any) -> bool:
    """True if the default can equal a value of the type once JavaScript has made both strings.

    For example, the default "1,2" then equals the list [1, 2].
    """
    if not isinstance(default, str):
        return fits(framework, name, [default])
    if not re.fullmatch(r"true|false|-?[0-9]{1,20}(\.[0-9]*[1-9])?(,-?[0-9]{1,20})*", default):
        return False
    try:
        return fits(framework, name, json.loads(f"[{default}]" if name.endswith("[]") else default))
    except ValueError:
        return False


def _repairs(framework: Framework, attribute: Member, name: str, default: Any) -> list[Fix]:
    path = attribute.path("default")
    if name == "boolean" and not isinstance(default, dict | list):
        meanings = {"true": True, "1": True, "false": False, "0": False}
        meant = meanings.get(str(default).strip().lower())
        return [] if meant is None else [change_to(path, meant, not framework.types.raw_parameters)]
    if isinstance(default, str) and len(default) < 200:
        try:
            meant = json.loads(_STRING_OR_PARENTHESIS.sub(_as_bracket, default))
        except ValueError:
            return []
        is_right = meant is not None and is_finite(meant) and fits(framework, name, meant)
        # JavaScript rounds an integer above 2**53, so taking it out of its quotes is unsafe.
        items = meant if isinstance(meant, list) else [meant]
        is_exact = not any(isinstance(item, int) and abs(item) > 2**53 for item in items)
        return [change_to(path, meant, safe=is_exact)] if is_right else []
    listed_type = f"{name}[]"
    if isinstance(default, list) and fits(framework, listed_type, default):
        if (
            listed_type in (framework.types.accepted_types or (listed_type,))
            and not framework.types.lists_need_size
        ):
            fix = change_to(attribute.path("type"), listed_type, safe=False)
            return [fix._replace(title=f'Change the type to "{listed_type}"')]
    elif name.endswith("[]") and fits(framework, name, [default]):
        return [Fix("Put it in a list", False, lambda editor: editor.wrap_in_list(path))]
    return []


def _as_bracket(match: re.Match[str]) -> str:
    """Replaces a matched `(` or `)` with `[` or `]`, so that a Python tuple parses as JSON.

    The pattern also matches quoted strings. These are returned unchanged, with their parentheses.
    """
    return {"(": "[", ")": "]"}.get(match[0], match[0])


def _check_enum_default(
    framework: Framework, path: JsonPath, declared: DeclaredType, default: Any, wanted: EnumDefault
) -> Iterator[Finding]:
    if not declared.members:
        return
    by_name = {member.name: member for member in declared.members}
    if isinstance(default, str):
        member = by_name.get(default)
    else:
        matching = (choice for choice in declared.members if choice.value == default)
        member = next(matching, None) if is_number(default) else None
    if member is None:
        likely_name = nearest(default, by_name) if isinstance(default, str) else None
        likely: str | int | None = likely_name
        if likely_name and wanted is EnumDefault.NUMBER:
            likely = by_name[likely_name].value
        some = [
            f"{choice.value} ({choice.name})"
            if wanted is EnumDefault.NUMBER
            else shown(choice.name)
            for choice in declared.members[:12]
        ]
        if len(by_name) > len(some):
            some.append("another")
        remedy = f"Use {listed(some, 'or')}."
        effect, severity = "so it never equals the value", None
        if not framework.drawing.defaults.is_read:
            effect, severity = _ONLY_MISLEADS, Severity.INFORMATION
        message = (
            f"The default {shown(default)} is no member of {declared.name}, {effect}."
            f" {did_you_mean(likely, remedy)}"
        )
        yield Finding(BAD_ENUM_DEFAULT, at(*path), message, guess(path, likely), severity)
    elif wanted is (EnumDefault.NUMBER if isinstance(default, str) else EnumDefault.NAME):
        form = "number" if wanted is EnumDefault.NUMBER else "name"
        right = member.value if wanted is EnumDefault.NUMBER else member.name
        message = (
            f"The {framework.name} loader compares the member's {form}, so the default"
            f" {shown(default)} never matches. Write {shown(right)}."
        )
        yield Finding(BAD_ENUM_DEFAULT, at(*path), message, [change_to(path, right, safe=True)])
