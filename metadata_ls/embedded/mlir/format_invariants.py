"""Checks an assembly format against the rules of MLIR's own generator, mlir-tblgen.

Netron checks none of these rules when it loads a format, and misreads a model later. Only rules
that hold throughout Netron's mlir-metadata.json are here. That file leaves out most traits, so we
cannot check, for instance, that the type of every result can be inferred.
"""

from collections.abc import Iterator
from typing import NamedTuple

from metadata_ls.embedded.mlir.assembly_format import Members
from metadata_ls.embedded.mlir.directives import DIRECTIVES, LISTS_READ_IN_FULL
from metadata_ls.embedded.mlir.format_outline import Brackets, Element, Outline, outline_of
from metadata_ls.embedded.reading import Effect, insertion
from metadata_ls.text.display import counted, shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span

_ATTRIBUTE_DICTIONARIES = ("attr-dict", "attr-dict-with-keyword")
_ARGUMENT_COUNTS = {"type": 1, "qualified": 1, "enum": 1, "ref": 1, "functional-type": 2}
_NO_DIFFERENCE = "MLIR refuses that, though it makes no difference to Netron."


class Breach(NamedTuple):
    """A place where an assembly format breaks a rule of MLIR, such as reading `$lhs` twice."""

    effect: Effect
    span: Span
    message: str
    """Says what is wrong with the assembly format, as a sentence without its full stop."""
    consequence: str
    remedy: str = ""
    """Tells the user what to do by hand if there is no automatic repair."""
    repair: Edit | None = None
    loses_type: bool = False
    """True if this error leaves an operand or result without a type, as when a format has
    `type($a)` twice and no `type($b)`.
    """


def breaches(text: str, members: Members) -> list[Breach]:
    """Lists the rules of MLIR that an assembly format breaks. The format must parse cleanly."""
    outline = outline_of(text)
    if not outline.directives <= DIRECTIVES.keys():
        # The format has a keyword from a fork of Netron. It may read any operand, so we cannot tell
        # whether an operand is left out or read twice.
        return []
    found = [*_check_attr_dict(text, outline), *_check_values(text, outline, members)]
    found += _check_types(outline, members)
    found += _check_literals(outline)
    for brackets in outline.brackets:
        if brackets.directive in _ARGUMENT_COUNTS:
            found += _check_arguments(brackets, members)
        else:
            found += _check_optional_part(brackets)
    return found


def _check_attr_dict(text: str, outline: Outline) -> Iterator[Breach]:
    dictionaries = [value for value in outline.values if value.text in _ATTRIBUTE_DICTIONARIES]
    if not dictionaries:
        colons = [mark for mark in outline.literals if mark.text == "`:`"]
        colons = [colon for colon in colons if not colon.is_conditional]
        # Suggest `attr-dict` before the last `:`, its usual place in ``$a attr-dict `:` type($a)``.
        text_before = text[: colons[-1].start] if colons else text
        repair = insertion(len(text_before.rstrip()), " attr-dict")
        message = "This format has no attr-dict, which MLIR requires"
        consequence = "A model that gives the operator attributes in `{...}` does not open."
        yield Breach(Effect.THROWS_ON_USE, Span(0, len(text)), message, consequence, repair=repair)
    for repeat in dictionaries[1:]:
        message = "The format already has an attr-dict"
        removal = _removal(text, repeat)
        yield Breach(Effect.IGNORES, repeat.span, message, _NO_DIFFERENCE, repair=removal)


def _check_values(text: str, outline: Outline, members: Members) -> Iterator[Breach]:
    """Checks that an assembly format reads each operand, region and successor exactly once, and
    each attribute at most once.
    """
    seen: set[str] = set()
    repeats = []
    for value in outline.values:
        if value.text in seen and value.text not in _ATTRIBUTE_DICTIONARIES:
            repeats.append(value)
        elif value.text == "results" and not value.directive:
            message = "Only the types of the results can be written"
            consequence = "Netron looks for a list of named arguments here."
            repair = Edit(*value.span, "type(results)")
            yield Breach(Effect.TOLERATES, value.span, message, consequence, repair=repair)
        seen.add(value.text)
    for list_name in LISTS_READ_IN_FULL:
        if not (names := members[list_name]):
            continue
        if list_name in seen:
            repeats += [value for value in outline.values if _name(value) in names]
            continue
        if not (left_out := sorted([name for name in names if f"${name}" not in seen])):
            continue
        in_its_place = [repeat for repeat in repeats if _name(repeat) in names]
        if len(left_out) == len(in_its_place) == 1:
            repeats.remove(in_its_place[0])
            yield _repeated_instead_of(in_its_place[0], left_out[0])
        else:
            yield _left_out(text, list_name, left_out)
    for repeat in dict.fromkeys(repeats):
        yield _repeated(text, repeat)


def _left_out(text: str, list_name: str, names: list[str]) -> Breach:
    noun = list_name if len(names) > 1 else list_name[:-1]
    listed = ", ".join(map(shown, names[:5])) + (" and more" if len(names) > 5 else "")
    return Breach(
        Effect.THROWS_ON_USE,
        Span(0, len(text)),
        f"This format leaves out the {noun} {listed}",
        f"A model that gives the operator all its {list_name} does not open.",
        f"Write {shown('$' + names[0])} where a model has it.",
    )


