"""The reasons for which a file or folder is passed over, in words for the user."""

from pathlib import Path

Skips = dict[Path, str]
"""Maps each path that was skipped to the reason why."""

ANOTHER_TOOLS = "not Netron's, by the content"
BUNDLE = "a bundle"
DEPENDENCIES = "installed packages"
IGNORED = "ignored by git"
LINK = "a link, which git does not follow"
LINK_UPWARDS = "a link to a folder above"
OTHER_REPOSITORY = "another repository, and no submodule"
NOT_CHECKED_OUT = "not checked out"


def excluded_by(configuration: Path | None) -> str:
    return f"excluded by {configuration}"
