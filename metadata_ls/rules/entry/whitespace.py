"""Reports names and types that have stray blanks or invisible characters."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from metadata_ls.checker.rule import Finding, Fix, LateFixes, Rule, Severity, Subject, at
from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.netron.behaviour.throwing import throws_without_entry
from metadata_ls.netron.behaviour.types import SCALARS, is_prose_type, item_type
from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, Member
from metadata_ls.rules.shared.fixes import change_to
from metadata_ls.rules.shared.throws import add_throw_without_entry
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import shown
from metadata_ls.text.invisible import cleaned

STRAY_WHITESPACE = Rule(
    "stray-whitespace",
    Severity.WARNING,
    "A name or type starts or ends with a space, or contains an invisible character.",
    """Netron does not trim names, so `"axis "` does not match `axis`. The finding is only
    information if the name is just a label, as on inputs and on tnn's attributes. The same goes for
    spaces around the operator name in a PyTorch signature, which is the one place where Netron
    trims them.""",
    bad='[\n  { "name": "Concat", "attributes": [{ "name": "axis " }] }\n]',
    good='[\n  { "name": "Concat", "attributes": [{ "name": "axis" }] }\n]',
)

_CHECKED_LISTS = frozenset(ALL_MEMBER_LISTS)
# These find a space or another unusual character. Most names have none, and so skip the slower
# checks. They run on every name, so they are compiled in advance.
_SUSPECT = re.compile(r"[^\w.*\[\]-]", re.ASCII).search
_SUSPECT_OPERATOR = re.compile(r"[^!-~]").search


def check_whitespace(subject: Subject) -> Iterator[Finding]:
    body, framework = subject.body, subject.framework
    if _SUSPECT_OPERATOR(name := subject.operator.lookup_name(framework)):
        yield from _operator_name(subject, name)
    if (module := subject.operator.module) and module != cleaned(module):
        yield stray(body.path("module"), module, framework.has_modules)
    # An MLIR type such as `AnyTypeOf<[F32, I32]>` may contain spaces, so only spaces at its start
    # or end are faults.
    allows_blanks = subject.file.language.types_are_constraints
    for member in subject.members:
        if member.list_name not in _CHECKED_LISTS:
            continue
        if _SUSPECT(member.name):
            yield from _member_name(subject, member, member.name)
        if member.type != member.type.strip() or (not allows_blanks and _SUSPECT(member.type)):
            yield from _member_type(subject, member, member.type)


def _operator_name(subject: Subject, name: str) -> Iterator[Finding]:
    path = subject.body.path("name")
    if name != (clean := cleaned(name)):
        signature = subject.operator.name[len(name) :]
        is_trimmed = bool(signature) and is_signature(name) and name.strip() == clean
        # The fix is unsafe if another entry has the trimmed name. That is tested only when the fix
        # is requested, since this finding is cached while other entries are edited.
        file = subject.file
        finding = stray(
            path,
            name + signature,
            not is_trimmed,
            clean + signature,
            lambda: clean in file.by("name"),
            "Netron trims it" if is_trimmed else "",
        )
        if throws_without_entry(subject.framework, subject.body):
            add_throw_without_entry(subject, finding)
        yield finding


def is_looked_up(framework: Framework, list_name: str) -> bool:
    """True if Netron looks up the items of a list such as `attributes` by their names.

    Otherwise a name is only a label, and a stray blank in it breaks nothing.
    """
    return (
        bool(language_of(framework).linked_lists)
        or (list_name == "attributes" and not framework.members.attribute_names_are_labels)
        or not framework.is_positional(list_name)
    )


def _member_name(subject: Subject, member: Member, name: str) -> Iterator[Finding]:
    framework, path = subject.framework, member.path("name")
    looked_up = is_looked_up(framework, member.list_name)
    if name != cleaned(name):
        body, clean = subject.body, cleaned(name)

        def is_taken() -> bool:
            if linked_lists := subject.file.language.linked_lists:
                # In MLIR, a name must be unique across an entry's operands, attributes, results and
                # so on. So the trimmed name is compared with the names in all of those lists.
                names = [cleaned(other.name) for other in body.members(*linked_lists)]
                return names.count(clean) > 1
            return looked_up and clean in body.member_names(member.list_name)

        yield stray(path, name, looked_up, clean, is_taken)


def _member_type(subject: Subject, member: Member, name: str) -> Iterator[Finding]:
    framework, path = subject.framework, member.path("type")
    is_attribute = member.list_name == "attributes"
    if is_attribute and framework.types.accepted_types and subject.loader.accepted_types != ():
        return  # The rejected-type rule reports this, since the loader throws on it.
    if subject.file.language.types_are_constraints:
        if name != name.strip():
            yield stray(path, name, False, name.strip())
    elif name != cleaned(name) and not is_prose_type(cleaned(name)):
        is_marker = (
            framework.variadic(member.list_name) is Marker.TENSORS
            and cleaned(name) == Marker.TENSORS.content
        )
        if is_attribute:
            # Netron only displays a type such as `int32`, unless this loader converts values of
            # that type. Any other type may be looked up, as the name of an enum is.
            clean = cleaned(name)
            is_used = item_type(clean) not in SCALARS or clean in framework.types.converting_types
        else:
            is_used = framework.members.type_variables or is_marker
        yield stray(path, name, is_used)


def stray(
    path: JsonPath,
    text: str,
    looked_up: bool,
    clean: str | None = None,
    is_taken: Callable[[], bool] = lambda: False,
    effect: str = "",
) -> Finding:
    """Builds the finding for a name or type with stray whitespace, with a fix that removes it.

    `looked_up` says that Netron searches for this text rather than only displaying it. `is_taken`
    says whether something else already has the cleaned name.
    """
    clean = cleaned(text) if clean is None else clean

    def fixes() -> list[Fix]:
        # The fix is unsafe if something else already has the cleaned name, or if cleaning turns an
        # unusual character inside a looked-up name into a space.
        safe = not is_taken() and not (looked_up and clean.count(" ") > text.strip().count(" "))
        return [change_to(path, clean, safe)] if clean else []

    odd = next((char for char in text if char != " " and char not in clean), " ")
    what = "a stray space"
    if odd != " ":
        what = f"an invisible {unicodedata.name(odd, 'character').lower()} (U+{ord(odd):04X})"
    if looked_up:
        effect = "Netron does not trim it, so it never matches"
    effect = effect or "it shows in the label"
    noun = "item" if isinstance(path[-1], int) else path[-1]
    return Finding(
        STRAY_WHITESPACE,
        at(*path),
        f"The {noun} {shown(text)} has {what}; {effect}. Write {shown(clean)}.",
        LateFixes(fixes),
        None if looked_up else Severity.INFORMATION,
    )
