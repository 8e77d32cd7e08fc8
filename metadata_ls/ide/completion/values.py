"""Completes the values of keys such as `category`, `type` and `default`."""

from collections import Counter
from collections.abc import Iterable, Iterator

from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.navigation.referents import declared_type
from metadata_ls.ide.proposals.rendering import ItemKind, Proposal
from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.behaviour.types import OFFERED_TYPES, describe_type, unaliased
from metadata_ls.netron.declared import declared_number
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import EnumDefault, Marker
from metadata_ls.netron.keys import Key, key_at, list_name
from metadata_ls.netron.loader import Evidence
from metadata_ls.netron.operator import ATTRIBUTE_REFERENCES, SLOT_LISTS
from metadata_ls.syntax.values import to_token
from metadata_ls.text.display import counted
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config
from metadata_ls.workspace.matches import category_votes


def member_type(cursor: Cursor) -> str:
    name = cursor.member.type if cursor.member else ""
    return unaliased(cursor.file.framework, name)


def operator_number(cursor: Cursor, key: Key) -> int | None:
    """Returns the operator's numeric code from Netron's source, if `key` is where it belongs.

    Some model formats store a number instead of the operator's name. Returns None for any other
    key, or if the number is unknown.
    """
    file = cursor.file
    if (
        cursor.operator
        and cursor.shape == "operator"
        and key.name == file.framework.keys.number_key
    ):
        return declared_number(file.loader, cursor.operator)
    return None


def prepare(cursor: Cursor) -> Steps[None]:
    """Counts which types or categories the file uses, so that their completions can be ranked.

    This takes long in the large MLIR file, so it yields often to let the server do other work.
    """
    if cursor.key == "type":
        yield from cursor.file.count_types()
    elif cursor.key == "category":
        yield from cursor.file.build("family with category")


def values(cursor: Cursor, others: list[MetadataFile], config: Config) -> Iterable[Proposal]:
    key = key_at(cursor.path)
    if key is None:
        return ()
    if key.name == "category":
        return _categories(cursor, others, config)
    if cursor.is_value_of("type", "attribute"):
        return _attribute_types(cursor, config)
    if cursor.is_value_of("type", "slot", "typed"):
        return _input_output_types(cursor)
    if (number := operator_number(cursor, key)) is not None:
        return [_value(number, detail=f"declared by the {cursor.file.framework_name} loader")]
    if key.name == "default":
        return _defaults(cursor)
    if key.name in ATTRIBUTE_REFERENCES:
        attributes = cursor.body.members("attributes")
        attributes.sort(key=lambda member: member.type != ATTRIBUTE_REFERENCES[key.name])
        return [
            _value(member.name, ItemKind.MEMBER, member.type)
            for member in attributes
            if member.name
        ]
    return map(_value, _listed_values(cursor, key))


def _listed_values(cursor: Cursor, key: Key) -> Iterable[object]:
    framework = cursor.file.framework
    if "boolean" in key.types:
        return (False, True) if key.name == "visible" else (True, False)
    if key.name == "version":
        return reversed(framework.lookup.text_versions)
    if key.name == "module":
        others = () if framework.lookup.only_home_module else cursor.file.all_operators
        used = Counter(operator.module for operator in others if operator is not cursor.operator)
        modules = [framework.lookup.home_module, *(name for name, _ in used.most_common())]
        return filter(None, dict.fromkeys(modules))
    if key.name == "option" and not _may_write_variadic(cursor):
        return ["optional"]
    return key.values


def _may_write_variadic(cursor: Cursor) -> bool:
    """True if `"option": "variadic"` is worth offering, because the user's Netron may read it.

    Old versions of Netron read it for every framework, but today's loaders mostly ignore it.
    """
    loader = cursor.file.loader
    if not loader.is_present and (cursor.body.wrapped or not loader.framework.is_known):
        return True
    return loader.reads_marker(list_name(cursor.path), Marker.VARIADIC) is not Evidence.UNREAD


def _value(
    value: object, kind: ItemKind = ItemKind.VALUE, detail: str = "", documentation: str = ""
) -> Proposal:
    token = to_token(value)
    return Proposal(value if isinstance(value, str) else token, kind, token, detail, documentation)


