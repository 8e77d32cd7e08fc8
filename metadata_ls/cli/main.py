"""Parses the command line and runs the command.

Only the command that was asked for is imported, so that `check` does not wait for the libraries of
the language server.
"""

import argparse
import atexit
import gc
import io
import logging
import os
import re
import sys
from importlib import import_module
from typing import NoReturn

from metadata_ls import __version__
from metadata_ls.cli.console import FAILED, UsageError, complain
from metadata_ls.cli.termination import Terminated, raising_on_sigterm
from metadata_ls.text.spelling import nearest

_EXAMPLES = """examples:
  metadata-ls check source/                  report what Netron would ignore or fail on
  metadata-ls check --fix --diff source/     preview the safe fixes
  metadata-ls check --base origin/main       report only what is new since a revision
  metadata-ls format --check source/         fail if a file is not in its own layout
  metadata-ls migrate old-metadata.json      turn a wrapped or JSON5 file into today's form
  metadata-ls compare Conv2D source/         one operator across frameworks
  metadata-ls diff --base origin/main        what a change does to each operator
  metadata-ls fill --diff source/            preview what the entries could gain, without a model
  metadata-ls merge BASE OURS THEIRS         merge by operator, as git's merge driver
  metadata-ls inspect --add model.onnx       write the entries that a model lacks
  metadata-ls preview model.onnx             see the model in Netron while you edit
  metadata-ls bundle dist --wheel            a Netron with your entries, for a colleague
  metadata-ls explain duplicate-operator     what a rule means
  metadata-ls --stdio                        start the language server

exit codes: 0 no error or warning, 1 some, 2 the command could not do its job"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")

    def reject(self, argument: str) -> NoReturn:
        flags = re.findall(r"--[\w-]+", self.format_usage()) if argument.startswith("-") else []
        likely = nearest(argument.partition("=")[0], flags)
        advice = f"; did you mean {likely}?" if likely else ""
        self.error(f"unrecognized argument {argument}{advice}")


def _file_name(text: str) -> str:
    """Refuses an empty name, so that an unset shell variable is not taken for an absent flag."""
    if not text:
        raise argparse.ArgumentTypeError("the file name is empty")
    return text


def _revision(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("the revision is empty")
    return text


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number from 1 to 1,000,000")
    return int(text)


def _add_folder_options(sub: argparse.ArgumentParser) -> None:
    for flag, meaning in (
        ("--metadata", "where the metadata files are (default: .)"),
        ("--netron", "use this checkout of Netron instead of the installed package"),
    ):
        sub.add_argument(flag, metavar="DIR", type=_file_name, help=meaning)


def _add_netron_options(sub: argparse.ArgumentParser) -> None:
    _add_folder_options(sub)
    for flag, unit, default in (("--time-limit", "SECONDS", 120), ("--memory-limit", "MB", 4096)):
        meaning = f"for opening a model (default: {default})"
        sub.add_argument(flag, metavar=unit, type=_positive, default=default, help=meaning)


def _add_python_options(sub: argparse.ArgumentParser) -> None:
    for flag, name, meaning in (
        ("--from-python", "MODULE", "import this, and use what onnx, onnxruntime or torch define"),
        ("--python", "EXE", "the interpreter that imports it (default: the active environment's)"),
    ):
        sub.add_argument(flag, metavar=name, type=_file_name, help=meaning)


def _parser() -> _Parser:
    parser = _Parser(
        prog="metadata-ls",
        description="Language server and checker for Netron's *-metadata.json files.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"metadata-ls {__version__}")
    parser.add_argument("--stdio", action="store_true", help="the same as the serve command")
    parser.set_defaults(parser=parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *flags: tuple[str, str]) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(parser=sub)
        for flag, meaning in flags:
            sub.add_argument(flag, action="store_true", help=meaning)
        return sub

    diff = ("--diff", "print the changes instead of writing them")
    check = command(
        "check",
        "report faults in files and folders",
        ("--fix", "apply the safe fixes"),
        ("--unsafe-fixes", "with --fix or --diff, also those that guess or drop something"),
        diff,
        ("--hints", "also show hints; with --fix, apply their safe fixes"),
        ("--no-cache", "neither use nor store the results of earlier runs"),
        ("--exit-zero", "exit with 0 whatever is found"),
    )
    check.add_argument(
        "--output-format",
        choices=("text", "json", "github", "sarif"),
        default="text",
        help="how to print the findings (default: text)",
    )
    for flag, meaning in (
        ("--baseline", "leave out the findings in this file"),
        ("--write-baseline", "accept today's findings, and list them in this file"),
    ):
        check.add_argument(flag, metavar="FILE", type=_file_name, help=meaning)
    check.add_argument(
        "--base", metavar="REV", type=_revision, help="leave out what this git revision already had"
    )
    format_ = command(
        "format",
        "lay files out in their own style",
        ("--check", "write nothing; exit with 1 if a file would change"),
        diff,
        ("--sort", "also sort the entries"),
    )
    for sub in (check, format_):
        sub.add_argument(
            "--stdin-filename",
            metavar="FILE",
            type=_file_name,
            help="with - as the path, read standard input as if it were this file",
        )
    migrate = command(
        "migrate",
        "turn wrapped or JSON5 files into today's form",
        diff,
        ("--force", "also if the loader needs the old form, or a backslash takes a guess"),
    )
    fill = command(
        "fill",
        "write the operators and members that the loader declares and the file lacks",
        ("--check", "write nothing; exit with 1 if anything could be written"),
        diff,
    )
    fill.add_argument(
        "--only",
        metavar="GLOB",
        action="append",
        help="only the operators that match, such as 'Conv*' or 'com.microsoft::*'; repeatable",
    )
    compare = command("compare", "show one operator across frameworks")
    compare.add_argument("name", metavar="NAME", help="the operator, as any framework spells it")
    compare.add_argument("--members", action="store_true", help="line up its inputs and attributes")
    compare.add_argument("--output-format", choices=("text", "json"), default="text")
    for sub in (check, format_, migrate, fill):
        sub.add_argument(
            "--skip-unrelated",
            action="store_true",
            help="pass over other tools' files even if they are named",
        )
    for sub in (check, format_, migrate, fill, compare):
        sub.add_argument("paths", metavar="PATH", nargs="*", help="files or folders (default: .)")
    diff_ = command("diff", "tell what a change does, operator by operator")
    diff_.usage = "%(prog)s [options] (OLD NEW | --base REV [PATH ...])"
    diff_.add_argument("paths", metavar="PATH", nargs="*", help="files or folders")
    diff_.add_argument("--base", metavar="REV", help="compare with this git revision")
    diff_.add_argument(
        "--output-format", choices=("text", "markdown", "json", "overlay"), default="text"
    )
    for sub in (check, format_, migrate, fill, diff_):
        sub.add_argument(
            "--framework", metavar="NAME", help="read the named files as this known framework's"
        )
    merge = command("merge", "merge two versions operator by operator, as git's merge driver")
    for name, meaning in (
        ("base", "the version that both sides started from"),
        ("ours", "our version, which is replaced by the result"),
        ("theirs", "their version"),
    ):
        merge.add_argument(name, metavar=name.upper(), type=_file_name, help=meaning)
    merge.add_argument(
        "--path", metavar="NAME", type=_file_name, help="the file's name, which tells its framework"
    )
    merge.add_argument(
        "--marker-size", metavar="N", type=_positive, default=7, help="of conflicts (default: 7)"
    )
    inspect = command(
        "inspect",
        "open models with Netron, and list what the metadata leaves bare",
        ("--add", "write the missing entries, and mend the existing ones"),
        ("--diff", "print those changes as a diff instead"),
        ("--exit-zero", "exit with 0 whatever is found"),
    )
    inspect.add_argument("paths", metavar="MODEL", nargs="+", help="files or folders")
    inspect.add_argument("--output-format", choices=("text", "json"), default="text")
    preview = command(
        "preview",
        "show a model in Netron, and redraw it when the metadata changes",
        ("--no-browser", "only print the address"),
    )
    preview.add_argument("model", metavar="MODEL", type=_file_name, help="a file or folder")
    for sub in (inspect, preview):
        _add_netron_options(sub)
    for sub in (fill, inspect):
        _add_python_options(sub)
    fill.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=_positive,
        default=60,
        help="for the import (default: 60)",
    )
    bundle = command(
        "bundle",
        "write a Netron with your metadata in it, to hand to others",
        ("--wheel", "write a package for pip, instead of a page for a web server"),
    )
    bundle.add_argument("out", metavar="OUT", type=_file_name, help="the folder to write into")
    _add_folder_options(bundle)
    explain = command(
        "explain", "describe a rule, or list them", ("--markdown", "print the whole reference")
    )
    explain.add_argument("rule", metavar="RULE", nargs="?")
    serve = command(
        "serve", "start the language server", ("--stdio", "the default and only transport")
    )
    for sub in (parser, serve):
        sub.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    return parser


def _arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = _parser()
    arguments, rest = parser.parse_known_args(argv)
    # argparse leaves the `b` of `check a --fix b` unparsed, so such paths are collected here.
    for argument in rest:
        is_flag = argument.startswith("-") and argument != "-"
        if is_flag or not hasattr(arguments, "paths"):
            arguments.parser.reject(argument)
    if rest:
        arguments.paths += rest
    if not arguments.command and not arguments.stdio:
        parser.error("a command is needed, such as check or serve")
    return arguments


def _flush_or_drop_output() -> None:
    """Discards output that cannot be written, since Python would fail on it again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: list[str] | None = None) -> int:
    logging.basicConfig(format="metadata-ls: %(message)s")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Pipes and files get UTF-8, where Windows would write its legacy code page.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    was_collecting = gc.isenabled()
    # The garbage collector is turned off. It would take a third of a command's time and free
    # little, since parsing makes few reference cycles.
    gc.disable()
    # Python would otherwise search all objects for cycles as it exits, which takes up to 0.5 s.
    atexit.register(gc.freeze)
    try:
        arguments = _arguments(argv)
        if sys.stdout is None:
            raise UsageError("standard output is closed")
        if arguments.command in (None, "serve"):
            from metadata_ls.lsp.start import serve

            serve()
        with raising_on_sigterm():
            command = import_module(f"metadata_ls.cli.commands.{arguments.command}")
            code: int = command.run(arguments)
        sys.stdout.flush()
        return code
    except UsageError as error:
        complain(str(error))
        return FAILED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            complain(": ".join(str(part) for part in (error.filename, error.strerror) if part))
        _flush_or_drop_output()
        return FAILED
    except Terminated:
        complain("stopped by SIGTERM")
        return FAILED
    except KeyboardInterrupt:
        return 130
    finally:
        if was_collecting:
            gc.enable()
