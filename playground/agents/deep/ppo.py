"""Proximal policy optimisation (Schulman and others, 2017), with generalised advantages (GAE)."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Explanation
from playground.agents.deep import parts
from playground.agents.deep.parts import StoredSteps, gather, mean_of, scheduled_rate, store_step
from playground.agents.parts.exploration import softmax_policy
from playground.agents.parts.settings import GAMMA
from playground.agents.pseudocode import Line, reads, updates, waits
from playground.agents.records import NO_UPDATE, NONE, StateMap, Target, Transition, Update
from playground.agents.tabular.sarsa_lambda import LAMBDA
from playground.approximation.encoder import (
    INPUTS,
    Encoder,
    best_output,
    encode,
    first_highest,
    new_encoder,
    output_at,
    output_table,
    outputs_at,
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
from playground.core.arrays import Bools, Floats, Ints, Observation, Singles
from playground.core.kernels import compiled_kernel, kernel, matrix_kernel, precompile
from playground.core.measures import Measure
from playground.core.parameters import Parameter, Settings
from playground.core.wording import counted
from playground.worlds.world import World

LEAST_PROBABILITY = 1e-12  # so that a person's move, which the policy may rule out, has a ratio
LOSS, POLICY_LOSS, ENTROPY, CLIPPED = range(4)  # places in `PpoState.means`


class Estimates(NamedTuple):
    """The estimates for each step of a rollout, which are made before its first epoch."""

    values: Floats  # V(s)
    returns: Floats  # V(s) plus the GAE, which is the critic's target
    advantages: Floats  # the GAE, scaled to a mean of 0 and a deviation of 1 over the rollout
    probabilities: Floats  # of the action that was taken


class PpoBatch(NamedTuple):
    """The steps of the last epoch's last batch, and each one's operands."""

    samples: StoredSteps  # `samples.steps.added` counts them, and is 0 before the first update
    slots: Ints  # their places in the rollout, and so in its `Estimates`
    probabilities: Floats  # of their actions, when this batch came up
    ratios: Floats  # of those to the probabilities with which the actions were taken
    clipped: Bools  # the clip left the sample with no gradient
    clip_used: Floats  # one number
    rollout_states: Ints  # of the whole rollout that it came from


class PpoState(NamedTuple):
    """The networks, the rollout and the settings of PPO."""

    encoder: Encoder
    actor: Network  # its outputs are preferences, whose softmax is the policy
    critic: Network
    previous_actor: Network  # as they were before the latest rollout's epochs
    previous_critic: Network
    actor_adam: Adam
    critic_adam: Adam
    stored: StoredSteps  # the rollout, which the next one overwrites step by step
    estimates: Estimates
    last_batch: PpoBatch
    means: Floats  # over all epochs of the latest rollout
    clock: Ints  # one number: the steps so far
    gamma: float
    lambda_: float
    clip: float  # infinite if it is off
    entropy: float
    epochs: int
    learning_rate: float
    schedule: int


@kernel
def act(agent: PpoState, state: int, observation: Observation, rng: Generator) -> tuple[int, bool]:
    """Draw an action from the actor's policy."""
    return draw_action(agent.actor, agent.encoder, state, observation, rng.random()), False


@compiled_kernel
def draw_action(
    actor: Network, encoder: Encoder, state: int, observation: Observation, uniform: float
) -> int:
    """Return the action that a random number from 0 to 1 picks from the policy."""
    count = encoder.action_counts[state]
    policy = np.empty(count)
    softmax(outputs_at(actor, encoder, state, observation), count, policy)
    for action in range(count - 1):
        uniform -= policy[action]
        if uniform < 0:
            return action
    return int(count - 1)


@kernel
def learn(agent: PpoState, step: Transition, rng: Generator) -> Update:
    """Store the step, and learn from the rollout once it is full."""
    store_step(agent.stored, step)
    agent.clock[0] += 1
    if agent.stored.steps.added[0] % len(agent.stored.times):
        return NO_UPDATE
    return learn_from_rollout(agent, rng)


@compiled_kernel
def learn_from_rollout(agent: PpoState, rng: Generator) -> Update:
    """Go over the rollout a few times, in shuffled batches."""
    copy_weights(agent.actor, agent.previous_actor)
    copy_weights(agent.critic, agent.previous_critic)
    estimate(agent)
    order, size = np.arange(len(agent.stored.times)), len(agent.last_batch.slots)
    agent.means[:] = 0
    agent.last_batch.clip_used[0] = agent.clip
    for _ in range(agent.epochs):
        shuffle(order, rng)
        for first in range(0, len(order), size):
            learn_from_batch(agent, order[first : first + size])
    for k in range(len(agent.means)):
        agent.means[k] /= agent.epochs * len(order)
    return first_sample(agent)


