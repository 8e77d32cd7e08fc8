"""Converts an entry from Netron's old form to today's.

An old entry nests its keys in a `schema` object, and has key names such as `domain` for `module`.
"""

from collections.abc import Iterator
from typing import Any

from metadata_ls.netron.behaviour.types import unaliased
from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER, renamed_keys
from metadata_ls.netron.loader import Evidence, Loader
from metadata_ls.netron.operator import SLOT_LISTS, Body
from metadata_ls.syntax.values import same_value
from metadata_ls.text.display import shown

Fields = dict[str, Any]


class Modernised:
    """An entry converted to the form that today's Netron reads, and a report of the conversion."""

    def __init__(self) -> None:
        self.value: Fields = {}
        self.notes: list[str] = []
        """Messages that tell the user what the conversion removed, and what to fix by hand."""
        self.dropped: list[Any] = []
        """The values removed on purpose. A migration that loses any other value is refused."""
        self.conflicts: list[str] = []
        """A message for each key that the old entry gives two different values.

        That happens if `category`, say, stands both inside and outside the `schema` object. The
        converted entry in `value` must then not be used.
        """

    def drop(self, note: str, *values: Any) -> None:
        self.notes.append(note)
        self.dropped += values


def unwrap(_: Loader, entry: Fields) -> Modernised:
    """Moves the keys in an old entry's nested `schema` object to the top level, and no more."""
    result = Modernised()
    result.value = _lifted({}, entry, result.conflicts)
    return result


def modernise(loader: Loader, entry: Fields) -> Modernised:
    """Converts an old entry fully: lifts the keys out of `schema`, and updates old key names."""
    result, framework = Modernised(), loader.framework
    wrapped = isinstance(entry.get(WRAPPER), dict)
    result.value = fields = _lifted(renamed_keys(framework), entry, result.conflicts)
    if "bindings" in fields:
        bindings = fields.pop("bindings")
        result.drop(f'dropped "bindings": {shown(bindings, 200)}', bindings)
    if framework.has_modules and fields.get("status") == "common" and "status" not in entry:
        del fields["status"]
    src_keys = _SrcKeyConverter(framework, loader, fields.get("name"), result, wrapped)
    if isinstance(attributes := fields.get("attributes"), list):
        fields["attributes"] = [new for old in attributes for new in src_keys.attributes(old)]
    for side in SLOT_LISTS:
        if isinstance(slots := fields.get(side), list):
            if side == "inputs":
                src_keys.check_leading_input(slots)
            fields[side] = [
                _with_todays_marker(
                    framework, side, src_keys.renamed(slot), slot is slots[-1], wrapped, result
                )
                for slot in slots
            ]
    return result


def modernise_for_loader(loader: Loader, entry: Fields) -> Modernised:
    """Converts an old entry as far as Netron's loader script for the file can follow.

    The keys are always lifted out of the nested `schema` object. But old key names, such as
    `domain`, are kept if the loader still reads any of them.
    """
    return unwrap(loader, entry) if still_read(loader, entry) else modernise(loader, entry)


def still_read(loader: Loader, entry: Fields) -> tuple[str, Evidence] | None:
    """Finds an old key or type name in the entry that Netron's loader script may still read."""
    if loader.is_present:
        for spelling, evidence in _retired_spellings(loader, entry):
            if evidence is not Evidence.UNREAD:
                return spelling, evidence
    return None


def _retired_spellings(loader: Loader, entry: Fields) -> Iterator[tuple[str, Evidence]]:
    framework = loader.framework
    for key, _ in _unwrapped(entry):
        if key == "bindings" or key in renamed_keys(framework):
            yield shown(key), loader.reads((key,))
    for member in Body(framework, entry).members("attributes", *SLOT_LISTS):
        side = member.list_name
        for key in ("src", "src_type"):
            if key in member.fields:
                yield shown(key), loader.reads(member.path(key))
        for marker in (Marker.VARIADIC, Marker.OPTION) if side in SLOT_LISTS else ():
            if marker.is_on(member.fields) and todays_marker(framework, side, marker):
                yield f"{marker} on {side}", loader.reads_marker(side, marker)
        is_alias = (
            framework.types.retired_aliases and unaliased(framework, member.type) != member.type
        )
        if is_alias and loader.converts(member.type):
            yield f"the type {shown(member.type)}", Evidence.READ


def todays_marker(framework: Framework, side: str, marker: Marker) -> Marker | None:
    """Returns today's way to mark an input or output as variadic or optional in this framework.

    For example, the old `"option": "variadic"` may become `"list": true`. `side` is "inputs" or
    "outputs". Returns None if the old key and value need no replacement.
    """
    if marker is Marker.VARIADIC:
        today = framework.variadic(side)
    elif marker is Marker.OPTION and not (
        side == "inputs" and framework.members.omits_absent_inputs
    ):
        today = framework.optional(side)
    else:
        today = None
    return None if today is marker else today


