"""Reports duplicate operators, identifiers and attributes, of which Netron uses only one."""

from collections.abc import Iterator

from metadata_ls.checker.rule import (
    Context,
    Finding,
    Fix,
    Related,
    Rule,
    Severity,
    Subject,
    at,
)
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import Evidence
from metadata_ls.netron.operator import Member, Operator, winner
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.merge import plan_merge
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import same_value
from metadata_ls.text.display import counted, listed, shown
from metadata_ls.text.edits import Edit

DUPLICATE_OPERATOR = Rule(
    "duplicate-operator",
    Severity.WARNING,
    "Two entries have the same key, and Netron uses only one.",
    """The key is the name, with these exceptions: onnx adds module and version, espdl the module,
    tosa and tengine the version, and pytorch leaves out the argument list. The last entry wins;
    in onnx the first, and in espdl the highest version. Removing the loser is safe where both
    are equal. Otherwise an unsafe fix merges them, with the keys and members of both; where one
    key has two values, the message names it and the merge is left to you.""",
    bad='[\n  { "name": "Slice", "category": "Tensor" },\n  { "name": "Slice" }\n]',
    good='[\n  { "name": "Slice", "category": "Tensor" },\n  { "name": "Split" }\n]',
    is_grouped=False,
)
DUPLICATE_IDENTIFIER = Rule(
    "duplicate-identifier",
    Severity.WARNING,
    "Two operators have the same identifier.",
    """ncnn and cntk look operators up by this number and find the last. tnn looks up by name, so
    there the finding is information, and an operator may share its number with its `Quantized`
    twin.""",
    bad='[\n  { "name": "Bias", "identifier": 2 },\n  { "name": "BNLL", "identifier": 2 }\n]',
    good='[\n  { "name": "Bias", "identifier": 2 },\n  { "name": "BNLL", "identifier": 3 }\n]',
    framework="ncnn",
    is_grouped=False,
)
DUPLICATE_ATTRIBUTE = Rule(
    "duplicate-attribute",
    Severity.WARNING,
    "An operator has two attributes of the same name.",
    """The last one wins, and the documentation panel lists both. Where attributes are matched by
    position (ncnn, tnn, tengine, megengine), rename one: removing it would shift the rest, so no
    fix does. Empty names are placeholders and may repeat.""",
    bad='[\n  { "name": "Concat", "attributes": [{ "name": "axis" }, { "name": "axis" }] }\n]',
    good='[\n  { "name": "Concat", "attributes": [{ "name": "axis" }] }\n]',
    is_grouped=False,
)

_MOST_LINKS = 10
_MOST_CLASHES = 5
_MERGE_OR_RENAME = "Merge them, or rename one."


