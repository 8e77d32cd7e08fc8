"""Spots nodes that seem to lack an entry or a name, and proposes a trial change for each.

Appearances can mislead: loaders invent some nodes, and number the inputs of others whatever the
entry says. So `survey.py` tries each change in Netron, and reports a problem only if it helped.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from metadata_ls.netron.behaviour.types import DATA_TYPE, is_usual, usual_spelling
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.loader import Loader
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.opened import ModelNode, NodeArgument
from metadata_ls.runtime.opsets import first_version
from metadata_ls.text.display import listed, shown
from metadata_ls.text.spelling import nearest

Fields = dict[str, Any]
NodesByEntry = dict[int, list[ModelNode]]

_TRIAL_NAME = "on trial "
_LONGEST_LIST = 4096
INVENTED_NODE_TYPES = ("Weights", "Node")
"""In a file without a graph, loaders invent nodes with these names to hold the weights."""


class Suspicion(Protocol):
    """Something that an entry seems to lack, with a change to try in Netron to confirm that."""

    entry: Fields

    def mend(self, entries: list[Any]) -> None:
        """Applies the trial fix to a copy of the file's entries."""

    def confirmed(self, file: str, nodes: NodesByEntry) -> Gap | None:
        """Returns the problem to report if the trial fix improved the nodes, or else None."""


@dataclass
class MissingEntry:
    """Suspects that an operator has no entry, and tests that by adding one."""

    entry: Fields
    index: int = -1

    def mend(self, entries: list[Any]) -> None:
        self.index = len(entries)
        entries.append(self.entry)

    def confirmed(self, file: str, nodes: NodesByEntry) -> Gap | None:
        if self.index not in nodes:
            return None
        keys = [f"{key} {shown(value)}" for key, value in self.entry.items() if key != "name"]
        detail = f"It needs an entry with {listed(keys)}." if keys else "It has no entry."
        affected = tuple(nodes[self.index])
        return Gap(GapKind.NO_ENTRY, file, self.entry, affected, detail, is_missing=True)


def missing_entries(framework: Framework, node: ModelNode, own: list[Fields]) -> Iterator[Fields]:
    """Yields the smallest entries that the loader might accept for a node that has no entry.

    ``own`` are the entries that Netron ships. They supply the operator's name if the model has only
    its number.
    """
    if node.has_body or node.type_name in INVENTED_NODE_TYPES:
        return
    names = [node.looked_up] if node.looked_up else [node.identifier, node.type_name]
    for name in dict.fromkeys(filter(None, names)):
        if framework.lookup.class_packages and not _is_operator_class(framework, name):
            continue
        if framework.has_modules:
            # Version 0 is tried too. If a model imports no opset of the operator's module, Netron
            # finds only an entry with that version.
            module = node.module or framework.lookup.home_module
            first = first_version(own, name, module) or 1
            yield from (
                {"name": name, "module": module, "version": version} for version in (0, first)
            )
        elif framework.lookup.text_versions:
            yield from (
                {"name": name, "version": version} for version in framework.lookup.text_versions
            )
        elif framework.keys.looks_up_identifier and name.isdecimal():
            known = (entry["name"] for entry in own if entry.get("identifier") == int(name))
            yield {"name": next(known, name), "identifier": int(name)}
        elif not language_of(framework).is_signature(name):
            yield {"name": name}


def _is_operator_class(framework: Framework, name: str) -> bool:
    """True if the class is in a package of operators, not a private one like ``sklearn._loss``."""
    return any(
        name.startswith(package) and not name.startswith(f"{package}_")
        for package in framework.lookup.class_packages
    )


def _members(entry: Fields, list_name: str) -> list[Any]:
    members = entry.get(list_name)
    return members if isinstance(members, list) else []


def _is_unnamed(argument: NodeArgument) -> bool:
    return (not argument.name or argument.name.isdecimal()) and argument.connections != ()


@dataclass
class UnnamedMembers:
    """Suspects that an entry lacks names for inputs, outputs or attributes, and tries some."""

    problem: GapKind
    list_name: str
    index: int
    entry: Fields
    nodes: Sequence[ModelNode]

    def _arguments(self, node: ModelNode) -> Sequence[NodeArgument]:
        if self.problem is GapKind.UNNAMED_OUTPUT:
            return node.outputs
        return node.inputs if self.problem is GapKind.UNNAMED_INPUT else node.attributes

    def unnamed(self, nodes: Sequence[ModelNode]) -> list[NodeArgument]:
        return [
            argument
            for node in nodes
            for argument in self._arguments(node)
            if _is_unnamed(argument)
        ]

    def mend(self, entries: list[Any]) -> None:
        members = _members(entries[self.index], self.list_name)
        length = max(len(self._arguments(node)) for node in self.nodes)
        if self.problem is GapKind.UNNAMED_ATTRIBUTE:
            length = max(
                length, *(int(argument.name or 0) + 1 for argument in self.unnamed(self.nodes))
            )
        members += [{} for _ in range(len(members), min(length, _LONGEST_LIST))]
        for position, member in enumerate(members):
            if isinstance(member, dict) and not member.get("name"):
                member["name"] = f"{_TRIAL_NAME}{position}"
                if self.list_name in ("operands", "results"):
                    member.setdefault("type", "AnyType")
        entries[self.index][self.list_name] = members

    def confirmed(self, file: str, nodes: NodesByEntry) -> Gap | None:
        mended, before = nodes.get(self.index, []), self.unnamed(self.nodes)
        if not mended or len(self.unnamed(mended)) >= len(before):
            return None
        if self.problem is not GapKind.UNNAMED_ATTRIBUTE:
            noun = "input" if self.problem is GapKind.UNNAMED_INPUT else "output"
            numbers = {argument.name for argument in before if argument.name}
        else:
            # Netron does not show the position of an unnamed attribute. The temporary names that
            # the trial gave them, such as "on trial 3", reveal it.
            names = {argument.name or "" for node in mended for argument in node.attributes}
            noun = "parameter"
            numbers = {
                name.removeprefix(_TRIAL_NAME) for name in names if name.startswith(_TRIAL_NAME)
            }
        ordered = sorted(numbers, key=int)
        if len(ordered) > 6:
            ordered[3:] = [f"{len(ordered) - 3} more"]
        subject = (
            f"{noun}s {listed(ordered)} have" if ordered[1:] else f"{noun} {listed(ordered)} has"
        )
        detail = f"{' '.join(subject.split()).capitalize()} no name."
        affected = tuple(node for node in self.nodes if self.unnamed([node]))
        return Gap(self.problem, file, self.entry, affected, detail, (self.list_name,))


