"""Tests the editor features inside PyTorch signatures and MLIR assembly formats."""

import json

import pytest

from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.complete import MOST_PROPOSALS, complete
from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.markup import MOST_VISIBLE, Markup, visible_length
from metadata_ls.ide.navigation import navigation, outline, rename
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.embedded.samples import LOADER, addf, with_type
from tests.support import completions, cursor, parse, reports


def in_signature(marked):
    return cursor(json.dumps([{"name": marked}]), "pytorch")


def in_entry(entry, folder=None):
    return cursor(json.dumps([entry], indent=2), "mlir", folder)


@pytest.mark.parametrize(
    ("marked", "label", "after"),
    [
        ("a::f($0", "Tensor", "a::f(Tensor"),
        ("a::f(Tensor x, Sy$0 y) -> ()", "SymInt", "a::f(Tensor x, SymInt y) -> ()"),
        ("a::f(Te$0nsr x) -> ()", "Tensor?", "a::f(Tensor? x) -> ()"),
        ('a::f(str s="é", Dict(str, $0', "int", 'a::f(str s="é", Dict(str, int'),
        ("a::f(Tensr x, *, $0) -> ()", "bool", "a::f(Tensr x, *, bool) -> ()"),
        ("a::f(bool? b=$0) -> ()", "True", "a::f(bool? b=True) -> ()"),
        ("a::f(int x) $0", "-> Tensor", "a::f(int x) -> Tensor"),
        ("a::f(int x) -$0", "-> Tensor", "a::f(int x) -> Tensor"),
        ("a::f(int x)-$0>", "-> Tensor", "a::f(int x) -> Tensor"),
        ("a::f(D$0ict(str, t) x) -> ()", "Dict", "a::f(Dict(str, t) x) -> ()"),
        ("a::f() -> (int, $0)", "float", "a::f() -> (int, float)"),
        ("a::f$0", "a::f(Tensor self) -> Tensor", "a::f(Tensor self) -> Tensor"),
        ("at$0", "aten::", "aten::name(Tensor self) -> Tensor"),
    ],
)
def test_completion_in_a_signature(marked, label, after):
    assert json.loads(completions(in_signature(marked))[label]) == [{"name": after}]


@pytest.mark.parametrize("marked", ["a::f(Tensor se$0) -> ()", "a::$0f() -> ()", "a::f(int k=$0"])
def test_where_only_the_user_knows_the_word_nothing_is_proposed(marked):
    assert completions(in_signature(marked), [parse([{"name": "Relu"}], "onnx")]) == {}


def test_what_follows_the_word_is_not_proposed_again():
    offered = completions(in_signature("a::f(Ten$0sor(a!) x) -> ()"))
    assert [label for label in offered if label.startswith("Tensor")] == ["Tensor"]
    assert completions(in_signature("a::f(int x)$0 -> int")) == {}


@pytest.mark.parametrize("marked", ["Rare$0", "Variadic<Rare$0>"])
def test_typing_reaches_a_type_that_is_not_among_the_most_used(marked):
    names = [f"Common{number}" for number in range(MOST_PROPOSALS)] * 2 + ["RareType"]
    user = {"name": "a.b", "operands": [{"name": "x", "type": name} for name in names]}
    text = json.dumps([user, with_type("operands", marked)])
    assert list(completions(cursor(text, "mlir"))) == ["RareType"]
    untyped = cursor(text.replace("Rare$0", "$0"), "mlir")
    result = finish(complete(untyped, [], Catalogue(), DEFAULT_CONFIG))
    assert (len(result.items), result.depends_on_typing) == (MOST_PROPOSALS, True)


def test_completion_in_a_string_that_has_no_closing_quote_yet():
    text = '[\n  {\n    "name": "a::f(Tensor x, $0\n  }\n]'
    assert completions(cursor(text, "pytorch"))["int"] == text.replace("$0", "int")


@pytest.mark.parametrize(
    ("framework", "above", "typed", "label", "name"),
    [
        ("pytorch", "prim::f() -> ()", "", "new operator", "prim::name(Tensor self) -> Tensor"),
        ("pytorch", "a::f() -> ()", "b::g", "b::g (new operator)", "b::g(Tensor self) -> Tensor"),
        ("pytorch", "a::f() -> ()", "Relu", "Relu (new class)", "torch.nn.modules.Relu"),
        ("mlir", "arith.addf", "negf", "negf (new operator)", "arith.negf"),
    ],
)
def test_between_entries_there_are_only_skeletons(framework, above, typed, label, name):
    at = cursor(f'[\n  {{ "name": "{above}" }},\n  {typed}$0\n]', framework)
    found = completions(at, [parse([{"name": "Relu"}], "onnx")])
    assert all("new " in label for label in found)
    assert json.loads(found[label])[1]["name"] == name
    assert reports(parse(found[label], framework)) == []


