"""``metadata-ls explain`` describes one rule, or lists them all."""

from argparse import Namespace

from metadata_ls.cli.console import CLEAN, UsageError
from metadata_ls.rules import manual
from metadata_ls.rules.registry import RULES
from metadata_ls.workspace.config import unknown


def run(arguments: Namespace) -> int:
    if arguments.rule is None:
        print(manual.reference() if arguments.markdown else manual.overview(), end="")
    elif arguments.rule in RULES:
        print(manual.explain(RULES[arguments.rule]), end="")
    else:
        raise UsageError(unknown("rule", arguments.rule, RULES))
    return CLEAN
