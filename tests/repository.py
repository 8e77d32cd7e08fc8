"""A real git repository in which two branches change one file."""

import json
import os
import subprocess


class Repository:
    def __init__(self, root, monkeypatch):
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        self.root = root
        root.mkdir(exist_ok=True)
        self.git("init", "-q", "-b", "ours")
        self.git("config", "user.name", "Test")
        self.git("config", "user.email", "test@example.com")

    def git(self, *arguments, status=0):
        command = ["git", *arguments]
        result = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def commit(self, files):
        for name, content in files.items():
            text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_bytes(text.encode())
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")

    def diverge(self, name, base, ours, theirs):
        """Makes the branches `ours` and `theirs`, and stays on the first. The base may be None."""
        self.commit({} if base is None else {name: base})
        self.git("checkout", "-q", "-b", "theirs")
        self.commit({name: theirs})
        self.git("checkout", "-q", "ours")
        self.commit({name: ours})