def check_operators(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    for twins in file.clashes("key"):
        used = winner(file.framework, twins)
        losers = [twin for twin in twins if twin is not used]
        name = shown(used.lookup_name(file.framework))
        lead = f"Duplicate operator {name}:"
        others = f"the one on line {_line(file, losers[0])}"
        if len(losers) > 1:
            others = counted(len(losers), "other")
        links = [Related("Ignored by Netron", at("name"), t.entry) for t in losers[:_MOST_LINKS]]
        remedy = _MERGE_OR_RENAME
        fixes: list[Fix] = []
        if len(losers) == 1:
            remedy, fixes = _remedy(file, losers[0], used, "the ignored twin")
        message = f"{lead} Netron uses this entry and ignores {others}. {remedy}"
        yield used.entry, Finding(DUPLICATE_OPERATOR, at("name"), message, fixes, None, links)
        effect = f"Netron ignores this entry and uses the one on line {_line(file, used)}."
        links = [Related("Used by Netron", at("name"), used.entry)]
        for loser in losers:
            remedy, fixes = _remedy(file, loser, used, "this ignored entry")
            message = f"{lead} {effect} {remedy}"
            yield loser.entry, Finding(DUPLICATE_OPERATOR, at("name"), message, fixes, None, links)


def _line(file: MetadataFile, operator: Operator) -> int:
    return file.line(file.name_span(operator).start)


def _remedy(
    file: MetadataFile, loser: Operator, used: Operator, what: str
) -> tuple[str, list[Fix]]:
    if loser.entry.broken or used.entry.broken:
        return _MERGE_OR_RENAME, []
    kept, other = file.document.value(used.entry), file.document.value(loser.entry)
    same = loser.entry.plain and same_value(kept, other)
    removal = Fix(f"Remove {what}", same, lambda e: e.on(loser.entry, EntryEditor.remove_entry))
    merge = plan_merge(file.framework, kept, other)
    if merge.clashes:
        clashes = [shown(label) for label in merge.clashes[:_MOST_CLASHES]]
        if more := len(merge.clashes) - len(clashes):
            clashes.append(counted(more, "other key"))
        removal = removal._replace(is_only_offered=True)
        return f"They differ in {listed(clashes)}: settle that, or rename one.", [removal]
    if not merge.additions:
        return f"Remove {what}, which adds nothing, or rename one.", [removal]

    def edits(editor: EntryEditor) -> list[Edit]:
        return editor.on(used.entry, lambda kept: merge.edits(kept, loser.entry))

    title = f"Merge the two entries for {shown(used.label(file.framework))}"
    return _MERGE_OR_RENAME, [Fix(title, False, edits), removal]


def check_identifiers(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file, framework = context.file, context.file.framework
    if not framework.keys.looks_up_identifier and not framework.keys.number_key:
        return
    for twins in file.clashes("identifier"):
        names = {twin.name.removeprefix(framework.keys.number_twin_prefix) for twin in twins}
        if len(names) < 2:
            continue
        for twin in twins:
            other = twins[0] if twin is twins[-1] else twins[-1]
            path, other_path = _number_path(file, twin), _number_path(file, other)
            is_read = path[-1] == "identifier" or context.loader.reads(path) is Evidence.READ
            # A number inside the old `schema` object counts as used, since it will be once the
            # entry is migrated.
            is_used = framework.keys.looks_up_identifier and (is_read or twin.wrapped)
            effect = "this loader goes by name, but one of them is probably wrong"
            if is_used:
                effect = f"Netron takes this number for {shown(twins[-1].name)}"
            message = (
                f"The identifier {shown(twin.identifier)} also belongs to {shown(other.name)}"
                f"{'' if file.owns(other.entry) else ' in the base'}; {effect}. Give each its own."
            )
            place, other_place = at(*path), at(*other_path)
            severity = None if is_used else Severity.INFORMATION
            links = [Related(f"Also {shown(other.name)}", other_place, other.entry)]
            yield twin.entry, Finding(DUPLICATE_IDENTIFIER, place, message, (), severity, links)


def _number_path(file: MetadataFile, operator: Operator) -> JsonPath:
    body = file.body(operator)
    return body.path("identifier" if "identifier" in body.fields else "operator")


def check_attributes(subject: Subject) -> Iterator[Finding]:
    lists = [subject.attributes]
    if subject.framework.members.inputs_by_name:
        lists.append(subject.body.members("inputs"))
    for members in lists:
        earlier: dict[str, Member] = {}
        for member in members if len(members) > 1 else ():
            name = member.name
            if name and name in earlier:
                yield _repeated_member(subject, earlier[name], member)
            earlier[name] = member


def _repeated_member(subject: Subject, first: Member, second: Member) -> Finding:
    lead = f"Duplicate {second.list_name[:-1]} {shown(second.name)}:"
    same = same_value(first.fields, second.fields)
    fixes = []
    if subject.framework.has_fixed_members(second.list_name):
        message = (
            f"{lead} positions {first.position} and {second.position} have the same name."
            " Rename one; removing it would shift the rest."
        )
    else:
        effect = "repeats the earlier one" if same else "replaces the earlier one, which differs"
        message = f"{lead} it {effect}, and the documentation panel lists both. Remove one."
        path = second.path() if same else first.path()
        title = "Remove this repeat" if same else "Remove the earlier, ignored one"
        # If the two attributes disagree, no bulk fix removes one: only the author can tell which is
        # right.
        is_lossy = not all(
            key in second.fields and same_value(value, second.fields[key])
            for key, value in first.fields.items()
        )
        is_safe = same and subject.entry.plain
        fixes = [Fix(title, is_safe, lambda editor: editor.remove(path), is_only_offered=is_lossy)]
    links = [Related(f"The earlier {shown(first.name)}", at(*first.path("name")))]
    return Finding(DUPLICATE_ATTRIBUTE, at(*second.path("name")), message, fixes, None, links)
