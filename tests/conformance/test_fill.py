"""`fill` has no model, so here Netron shows that what it writes makes no node worse."""

import json
import shutil
from collections import Counter, defaultdict

import pytest

from metadata_ls.cli.main import main
from tests.conformance.models import MODELS
from tests.conformance.netron import thrown


def copy_of(netron_dir, folder):
    for pattern in ("*-metadata.json", "*.js", "*.css"):
        for path in netron_dir.glob(pattern):
            shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="module")
def filled(netron_dir, tmp_path_factory):
    folder = copy_of(netron_dir, tmp_path_factory.mktemp("filled"))
    assert main(["fill", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def refilled(netron_dir, tmp_path_factory):
    """Strips Netron's entries down to their names and versions, and runs `fill` on the files."""
    folder = copy_of(netron_dir, tmp_path_factory.mktemp("refilled"))
    names = {model.metadata_name for model in MODELS.values()}
    paths = [folder / name for name in names if name.split("-")[0] not in ("gguf", "mlir")]
    for path in paths:
        path.write_text(json.dumps(bare(json.loads(path.read_bytes()))))
    assert main(["fill", *map(str, paths)]) == 0
    return folder


def bare(entries):
    keys = ("name", "module", "version", "identifier")
    return [{key: entry[key] for key in keys if key in entry} for entry in entries]


def connections(node):
    slots = [slot for slot in (*node.inputs, *node.outputs) if slot.visible]
    return sorted(name for slot in slots for name in slot.connections or ())


def empty_slots(node):
    """Only inputs count, since TensorFlow connects an output only if some node uses it."""
    return sum(slot.connections == () for slot in node.inputs)


def harm(before, after, entries):
    """Lists how the node got worse. Naming a number or hiding a default does not count."""
    if thrown(after) or len(before.nodes) != len(after.nodes):
        return [] if thrown(before) else [thrown(after) or "other nodes"]
    found = []
    for old, new in zip(before.nodes, after.nodes, strict=True):
        if connections(old) != connections(new) or empty_slots(old) < empty_slots(new):
            found.append((old.type_name, "connections"))
        if old.category and new.category != old.category:
            found.append((old.type_name, "category"))
        declared = entries[new.entry.path[0]].get("attributes", []) if new.entry else []
        defaults = {member["name"]: member.get("default") for member in declared}
        # mnn flattens nested tables, so a name may occur several times.
        attributes = defaultdict(list)
        for attribute in new.attributes:
            attributes[attribute.name].append(attribute)
        drawn = {row.name for row in new.picture.rows}
        lost_rows = {row.name for row in old.picture.rows} - drawn
        for was in old.attributes:
            if not attributes[was.name]:
                found.append((old.type_name, was.name, "is gone"))
                continue
            now = attributes[was.name].pop(0)
            is_named = isinstance(was.value, int) and str(now.value)[:1].isalpha()
            if now.text != was.text and not is_named:
                found.append((old.type_name, was.name, was.text, now.text))
            if was.name in lost_rows and defaults.get(was.name) not in (was.value, now.value):
                found.append((old.type_name, was.name, "is hidden"))
        if len(lost_rows - attributes.keys()) > len(drawn - {row.name for row in old.picture.rows}):
            found.append((old.type_name, "weights"))
    return found


@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
def test_no_node_is_worse_for_it(netron, filled, refilled, model):
    own = json.loads((netron.folder / model.metadata_name).read_bytes())
    starts = (
        {filled: own} if model.framework in ("gguf", "mlir") else {filled: own, refilled: bare(own)}
    )
    for folder, start in starts.items():
        entries = json.loads((folder / model.metadata_name).read_bytes())
        if entries != start:
            assert harm(netron.open(model, start), netron.open(model, entries), entries) == []


@pytest.mark.parametrize(
    ("framework", "spoilt"),
    [
        ("darknet", lambda model: {"attributes": [{"name": name} for name in model.values]}),
        ("tnn", lambda _: {"inputs": [{"name": "input"}]}),
        (
            "mnn",
            lambda model: {
                "attributes": [{"name": name, "type": "int32"} for name in model.values]
            },
        ),
    ],
)
def test_the_comparison_sees_the_known_kinds_of_harm(netron, framework, spoilt):
    model = MODELS[framework]
    entries = [model.probe | spoilt(model)]
    assert harm(netron.open(model, [model.probe]), netron.open(model, entries), entries)


def test_an_enum_gets_its_name_in_netron(netron, refilled):
    model = MODELS["tflite"]
    name, _, _, member = model.enum
    opened = netron.open(model, (refilled / model.metadata_name).read_text("utf-8"))
    values = [(found.name, found.value) for node in opened.nodes for found in node.attributes]
    assert (name, member) in values


def test_netrons_files_get_no_new_finding_and_a_second_run_writes_nothing(
    netron_dir, filled, capsys
):
    def findings(folder):
        capsys.readouterr()
        main(["check", "--output-format", "json", *map(str, folder.glob("*-metadata.json"))])
        rows = json.loads(capsys.readouterr().out)
        return [(row["path"].rpartition("/")[2], row["code"]) for row in rows]

    assert not Counter(findings(filled)) - Counter(findings(netron_dir))
    assert main(["fill", "--check", str(filled)]) == 0
