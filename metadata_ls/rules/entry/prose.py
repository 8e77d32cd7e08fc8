"""Reports names and types that are phrases, as happens when they are copied from documentation."""

import re
from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.types import is_prose_type
from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Member
from metadata_ls.rules.entry.whitespace import is_looked_up
from metadata_ls.rules.pytorch.signatures import check_signature
from metadata_ls.rules.shared.fixes import guess, only_offered, remove_key
from metadata_ls.text.display import shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.patterns import lazy_pattern

PROSE_IN_NAME = Rule(
    "prose-in-name",
    Severity.WARNING,
    "A name or type is a phrase instead of an identifier.",
    """Text copied from documentation does not work as a name or type: `"lo (hi)"` matches no
    attribute of a model, and `"a positive number"` is not a type. The same goes for a name that
    contains a space, a comma or quotes. The names of inputs and outputs are only labels, so they
    may be phrases.""",
    bad='[\n  { "name": "Clip", "attributes": [{ "name": "lo (hi)" }] }\n]',
    good='[\n  { "name": "Clip", "attributes": [{ "name": "lo" }, { "name": "hi" }] }\n]',
)

_PROSE = lazy_pattern(r"[()]|\S +\S+ +\S")
_NO_IDENTIFIER = lazy_pattern(r"""[ ,()`'"]|:$""")
_TEMPLATE_ARGUMENTS = lazy_pattern(r"<.*")


def is_sound_name(name: str) -> bool:
    """True if a name looks like an identifier, without spaces, quotes or invisible characters.

    Other names already get a prose-in-name or stray-whitespace finding, so callers skip them.
    """
    return name == cleaned(name) and not _NO_IDENTIFIER.search(name)


def check_operator_name(subject: Subject) -> Iterator[Finding]:
    name = subject.operator.lookup_name(subject.framework)
    if " " in name and name == cleaned(name) and " " in _TEMPLATE_ARGUMENTS.sub("", name):
        # A PyTorch signature that lacks its `(` looks like a phrase, but the bad-signature rule
        # already reports it.
        if subject.framework.language is LanguageName.PYTORCH and any(check_signature(subject)):
            return
        message = (
            f"The name {shown(name)} is a phrase, so no operator matches it. Use its real name."
        )
        yield Finding(PROSE_IN_NAME, at(*subject.body.path("name")), message)


def check_members(subject: Subject) -> Iterator[Finding]:
    """Reports attribute names, and types of attributes, inputs and outputs, that are phrases."""
    framework = subject.framework
    for member in subject.attributes:
        if _is_prose_name(framework, member.name) and member.name == cleaned(member.name):
            yield _prose_name(framework, member)
    # MLIR's types are expressions such as `AnyTypeOf<[F32, I32]>`, in which spaces are normal.
    if subject.file.language.types_are_constraints:
        return
    # If the loader throws on every type outside a fixed list, the rejected-type rule reports an
    # attribute's type, so only inputs and outputs are checked here.
    is_strict = framework.types.accepted_types and subject.loader.accepted_types != ()
    attributes = [] if is_strict else subject.attributes
    for member in attributes + subject.slots:
        name = member.type
        is_prose = " " in name and is_prose_type(cleaned(name))
        if is_prose and name not in subject.config.extra_types:
            yield _prose_type(member)


def _is_prose_name(framework: Framework, name: str) -> bool:
    """True if an attribute's name is a phrase rather than an identifier.

    If the loader may only display the name, and not look it up, two words such as "kernel size" are
    accepted.
    """
    if name.isidentifier():
        return False
    may_be_label = framework.members.attribute_names_are_labels or not framework.is_known
    return "..." not in name and bool((_PROSE if may_be_label else _NO_IDENTIFIER).search(name))


def _prose_name(framework: Framework, attribute: Member) -> Finding:
    name, path = attribute.name, attribute.path("name")
    looked_up = is_looked_up(framework, attribute.list_name)
    effect = "it matches no attribute" if looked_up else "it makes a poor label"
    message = f"The name {shown(name)} is prose, so {effect}. Move the rest to the description."
    first = re.match(r"""[`'"]?([\w.-]+)(?: *\(|[`'":]$)""", name)
    severity = None if looked_up else Severity.INFORMATION
    fixes = guess(path, first and first[1])
    if "(" in name:
        fixes = [only_offered(fix) for fix in fixes]
    return Finding(PROSE_IN_NAME, at(*path), message, fixes, severity)


def _prose_type(member: Member) -> Finding:
    path = member.path("type")
    message = (
        f"The type {shown(member.type)} is prose, so Netron only shows it as a label."
        " Use a type such as int32, and move the words to the description."
    )
    severity = None if member.list_name == "attributes" else Severity.INFORMATION
    cause = "A type is prose, so Netron only shows it as a label. Move it to the description."
    return Finding(
        PROSE_IN_NAME,
        at(*path),
        message,
        [only_offered(remove_key(path, safe=False))],
        severity,
        cause=cause,
    )
