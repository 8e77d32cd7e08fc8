"""Attributes that an entry must declare, because its loader throws otherwise."""

from collections.abc import Iterator

from metadata_ls.netron.declared import declared_attributes
from metadata_ls.rules.engine.fixes import did_you_mean, guess
from metadata_ls.rules.engine.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.rules.engine.throws import throws
from metadata_ls.text.display import listed, shown

_SCHEMA = """export const nnabla = {};

nnabla.Function = class Function {
    static decodeText(reader) {
        switch (reader.tag()) {
            case "softmax_param":
                message.softmax_param = nnabla.SoftmaxParameter.decodeText(reader);
        }
    }
};

nnabla.SoftmaxParameter = class SoftmaxParameter {
    static decodeText(reader) {
        switch (reader.tag()) {
            case "axis":
                message.axis = reader.int64();
        }
    }
};
"""

MISSING_ATTRIBUTE = Rule(
    "missing-attribute",
    Severity.ERROR,
    "The entry lacks an attribute without which its loader throws.",
    """nnabla's loader looks up every parameter that a model sets, and a model fails to open if one
    is not declared. This needs `nnabla-proto.js` beside the file.""",
    bad='[\n  { "name": "Softmax" }\n]',
    good='[\n  { "name": "Softmax", "attributes": [{ "name": "axis" }] }\n]',
    framework="nnabla",
    beside={"nnabla-proto.js": _SCHEMA, "nnabla.js": "export const loader = {};\n"},
    is_grouped=False,
)


def check_required_attributes(subject: Subject) -> Iterator[Finding]:
    if not subject.framework.needs_every_attribute:
        return
    needed = [one.name for one in declared_attributes(subject.loader, subject.operator)]
    missing = [name for name in needed if name not in subject.body.member_names("attributes")]
    if not missing:
        return
    words, severity = throws(subject)
    names = listed([shown(name) for name in missing], "or")
    lead = f"{words} on a model that sets {names}, which this entry does not declare."
    surplus = [one for one in subject.attributes if one.name and one.name not in needed]
    if len(missing) == len(surplus) == 1:
        path = surplus[0].path("name")
        message = f"{lead} {did_you_mean(missing[0], '')}"
        yield Finding(MISSING_ATTRIBUTE, at(*path), message, guess(path, missing[0]), severity)
    else:
        message = f'{lead} Add what is missing to "attributes".'
        yield Finding(MISSING_ATTRIBUTE, at(*subject.body.path("name")), message, (), severity)
