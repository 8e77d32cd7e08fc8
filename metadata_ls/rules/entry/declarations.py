"""Compares the names and types in an entry with those that Netron's JavaScript declares."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Context, Finding, Fix, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.throwing import throws_without_entry
from metadata_ls.netron.behaviour.types import ALIASES, SCALARS, unaliased
from metadata_ls.netron.behaviour.values import fits
from metadata_ls.netron.declared import declared_attributes, declared_number
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import EnumDefault
from metadata_ls.netron.loader import DeclaredAttribute, DeclaredType
from metadata_ls.netron.operator import Member
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rules.entry.prose import is_sound_name
from metadata_ls.rules.shared.fixes import guess, typo_of
from metadata_ls.rules.shared.throws import add_throw_without_entry
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.values import is_number
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.spelling import letters, nearest

_TENGINE_LOADER = {"tengine.js": "register(1, 0, 'ReLU1', []);\nregister(2, 0, 'Elu', ['f']);\n"}
_WORD = lazy_pattern("[A-Z]?[a-z]+|[A-Z]")
_NEEDS_LOADER = """This rule needs the framework's loader or schema script, such as `tengine.js` or
    `tflite-schema.js`, beside the file."""

MISSPELT_NAME = Rule(
    "misspelt-name",
    Severity.WARNING,
    "The name of an operator or attribute is a near miss of one that the loader declares.",
    f"""Names must match exactly, case included, so Netron never uses this entry or attribute. A
    different number, as in `Conv2D` and `Conv3D`, does not count as a typo. {_NEEDS_LOADER}""",
    bad='[\n  { "name": "Relu1" }\n]',
    good='[\n  { "name": "ReLU1" }\n]',
    framework="tengine",
    beside=_TENGINE_LOADER,
)
UNDECLARED_NAME = Rule(
    "undeclared-name",
    Severity.HINT,
    "The loader declares no operator or attribute of this name.",
    f"""The name is probably left over from an older version of the model format, because the
    scripts that generate Netron's metadata never remove anything. If an attribute seems to have
    been renamed, the finding is information and suggests the new name. {_NEEDS_LOADER}""",
    bad='[\n  { "name": "Swish" }\n]',
    good='[\n  { "name": "Elu" }\n]',
    framework="tengine",
    beside=_TENGINE_LOADER,
)
READER_TYPE_MISMATCH = Rule(
    "reader-type-mismatch",
    Severity.WARNING,
    "The attribute's type differs from the type that the loader reads from the model.",
    f"""`tengine.js` has its own list of each operator's parameter types and decodes values by that
    list, so either the list or the entry is wrong. In other frameworks the type should be the enum
    that the model format declares: a different enum gives the values wrong names, and a plain type
    such as `int32` leaves them as numbers. {_NEEDS_LOADER}""",
    bad='[\n  { "name": "Elu", "attributes": [{ "name": "alpha", "type": "int32" }] }\n]',
    good='[\n  { "name": "Elu", "attributes": [{ "name": "alpha", "type": "float32" }] }\n]',
    framework="tengine",
    beside=_TENGINE_LOADER,
)
WRONG_NUMBER = Rule(
    "wrong-number",
    Severity.INFORMATION,
    "The entry's `operator` number is not the number that the model format gives this name.",
    f"""mnn's loader never reads `operator`, so only people and tools that rely on the number are
    misled. {_NEEDS_LOADER}""",
    bad='[\n  { "name": "Pooling", "operator": 0 }\n]',
    good='[\n  { "name": "Pooling", "operator": 47 }\n]',
    framework="mnn",
    beside={"mnn-schema.js": "MNN.OpType = { AbsVal: 0, Pooling: 47 };\n"},
)


def check_operator_names(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Reports operator names that Netron's loader does not declare.

    This check needs the whole file: `Relu1` is probably not a typo of `ReLU1` if the file has
    entries for both.
    """
    file, loader = context.file, context.loader
    if not loader.operators:
        return
    names, declared = file.by("name"), tuple(sorted(loader.operators))
    by_lower_case = {name.lower(): name for name in reversed(declared)}
    for name in map(str, names):
        if name in loader.operators or not is_sound_name(name):
            continue
        likely = by_lower_case.get(name.lower()) or typo_of(name, declared)
        taken = likely in names
        # In a format whose models may define their own operators, an undeclared name is normal. It
        # is reported only if it looks like a typo of a declared name.
        if not loader.operators_complete and (not likely or taken or loader.mentions(name)):
            continue
        lead = f"The {file.framework_name} loader"
        if likely and (not taken or _loses_category(file, name, likely)):
            remedy = "Merge it into that entry" if taken else "Rename it"
            message = f"{lead} spells it {shown(likely)}, so it never uses this entry. {remedy}."
            rule, fixes = MISSPELT_NAME, guess(("name",), None if taken else likely)
        else:
            message = f"{lead} declares no operator {shown(name)}; the entry may be left over."
            rule, fixes = UNDECLARED_NAME, []
        for operator in names[name]:
            if operator.entry.broken:
                continue
            finding = Finding(rule, at("name"), message, fixes)
            if fixes and throws_without_entry(file.framework, file.body(operator)):
                add_throw_without_entry(context, finding)
            yield operator.entry, finding


