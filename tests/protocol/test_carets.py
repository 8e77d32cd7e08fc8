"""Where the caret is sent after an action."""

import re

import pytest

SHOWS = {"window": {"showDocument": {"support": True}}}
LITERALS = {"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {}}}}}
UNSORTED = '[\n  { "name": "Z" },\n  { "name": "A" },\n  { "name": "B" }\n]'
UNSORTED_LAST = '[\n  { "name": "A" },\n  { "name": "B" },\n  { "name": "0" }\n]'


def offset(text, position):
    lines = text.splitlines(keepends=True)
    return len("".join(lines[: position["line"]])) + position["character"]


def replaced(text, range_, new):
    return text[: offset(text, range_["start"])] + new + text[offset(text, range_["end"]) :]


@pytest.mark.parametrize(
    ("text", "place", "title", "expected"),
    [
        (UNSORTED, (1, 14), "Move", r'"B" },\s+{ "name": "Z‸" }\s+]'),
        (UNSORTED_LAST, (3, 14), "Move", r'\[\s+{ "name": "0‸" },'),
        ("", (0, 0), "Write an empty list", r"\[‸]"),
        ("", (0, 0), "Start with a first entry", '"name": "‸"'),
    ],
)
def test_the_next_key_lands_where_it_belongs(text, place, title, expected, spawn, uri):
    client = spawn()
    client.initialize(None, SHOWS | LITERALS)
    client.open(uri, text)
    position = {"line": place[0], "character": place[1]}
    params = {
        "textDocument": {"uri": uri},
        "range": {"start": position, "end": position},
        "context": {"diagnostics": []},
    }
    offers = client.reply_to(client.begin("textDocument/codeAction", params))["result"]
    [offer] = [offer for offer in offers if offer["title"].startswith(title)]
    [edit] = offer["edit"]["changes"][uri]
    client.begin("workspace/executeCommand", offer["command"])
    selection = client.next_call("window/showDocument")["params"]["selection"]
    edited = replaced(text, edit["range"], edit["newText"])
    assert re.search(expected, replaced(edited, selection, "‸"))
