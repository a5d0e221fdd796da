"""Seeded solutions in random styles, each right or with one mistake.

`python -m tests.teaching.grading.random_answers FIRST LAST` marks those of a range of seeds.
"""

import random
import sys
from collections import Counter
from typing import NamedTuple

import playground
from playground.teaching.grading.rules import RULES

EPSILONS = [
    *["E"] * 5,
    "max(0.01, E * 0.995**ep)",
    "max(0.05, E * 0.9**ep)",
    "max(0.1, E * 0.99**t)",
    "E * 0.9999**t",
    "E * 0.999**ep",
    "E / (ep + 1)",
    "max(0.1, E / (ep + 1))",
    "E / (ep + 1) ** 0.5",
    "max(0.02, E * (1 - ep / (n / 2)))",
    "max(0.01, E - 0.005 * ep)",
    "0.01 + (E - 0.01) * math.exp(-0.001 * ep)",
    "E * 100 / (100 + N[s].sum())",
    "max(E, 0.2)",
]
ALPHAS = [
    *["A"] * 6,
    "A * 0.999**t",
    "A * 0.99999**t",
    "max(0.01, A * 0.99**ep)",
    "A / (1 + 0.01 * t)",
    "A / (ep + 1) ** 0.5",
    "A / (ep + 1)",
    "A * max(0.1, 1 - ep / n)",
    "A * 0.8 ** (ep // 20)",
    "A / N[s, a] ** 0.6",
    "A / N[s].sum() ** 0.5",
]
TABLES = [
    *["np.zeros((S, K))"] * 3,
    "np.ones((S, K))",
    "np.full((S, K), -10.0)",
    "np.random.uniform(-1, 1, (S, K))",
    "np.zeros((S, K), np.float32)",
    "[np.zeros(K) for _ in range(S)]",
    "defaultdict(lambda: np.zeros(K))",
    "defaultdict(lambda: np.random.rand(K) / 100)",
]
GENERATORS = [
    *["rng = np.random"] * 3,
    "rng = np.random; np.random.seed(SEED)",
    "rng = np.random.default_rng()",
    "rng = np.random.default_rng(SEED)",
    "rng = np.random.RandomState(SEED)",
]
SETTINGS = {
    "A": ("alpha", (0.5, 0.1, 0.05, 0.01)),
    "G": ("gamma", (0.618, 0.9, 0.95, 0.99, 0.999)),
    "E": ("epsilon", (0.05, 0.1, 0.3, 0.5, 1.0)),
}
FUTURES = {
    "q-learning": "Q[s2].max()",
    "sarsa": "Q[s2][a2]",
    "expected-sarsa": "(e(s2) * Q[s2].mean() + (1 - e(s2)) * Q[s2].max())",
    "td": "Q[s2][0]",
}
IMPORTS = "import math\nfrom collections import defaultdict\nimport numpy as np\n"
PARTS = """
def parts(S, K, n, A, G, E):
    {generator}
    Q, N, history, t, ep = {table}, np.zeros((S, K)), [], 0, 0
    def e(s):
        return {epsilon}
    def pick(s):
        if rng.random() < e(s):
            return int(rng.random() * K)
        best = np.flatnonzero(Q[s] == Q[s].max())
        return best[int(rng.random() * len(best))]
    def move(s, a, target):
        N[s, a] += 1
        Q[s][a] += ({alpha}) * (target - Q[s][a])
    def learn(s, a, r, s2, a2, done, cut):
        nonlocal t, ep
        t += 1
        {learn}
        ep += done or cut
    return Q, pick, learn
"""
ONE_STEP = "move(s, a, r + G * (0 if done else {future}))"
RETURNS = """history.append((s, a, r))
        g = 0
        while done and history:
            s, a, r = history.pop()
            g = r + G * g
            if {counts}:
                move(s, a, g)"""