def unnamed_members(
    framework: Framework, index: int, entry: Fields, nodes: list[ModelNode]
) -> Iterator[UnnamedMembers]:
    for problem, list_name in (
        (GapKind.UNNAMED_INPUT, framework.keys.input_list),
        (GapKind.UNNAMED_OUTPUT, framework.output_list),
        (GapKind.UNNAMED_ATTRIBUTE, "attributes"),
    ):
        suspicion = UnnamedMembers(problem, list_name, index, entry, nodes)
        if framework.is_positional(list_name) and suspicion.unnamed(nodes):
            yield suspicion


def _position(entry: Fields, name: str) -> int | None:
    members = _members(entry, "attributes")
    positions = (
        position
        for position, member in enumerate(members)
        if isinstance(member, dict) and member.get("name") == name
    )
    return max(positions, default=None)


def _type_of(entry: Fields, name: str) -> str:
    position = _position(entry, name)
    type_name = None if position is None else entry["attributes"][position].get("type")
    return type_name if isinstance(type_name, str) else ""


@dataclass
class RawEnums:
    """Suspects that attributes shown as numbers are enums, and tests that by giving them a type."""

    index: int
    entry: Fields
    nodes: Sequence[ModelNode]
    types: dict[str, str]
    """Maps each attribute's name to the enum type that it is suspected to have."""

    def mend(self, entries: list[Any]) -> None:
        entry = entries[self.index]
        members = entry["attributes"] = _members(entry, "attributes")
        for name, type_name in self.types.items():
            if (position := _position(entry, name)) is None:
                members.append({"name": name, "type": type_name})
            else:
                members[position]["type"] = type_name

    def confirmed(self, file: str, nodes: NodesByEntry) -> Gap | None:
        words = {
            argument.name: argument.value
            for node in nodes.get(self.index, [])
            for argument in node.attributes
            if argument.name in self.types and isinstance(argument.value, str)
            if argument.value and argument.name not in node.numeric_attributes()
        }
        if not words:
            return None
        detail = " ".join(
            f"{shown(name)} is a number; the type {shown(self.types[name])} shows it as {word}."
            for name, word in words.items()
        )
        position = _position(self.entry, next(iter(words)))
        member = ("attributes",) if position is None else ("attributes", position)
        affected = tuple(node for node in self.nodes if node.numeric_attributes() & words.keys())
        enums = {name: self.types[name] for name in words}
        return Gap(GapKind.RAW_ENUM, file, self.entry, affected, detail, member, enums=enums)


def raw_enums(
    framework: Framework,
    loader: Loader,
    index: int,
    entry: Fields,
    nodes: list[ModelNode],
    namesakes: list[Fields],
) -> RawEnums | None:
    """Guesses enum types for the attributes that are shown as numbers.

    A guess comes from the model format's declarations, from another entry of the same name, or from
    correcting a misspelt type.
    """
    types: dict[str, str] = {}
    for name in sorted({name for node in nodes for name in node.numeric_attributes()}):
        present = _type_of(entry, name)
        versions = (loader.operators or {}).get(entry["name"], ())
        guesses = [
            attribute.type
            for version in versions
            for attribute in version.attributes or ()
            if attribute.name == name
        ]
        guesses += [_type_of(namesake, name) for namesake in namesakes]
        if _may_be_enum(framework, present):
            guesses.append(nearest(present, [*(loader.types or ()), DATA_TYPE]))
        for guess in guesses:
            if guess and guess != present and _may_be_enum(framework, guess):
                types.setdefault(name, guess)
    return RawEnums(index, entry, nodes, types) if types else None


def is_contradicted(loader: Loader, operator: str, attribute: str, enum: str) -> bool:
    """True if this loader declares another type for the attribute, or does not know the enum."""
    versions = (loader.operators or {}).get(operator, ())
    declared = [version.attributes for version in versions if version.attributes is not None]
    if declared:
        members = (member for attributes in declared for member in attributes)
        return not any(member.name == attribute and member.type == enum for member in members)
    return enum not in (loader.types or ()) and not loader.mentions(enum)


def _may_be_enum(framework: Framework, type_name: str) -> bool:
    is_plain = is_usual(framework, type_name) or usual_spelling(framework, type_name)
    return bool(type_name) and not is_plain
