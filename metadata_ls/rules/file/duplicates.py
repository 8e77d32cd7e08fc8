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
    "Two entries describe the same operator, and Netron uses only one.",
    """Entries are duplicates if they have the same name. In onnx they must also share the module
    and version, in espdl the module, and in tosa and tengine the version; pytorch ignores the
    argument list. Netron uses the last entry, but in onnx the first, and in espdl the highest
    version. Removing the ignored entry is safe if both are equal. Otherwise an unsafe fix merges
    the two. If they give one key different values, the message names that key and the merge is left
    to you.""",
    bad='[\n  { "name": "Slice", "category": "Tensor" },\n  { "name": "Slice" }\n]',
    good='[\n  { "name": "Slice", "category": "Tensor" },\n  { "name": "Split" }\n]',
    is_grouped=False,
)
DUPLICATE_IDENTIFIER = Rule(
    "duplicate-identifier",
    Severity.WARNING,
    "Two operators have the same identifier.",
    """ncnn and cntk look an operator up by this number, and find only the last entry that has it.
    tnn looks operators up by name, so there the finding is only information, and a pair such as
    `Add` and `QuantizedAdd` may share a number.""",
    bad='[\n  { "name": "Bias", "identifier": 2 },\n  { "name": "BNLL", "identifier": 2 }\n]',
    good='[\n  { "name": "Bias", "identifier": 2 },\n  { "name": "BNLL", "identifier": 3 }\n]',
    framework="ncnn",
    is_grouped=False,
)
DUPLICATE_ATTRIBUTE = Rule(
    "duplicate-attribute",
    Severity.WARNING,
    "An operator has two attributes of the same name.",
    """Netron uses the last one, and its documentation panel lists both. In ncnn, tnn, tengine and
    megengine, attributes are matched by position, so rename one of the two: removing it would shift
    the later attributes. Empty names are placeholders and may repeat.""",
    bad='[\n  { "name": "Concat", "attributes": [{ "name": "axis" }, { "name": "axis" }] }\n]',
    good='[\n  { "name": "Concat", "attributes": [{ "name": "axis" }] }\n]',
    is_grouped=False,
)

_MOST_LINKS = 10
_MOST_CLASHES = 5
_MERGE_OR_RENAME = "Merge them, or rename one."


def check_operators(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    for duplicates in file.clashes("key"):
        used = winner(file.framework, duplicates)
        losers = [duplicate for duplicate in duplicates if duplicate is not used]
        name = shown(used.lookup_name(file.framework))
        lead = f"Duplicate operator {name}:"
        others = f"the one on line {_line(file, losers[0])}"
        if len(losers) > 1:
            others = counted(len(losers), "other")
        links = [
            Related("Ignored by Netron", at("name"), loser.entry) for loser in losers[:_MOST_LINKS]
        ]
        remedy = _MERGE_OR_RENAME
        fixes: list[Fix] = []
        if len(losers) == 1:
            remedy, fixes = _remedy(file, losers[0], used, "the ignored duplicate")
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
    """Returns the advice and fixes for two duplicate entries, of which Netron ignores `loser`."""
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
    for duplicates in file.clashes("identifier"):
        prefix = framework.keys.shared_number_prefix
        if len({operator.name.removeprefix(prefix) for operator in duplicates}) < 2:
            continue
        for operator in duplicates:
            other = duplicates[0] if operator is duplicates[-1] else duplicates[-1]
            path, other_path = _number_path(file, operator), _number_path(file, other)
            is_read = path[-1] == "identifier" or context.loader.reads(path) is Evidence.READ
            # Netron ignores a number inside an old-style `schema` object. It counts as used all the
            # same, since it will be used once the entry is converted to today's layout.
            is_used = framework.keys.looks_up_identifier and (is_read or operator.wrapped)
            effect = "this loader goes by name, but one of them is probably wrong"
            if is_used:
                effect = f"Netron takes this number for {shown(duplicates[-1].name)}"
            message = (
                f"The identifier {shown(operator.identifier)} also belongs to {shown(other.name)}"
                f"{'' if file.owns(other.entry) else ' in the base'}; {effect}. Give each its own."
            )
            place, other_place = at(*path), at(*other_path)
            severity = None if is_used else Severity.INFORMATION
            links = [Related(f"Also {shown(other.name)}", other_place, other.entry)]
            yield operator.entry, Finding(DUPLICATE_IDENTIFIER, place, message, (), severity, links)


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
        # If the earlier attribute says something that the later one does not, the fix is never
        # applied automatically: only the author can tell which of the two is right.
        is_lossy = not all(
            key in second.fields and same_value(value, second.fields[key])
            for key, value in first.fields.items()
        )
        is_safe = same and subject.entry.plain
        fixes = [Fix(title, is_safe, lambda editor: editor.remove(path), is_only_offered=is_lossy)]
    links = [Related(f"The earlier {shown(first.name)}", at(*first.path("name")))]
    return Finding(DUPLICATE_ATTRIBUTE, at(*second.path("name")), message, fixes, None, links)
