"""Reports attribute types that Netron does not know, or on which a loader throws."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.types import (
    ALIASES,
    SCALARS,
    STRUCTURED,
    is_prose_type,
    is_usual,
    item_type,
    unaliased,
    usual_spelling,
)
from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader import Evidence
from metadata_ls.netron.operator import Member
from metadata_ls.rules.shared.fixes import change_to, did_you_mean, guess, remove_key, typo_of
from metadata_ls.text.display import listed, shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.spelling import nearest


def _entry(type_name: str) -> str:
    return (
        f'[\n  {{ "name": "Pool", "attributes": [{{ "name": "mode", "type": "{type_name}" }}] }}\n]'
    )


UNKNOWN_TYPE = Rule(
    "unknown-type",
    Severity.WARNING,
    "Netron does not know the attribute's type.",
    """Netron shows the type as a label, and does not convert the value. A capitalised type is
    assumed to be an enum, which `unresolved-type` checks. The type of an input or output is free
    text, so there only a likely typo is reported, as information. List your own types in the
    `extra-types` setting.""",
    bad=_entry("flaot32"),
    good=_entry("float32"),
)
REJECTED_TYPE = Rule(
    "rejected-type",
    Severity.ERROR,
    "This framework's loader throws on the type.",
    """The tnn, darknet, mxnet and openvino loaders accept only a few types each. With any other, a
    model that uses the attribute fails to open. tnn also needs `size` with `int32[]`. Leaving the
    type out is always accepted. The accepted types are read from the loader beside the file; up to
    Netron 5.5, no loader throws. In most frameworks Netron also throws on the types `object`,
    `graph` and a few others if the value is a number, string or list. ncnn's loader throws on
    `float32[]` if the value is one number.""",
    bad=_entry("string"),
    good=_entry("int32"),
    framework="mxnet",
)
TYPE_ALIAS = Rule(
    "type-alias",
    Severity.INFORMATION,
    "The type is empty, or has an unusual spelling such as `bool` for `boolean`.",
    """Netron only displays `int`, `float` and `bool`, so this is mostly cosmetic. It is a warning
    if the loader would convert the value under the usual spelling: `int32` and `float32` in ncnn,
    and `boolean` in caffe2.""",
    bad=_entry("bool"),
    good=_entry("boolean"),
)
UNRESOLVED_TYPE = Rule(
    "unresolved-type",
    Severity.WARNING,
    "The attribute's type names an enum or class that the loader does not have.",
    """Netron then shows the attribute's values as numbers instead of names. This rule needs the
    framework's loader or schema script beside the file. Without one, it reports only a typo of
    `DataType`.""",
    bad=_entry("PoolMode"),
    good=_entry("PoolingMode"),
    framework="mlnet",
    beside={
        "mlnet.js": "const mlnet = {};\n\nmlnet.PoolingMode = {\n    Max: 0,\n    Mean: 1\n};\n"
    },
)

_is_usual = lru_cache(maxsize=4096)(is_usual)
_PLAIN_WORDS = (*SCALARS, *ALIASES, "integer")
# Matches a list type that is not written as `int32[]`: in another language's style (`List[int]`,
# `[]int32`, `ints`), or with faulty brackets (`int32[`). The one group that matches is the item
# type.
_LIST_OF = lazy_pattern(
    r"(?i:list|array|vector|sequence|tuple)[(<\[](\w+)[)>\]]|\[\](\w+)|\[(\w+)\]"
    r"|(\w+) *(?:\[ *[0-9]*\]?|\])|(int|float|string)s"
)
# Matches what marks a type as a list: brackets as in int32[2][N], or a final `*` or `...`.
_LIST_MARK = lazy_pattern(r"\[[^][]*+\]*+|\]|\*$|\.\.\.$")


def check_types(subject: Subject) -> Iterator[Finding]:
    if subject.file.language.types_are_constraints:
        return
    framework, extra = subject.framework, subject.config.extra_types
    for attribute in subject.parameters:
        name = attribute.fields.get("type")
        if not isinstance(name, str):
            continue
        if not name:
            path = attribute.path("type")
            message = "The type is empty, which Netron takes as none. Choose one, or remove it."
            yield Finding(TYPE_ALIAS, at(*path), message, [remove_key(path, safe=True)])
        elif accepted := _accepted_types(subject, name):
            if name not in extra:
                yield from _check_accepted(subject, attribute, name, accepted)
        elif _is_usual(framework, name) or name in extra or item_type(name) in extra:
            continue
        elif name == cleaned(name) and not is_prose_type(name):
            yield from _check_unusual(subject, attribute, name)
    if not framework.members.type_variables and not framework.members.inputs_by_name:
        for slot in subject.slots:
            if slot.type and (likely := _typo_in_label(slot.type)) and slot.type not in extra:
                yield from _mislabelled(framework, slot, likely)


def _accepted_types(subject: Subject, name: str) -> tuple[str, ...]:
    """Returns the list of types outside which the loader throws, or () if it accepts any type."""
    framework = subject.framework
    if framework.is_known and not framework.types.accepted_types and _is_usual(framework, name):
        # This framework's loader takes any common type, so we save the time to analyse its script.
        return ()
    found = subject.loader.accepted_types
    return framework.types.accepted_types if found is None else found


@lru_cache(maxsize=4096)
def _typo_in_label(name: str) -> str | None:
    """Corrects a misspelt type of an input or output, or returns None if it seems fine."""
    item = item_type(name)
    if len(item) < 5 or not item.isalnum() or item.lower() in (*_PLAIN_WORDS, "tensor"):
        return None
    likely = typo_of(item, (*SCALARS, "Tensor"))
    return likely and likely + _plural_brackets(item, likely) + name[len(item) :]


def _mislabelled(framework: Framework, slot: Member, likely: str) -> Iterator[Finding]:
    if likely == Marker.TENSORS.content and framework.variadic(slot.list_name) is Marker.TENSORS:
        return  # The ignored-marker rule reports this, since the typo stops it being variadic.
    path = slot.path("type")
    message = (
        f"Unknown type {shown(slot.type)}: the documentation panel shows it as it is."
        f" Did you mean {shown(likely)}?"
    )
    yield Finding(UNKNOWN_TYPE, at(*path), message, guess(path, likely), Severity.INFORMATION)


def _check_accepted(
    subject: Subject, attribute: Member, name: str, accepted: tuple[str, ...]
) -> Iterator[Finding]:
    framework, path, loader = subject.framework, attribute.path("type"), subject.loader
    is_certain = loader.accepted_types is not None
    effect = f"The {loader.name} loader {'throws' if is_certain else 'may throw'}"
    severity = None if is_certain else Severity.WARNING
    if name not in accepted:
        spellings = (cleaned(name), usual_spelling(framework, name))
        certain = next((spelling for spelling in spellings if spelling in accepted), None)
        likely = certain or (None if is_usual(framework, name) else _likely_type(framework, name))
        likely = likely if likely in accepted else None
        remedy = did_you_mean(likely, f"Use {listed(list(accepted), 'or')}, or no type.")
        message = f"{effect} on the type {shown(name)} when a model has this attribute. {remedy}"
        fixes = [change_to(path, likely, safe=bool(certain) and is_certain)] if likely else []
        yield Finding(
            REJECTED_TYPE, at(*path), message, [*fixes, remove_key(path, safe=False)], severity
        )
    elif framework.types.lists_need_size and name == "int32[]" and "size" not in attribute.fields:
        message = (
            f'{effect} on int32[] without "size". Add the index of the parameter that holds the'
            " list's length, as a string."
        )
        yield Finding(REJECTED_TYPE, at(*path), message, severity=severity)


def _check_unusual(subject: Subject, attribute: Member, name: str) -> Iterator[Finding]:
    framework, path, item = subject.framework, attribute.path("type"), item_type(name)
    declared = subject.loader.types
    if (declared and item in declared) or subject.loader.converts(name):
        return
    if usual := usual_spelling(framework, name):
        is_legacy = subject.body.wrapped and subject.loader.reads_wrapper is not Evidence.READ
        if is_legacy and framework.types.retired_aliases:
            return  # The legacy-layout rule reports this old-style entry, and its fix renames it.
        if usual in framework.types.converting_types:
            message = (
                f'The {framework.name} loader converts the value for "{usual}", but not for'
                f' "{name}", so Netron may show another value. Write "{usual}" if that is meant.'
            )
            yield Finding(TYPE_ALIAS, at(*path), message, guess(path, usual), Severity.WARNING)
            return
        message = f'The type "{name}" is only a label to Netron; the usual spelling is "{usual}".'
        fixes = [change_to(path, usual, safe=subject.loader.is_recent)]
        yield Finding(TYPE_ALIAS, at(*path), message, fixes)
    elif not declared and (meant := _converting_type_meant(framework, name)):
        message = (
            f"The {framework.name} loader knows no type {shown(name)}, so the value stays a number."
            f" Did you mean {shown(meant)}?"
        )
        yield Finding(UNRESOLVED_TYPE, at(*path), message, guess(path, meant))
    elif not _looks_declared(item) or _is_scalar_in_disguise(framework, item):
        likely = _likely_type(framework, name, declared or ())
        remedy = did_you_mean(likely, "Use a type such as int32, float32, boolean or string.")
        message = f"Unknown type {shown(name)}: Netron only shows it as a label. {remedy}"
        yield Finding(UNKNOWN_TYPE, at(*path), message, guess(path, likely))
    elif declared:
        bare, brackets = _item_and_brackets(name)
        last = bare.rpartition(".")[2]
        nested = [candidate for candidate in declared if candidate.rpartition(".")[2] == last]
        likely = nested[0] if len(nested) == 1 else nearest(bare, declared)
        likely = likely and likely + brackets
        remedy = did_you_mean(likely, "Use a type that it declares.")
        message = (
            f"The {framework.name} loader declares no type {shown(item)}, so Netron cannot name its"
            f" values. {remedy}"
        )
        yield Finding(UNRESOLVED_TYPE, at(*path), message, guess(path, likely))


def _converting_type_meant(framework: Framework, name: str) -> str | None:
    """Returns the type that was meant, if `name` misspells one for which the loader converts
    values.

    For example, `Datatype` gives `DataType`.
    """
    named = [word for word in framework.types.converting_types if _looks_declared(word)]
    return None if name in named or _LIST_MARK.search(name) else nearest(name, named, 1)


def _likely_type(framework: Framework, name: str, declared: Iterable[str] = ()) -> str | None:
    item, brackets = _item_and_brackets(name)
    word = nearest(item, (*_PLAIN_WORDS, "int", *STRUCTURED))
    if word:
        return unaliased(framework, word) + _plural_brackets(item, word) + brackets
    likely = nearest(item, declared)
    return likely and likely + brackets


def _item_and_brackets(name: str) -> tuple[str, str]:
    """Splits a list type into its item and plain brackets: `int32[_]` gives `int32` and `[]`."""
    item = item_type(name)
    brackets = name[len(item) :]
    if match := _LIST_OF.fullmatch(item):
        return match[match.lastindex or 0], brackets + "[]"
    if item.startswith("["):
        return item.strip("[]"), brackets + "[]" * item.count("[")
    item, depth = _LIST_MARK.subn("", item)
    return item, brackets + "[]" * depth


def _plural_brackets(written: str, likely: str) -> str:
    """Returns "[]" if the written type is a plural such as `tensors`, which means a list."""
    return "[]" if written.lower() == f"{likely.lower()}s" else ""


def _looks_declared(name: str) -> bool:
    """True if a type looks like the name of an enum or class, such as `PoolMode` or `tf.Shape`."""
    return (name[:1].isupper() or "." in name) and not _LIST_OF.fullmatch(name)


@lru_cache(maxsize=4096)
def _is_scalar_in_disguise(framework: Framework, name: str) -> bool:
    """True if a capitalised type, like ``Float32`` or ``Boolaen``, is a scalar and not an enum."""
    lower = name.lower()
    if lower in SCALARS or usual_spelling(framework, lower):
        return True
    return 4 < len(name) < 10 and nearest(name, _PLAIN_WORDS, 1) is not None
