"""This module finds an agent by its name, its class or its file."""

import re
from typing import Any

from playground.agents.agent import Agent
from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.core.wording import suggestion
from playground.files.paths import is_file, typed_path
from playground.student_code.classes import UserClass
from playground.student_code.local import local_agent
from playground.student_code.remote import remote_agent

OWN_AGENT = re.compile(r"(?is)(.+\.py)(?::(\w*))?")  # its file, and perhaps its class


def user_agent(cls: type, name: str) -> Agent[Any]:
    """Return a user's class as an agent that runs in this process, where a debugger can follow."""
    return local_agent(UserClass(cls), name)


def find_agent(name: str) -> Agent[Any]:
    """Return a built-in agent by its name, or a user's from `FILE.py[:Class]`, read afresh."""
    if own := OWN_AGENT.fullmatch(name):
        return remote_agent(existing(own[1]), own[2] or "", shown_as=own[1])
    if ":" in name:
        raise PlaygroundError(f"name your own agent as FILE.py:Class, not {name!r}")
    if name not in AGENTS:
        advice = suggestion(name, AGENTS)
        raise PlaygroundError(f"there is no agent {name!r}; {advice}")
    return AGENTS[name]


def existing(file: str) -> str:
    """Return the path of a file that a user named, or raise an error if there is none."""
    if not is_file(typed_path(file)):
        raise PlaygroundError(f"there is no file {file!r}")
    return str(typed_path(file))
