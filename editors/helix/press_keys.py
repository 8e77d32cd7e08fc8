"""Drives Helix in tmux through the typing cases in the JSON file that the argument names."""

import difflib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

TIMEOUT_SECONDS = int(os.environ.get("TIMEOUT_SECONDS", 180))
# In the theme for 16 colours, the list is black on white, and the selected row is reversed.
ROW = r"\x1b\[48;5;15m ([^\x1b]+?) +(?:property|enum|class|value|function|field|snippet)\b"
SELECTED_ROW = r"[\[;]7m\x1b\[38;5;0m" + ROW
SESSION = "typing"
START = "env -u COLORTERM hx faulty-metadata.json"


def terminal(*arguments):
    command = ["tmux", "-S", os.environ["TMUX_SOCKET"], "-f", "/dev/null", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def screen():
    return terminal("capture-pane", "-t", SESSION, "-p")


def wait(what, probe):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not probe():
        if time.monotonic() > deadline:
            raise TimeoutError(f"timed out waiting for {what} in\n{screen().rstrip()}")
        time.sleep(0.02)


def press(*keys):
    terminal("send-keys", "-t", SESSION, *keys)


def type_text(text):
    press("-l", text.replace("\n", "\r"))


def rows(pattern):
    return re.findall(pattern, terminal("capture-pane", "-t", SESSION, "-p", "-e"))


def see(label):
    wait(label, lambda: label in rows(ROW))


def choose(label):
    see(label)
    while (selection := rows(SELECTED_ROW)) != [label]:
        press("C-n")
        wait("the next row", lambda: rows(SELECTED_ROW) not in ([], selection))
    press("Enter")


def leave_insert_mode():
    press("Escape")
    wait("Normal mode", lambda: " NOR " in screen())


STEPS = {"type": type_text, "ask": lambda _: press("C-x"), "see": see, "choose": choose}


def run(case):
    path = Path(case["path"])
    type_text(f":open {path}:{case['line']}:{len(case['lead']) + 1}\ni")
    wait("the file", lambda: re.search(rf" INS .*{re.escape(path.name)}", screen()))
    for step, argument in case["steps"]:
        STEPS[step](argument)
    leave_insert_mode()
    type_text(":write\n")
    wait("the save", lambda: f"{path.name}' written" in screen())
    lines = (text.splitlines(True) for text in (case["after"], path.read_text(encoding="utf-8")))
    if difference := "".join(difflib.unified_diff(*lines)):
        raise AssertionError(difference)


def main():
    cases = json.loads(Path(sys.argv[1]).read_text())
    folder = Path(cases[0]["path"]).parent
    (folder / "faulty-metadata.json").write_text("[,]")
    terminal("new-session", "-d", "-s", SESSION, "-x", "160", "-y", "50", "-c", folder, START)
    wait("the server", lambda: re.search("● 1 .*1 sel", screen()))
    failed = 0
    for case in cases:
        try:
            run(case)
        except (AssertionError, TimeoutError) as error:
            failed += 1
            print(f"FAILED  {case['name']}: {error}")
            leave_insert_mode()
    print(f"helix typing: {len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