FUNCTION = """
def Answer({arguments}):
    {own}
    Q, pick, learn = parts(env.observation_space.n, {width}, episodes, {settings})
    for _ in range(episodes):
        s, done, cut = env.reset()[0], False, False
        a = pick(s)
        while not (done or cut):
            s2, r, done, cut, _ = env.step({action})
            {step}
            s, a = s2, a2
    return {result}
"""
CLASS = """
class Answer:
    def __init__(self, {arguments}):
        {own}
        self.q, self.pick, self.update = parts(n_states, n_actions, 500, {settings})
    def act(self, state):
        return self.pick(state)
    def learn(self, s, a, r, s2, done, truncated{more}):
        self.update(s, a, r, s2, {a2}, done, truncated)
"""
PLANNER = """
def Answer({arguments}):
    {own}
    def worth(V, s, a):
        return sum(p * (r + G * V[s2] * (not done)) for p, s2, r, done in P[s][a])
    def settle(backup):
        V = {start}
        while True:
            old, delta = {source}, 0
            for s in {order}:
                new = backup(old, s)
                delta = max(delta, abs(new - V[s]))
                V[s] = new
            if delta < tol:
                return V
    def greedy(V):
        return [int(np.argmax([worth(V, s, a) for a in range(nA)])) for s in range(nS)]
    {body}
"""
BODIES = {
    "value-iteration": """V = settle(lambda V, s: max(worth(V, s, a) for a in range(nA)))
    return {result}""",
    "policy-iteration": """policy = [0] * nS
    for _ in range(40):
        V = settle(lambda V, s: worth(V, s, policy[s]))
        before, policy = policy, greedy(V)
        if before == policy:
            break
    return {result}""",
    "policy-evaluation": "return settle(lambda V, s: "
    "sum(policy[s][a] * worth(V, s, a) for a in range(nA)))",
}
UPDATE = "update rule"
# Each has the old text, the new text, the part that it loses, and words of its name, if it has one.
MISTAKES = [
    ("r + G * ", "r + ", UPDATE, "discount is missing"),
    ("r + G * ", "r + G * G * ", UPDATE, "twice"),
    ("r + G * ", "G * r + G * ", UPDATE, "reward is discounted"),
    ("Q[s][a] +=", "Q[s][a] =", UPDATE, "= in place"),
    ("Q[s][a] +=", "Q[s][a] -=", UPDATE, "moves away"),
    ("target - Q[s][a]", "target", UPDATE, "not subtracted"),
    ("target - Q[s][a]", "target - G * Q[s][a]", UPDATE, "old value is discounted"),
    ("Q[s2].max()))", "Q[s2].min()))", UPDATE, "lowest|another future"),
    ("else Q[s2].max()", "else Q[s2].mean()", UPDATE, "plain mean"),
    ("else Q[s2].max()", "else max(0, Q[s2].max())", UPDATE, "starts from 0"),
    ("Q[s2][a2]", "Q[s2].max()", UPDATE, "as q-learning"),
    ("Q[s2][a2]", "Q[s2][a]", UPDATE, "this step's action"),
    ("Q[s2][0]", "Q[s][0]", UPDATE, "this state's"),
    (FUTURES["expected-sarsa"], "Q[s2].max()", UPDATE, "as q-learning"),
    (FUTURES["expected-sarsa"], "Q[s2].mean()", UPDATE, "plain mean"),
    ("Q[s2].mean() +", "(Q[s2].mean() - Q[s2].max() / K) +", UPDATE, "under 1"),
    ("Q[s2].mean() +", "(Q[s2].sum() - Q[s2].max()) / (K - 1) +", UPDATE, "own policy"),
    ("0 if done else", "0 if done or cut else", UPDATE, "time limit"),
    ("history.pop()", "history.pop(0)", UPDATE, "before a step"),
    ("rng.random() < e(s)", "rng.random() > e(s)", "exploration", ""),
    ("rng.random() < e(s)", "False", "exploration", "never"),
    ("random() * K)", "random() * (K - 1))", "exploration", "among all actions"),
    (
        "int(rng.random() * K)",
        "(Q[s].argmax() + 1 + int(rng.random() * (K - 1))) % K",
        "exploration",
        "among all actions|more often than",
    ),
    ("best[int(rng.random() * len(best))]", "best[0]", "ties", "biased"),
    ("Q[s] == Q[s].max()", "Q[s] == Q[s].min()", "greedy", "highest value"),
    (" * (not done)", "", UPDATE, "after an ending"),
    ("sum(p * (", "sum((", UPDATE, "not weighted"),
    ("G * V[s2]", "G * V[s]", UPDATE, "this state's"),
    ("abs(new - V[s])", "new - V[s]", "stopping", "when they fall"),
    ("max(delta, abs(new - V[s]))", "abs(new - V[s])", "stopping", "still changes"),
    ("before == policy", "True", "stopping", "still changes"),
    ("np.argmax", "np.argmin", "policy", "not greedy"),
]