def _loses_category(file: MetadataFile, name: str, right_name: str) -> bool:
    """True if an entry such as "relu" has a category that the correctly named "ReLU" lacks."""
    wrong, right = file.by("name")[name][-1], file.by("name")[right_name][-1]
    return name.lower() == right_name.lower() and bool(wrong.category) and not right.category


def check_number(subject: Subject) -> Iterator[Finding]:
    key = subject.framework.keys.number_key
    if not key or not is_number(written := subject.body.fields.get(key)):
        return
    declared = declared_number(subject.loader, subject.operator)
    if declared is not None and declared != written:
        path = subject.body.path(key)
        message = (
            f"The {subject.file.framework_name} schema gives {shown(subject.operator.name)} the"
            f" number {declared}, not {shown(written)}. Correct the number, or the name."
        )
        yield Finding(WRONG_NUMBER, at(*path), message, guess(path, declared))


def check_attribute_names(subject: Subject) -> Iterator[Finding]:
    if not subject.attributes or subject.framework.members.attribute_names_are_labels:
        return
    if not (in_schema := declared_attributes(subject.loader, subject.operator)):
        return
    declared = {attribute.name for attribute in in_schema}
    unused = sorted(declared - {attribute.name for attribute in subject.attributes})
    for attribute in subject.attributes:
        name = attribute.name
        if not name or name in declared or not is_sound_name(name) or "src" in attribute.fields:
            continue
        lead = f"The {subject.file.framework_name} schema"
        path = attribute.path("name")
        if likely := _misspelt_attribute(name, unused):
            message = (
                f"{lead} spells it {shown(likely)}, so this attribute never matches. Rename it."
            )
            yield Finding(MISSPELT_NAME, at(*path), message, guess(path, likely))
        elif new_name := _successor(name, declared, unused):
            yield _renamed_attribute(subject, attribute, new_name)
        else:
            message = f"{lead} gives this operator no attribute {shown(name)}; it may be left over."
            yield Finding(UNDECLARED_NAME, at(*path), message)


def _successor(name: str, declared: set[str], unused: list[str]) -> str | None:
    """Guesses the new name of an attribute that the model format no longer declares.

    The new name has the same letters (`keep_dims` and `keepDims`), shares at least half of the
    words, or abbreviates or extends the old name. `unused` lists the declared attributes that the
    entry lacks.
    """
    if same := [other for other in declared if letters(other) == letters(name)]:
        return min(same)
    shares = {other: _share_of_words(name, other) for other in unused}
    best = [other for other, share in shares.items() if share == max(shares.values())]
    if len(best) == 1 and shares[best[0]] >= 1 / 2:
        return best[0]
    related = [other for other in unused if _is_shortened_or_lengthened(name, other)]
    return related[0] if len(related) == 1 else None


def _is_shortened_or_lengthened(name: str, other: str) -> bool:
    """True if `other` abbreviates or extends `name`, as `stride_w` abbreviates `stride_width`."""
    ours, theirs = ([word.lower() for word in _WORD.findall(text)] for text in (name, other))
    if len(ours) == len(theirs) > 1:
        return all(word.startswith(start) for word, start in zip(ours, theirs, strict=True))
    return bool(ours) and set(ours) < set(theirs)


def _share_of_words(name: str, other: str) -> float:
    """Returns the share of words that two names have in common, from 0 to 1.

    Only the first three letters of a word are compared, so `acc` equals `accum`. A shared first
    word counts twice.
    """
    ours, theirs = ([word[:3].lower() for word in _WORD.findall(text)] for text in (name, other))
    same_start = bool(ours) and ours[:1] == theirs[:1]
    return (len({*ours} & {*theirs}) + same_start) / (len({*ours, *theirs}) + same_start or 1)


def _renamed_attribute(subject: Subject, attribute: Member, new_name: str) -> Finding:
    path = attribute.path("name")
    lead = f"The {subject.file.framework_name} schema has no attribute {shown(attribute.name)} here"
    if new_name not in subject.body.member_names("attributes"):
        message = f"{lead}, so it never matches. Its likely successor is {shown(new_name)}."
        return Finding(
            UNDECLARED_NAME, at(*path), message, guess(path, new_name), Severity.INFORMATION
        )
    message = f"{lead}; it is left over beside its successor {shown(new_name)}. Remove it."
    cause = "An attribute of an older schema is left over beside its successor. Remove it."
    fixes = []
    if not subject.framework.members.positional_attributes:
        path_to_remove = attribute.path()
        fixes.append(
            Fix("Remove the leftover", False, lambda editor: editor.remove(path_to_remove))
        )
    return Finding(UNDECLARED_NAME, at(*path), message, fixes, Severity.INFORMATION, cause=cause)


