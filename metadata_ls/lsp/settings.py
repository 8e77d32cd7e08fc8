"""Holds and validates the settings that the user has made in the editor."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from metadata_ls.lsp.client import dig
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.text.advice import Message
from metadata_ls.text.display import listed, shown
from metadata_ls.workspace.config import LEVELS, unknown

SECTION = "metadata-ls"


class Settings(NamedTuple):
    rules: Mapping[str, str] = MappingProxyType({})
    reference_paths: tuple[str, ...] = ()
    inlay_hints: bool = True

    def updated(self, given: Any) -> tuple["Settings", list[Message]]:
        """Applies the valid values that the editor has sent, and describes each invalid one."""
        given = dig(given, SECTION) or given
        settings = self
        problems: list[Message] = []
        if isinstance(rules := dig(given, "rules"), dict):
            faults = {name: fault for name in rules if (fault := _fault(name, rules[name]))}
            valid = {name: level for name, level in rules.items() if name not in faults}
            settings = settings._replace(rules=valid)
            problems += faults.values()
        elif rules == []:  # Neovim sends an empty Lua table as `[]`.
            settings = settings._replace(rules={})
        elif rules is not None:
            problems.append("rules must map rule names to severities")
        paths = dig(given, "referencePaths")
        if isinstance(paths, list) and all(
            isinstance(path, str) and "\0" not in path for path in paths
        ):
            settings = settings._replace(reference_paths=tuple(filter(None, paths)))
        elif paths:
            problems.append("referencePaths must be a list of paths")
        if isinstance(hints := dig(given, "inlayHints"), bool):
            settings = settings._replace(inlay_hints=hints)
        elif hints is not None:
            problems.append("inlayHints must be true or false")
        return settings, problems


def _fault(rule: str, level: Any) -> Message | None:
    if rule not in RULE_NAMES:
        return unknown("rule", rule, RULE_NAMES)
    if level not in LEVELS:
        return f"rules.{rule} is {shown(level)}; use {listed(list(LEVELS), 'or')}"
    return None
