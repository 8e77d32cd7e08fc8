import importlib.util
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def netron_dir():
    """The folder of the pinned netron package: 45 metadata files and their loaders."""
    return Path(importlib.util.find_spec("netron").origin).parent
