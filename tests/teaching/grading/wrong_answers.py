"""Right answers as text, and changes that put one mistake in each.

A case is the old text, the new text, the check that it fails, its score, and words of its finding.
"""

from tests.teaching.grading.submissions import changed

CLASS = """
import random
import numpy as np

class Answer:
    def __init__(self, n_states, n_actions):
        self.q = [[0.0] * n_actions for _ in range(n_states)]

    def act(self, state, epsilon):
        values = self.q[state]
        if random.random() < epsilon:
            return random.randrange(len(values))
        top = max(values)
        return random.choice([a for a, value in enumerate(values) if value == top])

    def learn(self, s, a, r, s2, done, truncated, alpha, gamma, epsilon):
        q, row = self.q, self.q[s2]
        future = 0 if done else max(row)
        q[s][a] += alpha * (r + gamma * future - q[s][a])
"""
FUNCTION = """
import random

def Answer(env, num_episodes, alpha, gamma, epsilon):
    q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]

    def choose(values, epsilon):
        if random.random() < epsilon:
            return random.randrange(len(values))
        return random.choice([a for a, value in enumerate(values) if value == max(values)])

    for episode in range(num_episodes):
        s, over = env.reset()[0], False
        a = choose(q[s], epsilon)
        while not over:
            s2, r, done, truncated, _ = env.step(a)
            a2, over = choose(q[s2], epsilon), done or truncated
            q[s][a] += alpha * (r + gamma * (0 if done else q[s2][a2]) - q[s][a])
            s, a = s2, a2
    return q
"""
MONTE_CARLO = """
import random
import numpy as np

def Answer(env, num_episodes, gamma, epsilon):
    q, n = np.zeros((2, env.observation_space.n, env.action_space.n))
    for _ in range(num_episodes):
        s, steps, done = env.reset()[0], [], False
        while not done:
            a = env.action_space.sample() if random.random() < epsilon else q[s].argmax()
            s2, r, done, _, _ = env.step(a)
            steps.append((s, a, r))
            s = s2
        g, pairs = 0, [step[:2] for step in steps]
        for t, (s, a, r) in reversed(list(enumerate(steps))):
            g = r + gamma * g
            if (s, a) not in pairs[:t]:
                n[s, a] += 1
                q[s, a] += (g - q[s, a]) / n[s, a]
    return q
"""
TD = """
def Answer(policy, env, num_episodes, alpha, gamma):
    v = [0.0] * env.observation_space.n
    for _ in range(num_episodes):
        s, over = env.reset()[0], False
        while not over:
            s2, r, done, truncated, _ = env.step(policy(s))
            v[s] += alpha * (r + gamma * (0 if done else v[s2]) - v[s])
            s, over = s2, done or truncated
    return v
"""
PREDICTION = """
from collections import defaultdict

def Answer(policy, env, num_episodes, gamma):
    returns = defaultdict(list)
    for _ in range(num_episodes):
        s, states, rewards, done = env.reset()[0], [], [], False
        while not done:
            states.append(s)
            s, r, done, _, _ = env.step(policy(s))
            rewards.append(r)
        for t, s in enumerate(states):
            returns[s].append(sum(gamma**k * r for k, r in enumerate(rewards[t:])))
    return {s: sum(each) / len(each) for s, each in returns.items()}
"""
BACKUP = """
import numpy as np

def worth(P, V, s, a, gamma):
    total = 0
    for p, s2, r, done in P[s][a]:
        total += p * (r + gamma * V[s2] * (not done))
    return total
"""
SWEEPS = """
    V = np.zeros(nS)
    while True:
        delta = 0
        for s in range(nS):
            new = BACKED_UP
            delta = max(delta, abs(new - V[s]))
            V[s] = new
        if delta < tol:
            break
"""
GREEDY = "[np.argmax([worth(P, V, s, a, gamma) for a in range(nA)]) for s in range(nS)]"
MAX = "max(worth(P, V, s, a, gamma) for a in range(nA))"
MEAN = "sum(policy[s][a] * worth(P, V, s, a, gamma) for a in range(nA))"
VALUE_ITERATION = (
    f"{BACKUP}\ndef Answer(P, nS, nA, gamma, tol):"
    f"{SWEEPS.replace('BACKED_UP', MAX)}    return V, {GREEDY}"
)
EVALUATION = (
    f"{BACKUP}\ndef Answer(P, nS, nA, policy, gamma, tol):"
    f"{SWEEPS.replace('BACKED_UP', MEAN)}    return V"
)
POLICY_ITERATION = f"""{BACKUP}
def evaluate(P, nS, policy, gamma, tol):\
{SWEEPS.replace("BACKED_UP", "worth(P, V, s, policy[s], gamma)")}    return V

def Answer(P, nS, nA, gamma, tol):
    policy = [0] * nS
    for _ in range(30):
        V = evaluate(P, nS, policy, gamma, tol)
        old, policy = policy, {GREEDY}
        if old == policy:
            break
    return V, policy
"""
FROM_UNIFORM = changed(
    POLICY_ITERATION,
    ("worth(P, V, s, policy[s], gamma)", MEAN.replace("nA", "4")),
    ("[0] * nS", "np.full((nS, nA), 1 / nA)"),
    (GREEDY, f"np.eye(nA)[{GREEDY}]"),
    ("old == policy", "(old == policy).all()"),
)

