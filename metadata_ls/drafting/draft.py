"""A draft: the fields that an entry should have, and where each of them came from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from metadata_ls.netron.operator import ALL_MEMBER_LISTS, is_list_of_members
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import value_at


class Origin(NamedTuple):
    """Records the source from which a value in a drafted entry came."""

    source: str
    """Words for the user that can follow "from" or "as in", such as "the tflite loader"."""
    is_guess: bool = False
    """True if the source infers the value, and does not state it for this very operator."""
    uncovers_enum: bool = False
    """True if this is an enum type that should replace a plain one in the file, such as `int32`.

    That is the one case in which a value that someone wrote is replaced.
    """
    is_placeholder: bool = False
    """True for made-up names such as `operand0`, which any other source's names should replace."""


WRITTEN = Origin("this file")
"""The origin of the values that an entry already has."""


class Claim(NamedTuple):
    """A value, together with the source that gives it."""

    value: Any
    origin: Origin


class Disagreement(NamedTuple):
    """Two different values for one field. The one with the more trusted source was kept."""

    path: JsonPath
    kept: Claim
    rejected: Claim


class Draft:
    """A proposed entry as plain JSON values, with the source of each value.

    In a list that Netron matches by position, ``{}`` stands for an attribute or input of which the
    source knows nothing.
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
        """Returns the part of the draft that has these keys."""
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
