"""What is added to a file is judged by running Netron before and after."""

import json
from dataclasses import replace

import pytest

from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.trial import Candidate, Trial
from tests.conformance.models import MODELS
from tests.support import workspace

CAFFE, DARKNET = MODELS["caffe"], MODELS["darknet"]
YOLO = replace(
    DARKNET,
    content="[net]\nwidth=8\nheight=8\nchannels=3\n\n[Gaussian_yolo]\nclasses=80\njitter=.3\n",
)


@pytest.fixture
def trial(netron, tmp_path):
    def trial(model, entries=()):
        path = tmp_path / model.metadata_name
        path.write_text(json.dumps(entries))
        metadata = Metadata(netron.folder, [path], workspace())
        opened = netron.driver.open(netron.path(model), metadata, pictures=True)
        return Trial(netron.driver, {netron.path(model): opened}, metadata, model.metadata_name)

    return trial


def judged(trial, *entries):
    return trial.judge([Candidate(entry, {"name": entry["name"]}) for entry in entries])


def test_attributes_that_darknet_would_hide_are_left_out(inspect, netron, tmp_path):
    path = tmp_path / "darknet-metadata.json"
    path.write_text("[]")
    _, _, messages = inspect("--add", YOLO.write(tmp_path))
    [node] = netron.open(YOLO, path.read_text()).nodes
    assert [row.name for row in node.picture.rows] == ["classes", "jitter"]
    assert 'Left out of "Gaussian_yolo": the attribute "classes" and' in messages
    assert "Otherwise Netron would hide 2 rows." in messages


def test_only_the_harmful_part_of_the_harmful_entry_is_left_out(trial):
    name, value = next(iter(CAFFE.values.items()))
    sound = {"name": "Pooling", "category": "Pool"}
    hiding = {
        "name": "Convolution",
        "attributes": [{"name": name, "default": value, "type": "int32"}],
    }
    first, second = judged(trial(CAFFE), sound, hiding)
    assert first == (sound, [])
    assert second.fields == {**hiding, "attributes": [{"name": name, "type": "int32"}]}
    assert f'the default of "{name}"' in second.notes[0]


def test_a_part_that_loses_a_connection_is_left_out(trial):
    hiding = {
        "name": "Concatenation",
        "category": "Tensor",
        "inputs": [{"name": "x", "visible": False}],
    }
    model = MODELS["tflite"]
    [verdict] = judged(trial(model), hiding)
    assert verdict.fields == {**hiding, "inputs": [{"name": "x"}]}
    assert "lose 1 connection" in verdict.notes[0]


def test_a_part_on_which_netron_throws_is_left_out(trial):
    sound = {"name": "Pooling", "category": "Pool"}
    first, second = judged(trial(CAFFE), sound, {"name": "Convolution", "category": 5})
    assert (first.fields, second.fields) == (sound, {"name": "Convolution"})
    assert "Netron would fail on net.prototxt" in second.notes[0]


def test_a_change_to_an_existing_entry_can_be_judged(trial):
    entry = {"name": "Gaussian_yolo"}
    before = trial(YOLO, [entry])
    assert before.harm([{**entry, "category": "Layer"}]) is None
    assert before.harm([{**entry, "attributes": [{"name": "jitter"}]}]) == "Netron would hide 1 row"