class RandomAnswer(NamedTuple):
    rule: str
    source: str
    mistake: tuple | None
    style: dict


def random_answer(seed):
    """Return the answer of a seed. An even seed's is right."""
    rng = random.Random(seed)
    rule = rng.choice([*RULES, *list(RULES)[:4] * 2])
    own = {key: rng.choice(values) for key, (_, values) in SETTINGS.items() if rng.random() < 0.25}
    style = {"own": own, "is_named": rng.random() < 0.6}
    source = IMPORTS + (_planner if RULES[rule].kind == "planning" else _learner)(rule, style, rng)
    if seed % 2 == 0:
        return RandomAnswer(rule, source, None, style)
    mistake = rng.choice([m for m in MISTAKES if m[0] in source and _shows(m, rule, style)])
    return RandomAnswer(rule, source.replace(*mistake[:2]), mistake, style)


def _shows(mistake, rule, style):
    """Return whether a change makes the code wrong, and not right at another setting of its own."""
    old, new, part, _ = mistake
    own, parts = style["own"], [each.name for each in RULES[rule].parts]
    if part not in parts or (part == "policy" and "greedy" not in style["result"]):
        return False
    if new in ("r + ", "r + G * G * "):
        return "G" not in own or style["is_named"]
    if "pop" in old:
        return style["counts"] == "True"
    if ">" in new:
        return "E" not in own or (style["is_named"] and own["E"] not in (0.5, 1))
    return not (part == "ties" and "random" in style["table"])


def _settings(style, keys, holder=""):
    """Return the arguments for the settings, the line that sets its own, and their values."""
    own = {key: value for key, value in style["own"].items() if key in keys}
    named = {key: holder + SETTINGS[key][0] for key in own if style["is_named"]}
    line = "; ".join(f"{name} = {own[key]}" for key, name in named.items())
    values = [str(named.get(key) or own.get(key) or SETTINGS[key][0]) for key in keys]
    return [SETTINGS[key][0] for key in keys if key not in own], line, values


