"""Types that make Netron take an attribute's value for something that it is not."""

import re
from collections.abc import Iterator

from metadata_ls.netron.operator import Member
from metadata_ls.netron.values import is_list
from metadata_ls.rules.engine.fixes import change_to, remove_key
from metadata_ls.rules.engine.rule import Finding, Fix, Subject, at
from metadata_ls.rules.engine.throws import throws
from metadata_ls.rules.types import REJECTED_TYPE
from metadata_ls.text.display import shown

# The plain values on which the viewer throws, by type: True for lists, False for single values.
_ON_ATTRIBUTES = {
    "graph": {True, False},
    "object": {True, False},
    "object[]": {True, False},
    "tensor[]": {False},
    "function": {True},
    "function[]": {True},
}
# The fields of a class are drawn as inputs, and their lists never get the entry's type.
_ON_FIELDS = {name: {False} for name in ("graph", "function", "object[]", "tensor[]")}
_WORDS = {True: "a list", False: "a single value"}


def check_plain_data(subject: Subject) -> Iterator[Finding]:
    framework = subject.framework
    if not framework.passes_types:
        return
    faulty = _ON_FIELDS if framework.inputs_by_name else _ON_ATTRIBUTES
    for attribute in subject.parameters:
        name = attribute.type
        is_rejected = framework.accepted_types and name not in framework.accepted_types
        if name in subject.config.extra_types or is_rejected:
            continue
        if name in faulty:
            yield from _check_structured(subject, attribute, faulty[name])
        elif framework.operators_with_lists and name in framework.converting_types:
            yield from _check_list(subject, attribute)


def _check_structured(subject: Subject, attribute: Member, faulty: set[bool]) -> Iterator[Finding]:
    name, known = attribute.type, is_list(subject.loader, subject.operator, attribute)
    if known is None:
        if name in subject.framework.structured_types:
            return
    elif known not in faulty:
        return
    elif attribute.fields.get("default") == []:
        return  # An empty list is not plain data: it may as well hold no functions.
    what = _WORDS[min(faulty)] if len(faulty) == 1 else "plain data"
    fault = f"the type {shown(name)} where the value is {what}"
    yield _rejected(subject, attribute, fault, "Use a type such as int32[] or string.", [])


def _check_list(subject: Subject, attribute: Member) -> Iterator[Finding]:
    if not attribute.type.endswith("[]"):
        return
    operator, item = subject.operator, attribute.type.removesuffix("[]")
    known = is_list(subject.loader, operator, attribute)
    has_no_lists = operator.identifier is not None and not re.fullmatch(
        subject.framework.operators_with_lists, operator.name
    )
    if known is False or (known is None and has_no_lists):
        fault = f"the type {shown(attribute.type)} where the value is one number"
        remedy = f"Write {shown(item)}, or if it is a list, give it a list as its default."
        fixes = [change_to(attribute.path("type"), item, safe=False)]
        yield _rejected(subject, attribute, fault, remedy, fixes)


def _rejected(
    subject: Subject, attribute: Member, fault: str, remedy: str, fixes: list[Fix]
) -> Finding:
    path = attribute.path("type")
    words, severity = throws(subject)
    message = f"{words} on {fault}. {remedy}"
    return Finding(REJECTED_TYPE, at(*path), message, [*fixes, remove_key(path, False)], severity)
