"""Reports attributes that an entry lacks although its loader throws without them."""

from collections.abc import Iterator
from functools import cache

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.netron.declared import declared_attributes
from metadata_ls.netron.packaged import packaged_table
from metadata_ls.rules.shared.fixes import did_you_mean, guess
from metadata_ls.rules.shared.throws import throws
from metadata_ls.text.display import listed, shown

MISSING_ATTRIBUTE = Rule(
    "missing-attribute",
    Severity.ERROR,
    "The entry lacks an attribute, and the loader throws on a model that sets it.",
    """nnabla's loader looks up every parameter that a model sets, and the model fails to open if
    the entry does not declare one of them. The list of parameters comes from `nnabla-proto.js`
    beside the file, or from Netron 9.3.8 if the folder has no Netron scripts.""",
    bad='[\n  { "name": "Softmax" }\n]',
    good='[\n  { "name": "Softmax", "attributes": [{ "name": "axis" }] }\n]',
    framework="nnabla",
    is_grouped=False,
)


def check_required_attributes(subject: Subject) -> Iterator[Finding]:
    if not subject.framework.faults.needs_every_attribute:
        return
    needed = _needed(subject)
    missing = [name for name in needed if name not in subject.body.member_names("attributes")]
    if not missing:
        return
    words, severity = throws(subject)
    names = listed([shown(name) for name in missing], "or")
    lead = f"{words} on a model that sets {names}, which this entry does not declare."
    surplus = [
        attribute
        for attribute in subject.attributes
        if attribute.name and attribute.name not in needed
    ]
    if len(missing) == len(surplus) == 1:
        path = surplus[0].path("name")
        message = f"{lead} {did_you_mean(missing[0], '')}"
        yield Finding(MISSING_ATTRIBUTE, at(*path), message, guess(path, missing[0]), severity)
    else:
        message = f'{lead} Add what is missing to "attributes".'
        yield Finding(MISSING_ATTRIBUTE, at(*subject.body.path("name")), message, (), severity)


def _needed(subject: Subject) -> list[str]:
    if subject.loader.is_present or subject.loader.operators:
        return [declared.name for declared in declared_attributes(subject.loader, subject.operator)]
    operators = todays_parameters().get(subject.framework.name, {})
    return operators.get(subject.operator.name, "").split()


@cache
def todays_parameters() -> dict[str, dict[str, str]]:
    """Returns the attributes that each entry must declare, or else Netron 9.3.8 throws.

    The result maps a framework and then an operator to the names, separated by spaces.
    """
    return packaged_table("frameworks/required_attributes.toml")
