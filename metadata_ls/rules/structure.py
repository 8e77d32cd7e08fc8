"""Values of the wrong JSON type, and keys that are missing: what the schema can tell."""

import re
from collections.abc import Iterator
from typing import Any

from metadata_ls.embedded.signature_name import is_signature
from metadata_ls.netron.keys import WRAPPER, has_effect, key_at, list_name, shape_at
from metadata_ls.netron.schemas import violations
from metadata_ls.rules.engine.fixes import change_to, did_you_mean, guess, remove_key
from metadata_ls.rules.engine.rule import Finding, Fix, Place, Rule, Severity, Subject, at
from metadata_ls.rules.keys import likely_key, unknown_key
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_integer, is_number, is_truthy, json_type
from metadata_ls.text.display import listed, shown
from metadata_ls.text.spelling import nearest

WRONG_SHAPE = Rule(
    "wrong-shape",
    Severity.WARNING,
    "A value has the wrong JSON type, or a required key is missing.",
    """Netron checks no types. It ignores or misreads most wrong values: `"visible": "false"`
    hides nothing. It throws on some, which makes the finding an error: a category or description
    that is not a string, and a `null` entry or member.""",
    bad='[\n  { "name": "Relu", "attributes": [{ "name": "engine", "visible": "false" }] }\n]',
    good='[\n  { "name": "Relu", "attributes": [{ "name": "engine", "visible": false }] }\n]',
)
MISSING_NAME = Rule(
    "missing-name",
    Severity.WARNING,
    "An entry or member has no name.",
    """An entry or attribute without a name never matches, and a slot has no label. The pytorch
    and mlir loaders throw on such an entry. A nameless slot still holds its position, so name it
    rather than remove it. Empty names are fine where they fill a gap, as in ncnn.""",
    bad='[\n  { "name": "Relu", "inputs": [{ "name": null }] }\n]',
    good='[\n  { "name": "Relu", "inputs": [{ "name": "input" }] }\n]',
)

_TYPE_WORDS = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_WORD_MEANINGS = {"yes": True, "on": True, "1": True, "no": False, "off": False, "0": False}
_NO_SIZE = "Netron then shows an empty list and drops every later parameter"
_NAMED_SHAPES = ("attribute", "slot", "constant", "typed", "block")
_THROWING_TEXT = ("category", "description", "summary")


def check_structure(subject: Subject) -> Iterator[Finding]:
    reported: set[JsonPath] = set()
    for error in violations("entry", subject.value):
        path = tuple(error.absolute_path)
        value: Any = error.instance
        expected: Any = error.validator_value
        if error.validator == "additionalProperties":
            yield from unknown_key(subject, path, value)
        elif error.validator == "required" and path not in reported:
            reported.add(path)
            yield from _missing(subject, path, value, expected)
        elif error.validator == "enum" and isinstance(value, str):
            yield _unknown_word(path, value, expected)
        elif error.validator == "type":
            yield _wrong_type(
                subject, path, value, [expected] if isinstance(expected, str) else expected
            )


def check_framework_shapes(subject: Subject) -> Iterator[Finding]:
    """What the schema must allow for the sake of some other framework."""
    framework, fields = subject.framework, subject.body.fields
    if fields.get("name") == "":
        yield _nameless(subject, (), at(*subject.body.path("name")))
    if "version" in fields and framework.is_versioned | framework.has_modules:
        version = fields["version"]
        if is_integer(version) if framework.text_versions else isinstance(version, str):
            yield _wrong_type(subject, subject.body.path("version"), version, [])
    for attribute in subject.attributes if framework.lists_need_size else ():
        if isinstance(size := attribute.fields.get("size"), str) and not re.fullmatch(
            "[0-9]+", size
        ):
            message = f'"size" must be the index of a parameter, not {shown(size)}; {_NO_SIZE}.'
            yield Finding(WRONG_SHAPE, at(*attribute.path("size")), message)
    if not framework.attribute_names_are_labels and not framework.constraint_types:
        for attribute in subject.attributes:
            if attribute.fields.get("name") == "":
                yield _nameless(subject, attribute.path(), at(*attribute.path("name")))
    if framework.is_known and not framework.numbered_slot_types:
        for slot in subject.slots:
            if is_integer(slot.fields.get("type")):
                yield _wrong_type(subject, slot.path("type"), slot.fields["type"], ["string"])


def _missing(
    subject: Subject, path: JsonPath, value: dict[str, Any], required: list[str]
) -> Iterator[Finding]:
    place = Place(path, on_bracket=True)
    # A misspelling of the key is reported as such.
    misspelt = {likely_key(subject, path, key, value) for key in value}
    for key in required:
        if key in value or key in misspelt:
            continue
        if key == "name":
            # A signature's results have no names; older releases listed them all the same.
            if not (list_name(path) == "outputs" and is_signature(subject.operator.name)):
                yield _nameless(subject, path, place)
        else:
            throws = key == "allowed_type_strs"
            effect = (
                "the documentation panel throws" if throws else "Netron can make no use of this"
            )
            message = f'"{key}" is missing, so {effect}. Add it.'
            yield Finding(WRONG_SHAPE, place, message, severity=Severity.ERROR if throws else None)


