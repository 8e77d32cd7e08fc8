"""What a merge by operator gives for small files."""

import json

import pytest

from metadata_ls.rewrite.soundness import RefusedError
from tests.changes.merging import CONFLICT, as_text, every_resolution, merged, resolved, wrapped


def op(name, **fields):
    return {"name": name, **fields}


def members(names):
    return [op(name) for name in names]


CONV = op("Conv", category="Layer", attributes=[op("pad", type="int32"), op("mode")])
POOL, RELU = op("Pool", category="Pool"), op("Relu", category="Activation")
OWN = op("Own", category="Data")


def test_additions_in_one_place_keep_the_file_sorted():
    base = members("AD")
    assert merged(base, members("ACD"), members("ABD")) == as_text(members("ABCD"))


def test_additions_to_an_unsorted_file_stay_where_they_were_put():
    assert merged(members("XAQB"), members("XZAQBY"), members("XAQBC")) == as_text(
        members("XZAQBYC")
    )


def test_an_addition_takes_its_place_in_a_file_that_the_other_side_sorted():
    assert merged(members("DCA"), members("DCAB"), members("ACD")) == as_text(members("ABCD"))


def test_two_changes_to_one_member_are_both_taken():
    ours = CONV | {"attributes": [op("pad", type="int32", default=1), op("mode"), op("own")]}
    theirs = CONV | {"attributes": [op("new"), op("pad", type="int64")]}
    attributes = [op("new"), op("pad", type="int64", default=1), op("own")]
    assert merged([CONV], [ours], [theirs]) == as_text([CONV | {"attributes": attributes}])


def test_untouched_entries_and_values_keep_their_bytes():
    base = """[
  {"name":"A" ,  "default": 1.0e0},

  {
    "name": "B",
    "description": "\\u00e9",
    "attributes": [
      { "name": "x", "default": [   1,   null ] },
      { "name": "y", "default": 1.50 }
    ]
  }
]"""
    ours, theirs = base.replace('"x",', '"x", "visible": false,'), base.replace("1.50", "2.50")
    assert merged(base, ours, theirs) == ours.replace("1.50", "2.50")
    assert merged(base, ours, base.replace("1.50", "1.5")) == ours.replace("1.50", "1.5")


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("flattens", [False, True])
def test_the_side_that_changed_the_wrappers_decides(flattens, swap):
    before, after = (wrapped, list) if flattens else (list, wrapped)
    own_conv = CONV | {"description": "Ours."}
    sides = [before([own_conv, OWN, POOL]), after([CONV | {"category": "Tensor"}, POOL, RELU])]
    expected = after([own_conv | {"category": "Tensor"}, OWN, POOL, RELU])
    assert merged(before([CONV, POOL]), *sides[:: -1 if swap else 1]) == as_text(expected)


def test_one_entry_that_a_side_unwrapped_takes_the_others_change():
    rest = wrapped([POOL, RELU])
    ours = wrapped([CONV | {"category": "Tensor"}]) + rest
    result = merged(wrapped([CONV]) + rest, ours, [CONV, *rest])
    assert result == as_text([CONV | {"category": "Tensor"}, *rest])


def test_own_entries_in_another_layout_do_not_convert_the_file():
    def with_own_entries(entries):
        return (
            as_text(wrapped(entries))[:-3] + f",\n  {json.dumps(OWN)},\n  {json.dumps(RELU)}\n]\n"
        )

    theirs = [CONV | {"category": "Data"}]
    result = merged(wrapped([CONV]), with_own_entries([CONV]), wrapped(theirs))
    assert result == with_own_entries(theirs)


def test_renamed_keys_are_renamed_in_own_entries_too():
    old = [op("Abs", domain="ai.onnx", since_version=version) for version in (1, 6)]
    new = [op("Abs", module="ai.onnx", version=version) for version in (1, 6)]
    ours = [old[0], old[1] | {"category": "Data"}, op("Own", domain="my", since_version=1)]
    expected = [new[0], new[1] | {"category": "Data"}, op("Own", module="my", version=1)]
    assert merged(wrapped(old), wrapped(ours), new, "onnx") == as_text(expected)


