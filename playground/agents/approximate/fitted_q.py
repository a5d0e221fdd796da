"""Fitted Q iteration: between episodes, fit a model to all the targets of Q-learning at once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation
from playground.agents.parts import replay_buffer
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import STRATEGIC
from playground.agents.parts.states import QState
from playground.agents.pseudocode import reads, updates, waits
from playground.agents.records import NO_UPDATE, StateMap, Transition, Update
from playground.approximation import models
from playground.core.arrays import Bools, Floats, Ints, available, constant
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.core.tasks import raise_if_cancelled
from playground.core.wording import counted, number
from playground.worlds.world import World

MODELS = ("linear", "network", "tree", "neighbours")
LINEAR, NETWORK, TREE, NEIGHBOURS = range(4)
MODEL = Parameter(
    "model", "Model", "tree", "What is fitted to the targets", choices=MODELS, live=False
)
SWEEPS = (5, 1, 5, 5)  # the most in one fit, for each model


class Fitted(NamedTuple):
    """The stored steps of fitted Q iteration, and what its next fit starts from."""

    model: int
    initial_q: float
    replay_buffer: replay_buffer.ReplayBuffer
    visited: Bools
    targets: Floats  # per state and action: its latest target, or the initial Q if it is untried
    inputs: Floats  # per state and action: the position, what is carried, and which action it is
    layers: tuple[Floats, ...]  # the network's
    report: Floats  # of the last fit: rows, sweeps, and the error before and after


@kernel
def learn(agent: QState[Fitted], step: Transition, rng: Generator) -> Update:
    """Store the step. The learning happens in `fit`, between episodes."""
    buffer = agent.extra.replay_buffer
    replay_buffer.store(buffer, replay_buffer.new_slot(buffer), step)
    return NO_UPDATE


def fit(agent: QState[Fitted]) -> None:
    """Fit the model to the targets of all stored steps, a few times over.

    `agent.q` gets the model's predictions, so the model itself need not be kept.
    """
    own, q = agent.extra, agent.q
    if not own.replay_buffer.added[0]:  # it has just been moved into a resized grid
        return
    exists = available(agent.action_counts)
    rows, targets = td_targets(agent, exists)
    before = models.rms(q.flat[rows] - targets)
    sweeps = 0
    while sweeps < SWEEPS[own.model] and not np.allclose(q.flat[rows], targets, 1e-9, 1e-9):
        raise_if_cancelled()
        q[:] = np.where(exists, _predictions(own, rows, targets).reshape(q.shape), 0.0)
        _, targets = td_targets(agent, exists)
        sweeps += 1
    own.report[:] = len(rows), sweeps, before, models.rms(q.flat[rows] - targets)


def td_targets(agent: QState[Fitted], exists: Bools) -> tuple[Ints, Floats]:
    """Return each action of each visited state, and the mean of its r + gamma max Q(s', .)."""
    own, buffer = agent.extra, agent.extra.replay_buffer
    width = agent.q.shape[1]
    kept = slice(buffer.added[0])
    best = agent.q.max(axis=1, where=exists, initial=-np.inf)
    best[agent.action_counts == 0] = 0.0  # after an edit, a stored step may lead into a wall
    future = np.where(buffer.terminated[kept], 0.0, best[buffer.next_states[kept]])
    pairs = buffer.states[kept] * width + buffer.actions[kept]
    stored, means = models.mean_targets(pairs, buffer.rewards[kept] + agent.gamma * future)
    own.targets[stored] = means
    own.visited[stored // width] = True
    # Untried actions are rows too, or their neighbours' bad news would put an end to exploring.
    rows = np.flatnonzero(exists & own.visited[:, None])
    return rows, own.targets[rows]


def _predictions(own: Fitted, rows: Ints, targets: Floats) -> Floats:
    if own.model == LINEAR:
        return own.initial_q + models.fit_one_hot(len(own.inputs), rows, targets - own.initial_q)
    if own.model == NETWORK:
        return models.fit_network(own.inputs, rows, targets, own.layers)
    if own.model == TREE:
        return models.fit_tree(own.inputs, rows, targets)
    return models.fit_neighbours(own.inputs, rows, targets)


def init_extra(world: World, settings: Settings) -> Fitted:
    states, width = world.q_shape
    model = MODELS.index(settings["model"])
    if model == LINEAR:
        inputs = np.zeros((states * width, 0))
    elif world.plane is None:
        raise PlaygroundError(
            f"model {MODELS[model]} needs states with a position in a plane; here use model linear"
        )
    else:
        places = np.hstack([models.positions(world.points, world.plane), world.carried])
        # Scaled so that any state is a nearer neighbour than another action is.
        inputs = np.hstack([places.repeat(width, axis=0), np.tile(2 * np.eye(width), (states, 1))])
    size = 2 + world.carried.shape[1] + width
    layers = models.new_network(size, np.random.default_rng(settings["seed"]))
    buffer = replay_buffer.new_buffer(settings["buffer"])
    initial_q = settings["initial_q"]
    visited = np.zeros(states, np.bool_)
    targets = np.full(states * width, initial_q)
    return Fitted(model, initial_q, buffer, visited, targets, constant(inputs), layers, np.zeros(4))


def transfer(old: QState[Fitted], new: QState[Fitted], states: StateMap) -> None:
    states.copy_rows(old.extra.targets.reshape(old.q.shape), new.extra.targets.reshape(new.q.shape))
    new.extra.visited[states.new] = old.extra.visited[states.old]
    if states.unchanged:
        replay_buffer.copy_buffer(old.extra.replay_buffer, new.extra.replay_buffer)
        for source, target in zip(old.extra.layers, new.extra.layers, strict=True):
            target[:] = source


def explain(agent: QState[Fitted], step: Transition, update: Update) -> Explanation:
    rows, sweeps, before, after = agent.extra.report.round(9)
    if not rows:
        return Explanation("Steps are only stored for now. The first fit follows this episode.")
    if not sweeps:
        return Explanation(f"All {rows:,.0f} rows already met their targets, so no fit was needed.")
    return Explanation(
        f"The last fit made {counted(int(sweeps), 'sweep')} over {rows:,.0f} rows "
        f"(states × actions). Their TD error went from {number(before)} to {number(after)}."
    )


AGENT = q_agent(
    name="fitted-q",
    title="Fitted Q",
    summary="Stores its steps, and between episodes fits a model to all their targets at once.",
    rule="fit {Q(s,a)} to r + γ <max_a′ Q(s′,a′)> over all stored steps",
    pseudocode=lambda settings: [
        waits("store the step; between episodes, in a few sweeps:"),
        reads("  each stored target = r + γ max_a′ Q(s′,a′)"),
        updates(f"  fit Q to them, with the model “{settings['model']}”"),
    ],
    learn=learn,
    parameters=(MODEL, *STRATEGIC, replace(replay_buffer.BUFFER, default=50_000)),
    init_extra=init_extra,
    explain=explain,
    defaults=lambda world, chosen: {} if world.plane else {"model": "linear"},
    transfer=transfer,
    is_sound=lambda agent, time: replay_buffer.buffer_fits(agent.extra.replay_buffer, agent.q),
    fit=fit,
)
