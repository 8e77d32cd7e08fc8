"""Imports a module in the user's interpreter, and returns the operator definitions it brings."""

import json
import tempfile
from pathlib import Path
from typing import Any

from metadata_ls.runtime.definitions.lookup import Definition, Definitions
from metadata_ls.runtime.definitions.onnx_entries import onnx_entry
from metadata_ls.runtime.definitions.process import Outcome, run_limited

_CHILD = Path(__file__).with_name("child.py")
_LONGEST_QUOTE = 200


class ImportFailedError(Exception):
    """Importing the `--from-python` module failed. The message is one line that names the cause."""


def import_definitions(module: str, python: str, seconds: float) -> Definitions:
    """Takes the name of a module, or the path of a `.py` file. Raises ImportFailedError."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer_path = Path(folder, "answer.json")
        # -B keeps `__pycache__` out of the user's folder, and -u lets no output wait in a buffer.
        command = [python, "-B", "-u", str(_CHILD), module, str(answer_path), str(seconds + 10)]
        try:
            outcome = run_limited(command, seconds)
        except OSError as error:
            raise ImportFailedError(f"{python} cannot be run: {error.strerror}") from None
        is_answered = outcome.status == 0 and answer_path.exists()
        answer = json.loads(answer_path.read_bytes()) if is_answered else {}
    if fault := _fault(answer, outcome, python, seconds):
        raise ImportFailedError(f"importing {module} {fault}")
    return Definitions(_definition(operator, module) for operator in answer["operators"])


def _fault(answer: dict[str, Any], outcome: Outcome, python: str, seconds: float) -> str | None:
    """Completes the sentence "importing MODULE ...", or returns None if all went well."""
    place = f" at {answer['place']}" if answer.get("place") else ""
    if outcome.is_late:
        return f"took longer than the limit of {seconds:g} s; --time-limit SECONDS allows more"
    if "missing" in answer:
        return (
            f"failed, since {python} has no module {answer['missing']};"
            " install it there, or name another interpreter with --python"
        )
    if "raised" in answer:
        return f"failed{place} with {_quoted(answer['raised'])}"
    if "exited" in answer:
        return f"called exit({_quoted(answer['exited'])}){place}"
    if outcome.status is None:
        return f'printed without end: "{_quoted(outcome.stdout or outcome.stderr)}"'
    if "operators" not in answer:
        last_line = outcome.stderr.rpartition("\n")[2]
        cause = f": {_quoted(last_line)}" if last_line else ""
        return f"ended {python} with status {outcome.status}{cause}"
    # Output on stdout is an error. Stderr is allowed, since the frameworks print warnings there.
    if outcome.stdout:
        return (
            f'printed "{_quoted(outcome.stdout)}"; it must be quiet, so print to sys.stderr,'
            " or import it under contextlib.redirect_stdout in a module of your own"
        )
    return None


def _quoted(text: str) -> str:
    """Shortens a program's text to part of one line."""
    line = " ".join(text[: 2 * _LONGEST_QUOTE].split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."


def _definition(operator: dict[str, Any], module: str) -> Definition:
    package, schema, is_own = operator["package"], operator["schema"], operator["is_own"]
    source = module if is_own else package
    if package == "torch":
        # In a signature, torch prints the annotation `Tensor(a|b)` as `Tensor(b|a)` on some runs.
        # One order is chosen, so that the entry is the same every time.
        return Definition("pytorch", {"name": schema.replace("(b|a)", "(a|b)")}, source, is_own)
    return Definition("onnx", onnx_entry(schema), source, is_own)