@pytest.mark.parametrize("indent", [4, "\t", None])
def test_each_side_may_change_another_aspect_of_the_layout(indent):
    ours = as_text(wrapped([CONV, OWN]), indent)
    theirs = as_text([CONV | {"category": "Tensor"}, RELU]).replace("\n", "\r\n")
    expected = as_text([CONV | {"category": "Tensor"}, OWN, RELU], indent)
    assert merged(wrapped([CONV]), ours, theirs) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize("start", ["\ufeff", "caffe-metadata.json\n", "\ufeff# Title\n\n"])
def test_what_precedes_the_array_is_merged_too(start):
    base, ours, theirs, both = (as_text(members(names)) for names in ("A", "AB", "AC", "ABC"))
    assert merged(base, ours, start + theirs) == start + both
    assert merged(start + base, start + ours, start + theirs) == start + both
    assert merged(start + base, start + ours, theirs) == both


def test_two_new_titles_conflict():
    result = merged("[]", "Ours\n[]", "Theirs\n[]")
    assert result == "<<<<<<< ours\nOurs\n=======\nTheirs\n>>>>>>> theirs\n[]"


def test_a_file_that_both_sides_added():
    result = merged("", [CONV, POOL], [POOL | {"description": "New."}, RELU])
    assert result == as_text([CONV, POOL | {"description": "New."}, RELU])


def test_markers_enclose_only_the_value_that_both_changed():
    base = op("A", category="Layer", description="Old.")
    sides = [base], [base | {"category": "Data"}], [op("A", category="Pool", description="New.")]
    expected = """[
  {
    "name": "A",
<<<<<<< ours
    "category": "Data",
||||||| base
    "category": "Layer",
=======
    "category": "Pool",
>>>>>>> theirs
    "description": "New."
  }
]
"""
    assert merged(*sides, shows_base=True) == expected
    assert merged(*sides) == expected.replace('||||||| base\n    "category": "Layer",\n', "")


@pytest.mark.parametrize("indent", [2, None])
@pytest.mark.parametrize("removed", ["A", "B", "C", "AC", "ABC"])
def test_removing_what_the_other_side_changed_conflicts_and_either_choice_is_json(removed, indent):
    base = members("ABC")
    ours = [entry | {"category": "Data"} for entry in base]
    theirs = [entry for entry in base if entry["name"] not in removed]
    result = merged(*(as_text(version, indent) for version in (base, ours, theirs)))
    assert resolved(result, "ours") == ours
    assert resolved(result, "theirs") == [entry for entry in ours if entry["name"] not in removed]
    assert len(every_resolution(result)) >= 2


def test_a_conflict_in_a_file_of_one_line_is_only_the_value():
    texts = (json.dumps([CONV, op("A", category=category)]) for category in "XYZ")
    assert CONFLICT.findall(merged(*texts)) == [('"category": "Y"\n', '"category": "Z"\n')]


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [([1, 1], [2, 1], [1, 2]), ({"a": 1}, {"a": 1, "b": 1}, {"a": 2}), (0, 1, True)],
)
def test_a_default_is_one_value(base, ours, theirs):
    sides = [[op("A", attributes=[op("x", default=value)])] for value in (base, ours, theirs)]
    result = merged(*sides)
    assert [json.dumps(value) for value in every_resolution(result)] == [
        json.dumps(side) for side in sides[1:]
    ]


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("ab", "abc", "Ab", "Abc"),
        ("ab", "xab", "aB", "xaB"),
        ("a", "ab", "abc", "abc"),
        ("abc", "ab", "xbc", "xb"),
        ("ab", "bA", "aB", "BA"),
        ("ab", "abc", "abd", None),
        ("ab", "xab", "abc", None),
        ("abc", "bc", "ac", None),
        ("ab", "a", "abc", None),
        ("ab", "ba", "ax", None),
        ("ab", "a", "aB", None),
    ],
)
def test_a_positional_list_merges_only_if_no_position_is_doubtful(base, ours, theirs, expected):
    def file(letters):
        """Each letter names a list item. A capital means that the item also has a description."""
        slots = [op(c.lower(), description="New.") if c.isupper() else op(c) for c in letters]
        return [op("Conv", inputs=slots)]

    result = merged(file(base), file(ours), file(theirs))
    assert every_resolution(result) == (
        [file(expected)] if expected else [file(ours), file(theirs)]
    )


