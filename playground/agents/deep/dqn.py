"""Deep Q-network (Mnih and others, 2015), with double targets (van Hasselt and others, 2016)."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Explanation, Mark
from playground.agents.deep import parts
from playground.agents.deep.parts import StoredSteps, gather, scheduled_rate, store_step
from playground.agents.parts.greedy import epsilon_greedy_policy
from playground.agents.parts.q_agent import CHOICES
from playground.agents.parts.replay_buffer import BUFFER
from playground.agents.parts.settings import EPSILON, GAMMA
from playground.agents.pseudocode import Line, reads, updates, waits
from playground.agents.records import NO_UPDATE, NONE, StateMap, Target, Transition, Update
from playground.approximation.encoder import (
    INPUTS,
    Encoder,
    best_output,
    encode,
    first_highest,
    new_encoder,
    output_at,
    output_table,
)
from playground.approximation.network import (
    Adam,
    Network,
    adam_step,
    backward,
    copy_of,
    copy_weights,
    forward,
    new_adam,
    new_network,
    predict,
)
from playground.core.arrays import Floats, Ints, Observation, Singles, arrays_in, available
from playground.core.kernels import compiled_kernel, kernel, matrix_kernel, precompile
from playground.core.measures import Measure
from playground.core.parameters import Parameter, Settings
from playground.core.wording import counted
from playground.worlds.world import World


class DqnBatch(NamedTuple):
    """The steps that the latest update learned from, and each one's operands."""

    samples: StoredSteps  # `samples.steps.added` counts them, and is 0 before the first update
    slots: Ints  # where they were in the replay buffer
    next_actions: Ints  # at which each future value was read
    futures: Floats  # 0 after an ending
    targets: Floats
    old: Floats  # Q(s,a) before the update
    target_age: Ints  # one number: the steps since the target network was copied, if it was used


class DqnState(NamedTuple):
    """The networks, the stored steps and the settings of DQN."""

    encoder: Encoder
    network: Network
    target: Network
    previous: Network  # as it was before the latest update
    adam: Adam
    replay_buffer: StoredSteps
    last_batch: DqnBatch
    clock: Ints  # one number: the steps so far
    copied_at: Ints  # one number: the step at which the target network was copied
    gamma: float
    epsilon: float
    learning_rate: float
    schedule: int
    train_every: int
    target_every: int
    replay: bool
    target_network: bool
    double: bool


@kernel
def act(agent: DqnState, state: int, observation: Observation, rng: Generator) -> tuple[int, bool]:
    """Take a random action with probability epsilon, and else the one with the highest output."""
    if rng.random() < epsilon_now(agent):
        return int(rng.random() * agent.encoder.action_counts[state]), True
    return best_output(agent.network, agent.encoder, state, observation), False


@kernel
def learn(agent: DqnState, step: Transition, rng: Generator) -> Update:
    """Store the step. Every few steps learn from a batch, and less often copy the network."""
    store_step(agent.replay_buffer, step)
    agent.clock[0] += 1
    update = NO_UPDATE
    if agent.clock[0] % agent.train_every == 0:
        update = learn_from_batch(agent, rng)
    if agent.clock[0] - agent.copied_at[0] >= agent.target_every:
        copy_weights(agent.network, agent.target)
        agent.copied_at[0] = agent.clock[0]
    return update


@compiled_kernel
def learn_from_batch(agent: DqnState, rng: Generator) -> Update:
    """Take one step of Adam on the mean squared TD error of a batch."""
    batch, samples = agent.last_batch, agent.last_batch.samples
    size = draw_batch(agent, rng)
    set_targets(agent, size)
    inputs = encode(agent.encoder, samples.steps.states[:size], samples.observations)
    activations = forward(agent.network, inputs)
    slopes = loss_slopes(batch, activations[-1])
    gradient = backward(agent.network, activations, slopes)
    copy_weights(agent.network, agent.previous)
    adam_step(agent.network, agent.adam, gradient, scheduled_rate(agent))
    return first_sample(agent, predict(agent.network, inputs[:1]))


@kernel
def draw_batch(agent: DqnState, rng: Generator) -> int:
    """Fill the batch with random stored steps, or without replay the newest. Return how many."""
    stored, slots = agent.replay_buffer, agent.last_batch.slots
    added = stored.steps.added[0]
    kept = min(added, len(stored.times))
    size = len(slots) if agent.replay else min(len(slots), agent.train_every, kept)
    for k in range(size):
        slots[k] = int(rng.random() * kept) if agent.replay else (added - 1 - k) % kept
    gather(stored, slots[:size], agent.last_batch.samples)
    return int(size)


