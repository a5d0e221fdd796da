"""Presents the runs of DQN and PPO: their networks, their stored steps and their latest batch."""

import copy
from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np

from playground.agents.agent import Mark
from playground.agents.deep.parts import StoredSteps
from playground.agents.pseudocode import Phase
from playground.agents.records import NONE
from playground.agents.worked_update import WorkedUpdate
from playground.approximation.encoder import output_table, responses_to
from playground.approximation.network import Network
from playground.core.arrays import Floats, Ints, Singles, best_values
from playground.core.wording import counted, number, percent, signed
from playground.presenters import boards, maps, networks
from playground.presenters.data import Board, Card, Light, Pseudocode, Rows
from playground.presenters.diagrams import Dots, LearnedMap, NetworkDiagram, Unit
from playground.presenters.learner import LearnerPresenter
from playground.presenters.predictor import PolicyGradientPresenter
from playground.presenters.roles import Role
from playground.presenters.scales import change_scale, count_scale
from playground.presenters.sums import change_row, clipped_rows, target_rows
from playground.presenters.value_scales import value_scale
from playground.runs.metrics import Metrics
from playground.runs.run import Run

MOST_DOTS = 640  # of each kind, on a map
MOST_STATES = 12_000  # that a network can be run on within a frame


class NetworkPresenter(LearnerPresenter):
    """A presenter of an agent that learns with networks, from batches of stored steps."""

    store_name: str  # what it calls its stored steps, which is also the name of their view
    policy_view: str

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        if run.world.finite:
            self.slow_board = run.world.q_shape[0] > MOST_STATES
            usual = [view for view in self.views if view != boards.VISITS]
            self.views = [boards.NETWORK, *usual, boards.SPREAD, self.store_name, boards.VISITS]
        else:
            self.views = [boards.NETWORK, boards.VALUES, self.policy_view, boards.SPREAD]

    def detached(self) -> "NetworkPresenter":
        twin = copy.copy(self)
        twin.run = self.run.copy()
        return twin

    def board(self, view: str, metrics: Metrics) -> Board:
        with np.errstate(all="ignore"):  # the weights may have diverged
            board = super().board(view, metrics)
        board.lights = []  # they were of the batch's first sample, and the card may show another
        size, steps = self._batch_size, self._batch.steps
        if not size or board.map or view in (boards.VISITS, boards.EXACT, boards.ERROR):
            return board
        if view == boards.SPREAD:
            board.marks = [Mark(state, NONE) for state in np.unique(self._touched()).tolist()]
            return board
        if view == self.store_name:
            board.marks = [*map(Mark, steps.states[:size].tolist(), steps.actions[:size].tolist())]
        board.marks = [*dict.fromkeys(board.marks)]  # a batch holds many steps more than once
        k = self.sample % size
        action = NONE if board.q is None else int(steps.actions[k])
        board.lights = [Light(int(steps.states[k]), action, Role.OLD)]
        return board

    def card(self) -> Card:
        """Return the card of one sample of the latest batch, which stays until the next update."""
        if not self._batch_size:
            return super().card()
        world, samples, k = self.run.world, self._batch, self.sample % self._batch_size
        state, steps = int(samples.steps.states[k]), samples.steps
        place = world.place_name(state, tuple(samples.observations[k].tolist()))
        action = networks.action_name(world.action_label(state, int(steps.actions[k]))[:24])
        ending = ", and ended the episode" if steps.terminated[k] else ""
        sentence = f"In {place}, {action} got {signed(float(steps.rewards[k]))}{ending}."
        with np.errstate(all="ignore"):
            rows, note = self._worked(k)
        card = Card(sentence, "", rows, note, "This update’s batch", sample=(k, self._batch_size))
        if self.run.latest.update.state == NONE:
            note += f" The next update is {counted(self._wait(), 'step')} away."
            return replace(card, title="The last update’s batch", note=note, blanks=rows)
        return card

    @property
    def _agent(self) -> Any:
        return self.run.state.agent

    @property
    def _batch(self) -> StoredSteps:
        samples: StoredSteps = self._agent.last_batch.samples
        return samples

    @property
    def _batch_size(self) -> int:
        return int(self._batch.steps.added[0])

    @abstractmethod
    def _networks(self) -> dict[str, Network]:
        """Return its networks by name. The first one picks the actions, and the last has values."""

    @abstractmethod
    def _previous(self) -> Network:
        """Return the network that has values, as it was before the latest update."""

    @abstractmethod
    def _stored(self) -> tuple[StoredSteps, int]:
        """Return its stored steps, and how many of the first of them are in use."""

    @abstractmethod
    def _wait(self) -> int:
        """Return the number of steps until its next update."""

    @abstractmethod
    def _touched(self) -> Ints:
        """Return the states that the latest update learned from."""

    @abstractmethod
    def _preferences(self, outputs: Singles) -> Floats:
        """Return Q-values or probabilities, given the first network's outputs."""

    @abstractmethod
    def _outputs(self, state: int, outputs: list[Singles]) -> list[dict[int, Unit]]:
        """Return each network's output units, given its outputs in a state."""

    @abstractmethod
    def _worked(self, k: int) -> tuple[Rows, str]:
        """Return the sums of one sample of the batch, and a note on them."""

    def _readings(self, name: str) -> tuple[Floats, Floats]:
        """Return the readings since the first update, before which there was no loss to read."""
        steps, values = super()._readings(name)
        begun = np.logical_or.accumulate(super()._readings("loss")[1] != 0)
        return steps[begun], values[begun]

    def _batch_dots(self) -> list[Dots]:
        observations = self._batch.observations[: min(MOST_DOTS, self._batch_size)]
        return [Dots("batch", observations.astype(float), Role.FUTURE, 5.5)]

    def _values(self, view: str, metrics: Metrics) -> Board:
        if self.map_choice:
            return self._mapped(view)
        if view == boards.SPREAD:
            return replace(self._spread(), arrows=self._values(boards.VALUES, metrics).arrows)
        if view == self.store_name:
            return self._store_board()
        board = super()._values(self.views[1] if view == boards.NETWORK else view, metrics)
        board.tries, board.flashes = None, False  # every update moves every value
        if view == boards.NETWORK:
            world, side = self.run.world, networks.side_for(self._previous())
            states = networks.tile_states(world, self._place()[0], side)
            tile = np.where(states == NONE, NONE, np.arange(states.size).reshape(states.shape))
            responses = self._responses(states.ravel(), world.points[states.ravel()])
            over = "the grid" if world.shape else "the states in order"
            board.network = self._diagram(responses, tile, over)
        return board

    def _responses(self, states: Ints, observations: Floats) -> list[list[Singles]]:
        """Return each network's activations for these states, and then for the agent's own."""
        state, observation = self._place()
        given = np.append(states, state), np.vstack([observations, observation])
        return [responses_to(n, self._agent.encoder, *given) for n in self._networks().values()]

    def _diagram(self, responses: list[list[Singles]], tile: Ints, over: str) -> NetworkDiagram:
        """Return the diagram of its networks, given their responses to a tile's samples."""
        world, encoder, (state, observation) = self.run.world, self._agent.encoder, self._place()
        inputs = networks.input_units(world, encoder, state, observation, self.map_choice)
        outputs = self._outputs(state, [each[-1][-1] for each in responses])
        steady = responses
        if choice := self.map_choice:  # so that the same neurons are shown wherever the agent goes
            _, samples = maps.empty_map(world, choice._replace(follows=False), observation, 8, True)
            steady = self._responses(world.states_at(samples), samples)
        shown = []
        for k, (name, network) in enumerate(self._networks().items()):
            neurons = networks.strongest_neurons(network, [each[:-1] for each in steady[k]])
            shown.append(
                networks.part_shown(
                    name, network, [*inputs], outputs[k], responses[k], tile, neurons
                )
            )
        note = f"Each tile is one neuron, over {over}"
        return NetworkDiagram([*inputs.values()], encoder.size, shown, note, bool(choice))

    def _mapped(self, view: str) -> Board:
        """Return a view of a world with no table, by running the networks over its map."""
        assert self.map_choice
        world, side = self.run.world, networks.side_for(self._previous())
        shown, samples = maps.empty_map(world, self.map_choice, self._place()[1], side, True)
        states = world.states_at(samples)
        responses = self._responses(states, samples)
        values = _highest(responses[-1][-1][:-1])
        shown = replace(
            self._with_dots(shown),
            preferences=self._preferences(responses[0][-1][:-1]),
            stochastic=self.run.agent.learns == "policy",
        )
        if view == boards.SPREAD:
            values -= _highest(
                responses_to(self._previous(), self._agent.encoder, states, samples)[-1]
            )
            return Board(values, None, change_scale(values), map=replace(shown, title=maps.MOVED))
        scale = value_scale(world, self.run.settings["gamma"])
        board = Board(None if view == self.policy_view else values, None, scale, map=shown)
        if view == boards.NETWORK:
            tile = np.arange(side * side).reshape(side, side)[::-1]
            board.network = self._diagram(responses, tile, "the map")
        return board

    def _with_dots(self, shown: LearnedMap) -> LearnedMap:
        stored, count = self._stored()
        some = stored.observations[: count : 1 << (count // MOST_DOTS).bit_length()]
        dots = [Dots(self.store_name.lower(), some.astype(float), Role.MUTED, 2.5)]
        if not self._batch_size:
            return replace(shown, dots=dots)
        k = self.sample % self._batch_size
        sample = tuple(self._batch.observations[k].tolist())
        return replace(shown, dots=[*dots, *self._batch_dots()], sample=sample, sample_number=k + 1)

    def _spread(self) -> Board:
        """Return a board of how far the latest update moved the value of every state."""
        counts, encoder = self.run.world.action_counts, self._agent.encoder
        now, before = (
            best_values(table := output_table(network, encoder), np.minimum(counts, table.shape[1]))
            for network in ([*self._networks().values()][-1], self._previous())
        )
        moved = np.where(counts > 0, now - before, 0.0)
        if not self._batch_size:
            return Board(moved, caption="There has been no update yet")
        untouched = counts > 0
        untouched[self._touched()] = False
        caption = "How far the last update moved each value. It learned from "
        if untouched.any():
            mean = number(float(np.abs(moved[untouched]).mean()), 4)
            others = counted(int(untouched.sum()), "other")
            caption += f"the marked states, and moved {others} by {mean} on average"
        else:
            caption += "every state"
        return Board(moved, None, change_scale(moved), caption=caption)

    def _store_board(self) -> Board:
        stored, count = self._stored()
        counts = np.zeros(self.run.world.q_shape, np.int64)
        np.add.at(counts, (stored.steps.states[:count], stored.steps.actions[:count]), 1)
        totals = counts.sum(axis=1)
        caption = f"The {counted(count, 'step')} in the {self.store_name.lower()}"
        caption += ". The last batch’s steps are marked" * bool(self._batch_size)
        return Board(totals, counts, count_scale(totals), caption=caption)  # type: ignore[arg-type]


class DqnPresenter(NetworkPresenter):
    """A presenter of DQN, whose card works out the target of one stored step."""

    store_name, policy_view = "Replay buffer", boards.ACTIONS

    def pseudocode(self) -> Pseudocode:
        """Return the algorithm, with its last line lit in a step that copied the network."""
        code, agent = super().pseudocode(), self._agent
        if not (agent.target_network and agent.copied_at[0] == agent.clock[0]):
            return code
        copying = code.lines[-1]._replace(phase=Phase.UPDATE | Phase.WAIT)
        return code._replace(lines=[*code.lines[:-1], copying])

    def _networks(self) -> dict[str, Network]:
        return {"": self._agent.network}

    def _previous(self) -> Network:
        previous: Network = self._agent.previous
        return previous

    def _stored(self) -> tuple[StoredSteps, int]:
        stored = self._agent.replay_buffer
        return stored, int(min(stored.steps.added[0], len(stored.times)))

    def _wait(self) -> int:
        return int(-self._agent.clock[0] % self._agent.train_every or self._agent.train_every)

    def _touched(self) -> Ints:
        return self._batch.steps.states[: self._batch_size]

    def _preferences(self, outputs: Singles) -> Floats:
        return outputs.astype(float)

    def _outputs(self, state: int, outputs: list[Singles]) -> list[dict[int, Unit]]:
        names = self.run.world.action_names(state)
        q = outputs[0][: len(names)].astype(float)
        return [networks.output_units(names, q, [*map(networks.short, q)])]

    def _worked(self, k: int) -> tuple[Rows, str]:
        agent, batch, steps = self._agent, self._agent.last_batch, self._batch.steps
        reward, future, ended = float(steps.rewards[k]), batch.futures[k], steps.terminated[k]
        # The slider may have moved since, so the discount is read back from the target.
        discount = (batch.targets[k] - reward) / future if abs(future) > 1e-9 else agent.gamma
        worked = WorkedUpdate(batch.old[k], 0.0, reward, discount, future, 1.0, not ended)
        sample = steps.states[k : k + 1], self._batch.observations[k : k + 1]
        new = responses_to(agent.network, agent.encoder, *sample)[-1][0, steps.actions[k]]
        if ended:
            note = "After the end there is no future value."
        elif (age := int(batch.target_age[0])) == NONE:
            note = "The green number is from the very network that is learning."
        else:
            note = (
                f"The green number is from the target network, a copy {counted(age, 'step')} old."
            )
        return [*target_rows(worked), change_row(batch.old[k], float(new))], note


class PpoPresenter(NetworkPresenter, PolicyGradientPresenter):
    """A presenter of PPO, whose card works out the clipped objective of one step of a rollout."""

    store_name, policy_view = "Rollout", boards.POLICY

    def _networks(self) -> dict[str, Network]:
        return {"the actor": self._agent.actor, "the critic": self._agent.critic}

    def _previous(self) -> Network:
        previous: Network = self._agent.previous_critic
        return previous

    def _stored(self) -> tuple[StoredSteps, int]:
        stored = self._agent.stored
        added = int(stored.steps.added[0])
        return stored, added and (added - 1) % len(stored.times) + 1

    def _wait(self) -> int:
        stored = self._agent.stored
        return int(len(stored.times) - stored.steps.added[0] % len(stored.times))

    def _touched(self) -> Ints:
        states: Ints = self._agent.last_batch.rollout_states
        return states

    def _preferences(self, outputs: Singles) -> Floats:
        each = np.ascontiguousarray(outputs.T, float)
        weights = np.exp(each - each.max(axis=0))
        return np.asarray(weights / weights.sum(axis=0)).T

    def _outputs(self, state: int, outputs: list[Singles]) -> list[dict[int, Unit]]:
        names = self.run.world.action_names(state)
        policy = self._preferences(outputs[0][None, : len(names)])[0]
        texts = [percent(each) if each >= 0 else "?" for each in policy]
        value = Unit("value", networks.short(outputs[1][0]))
        return [networks.output_units(names, policy, texts), {0: value}]

    def _batch_dots(self) -> list[Dots]:
        (dots,) = super()._batch_dots()
        clipped = dots.observations[self._agent.last_batch.clipped[: len(dots.observations)]]
        return [dots, Dots("clipped", clipped, Role.MARK, 6.5)]

    def _worked(self, k: int) -> tuple[Rows, str]:
        batch, estimates = self._agent.last_batch, self._agent.estimates
        slot, ratio, clip = batch.slots[k], batch.ratios[k], float(batch.clip_used[0])
        gaps, advantage = estimates.returns - estimates.values, estimates.advantages[slot]
        rows = clipped_rows(
            (estimates.returns[slot], estimates.values[slot]),
            (gaps.mean(), gaps.std(), advantage),
            (batch.probabilities[k], estimates.probabilities[slot], ratio),
            clip,
        )
        beyond = f"above {number(1 + clip, 3)}" if ratio > 1 else f"below {number(1 - clip, 3)}"
        way = "up" if advantage > 0 else "down"
        if not np.isfinite(ratio * advantage):
            return rows, "These numbers have overflowed."
        if batch.clipped[k]:
            return rows, f"Clipped: ρ is {beyond}, so this sample pushes π(a|s) no further."
        if not advantage:
            return rows, "Not clipped. With no advantage, it has nothing to push for."
        if clip == np.inf:
            return rows, f"The clip is off, so it pushes π(a|s) {way} whatever ρ is."
        if abs(ratio - 1) > clip:
            return rows, f"Not clipped: ρ is {beyond}, but it pushes π(a|s) back {way}."
        return rows, f"Not clipped: ρ is within 1 ± {number(clip, 3)}, and it pushes π(a|s) {way}."


def _highest(outputs: Singles) -> Floats:
    """Return the highest output of each row."""
    return np.asarray(np.ascontiguousarray(outputs.T, float).max(axis=0))