def _repeated_instead_of(repeat: Element, left_out: str) -> Breach:
    return Breach(
        Effect.TOLERATES,
        repeat.span,
        f"The format has {shown(repeat.text)} twice, and leaves out {shown('$' + left_out)}",
        "Netron takes both values for the same member.",
        repair=Edit(*repeat.span, f"${left_out}"),
    )


def _repeated(text: str, repeat: Element) -> Breach:
    """Reports a value that the format reads twice, as in `$a $a`.

    A model has the value only once. Netron tolerates that, unless the format demands a comma before
    the second value.
    """
    message = f"The format already reads {shown(repeat.text)}"
    before = text[: repeat.start].rstrip()
    if repeat.directive or repeat.is_conditional:
        consequence = "MLIR refuses that, and Netron may read it twice."
        return Breach(Effect.TOLERATES, repeat.span, message, consequence, "Keep one of the two.")
    if before.endswith("`,`"):
        consequence = "Netron expects one more comma than a model has, and throws."
        repair = Edit(len(before.removesuffix("`,`").rstrip()), repeat.span.end, "")
        return Breach(Effect.THROWS_ON_USE, repeat.span, message, consequence, repair=repair)
    consequence = "Netron may take what follows in a model for a second value."
    return Breach(
        Effect.TOLERATES, repeat.span, message, consequence, repair=_removal(text, repeat)
    )


def _check_types(outline: Outline, members: Members) -> Iterator[Breach]:
    """Checks that a format reads types only of operands and results, and each at most once."""
    seen: set[str] = set()
    for typed in outline.types:
        name, effect = _name(typed), Effect.TOLERATES
        if typed.text in seen:
            message = f"The format already reads the type of {shown(typed.text)}"
            consequence = "Netron gives no type to the member that was meant."
            if name in members["results"] or typed.text == "results":
                effect = Effect.THROWS_ON_USE
                consequence = "Netron counts a result too many, and a model does not open."
        elif name and name not in members["operands"] and name not in members["results"]:
            message = f"{shown(name)} is neither an operand nor a result, so it has no type"
            consequence = "Netron reads a type here, and drops it."
        else:
            seen.add(typed.text)
            continue
        remedy = "Name another."
        yield Breach(effect, typed.span, message, consequence, remedy, loses_type=True)


def _check_literals(outline: Outline) -> Iterator[Breach]:
    """Reports the literals `-` and `|` in places where Netron cannot find them in a model.

    Netron recognises `-` only at the start of an optional group `(...)?`, and `|` only elsewhere.
    """
    for literal in outline.literals:
        if literal.text == "`-`" and not literal.is_first:
            message = "Netron knows the literal `-` only at the start of an optional group"
        elif literal.text == "`|`" and literal.is_first:
            message = "Netron does not know the literal `|` at the start of an optional group"
        else:
            continue
        consequence = "A model that has this mark does not open."
        remedy = "Read it in a custom directive."
        yield Breach(Effect.THROWS_ON_USE, literal.span, message, consequence, remedy)


def _check_arguments(call: Brackets, members: Members) -> Iterator[Breach]:
    wanted, given = _ARGUMENT_COUNTS[call.directive], len(call.elements)
    if given == wanted:
        return
    span = Span(call.start, call.end)
    message = f"{call.directive} takes {counted(wanted, 'argument')}, and has {given or 'none'}"
    effect, repair = Effect.TOLERATES, None
    if given > wanted:
        consequence = "Netron passes over the others."
    elif call.directive == "functional-type":
        consequence = "Netron does not tie the types after the arrow to the results."
        argument = call.elements[0].text if given else "operands"
        is_result = argument == "results" or argument[1:] in members["results"]
        both = f"operands, {argument}" if is_result else f"{argument}, results"
        repair = Edit(*span, f"functional-type({both})")
    elif call.directive == "enum":
        effect = Effect.THROWS_ON_USE
        consequence = "Netron throws when it comes to this in a model's text."
    else:
        consequence = "Netron gives what it reads here to no member."
        if call.directive == "type" and len(members["results"]) == 1:
            repair = Edit(*span, f"type(${min(members['results'])})")
    remedy = "Remove them." if given > wanted else "Name a member."
    yield Breach(effect, span, message, consequence, remedy, repair, call.directive == "type")


def _check_optional_part(part: Brackets) -> Iterator[Breach]:
    if not part.directive:
        for anchor in part.anchors[1:]:
            span, message = Span(anchor, anchor + 1), "This group already has an anchor"
            yield Breach(Effect.IGNORES, span, message, _NO_DIFFERENCE, repair=Edit(*span, ""))
    elif part.directive == "oilist" and part.elements and part.elements[0].text[0] != "`":
        yield Breach(
            Effect.THROWS_ON_USE,
            part.elements[0].span,
            "A clause of an oilist must begin with a literal",
            "Netron never reads this clause, so a model that has it does not open.",
            "Put its keyword first, in backticks.",
        )


def _name(element: Element) -> str:
    """Returns `lhs` for the element `$lhs`, and an empty string for a directive or literal."""
    return element.text[1:] if element.text[0] == "$" else ""


def _removal(text: str, element: Element) -> Edit | None:
    if element.directive or text.startswith("^", element.span.end):
        return None
    return Edit(len(text[: element.start].rstrip()), element.span.end, "")
