"""Puts typos into Netron's signatures, formats and constraints, and checks that we report an error
where Netron's own parsers throw.
"""

import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from metadata_ls.embedded import common_shapes
from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.constraint import parse_constraint
from metadata_ls.embedded.mlir.directives import DIRECTIVES
from metadata_ls.embedded.mlir.format_invariants import breaches
from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.embedded.pytorch.torch_types import CLASSES
from metadata_ls.embedded.reading import Effect, causes
from tests.embedded import mutations
from tests.support import parse, reports

COUNT = 1000
FORMAT_PIECES = [
    *DIRECTIVES,
    *"^|()?",
    "`-`",
    "`|`",
    "``",
    "`a`",
    "type(results)",
    "type(operands)",
]
CODES = {"bad-signature", "bad-assembly-format", "undeclared-member", "bad-constraint"}


@pytest.fixture(scope="module")
def typos():
    # Netron throws on a class that it does not define, with or without a typo.
    signatures = [
        typo
        for original, typo in mutations.signatures(COUNT)
        if original.count("__torch__") == sum(map(original.count, CLASSES)) and "(" in typo
    ]
    return {
        "signatures": signatures,
        "formats": [entry | {"assemblyFormat": typo} for entry, typo in mutations.formats(COUNT)],
        "constraints": [typo for _, typo in mutations.constraints(4 * COUNT) if typo],
    }


@pytest.fixture(scope="module")
def thrown(typos, needs_node):
    script = Path(__file__).with_name("netron_parsers.mjs")
    command = ["node", script, mutations.NETRON]
    result = subprocess.run(command, input=json.dumps(typos), capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr[:500]
    return json.loads(result.stdout)


def entries_with_errors(entries, framework):
    found = reports(parse(json.dumps(entries), framework))
    errors = (
        report for report in found if report.code in CODES and report.severity.label == "error"
    )
    return {report.segment.index - 1 for report in errors}


def compare(errors, messages, throws_on_use):
    """Asserts that we report an error for the strings on which Netron's parser throws.

    We may also report those at the indexes in `throws_on_use`, which pass Netron's parser but make
    its later code throw.
    """
    throwing = {index for index, message in enumerate(messages) if message}
    assert len(throwing) > 150
    assert len(throwing - errors) <= len(throwing) / 100
    assert errors - throwing <= throws_on_use


def on_use(texts, parsers):
    """Returns the indexes of the strings on which we expect Netron to throw only after parsing.

    tests/conformance/test_embedded.py confirms each kind of them with Netron's whole loader.
    """
    mistakes = (causes(text, parser) for text, parser in zip(texts, parsers, strict=True))
    worst = (max((mistake.effect for mistake in found), default=None) for found in mistakes)
    return {index for index, effect in enumerate(worst) if effect is Effect.THROWS_ON_USE}


def test_signatures(typos, thrown):
    names = typos["signatures"]
    errors = entries_with_errors([{"name": name} for name in names], "pytorch")
    # Netron finds no operator whose name lacks `::` or has a blank before its `(`, so we report
    # such names although its parser does not throw.
    heads = (name.partition("(")[0].strip() for name in names)
    unfound = {index for index, head in enumerate(heads) if not is_signature(head) or " " in head}
    compare(errors, thrown["signatures"], unfound)


def test_assembly_formats(typos, thrown):
    entries = typos["formats"]
    parsers = [lambda text, e=entry: parse_format(text, mutations.names_in(e)) for entry in entries]
    texts = [entry["assemblyFormat"] for entry in entries]
    compare(entries_with_errors(entries, "mlir"), thrown["formats"], on_use(texts, parsers))


def test_constraints(typos, thrown):
    entries = [{"name": "a.b", "regions": [{"name": "x", "type": t}]} for t in typos["constraints"]]
    compare(entries_with_errors(entries, "mlir"), thrown["constraints"], set())


def test_the_quick_passes_accept_nothing_in_which_a_parser_finds_a_mistake(typos):
    signatures = list(filter(common_shapes.is_common_signature, typos["signatures"]))
    assert [text for text in signatures if parse_signature(text).mistakes] == []
    constraints = list(filter(common_shapes.is_common_constraint, typos["constraints"]))
    assert [text for text in constraints if parse_constraint(text).mistakes] == []
    formats = [(entry["assemblyFormat"], mutations.names_in(entry)) for entry in typos["formats"]]
    formats = [pair for pair in formats if common_shapes.is_common_format(*pair, DIRECTIVES)]
    assert [text for text, members in formats if parse_format(text, members).mistakes] == []
    assert min(map(len, (signatures, constraints, formats))) > 100


def rearranged(text, chance):
    """Drops, repeats, swaps or adds a piece of a format, which often leaves its syntax valid."""
    pieces = re.findall(r"`[^`]*`|\$?[\w-]+|.", text, re.DOTALL)
    spots = [index for index, piece in enumerate(pieces) if not piece.isspace()]
    here, there = chance.choice(spots), chance.choice(spots)
    other = chance.choice([pieces[there], chance.choice(FORMAT_PIECES)])
    pieces[here] = chance.choice(["", other, f"{pieces[here]} {other}", f"{pieces[here]}, {other}"])
    return "".join(pieces)


def test_the_quick_pass_accepts_no_format_that_breaks_a_rule_of_mlir():
    chance, verdicts = random.Random(7), Counter()
    entries = [entry for entry in mutations.shipped("mlir") if entry.get("assemblyFormat")]
    for entry in chance.choices(entries, k=8000):
        text, members = rearranged(entry["assemblyFormat"], chance), mutations.names_in(entry)
        is_faulty = bool(parse_format(text, members).mistakes or breaches(text, members))
        is_common = common_shapes.is_common_format(text, members, DIRECTIVES)
        assert not (is_common and is_faulty), text
        verdicts["common" if is_common else "faulty" if is_faulty else "unusual"] += 1
    assert min(verdicts["common"], verdicts["faulty"]) > 1000


@pytest.mark.parametrize(
    ("directive", "text"),
    [
        ("attr-dict", "attr-dict"),
        ("attr-dict-with-keyword", "attr-dict-with-keyword"),
        ("prop-dict", "prop-dict attr-dict"),
        ("operands", "operands attr-dict"),
        ("regions", "regions attr-dict"),
        ("type", "attr-dict type(results)"),
        ("qualified", "qualified($mode) attr-dict"),
        ("functional-type", "attr-dict functional-type(operands, results)"),
        ("enum", "enum($mode) attr-dict"),
        ("custom", "custom<Mode>($mode) attr-dict"),
        ("oilist", "oilist(`mode` $mode) attr-dict"),
    ],
)
def test_the_quick_pass_accepts_no_directive_that_the_loader_lacks(directive, text):
    members = mutations.names_in({"attributes": [{"name": "mode"}]})
    others = DIRECTIVES.keys() - {directive}
    assert common_shapes.is_common_format(text, members, DIRECTIVES)
    assert parse_format(text, members, others).mistakes
    assert not common_shapes.is_common_format(text, members, others)