@matrix_kernel
def estimate(agent: PpoState) -> None:
    """Work out each step's value, advantage and probability, with the networks that took it."""
    stored, steps, estimates = agent.stored, agent.stored.steps, agent.estimates
    inputs = encode(agent.encoder, steps.states, stored.observations)
    next_inputs = encode(agent.encoder, steps.next_states, stored.next_observations)
    values, next_values = predict(agent.critic, inputs), predict(agent.critic, next_inputs)
    advantages = estimates.advantages
    gae(stored, values, next_values, agent.gamma, agent.lambda_, advantages)
    preferences = predict(agent.actor, inputs)
    policy = np.zeros(preferences.shape[1])
    for t in range(len(advantages)):
        softmax(preferences[t], agent.encoder.action_counts[steps.states[t]], policy)
        estimates.probabilities[t] = max(policy[steps.actions[t]], LEAST_PROBABILITY)
        agent.last_batch.rollout_states[t] = steps.states[t]
        estimates.values[t] = values[t, 0]
        estimates.returns[t] = values[t, 0] + advantages[t]
    standardise(advantages)


@kernel
def gae(
    stored: StoredSteps,
    values: Singles,
    next_values: Singles,
    gamma: float,
    lambda_: float,
    advantages: Floats,
) -> None:
    """Set each step's advantage: its TD error, plus γλ times the next advantage in its episode.

    A cut by the step limit is no ending, so its TD error bootstraps.
    """
    later = 0.0
    for t in range(len(advantages) - 1, -1, -1):
        future = 0.0 if stored.steps.terminated[t] else next_values[t, 0]
        td_error = stored.steps.rewards[t] + gamma * future - values[t, 0]
        advantages[t] = td_error + gamma * lambda_ * later
        later = advantages[t] if stored.times[t] > 0 else 0.0


@matrix_kernel
def learn_from_batch(agent: PpoState, slots: Ints) -> None:
    """Take one step of Adam on the actor's loss, and one on the critic's."""
    batch, rate = agent.last_batch, scheduled_rate(agent)
    for k in range(len(slots)):
        batch.slots[k] = slots[k]
    gather(agent.stored, slots, batch.samples)
    inputs = encode(
        agent.encoder, batch.samples.steps.states[: len(slots)], batch.samples.observations
    )

    activations = forward(agent.actor, inputs)
    gradient = backward(agent.actor, activations, actor_slopes(agent, activations[-1]))
    adam_step(agent.actor, agent.actor_adam, gradient, rate)

    activations = forward(agent.critic, inputs)
    gradient = backward(agent.critic, activations, critic_slopes(agent, activations[-1]))
    adam_step(agent.critic, agent.critic_adam, gradient, rate)


@kernel
def clipped_objective(ratio: float, advantage: float, clip: float) -> tuple[float, bool]:
    """Return min(ratio x A, clipped ratio x A), and whether the clipped one is the lower."""
    limited = min(max(ratio, 1 - clip), 1 + clip) * advantage
    return min(ratio * advantage, limited), limited < ratio * advantage


@matrix_kernel
def actor_slopes(agent: PpoState, preferences: Singles) -> Singles:
    """Return the derivatives of the batch's mean of -(clipped objective + entropy bonus)."""
    batch, steps, size = agent.last_batch, agent.last_batch.samples.steps, len(preferences)
    slopes = np.zeros(preferences.shape, preferences.dtype)
    policy = np.zeros(preferences.shape[1])
    bonus = agent.entropy * max(parts.exploration_left(agent), parts.LAST_RATE)
    for k in range(size):
        count, taken = agent.encoder.action_counts[steps.states[k]], steps.actions[k]
        log_total = softmax(preferences[k], count, policy)
        advantage = agent.estimates.advantages[batch.slots[k]]
        ratio = policy[taken] / agent.estimates.probabilities[batch.slots[k]]
        objective, clipped = clipped_objective(ratio, advantage, agent.clip)
        entropy = 0.0
        for action in range(count):
            entropy -= policy[action] * (preferences[k, action] - log_total)
        push = 0.0 if clipped else ratio * advantage
        for action in range(count):
            of_objective = push * ((action == taken) - policy[action])
            of_entropy = -policy[action] * (preferences[k, action] - log_total + entropy)
            slopes[k, action] = -(of_objective + bonus * of_entropy) / size
        batch.probabilities[k], batch.ratios[k], batch.clipped[k] = policy[taken], ratio, clipped
        agent.means[POLICY_LOSS] -= objective
        agent.means[ENTROPY] += entropy
        agent.means[CLIPPED] += clipped
    return slopes


