"""The starters that `new-agent` writes, as a script or as a notebook."""

import json
import os
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.files.paths import write_atomically
from playground.student_code.source import SUFFIXES
from playground.teaching.grading.mistakes import FUTURE_WORDS
from playground.teaching.grading.rules import RULES, HomeworkRule

AGENT = '''class {name}:{on_policy}
    def __init__(self, action_counts):
        # self.q[state][action] is the value of that action in that state.
        self.q = [np.zeros(n) for n in action_counts]

    def act(self, state, epsilon, rng):
        """Return an action's number, from 0 to len(self.q[state]) - 1."""
        # TODO: with probability epsilon, pick any action at random. Otherwise pick the one with
        # the highest value, and if several are tied, one of those at random.
        # rng is a NumPy Generator: see rng.random(), rng.integers(n) and rng.choice(items).
        raise NotImplementedError("fill in act")  # Replace this line.

    def learn(self, state, action, reward, next_state, {arguments}):
        """Update self.q[state][action] from one step."""
        # TODO: move the value a share alpha of the way to its target. The target is the reward,
        # plus gamma times {future}.
        # If the episode has terminated, there is no future value.
        raise NotImplementedError("fill in learn")  # Replace this line.
'''
ARGUMENTS = {
    "q-learning": "terminated, alpha, gamma",
    "sarsa": "next_action, terminated, alpha, gamma",
    "expected-sarsa": "terminated, alpha, gamma, epsilon",
}
ON_POLICY = "\n    on_policy = True  # it learns the values of the policy that it acts by\n"
FUNCTION = '''def {signature}:
    """Return {result}.

    {given}
    """
    {first}
    # TODO: {task}
    raise NotImplementedError("fill in {name}")  # Replace this line.
    return {returned}
'''
EPISODES = """An episode starts with: state, _ = env.reset()
    A step is: next_state, reward, terminated, truncated, _ = env.step(action)
    The episode is over once terminated or truncated is true."""
OUTCOMES = """P[state][action] is a list of outcomes: (probability, next_state, reward, terminated).
    There are nS states and nA actions. An outcome that terminates has no future value."""
BOTH = "V = np.zeros(nS)\n    policy = np.zeros(nS, dtype=int)"
PREDICTS = "V[state] for a policy, which is a function: action = policy(state)"
V_OF_ENV = "V = np.zeros(env.observation_space.n)"
# For each rule: what its function returns, its first lines, and the task.
FUNCTIONS = {
    "monte-carlo": (
        "Q[state, action], learned by an epsilon-greedy policy",
        "Q = np.zeros((env.observation_space.n, env.action_space.n))",
        "play num_episodes episodes. With probability epsilon pick any action at random,\n"
        "and otherwise one of highest value. After each episode, make each Q[state, action] the\n"
        "mean of the discounted returns that have followed it.",
    ),
    "td": (
        PREDICTS,
        V_OF_ENV,
        "play num_episodes episodes. After each step, move V[state] a share alpha of the way\n"
        "to the reward plus gamma times V[next_state]. After termination there is no future value.",
    ),
    "monte-carlo-prediction": (
        PREDICTS,
        V_OF_ENV,
        "play num_episodes episodes. Make each V[state] the mean of the discounted returns\n"
        "that have followed that state.",
    ),
    "value-iteration": (
        "the optimal values, and a best action for each state",
        BOTH,
        "set each V[state] to the highest of its actions' expected values. Sweep until no\n"
        "value changes by more than tol. Then make the policy greedy for V.",
    ),
    "policy-iteration": (
        "the optimal values, and a best action for each state",
        BOTH,
        "evaluate the policy until no value changes by more than tol, and then make it\n"
        "greedy for V. Repeat both until the policy stays the same.",
    ),
    "policy-evaluation": (
        "V[state] for a policy, where policy[state][action] is an action's probability",
        "V = np.zeros(nS)",
        "set each V[state] to the mean of its actions' expected values under the policy.\n"
        "Sweep until no value changes by more than tol.",
    ),
}


def write_starter(path: Path, rule_name: str) -> None:
    """Write the starter for a rule, as a script or a notebook by the file's ending."""
    if path.suffix.lower() not in SUFFIXES:
        raise PlaygroundError(f"{path}: name a file that ends in .py or .ipynb")
    if os.path.lexists(path):
        raise PlaygroundError(f"{path}: exists already, so it is not replaced; name another file")
    rule = RULES[rule_name]
    name, code = _class_for(rule) if rule.name in ARGUMENTS else _function_for(rule)
    title = rule.title[0].upper() + rule.title[1:]
    heading = f"{title} (Sutton and Barto, section {rule.section}). Fill in what is marked TODO."
    if path.suffix.lower() == ".py":
        commands = f"Check it:  playground check-agent FILE.py --as {rule.name}\n"
        if rule.name in ARGUMENTS:
            commands += "Watch it:  playground open cliff-walk --agent FILE.py\n"
        text = f'"""{heading}\n\n{commands}"""\n\nimport numpy as np\n\n\n{code}'
    else:
        imports = "import numpy as np\n\nimport playground"
        text = _notebook(
            heading, imports, code.rstrip(), f'playground.check({name}, "{rule.name}")'
        )
    write_atomically(path, text.encode())


def _class_for(rule: HomeworkRule) -> tuple[str, str]:
    name = rule.name.title().replace("-", "") + "Agent"
    return name, AGENT.format(
        name=name,
        on_policy=ON_POLICY if rule.name == "expected-sarsa" else "",
        arguments=ARGUMENTS[rule.name],
        future=FUTURE_WORDS[rule.name].replace("ε", "epsilon"),
    )


def _function_for(rule: HomeworkRule) -> tuple[str, str]:
    name, (result, first, task) = rule.functions.split()[0], FUNCTIONS[rule.name]
    return name, FUNCTION.format(
        name=name,
        signature=rule.signature,
        result=result,
        given=OUTCOMES if rule.kind == "planning" else EPISODES,
        first=first,
        task=task.replace("\n", "\n    # "),
        returned=", ".join(line.split()[0] for line in first.splitlines()),
    )


def _notebook(heading: str, *code: str) -> str:
    unrun: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells: list[dict[str, object]]
    cells = [{"cell_type": "markdown", "source": heading}, *(unrun | {"source": c} for c in code)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [cell | {"metadata": {}} for cell in cells],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(notebook, indent=1) + "\n"