UPDATE = "+= alpha * (r + gamma * future - q[s][a])"
TABLE = "[[0.0] * n_actions for _ in range(n_states)]"
PICK = "random.choice([a for a, value in enumerate(values) if value == top])"
EXPLORE = "random.randrange(len(values))"
EXPECTED = "epsilon * sum(row) / len(row) + (1 - epsilon) * max(row)"
SARSA_CLASS = changed(CLASS, ("s2, done", "s2, a2, done"), ("max(row)", "row[a2]"))
DECAYING = changed(
    FUNCTION, ("    return q", "        alpha *= 0.995; epsilon *= 0.99\n    return q")
)
EXPECTED_AND_DECAYING = changed(
    FUNCTION,
    ("def Answer", f"def mean(row, epsilon):\n    return {EXPECTED}\n\ndef Answer"),
    ("    q = [", "    first = epsilon\n    q = ["),
    ("q[s2][a2]", "mean(q[s2], epsilon)"),
    ("    return q", "        epsilon *= 0.995\n    return q"),
)
RANDOM_ROWS = "[0.0] * env.action_space.n", "[random.random() for _ in range(env.action_space.n)]"
SYNCHRONOUS = f"""{BACKUP}
def Answer(P, nS, nA, gamma, tol):
    V = np.zeros(nS)
    while True:
        new = np.array([{MAX} for s in range(nS)])
        if abs(new - V).max() < tol:
            return V
        V = new
"""
TERM = "p * (r + gamma * V[s2] * (not done))"
RULE = "update rule"

