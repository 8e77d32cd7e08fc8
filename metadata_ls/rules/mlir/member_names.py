"""Reports names like `$opernad` in an MLIR format or trait that the entry does not declare."""

from collections.abc import Iterator
from functools import lru_cache

from metadata_ls.checker.rule import Finding, Fix, Place, Related, Rule, Severity, Subject
from metadata_ls.embedded.mlir.constraint import NAMING_TRAITS, parse_constraint
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind, Part, Token
from metadata_ls.netron.languages.mlir import (
    FORMAT_KEY,
    NAMED_LISTS,
    Mention,
    member_names,
    mentions,
)
from metadata_ls.netron.operator import Member
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rules.shared.fixes import change_to, did_you_mean
from metadata_ls.rules.shared.mistakes import severity
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.spelling import nearest

_EXAMPLE = """[
  {
    "name": "arith.negf",
    "operands": [{ "name": "operand", "type": "FloatLike" }],
    "assemblyFormat": "$%s attr-dict"
  }
]"""
UNDECLARED_MEMBER = Rule(
    "undeclared-member",
    Severity.ERROR,
    "An MLIR format or trait names an operand, attribute or the like that the entry lacks.",
    """A `$name` outside a directive must be one of the entry's operands, attributes, regions or
    successors, or else no model that uses the dialect opens. Inside a directive such as
    `type(...)`, and in the traits `AllTypesMatch` and `TypesMatchWith`, Netron skips an unknown
    name and so loses a type, which is a warning. One finding, with one fix, covers all uses of the
    name.""",
    bad=_EXAMPLE % "opernad",
    good=_EXAMPLE % "operand",
    framework="mlir",
)
_MOST_NAMES = 50
_NAMING = tuple(NAMING_TRAITS)


def undeclared(subject: Subject, mistake: Mistake, place: Place, consequence: str) -> Finding:
    """Builds one finding for an undeclared `$name`, with a fix that corrects all of its uses."""
    all_mentions = mentions(subject.body)
    uses = [mention for mention in all_mentions if mention.name == mistake.word]
    nameless = _nameless(subject)
    likely = None if nameless else _member_meant(subject, mistake, all_mentions)
    maps = {
        path: subject.file.source_map(subject.entry, path) for path in {use.path for use in uses}
    }
    places = [Place(use.path, span=maps[use.path].span(use.span)) for use in uses]

    def rename(editor: EntryEditor) -> list[Edit]:
        spans = [use.span for use in places if use.span]
        return [edit for span in spans for edit in editor.replace(span, str(likely))]

    others = [use for use in places if use.span and place.span and use.span.end != place.span.end]
    remedy = did_you_mean(likely, "Declare it, or name another.")
    fixes = [Fix(f"Change to {shown(likely)}", False, rename)] if likely else []
    if len(nameless) == 1:
        fixes = [_naming_fix(nameless[0], mistake.word)]
        remedy = f"{fixes[0].title}."
    return Finding(
        UNDECLARED_MEMBER,
        place,
        f"{mistake.message}. {consequence} {remedy}",
        fixes,
        severity(mistake.effect),
        [Related("Also named here", other) for other in others[:_MOST_NAMES]],
    )


def _nameless(subject: Subject) -> list[Member]:
    return [member for member in subject.body.members(*NAMED_LISTS) if not member.name]


def _naming_fix(member: Member, name: str) -> Fix:
    title, path = f"Name the nameless {member.list_name[:-1]} {shown(name)}", member.path("name")
    if "name" in member.fields:
        return change_to(path, name, safe=False)._replace(title=title)
    return Fix(title, False, lambda editor: editor.add_key(path, name))


def _member_meant(subject: Subject, mistake: Mistake, all_mentions: list[Mention]) -> str | None:
    """Guesses which declared operand, attribute or the like an unknown `$name` was meant to be.

    The guess is a declared name that is spelt similarly, or else the only operand or the like that
    the assembly format does not mention.
    """
    names = member_names(subject.body)
    if mistake.effect is not Effect.TOLERATES:
        del names["results"]
    usable = sorted(name for key in names for name in names[key] if name.isidentifier())
    in_format = {use.name for use in all_mentions if use.path[-1] == FORMAT_KEY}
    left_out = [name for name in usable if name not in in_format]
    # An attribute that the format does not mention is not suspicious, because the `attr-dict`
    # directive stands for all such attributes.
    missed = [name for name in left_out if name not in names["attributes"]]
    renamed = missed[0] if len(missed) == 1 and mistake.word in in_format else None
    if mistake.effect is Effect.TOLERATES:
        return nearest(mistake.word, left_out) or nearest(mistake.word, usable) or renamed
    return nearest(mistake.word, left_out) or renamed or nearest(mistake.word, usable)


def check_traits(subject: Subject) -> Iterator[Finding]:
    traits = [trait for trait in subject.body.members("traits") if trait.type.startswith(_NAMING)]
    if not traits:
        return
    known = {member.name for member in subject.body.members(*NAMED_LISTS)}
    unknown = {
        token.text: (trait, token)
        for trait in reversed(traits)
        for token in _names_in(trait.type)
        if token.text not in known
    }
    if not unknown:
        return
    # An unknown name that is also in the assembly format is reported there, not on the trait.
    uses = mentions(subject.body)
    in_format = {use.name for use in uses if use.path[-1] == FORMAT_KEY} - {"operands", "results"}
    for name in [name for name in unknown if name not in in_format][:_MOST_NAMES]:
        trait, token = unknown[name]
        path = trait.path("type")
        message = f"This entry declares no member {shown(name)}"
        mistake = Mistake(
            MistakeKind.UNDECLARED_NAME, Effect.TOLERATES, token.span, message, word=name
        )
        place = Place(path, span=subject.file.source_map(subject.entry, path).span(token.span))
        yield undeclared(subject, mistake, place, "Netron infers no type through that name.")


@lru_cache(maxsize=1024)
def _names_in(trait: str) -> list[Token]:
    """Returns the operand and result names in a trait, or nothing if it has a syntax error."""
    reading = parse_constraint(trait)
    if reading.mistakes:
        return []
    return [token for token in reading.tokens if token.part is Part.MEMBER]
