"""Reads the configuration from ``metadata-ls.toml``, or from a ``pyproject.toml``."""

import os
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.schemas import load_schema, violations
from metadata_ls.text import files
from metadata_ls.text.advice import Advice, Message
from metadata_ls.text.display import listed, shown
from metadata_ls.text.spelling import nearest
from metadata_ls.workspace.cache import Watch

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

LEVELS = ("error", "warning", "information", "hint", "off")
CONFIG_NAMES = ("metadata-ls.toml", "pyproject.toml")


class Config:
    """The settings from one configuration file. A changed file gets a new instance."""

    def __init__(
        self,
        path: Path | None = None,
        table: dict[str, Any] | None = None,
        problems: tuple[Message, ...] = (),
    ) -> None:
        """Takes the file's TOML table, from which the faulty settings have been removed."""
        table = table or {}
        self.path = path
        self.rules: dict[str, str] = table.get("rules", {})
        self.per_file_ignores: dict[str, list[str]] = table.get("per-file-ignores", {})
        self.exclude: tuple[str, ...] = tuple(table.get("exclude", ()))
        categories: list[str] = table.get("extra-categories", [])
        self.extra_categories = frozenset(name.lower() for name in categories)
        self.extra_types: frozenset[str] = frozenset(table.get("extra-types", ()))
        self.baseline: Path | None = None
        if path and "baseline" in table:
            self.baseline = path.parent / table["baseline"]
        self.frameworks: dict[str, str] = table.get("frameworks", {})
        """Maps a custom framework's name to the known framework whose loader it behaves like."""
        self.problems = problems
        """A message for each fault in the configuration file."""

    def excludes(self, path: Path | None) -> bool:
        return self._matches(self.exclude, path)

    def ignored_rules(self, path: Path | None) -> list[str]:
        return [
            rule
            for pattern, rules in self.per_file_ignores.items()
            if self._matches((pattern,), path)
            for rule in rules
        ]

    def _matches(self, patterns: tuple[str, ...], path: Path | None) -> bool:
        if not patterns or not path or not self.path:
            return False
        return _compiled(patterns).match_file(os.path.relpath(path, self.path.parent))


DEFAULT_CONFIG = Config()


@lru_cache(maxsize=256)
def _compiled(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def read_config(rule_names: frozenset[str], folder: Path, watch: Watch) -> Config | None:
    """Reads the configuration file in this folder, without looking in the folders above it."""
    for name in CONFIG_NAMES:
        if watch.add(folder / name) and (config := _read(folder / name, rule_names)):
            return config
    return None


def _read(path: Path, rule_names: frozenset[str]) -> Config | None:
    import tomllib

    is_shared = path.name == "pyproject.toml"
    try:
        text = files.read(path)
        if is_shared and "metadata-ls" not in text:
            return None
        table = tomllib.loads(text.removeprefix(files.BOM))
    except (OSError, ValueError, RecursionError) as error:
        is_ours = isinstance(error, files.NotUtf8Error) and b"metadata-ls" in path.read_bytes()
        if is_shared and isinstance(error, OSError) and not is_ours:
            return None
        return Config(path, problems=(f"{path}: {getattr(error, 'strerror', error)}",))
    if is_shared:
        tools = table.get("tool")
        if not isinstance(tools, dict) or "metadata-ls" not in tools:
            return None
        table = tools["metadata-ls"]
    return _validated(path, table, rule_names)


def _validated(path: Path, table: Any, rule_names: frozenset[str]) -> Config:
    if not isinstance(table, dict):
        return Config(path, problems=(f"{path}: tool.metadata-ls must be a table",))
    problems = []
    for key, problem in list(_faults(table, rule_names)):
        problems.append(f"{path}: " + problem)
        parent = table.get(key[0]) if len(key) > 1 else None
        if isinstance(parent, dict):
            parent.pop(key[1], None)
        else:
            table.pop(key[0], None)
    return Config(path, table, tuple(problems))


def _faults(table: dict[str, Any], rules: frozenset[str]) -> Iterator[tuple[list[Any], Message]]:
    sound = set(table)
    for error in violations("configuration", table):
        key = list(error.absolute_path)
        sound -= set(key[:1])
        name = ".".join(str(step) for step in key if isinstance(step, str))
        if error.validator == "additionalProperties":
            known = load_schema("configuration")["properties"]
            yield from (([bad], unknown("key", bad, known)) for bad in table if bad not in known)
        elif error.validator == "enum":
            yield key, f"{name} is {error.instance!r}; use {listed(list(LEVELS), 'or')}"
        else:
            wanted = {"array": "a list", "object": "a table"}.get(str(error.validator_value))
            yield key, f"{name}: expected {wanted or 'a string'}, found {error.instance!r}"
    for rule in table["rules"] if isinstance(table.get("rules"), dict) else ():
        if rule not in rules:
            yield ["rules", rule], unknown("rule", rule, rules)
    likes = table["frameworks"] if isinstance(table.get("frameworks"), dict) else {}
    for name, like in likes.items():
        if isinstance(like, str) and like not in FRAMEWORKS:
            yield ["frameworks", name], f"frameworks.{name}: {unknown_framework(like)}"
    ignores = table.get("per-file-ignores", {}) if "per-file-ignores" in sound else {}
    for pattern, names in ignores.items():
        for rule in set(names) - rules:
            yield ["per-file-ignores", pattern], unknown("rule", rule, rules)
    patterns = [(["per-file-ignores", pattern], pattern) for pattern in ignores]
    if "exclude" in sound:
        patterns += [(["exclude"], pattern) for pattern in table["exclude"]]
    for key, pattern in patterns:
        try:
            _compiled((pattern,))
        except (ValueError, re.error):
            yield key, f"{key[0]}: {shown(pattern)} is no valid pattern"


def unknown_framework(name: str) -> str:
    return f"unknown framework {shown(name)}; the known ones are {', '.join(FRAMEWORKS)}"


def unknown(kind: str, name: str, known: Collection[str]) -> Message:
    likely = nearest(name, sorted(known))
    remedy: Message = f"use {listed(sorted(known), 'or')}"
    if likely:
        remedy = f'did you mean "{likely}"?'
    elif kind == "rule":
        remedy = Advice("", "explain", " lists the rules")
    return f"unknown {kind} {shown(name)}; " + remedy