def _nameless(subject: Subject, path: JsonPath, place: Place) -> Finding:
    holder, framework = list_name(path), subject.framework
    throws = not holder and framework.throws_without_name and subject.body.fields.get("name") != ""
    if not holder:
        effect = "this loader throws" if throws else "no operator ever matches it"
        message = f"This entry has no name, so {effect}. Give it one."
    elif holder == "attributes" and not framework.attribute_names_are_labels:
        message = "This attribute has no name, so it never matches. Give it one, or remove it."
    else:
        message = (
            f'This item of "{holder}" has no name, so Netron shows it without a proper label.'
            " Give it one; it holds a position, so do not remove it."
        )
    return Finding(MISSING_NAME, place, message, severity=Severity.ERROR if throws else None)


def _unknown_word(path: JsonPath, value: str, allowed: list[str]) -> Finding:
    likely = nearest(value, allowed)
    remedy = did_you_mean(likely, f"Use {listed([shown(word) for word in allowed], 'or')}.")
    message = f"No loader knows {shown(path[-1])}: {shown(value)}, so it is only printed. {remedy}"
    return Finding(WRONG_SHAPE, at(*path), message, guess(path, likely))


def _wrong_type(subject: Subject, path: JsonPath, value: Any, expected: list[str]) -> Finding:
    step = path[-1] if path else 0
    if step == "name" and value is None:
        return _nameless(subject, path[:-1], at(*path))
    versions = subject.framework.text_versions
    if step == "version" and (subject.framework.is_versioned or subject.framework.has_modules):
        expected = ["string" if versions else "integer"]
    what = shown(step) if isinstance(step, str) else "An entry"
    if path and isinstance(step, int):
        what = f'An item of "{list_name(path)}"'
    wanted = listed([_TYPE_WORDS[name] for name in expected], "or")
    found = _TYPE_WORDS[json_type(value)] if isinstance(value, dict | list) else shown(value)
    throws = _throws(subject, path, value)
    effect = "Netron throws on it" if throws else _misreading(subject, path, value, expected)
    fixes = _conversions(path, value, expected)
    if step == "version" and versions:
        fixes = [change_to(path, one, safe=True) for one in versions if float(one) == value]
    remedy = fixes[0].title if fixes else f"Write {wanted}"
    message = f"{what} must be {wanted}, not {found}; {effect}. {remedy}."
    return Finding(WRONG_SHAPE, at(*path), message, fixes, Severity.ERROR if throws else None)


def _throws(subject: Subject, path: JsonPath, value: Any) -> bool:
    if not path or path == ("name",):
        return value is None or subject.framework.throws_without_name
    step = path[-1]
    if isinstance(step, int):
        return value is None and shape_at(path) is not None
    if step == "type":
        return is_truthy(value) and list_name(path) == "attributes"
    return step == "allowed_type_strs" or (step in _THROWING_TEXT and is_truthy(value))


def _misreading(subject: Subject, path: JsonPath, value: Any, expected: list[str]) -> str:
    step = path[-1] if path else 0
    if "array" in expected and is_truthy(value):
        return "Netron ignores it, or throws where the loader walks through it"
    if isinstance(step, str) and not has_effect(subject.framework, path):
        return "this loader does not read it, so it only misleads"
    if step == "visible":
        return "only false counts, so Netron takes it for true"
    if step == "size":
        return _NO_SIZE
    if step == "list" and is_truthy(value):
        return "Netron takes it for true"
    return "Netron ignores or misreads it"


def _conversions(path: JsonPath, value: Any, expected: list[str]) -> list[Fix]:
    if not path:
        return []
    key = key_at(path)
    if value is None:
        return [remove_key(path, safe=True)] if key and key.name != "allowed_type_strs" else []
    if "boolean" in expected and not isinstance(value, dict | list):
        word = str(value).strip().lower()
        if word in ("true", "false"):
            return [change_to(path, word == "true", safe=True)]
        if word in _WORD_MEANINGS:
            return [change_to(path, _WORD_MEANINGS[word], safe=is_number(value))]
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}", value):
        if {"integer", "number"} & set(expected):
            return [change_to(path, int(value), safe=True)]
    elif isinstance(value, str) and "object" in expected and shape_at(path) in _NAMED_SHAPES:
        return [change_to(path, {"name": value}, safe=True)]
    if "string" in expected and is_integer(value):
        return [change_to(path, str(int(value)), safe=path[-1] == "size")]
    if isinstance(value, list) and value and json_type(value[0]) == "string" == expected[0]:
        return [change_to(path, value[0], safe=len(value) == 1)]
    if "array" in expected and isinstance(value, dict) and "name" in value and path[-1] != WRAPPER:
        return [Fix("Put it in a list", True, lambda editor: editor.wrap_in_list(path))]
    return []
