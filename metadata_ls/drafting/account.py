"""Tells the user where each part of a drafted entry came from, and where sources disagree."""

from metadata_ls.drafting.draft import WRITTEN, Claim, Disagreement, Draft, Origin
from metadata_ls.drafting.drafter import LOOKED_UP
from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import listed, shown

# Only this many disagreements are told per entry, or an LSTM's 24 renamed inputs would bury the
# rest.
_MOST_DISAGREEMENTS = 4


def account(entry: Draft, is_written: bool = True) -> list[str]:
    """Returns the sentences that tell the user how an entry was filled in, without its name.

    The first says what is new. Each further one tells of a value that was replaced, or kept
    although a source has another. Without `is_written`, only the kept ones are told.
    """
    if not is_written:
        return _disagreements(entry, [])
    sentences = [f"Gets {gains}."] if (gains := new_parts(entry)) else []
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
        # A disagreement between two sources is told only if the winning value ends up in the entry,
        # and not if a mere guess lost to a certain value.
        or (disagreement.kept in claims and _is_open(disagreement))
    ]
    if (more := len(disagreements) - _MOST_DISAGREEMENTS) > 1:
        disagreements[_MOST_DISAGREEMENTS:] = [f"The sources differ on {more} more values."]
    return disagreements


def _is_open(disagreement: Disagreement) -> bool:
    return disagreement.kept.origin.is_guess or not disagreement.rejected.origin.is_guess


def new_parts(entry: Draft) -> str:
    """Names what is new, as in "inputs from mlir tfl.abs; category from ... (a guess)"."""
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
        # Two signatures often differ only near their ends, so this one is not shortened.
        signature = shown(rejected.value, len(rejected.value))
        return f"The signature stays as it is, but is {signature} in {_source(rejected.origin)}."
    place, other = _place(entry, path), f"{shown(rejected.value)} in {_source(rejected.origin)}"
    if kept.origin == WRITTEN:
        return f"The {place} stays {shown(kept.value)}, but is {other}."
    return f"The {place} is {shown(kept.value)} in {_source(kept.origin)}, but {other}."


def _place(entry: Draft, path: JsonPath) -> str:
    """Names a value, as in ``default of attribute "axis"`` or ``name of input 2``."""
    if len(path) == 1:
        return str(path[0])
    list_name, position, key = str(path[0]), int(path[1]), path[2]
    members = entry.fields.get(list_name, [])
    name = members[position].get("name") if position < len(members) and key != "name" else None
    return f"{key} of {list_name.removesuffix('s')} {shown(name) if name else position}"