def _misspelt_attribute(name: str, unused: list[str]) -> str | None:
    if likely := typo_of(name, unused):
        return likely
    return nearest(name, unused, 2) if len(letters(name)) > 11 else None


def check_reader_types(subject: Subject) -> Iterator[Finding]:
    if not subject.attributes:
        return
    decoded = declared_attributes(subject.loader, subject.operator)
    if not decoded:
        return
    if subject.framework.script.reader_types:
        yield from _check_types_by_position(subject, decoded)
    else:
        yield from _check_types_by_name(subject, decoded)


def _check_types_by_name(
    subject: Subject, decoded: tuple[DeclaredAttribute, ...]
) -> Iterator[Finding]:
    types = subject.loader.types or {}
    in_schema = {declared.name: declared.type for declared in decoded}
    for attribute in subject.attributes:
        written, read = attribute.type, in_schema.get(attribute.name) or ""
        if written == read or read not in types:
            continue
        if written not in types:
            yield from _check_enum_typed_as_number(subject, attribute, types[read])
            continue
        used, right = (
            {(member.value, member.name) for member in types[name].members or ()}
            for name in (written, read)
        )
        if used and not right <= used:
            path = attribute.path("type")
            message = (
                f"The {subject.file.framework_name} schema has another enum for"
                f" {shown(attribute.name)}, so Netron gives its values the wrong names."
                f" Write {shown(read)}."
            )
            yield Finding(READER_TYPE_MISMATCH, at(*path), message, guess(path, read))


def _check_enum_typed_as_number(
    subject: Subject, attribute: Member, enum: DeclaredType
) -> Iterator[Finding]:
    """Reports an attribute typed as, say, `int32` where the model format declares an enum."""
    is_plain = attribute.type in SCALARS or attribute.type in ALIASES
    if not is_plain or not enum.members or not subject.loader.names_enum_values:
        return
    path = attribute.path("type")

    def edits(editor: EntryEditor) -> list[Edit]:
        changes = editor.set_value(path, enum.name)
        # Once the type is an enum, this loader compares the default with the value's name and not
        # its number. So a default such as 0 must become a name such as "SAME".
        default = attribute.fields.get("default")
        if subject.framework.drawing.enum_default is EnumDefault.NAME and is_number(default):
            names = [member.name for member in enum.members or () if member.value == default]
            if names:
                changes += editor.set_value(attribute.path("default"), names[0])
        return changes

    message = (
        f"The {subject.file.framework_name} schema has an enum for {shown(attribute.name)}, but"
        f" with the type {shown(attribute.type)} Netron shows a number. Write {shown(enum.name)}."
    )
    fix = Fix(f"Change to {shown(enum.name)}", False, edits)
    yield Finding(READER_TYPE_MISMATCH, at(*path), message, [fix])


def _check_types_by_position(
    subject: Subject, decoded: tuple[DeclaredAttribute, ...]
) -> Iterator[Finding]:
    for attribute in subject.attributes:
        read = decoded[attribute.position].type if attribute.position < len(decoded) else None
        if read and _disagrees(subject, attribute, read):
            path = attribute.path("type")
            message = (
                f"The reader in {subject.file.framework_name}.js decodes parameter"
                f" {attribute.position} as {read}, so the value is not the {attribute.type} that"
                " this says. Correct the type, or the reader."
            )
            # The fix that writes the loader's type is offered only if the attribute's default fits
            # that type. Otherwise the fix would trade this finding for another.
            fields = attribute.fields
            suits = "default" not in fields or fits(subject.framework, read, fields["default"])
            fixes = guess(path, read) if suits else []
            yield Finding(READER_TYPE_MISMATCH, at(*path), message, fixes)


def _disagrees(subject: Subject, attribute: Member, read: str) -> bool:
    written_kind = _kind(unaliased(subject.framework, attribute.type))
    read_kind = _kind(read)
    return None not in (written_kind, read_kind) and written_kind != read_kind


def _kind(name: str) -> tuple[str, bool] | None:
    """Returns a type's broad kind (int, float or text) and whether it is a list.

    A boolean counts as an int. Other types, such as enums, give None.
    """
    for word, kind in (("int", "int"), ("boolean", "int"), ("float", "float"), ("string", "text")):
        if name.removeprefix("u").startswith(word):
            return kind, name.endswith("[]")
    return None