@pytest.mark.parametrize(
    ("marked", "labels"),
    [
        ("$lhs `,` $$0", ["$rhs", "$fastmath", "$lhs"]),
        ("(`a` $r$0h", ["$lhs", "$rhs", "$fastmath"]),
        ("$lhs $rhs `:` type($0", ["$result", "$lhs", "$rhs", "operands", "results"]),
        ("qualified(type($$0))", ["$lhs", "$rhs", "$result"]),
        ("enum($0)", ["$fastmath"]),
        ("`fast$0", []),
        ("$lhs `a$0` $rhs", []),
    ],
)
def test_completion_in_a_format_offers_the_names_that_fit(marked, labels):
    assert list(completions(in_entry(addf(assemblyFormat=marked)))) == labels


@pytest.mark.parametrize(
    ("marked", "label", "after"),
    [
        ("$lhs\n  attr-d$0", "attr-dict", "$lhs\n  attr-dict"),
        ("$l$0sh `,`", "$lhs", "$lhs `,`"),
        ("ty$0", "type", "type()"),
        ("ty$0($lhs)", "type", "type($lhs)"),
        ("custom<Ro$0>()", "Rounding", "custom<Rounding>()"),
        ("custom<$0", "Offsets", "custom<Offsets"),
    ],
)
def test_completion_in_a_format(tmp_path, marked, label, after):
    (tmp_path / "mlir.js").write_text(LOADER)
    found = completions(in_entry(addf(assemblyFormat=marked), tmp_path))
    assert json.loads(found[label]) == [addf(assemblyFormat=after)]


@pytest.mark.parametrize(
    ("list_name", "marked", "label", "after"),
    [
        ("operands", "Variadic<Fl$0>", "FloatLike", "Variadic<FloatLike>"),
        ("traits", "All$0", "AllTypesMatch", "AllTypesMatch<['', '']>"),
        ("traits", "AllTypesMatch<['$0']>", "rhs", "AllTypesMatch<['rhs']>"),
    ],
)
def test_completion_in_a_constraint(list_name, marked, label, after):
    found = completions(in_entry(with_type(list_name, marked)))
    assert json.loads(found[label]) == [with_type(list_name, after)]


def test_hover_on_a_signature_s_name_lists_its_arguments():
    name = "aten::ad$0d(Tensor self, *, Scalar alpha=1) -> Tensor"
    text = hover(in_signature(name), [], Markup(False)).text
    assert "Arguments: Tensor self, Scalar alpha=1 · Results: Tensor" in text


def test_hover_on_an_argument_shows_the_signature_as_a_table():
    name = "aten::add(Tensor s$0elf, *, Scalar alpha=1, Tensor(a!|b) out) -> Tensor"
    text = hover(in_signature(name), [], Markup()).text
    assert [line for line in text.splitlines() if line.startswith("|")] == [
        "| Name | Type | Default | Note |",
        "| :- | :- | :- | :- |",
        "| `self` | `Tensor` |  |  |",
        "| `alpha` | `Scalar` | `1` | keyword |",
        "| `out` | `Tensor(a!\\|b)` |  | keyword, written |",
        "| → result | `Tensor` |  |  |",
    ]


@pytest.mark.parametrize(
    ("head", "ending"),
    [
        ("a::$0f(", " more · **Results** `int`"),
        ("a::f(i$0nt x, ", " more |  |\n| → result | `int` |"),
    ],
)
def test_a_long_signature_is_cut_and_keeps_the_result(head, ending):
    arguments = ", ".join(f"Tensor argument{number}" for number in range(300))
    text = hover(in_signature(f"{head}{arguments}) -> int"), [], Markup()).text
    assert visible_length(text) <= MOST_VISIBLE
    assert ending in text


@pytest.mark.parametrize(
    ("at", "marked", "said"),
    [
        (in_signature("a::f(Sym$0Int"), "SymInt", "may be symbolic"),
        (in_entry(addf("$rhs", "$r$0hs")), "rhs", "`FloatLike` · operand 1"),
        (in_entry(addf("$rhs", "$0$rhs")), "rhs", "operand 1"),
        (in_entry(addf("$rhs", "$no$0pe")), "nope", "declares no such member"),
        (in_entry(addf("attr-dict", "attr$0-dict")), "attr-dict", "does not name"),
        (in_entry(with_type("operands", "Vari$0adic<A>")), "Variadic", "Any number of values"),
    ],
)
def test_hover_on_a_token(at, marked, said):
    found = hover(at, [], Markup())
    assert at.file.document.buffer.slice(*found.span) == marked
    assert said in found.text


def test_a_signature_and_its_counterpart_in_the_torch_dialect_lead_to_each_other():
    overloads = ["add", "add.Scalar", "add.Tensor"]
    pytorch = json.dumps(
        [{"name": f"aten::{overload}(Tensor self) -> Tensor"} for overload in overloads]
    )
    mlir = json.dumps([{"name": f"torch.aten.{overload}"} for overload in overloads])
    at = cursor(pytorch.replace("Scalar(Tensor", "Scalar(Ten$0sor"), "pytorch")
    [site] = navigation.definitions(at, [parse(mlir, "mlir")])
    assert site.file.document.buffer.slice(*site.span) == '"torch.aten.add.Scalar"'
    at = cursor(mlir.replace("add.Tensor", "add.Ten$0sor"), "mlir")
    [site] = navigation.definitions(at, [parse(pytorch, "pytorch")])
    assert site.file.document.buffer.slice(*site.span).startswith('"aten::add.Tensor(')