def _learner(rule, style, rng):
    predicts = RULES[rule].kind == "prediction"
    is_class = style["is_class"] = not predicts and rng.random() < 0.4
    takes_means = rule not in FUTURES and rng.random() < 0.5
    style |= {
        "epsilon": "0" if predicts else rng.choice(EPSILONS),
        "alpha": "1 / N[s, a]" if takes_means else rng.choice(ALPHAS),
        "table": rng.choice(TABLES),
        "generator": rng.choice(GENERATORS).replace("SEED", str(rng.randrange(1000))),
    }
    if style["own"].get("E") == 1 and style["epsilon"] in ("E", "max(E, 0.2)"):
        style["own"]["E"] = 0.2  # An ε that stays at 1 is no ε-greedy policy.
    counts = style["counts"] = rng.choice(["True", "(s, a) not in [step[:2] for step in history]"])
    learn = (ONE_STEP if rule in FUTURES else RETURNS).format(
        future=FUTURES.get(rule), counts=counts
    )
    keys = "A" * (not takes_means) + "G" + "E" * (not predicts)
    taken, own, values = _settings(style, keys, "self." * is_class)
    settings = ", ".join(["0"] * takes_means + values + ["0"] * predicts)
    parts = PARTS.format(learn=learn, **style)
    if is_class:
        more, a2 = (", a2", "a2") if rule == "sarsa" else ("", "0")
        arguments = ", ".join(["n_states", "n_actions", *taken])
        return parts + CLASS.format(
            arguments=arguments, own=own, settings=settings, more=more, a2=a2
        )
    step = ["a2 = pick(s2)", f"learn(s, a, r, s2, {'a2' if rule == 'sarsa' else 0}, done, cut)"]
    return parts + FUNCTION.format(
        arguments=", ".join(["policy"] * predicts + ["env", "episodes", *taken]),
        own=own,
        width=1 if predicts else "env.action_space.n",
        settings=settings,
        action="policy(s)" if predicts else "a",
        step="; ".join(step if rule == "sarsa" else step[::-1]),
        result="[Q[s][0] for s in range(16)]" if predicts else rng.choice(["Q", "episodes, Q"]),
    )


def _planner(rule, style, rng):
    taken, own, [gamma] = _settings(style, "G")
    lines = [*[own] * bool(own), f"G = {gamma}"]
    arguments = ["P", "nS", "nA"]
    if rng.random() < 0.5:
        arguments, lines = ["env"], [*lines, "P, nS, nA = env.P, env.nS, env.nA"]
    if rng.random() < 0.3:
        lines.append(f"tol = {rng.choice([1e-3, 1e-6])}")
    else:
        taken.append("tol")
    style["result"] = rng.choice(["V, greedy(V)", "np.eye(nA)[greedy(V)], V", "V"])
    style["start"] = rng.choice(["np.zeros(nS)", "[0] * nS", "dict.fromkeys(range(nS), 0.0)"])
    return PLANNER.format(
        arguments=", ".join(arguments + ["policy"] * (rule == "policy-evaluation") + taken),
        own="; ".join(lines),
        start=style["start"],
        source=rng.choice(["V", "V.copy()"]),
        order=rng.choice(["range(nS)", "reversed(range(nS))"]),
        body=BODIES[rule].format(**style),
    )


def report_on(answer):
    names = {"__name__": "answer"}
    exec(compile(answer.source, "answer.py", "exec"), names)
    return playground.check(names["Answer"], answer.rule)


def outcome(answer, report):
    """Return `true`, `review`, `unnamed`, `false mark` or `false finding`."""
    if report.review:
        return "review"
    if report.passed != (answer.mistake is None):
        return "false mark"
    if report.passed:
        return "true"
    _, _, part, names = answer.mistake
    if part == "stopping" and "stops after one sweep" in report.findings[0].detail:
        return "true"  # One synchronous sweep gives the same values as a missing future.
    if [finding.part for finding in report.findings] != [part]:
        return "false finding"
    [finding] = report.findings
    weight = {each.name: each.weight for each in report.parts}[part]
    is_fair = report.score == round(1 - weight / (2 if part == UPDATE else 1), 6)
    # Code that takes the worst action, or a planner that never improves, shows no more than that.
    if not (is_fair or part == "greedy" or (answer.rule == "policy-iteration" and part != UPDATE)):
        return "false mark"
    if any(name in finding.detail for name in names.split("|")):
        return "true"
    general = "Action", "A step", "In state", "No step", "it uses another future value"
    words = finding.detail.removeprefix("Its values look as if ")
    return "unnamed" if words.startswith(general) else "false finding"


if __name__ == "__main__":
    counts = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        answer = random_answer(seed)
        result = outcome(answer, report := report_on(answer))
        counts["wrong" if answer.mistake else "right", result] += 1
        if result != "true":
            said = report.review or [each.detail[:120] for each in report.findings]
            print(seed, result, answer.rule, answer.style, answer.mistake, report.score, said)
    print(sorted(counts.items()))