def test_a_change_does_not_pass_to_a_member_that_replaced_its_own():
    lists = [op("a")], [op("a", visible=False)], [op("b", type="T")]
    sides = [[op("Conv", inputs=slots)] for slots in lists]
    assert every_resolution(merged(*sides)) == sides[1:]


@pytest.mark.parametrize("form", [list, wrapped])
def test_a_list_that_went_with_its_last_member_comes_back_for_a_new_one(form):
    base, ours = (form([op("A", attributes=members(names))]) for names in ("a", "ab"))
    expected = form([op("A", attributes=members("b"))])
    assert merged(base, ours, [op("A")]) == as_text(expected)


def test_a_list_that_an_overlay_stops_overriding_does_not_come_back_with_only_a_new_member():
    base, ours = ([op("A", category="Data", attributes=members(names))] for names in ("a", "ab"))
    theirs = [op("A", category="Data")]
    assert every_resolution(merged(base, ours, theirs, "overlay-caffe")) == [ours, theirs]


def test_the_start_of_a_doubtful_list_is_still_merged():
    described = op("a", description="New.")
    lists = members("a"), members("ab"), [described, op("c")]
    result = merged(*([op("Conv", inputs=slots)] for slots in lists))
    assert resolved(result, "ours") == [op("Conv", inputs=[described, op("b")])]


def test_a_member_after_one_that_became_variadic_conflicts():
    lists = members("a"), [op("a", option="variadic")], members("ab")
    sides = [[op("Conv", inputs=slots)] for slots in lists]
    assert every_resolution(merged(*sides)) == sides[1:]


def test_attributes_are_positional_only_for_some_loaders():
    sides = [[op("Conv", attributes=members(names))] for names in ("a", "ab", "ac")]
    assert every_resolution(merged(*sides, "ncnn")) == sides[1:]
    assert every_resolution(merged(*sides, "unknown")) == sides[1:]
    assert merged(*sides, "caffe") == as_text([op("Conv", attributes=members("abc"))])


def test_gguf_blocks_that_both_sides_add_in_one_place_conflict():
    def file(names):
        return [op("llama", graph={"blocks": members(names)})]

    assert json.loads(merged(file("ab"), file("xab"), file("aby"), "gguf")) == file("xaby")
    result = merged(file("ab"), file("axb"), file("ayb"), "gguf")
    assert every_resolution(result) == [file("axb"), file("ayb")]


def as_entries(items):
    return items


def as_attributes(items):
    return [op("Conv", attributes=items)]


@pytest.mark.parametrize("file", [as_entries, wrapped, as_attributes])
@pytest.mark.parametrize(
    ("name", "fields"), [("PAD", {}), ("pads", {"description": "Pads."}), ("b", {"identifier": 0})]
)
def test_a_change_follows_a_rename_that_more_than_the_place_shows(file, name, fields):
    old, new = op("pad", type="int32", **fields), op(name, type="int32", **fields)
    edit = {"visible": False}
    assert merged(file([old]), file([old | edit]), file([new])) == as_text(file([new | edit]))


@pytest.mark.parametrize("file", [as_entries, wrapped, as_attributes])
@pytest.mark.parametrize("swap", [False, True])
def test_a_change_does_not_pass_to_a_lookalike_in_the_same_place(file, swap):
    sin, cos = (op(name, type="float32") for name in ("sin", "cos"))
    sides = [file([sin | {"description": "The sine."}]), file([cos])][:: -1 if swap else 1]
    assert every_resolution(merged(file([sin]), *sides)) == sides


@pytest.mark.parametrize("file", [as_entries, as_attributes])
def test_a_change_follows_no_rename_that_could_be_anothers(file):
    first, second, renamed = (op(name, description="Unused.") for name in ("a", "b", "b2"))
    result = merged(file([first, second]), file([first | {"x": 1}, second]), file([renamed]))
    assert resolved(result, "theirs") == file([renamed])
    assert '"x": 1' in result


