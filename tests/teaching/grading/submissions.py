"""The agent of the docs as text, to be bent into other agents."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[3] / "docs"


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


EXAMPLES = examples_in("python.md")
Q_LEARNING = examples_in("your-agent.md")[0]
MAX = "self.q[next_state].max()"
UPDATE = Q_LEARNING.splitlines()[-1].strip()


def changed(source, *swaps):
    for old, new in swaps:
        assert old in source
        source = source.replace(old, new)
    return source


SARSA = changed(
    Q_LEARNING,
    (MAX, "self.q[next_state][next_action]"),
    ("alpha, gamma", "alpha, gamma, next_action"),
)
EXPECTED_SARSA = changed(
    Q_LEARNING,
    (MAX, f"epsilon * self.q[next_state].mean() + (1 - epsilon) * {MAX}"),
    ("alpha, gamma", "alpha, gamma, epsilon"),
    ("class MyAgent:", "class MyAgent:\n    on_policy = True\n"),
)


def spec_of(folder, source):
    (folder / "my_agent.py").write_text(source, encoding="utf-8")
    return f"{folder / 'my_agent.py'}:MyAgent"
