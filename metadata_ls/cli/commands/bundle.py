"""``metadata-ls bundle`` writes a Netron with the user's metadata in it, to hand to others."""

import os
from argparse import Namespace
from datetime import date
from pathlib import Path

from metadata_ls.bundling.original import BundleError, read_netron
from metadata_ls.bundling.output import require_ours, write_bundle
from metadata_ls.bundling.wheel import as_wheel, is_installed_bundle
from metadata_ls.cli.console import CLEAN, FAILED, UsageError, complain, say
from metadata_ls.cli.inputs import absolute, name_skipped, shown_path
from metadata_ls.cli.netron_setup import chosen_netron, edited_metadata
from metadata_ls.cli.own_errors import own_errors
from metadata_ls.cli.reporters import REPORTERS
from metadata_ls.netron.frameworks.table import framework_name_in
from metadata_ls.runtime.installation import as_typed, expiry_date, expiry_notice, install_command
from metadata_ls.runtime.metadata import Metadata, UnreadableMetadataError
from metadata_ls.runtime.release import described, released_version
from metadata_ls.text.display import counted, listed, printable
from metadata_ls.workspace import skips

_MOST_NAMED_FILES = 5


def run(arguments: Namespace) -> int:
    try:
        return _bundle(arguments)
    except (BundleError, UnreadableMetadataError) as error:
        raise UsageError(str(error)) from None


def _bundle(arguments: Namespace) -> int:
    netron, out = chosen_netron(arguments), absolute(os.path.expanduser(arguments.out))
    require_ours(out)
    if not arguments.netron and is_installed_bundle(netron):
        raise BundleError(
            "the installed Netron is itself a bundle, whose entries would be handed on too."
            f" Uninstall it and run `{install_command('netron')}`, or build on it with"
            f" `{as_typed(['--netron', str(netron)])}`."
        )
    metadata = edited_metadata(arguments, netron)
    names = _names_to_bundle(metadata, netron)
    own_paths = [path for name in names for path in _sources(metadata, name)]
    _require_apart(out, netron, own_paths)
    if errors := own_errors(own_paths, netron, metadata.workspace):
        REPORTERS["text"](errors)
        complain(f"nothing is bundled, as your entries have {counted(len(errors), 'error')}")
        return FAILED
    contents = read_netron(netron)
    for name in names:
        contents[name] = (metadata.get(name) or "").encode("utf-8")
    if arguments.wheel:
        wheel_name, wheel = as_wheel(netron, contents)
        write_bundle(out, {wheel_name: wheel})
        result, usage = out / wheel_name, _wheel_usage(wheel_name)
    else:
        write_bundle(out, contents)
        result, usage = out, _folder_usage(out)
    own = listed([shown_path(path) for path in own_paths])
    if len(own_paths) > _MOST_NAMED_FILES:
        own = counted(len(own_paths), "metadata file")
    for line in (f"Wrote {shown_path(result)}: {described(netron)}, with {own}.", *usage):
        print(printable(line))
    say(_what_stays_netrons(netron))
    return CLEAN


def _names_to_bundle(metadata: Metadata, netron: Path) -> list[str]:
    """Lists the names of the user's metadata files that this Netron can use.

    A file such as `foo-metadata.json` is skipped, with a message, if Netron has neither a file of
    that name nor a `foo.js` to read it.
    """
    names = []
    skipped: skips.Skips = {}
    for name, path in sorted(metadata.edited.items()):
        loader = netron / f"{framework_name_in(name)}.js"
        if loader.is_file() or (netron / name).is_file():
            names.append(name)
            passed_over = metadata.passed_over(name)
            skipped |= dict.fromkeys(passed_over, f"{shown_path(path)} is used instead")
        else:
            skipped[path] = "this Netron has no loader of that name"
    name_skipped(skipped)
    if not names:
        raise BundleError("found no metadata to bundle; name its folder with --metadata")
    return names


def _sources(metadata: Metadata, name: str) -> list[Path]:
    """Lists the user's files from which one of the bundled metadata files is made.

    That is usually one file. But an overlay, which holds only additions, may extend a second file
    of the user's in the same folder.
    """
    path = metadata.edited[name]
    base = metadata.workspace.bases.path_under(path)
    return [base, path] if base and base.parent == path.parent else [path]


def _require_apart(out: Path, netron: Path, own_paths: list[Path]) -> None:
    """Refuses an output folder that contains the input files, or that lies inside Netron's folder.

    The former could overwrite the inputs, and the latter would be copied into the next bundle.
    """
    if out.resolve().is_relative_to(netron.resolve()):
        raise BundleError(f"{shown_path(out)} lies within Netron's files; name another folder")
    for source in (netron, *own_paths):
        if source.resolve().is_relative_to(out.resolve()):
            raise BundleError(f"{shown_path(source)} lies within the bundle; name another folder")


def _wheel_usage(wheel_name: str) -> list[str]:
    return [
        "Hand on that file. To use it, run:",
        f"  pip install {wheel_name}",
        "  netron model.onnx",
    ]


def _folder_usage(out: Path) -> list[str]:
    server = ["python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", shown_path(out)]
    return [
        "Put that folder on any web server, or try it with:",
        f"  {as_typed(server)}",
        "On its page, click Open Model. To link to a model, put it into the folder, and add"
        " ?url=model.onnx to the address.",
    ]


def _what_stays_netrons(netron: Path) -> str:
    sentences = ["The page is Netron's own, so it asks ipinfo.io for the user's country."]
    if released_version(netron):
        sentences.append("It sends Netron's telemetry to Google Analytics.")
    else:
        sentences.append("As a checkout, it sends no telemetry.")
    if not (last_day := expiry_date(netron)):
        sentences.append("It does not expire.")
    else:
        sentences.append(
            expiry_notice(netron, date.today())
            or f"It expires on {last_day}, 180 days after its release, and then shows no model;"
            " bundle a newer Netron before that."
        )
    return " ".join(sentences)
