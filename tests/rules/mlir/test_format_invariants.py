"""Tests that unusual but valid MLIR entries get no finding.

The faulty ones are in tests/conformance, which confirms each fault by running Netron.
"""

import json

import pytest

from metadata_ls.ide.completion.keys import keys
from tests.embedded.samples import LOADER, addf, with_type
from tests.support import completions, cursor, findings


@pytest.mark.parametrize(
    ("list_name", "constraint"),
    [
        ("traits", "SameOperandsAndResultShape"),
        ("traits", "SameOperandsAndResultRank"),
        ("traits", "AttrSizedResultSegments"),
        ("traits", "AllShapesMatch<['lhs', 'result']>"),
        ("traits", "MyIsolatedFromAbove"),
        ("traits", "SameOperandsAndResultType2"),
        ("operands", "XOptional<F32>"),
        ("attributes", "OptionalPtr<I64Attr>"),
    ],
)
def test_a_forks_own_name_is_no_typo(list_name, constraint):
    assert findings([with_type(list_name, constraint)], "mlir") == []


def test_a_name_that_the_loader_has_is_no_typo(tmp_path):
    entry = with_type("traits", "IsolatedFromAboves")
    assert findings([entry], "mlir") == [("misspelt-constraint", "warning", "IsolatedFromAboves")]
    (tmp_path / "mlir.js").write_text(LOADER + "op.hasTrait('IsolatedFromAboves');")
    assert findings([entry], "mlir", tmp_path) == []


def test_a_wrapper_inside_another_is_checked_too():
    entry = with_type("attributes", "OptionalAttr<ConfindAttr<I64Attr, [IntPositive]>>")
    assert findings([entry], "mlir") == [("misspelt-constraint", "warning", "ConfindAttr")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("$lhs `,` $rhs", "operands"),
        ("$lhs `,` $rhs", "custom<Pair>($lhs, $rhs) custom<Again>(ref($lhs), ref(type($result)))"),
        ("attr-dict", 'custom<Attributes>(attr-dict, "$lhs")'),
        ("attr-dict", "attr-dict-with-keyword (`x` qualified(type($lhs))^)?"),
        ("$rhs", "oilist<`,`>(`-` $rhs | `b`)"),
    ],
)
def test_other_ways_to_read_each_member_once(old, new):
    assert findings([addf(old, new)], "mlir") == []


def test_a_dialects_own_code_may_read_what_the_format_leaves_out(tmp_path):
    (tmp_path / "mlir.js").write_text(LOADER)
    entries = [addf(" attr-dict", "", name=name) for name in ("arith.addf", "arith.select")]
    assert [found[1] for found in findings(entries, "mlir", tmp_path)] == ["error", "warning"]


@pytest.mark.parametrize(
    "mention", ["\"Expected 'arith.select' here.\"", "'' /* 'arith.select' */"]
)
def test_a_name_in_a_message_or_comment_is_no_code_for_the_operator(tmp_path, mention):
    (tmp_path / "mlir.js").write_text(LOADER.replace("'arith.select'", mention))
    entry = addf(" attr-dict", "", name="arith.select")
    assert [found[1] for found in findings([entry], "mlir", tmp_path)] == ["error"]


def test_an_entry_without_a_format_needs_no_dialect(tmp_path):
    (tmp_path / "mlir.js").write_text(LOADER)
    assert findings([{"name": "acme.gate"}], "mlir", tmp_path) == []


def test_the_key_traits_leads_on_to_a_list_of_whole_traits():
    proposals = keys(cursor('[{ "name": "a.b", "$0" }]', "mlir"))
    assert next(key for key in proposals if key.label == "traits").leads_on
    text = '[{ "name": "a.b", "traits": [{ "type": "IsolatedFromAbove" }, $0] }]'
    found = completions(cursor(text, "mlir"))
    assert "IsolatedFromAbove" not in found
    assert json.loads(found["AllTypesMatch"])[0]["traits"][1] == {"type": "AllTypesMatch<['', '']>"}
