"""Watches processes that are not the test's own children, through Linux's /proc."""

import time
from pathlib import Path


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_for_end(process_id):
    deadline = time.monotonic() + 60
    while is_running(process_id):
        assert time.monotonic() < deadline
        time.sleep(0.05)
