"""Reports violations of our JSON Schema: values of the wrong JSON type, and missing keys."""

import re
from collections.abc import Iterator
from typing import Any

from metadata_ls.checker.rule import Finding, Fix, Place, Rule, Severity, Subject, at
from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.netron.behaviour.throwing import throws_on
from metadata_ls.netron.behaviour.values import is_list
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER, key_at, list_name, shape_at
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.netron.schemas import entry_violations
from metadata_ls.rules.entry.keys import likely_key, unknown_key
from metadata_ls.rules.shared.fixes import change_to, did_you_mean, guess, only_offered, remove_key
from metadata_ls.rules.shared.general import WRONG_SHAPE
from metadata_ls.rules.shared.throws import throws
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_integer, is_number, is_truthy, json_type
from metadata_ls.text.display import listed, shown
from metadata_ls.text.spelling import nearest

MISSING_NAME = Rule(
    "missing-name",
    Severity.WARNING,
    "An entry, attribute, input or output has no name.",
    """An entry or attribute without a name matches nothing in a model, and an input or output
    without one has no label. The pytorch and mlir loaders throw on such an entry, and ncnn, tengine
    and gguf on such an attribute. Give a nameless input or output a name rather than removing it,
    since the later ones would shift. An empty name is fine as a placeholder for an unused position,
    as among ncnn's attributes.""",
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
_BOOLEAN_WORDS = {"yes": True, "on": True, "1": True, "no": False, "off": False, "0": False}
_NO_SIZE = "Netron then shows an empty list and drops every later parameter"
_NAMED_SHAPES = ("attribute", "slot", "constant", "typed", "block")


def check_structure(subject: Subject) -> Iterator[Finding]:
    reported: set[JsonPath] = set()
    for path, value, keyword, expected in entry_violations(subject.value):
        if keyword == "additionalProperties":
            yield from unknown_key(subject, path, value)
        elif keyword == "required" and path not in reported:
            reported.add(path)
            yield from _check_missing_keys(subject, path, value, expected)
        elif keyword == "enum" and isinstance(value, str):
            yield _unknown_word(path, value, expected)
        elif keyword == "type":
            yield _wrong_type(
                subject, path, value, [expected] if isinstance(expected, str) else expected
            )


def check_framework_shapes(subject: Subject) -> Iterator[Finding]:
    """Reports values that are wrong for this framework, although our JSON Schema allows them."""
    framework, fields = subject.framework, subject.body.fields
    if fields.get("name") == "":
        yield _nameless(subject, (), at(*subject.body.path("name")), is_empty=True)
    if "version" in fields and (framework.is_versioned or framework.has_modules):
        version = fields["version"]
        wants_text = framework.lookup.text_versions
        if (wants_text and is_integer(version)) or (not wants_text and isinstance(version, str)):
            yield _wrong_type(subject, subject.body.path("version"), version, [])
    sized_attributes = subject.attributes if framework.types.lists_need_size else []
    for attribute in sized_attributes:
        size = attribute.fields.get("size")
        if isinstance(size, str) and not re.fullmatch("[0-9]+", size):
            message = f'"size" must be the index of a parameter, not {shown(size)}; {_NO_SIZE}.'
            yield Finding(WRONG_SHAPE, at(*attribute.path("size")), message)
    # Attributes with an empty name are reported here, except in MLIR, where the finding is on the
    # assembly format that refers to them.
    linked_lists = subject.file.language.linked_lists
    if not framework.members.attribute_names_are_labels and "attributes" not in linked_lists:
        for attribute in subject.attributes:
            if attribute.fields.get("name") == "":
                yield _nameless(
                    subject, attribute.path(), at(*attribute.path("name")), is_empty=True
                )
    for reference in subject.body.members("references"):
        yield from _check_missing_keys(subject, reference.path(), reference.fields, ["description"])
    if framework.is_known and not framework.members.numbered_slot_types:
        for slot in subject.slots:
            if is_integer(slot.fields.get("type")):
                yield _wrong_type(subject, slot.path("type"), slot.fields["type"], ["string"])


def _check_missing_keys(
    subject: Subject, path: JsonPath, value: dict[str, Any], required: list[str]
) -> Iterator[Finding]:
    place = Place(path, on_bracket=True)
    # A misspelt key such as "nmae" already gets an unknown-key warning. The key that was meant is
    # reported as missing too only if Netron throws without it.
    misspelt = {likely_key(subject, path, key, value) for key in value}
    for key in required:
        is_fatal = throws_on(subject.framework, subject.body, (*path, key), None)
        if key in value or (key in misspelt and not is_fatal):
            continue
        if key == "name":
            # A nameless output is accepted for a PyTorch signature, whose results have no names.
            if not (list_name(path) == "outputs" and is_signature(subject.operator.name)):
                yield _nameless(subject, path, place)
        else:
            effect, severity = "Netron can make no use of this", None
            if is_fatal:
                words, severity = throws(subject)
                effect = f"{words} in the documentation panel"
            message = f'"{key}" is missing, so {effect}. Add it.'
            yield Finding(WRONG_SHAPE, place, message, severity=severity)


def _nameless(subject: Subject, path: JsonPath, place: Place, is_empty: bool = False) -> Finding:
    holder, framework = list_name(path), subject.framework
    what = f'This item of "{holder}"' if holder else "This entry"
    severity = None
    if not is_empty and throws_on(framework, subject.body, (*path, "name"), None):
        words, severity = throws(subject)
        message = f"{what} has no name, so {words} on it. Give it one."
    elif not holder:
        message = "This entry has no name, so no operator ever matches it. Give it one."
    elif subject.file.language.linked_lists:
        message = f"{what} has no name, so no assembly format can refer to it. Give it one."
    elif holder == "attributes" and not framework.members.attribute_names_are_labels:
        message = "This attribute has no name, so it never matches. Give it one, or remove it."
    else:
        message = (
            f"{what} has no name, so Netron shows it without a proper label."
            " Give it one; it holds a position, so do not remove it."
        )
    return Finding(MISSING_NAME, place, message, severity=severity)


def _unknown_word(path: JsonPath, value: str, allowed: list[str]) -> Finding:
    likely = nearest(value, allowed)
    remedy = did_you_mean(likely, f"Use {listed([shown(word) for word in allowed], 'or')}.")
    message = f"No loader knows {shown(path[-1])}: {shown(value)}, so it is only printed. {remedy}"
    return Finding(WRONG_SHAPE, at(*path), message, guess(path, likely))


def _wrong_type(subject: Subject, path: JsonPath, value: Any, expected: list[str]) -> Finding:
    step = path[-1] if path else 0
    if step == "name" and value is None:
        return _nameless(subject, path[:-1], at(*path))
    versions = subject.framework.lookup.text_versions
    if step == "version" and (subject.framework.is_versioned or subject.framework.has_modules):
        expected = ["string" if versions else "integer"]
    what = shown(step) if isinstance(step, str) else "An entry"
    if path and isinstance(step, int):
        what = f'An item of "{list_name(path)}"'
    wanted = listed([_TYPE_WORDS[name] for name in expected], "or")
    found = _TYPE_WORDS[json_type(value)] if isinstance(value, dict | list) else shown(value)
    effect, severity = _misreading(subject, path, value)
    if target := _thrown_on(subject, path, value):
        words, severity = throws(subject)
        effect = f"{words} on {target}"
    is_key = bool(path) and _identifies_entry(subject.framework, path)
    fixes = [] if value is None and is_key else _conversions(path, value, expected)
    if step == "version" and versions:
        fixes = [
            change_to(path, version, safe=True) for version in versions if float(version) == value
        ]
    if step in SLOT_LISTS and value is not None and subject.framework.faults.needs_every_slot:
        fixes = [fix._replace(safe=False) for fix in fixes]
    remedy = fixes[0].title if fixes else f"Write {wanted}"
    message = f"{what} must be {wanted}, not {found}; {effect}. {remedy}."
    return Finding(WRONG_SHAPE, at(*path), message, fixes, severity)


def _thrown_on(subject: Subject, path: JsonPath, value: Any) -> str | None:
    """Says when Netron throws on a value of the wrong JSON type, or returns None if it never does.

    The result completes the sentence "Netron throws on ...", as "it where the value is a list".
    """
    framework, operator = subject.framework, subject.operator
    if not throws_on(framework, subject.body, path, value):
        return None
    member = subject.body.member_at(path)
    # Some loaders parse an attribute's `type` or compare it with a fixed list. They throw on a
    # malformed `type` whatever value the attribute has in the model.
    is_parsed = framework.types.accepted_types or (
        framework.script.schema and framework.script.schema.dotted
    )
    is_formatted = framework.types.passes_types and not is_parsed
    if is_formatted and member and member.list_name == "attributes" and path[-1] == "type":
        # Netron's view.js uses the `type` only to format the items of a list, so an attribute that
        # holds a single value is harmless.
        is_single = is_list(subject.loader, operator, member) is False
        return None if is_single else "it where the value is a list"
    return "it"


def _misreading(subject: Subject, path: JsonPath, value: Any) -> tuple[str, Severity | None]:
    """Says what Netron makes of a value of the wrong JSON type, and how serious that is."""
    framework, step = subject.framework, path[-1] if path else 0
    if isinstance(step, str) and not _is_read(subject, path):
        return "this loader does not read it, so it only misleads", Severity.INFORMATION
    if step == "size" and is_integer(value) and subject.loader.indexes_by("size"):
        return "this loader takes it all the same, but today's does not", Severity.INFORMATION
    if step == "size":
        return _NO_SIZE, None
    if value is None and isinstance(step, str) and not _identifies_entry(framework, path):
        return "Netron takes it as absent", Severity.INFORMATION
    if step == "visible":
        return "only false counts, so Netron takes it for true", None
    if step in ("list", "optional") and is_truthy(value):
        return "Netron takes it for true", None
    return "Netron ignores or misreads it", None


def _is_read(subject: Subject, path: JsonPath) -> bool:
    key = str(path[1] if path[0] == WRAPPER and len(path) > 1 else path[0])
    is_taken = subject.framework.reads_entry_key(subject.operator.name, key)
    return is_taken and subject.loader.has_effect(path)


def _identifies_entry(framework: Framework, path: JsonPath) -> bool:
    """True if the path is a `version` or `module` by which Netron chooses among entries."""
    if path[-1] == "version":
        return framework.is_versioned or framework.has_modules
    return path[-1] == "module" and framework.has_modules


def _conversions(path: JsonPath, value: Any, expected: list[str]) -> list[Fix]:
    """Returns the fixes that give a value its expected JSON type, such as `true` for `"true"`."""
    if not path:
        return []
    key = key_at(path)
    if value is None:
        return [remove_key(path, safe=True)] if key and key.name != "allowed_type_strs" else []
    if "boolean" in expected and not isinstance(value, dict | list):
        word = str(value).strip().lower()
        if word in ("true", "false"):
            return [change_to(path, word == "true", safe=True)]
        if word in _BOOLEAN_WORDS:
            return [change_to(path, _BOOLEAN_WORDS[word], safe=is_number(value))]
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}", value):
        if {"integer", "number"} & set(expected):
            return [change_to(path, int(value), safe=True)]
    elif isinstance(value, str) and "object" in expected and shape_at(path) in _NAMED_SHAPES:
        return [change_to(path, {"name": value}, safe=True)]
    if "string" in expected and is_integer(value):
        return [change_to(path, str(int(value)), safe=path[-1] == "size")]
    if isinstance(value, list) and value and json_type(value[0]) == "string" == expected[0]:
        texts = [value[0]]
        if len(value) == 1 and path[-1] == "type" and list_name(path[:-1]) == "attributes":
            # `"type": ["int32"]` probably means a list, as in Swift, so "int32[]" is offered first.
            texts.insert(0, f"{value[0]}[]")
        return [only_offered(change_to(path, text, safe=False)) for text in texts]
    is_member = isinstance(value, dict) and "name" in value and shape_at(path) in _NAMED_SHAPES
    if "array" in expected and is_member:
        return [Fix("Put it in a list", True, lambda editor: editor.wrap_in_list(path))]
    return []
