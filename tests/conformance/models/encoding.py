"""Writers for the binary containers, as far as the models need them."""

import io
import pickle
import struct
import zipfile
from typing import NamedTuple


def _varint(number):
    number &= (1 << 64) - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def protobuf(*fields):
    """A message from pairs of field number and value: an integer, float, text or message."""
    parts = []
    for number, value in fields:
        if isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        elif isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def gguf(architecture, tensors, settings=None):
    """A file with one float32 in each of the named tensors, and uint32 settings."""

    def string(text):
        return struct.pack("<Q", len(text.encode())) + text.encode()

    settings = settings or {}
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(settings) + 1)
    head += string("general.architecture") + struct.pack("<I", 8) + string(architecture)
    for key, value in settings.items():
        head += string(f"{architecture}.{key}") + struct.pack("<II", 4, value)
    for index, name in enumerate(tensors):
        head += string(name) + struct.pack("<IQIQ", 1, 1, 0, 32 * index)
    return head + bytes(-len(head) % 32 + 32 * len(tensors))


class Instance(NamedTuple):
    """An object to pickle, whose class need not exist here."""

    class_name: str
    state: dict


class Call(NamedTuple):
    function: str
    arguments: tuple
    items: dict | None = None


class Storage(NamedTuple):
    """The float32 data of a tensor, in the archive's member ``data/KEY``."""

    key: str
    length: int


def _global(name):
    module, _, member = name.rpartition(".")
    return pickle.GLOBAL + f"{module}\n{member}\n".encode()


def _items(items):
    pairs = (_pickled(key) + _pickled(value) for key, value in items.items())
    return pickle.MARK + b"".join(pairs) + pickle.SETITEMS


def _pickled(value):
    match value:
        case Instance(name, state):
            return _global(name) + _pickled(()) + pickle.NEWOBJ + _pickled(state) + pickle.BUILD
        case Call(name, arguments, items):
            called = _global(name) + _pickled(arguments) + pickle.REDUCE
            return called + _items(items) if items else called
        case Storage(key, length):
            parts = [_pickled("storage"), _global("torch.FloatStorage")]
            parts += map(_pickled, (key, "cpu", length))
            return pickle.MARK + b"".join(parts) + pickle.TUPLE + pickle.BINPERSID
        case dict():
            return pickle.EMPTY_DICT + _items(value)
        case tuple():
            return pickle.MARK + b"".join(map(_pickled, value)) + pickle.TUPLE
    return pickle.dumps(value, 2)[2:-1]


def pickled(value):
    return pickle.PROTO + b"\2" + _pickled(value) + pickle.STOP


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()
