"""Writes the help text of the rules, for `metadata-ls explain` and `docs/rules.md`."""

import textwrap

from metadata_ls.checker.rule import Rule
from metadata_ls.rules.registry import RULES

_INTRODUCTION = """# Rules

<!-- Written by: metadata-ls explain --markdown > docs/rules.md -->

The severity says what the fault does in Netron. `error`: Netron fails or throws. `warning`: it
ignores or misreads what the author wrote. `information`: the fault is cosmetic or harmless. `hint`:
the text may be out of date. The table gives each rule's usual severity. A finding with a milder or
worse effect gets another, unless the [configuration](configuration.md) sets one for the rule.

A *loader* is the script with which Netron opens one framework's models, such as `tflite.js`. It is
*beside the file* if it is in the same folder as the metadata file, and is then read to learn what
that version of Netron does. The [glossary](glossary.md) explains other words.

A [fix](fixes.md) is *safe* if it involves no guess and drops no information. No fix removes or
moves an input, output or attribute that Netron matches by position. The inputs of a PyTorch class
are matched by name, so a repeated one can be removed.
"""


def explain(rule: Rule, heading: str = "#") -> str:
    """Returns a rule's explanation and examples, as Markdown that also reads well in a terminal."""
    parts = [
        f"{heading} {rule.name}",
        f"{rule.summary} ({rule.severity.label})",
        textwrap.fill(" ".join(rule.explanation.split()), 100, break_on_hyphens=False),
    ]
    for name, text in rule.beside.items():
        parts += [f"With this `{name}` in the folder:", f"```js\n{text.rstrip()}\n```"]
    if rule.bad:
        parts += [f"Reported in `{rule.framework}-metadata.json`:", f"```text\n{rule.bad}\n```"]
        parts += ["Accepted:", f"```json\n{rule.good}\n```"]
    return "\n\n".join(parts) + "\n"


def overview() -> str:
    width = max(map(len, RULES))
    return "".join(
        f"{rule.name:<{width}}  {rule.severity.label:<11}  {rule.summary}\n"
        for rule in RULES.values()
    )


def reference() -> str:
    table = "| Rule | Severity | Fault |\n|---|---|---|\n" + "".join(
        f"| [{rule.name}](#{rule.name}) | {rule.severity.label} | {rule.summary} |\n"
        for rule in RULES.values()
    )
    return "\n".join([_INTRODUCTION, table, *(explain(rule, "##") for rule in RULES.values())])