# fmt: off
WRONG = [
    ("q-learning", CLASS, [
        (UPDATE, "+= 0", RULE, 0.1, "shows nothing of its rewards"),
        ("+= alpha *", "+=", "step size", 0.7, "look as if alpha is not used"),
        ("+= alpha", "+= 0.1", "step size", 0.7, "ignores alpha, and always uses 0.1"),
        ("+= alpha", "+= alpha / 2", "step size", 0.7, "is 0.125 where alpha is 0.25"),
        ("+= alpha", "= alpha", "step size", 0.7, "= in place of +="),
        ("+= alpha", "-= alpha", "step size", 0.7, "away from the target"),
        ("+= alpha", "+= (1 - alpha)", "step size", 0.7, "swaps α and 1 − α"),
        (" - q[s][a])", ")", "step size", 0.7, "old value is not subtracted"),
        (" - q[s][a])", ") - q[s][a]", "step size", 0.7, "brackets"),
        ("alpha * (r + gamma", "gamma * (r + alpha", "step size", 0.7, "swaps α and γ"),
        ("gamma * future", "future", "discount", 0.7, "is missing"),
        ("gamma * future", "0.9 * future", "discount", 0.7, "always uses 0.9"),
        ("r + gamma * future", "gamma * (r + future)", "discount", 0.7, "reward is discounted"),
        ("future - q[s][a]", "(future - q[s][a])", "discount", 0.7, "old value is discounted"),
        ("gamma * future", "gamma**2 * future", "discount", 0.7, "twice"),
        ("max(row)", "0", "next value", 0.7, "future value is missing"),
        ("max(row)", "max(0, *row)", "next value", 0.7, "starts from 0"),
        ("max(row)", "min(row)", "next value", 0.7, "lowest"),
        ("max(row)", "np.argmax(row)", "next value", 0.7, "number, not its value"),
        ("max(row)", "max(q[s])", "next value", 0.7, "this state's value"),
        ("max(row)", "row[a]", "next value", 0.7, "this step's action"),
        ("max(row)", EXPECTED, "next value", 0.7, "as expected-sarsa does"),
        ("max(row)", "max(row, key=abs)", "next value", 0.7, "another future value"),
        ("0 if done", "r if done", "any step", 0.7, "should become"),
        ("q[s][a] +=", "q[s][a] = r if done else q[s][a] +", "termination", 0.7, "no step size"),
        ("q[s][a] +=", "if not done: q[s][a] +=", "termination", 0.7, "not learn from the last"),
        ("(r + gamma * future", "((r + gamma * future) * (not done)", "termination", 0.7,
         "drops the reward too"),
        ("if done", "if done or truncated", "time limit", 0.7, "after a time limit"),
        (UPDATE, f"{UPDATE}; q[s][a] = round(q[s][a], 4)", "any step", 0.7, "should become"),
        (UPDATE, f"{UPDATE}; q[s][a] = min(q[s][a], 1000)", "any step", 0.7, "ended as 1000."),
        ("q[s][a] +=", "if s != s2: q[s][a] +=", "any step", 0.7, "should become"),
        ("* future", "* futur", "learn", 0.1, "answer.py:19: NameError"),
        (TABLE, "np.full((n_states, n_actions), 0)", "step size", 0.7, "table of floats"),
        (TABLE, "[[0.0] * n_actions] * n_states", "any step", 0.7, "share one row"),
        ("top = max", "top = min", "greedy", 0.6, "action of highest value"),
        ("values = self.q[state]", "values = self.q[0]", "exploration", 0.6, "this state's values"),
        ("= self.q[state]", "= list(np.round(self.q[state], 5))", "greedy", 0.9, "neither round"),
        ("value == top", "value > top - 0.001", "greedy", 0.9, "are close are no tie"),
        (PICK, f"{PICK} if top >= 0 else 0", "greedy", 0.9, "all are negative"),
        (PICK, "0", "greedy", 0.6, "action of highest value"),
        (f"return {PICK}", PICK, "act", 0.6, "answer.py:9: act returned None"),
        (PICK, "values.index(top)", "ties", 0.9, "Ties are biased"),
        (PICK, f"{PICK} if min(values) == top else values.index(top)", "ties", 0.9, "biased"),
        ("< epsilon", "< 0", "exploration", 0.8, "never explores"),
        ("< epsilon", "> epsilon", "exploration", 0.8, "1 − ε"),
        ("< epsilon", "< 0.1", "exploration", 0.8, "less often", "ε 0.9 gives 72"),
        ("< epsilon", "< epsilon / 2", "exploration", 0.8, "less often"),
        ("< epsilon", "< epsilon**2", "exploration", 0.8, "less often"),
        ("< epsilon", "< epsilon * 2", "exploration", 0.8, "more often"),
        (EXPLORE, "random.choice(np.argsort(values)[:-1])", "exploration", 0.8, "the best too"),
        (EXPLORE, "random.randrange(len(values) - 1)", "exploration", 0.8, "among all actions"),
        (EXPLORE, "random.randint(0, len(values))", "exploration", 0.8, "act returned 4"),
        (EXPLORE, "random.randrange(4)", "exploration", 0.8, "0 were action 4"),
    ]),
    ("q-learning", changed(CLASS, ("[0.0]", "[1.0]")), [
        ("0 if done else ", "", "termination", 0.7, "future value after termination"),
    ]),
    ("q-learning", changed(CLASS, (TABLE, "np.random.randn(n_states, n_actions) / 100")), [
        ("0 if done else ", "", "termination", 0.7, "future value after termination"),
        ("max(row)", "min(row)", "next value", 0.7, "lowest", "led to state 1, so", "lie between"),
    ]),
    ("q-learning", changed(FUNCTION, ("q[s2][a2]", "max(q[s2])")), [
        ("done or truncated", "done", "time limit", 0.7, "steps on after `truncated`"),
        ("        a = choose", "        q = [[0.0] * len(row) for row in q]; a = choose", RULE, 0.1,
         "The table that it ends with"),
        ("max(q[s2])", "max(map(max, q))", "any step", 0.7, "should become"),
        ("s, a = s2, a2", "s = s2", "exploration", 0.8, "second step", "repeated its last action"),
    ]),
    ("sarsa", changed(FUNCTION, RANDOM_ROWS, ("+= alpha", "+= alpha / (episode + 1)")), [
        ("0 if done else ", "", "termination", 0.7, "future value after termination"),
    ]),
    ("sarsa", SARSA_CLASS, [
        ("row[a2]", "max(row)", "next value", 0.7, "as q-learning does"),
        ("row[a2]", "row[a]", "next value", 0.7, "this step's action"),
        ("row[a2]", "row[self.act(s2, epsilon)]", "next value", 0.7, "another future value"),
    ]),
    ("sarsa", FUNCTION, [
        ("gamma * ", "", "discount", 0.7, "is missing"),
        ("0 if done", "0 if over", "time limit", 0.7, "after a time limit"),
        ("s, a = s2, a2", "s, a = s2, choose(q[s2], epsilon)", "next value", 0.7, "another future"),
        ("a = choose(q[s], epsilon)\n        while not over:",
         "a = taken if episode else 0\n        while not over:\n            taken = a",
         "exploration", 0.8, "first step", "repeated its last action"),
        ("s, a = s2, a2", "a = a2", "any step", 0.7, "never moves on"),
        ("choose(q[s2], epsilon), done", "choose(q[s2], 0), done", "exploration", 0.8, "alike"),
        ("    return q", "        return q", RULE, 0.4, "only 1 episode of the 300"),
        ("s, a = s2, a2", "break", "termination", 0.7, "leaves an episode after step 1"),
        ("s, a = s2, a2", "s, a, alpha = s2, a2, 0", "step size", 0.4, "only once"),
        ("s, a = s2, a2", "s, a, alpha = s2, a2, alpha / 2", "step size", 0.7, "no faster than",
         "lie between"),
        ("s, a = s2, a2", "s, a, epsilon = s2, a2, epsilon / 0.9", "exploration", 0.8),
        ("s, a = s2, a2", "s, a, epsilon = s2, a2, epsilon * 1.001", "exploration", 0.8, "more"),
        ("s, a = s2, a2", "s, a, epsilon = s2, a2, 0", "exploration", 0.8, "never explores"),
    ]),
    ("sarsa", DECAYING, [
        ("gamma * ", "", "discount", 0.7, "is missing"),
        ("gamma * ", "gamma**2 * ", "discount", 0.7, "twice"),
        ("(r + ", "(gamma * r + ", "discount", 0.7, "reward is discounted"),
        ("q[s2][a2]", "max(q[s2])", "next value", 0.7, "as q-learning does"),
        (" - q[s][a])", ")", "step size", 0.7, "not subtracted"),
        ("< epsilon", "< epsilon / 2", "exploration", 0.8, "less often"),
    ]),
    ("expected-sarsa", changed(CLASS, ("max(row)", EXPECTED)), [
        (EXPECTED, "max(row)", "next value", 0.7, "as q-learning does"),
        (EXPECTED, "sum(row) / len(row)", "next value", 0.7, "plain mean"),
        ("* max(row)", "* max(row) * row.count(max(row))", "next value", 0.7, "share 1 − ε"),
        ("sum(row) /", "(sum(row) - max(row)) /", "next value", 0.7, "sum to under 1"),
        ("/ len(row)", "/ 4", "next value", 0.7, "should become"),
        ("sum(row) / len(row)", "(sum(row) - max(row)) / (len(row) - 1)", "next value", 0.7),
    ]),
    ("expected-sarsa", EXPECTED_AND_DECAYING, [
        ("mean(q[s2], epsilon)", "mean(q[s2], first)", "next value", 0.7, "actions 67.5% of"),
        ("gamma * ", "", "discount", 0.7, "is missing", "lie between"),
    ]),
    ("monte-carlo", MONTE_CARLO, [
        ("gamma * g", "g", "discount", 0.7, "is missing"),
        ("r + gamma * g", "gamma * (r + g)", "discount", 0.7, "reward is discounted"),
        ("r + gamma * g", "r", "next value", 0.7, "future value is missing"),
        ("reversed(list(enumerate(steps)))", "enumerate(steps)", "next value", 0.7, "before"),
        ("pairs[:t]", "pairs[t + 1 :]", "any step", 0.7, "last visit"),
        (" / n[s, a]", "", "step size", 0.7),
        ("/ n[s, a]", "/ (n[s, a] + 1)", "step size", 0.7, "1 too high"),
        ("/ n[s, a]", "/ n[s].sum()", "step size", 0.7, "should become"),
        ("append((s, a", "append((s2, a", "any step", 0, "= 0 + 1 × ("),
        ("< epsilon", "< 0", "exploration", 0.8, "never explores"),
        ("argmax", "argmin", "greedy", 0.6, "highest value"),
    ]),
    ("td", TD, [
        ("gamma * ", "", "discount", 0.5, "is missing"),
        ("v[s] +=", "v[s] =", "step size", 0.5, "= in place of +="),
        ("v[s] +=", "v[s2] +=", "any step", 0.5, "should become"),
        ("v[s2]", "v[s]", "next value", 0.5, "this state's value"),
        ("0 if done", "0 if done or truncated", "time limit", 0.5, "time limit"),
        ("policy(s)", "env.action_space.sample()", RULE, 0.5, "not the policy's"),
        ("s, over = s2,", "s, over = s,", RULE, 0.5, "not the policy's"),
        ("v[s] += alpha", "v[s] += 0", RULE, 0, "shows nothing of its rewards"),
    ]),
    ("monte-carlo-prediction", PREDICTION, [
        ("gamma**k * r", "r", "discount", 0.5, "is missing"),
        ("gamma**k", "gamma ** (k + 1)", "discount", 0.5, "reward is discounted", "= 0 + 1 × ("),
        ("enumerate(states)", "list(enumerate(states))[1:]", "any step", 0.5, "skips the first"),
        ("gamma**k", "gamma ** (k + t)", "next value", 0.5, "from the episode's start"),
        ("rewards[t:]", "rewards", "next value", 0.5, "whole episode"),
        (" / len(each)", "", "step size", 0.5, "adds up"),
        ("sum(each) / len(each)", "each[-1]", "step size", 0.5, "only the last one counts"),
        ("len(each)", "num_episodes", "step size", 0.5, "number of episodes", "= 0 + 1 × ("),
    ]),
    ("value-iteration", VALUE_ITERATION, [
        ("gamma * V", "V", RULE, 0.7, "discount is missing"),
        ("gamma * V", "0.9 * V", RULE, 0.7, "always uses 0.9"),
        (" * (not done)", "", RULE, 0.7, "after an ending"),
        ("total += p * ", "total += ", RULE, 0.7, "not weighted"),
        ("total +=", "total =", RULE, 0.7, "only the last outcome"),
        (TERM, "p * r + gamma * V[s2] * (not done)", RULE, 0.7, "future is not weighted"),
        ("V[s2]", "V[s]", RULE, 0.7, "this state's value"),
        (MAX, f"max(0, {MAX})", RULE, 0.7, "starts from 0"),
        (MAX, "V[s]", RULE, 0, "one value"),
        ("abs(new - V[s])", "new - V[s]", "stopping", 0.8, "when they fall"),
        ("max(delta, abs(new - V[s]))", "abs(new - V[s])", "stopping", 0.8, "One more backup"),
        ("delta < tol", "delta < 0.5", "stopping", 0.8, "One more backup"),
        ("delta < tol", "delta > tol", "stopping", 0.8, "One more backup"),
        ("while True", "for _ in range(10)", "stopping", 0.8, "One more backup"),
        ("np.argmax", "np.argmin", "policy", 0.8, "not greedy"),
        ("[worth(P, V, s, a, gamma)", "[worth(P, V, s, a, 1)", "policy", 0.8, "not greedy"),
    ]),
    ("value-iteration", SYNCHRONOUS, [
        ("abs(new - V).max()", "abs((new - V).sum())", "stopping", 0.8, "changes its values."),
        ("abs(new - V).max()", "abs((new - V).max())", "stopping", 0.8, "when they fall"),
        ("range(nA)", "range(nA - 1)", RULE, 0.7, "leaves out the last action"),
    ]),
    ("value-iteration", changed(SYNCHRONOUS, (", tol)", ")"), ("< tol", "< 1e-6")), [
        ("range(nS)])", "range(nS)], int)", "stopping", 0.8, "changes its values."),
    ]),
    ("policy-iteration", FROM_UNIFORM, [
        ("(old == policy).all()", "True", "stopping", 0.8, "One more greedy backup"),
    ]),
    ("policy-iteration", POLICY_ITERATION, [
        ("gamma * V", "V", RULE, 0.7, "discount is missing"),
        ("policy[s], gamma)", "policy[s], 1)", RULE, 0.7, "discount is missing"),
        (" * (not done)", "", RULE, 0.7, "after an ending"),
        ("abs(new - V[s])", "new - V[s]", "stopping", 0.8, "when they fall"),
        ("old == policy", "True", "stopping", 0.8, "One more greedy backup"),
        ("np.argmax", "np.argmin", "policy", 0.6, "not greedy"),
        ("[worth(P, V, s, a, gamma)", "[worth(P, V, s, a, 1)", "policy", 0.6, "not greedy"),
    ]),
    ("policy-evaluation", EVALUATION, [
        ("gamma * V", "V", RULE, 0.6, "discount is missing"),
        (" * (not done)", "", RULE, 0.6, "after an ending"),
        ("policy[s][a] * ", "", RULE, 0.6, "no weights"),
        (MEAN, MAX, RULE, 0.6, "not the policy's"),
        ("abs(new - V[s])", "new - V[s]", "stopping", 0.8, "when they fall"),
        ("delta < tol", "True", "stopping", 0.8, "One more backup"),
        ("max(delta, abs(new - V[s]))", "delta + new - V[s]", "stopping", 0.8, "One more backup"),
    ]),
]
# fmt: on
