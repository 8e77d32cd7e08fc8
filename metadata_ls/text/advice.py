"""Defines messages that recommend a command, such as "Run `metadata-ls migrate`".

In an editor, the message should name the code action that does the same instead. So the command is
stored apart from the words around it, until we know where the message is shown.
"""

from typing import NamedTuple


class Advice(NamedTuple):
    """A message that names a `metadata-ls` command. `+` adds text and still gives an `Advice`."""

    before: str
    command: str
    """The arguments of `metadata-ls`, such as ``migrate --force``."""
    after: str = ""

    def __str__(self) -> str:
        """Returns the message as a terminal shows it, with the full command in backticks."""
        return f"{self.before}`metadata-ls {self.command}`{self.after}"

    def __add__(self, text: str) -> "Advice":  # type: ignore[override]
        return self._replace(after=self.after + text)

    def __radd__(self, text: str) -> "Advice":
        return self._replace(before=text + self.before)


Message = str | Advice


def message_of(error: Exception) -> Message:
    """Returns the advice with which the error was raised, or else the error's text."""
    if error.args and isinstance(error.args[0], Advice):
        return error.args[0]
    return str(error)
