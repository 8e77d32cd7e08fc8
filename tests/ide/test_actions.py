import pytest

from metadata_ls.ide.actions.actions import operator_at, quick_fixes, sort_action
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import finish
from tests.support import parse, reports

A, B = '{\n    "name": "A"\n  }', '{\n    "name": "B"\n  }'


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        (f"[\n  {A},$0\n  {B}\n]", "A"),
        (f"[\n  {A}, $0\n  {B}\n]", "A"),
        (f"[\n  {A}$0,\n  {B}\n]", "A"),
        (f"[\n  {A},\n$0  {B}\n]", "B"),
        (f"[\n  {A},\n  {B}$0\n]", "B"),
        (f"[\n  {A},\n  {B} $0\n]", "B"),
        (f"[\n  {A},$0  {B}\n]", "A"),
        (f"[\n  {A}, $0{B}\n]", "B"),
        (f"[\n  {A},\n$0\n  {B}\n]", None),
        (f"[$0\n  {A}\n]", None),
        (f"[\n  {A}\n$0]", None),
    ],
)
def test_actions_belong_to_the_entry_on_the_cursor_s_line(marked, name):
    operator = operator_at(parse(marked.replace("$0", "")), marked.index("$0"))
    assert (operator and operator.name) == name


def titles(entries, framework="caffe"):
    file = parse(entries, framework)
    everything = Span(0, len(file.document.buffer))
    return [action.title for action in finish(quick_fixes(file, reports(file), everything))]


def test_a_fix_names_its_entry_unless_it_changes_others_too():
    assert titles([{"name": "Conv", "category": "Layr"}])[0].endswith(' (in "Conv")')
    entry = {"name": "Conv", "module": "ai.onnx", "version": 11, "category": "Layr"}
    assert "Conv@11" in titles([entry], "onnx")[0]
    wrapped = [{"name": name, "schema": {"category": "Layer"}} for name in "AB"]
    assert titles(wrapped) == ["Migrate the file to the flat layout"]


def test_moving_names_the_entry():
    file = parse([{"name": name} for name in "ZABCDEFGHIJKLMNOP"])
    assert sort_action(file, file.operators[0], 0)[0].title == 'Move "Z" to its sorted place'
