"""Imports lsprotocol without building the classes that the server never uses.

The attrs library takes half a second to generate the methods of lsprotocol's 554 classes, which is
most of the server's start. The server needs about fifty, so each is built when it is first used.
"""

from typing import Any

import attrs
from cattrs import Converter


class _FinishOnUse:
    """A placeholder for a class member. Its first use makes attrs build the real class."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        from lsprotocol import types

        for name in _FIRST_USES:
            delattr(owner, name)
        # With `slots=True`, attrs would make a new class. The existing one must be completed
        # instead, since other classes already refer to it.
        attrs.resolve_types(attrs.define(owner, slots=False, repr=False), vars(types))
        return getattr(owner if instance is None else instance, self._name)


# A class is first used either to make an instance, or by cattrs, which asks for its fields.
_FIRST_USES = ("__init__", "__attrs_attrs__")


def _put_off(kind: type) -> type:
    for name in _FIRST_USES:
        setattr(kind, name, _FinishOnUse(name))
    return kind


def import_lsprotocol() -> Converter:
    """Call this before anything else imports lsprotocol. Returns the converter for its types."""
    define, attrs.define = attrs.define, _put_off  # type: ignore[assignment]
    try:
        from lsprotocol import types
    finally:
        attrs.define = define
    from lsprotocol import converters

    # `get_converter` visits every class in `ALL_TYPES_MAP`, which would build them all. So that map
    # is emptied for the duration of the call.
    listed, types.ALL_TYPES_MAP = types.ALL_TYPES_MAP, {}
    converter = converters.get_converter()
    types.ALL_TYPES_MAP = listed
    return converter