def _categories(cursor: Cursor, others: list[MetadataFile], config: Config) -> Iterator[Proposal]:
    """Proposes every category, with the best guess for this operator first.

    The others are ranked by how many frameworks put the same operator in that category.
    """
    votes: Counter[str] = Counter()
    first = features_of(cursor.file).usual_category(cursor)
    if cursor.operator and cursor.shape == "operator":
        question = Question.about(cursor.file, cursor.operator, Peers(others), only=["category"])
        first = draft_entry(question).fields.get("category", first)
        votes = category_votes(voter.match for voter in question.poll.voters)
    styled = cursor.file.loader.categories or CATEGORIES
    keys = [key for key in dict.fromkeys([*CATEGORIES, *styled]) if key in styled]
    keys += sorted(config.extra_categories.difference(keys))
    for key in sorted(keys, key=lambda key: (key != first.lower(), -votes[key.capitalize()])):
        name = key.capitalize()
        purpose = CATEGORIES[key].purpose if key in CATEGORIES else "A category of this project."
        detail = f"as in {counted(votes[name], 'other framework')}" if votes[name] else purpose
        yield _value(name, ItemKind.CATEGORY, detail, purpose)


def _used_types(cursor: Cursor, list_names: tuple[str, ...]) -> Counter[str]:
    """Counts the uses of each type in the file's given lists, except the one being typed."""
    used = cursor.file.used_types(list_names)
    used[cursor.text] -= 1
    return +used


def _attribute_types(cursor: Cursor, config: Config) -> Iterator[Proposal]:
    file, framework = cursor.file, cursor.file.framework
    used = _used_types(cursor, ("attributes",))
    enums = [name for name, declared in (file.loader.types or {}).items() if declared.is_enum]
    names = [name for name, _ in used.most_common() if name == cleaned(name)]
    if not file.language.types_are_constraints:
        accepted = file.loader.accepted_types or ()
        names = [name for name in names if name in accepted or not accepted]
        names += accepted or OFFERED_TYPES
    for name in dict.fromkeys([*names, *enums, *sorted(config.extra_types)]):
        remarks = ["enum"] if name in enums else []
        if used[name]:
            remarks.append(f"used {counted(used[name], 'time')} here")
        meaning = describe_type(unaliased(framework, name)) or ""
        yield _value(name, ItemKind.TYPE, ", ".join(remarks), meaning)


def _input_output_types(cursor: Cursor) -> Iterator[Proposal]:
    framework, side = cursor.file.framework, list_name(cursor.path)
    variables = {}
    if not framework.members.constraints_are_profiles:
        constraints = cursor.body.members("type_constraints")
        variables = {item.text("type_param_str"): item.text("description") for item in constraints}
    for name, description in variables.items():
        if name:
            yield _value(name, ItemKind.TYPE, "type variable", description)
    if cursor.file.loader.variadic(side) is Marker.TENSORS:
        variables["Tensor[]"] = ""
        yield _value("Tensor[]", ItemKind.TYPE, "variadic", "Takes all remaining connections.")
    used = _used_types(cursor, SLOT_LISTS if side in SLOT_LISTS else ("operands", "results"))
    for name, count in used.most_common():
        # A type variable such as ONNX's `T` is valid only in the entry that declares it, so those
        # of other entries are not offered.
        if name not in variables and not (framework.members.type_variables and name.isidentifier()):
            yield _value(name, ItemKind.TYPE, f"used {counted(count, 'time')} here")


def _defaults(cursor: Cursor) -> Iterator[Proposal]:
    name, framework = member_type(cursor), cursor.file.framework
    if name == "boolean":
        yield from map(_value, (False, True))
    declared = declared_type(cursor)
    as_number = (
        framework.drawing.enum_default is EnumDefault.NUMBER
        or framework.members.attribute_names_are_labels
    )
    for member in (declared.members if declared else None) or ():
        if member.name:
            token = to_token(member.value if as_number else member.name)
            yield Proposal(member.name, ItemKind.ENUM_MEMBER, token, f"{name} {member.value}")