@matrix_kernel
def set_targets(agent: DqnState, size: int) -> None:
    """Work out each sample's target. A cut by the step limit is no ending, so it bootstraps."""
    batch, steps = agent.last_batch, agent.last_batch.samples.steps
    inputs = encode(agent.encoder, steps.next_states[:size], batch.samples.next_observations)
    next_q = predict(agent.target if agent.target_network else agent.network, inputs)
    # With double targets, the learning network picks the action that the target network values.
    picking = predict(agent.network, inputs) if agent.double and agent.target_network else next_q
    for k in range(size):
        best = first_highest(picking[k], agent.encoder.action_counts[steps.next_states[k]])
        batch.next_actions[k] = best
        batch.futures[k] = 0.0 if steps.terminated[k] else next_q[k, best]
        batch.targets[k] = steps.rewards[k] + agent.gamma * batch.futures[k]
    batch.target_age[0] = agent.clock[0] - agent.copied_at[0] if agent.target_network else NONE


@matrix_kernel
def loss_slopes(batch: DqnBatch, q: Singles) -> Singles:
    """Return the derivatives of the mean of (Q(s,a) - target)² with respect to the outputs."""
    slopes = np.zeros(q.shape, q.dtype)
    for k in range(len(q)):
        action = batch.samples.steps.actions[k]
        batch.old[k] = q[k, action]
        slopes[k, action] = 2 * (batch.old[k] - batch.targets[k]) / len(q)
    return slopes


@kernel
def first_sample(agent: DqnState, new_q: Singles) -> Update:
    """Return the update of the batch's first sample. No step size says how far its value moved."""
    batch, steps = agent.last_batch, agent.last_batch.samples.steps
    next_state = NONE if steps.terminated[0] else steps.next_states[0]
    future, action = batch.futures[0], steps.actions[0]
    target = Target(steps.rewards[0], agent.gamma, future, next_state, batch.next_actions[0], 1.0)
    return Update(
        steps.states[0], action, target, batch.old[0], math.nan, np.float64(new_q[0, action])
    )


@kernel
def epsilon_now(agent: DqnState) -> float:
    """Return ε, which falls from 1 to its setting over the first half of the schedule."""
    return agent.epsilon + (1 - agent.epsilon) * parts.exploration_left(agent)


@kernel
def greedy_action(agent: DqnState, state: int, observation: Observation) -> int:
    return best_output(agent.network, agent.encoder, state, observation)


@kernel
def value(agent: DqnState, state: int, observation: Observation, action: int) -> float:
    return output_at(agent.network, agent.encoder, state, observation, action)


@kernel
def loss(agent: DqnState) -> float:
    """Return the mean squared TD error of the last batch."""
    batch, size, total = agent.last_batch, agent.last_batch.samples.steps.added[0], 0.0
    for k in range(size):
        total += (float(batch.targets[k]) - float(batch.old[k])) ** 2 / size
    return total


@kernel
def mean_q(agent: DqnState) -> float:
    """Return the mean Q(s,a) of the last batch, before its update."""
    return parts.mean_of(agent.last_batch.old, agent.last_batch.samples.steps.added[0])


def action_values(agent: DqnState) -> Floats:
    exists = available(agent.encoder.action_counts)
    return np.where(exists, output_table(agent.network, agent.encoder), 0.0)


def init(world: World, settings: Settings, rng: Generator) -> DqnState:
    encoder, size = new_encoder(world, INPUTS.value_in(settings)), settings["batch"]
    sizes = parts.layer_sizes(encoder, settings, world.q_shape[1], size)
    network = new_network(sizes, rng, parts.value_scale(world))
    slots, next_actions = np.zeros((2, size), np.int64)
    futures, targets, old = np.zeros((3, size))
    clock, copied_at, age = np.zeros((3, 1), np.int64)
    samples = parts.new_store(size, encoder)
    chosen = parts.as_numbers(settings)
    return DqnState(
        encoder=encoder,
        network=network,
        target=copy_of(network),
        previous=copy_of(network),
        adam=new_adam(network),
        replay_buffer=parts.new_store(settings["buffer"], encoder),
        last_batch=DqnBatch(samples, slots, next_actions, futures, targets, old, age),
        clock=clock,
        copied_at=copied_at,
        **{k: chosen[k] for k in ("gamma", "epsilon", "learning_rate", "schedule", "train_every")},
        **{k: chosen[k] for k in ("target_every", "replay", "target_network", "double")},
    )


def warm_up(agent: DqnState) -> None:
    precompile(best_output, agent.network, agent.encoder, 0, tuple(agent.encoder.centre))
    precompile(learn_from_batch, agent, np.random.default_rng())