def _lifted(renamed: dict[str, str], entry: Fields, conflicts: list[str]) -> Fields:
    fields: Fields = {"name": entry["name"]} if "name" in entry else {}
    for key, value in _unwrapped(entry):
        key = renamed.get(key, key)
        if not same_value(fields.setdefault(key, value), value):
            conflicts.append(f"{shown(key)} is both {shown(fields[key])} and {shown(value)}")
    return fields


def _unwrapped(entry: Fields) -> Iterator[tuple[str, Any]]:
    for key, value in entry.items():
        if key == WRAPPER and isinstance(value, dict):
            yield from _unwrapped(value)
        else:
            yield key, value


def _with_todays_marker(
    framework: Framework, side: str, slot: Any, is_last: bool, wrapped: bool, result: Modernised
) -> Any:
    if not isinstance(slot, dict):
        return slot
    for marker in (Marker.VARIADIC, Marker.OPTION):
        if marker.is_on(slot) and (today := todays_marker(framework, side, marker)):
            # Netron ignores `"option": "variadic"` here. In today's spelling it would take effect,
            # and this input or output would take the connections of all those after it. So it is
            # converted only in an old entry with a `schema` object, where it once did take effect.
            if marker is Marker.VARIADIC and not is_last and not wrapped:
                result.notes.append(f"{shown(slot.get('name'))} is not last, so {marker} stays")
                return slot
            former = slot.get(today.key, today.content)
            if former not in (today.content, "Tensor"):
                result.drop(f"{shown(slot.get('name'))}: {today} replaces {shown(former)}", former)
            if marker is Marker.VARIADIC and not is_last:
                note = f"{shown(slot.get('name'))} is variadic, so later {side} stay empty"
                result.notes.append(note)
            renamed = {today.key if key == marker.key else key: slot[key] for key in slot}
            return renamed | {today.key: today.content}
    return slot


class _SrcKeyConverter:
    """Converts the `src` and `src_type` keys of old Arm NN metadata to `name` and `type`.

    They gave the name and type of the field in the model file that an attribute or input is read
    from.
    """

    def __init__(
        self, framework: Framework, loader: Loader, operator: Any, result: Modernised, wrapped: bool
    ) -> None:
        self._framework = framework
        self._loader = loader
        self._operator = operator if isinstance(operator, str) else ""
        self._result = result
        self._has_aliases = wrapped and framework.types.retired_aliases

    def attributes(self, attribute: Any) -> list[Any]:
        if not isinstance(attribute, dict):
            return [attribute]
        attribute = dict(attribute)
        if isinstance(attribute.get("src"), list):
            kind = attribute.pop("src_type", "uint32")
            rest = {k: v for k, v in attribute.items() if k not in ("name", "type", "src")}
            self._result.drop(
                f"dropped the label {shown(attribute.get('name'))}: each of its sources"
                f" {shown(attribute['src'], 200)} is now an attribute",
                attribute,
            )
            return [{"name": name, "type": kind, **rest} for name in attribute["src"]]
        if "src_type" in attribute:
            # In an old attribute with "src_type", that key held the real type, and "type" only said
            # how to display the value. So the old "type" is discarded.
            self._result.dropped.append(attribute.get("type"))
            attribute["type"] = attribute.pop("src_type")
        if self._has_aliases and isinstance(name := attribute.get("type"), str):
            self._result.dropped.append(name)
            attribute["type"] = unaliased(self._framework, name)
        return [self.renamed(attribute)]

    def renamed(self, member: Any) -> Any:
        if not isinstance(member, dict) or not isinstance(member.get("src"), str):
            return member
        rest = {key: value for key, value in member.items() if key not in ("name", "src")}
        source = member["src"]
        name = member.get("name", source)
        if name != source:
            declared = [
                attribute.name
                for operator in (self._loader.operators or {}).get(self._operator, ())
                for attribute in operator.attributes or ()
            ]
            chosen = name if name in declared and source not in declared else source
            self._result.drop(
                f'"src" {shown(source)} disagrees with "name" {shown(name)}; kept {shown(chosen)}',
                source,
                name,
            )
            name = chosen
        return {"name": name, **rest}

    def check_leading_input(self, inputs: list[Any]) -> None:
        first = inputs[0] if inputs and isinstance(inputs[0], dict) else {}
        if "src" in first and first["src"] != "input":
            self._result.notes.append(
                '"inputs" lists only weights, but is matched by position today;'
                ' add a leading { "name": "input" } if the layer takes data'
            )
