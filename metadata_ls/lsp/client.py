"""What the client can do, and what its user has set."""

from dataclasses import dataclass, field, replace
from typing import Any

from metadata_ls.ide.markup import Markup
from metadata_ls.rules.engine.registry import RULE_NAMES
from metadata_ls.text.display import listed, shown
from metadata_ls.text.positions import Encoding
from metadata_ls.workspace.config import LEVELS, unknown

SECTION = "metadata-ls"


def dig(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


class Client:
    """Reads the raw parameters, so that a capability of the wrong form only counts as absent."""

    def __init__(self, params: Any = None) -> None:
        self._capabilities = dig(params, "capabilities")
        offered = (one for one in self.choices("general.positionEncodings") if one in [*Encoding])
        self.encoding = Encoding(next(offered, Encoding.UTF16))
        formats = self.choices("textDocument.hover.contentFormat")
        preferred = next((one for one in formats if one in ("markdown", "plaintext")), None)
        pictures = dig(params, "initializationOptions.nodePictures") is True
        self.hover_markup = Markup(preferred == "markdown", pictures)
        self.searches_first_word = dig(params, "initializationOptions.searchesFirstWord") is True

    def can(self, path: str) -> bool:
        return bool(dig(self._capabilities, path))

    def choices(self, path: str) -> list[Any]:
        value = dig(self._capabilities, path)
        return value if isinstance(value, list) else []

    def number(self, path: str) -> int | None:
        value = dig(self._capabilities, path)
        return value if type(value) is int and value > 0 else None


@dataclass(frozen=True)
class Settings:
    rules: dict[str, str] = field(default_factory=dict)
    reference_paths: tuple[str, ...] = ()
    inlay_hints: bool = True

    def updated(self, given: Any) -> tuple["Settings", list[str]]:
        """With the keys that are given and valid, and what is wrong with the others."""
        given = dig(given, SECTION) or given
        settings = self
        problems: list[str] = []
        if isinstance(rules := dig(given, "rules"), dict):
            faults = {name: fault for name in rules if (fault := _fault(name, rules[name]))}
            settings = replace(settings, rules={k: rules[k] for k in rules if k not in faults})
            problems += faults.values()
        elif rules == []:  # Lua cannot tell an empty table from an empty list.
            settings = replace(settings, rules={})
        elif rules is not None:
            problems.append("rules must map rule names to severities")
        paths = dig(given, "referencePaths")
        if isinstance(paths, list) and all(
            isinstance(one, str) and "\0" not in one for one in paths
        ):
            settings = replace(settings, reference_paths=tuple(filter(None, paths)))
        elif paths:
            problems.append("referencePaths must be a list of paths")
        if isinstance(hints := dig(given, "inlayHints"), bool):
            settings = replace(settings, inlay_hints=hints)
        elif hints is not None:
            problems.append("inlayHints must be true or false")
        return settings, problems


def _fault(rule: str, level: Any) -> str | None:
    if rule not in RULE_NAMES:
        return unknown("rule", rule, RULE_NAMES)
    if level not in LEVELS:
        return f"rules.{rule} is {shown(level)}; use {listed(list(LEVELS), 'or')}"
    return None
