"""Measures how right drafted entries are, by drafting each of Netron's from the other files.

Run `python -m benchmarks.drafts`. The entry's own file is replaced by an empty one, so that
neither the entry nor its siblings can vote.
"""

import importlib.util
from collections import Counter
from pathlib import Path

from metadata_ls.drafting.draft import Draft
from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.peers import Peers, slot_meaning
from metadata_ls.drafting.question import Question
from metadata_ls.netron.file import MetadataFile
from metadata_ls.workspace.matches import Match, newest

# These frameworks' entries come from signatures and dialects, so drafting them is not measured.
_ONLY_VOTERS = ("mlir", "pytorch")


def netron_files() -> list[MetadataFile]:
    spec = importlib.util.find_spec("netron")
    assert spec and spec.origin
    paths = sorted(Path(spec.origin).parent.glob("*-metadata.json"))
    return [MetadataFile.parse(path.read_text("utf-8"), path.name) for path in paths]


def judge(draft: Draft, truth: Match) -> list[tuple[str, str]]:
    """Compares a draft with Netron's entry, and returns a subject and a verdict for each value."""
    verdicts = []
    if category := draft.fields.get("category"):
        own = truth.operator.category
        verdict = "same" if own.lower() == category.lower() else "other" if own else "has none"
        verdicts.append(("category", verdict))
    scope = (truth.file.framework_name, truth.name, "inputs")
    slots = zip(draft.fields.get("inputs", ()), truth.members("inputs"), strict=False)
    for position, (drafted, own_slot) in enumerate(slots):
        is_guess = draft.origin_of(("inputs", position, "name")).is_guess
        is_same = slot_meaning(*scope, drafted["name"]) == slot_meaning(*scope, own_slot.name)
        subject = "input by vote" if is_guess else "input from a counterpart"
        verdicts.append((subject, "same meaning" if is_same else "other"))
    return verdicts


def main() -> None:
    files = netron_files()
    counts: Counter[tuple[str, str]] = Counter()
    peers = Peers(files)
    for file in files:
        if file.title in _ONLY_VOTERS:
            continue
        peers = Peers([other for other in files if other is not file], earlier=peers)
        empty = MetadataFile.parse("[]", file.name)
        for name in list(file.by("name")):
            draft = draft_entry(Question(empty, {"name": name}, peers))
            counts.update(judge(draft, Match(file, newest(file, file.by("name")[name]))))
    for (subject, verdict), count in sorted(counts.items()):
        print(f"{subject:18} {verdict:13} {count:5}")


if __name__ == "__main__":
    main()