LHS_EVERYWHERE = json.dumps([addf("attr-dict", "`lhs` attr-dict\n type($lhs)")], indent=2)
ON_LHS = [
    LHS_EVERYWHERE.replace(text, text.replace("lhs", "l$0hs"), 1)
    for text in ('"lhs"', "'lhs'", '"$lhs', "($lhs")
]


def around(at, spans):
    return [at.file.document.buffer.slice(start - 1, end + 1) for start, end in spans]


@pytest.mark.parametrize("marked", ON_LHS)
def test_a_member_and_its_mentions_are_joined(marked):
    at = cursor(marked, "mlir")
    mentions = ["'lhs'", "$lhs ", "$lhs)"]
    assert around(at, [mark.span for mark in features_of(at.file).highlights(at)]) == [
        '"lhs"',
        *mentions,
    ]
    assert (
        around(at, [site.span for site in finish(navigation.references(at, [], False))]) == mentions
    )
    assert len(finish(navigation.references(at, [], True))) == 4
    assert at.file.document.buffer.slice(*rename.prepare_rename(at).span) == "lhs"
    renamed = apply_edits(LHS_EVERYWHERE, rename.rename(at, "x"))
    assert renamed == LHS_EVERYWHERE.replace("lhs", "x").replace("`x`", "`lhs`")


@pytest.mark.parametrize("marked", ON_LHS[1:])
def test_definition_leads_from_a_mention_to_its_member(marked):
    at = cursor(marked, "mlir")
    assert around(at, [site.span for site in navigation.definitions(at, [])]) == ['"lhs"']


def test_a_name_in_a_half_typed_trait_leads_to_its_member():
    at = in_entry(with_type("traits", "AllTypesMatch<['rhs', 'l$0hs"))
    assert around(at, [site.span for site in navigation.definitions(at, [])]) == ['"lhs"']


def test_definition_leads_from_a_custom_directive_into_the_loader(tmp_path):
    (tmp_path / "mlir.js").write_text(LOADER)
    [place] = navigation.definitions(in_entry(addf("$lhs", "custom<Ro$0unding>()"), tmp_path), [])
    assert LOADER.splitlines()[place.line][place.column :].startswith("Rounding'")


@pytest.mark.parametrize(
    ("at", "new_name", "reason"),
    [
        (in_entry(addf("$lhs", "$l$0hs")), "result", "already has"),
        (in_entry(addf("$lhs", "$l$0hs")), "a-b", "cannot refer"),
        (in_entry(addf("$lhs `,`", "$l$0hs `,")), "x", "repair it first"),
        (in_signature("a::f(int $0x, int y) -> ()"), "y", "already has"),
        (in_signature("a::$0f(int x) -> ()"), "g", "cannot read"),
        (in_signature("torch.nn.Lin$0ear"), "a::g", "cannot read"),
    ],
)
def test_a_rename_that_would_break_the_string_is_refused(at, new_name, reason):
    with pytest.raises(rename.RenameError, match=reason):
        rename.rename(at, new_name)


def test_an_argument_is_renamed_where_it_stands():
    at = in_signature("a::f(int $0x) -> int x")
    after = apply_edits(at.file.document.buffer.text, rename.rename(at, "dim"))
    assert json.loads(after) == [{"name": "a::f(int dim) -> int x"}]


def test_the_outline_shows_overloads_under_their_operator():
    names = ["a::add", "a::add.out", "a::add_", "a::mul.int", "a::mul.out"]
    entries = [*({"name": f"{name}() -> ()"} for name in names), {"name": "torch.nn.Linear"}]
    symbols = finish(outline.outline(parse(entries, "pytorch")))
    assert [(symbol.name, [child.name for child in symbol.children]) for symbol in symbols] == [
        ("a::add", ["a::add", "a::add.out"]),
        ("a::add_", []),
        ("a::mul", ["a::mul.int", "a::mul.out"]),
        ("torch.nn.Linear", []),
    ]


@pytest.mark.parametrize(
    ("framework", "entry"),
    [("pytorch", {"name": 'a::f(Tensor(a!)[] x, str s="\n") -> (int y)'}), ("mlir", addf())],
)
def test_every_feature_copes_with_an_entry_cut_off_anywhere(framework, entry):
    text = json.dumps([entry])
    for end in range(len(text)):
        for rest in ("", '"}]'):
            if at := cursor(f"{text[:end]}$0{rest}", framework):
                completions(at)
                found = [
                    hover(at, [], Markup()),
                    *features_of(at.file).highlights(at),
                    *navigation.definitions(at, []),
                ]
                assert all(answer.span.end <= end + len(rest) for answer in found if answer)