def transfer(old: DqnState, new: DqnState, states: StateMap) -> None:
    if not parts.can_transfer(old.encoder, new.encoder):
        return
    moved = states if new.encoder.one_hot else None
    parts.transfer_network((old.network, old.adam), (new.network, new.adam), moved)
    new.target.weights[:] = new.previous.weights[:] = new.network.weights
    new.clock[:] = new.copied_at[:] = old.clock
    new.replay_buffer.largest_reward[:] = old.replay_buffer.largest_reward
    if states.unchanged:
        before, after = arrays_in(old.replay_buffer), arrays_in(new.replay_buffer)
        for source, target in zip(before, after, strict=True):
            target[:] = source


def explain(agent: DqnState, step: Transition, update: Update) -> Explanation:
    if update.state == NONE:
        wait = agent.train_every - agent.clock[0] % agent.train_every
        return Explanation(f"The step is stored. The next update is {counted(wait, 'step')} away.")
    steps = agent.last_batch.samples.steps
    size = steps.added[0]
    marks = map(Mark, steps.states[:size].tolist(), steps.actions[:size].tolist())
    return Explanation(f"The batch had {counted(size, 'step')}.", list(marks))


def blow_up(agent: DqnState, settings: Settings) -> str:
    values = agent.last_batch.old[: agent.last_batch.samples.steps.added[0]]
    if not (size := parts.blow_up(values, agent.replay_buffer, agent.network, settings)):
        return ""
    remedy = "Lower" if agent.target_network else "Turn the target network on, or lower"
    return f"{size} Errors grow through the targets. {remedy} the learning rate."


def future_words(settings: Settings) -> str:
    """Return the future value in a target. Q′ is the target network."""
    if settings["target_network"] == "off":
        return "max_a′ Q(s′,a′)"
    return "Q′(s′, argmax Q(s′,·))" if settings["double"] == "on" else "max_a′ Q′(s′,a′)"


def pseudocode(settings: Settings) -> list[Line]:
    every, size = settings["train_every"], settings["batch"]
    newest = f"take the newest {min(size, every, settings['buffer']):,}"
    batch = f"draw {size:,} at random" if settings["replay"] == "on" else newest
    copy = Line(
        f"every {counted(settings['target_every'], 'step')}, copy Q to the target network Q′"
    )
    return [
        waits(f"store the step; every {counted(every, 'step')}, {batch}:"),
        reads(f"  target = r + γ {future_words(settings)}, or r at an ending"),
        updates("  move the weights so that each Q(s,a) nears its target"),
        *([copy] if settings["target_network"] == "on" else []),
    ]


def switch(name: str, label: str, text: str) -> Parameter:
    """Return a parameter that is on or off, and is on at first."""
    return Parameter(name, label, "on", text, choices=("on", "off"))


AGENT = Agent(
    name="dqn",
    title="DQN",
    summary="Q-learning with a neural network, steadied by replay and a target network.",
    init=init,
    act=act,
    learn=learn,
    parameters=(
        parts.LEARNING_RATE,
        switch("replay", "Replay", "Learn from random stored steps, and not only the newest"),
        switch("target_network", "Target network", "Read future values from an older copy"),
        switch("double", "Double", "The network picks the next action, and its copy values it"),
        GAMMA,
        replace(
            EPSILON, default=0.05, help="The chance of a random action, once it has fallen from 1"
        ),
        parts.HIDDEN,
        INPUTS,
        parts.BATCH,
        replace(BUFFER, default=10_000),
        parts.count("train_every", "Train every", 4, "Steps between updates", 10**6, True),
        parts.count(
            "target_every",
            "Copy every",
            200,
            "Steps between copies to the target network",
            10**9,
            True,
        ),
        parts.SCHEDULE,
    ),
    defaults=parts.defaults,
    keeps_defaults=("epsilon", "episodes"),
    tune=parts.tune,
    compiles=True,
    warm_up=warm_up,
    rule=lambda settings: f"move {{Q(s,a)}} toward r + γ <{future_words(settings)}>",
    choice=lambda settings: CHOICES["epsilon-greedy"],
    pseudocode=pseudocode,
    explain=explain,
    action_values=action_values,
    policy=lambda agent: epsilon_greedy_policy(
        action_values(agent), agent.encoder.action_counts, epsilon_now(agent), False
    ),
    value=value,
    greedy_action=greedy_action,
    epsilon=epsilon_now,
    measures=(
        Measure("loss", "Loss", loss, "The mean squared TD error of the last batch.", True),
        Measure("mean q", "Mean Q", mean_q, "The mean Q(s,a) of the last batch.", True),
        Measure("epsilon", "ε", epsilon_now, "The chance of a random action now.", True),
    ),
    blow_up=blow_up,
    divergence=parts.DIVERGENCE,
    transfer=transfer,
    is_sound=lambda agent, time: parts.is_sound(agent, agent.replay_buffer, agent.adam),
)
