"""Tells the user where each proposed value of an entry came from, and where sources disagree."""

from metadata_ls.drafting.draft import WRITTEN, Claim, Disagreement, Draft, Origin
from metadata_ls.drafting.drafter import LOOKED_UP
from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import listed, shown

# The user is told of at most this many conflicting values per entry. Otherwise an LSTM whose 24
# inputs have other names in another source would bury all other messages.
_MOST_DISAGREEMENTS = 4


def account(entry: Draft, is_written: bool = True) -> list[str]:
    """Returns the sentences that tell the user how an entry was filled in.

    The first sentence lists the new keys. Each further one names a value that was replaced, or that
    was kept although a source proposes a different one. `is_written` is False for an entry that is
    not being changed, and then only the kept values are reported.
    """
    if not is_written:
        return _disagreements(entry, [])
    sentences = []
    if gains := new_parts(entry):
        sentences.append(f"Gets {gains}.")
    for path, old in entry.replaced.items():
        if path[-1] == "type":
            enum = entry.fields[str(path[0])][path[1]]["type"]
            sentences.append(
                f"The {_place(entry, path)} was {shown(old)}, which hid {shown(enum)}."
            )
    return sentences + _disagreements(entry, [claim for _, claim in entry.claims()])


def _disagreements(entry: Draft, claims: list[Claim]) -> list[str]:
    disagreements = [
        _disagreement(entry, disagreement)
        for disagreement in entry.disagreements
        if disagreement.kept.origin == WRITTEN
        # When two sources propose different values, the user is told only if the winning value ends
        # up in the entry. A guess that lost to a stated fact is not worth mentioning either.
        or (disagreement.kept in claims and _is_worth_telling(disagreement))
    ]
    if (more := len(disagreements) - _MOST_DISAGREEMENTS) > 1:
        disagreements[_MOST_DISAGREEMENTS:] = [f"The sources differ on {more} more values."]
    return disagreements


def _is_worth_telling(disagreement: Disagreement) -> bool:
    return disagreement.kept.origin.is_guess or not disagreement.rejected.origin.is_guess


def new_parts(entry: Draft) -> str:
    """Lists an entry's new keys by source, as in "inputs from mlir tfl.abs; category from ..."."""
    keys_by_source: dict[str, dict[str, None]] = {}
    for path, claim in entry.claims():
        if claim.origin not in (WRITTEN, LOOKED_UP):
            is_whole_signature = path == ("name",) and is_signature(claim.value)
            key = "signature" if is_whole_signature else str(path[0])
            keys_by_source.setdefault(_source(claim.origin), {})[key] = None
    return "; ".join(
        f"{listed(list(keys))} from {source}" for source, keys in keys_by_source.items()
    )


def _source(origin: Origin) -> str:
    return f"{origin.source} (a guess)" if origin.is_guess else origin.source


def _disagreement(entry: Draft, disagreement: Disagreement) -> str:
    path, kept, rejected = disagreement
    if path == ("name",):
        # The PyTorch signature is quoted in full, since two signatures often differ only near their
        # ends.
        signature = shown(rejected.value, len(rejected.value))
        return f"The signature stays as it is, but is {signature} in {_source(rejected.origin)}."
    place, other = _place(entry, path), f"{shown(rejected.value)} in {_source(rejected.origin)}"
    if kept.origin == WRITTEN:
        return f"The {place} stays {shown(kept.value)}, but is {other}."
    return f"The {place} is {shown(kept.value)} in {_source(kept.origin)}, but {other}."


def _place(entry: Draft, path: JsonPath) -> str:
    """Describes a value's place for the user, as in ``default of attribute "axis"``."""
    if len(path) == 1:
        return str(path[0])
    list_name, position, key = str(path[0]), int(path[1]), path[2]
    members = entry.fields.get(list_name, [])
    name = members[position].get("name") if position < len(members) and key != "name" else None
    return f"{key} of {list_name.removesuffix('s')} {shown(name) if name else position}"