@matrix_kernel
def critic_slopes(agent: PpoState, values: Singles) -> Singles:
    """Return the derivatives of the batch's mean of (V(s) - return)²."""
    slopes = np.zeros(values.shape, values.dtype)
    for k in range(len(values)):
        error = values[k, 0] - agent.estimates.returns[agent.last_batch.slots[k]]
        slopes[k, 0] = 2 * error / len(values)
        agent.means[LOSS] += error * error
    return slopes


@kernel
def softmax(preferences: Singles, count: int, policy: Floats) -> float:
    """Set the probabilities of the actions that exist, and return ln of the sum of exponentials."""
    top, total = np.float64(preferences[first_highest(preferences, count)]), 0.0
    for action in range(count):
        policy[action] = math.exp(preferences[action] - top)
        total += policy[action]
    for action in range(count):
        policy[action] /= total
    return float(top + math.log(total))


@kernel
def standardise(numbers: Floats) -> None:
    """Shift and scale numbers to a mean of 0 and a standard deviation of 1."""
    mean, variance = mean_of(numbers, len(numbers)), 0.0
    for k in range(len(numbers)):
        variance += (numbers[k] - mean) ** 2 / len(numbers)
    for k in range(len(numbers)):
        numbers[k] = (numbers[k] - mean) / (math.sqrt(variance) + 1e-8)


@kernel
def shuffle(order: Ints, rng: Generator) -> None:
    """Shuffle in place, by Fisher and Yates's method."""
    for k in range(len(order) - 1, 0, -1):
        other = int(rng.random() * (k + 1))
        order[k], order[other] = order[other], order[k]


@matrix_kernel
def first_sample(agent: PpoState) -> Update:
    """Return how the critic's value of the last batch's first sample has moved over the epochs."""
    samples, slot = agent.last_batch.samples, agent.last_batch.slots[0]
    inputs = encode(agent.encoder, samples.steps.states[:1], samples.observations)
    old, new = agent.estimates.values[slot], np.float64(predict(agent.critic, inputs)[0, 0])
    target = Target(agent.estimates.returns[slot], 0.0, 0.0, NONE, NONE, 1.0)
    return Update(samples.steps.states[0], NONE, target, old, math.nan, new)


@kernel
def greedy_action(agent: PpoState, state: int, observation: Observation) -> int:
    return best_output(agent.actor, agent.encoder, state, observation)


@kernel
def value(agent: PpoState, state: int, observation: Observation, action: int) -> float:
    return output_at(agent.critic, agent.encoder, state, observation, 0)


def state_values(agent: PpoState) -> Floats:
    acting = agent.encoder.action_counts > 0
    return np.where(acting, output_table(agent.critic, agent.encoder)[:, 0], 0.0)


def init(world: World, settings: Settings, rng: Generator) -> PpoState:
    encoder, length = new_encoder(world, INPUTS.value_in(settings)), settings["rollout"]
    sizes = parts.layer_sizes(encoder, settings, world.q_shape[1], length)
    actor = new_network(sizes, rng)
    critic = new_network([*sizes[:-1], 1], rng, parts.value_scale(world))
    size = min(settings["batch"], length)
    samples, slots = parts.new_store(size, encoder), np.zeros(size, np.int64)
    operands = np.zeros(size), np.zeros(size), np.zeros(size, bool)
    return PpoState(
        encoder=encoder,
        actor=actor,
        critic=critic,
        previous_actor=copy_of(actor),
        previous_critic=copy_of(critic),
        actor_adam=new_adam(actor),
        critic_adam=new_adam(critic),
        stored=parts.new_store(length, encoder),
        estimates=Estimates(*np.zeros((4, length))),
        last_batch=PpoBatch(samples, slots, *operands, np.zeros(1), np.zeros(length, np.int64)),
        means=np.zeros(4),
        clock=np.zeros(1, np.int64),
        lambda_=settings["lambda"],
        clip=math.inf if settings["clip"] == "off" else settings["clip"],
        **{k: settings[k] for k in ("gamma", "entropy", "epochs", "learning_rate", "schedule")},
    )


def warm_up(agent: PpoState) -> None:
    precompile(draw_action, agent.actor, agent.encoder, 0, tuple(agent.encoder.centre), 0.0)
    precompile(learn_from_rollout, agent, np.random.default_rng())


