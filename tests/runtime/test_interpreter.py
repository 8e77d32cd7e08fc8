"""Tests which Python interpreter is chosen to import the `--from-python` module."""

import os

import pytest

from metadata_ls.runtime.definitions.interpreter import NoInterpreterError, find_interpreter

pytestmark = pytest.mark.skipif(os.name == "nt", reason="tests/test_windows.py has Windows' layout")


@pytest.fixture
def pythons(tmp_path, monkeypatch):
    """Makes three environments, and activates all of them at once."""
    paths = {name: tmp_path / name / "bin" / "python" for name in ("venv", "conda", "system")}
    for path in paths.values():
        path.parent.mkdir(parents=True)
    paths["system"].touch(0o755)
    paths["conda"].touch(0o755)
    paths["venv"].symlink_to(paths["system"])
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "venv"))
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "conda"))
    monkeypatch.setenv("PATH", str(paths["system"].parent))
    return {name: str(path) for name, path in paths.items()}


def test_a_virtual_environment_comes_before_conda_and_that_before_path(pythons, monkeypatch):
    for variable, name in (("VIRTUAL_ENV", "venv"), ("CONDA_PREFIX", "conda"), ("PATH", "system")):
        assert find_interpreter(None) == pythons[name]
        monkeypatch.setenv(variable, "")
    with pytest.raises(NoInterpreterError, match="no Python on PATH"):
        find_interpreter(None)


def test_the_flag_takes_a_path_a_name_or_an_environment(pythons, tmp_path):
    assert find_interpreter(pythons["conda"]) == pythons["conda"]
    assert find_interpreter("python") == pythons["system"]
    assert find_interpreter(str(tmp_path / "conda")) == pythons["conda"]


def test_an_active_environment_that_is_gone_is_not_replaced_by_another(pythons):
    os.remove(pythons["venv"])
    with pytest.raises(NoInterpreterError, match=r"VIRTUAL_ENV is .*venv, which has no Python"):
        find_interpreter(None)
