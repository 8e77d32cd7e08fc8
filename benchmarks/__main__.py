"""Runs the chosen sections of the benchmark, each with a time limit."""

import argparse
import signal
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import bad_moments, everyday, longest_wait, scale, soak
from benchmarks.plan import FULL, QUICK, BenchmarkError
from benchmarks.tables import machine
from benchmarks.workspaces import copy_netron

SECTIONS = {
    "main": everyday.run,
    "wait": longest_wait.run,
    "bad": bad_moments.run,
    "scale": scale.run,
    "soak": soak.run,
}
SECTION_SECONDS = 900


def _give_up(*_: object) -> None:
    raise BenchmarkError(f"not finished after {SECTION_SECONDS} s")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        description="Compare metadata-ls with general JSON tools and print Markdown tables.",
        epilog="Needs Linux. Exits with 1 on a wrong or late answer, not on a missed target.",
    )
    parser.add_argument(
        "sections", nargs="*", metavar="section", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument("--quick", action="store_true", help="few repetitions, rough figures")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no section is called {unknown[0]}; choose from {', '.join(SECTIONS)}")

    print(machine(), flush=True)
    signal.signal(signal.SIGALRM, _give_up)
    status = 0
    for name in options.sections or SECTIONS:
        print(f"Running {name}...", file=sys.stderr)
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="metadata-ls-benchmark-") as scratch:
            workspace = copy_netron(Path(scratch, "netron"))
            signal.alarm(SECTION_SECONDS)
            try:
                for table in SECTIONS[name](workspace, QUICK if options.quick else FULL):
                    print(f"\n{table}", flush=True)
            except BenchmarkError as error:
                print(f"\n**Section {name} FAILED:** {error}", flush=True)
                status = 1
            finally:
                signal.alarm(0)
        print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
