"""Checks the type strings, such as `Variadic<AnyType>`, of MLIR operands, traits and the like."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from metadata_ls.checker.rule import Finding, Fix, Rule, Severity, Subject, at
from metadata_ls.embedded.common_shapes import is_common_constraint
from metadata_ls.embedded.mlir.assembly_format import AssemblyFormat, parse_format
from metadata_ls.embedded.mlir.constraint import WRAPPERS, Constraint, parse_constraint
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind, Part
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of, member_names
from metadata_ls.netron.operator import Member
from metadata_ls.rules.shared.fixes import change_to
from metadata_ls.rules.shared.mistakes import CheckedString
from metadata_ls.text.display import shown
from metadata_ls.text.positions import Span

_EXAMPLE = '[\n  { "name": "arith.negf", "operands": [{ "name": "operand", "type": "%s" }] }\n]'
BAD_CONSTRAINT = Rule(
    "bad-constraint",
    Severity.ERROR,
    "A `type` in an MLIR entry does not parse, or an operand or result has no type.",
    """Netron parses the types of an operator's operands, results, attributes, regions and traits
    when a model first uses the operator. It throws if a type does not begin with a name, if an enum
    has a bad field after `;`, or if an operand or result has no type. If a bracket or quote is
    never closed, Netron only drops the text inside. That is a warning, unless the assembly format
    depends on the dropped text.""",
    bad=_EXAMPLE % "<FloatLike>",
    good=_EXAMPLE % "FloatLike",
    framework="mlir",
)
# These are the lists whose items have a `type` that Netron parses. It skips `successors`.
_PARSED_LISTS = ("operands", "results", "attributes", "regions", "traits")
_THROWS = "A model that uses this operator does not open."


def check_constraints(subject: Subject) -> Iterator[Finding]:
    doubtful = [
        member
        for member in subject.members
        if not is_common_constraint(member.type) and member.list_name in _PARSED_LISTS
    ]
    if not doubtful:
        return
    format_ = _LazyFormat(subject)
    last_variadic = {
        member.list_name: member.position
        for member in subject.members
        if member.type.startswith("Variadic")
    }
    for member in doubtful:
        if member.type:
            yield from _check_constraint(subject, member, format_)
        elif member.fields.get("type", "") == "" and member.list_name in ("operands", "results"):
            # Netron goes through the operands or results from last to first, and stops at a
            # variadic one. A missing type earlier in the list is noticed only if the assembly
            # format uses that operand or result.
            is_asked = member.position > last_variadic.get(member.list_name, -1)
            yield _untyped(subject, member, is_asked or format_.reads(member.name))


class _LazyFormat:
    """The entry's assembly format, which is only parsed if a finding's severity depends on it."""

    def __init__(self, subject: Subject) -> None:
        self._body = subject.body

    @cached_property
    def _format(self) -> AssemblyFormat:
        return parse_format(self._body.text(FORMAT_KEY), member_names(self._body))

    def reads(self, name: str) -> bool:
        """True if the format parses the value or the type of the named operand or the like."""
        return name in self._format.read_directly or name in self._format.typed

    @cached_property
    def before_commas(self) -> set[str]:
        """Returns the names of the operands and the like that a literal comma follows."""
        pairs = pairwise(self._format.tokens)
        return {
            token.text
            for token, after in pairs
            if token.part is Part.MEMBER and after.text == "`,`"
        }


def _check_constraint(subject: Subject, member: Member, format_: _LazyFormat) -> Iterator[Finding]:
    constraint = parse_constraint(member.type)
    lacks_argument = constraint.name in WRAPPERS and not constraint.has_arguments
    is_needed = lacks_argument and member.list_name == "attributes" and format_.reads(member.name)
    if not constraint.mistakes and not is_needed:
        return
    string = CheckedString(subject, member.path("type"), member.type, parse_constraint)
    if not string.mistakes:
        # `OptionalAttr` or the like without `<...>` is only a warning, because the script that
        # generates Netron's own file writes that when the inner type has no name.
        message = f"{constraint.name} lacks the type that it wraps, in `<...>`"
        bare = Mistake(MistakeKind.SYNTAX, Effect.TOLERATES, Span(0, len(member.type)), message)
        consequence = "Netron throws when the format comes to this attribute in a model's text."
        yield string.finding(BAD_CONSTRAINT, bare, consequence, "Add one, such as AnyAttr.")
    for mistake in string.mistakes:
        is_fatal = mistake.effect is Effect.THROWS or is_needed
        if member.list_name == "operands" and _is_open_variadic(constraint):
            # Netron treats `Variadic<T` as variadic despite the missing `>`. If the format has a
            # comma after this operand, Netron takes the comma for part of the operand's list, and
            # then throws.
            is_fatal = is_fatal or member.name in format_.before_commas
        if is_fatal and not subject.loader.mlir.lacks_dialect(dialect_of(subject.operator.name)):
            effect, consequence = Effect.THROWS, _THROWS
        else:
            effect, consequence = Effect.TOLERATES, "Netron goes on with what it can make of it."
        yield string.finding(BAD_CONSTRAINT, mistake._replace(effect=effect), consequence)


def _is_open_variadic(constraint: Constraint) -> bool:
    return constraint.name == "Variadic" and not constraint.is_closed


def _untyped(subject: Subject, member: Member, is_fatal: bool) -> Finding:
    path = member.path("type")
    is_fatal = is_fatal and not subject.loader.mlir.lacks_dialect(dialect_of(subject.operator.name))
    consequence = _THROWS if is_fatal else "Netron throws if it ever asks for that."
    if "type" in member.fields:
        place, fix = at(*path), change_to(path, "AnyType", safe=False)
    else:
        after = "name" if "name" in member.fields else None
        place = at(*member.path(after)) if after else at(*member.path())
        fix = Fix('Add "type": "AnyType"', False, lambda e: e.add_key(path, "AnyType", after))
    message = (
        f"The {member.list_name[:-1]} {shown(member.name)} has no type. {consequence}"
        " Give it one, such as AnyType."
    )
    return Finding(BAD_CONSTRAINT, place, message, [fix], None if is_fatal else Severity.WARNING)
