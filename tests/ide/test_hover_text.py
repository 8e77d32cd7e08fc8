"""Tests what a reader sees of a hover, by rendering its Markdown."""

import json
import re
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from metadata_ls.ide.cursor import cursor_at
from metadata_ls.ide.hover.descriptions import excerpt
from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.hover.other_frameworks import OtherFrameworks
from metadata_ls.ide.markup import Markup
from metadata_ls.text.edits import Edit
from tests.ide.shipped import cursor_on, others, shipped
from tests.support import cursor, parse

EDITOR = MarkdownIt("commonmark").enable(["table", "strikethrough"])
EDITOR.validateLink = lambda address: True


class Seen(NamedTuple):
    text: str
    prose: str
    """The visible text, without code spans and code blocks."""
    links: list
    kinds: set


def seen(markdown):
    text, prose, links, kinds = "", "", [], set()
    for block in EDITOR.parse(markdown):
        for token in block.children or [block]:
            kinds.add(token.type)
            if token.type == "link_open":
                links.append(token.attrs["href"])
            is_break = token.type.endswith(("break", "paragraph_close"))
            text += "\n" if is_break else token.content
            prose += token.content if token.type == "text" else " "
    return Seen(text.strip(), prose, links, kinds)


def hovered(framework, name, member="", pictures=False):
    return hover(cursor_on(framework, name, member), others(framework), Markup(True, pictures)).text


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("A **bold** and *slanted* `word`.", "A **bold** and *slanted* `word`."),
        ("See [the doc](https://a.b/c).", "See [the doc](https://a.b/c)."),
        ("See https://a.b/c.", r"See [https\://a.b/c](https://a.b/c)."),
        ("[a](command:x) [b](file:///c) [c](javascript:d) [d](e.md)", "a b c d"),
        ("An ![image](https://a.b/c.png) goes.", "An goes."),
        ('One<br>two <b>x</b><img src="a">', "One\n\ntwo x"),
        ("A Tensor<float> <script>", r"A Tensor\<float\> \<script\>"),
        (r"$a_1 * b_2$, $$c$$, \\(d\\), \f[ e \f], :math:`f`", "`a_1 * b_2`, `c`, `d`, `e`, `f`"),
        ("Sum.\n\n.. math::\n   y = x_1\n", "Sum.\n\n`y = x_1`"),
        (
            "If $ x < 0 $, the $n$th.\n\n.. note:: Slow.",
            "If `x < 0`, the `n`th.\n\n**Note**: Slow.",
        ),
        ("[A][b].\n\n" + "long " * 500 + "\n\n[b]: http://c", "[A](http://c). …"),
        ("Text.\n\n<details>\n\n<summary>Example</summary>\n\nx\n</details>", "Text."),
        ("<blockquote>A <kbd>b</kbd></blockquote>", "A b"),
        (r"It is \frac{a}{b} or \sum x.", r"It is `\frac{a}{b}` or `\sum` x."),
        ("$lhs and $rhs", "$lhs and $rhs"),
        ("First\n    line.\n\n    Indented alike.", "First line.\n\nIndented alike."),
        ("# Title\n* a\n* b", "**Title**\n\n- a\n- b"),
        ("Text.\n```py\nx = 1\n```", "Text.\n\n```text\nx = 1\n```"),
        ("Text.\n\nTypes:\n\n| a |\n|---|\n| b |", "Text. …"),
    ],
)
def test_a_description_is_rendered_as_a_safe_subset(description, expected):
    assert excerpt(description, 400, Markup()) == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("One, e.g. this. Two is too long to fit in.", "One, e.g. this. …"),
        ("Has `a. b` in it. Two is too long to fit.", "Has `a. b` in it. …"),
        ("**Bold one. Bold two is too long to fit.**", "**Bold one**. …"),
        ("One sentence that is too long to fit in.", "One sentence that is too long …"),
        ("Scales. The size is:\n```\n" + "x" * 40 + "\n```", "Scales. …"),
        ("The size is:\n```\n" + "x" * 40 + "\n```", "The size is …"),
    ],
)
def test_a_description_is_cut_at_a_sentence_and_says_so(description, expected):
    assert excerpt(description, 30, Markup()) == expected


def test_half_a_list_is_left_out_with_its_announcement():
    description = "Gates.\n\nNotations:\n\n* a\n* b\n* c\n* d"
    assert excerpt(description, 400, Markup()) == "Gates. …"


