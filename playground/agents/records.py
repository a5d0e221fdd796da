"""What the loop tells an agent about a step, and what the agent reports of its update."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from playground.core.arrays import Ints, Observation

NONE = -1  # no state, or no one action


class Transition(NamedTuple):
    """A step of experience: a state, an action, and the reward and the state that followed."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int = NONE  # known only to agents that need it
    terminated: bool = False  # the episode ended, so there is no future value
    truncated: bool = False  # the step limit cut the episode; the future still counts
    time: int = 0  # how many steps of the episode came before this one
    behaviour_probability: float = 1.0  # of this action; known only to agents that need it
    observation: Observation = (0.0, 0.0)  # the state as numbers, for agents that use features
    next_observation: Observation = (0.0, 0.0)


class Target(NamedTuple):
    """The operands of ratio x (reward + discount x future), and where the future was read."""

    reward: float
    discount: float
    future: float
    state: int = NONE
    action: int = NONE
    ratio: float = 1.0


class Update(NamedTuple):
    """The operands of one update, which the window formats and never recomputes."""

    state: int
    action: int
    target: Target
    old: float
    alpha: float
    new: float


NO_UPDATE = Update(NONE, NONE, Target(0.0, 0.0, 0.0), 0.0, 0.0, 0.0)


class StateMap(NamedTuple):
    """The states that a level has both before and after an edit, and in which an agent acts."""

    old: Ints
    new: Ints
    unchanged: bool  # every state keeps its number

    def copy_rows(self, source: NDArray[Any], target: NDArray[Any]) -> None:
        """Copy the shared states' rows from one array of states x actions to another."""
        width = min(source.shape[1], target.shape[1])
        target[self.new, :width] = source[self.old, :width]
