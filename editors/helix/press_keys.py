"""Drives Helix in tmux through the typing cases in the JSON file that the argument names.

Every step waits for something that the screen cannot have shown before the step's own key. A key
that comes too early is not harmless: without a list, Ctrl+N types the letter n.
"""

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
# editors/helix/test binds this key to print this message. Like any command, that closes the list.
CLOSE_LIST_KEY, LIST_CLOSED = "F2", "list-closed"
SESSION = "typing"
START = "env -u COLORTERM hx faulty-metadata.json"


def terminal(*arguments):
    command = ["tmux", "-S", os.environ["TMUX_SOCKET"], "-f", "/dev/null", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def without_colours(shown):
    return re.sub(r"\x1b\[[\d;:]*m", "", shown)


def whole_screen():
    """Returns the screen with its colour codes, or None while Helix is halfway through drawing it.

    Helix draws from the top down, and then moves the terminal's cursor to the line that is edited.
    """
    where = ["display-message", "-t", SESSION, "-p", "#{cursor_y}"]
    output = terminal(*where, ";", "capture-pane", "-t", SESSION, "-p", "-e")
    cursor_row, _, shown = output.partition("\n")
    text = without_colours(shown)
    status = re.search(r" 1 sel +(\d+):\d+", text)
    # An empty last line has a tilde in place of its number.
    if status and re.match(rf"\W*({status[1]}|~)( |$)", text.split("\n")[int(cursor_row)]):
        return shown
    return None


def wait(what, condition):
    """Returns the first whole screen that meets the condition."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        shown = whole_screen()
        if shown and condition(shown):
            return shown
        time.sleep(0.02)
    last = terminal("capture-pane", "-t", SESSION, "-p")
    raise TimeoutError(f"timed out waiting for {what} in\n{last.rstrip()}")


def wait_for_text(pattern):
    wait(pattern, lambda shown: re.search(pattern, without_colours(shown)))


def press(*keys):
    terminal("send-keys", "-t", SESSION, *keys)


def type_text(text):
    press("-l", text.replace("\n", "\r"))


def see(label):
    wait(label, lambda shown: label in re.findall(ROW, shown))


def selection(shown):
    return re.findall(SELECTED_ROW, shown)


def select_next_row(selected):
    """Presses Ctrl+N, and returns the selection that follows the given one."""
    press("C-n")
    return selection(wait("the next row", lambda shown: selection(shown) not in ([], selected)))


def choose(label):
    see(label)
    selected = []
    while selected != [label]:
        selected = select_next_row(selected)
    press("Enter")
    # A list opens with no row selected, so whatever list shows after this wait is a new one.
    wait("the item to be put in", lambda shown: not selection(shown))


def ask(_):
    """Asks for a new list. One that is open may still be replaced by a late answer, and Ctrl+X
    would leave it open, so it is closed first.
    """
    press(CLOSE_LIST_KEY)
    wait("the list to close", lambda shown: LIST_CLOSED in shown)
    press("C-x")
    wait("Helix to take the key", lambda shown: LIST_CLOSED not in shown)


def leave_insert_mode():
    press("Escape")
    wait_for_text(" NOR ")


STEPS = {"type": type_text, "ask": ask, "see": see, "choose": choose}


def run(case):
    path = Path(case["path"])
    type_text(f":open {path}:{case['line']}:{len(case['lead']) + 1}\ni")
    wait_for_text(f" INS .*{re.escape(path.name)}")
    for step, argument in case["steps"]:
        STEPS[step](argument)
    leave_insert_mode()
    type_text(":write\n")
    wait_for_text(f"{re.escape(path.name)}' written")
    lines = (text.splitlines(True) for text in (case["after"], path.read_text(encoding="utf-8")))
    if difference := "".join(difflib.unified_diff(*lines)):
        raise AssertionError(difference)


def main():
    cases = json.loads(Path(sys.argv[1]).read_text())
    folder = Path(cases[0]["path"]).parent
    (folder / "faulty-metadata.json").write_text("[,]")
    terminal("new-session", "-d", "-s", SESSION, "-x", "160", "-y", "50", "-c", folder, START)
    # The file's one error shows that the server is running.
    wait_for_text("● 1 .*1 sel")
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
