"""Works out exactly what one policy would do in a world that has a table."""

from functools import cached_property

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.solvers.chains import as_probabilities
from playground.solvers.horizon import policy_return
from playground.solvers.paths import edges, last_states, steps_to
from playground.solvers.totals import policy_values
from playground.worlds.world import FiniteWorld

NEARLY_UNDISCOUNTED = 0.9999  # stands for gamma 1, at which a policy may have no finite value


class Performance:
    """The expected results of following a policy for one episode, within the step limit.

    Each figure is worked out when it is first asked for, since some take long on a large table.
    """

    def __init__(self, world: FiniteWorld, policy: Floats | Ints, gamma: float, limit: int) -> None:
        self.table = world.table
        self.policy = as_probabilities(world.table, policy)
        self.gamma = gamma
        self.limit = limit
        self._goals = world.goals

    @cached_property
    def total(self) -> float:
        """The expected undiscounted return."""
        return self._sum(self.table.reward)

    @cached_property
    def steps(self) -> float:
        """The expected length of an episode."""
        return self._sum(np.ones(len(self.table.reward)))

    @cached_property
    def arrival(self) -> float:
        """The probability of reaching a goal."""
        return self._sum(self._goals.astype(np.float64)) if self._goals.any() else 0.0

    @cached_property
    def value(self) -> float:
        """The value of the start: the expected discounted return, with no step limit."""
        return self._discounted(self.table.reward, min(self.gamma, NEARLY_UNDISCOUNTED))

    @cached_property
    def visited(self) -> Bools:
        """The states that an episode can come to."""
        return self._reached(self.policy > 0)

    @cached_property
    def is_deterministic(self) -> bool:
        """Whether every episode is the same, with no luck in the start, the policy or the world."""
        outcomes = np.diff(self.table.first).reshape(self.policy.shape) * (self.policy > 0)
        return len(self.table.starts) == 1 and bool(outcomes[self.visited].sum(axis=1).max() <= 1)

    def rough_sum(self, per_outcome: Floats) -> float:
        """Return quickly the expected sum over an episode that is cut at a random step.

        The cut comes at the step limit on average, which makes it the same as a discount.
        """
        return self._discounted(per_outcome, 1 - 1 / min(self.limit, 10**6))

    def endless_actions(self, least: float) -> Bools | None:
        """Return the actions that the policy ends up repeating for ever, if no episode can end.

        Actions with a probability below `least` times that of the likeliest are left out.
        """
        top = self.policy.max(axis=1, keepdims=True)
        taken = (self.policy > 0) & (self.policy >= least * top)
        source, target = edges(self.table, taken)
        reached = self._reached(taken)
        if (target[reached[source]] == len(taken)).any():
            return None
        return np.asarray(taken & (reached & last_states(self.table, taken)[:-1])[:, None])

    def _sum(self, per_outcome: Floats) -> float:
        return policy_return(self.table._replace(reward=per_outcome), self.policy, self.limit)

    def _discounted(self, per_outcome: Floats, gamma: float) -> float:
        values = policy_values(self.table._replace(reward=per_outcome), gamma, self.policy)
        return self.table.start_value(values)

    def _reached(self, taken: Bools) -> Bools:
        source, target = edges(self.table, taken)
        starts = np.bincount(self.table.starts, minlength=len(taken) + 1) > 0
        return np.asarray(steps_to(starts, target, source)[:-1] >= 0)
