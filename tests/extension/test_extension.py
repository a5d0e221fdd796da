"""The toys are registered in a process of their own, so that no other test meets them."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_a_new_world_and_a_new_agent_work_everywhere_and_keep_the_contracts():
    files = "extension/with_toys.py", "worlds/test_contract.py"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.extension.register"]
    command += [
        "-p",
        "no:cacheprovider",
        "-k",
        "with_toys or wells",
        *(f"tests/{f}" for f in files),
    ]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
