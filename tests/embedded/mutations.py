"""Makes repeatable random typos in the PyTorch and MLIR strings of Netron's own metadata."""

import json
import random
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

NETRON = Path(find_spec("netron").origin).parent
MEMBER_LISTS = ("operands", "results", "attributes", "regions", "successors")
_KEYS = "abeinrstTN_019 ()[]<>{},.:;=?!*|^$`'\"-+\t\né"


@cache
def shipped(framework):
    return json.loads((NETRON / f"{framework}-metadata.json").read_text(encoding="utf-8"))


def names_in(entry):
    return {key: {member["name"] for member in entry.get(key, ())} for key in MEMBER_LISTS}


def mistyped(text, chance):
    """Drops, adds, replaces, doubles or moves one character or word, or cuts the text short."""
    pieces = list(text) if chance.random() < 0.6 else re.findall(r"\w+|->|::|\s+|.", text)
    marks = [index for index, piece in enumerate(pieces) if not piece.isalnum() and piece != " "]
    index = chance.choice(marks if marks and chance.random() < 0.4 else range(len(pieces)))
    piece, following = pieces[index], pieces[index + 1 : index + 2]
    before, after = pieces[:index], pieces[index + 1 :]
    variants = [
        *[[*before, *after]] * 3,
        [*before, chance.choice(_KEYS), piece, *after],
        [*before, chance.choice(_KEYS), *after],
        [*before, piece, piece, *after],
        [*before, *following, piece, *after[1:]],
        [*before, chance.choice(pieces), *after],
        [*before, piece],
    ]
    return "".join(chance.choice(variants))


def signatures(count, seed=1):
    """Returns pairs of a PyTorch signature and a copy of it with one typo."""
    chance = random.Random(seed)
    names = [entry["name"] for entry in shipped("pytorch") if "::" in entry["name"]]
    return [(name, mistyped(name, chance)) for name in chance.choices(names, k=count)]


def formats(count, seed=2):
    """Returns pairs of an MLIR entry and its assembly format with one typo."""
    chance = random.Random(seed)
    entries = {entry.get("assemblyFormat"): entry for entry in shipped("mlir")}
    entries = [entry for text, entry in entries.items() if text]
    picked = chance.choices(entries, k=count)
    return [(entry, mistyped(entry["assemblyFormat"], chance)) for entry in picked]


def constraints(count, seed=3):
    chance = random.Random(seed)
    lists = (entry.get(key, ()) for entry in shipped("mlir") for key in (*MEMBER_LISTS, "traits"))
    texts = sorted({member["type"] for members in lists for member in members if "type" in member})
    # Enums with a field, as in `Mode{a|b; separator='|'}`, are picked more often. They are rare,
    # but Netron throws on most typos in them, while it ignores most typos elsewhere.
    weights = [40 if ";" in text else 1 for text in texts]
    return [(text, mistyped(text, chance)) for text in chance.choices(texts, weights, k=count)]
