"""Checking in several processes, and what becomes of them when one is ended."""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from metadata_ls.cli import worker_pool

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")

TEXT = '[{ "name": "A", "category": "pool", "inptus": [] }]'
NAMES = [f"{folder}/caffe-metadata.json" for folder in "abcde"]
# In this script, each worker prints its process id and then pauses until standard input ends, just
# before it would replace a file with the fixed text.
PAUSING = """
import os, select, signal, sys
from metadata_ls.cli import worker_pool
from metadata_ls.cli.main import main

def pause(_):
    os.write(1, b"%d\\n" % os.getpid())
    while not select.select([0], [], [], 0.05)[0]:
        pass

worker_pool._SMALLEST_SHARED_BYTES = 0
os.sched_getaffinity = lambda _: {0, 1}
os.fsync = pause
# A shell starts its background jobs with SIGINT ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main(["check", "--fix"]))
"""


@pytest.mark.parametrize(
    "flags", [[], ["--fix"], ["--diff"], ["--baseline", "known.json"], ["--write-baseline", "new"]]
)
def test_workers_give_what_one_process_gives(run, write, monkeypatch, tmp_path, flags):
    def outcome(*more_flags):
        paths = [write(name, TEXT + " " * size) for size, name in enumerate(NAMES)]
        run("check", "a", "--write-baseline", "known.json")
        paths.append(write("new", ""))
        return run("check", *flags, *more_flags), [path.read_text() for path in paths]

    (tmp_path / "loop-metadata.json").symlink_to("loop-metadata.json")
    expected = outcome("--no-cache")
    forks, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(1) or fork())
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(worker_pool, "_SMALLEST_SHARED_BYTES", 0)
    assert outcome() == expected
    assert len(forks) == 2


@pytest.fixture
def paused(write, tmp_path):
    """The command, and the ids of its two workers."""
    for name in NAMES:
        write(name, TEXT)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", PAUSING]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as process:
        try:
            yield process, [int(process.stdout.readline()) for _ in range(2)]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def last_words(process):
    """The pipe ends only once the workers, which share it, are gone too."""
    assert select.select([process.stderr], [], [], 60)[0]
    return process.stderr.read().decode().splitlines()


def untouched(folder):
    return [name for name in NAMES if (folder / name).read_text() == TEXT]


@pytest.mark.parametrize(
    ("number", "code", "lines"),
    [(signal.SIGTERM, 2, ["metadata-ls: stopped by SIGTERM"]), (signal.SIGINT, 130, [])],
)
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_workers_end_with_the_command(paused, tmp_path, number, code, lines, send):
    process, _ = paused
    getattr(os, send)(process.pid, number)
    assert (last_words(process), process.wait()) == (lines, code)
    assert untouched(tmp_path) == NAMES and not list(tmp_path.rglob(".metadata-ls-*"))


def test_sigterm_is_not_lost_while_a_worker_is_forked(write, tmp_path):
    for name in NAMES:
        write(name, TEXT)
    script = """
import os, signal, sys
from metadata_ls.cli import main, worker_pool
worker_pool._SMALLEST_SHARED_BYTES = 0
os.sched_getaffinity = lambda _: {0, 1}
os.register_at_fork(before=lambda: signal.raise_signal(signal.SIGTERM))
sys.exit(main.main(["check", "--fix"]))
"""
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (ended.returncode, ended.stderr) == (2, b"metadata-ls: stopped by SIGTERM\n")
    assert untouched(tmp_path) == NAMES


def test_a_killed_worker_is_one_line_and_exit_code_2(paused, tmp_path):
    process, workers = paused
    os.kill(workers[0], signal.SIGKILL)
    (line,) = last_words(process)
    assert process.wait() == 2 and "a worker process was killed" in line
    assert untouched(tmp_path) == NAMES


def test_workers_take_no_further_file_from_a_killed_command(paused, tmp_path):
    process, _ = paused
    process.kill()
    process.wait()
    process.stdin.close()
    assert last_words(process) == []
    assert len(untouched(tmp_path)) == len(NAMES) - 2
