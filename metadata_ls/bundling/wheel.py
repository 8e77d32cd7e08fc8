"""Packs a Netron as a wheel, which pip installs in place of the published one."""

import zlib
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from wheel.wheelfile import WheelFile

from metadata_ls import __version__
from metadata_ls.bundling.original import LICENCE, BundleError, Contents, package_fields
from metadata_ls.runtime.release import version_of

_TAG = "py3-none-any"
_WHEEL = f"""\
Wheel-Version: 1.0
Generator: metadata-ls ({__version__})
Root-Is-Purelib: true
Tag: {_TAG}
"""
_ENTRY_POINTS = "[console_scripts]\nnetron = netron:main\n"


def as_wheel(netron: Path, contents: Contents) -> tuple[str, bytes]:
    """Returns the wheel's file name and bytes. Raises BundleError and OSError."""
    if "__init__.py" not in contents:
        raise BundleError(f"{netron} has no __init__.py, so it cannot be made a Python package")
    version = _local_version(netron, contents)
    name = f"netron-{version}-{_TAG}.whl"
    with TemporaryDirectory(prefix="metadata-ls-") as scratch:
        path = Path(scratch, name)
        with WheelFile(path, "w") as wheel:
            for file_name, content in contents.items():
                wheel.writestr(f"netron/{file_name}", content)
            about = wheel.dist_info_path
            wheel.writestr(f"{about}/licenses/{LICENCE}", contents[LICENCE])
            wheel.writestr(f"{about}/METADATA", _metadata(netron, version))
            wheel.writestr(f"{about}/WHEEL", _WHEEL)
            wheel.writestr(f"{about}/entry_points.txt", _ENTRY_POINTS)
        return name, path.read_bytes()


def is_installed_bundle(netron: Path) -> bool:
    """True if this Netron was installed from a wheel that `metadata-ls bundle --wheel` made."""
    records = netron.parent.glob(f"{netron.name}-*.dist-info/WHEEL")
    return any(b"Generator: metadata-ls" in record.read_bytes() for record in records)


def _local_version(netron: Path, contents: Contents) -> str:
    """Returns a unique version for the wheel, such as 9.3.8+20270105093000.2739184467.

    pip would not install a wheel whose version is already installed. The time makes a later wheel
    count as newer, and the checksum tells apart two wheels made in the same second.
    """
    if not (release := version_of(netron)):
        raise BundleError(f"{netron} states no version; name a whole checkout of Netron")
    checksum = zlib.crc32(b"".join(contents.values()))
    return f"{release}+{datetime.now(UTC):%Y%m%d%H%M%S}.{checksum}"


def _metadata(netron: Path, version: str) -> str:
    ours = {
        "Metadata-Version": "2.4",
        "Name": "netron",
        "Version": version,
        "License-File": LICENCE,
    }
    fields = package_fields(netron)
    for field in ours:
        del fields[field]
    lines = [f"{field}: {value}\n" for field, value in (*ours.items(), *fields.items())]
    return f"{''.join(lines)}\n{fields.get_payload() or ''}"
