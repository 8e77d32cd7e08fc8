import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

from metadata_ls.runtime.driver import Driver
from tests.conformance.netron import Netron

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


# platformdirs reads the first on Linux and macOS, and the second on Windows.
CACHE_VARIABLES = ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


@pytest.fixture(scope="session", autouse=True)
def _cache_of_shared_servers(tmp_path_factory):
    """Keeps what outlives a single test out of the user's real cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        for name in CACHE_VARIABLES:
            patch.setenv(name, str(tmp_path_factory.getbasetemp() / "caches" / "shared"))
        yield


@pytest.fixture(autouse=True)
def cache_home(tmp_path_factory, monkeypatch):
    """Gives each test an empty cache, so that none sees what another has stored."""
    folder = tmp_path_factory.getbasetemp() / "caches" / os.urandom(8).hex()
    for name in CACHE_VARIABLES:
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture(scope="session")
def netron_dir():
    """The folder of the pinned netron package: 45 metadata files and their loaders."""
    return Path(importlib.util.find_spec("netron").origin).parent


@pytest.fixture(scope="session")
def needs_node():
    if not shutil.which("node") and "CI" not in os.environ:
        pytest.skip("needs Node")


@pytest.fixture(scope="session")
def netron(needs_node, netron_dir, tmp_path_factory):
    """The pinned release, running in one process for all tests."""
    with Driver(netron_dir) as driver:
        yield Netron(driver, netron_dir, tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def frameworks_python():
    """An interpreter that has torch, onnx and onnxruntime. `.ci/frameworks-test` makes one."""
    if "FRAMEWORKS_PYTHON" not in os.environ:
        pytest.skip("needs FRAMEWORKS_PYTHON; see .ci/frameworks-test")
    return os.environ["FRAMEWORKS_PYTHON"]


def pytest_configure(config):
    config.addinivalue_line("markers", "frameworks: runs the real torch, onnx or onnxruntime")
    config.addinivalue_line("markers", "conformance: runs Netron, and so needs Node")
    config.addinivalue_line("markers", "quick: belongs to the tier that takes under a minute")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Sorts the tests into tiers by what they use, so that a new test needs no mark."""
    for item in items:
        folder = item.path.parent.name
        if "frameworks_python" in item.fixturenames:
            item.add_marker("frameworks")
        elif folder == "conformance" or "needs_node" in item.fixturenames:
            item.add_marker("conformance")
        elif folder not in ("protocol", "cli") and not is_hypothesis_test(item.obj):
            item.add_marker("quick")
