"""The server merges by operator a file in which real git has left conflict markers."""

import json

import pytest

from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.positions import Position
from tests.changes.merging import CONFLICT, as_text, resolved, wrapped
from tests.client import Client
from tests.repository import Repository

NAME = "caffe-metadata.json"
CONV, POOL = {"name": "Conv", "category": "Layer"}, {"name": "Pool", "category": "Pool"}
OWN, RELU = {"name": "Own", "category": "Data"}, {"name": "Relu", "category": "Activation"}
WITH_BASE, WITHOUT_BASE = "Merge by Operator", "Merge by Operator, Keeping All That Either Side Has"


@pytest.fixture(scope="module")
def server():
    with Client() as client:
        client.initialize(capabilities={"workspace": {"applyEdit": True}})
        yield client


@pytest.fixture
def repository(tmp_path, monkeypatch):
    return Repository(tmp_path, monkeypatch)


def offers(server, path, text):
    server.open(path.as_uri(), text)
    start = {"line": 0, "character": 0}
    actions = server.request(
        "textDocument/codeAction",
        {
            "textDocument": {"uri": path.as_uri()},
            "range": {"start": start, "end": start},
            "context": {"diagnostics": []},
        },
    )
    return [action for action in actions if action["title"].startswith(WITH_BASE)]


def act(server, path, text):
    """The action's title, the text after it, and the message that it shows."""
    [offer] = offers(server, path, text)
    request = server.begin("workspace/executeCommand", offer)
    call = server.next_call("workspace/applyEdit")
    server.send({"id": call["id"], "result": {"applied": True}})
    server.reply_to(request)
    [[edit]] = call["params"]["edit"]["changes"].values()
    start, end = (
        TextBuffer(text).offset(Position(*edit["range"][at].values())) for at in ("start", "end")
    )
    message = server.next_call("window/showMessage")["params"]["message"]
    return offer["title"], text[:start] + edit["newText"] + text[end:], message


def conflicted(repository, versions, style="merge", command="merge"):
    repository.diverge(NAME, *versions)
    repository.git("-c", f"merge.conflictStyle={style}", command, "theirs", status=1)
    return repository.read(NAME)


@pytest.mark.parametrize(
    ("style", "command"), [("merge", "merge"), ("diff3", "rebase"), ("zdiff3", "cherry-pick")]
)
def test_a_change_of_layout_and_order_is_merged(server, repository, style, command):
    described = CONV | {"description": "Ours."}
    versions = wrapped([POOL, CONV]), wrapped([POOL, described, OWN]), [CONV, POOL, RELU]
    text = conflicted(repository, versions, style, command)
    title, after, message = act(server, repository.root / NAME, text)
    assert (title, after) == (WITH_BASE, as_text([described, OWN, POOL, RELU]))
    assert message.endswith(f"{NAME} is merged by operator.")


def test_the_editors_line_ends_are_kept_and_its_hidden_mark_stays_hidden(server, repository):
    repository.git("config", "core.autocrlf", "true")
    versions = ["\ufeff" + as_text(entries) for entries in ([CONV], [CONV, OWN], [CONV, RELU])]
    conflicted(repository, versions)
    repository.git("update-ref", "-d", "AUTO_MERGE")
    _, after, _ = act(server, repository.root / NAME, repository.read(NAME)[1:])
    assert after == as_text([CONV, OWN, RELU]).replace("\n", "\r\n")


def test_what_was_edited_since_the_merge_is_kept(server, repository):
    text = conflicted(repository, ([CONV, POOL], [CONV, POOL, OWN], [CONV, RELU]))
    _, after, _ = act(server, repository.root / NAME, text.replace("Layer", "Shape"))
    assert json.loads(after) == [CONV | {"category": "Shape"}, OWN, RELU]


def test_a_true_conflict_stays(server, repository):
    ours, theirs = [CONV | {"category": "Data"}, OWN], [CONV | {"category": "Pool"}, RELU]
    text = conflicted(repository, ([CONV], ours, theirs))
    _, after, message = act(server, repository.root / NAME, text)
    assert CONFLICT.findall(after) == [('    "category": "Data"\n', '    "category": "Pool"\n')]
    assert resolved(after, "ours") == [*ours, RELU]
    assert "1 conflict to resolve" in message


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_once_git_has_forgotten_the_merge_only_a_base_section_shows_a_removal(
    server, repository, style
):
    text = conflicted(repository, ([CONV, POOL], [CONV, POOL, OWN], [CONV, RELU]), style)
    repository.commit({})
    title, after, message = act(server, repository.root / NAME, text)
    if style == "diff3":
        assert (title, json.loads(after)) == (WITH_BASE, [CONV, OWN, RELU])
    else:
        assert title == WITHOUT_BASE
        assert sorted(entry["name"] for entry in json.loads(after)) == [
            "Conv",
            "Own",
            "Pool",
            "Relu",
        ]
        assert "No common base was found" in message


def test_nothing_is_offered_without_a_conflict(server, tmp_path):
    assert not offers(server, tmp_path / NAME, '[{ "name": "<<<<<<<" }]')


@pytest.mark.parametrize(
    ("end", "reason"),
    [(">>>>>>> theirs\n]", "our version is not understood"), ("]", "it has no complete conflict")],
)
def test_what_cannot_be_taken_apart_is_refused(server, tmp_path, end, reason):
    text = '[\n<<<<<<< ours\n{ "name": "A"\n=======\n{ "name": "B" }\n' + end
    [offer] = offers(server, tmp_path / NAME, text)
    server.request("workspace/executeCommand", offer)
    message = server.next_call("window/showMessage")["params"]["message"]
    assert f"is not merged: {reason}" in message
    assert not server.unread_calls("workspace/applyEdit")
