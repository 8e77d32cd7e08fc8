"""Defines `Draft`, a proposed metadata entry that remembers where each of its values came from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from metadata_ls.netron.operator import ALL_MEMBER_LISTS, is_list_of_members
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import value_at


class Origin(NamedTuple):
    """Says where a proposed value came from, such as another framework's file or a model."""

    source: str
    """The source as messages name it after "from" or "in", such as "the tflite loader"."""
    is_guess: bool = False
    """True if the value is only inferred, and the source does not state it for this operator."""
    uncovers_enum: bool = False
    """True if the value is an enum type that should replace a plain type such as `int32`.

    With the plain type, Netron shows a number in place of a name like `SAME`. This is the only case
    in which we overwrite a value that someone wrote.
    """
    is_placeholder: bool = False
    """True for made-up names such as `operand0`, which any other source's names should replace."""


WRITTEN = Origin("this file")
"""Marks the values that the entry already has in the file, as opposed to proposed ones."""


class Claim(NamedTuple):
    """A proposed or existing value of an entry, together with the source that it came from."""

    value: Any
    origin: Origin


class Disagreement(NamedTuple):
    """Records that two sources gave different values for one key. The more trusted one was kept."""

    path: JsonPath
    kept: Claim
    rejected: Claim


class Draft:
    """A proposed entry as plain JSON values, with the source of each value.

    Netron matches some lists, such as `inputs`, to a node by position. In such a list, an empty
    ``{}`` holds the place of an item about which the source knows nothing.
    """

    def __init__(
        self,
        fields: Fields,
        origin: Origin,
        origins: dict[JsonPath, Origin] | None = None,
        disagreements: list[Disagreement] | None = None,
    ) -> None:
        self.fields = fields
        self.origin = origin
        """The source of every value that has no source of its own in `origins`."""
        self.origins = {} if origins is None else origins
        """The sources of single values, by paths such as ``("attributes", 2, "default")``."""
        self.disagreements = [] if disagreements is None else disagreements
        self.replaced: dict[JsonPath, Any] = {}
        """The values in the file that the draft overwrites, such as `int32` by an enum's name."""

    def origin_of(self, path: JsonPath) -> Origin:
        return self.origins.get(path, self.origin)

    def only(self, *keys: str) -> "Draft":
        """Returns a copy of this proposed entry that has only the given top-level keys."""
        fields = {key: value for key, value in self.fields.items() if key in keys}
        return Draft(fields, self.origin, self.origins)

    def remove(self, path: JsonPath) -> None:
        """Removes the key or list item at a path, and the list too if that was its last item."""
        del value_at(self.fields, path[:-1])[path[-1]]
        self.origins = {
            place: origin for place, origin in self.origins.items() if place[: len(path)] != path
        }
        if len(path) != 2:
            return
        list_name, position = str(path[0]), int(path[1])
        if not self.fields[list_name]:
            del self.fields[list_name]
        # The later list items move up by one, so their paths in `origins` are renumbered.
        origins = {}
        for place, origin in self.origins.items():
            if place[0] == list_name and int(place[1]) > position:
                place = (list_name, int(place[1]) - 1, *place[2:])
            origins[place] = origin
        self.origins = origins

    def claims(self) -> Iterator[tuple[JsonPath, Claim]]:
        """Yields every value with its source and its path, such as ``("inputs", 0, "name")``."""
        for key, value in self.fields.items():
            if key not in ALL_MEMBER_LISTS or not is_list_of_members(value):
                yield (key,), Claim(value, self.origin_of((key,)))
                continue
            for position, member in enumerate(value):
                for member_key, content in member.items():
                    path = (key, position, member_key)
                    yield path, Claim(content, self.origin_of(path))
