import json
import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """What the `teralife` program reports for a command."""
    return lambda command: json.loads(subprocess.check_output([os.environ["TERALIFE"], *command.split(), "--json"]))