def transfer(old: PpoState, new: PpoState, states: StateMap) -> None:
    if not parts.can_transfer(old.encoder, new.encoder):
        return
    moved = states if new.encoder.one_hot else None
    parts.transfer_network((old.actor, old.actor_adam), (new.actor, new.actor_adam), moved)
    parts.transfer_network((old.critic, old.critic_adam), (new.critic, new.critic_adam), moved)
    new.previous_actor.weights[:] = new.actor.weights
    new.previous_critic.weights[:] = new.critic.weights
    new.clock[:], new.stored.largest_reward[:] = old.clock, old.stored.largest_reward


def defaults(world: World, chosen: Mapping[str, Any]) -> Settings:
    """Return a large entropy bonus for a table, whose cliffs would teach it to stand still."""
    exploring = {"entropy": 0.5, "lambda": 0.9} if world.finite else {}
    return parts.defaults(world, chosen) | exploring


def explain(agent: PpoState, step: Transition, update: Update) -> Explanation:
    length = len(agent.stored.times)
    if update.state == NONE:
        taken = agent.stored.steps.added[0] % length
        return Explanation(f"The rollout has {taken:,} of its {length:,} steps.")
    return Explanation(f"Both networks learned from {counted(length, 'step')}.")


def blow_up(agent: PpoState, settings: Settings) -> str:
    size = parts.blow_up(agent.estimates.values, agent.stored, agent.critic, settings)
    return size and f"{size} The critic's steps overshoot. Lower the learning rate."


def objective_words(settings: Settings) -> str:
    """Return the actor's objective as a formula."""
    if settings["clip"] == "off":
        return "ρ Â"
    return f"min( ρ Â, clip(ρ, {1 - settings['clip']:g}, {1 + settings['clip']:g}) Â )"


def pseudocode(settings: Settings) -> list[Line]:
    size, epochs = min(settings["batch"], settings["rollout"]), counted(settings["epochs"], "epoch")
    return [
        waits(f"store the step; once there are {settings['rollout']:,}:"),
        reads("  advantage Â = Σ_k (γλ)^k δ_[t+k], standardised"),
        reads(f"  {epochs}, in batches of {size:,}: ρ = π(a|s) / old π(a|s)"),
        updates(
            f"    actor: raise {objective_words(settings)}"
            + ", and entropy" * bool(settings["entropy"])
        ),
        updates("    critic: move V(s) toward the λ-return"),
    ]


def measure(name: str, label: str, place: int, text: str) -> Measure:
    """Return the measure that reads one of the means over the latest rollout's epochs."""

    @kernel
    def read(agent: PpoState) -> float:
        return float(agent.means[place])

    return Measure(name, label, read, text, compiles=True)


AGENT = Agent(
    name="ppo",
    title="PPO",
    summary="Learns a policy network from each rollout a few times over, in clipped steps.",
    init=init,
    act=act,
    learn=learn,
    parameters=(
        replace(parts.LEARNING_RATE, default=0.003),
        Parameter(
            "clip",
            "Clip",
            0.2,
            "How far from 1 a ratio may be pushed, or off",
            0.01,
            step=0,
            words=("off",),
        ),
        Parameter("epochs", "Epochs", 4, "How often each rollout is learned from", 1, 50, step=1),
        Parameter(
            "entropy", "Entropy bonus", 0.1, "Rewards a random policy at first", 0, 10, step=0
        ),
        GAMMA,
        replace(LAMBDA, default=0.95, label="GAE"),
        parts.HIDDEN,
        INPUTS,
        replace(parts.BATCH, default=128),
        replace(
            parts.count("rollout", "Rollout", 512, "Steps between updates", 100_000, False), low=2
        ),
        parts.SCHEDULE,
    ),
    defaults=defaults,
    keeps_defaults=("lambda", "episodes"),
    compiles=True,
    warm_up=warm_up,
    rule=lambda settings: f"raise {objective_words(settings)}",
    choice=lambda settings: "a draw from π(·|s), the actor's softmax",
    pseudocode=pseudocode,
    explain=explain,
    state_values=state_values,
    policy=lambda agent: softmax_policy(
        output_table(agent.actor, agent.encoder), agent.encoder.action_counts
    ),
    value=value,
    greedy_action=greedy_action,
    measures=(
        measure("loss", "Loss", LOSS, "The critic's mean squared error on the last rollout."),
        measure("entropy", "Entropy", ENTROPY, "How random the policy was there: 0 is certain."),
        measure(
            "clipped share", "Clipped share", CLIPPED, "The share of samples that the clip held."
        ),
        measure("policy loss", "Policy loss", POLICY_LOSS, "Minus the mean clipped objective."),
    ),
    blow_up=blow_up,
    divergence=parts.DIVERGENCE,
    transfer=transfer,
    is_sound=lambda agent, time: parts.is_sound(agent, agent.stored, agent.actor_adam),
)