def test_a_change_follows_a_renamed_input_only_if_the_list_keeps_its_length():
    base, ours = (
        [op("Conv", inputs=[slot, op("b")])] for slot in (op("a"), op("a", visible=False))
    )
    renamed, longer = ([op("Conv", inputs=members(names))] for names in ("xb", "xyb"))
    expected = [op("Conv", inputs=[op("x", visible=False), op("b")])]
    assert merged(base, ours, renamed) == as_text(expected)
    assert every_resolution(merged(base, ours, longer)) == [ours, longer]


def test_a_change_follows_to_another_module_only_if_the_entry_is_the_same():
    old = op("Gelu", module="a", version=1, description="Old.")
    ours, moved = old | {"category": "Data"}, old | {"module": "b", "inputs": members("x")}
    assert merged([old], [ours], [moved], "onnx") == as_text([ours | moved])
    other = moved | {"description": "Another."}
    assert resolved(merged([old], [ours], [other], "onnx"), "theirs") == [other]


@pytest.mark.parametrize("list_name", ["attributes", "inputs"])
def test_a_change_to_a_removed_member_does_not_pass_to_its_namesake(list_name):
    first, second = op("x"), op("x", type="T")
    lists = [first, second], [first | {"visible": False}, second], [second]
    sides = [[op("Conv", **{list_name: own})] for own in lists]
    assert every_resolution(merged(*sides)) == sides[1:]


def test_two_renames_conflict():
    assert CONFLICT.search(merged([CONV], [CONV | {"name": "X"}], [CONV | {"name": "Y"}]))


def test_an_entry_that_only_takes_anothers_place_gets_none_of_its_changes():
    ours, theirs = POOL | {"description": "Ours."}, op("Other", category="Pool")
    assert resolved(merged([POOL], [ours], [theirs]), "theirs") == [theirs]


def test_an_added_duplicate_stays_after_the_entry_that_it_shadows():
    duplicate, changed = op("Conv", category="Data"), CONV | {"description": "New."}
    result = merged([RELU, CONV, POOL], [RELU, CONV, POOL, duplicate], [POOL, RELU, changed])
    assert [entry for entry in json.loads(result) if entry["name"] == "Conv"] == [
        changed,
        duplicate,
    ]


def test_a_change_stays_with_its_entry_when_the_other_side_adds_a_duplicate():
    ours, theirs = CONV | {"description": "Ours."}, CONV | {"category": "Data"}
    result = merged([CONV, POOL], [ours, POOL], [theirs, POOL, op("Conv")])
    assert json.loads(result) == [theirs | {"description": "Ours."}, POOL, op("Conv")]


def test_allowed_types_are_merged_as_a_set():
    def file(types):
        constraint = {"type_param_str": "T", "allowed_type_strs": list(types)}
        return [op("Abs", type_constraints=[constraint])]

    assert json.loads(merged(file("ab"), file("ac"), file("acbd"), "onnx")) == file("acd")


def test_duplicates_are_told_apart_by_their_identifier():
    first, second = op("Exp", identifier=1), op("Exp", identifier=2)
    ours = [first | {"category": "Data"}, second | {"category": "Pool"}]
    theirs = [second | {"description": "New."}, first]
    expected = [ours[1] | {"description": "New."}, ours[0]]
    assert json.loads(merged([first, second], ours, theirs, "tnn")) == expected


def test_a_signature_is_found_by_what_precedes_its_arguments():
    old, new = op("aten::a(Tensor x) -> Tensor"), op("aten::a(Tensor x, int y) -> Tensor")
    result = merged([old], [old | {"category": "Data"}], [new], "pytorch")
    assert result == as_text([new | {"category": "Data"}])


def test_a_value_that_a_repeated_key_hides_is_kept():
    base = '[{"name": "A", "x": 1, "x": 2, "y": 1}]'
    ours, theirs = base.replace('"x": 1', '"x": 5'), base.replace('"y": 1', '"y": 6')
    assert merged(base, ours, theirs) == '[{"name": "A", "x": 5, "x": 2, "y": 6}]'


@pytest.mark.parametrize("text", ["", "{}", '[{"name": "A"', '[/* Mine. */ {"name": "A"}]'])
def test_text_that_is_no_array_in_strict_json_is_refused(text):
    with pytest.raises(RefusedError, match="our version"):
        merged([CONV], text, [POOL])
