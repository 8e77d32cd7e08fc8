"""Reports attribute types such as `graph` on which Netron throws, given the attribute's value.

For these types Netron expects an object, but the model holds only a number, string or list.
"""

import re
from collections.abc import Iterator
from enum import Enum

from metadata_ls.checker.rule import Finding, Fix, Subject, at
from metadata_ls.netron.behaviour.values import is_list
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Member
from metadata_ls.rules.members.types import REJECTED_TYPE
from metadata_ls.rules.shared.fixes import change_to, only_offered, remove_key
from metadata_ls.rules.shared.throws import throws
from metadata_ls.text.display import listed, shown


class _Value(Enum):
    NUMBER = "a number"  # Booleans count as numbers here.
    TEXT = "a string"
    LIST = "a list"


_ANY, _SINGLE = frozenset(_Value), frozenset({_Value.NUMBER, _Value.TEXT})
_LIST = frozenset({_Value.LIST})
# Maps an attribute's `type` to the kinds of value that make Netron throw when it opens the node's
# sidebar. Hiding the attribute does not help, since the sidebar lists hidden attributes too.
_IN_SIDEBAR = {
    "object": _LIST,
    "object[]": frozenset({_Value.NUMBER}),
    "tensor[]": _SINGLE,
    "function[]": _LIST,
}
# Maps an attribute's `type` to the kinds of value that make Netron throw if the attribute is not
# hidden, and so is also drawn on the node.
_WHEN_DRAWN = {
    **_IN_SIDEBAR,
    "graph": _ANY,
    "object": _ANY,
    "object[]": _ANY - {_Value.TEXT},
    "function": _LIST,
}
# These replace the two tables above for the fields of a PyTorch class, such as a module's `weight`.
# Netron never throws there if the value is a list.
_FIELD_IN_SIDEBAR = {name: values - _LIST for name, values in _IN_SIDEBAR.items()}
_FIELD_WHEN_DRAWN = {**_FIELD_IN_SIDEBAR, "graph": _SINGLE, "function": _SINGLE}


def check_plain_data(subject: Subject) -> Iterator[Finding]:
    framework = subject.framework
    if not framework.types.passes_types and not framework.types.types_throwing_on_lists:
        return
    for attribute in subject.parameters:
        name = attribute.type
        is_rejected = framework.types.accepted_types and name not in framework.types.accepted_types
        if name in subject.config.extra_types or is_rejected:
            continue
        if name in framework.types.types_throwing_on_lists:
            if is_list(subject.loader, subject.operator, attribute):
                fault = f"the type {shown(name)} where the value is a list"
                yield _rejected(subject, attribute, fault, "Use a type such as int32[].", [])
        elif name in _WHEN_DRAWN and framework.types.passes_types:
            yield from _check_structured(subject, attribute)
        elif framework.types.list_parameters and name in framework.types.converting_types:
            yield from _check_list(subject, attribute)


def _check_structured(subject: Subject, attribute: Member) -> Iterator[Finding]:
    name, possible = attribute.type, _possible_values(subject, attribute)
    # A type such as `graph` may well be right if nothing shows that the attribute holds numbers or
    # strings. A default of `[]` does not show that, since it could be an empty list of graphs.
    is_open = possible == _ANY or attribute.fields.get("default") == []
    if is_open and name in subject.framework.types.structured_types:
        return
    faulty = _faulty_values(subject.framework, attribute)
    if faulty & possible:
        values = listed([value.value for value in _Value if value in faulty], "or")
        if faulty == _ANY:
            values = "plain data"
        fault = f"the type {shown(name)} where the value is {values}"
        yield _rejected(subject, attribute, fault, "Use a type such as int32[] or string.", [])


def _faulty_values(framework: Framework, attribute: Member) -> frozenset[_Value]:
    is_hidden = attribute.name in framework.drawing.hidden_attributes or (
        framework.drawing.hides_attributes and attribute.fields.get("visible") is False
    )
    if framework.members.inputs_by_name:
        table = _FIELD_IN_SIDEBAR if is_hidden else _FIELD_WHEN_DRAWN
    else:
        table = _IN_SIDEBAR if is_hidden else _WHEN_DRAWN
    return table.get(attribute.type, frozenset())


def _possible_values(subject: Subject, attribute: Member) -> frozenset[_Value]:
    if subject.framework.types.typed_values_are_text:
        return frozenset({_Value.TEXT})
    holds_list = is_list(subject.loader, subject.operator, attribute)
    if holds_list is None:
        return _ANY
    return _LIST if holds_list else _SINGLE


def _check_list(subject: Subject, attribute: Member) -> Iterator[Finding]:
    if not attribute.type.endswith("[]"):
        return
    operator, item = subject.operator, attribute.type.removesuffix("[]")
    holds_list = is_list(subject.loader, operator, attribute)
    if holds_list is False or (holds_list is None and _holds_one_number(subject, attribute)):
        fault = f"the type {shown(attribute.type)} where the value is one number"
        remedy = f"Write {shown(item)}, or if it is a list, give it a list as its default."
        fixes = [only_offered(change_to(attribute.path("type"), item, safe=False))]
        yield _rejected(subject, attribute, fault, remedy, fixes)


def _holds_one_number(subject: Subject, attribute: Member) -> bool:
    for pattern, positions in subject.framework.types.list_parameters:
        if re.fullmatch(pattern, subject.operator.name):
            return attribute.position not in positions
    # An ncnn operator without an `identifier` is a user's own, so we cannot tell which of its
    # parameters are lists.
    return subject.operator.identifier is not None


def _rejected(
    subject: Subject, attribute: Member, fault: str, remedy: str, fixes: list[Fix]
) -> Finding:
    path = attribute.path("type")
    words, severity = throws(subject)
    message = f"{words} on {fault}. {remedy}"
    return Finding(REJECTED_TYPE, at(*path), message, [*fixes, remove_key(path, False)], severity)
