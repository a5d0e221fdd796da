"""Prioritized sweeping: make the largest updates first (Sutton and Barto, section 8.4).

Each update's target is the mean over all the outcomes that the action has had, so that it is
right where moves slip too.
"""

import heapq
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.agent import ActionTable, Explanation, Mark
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.replay_buffer import PLANNING_STEPS
from playground.agents.parts.settings import ALPHA, STRATEGIC
from playground.agents.parts.states import QState
from playground.agents.parts.updates import target_value
from playground.agents.planning.dyna_q import UPDATES, keep_values
from playground.agents.pseudocode import Line, Phase, reads, toward, updates
from playground.agents.records import NO_UPDATE, NONE, StateMap, Target, Transition, Update
from playground.core.arrays import Floats
from playground.core.parameters import Parameter
from playground.core.wording import counted

THETA = Parameter(
    "theta",
    "Threshold",
    0.0001,
    "An action joins the queue if its value is further than this from its target",
    high=1e9,
    symbol="θ",
    step=0,
)
MOST_MARKED = 12

Pair = tuple[int, int]  # a state and an action
# How often an action was tried, the sum of its rewards, and how often each state followed it.
Outcomes = tuple[float, float, dict[int, float]]


@dataclass
class Sweeping:
    """The model, and the queue of actions whose values are out of date."""

    planning_steps: int
    theta: float
    model: dict[Pair, Outcomes] = field(default_factory=dict)
    predecessors: dict[int, tuple[Pair, ...]] = field(default_factory=dict)
    queue: dict[Pair, float] = field(default_factory=dict)  # with their priorities
    update_count: int = 0
    latest_count: int = 0  # of the updates that the latest step made

    def __deepcopy__(self, copies: dict[int, Any]) -> "Sweeping":
        """Return a checkpoint quickly. It shares the entries, which are only ever replaced."""
        tables: dict[str, Any] = {k: v for k, v in vars(self).items() if isinstance(v, dict)}
        copies |= {id(table): dict(table) for table in tables.values()}
        return replace(self, **{name: copies[id(table)] for name, table in tables.items()})


def learn(agent: QState[Sweeping], step: Transition, rng: Generator) -> Update:
    """Add the step to the model, and update the actions that are furthest from their targets."""
    own, q, made = agent.extra, agent.q, list[Update]()
    observe(own, step)
    enqueue(agent, (int(step.state), int(step.action)))
    while own.queue and len(made) < own.planning_steps:
        pair = max(own.queue, key=own.queue.__getitem__)
        del own.queue[pair]
        old, target = float(q[pair]), target_of(agent, pair)
        q[pair] = old + agent.alpha * (target_value(target) - old)
        made.append(Update(*pair, target, old, agent.alpha, float(q[pair])))
        for predecessor in own.predecessors.get(pair[0], ()):
            enqueue(agent, predecessor)
    own.update_count, own.latest_count = own.update_count + len(made), len(made)
    return made[0] if made else NO_UPDATE


def observe(own: Sweeping, step: Transition) -> None:
    """Add a real step to the model."""
    pair, after = (int(step.state), int(step.action)), int(step.next_state)
    tries, rewards, successors = own.model.get(pair, (0.0, 0.0, {}))
    if not step.terminated:
        if after not in successors:
            own.predecessors[after] = (*own.predecessors.get(after, ()), pair)
        successors = successors | {after: successors.get(after, 0.0) + 1}
    own.model[pair] = tries + 1, rewards + float(step.reward), successors


def enqueue(agent: QState[Sweeping], pair: Pair) -> None:
    """Queue an action by how far its value is from its target, if that is over theta."""
    priority = float(abs(target_value(target_of(agent, pair)) - agent.q[pair]))
    if priority > agent.extra.theta:
        agent.extra.queue[pair] = priority
    else:
        agent.extra.queue.pop(pair, None)


def target_of(agent: QState[Sweeping], pair: Pair) -> Target:
    """Return an action's target by the model. With several outcomes, only its total is given."""
    tries, rewards, successors = agent.extra.model[pair]
    future = 0.0
    for after, count in successors.items():
        values = agent.q[after].tolist()[: agent.action_counts[after] or None]  # 0 in a new wall
        best = max(values)
        if count == tries:
            return Target(rewards / tries, agent.gamma, best, after, values.index(best))
        future += count / tries * best
    return Target(rewards / tries + agent.gamma * future, 0.0, 0.0)


def transfer(old: QState[Sweeping], new: QState[Sweeping], states: StateMap) -> None:
    """Keep the model in an edited level. An action's past counts as one try, so it soon fades."""
    new.extra.update_count = old.extra.update_count
    if states.unchanged:
        new.extra.predecessors, new.extra.queue = old.extra.predecessors, old.extra.queue
        for pair, (tries, rewards, successors) in old.extra.model.items():
            shares = {after: count / tries for after, count in successors.items()}
            new.extra.model[pair] = 1.0, rewards / tries, shares
        keep_values(old, new, [state for state, _ in old.extra.model])


def priorities(agent: QState[Sweeping]) -> Floats:
    """Return each action's priority, or 0 if it is not in the queue."""
    table = np.zeros(agent.q.shape)
    for pair, priority in agent.extra.queue.items():
        table[pair] = priority
    return table


def explain(agent: QState[Sweeping], step: Transition, update: Update) -> Explanation:
    own = agent.extra
    if update.state == NONE:
        return Explanation("The queue is empty, so there is nothing to update.")
    first = heapq.nlargest(MOST_MARKED, own.queue, key=own.queue.__getitem__)
    marks = [Mark(*pair, label=f"#{place}") for place, pair in enumerate(first, 1)]
    averaged = update.target.state == NONE and own.model[update.state, update.action][2]
    note = "Its target is the mean over its outcomes. " if averaged else ""
    note += f"After {counted(own.latest_count, 'update')}, the queue holds {len(own.queue):,}."
    return Explanation(note, marks[::-1])  # a cell shows its last mark's label


AGENT = q_agent(
    name="prioritized-sweeping",
    title="Prioritized sweeping",
    summary="Plans backwards from each surprise, and makes the largest updates first.",
    rule=td_rule("max_a′ Q(s′,a′)"),
    pseudocode=lambda settings: [
        Line("add it to the model; queue s, a if |δ| > θ", Phase.READ | Phase.WAIT),
        reads(f"up to {settings['planning_steps']} times: s, a = the queue's largest |δ|"),
        updates("  " + toward("Q(s,a)", "the model's target")),
        updates("  queue what leads to s, if its |δ| > θ"),
    ],
    learn=learn,
    parameters=(
        replace(ALPHA, default=1.0),
        *STRATEGIC,
        replace(PLANNING_STEPS, low=1, help="The most updates per real step"),
        THETA,
    ),
    defaults=lambda world, chosen: {},
    keeps_defaults=("alpha",),  # its targets are means already
    compiles=False,
    explain=explain,
    table=ActionTable(
        "Queue", "Each queued action's priority: how far it is from its target", priorities
    ),
    measures=(replace(UPDATES, read=lambda agent: agent.extra.update_count, compiles=False),),
    init_extra=lambda world, settings: Sweeping(settings["planning_steps"], settings["theta"]),
    transfer=transfer,
)
