"""Small tables, and an oracle that tries every policy with dense matrices."""

import itertools

import numpy as np

from playground.levels.reader import parse_level
from playground.worlds.load import compile_level
from playground.worlds.table import build_table

END = None
STAY_OR_GO = [[(1, 0, 0)], [(1, 1, 1)]], [[(1, END, -2)]]


def table_of(*states):
    """Each state is a list of actions, each a list of (probability, next state or END, reward)."""
    width = max(1, *map(len, states))
    rows = [
        (state * width + action, p, to or 0, reward, to is END)
        for state, actions in enumerate(states)
        for action, outcomes in enumerate(actions)
        for p, to, reward in outcomes
    ]
    counts = np.array([len(actions) for actions in states])
    return build_table(counts, *map(np.array, zip(*rows, strict=True)), np.eye(len(states))[0])


def grid(rows, settings=""):
    text = f"{settings}\ngrid: |\n" + "".join(f"  {row}\n" for row in rows)
    return compile_level(parse_level(text.encode(), "test.yaml")).table


def named(world, name):
    return next(s for s in range(len(world.action_counts)) if world.state_name(s) == name)


def random_table(seed):
    """Rich in ties, in loops that pay nothing and in loops whose rewards cancel."""
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 6)
    height = rng.integers(-2, 3, size + 1) * rng.choice([0, 0.1, 1])
    extras = [[0], [0, 0, -1], [0, -1, -2], [0, 0, 0, -1, -1, -3, 1]][rng.integers(4)]

    def outcome(state):
        if rng.random() < 0.15:
            return rng.integers(1, 4), END, rng.integers(-3, 4)
        to = int(rng.integers(size + (rng.random() < 0.2)))
        return rng.integers(1, 4), to, height[state] - height[to] + rng.choice(extras)

    def action(state):
        return [outcome(state) for _ in range(rng.choice([1, 1, 2]))]

    return table_of(*[[action(s) for _ in range(rng.integers(1, 4))] for s in range(size)], [])


def dense(table):
    """Moves as states x actions x states, and expected rewards as states x actions."""
    size = len(table.action_counts)
    moves, rewards = np.zeros((size, table.width, size)), np.zeros((size, table.width))
    for state, action in zip(*np.nonzero(table.available), strict=True):
        for row in table.outcomes(state, action):
            rewards[state, action] += table.probability[row] * table.reward[row]
            if not table.terminated[row]:
                moves[state, action, table.next_state[row]] += table.probability[row]
    return moves, rewards


def every_policy(table, epsilon=0.0):
    """As policies x states x actions."""
    choices = itertools.product(*(range(max(count, 1)) for count in table.action_counts))
    greedy = np.eye(table.width)[list(choices)]
    uniform = 1 / np.maximum(table.action_counts, 1)[:, None]
    return ((1 - epsilon) * greedy + epsilon * uniform) * table.available


def chains(table, policies):
    moves, rewards = dense(table)
    return np.einsum("psa,sat->pst", policies, moves), (policies * rewards).sum(2, keepdims=True)


def discounted(table, policies, gamma):
    moves, rewards = chains(table, policies)
    return np.linalg.solve(np.eye(moves.shape[1]) - gamma * moves, rewards)[..., 0]


def long_run(table, policies):
    """Per policy and state: the gain, the bias, whether the total swings, the chance to end."""
    moves, rewards = chains(table, policies)
    identity = np.eye(moves.shape[1])
    limit = np.linalg.matrix_power((identity + moves) / 2, 2**18)
    gain = limit @ rewards
    bias = np.linalg.solve(identity - moves + limit, rewards - gain)
    late = np.linalg.matrix_power(moves, 2**18) @ bias
    swing = sum(np.abs(np.linalg.matrix_power(moves, n) @ late) for n in range(6))
    return gain[..., 0], bias[..., 0], swing[..., 0] > 1e-6, 1 - limit.sum(2)


def optimum(table, gamma):
    """The optimal values, or the reason why there are none."""
    if gamma < 1:
        return discounted(table, every_policy(table), gamma).max(0)
    gain, bias, swings, _ = long_run(table, every_policy(table))
    if gain.max() > 1e-8:
        return "above"
    if gain.max(0).min() < -1e-8:
        return "below"
    bias[gain < -1e-8] = -np.inf
    steady = np.where(swings, -np.inf, bias).max(0)
    return steady if np.allclose(steady, bias.max(0), atol=1e-7) else "oscillating"