def test_no_shipped_onnx_description_ends_on_a_colon_or_is_cut_without_a_sign():
    file = shipped()["onnx"]
    for description in {file.body(operator).text("description") for operator in file.operators}:
        text = seen(excerpt(description, 180, Markup())).text
        if len(description) > 600:
            assert text.endswith("…") and not text.endswith(": …"), description


PIECES = [*"*_`[]()<>!\\$&#|~-\n a", "**", "```", "\n\n", "](", "<b>", "<img src=a>", "&lt;"]
PIECES += ["http://a.b", "command:a", "![a](http://b)", "[a](http://b)", "    ", "1. ", "[a]: b"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_from_a_file_becomes_html_an_image_or_another_kind_of_link(text):
    member = {"name": text, "type": text, "default": text}
    entry = {"name": f"A{text}", "category": text, "description": text, "attributes": [member]}
    at = cursor(json.dumps([entry]).replace('"A', '"$0A', 1))
    found = seen(hover(at, [], Markup()).text)
    assert found.kinds.isdisjoint({"html_inline", "html_block", "image"})
    assert all(link.startswith("http://") for link in found.links)


def test_names_stay_plain_text():
    at = cursor('[{"name": "$0[a](http://b)", "category": "*c*", "inputs": [{"name": "`<d>"}]}]')
    found = seen(hover(at, [], Markup()).text)
    assert all(name in found.text for name in ("[a](http://b)", "*c*", "`<d>"))
    assert found.links == []


def test_an_operator_leads_with_name_category_and_one_borrowed_sentence():
    heading, description, facts, picture = hovered("tflite", "Conv2D", pictures=True).split("\n\n")
    assert seen(heading).text.split() == ["Conv2D", "·", "Layer", "·", "tflite"]
    assert "image" in seen(heading).kinds and picture.startswith("![](data:image/svg")
    assert re.fullmatch(r"From onnx Conv: The convolution [^.]*\.", seen(description).text)
    assert seen(facts).text.count("stride_w") == 1
    assert re.search(r"Also in onnx Conv, pytorch aten::conv2d, .* and \d\d more", seen(facts).text)


def test_a_link_leads_to_the_line_of_the_equivalent():
    address, _, line = seen(hovered("tflite", "Conv2D")).links[0].partition("#L")
    onnx = shipped()["onnx"]
    assert address == onnx.path.as_uri()
    assert onnx.document.buffer.text.split("\n")[int(line) - 1].strip() == '"name": "Conv",'


@pytest.mark.parametrize(
    ("framework", "name"),
    [
        ("openvino", "Convolution"),
        ("openvino", "Power"),
        ("onnx", "Add"),
        ("caffe2", "Conv"),
        ("tf", "Exp"),
        ("pytorch", "aten::view"),
        ("mlir", "torch.aten.view"),
    ],
)
def test_no_raw_markup_and_no_filler_is_seen(framework, name):
    prose = seen(hovered(framework, name)).prose
    assert re.findall(r"\*\*|\]\(|<br>|\\f|\$|\\\(|Generated op", prose) == []


@pytest.mark.parametrize(
    ("name", "lender", "description", "is_lent"),
    [
        ("Conv2D", "Conv", "Slides a filter over its input. More.", True),
        ("Conv", "Conv2D", "Slides a filter over an image.", False),
        ("Conv2D", "Conv2D", "Convolves an input in NCHW order.", False),
        ("Conv2D", "Conv2D", "Convolves `X` with a filter.", False),
        ("Conv2D", "Conv2D", "Convolves the tensor *data* with a filter.", False),
        ("Conv2D", "Conv2D", "Generated op for a convolution", False),
        ("LeakyRelu", "LeakyRelu", "Leaky Relu operator", False),
        ("Add", "BinaryOp", "Combines two tensors in some way.", False),
        ("MaxPool", "Pooling", "Shrinks a tensor in some way.", False),
    ],
)
def test_only_a_sentence_that_holds_here_is_borrowed(name, lender, description, is_lent):
    lenders = [parse([{"name": lender, "description": description}], "mnn")]
    text = hover(cursor(f'[{{"name": "$0{name}"}}]'), lenders, Markup()).text
    assert "Also in" in text and "More" not in text
    assert ("From mnn" in text) == is_lent


@pytest.mark.parametrize(
    ("summary", "is_lent"), [("Min operator", True), ("Takes the signed minimum.", False)]
)
def test_a_description_that_only_goes_on_from_a_summary_is_not_borrowed(summary, is_lent):
    entry = {"name": "Minimum", "summary": summary, "description": "The shapes must be equal."}
    text = hover(cursor('[{"name": "$0Minimum"}]'), [parse([entry], "mnn")], Markup()).text
    assert ("From mnn" in text) == is_lent


def test_a_member_shows_its_other_names():
    found = seen(hovered("onnx", "BatchNormalization", "epsilon"))
    assert re.search(r"Also in pytorch eps, .* and \d+ more", found.text)
    assert len(found.links) == 4


@pytest.mark.parametrize(("category", "colour"), [("Pool", "#335533"), ("Poll", "#333333")])
def test_a_category_shows_its_colour(category, colour):
    at = cursor(f'[{{"name": "A", "category": "$0{category}"}}]')
    assert colour in hover(at, [], Markup(False)).text
    assert "image" in seen(hover(at, [], Markup(True, True)).text).kinds


def test_a_type_says_what_this_loader_does_with_it():
    text = '[{"name": "Cast", "attributes": [{"name": "to", "type": "$0DataType"}]}]'
    said = {name: hover(cursor(text, name), [], Markup()).text for name in ("onnx", "caffe2")}
    assert "Only a label" in said["caffe2"] and "Only a label" not in said["onnx"]
    assert not re.search(r"\b[Ii]f\b", "".join(said.values()))


def test_a_key_that_the_loader_beside_the_file_reads_is_not_called_ignored(tmp_path):
    text = '[{"name": "A", "$0engine": 1}]'
    assert "ignores" in hover(cursor(text, "acme"), [], Markup()).text
    (tmp_path / "acme.js").write_text("this.type = metadata.type(name); use(this.type.engine);")
    assert "ignores" not in hover(cursor(text, "acme", tmp_path), [], Markup()).text


def test_a_scalar_default_is_explained_without_a_word_of_lists():
    assert "list" not in hovered("tflite", "Conv2D", "stride_w")


def test_what_is_kept_of_other_frameworks_follows_their_edits():
    at, other = cursor('[{"name": "$0Relu"}]'), parse('[{"name": "Relu"}]', "tf")
    kept = OtherFrameworks()
    assert "tf Relu" in hover(at, [other], Markup(), kept).text
    other.apply(Edit(11, 15, "RELU"))
    assert "tf RELU" in hover(at, [other], Markup(), kept).text
    assert "tf" not in hover(at, [], Markup(), kept).text


def hovers_of(file, operator):
    document = file.document
    for path, node in document.tree(operator.entry).walk():
        if not node.is_container and "allowed_type_strs" not in path:
            at = cursor_at(file, document.origin(operator.entry) + node.start)
            # Searching other frameworks' files is slow and adds only one short line to a hover, so
            # it is done only for an entry's top-level values.
            found = hover(at, others(file.title) if len(path) == 1 else [], Markup(True, True))
            if found:
                yield path, seen(found.text).text


def test_the_bulkiest_entries_of_each_shipped_file_stay_within_1200_characters():
    too_long = []
    for file in shipped().values():
        measures = (
            lambda operator: operator.entry.length,
            lambda operator: len(operator.name),
            lambda operator, file=file: len(file.body(operator).text("description")),
        )
        for operator in {max(file.operators, key=key, default=None) for key in measures} - {None}:
            hovers = hovers_of(file, operator)
            too_long += [(operator.name, path) for path, text in hovers if len(text) > 1200]
    assert too_long == []


def test_an_entry_that_fills_every_part_stays_within_1200_characters():
    long = "Some words. " * 500
    members = [{"name": f"{n}{long}", "type": long, "default": long} for n in range(3)]
    members[0]["description"] = long
    lists = ("inputs", "outputs", "attributes", "constants", "operands", "results", "regions")
    entry = {"name": f"aten::add({long})", "category": long, "module": long, "description": long}
    file = parse([entry | dict.fromkeys(lists, members)], "pytorch")
    lengths = [len(text) for _, text in hovers_of(file, file.operators[0])]
    assert 600 < max(lengths) <= 1200
