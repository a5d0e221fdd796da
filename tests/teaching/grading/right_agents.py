"""Right agents, in the styles that people write them in. Each says which rule it follows."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np


def epsilon_greedy(values, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(values))
    return random.choice([a for a, value in enumerate(values) if value == max(values)])


class Lists:
    rule = "q-learning"

    def __init__(self, n_states, n_actions):
        self.q = [[0] * n_actions for _ in range(n_states)]

    def act(self, state, epsilon):
        return epsilon_greedy(self.q[state], epsilon)

    def learn(self, state, action, reward, next_state, done, alpha, gamma):
        future = 0 if done else max(self.q[next_state])
        self.q[state][action] += alpha * (reward + gamma * future - self.q[state][action])


class BookForm(Lists):
    """Endings keep the value 0, so it needs no flag."""

    def learn(self, s, a, r, s_, alpha, gamma):
        self.q[s][a] += alpha * (r + gamma * max(self.q[s_]) - self.q[s][a])


class PassesArgumentsOn(Lists):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.history = []


class WithATrainingLoop(Lists):
    update = Lists.learn

    def learn(self, env, episodes):
        raise AssertionError("only `update` takes a step")


class SettingsUnderOtherNames(Lists):
    def __init__(self, n_states, n_actions, alpha=0.1, gamma=0.9, epsilon=0.1):
        super().__init__(n_states, n_actions)
        self.rate, self.config = alpha, {"g": gamma, "e": epsilon}

    def act(self, state):
        return super().act(state, self.config["e"])

    def learn(self, state, action, reward, next_state, terminated):
        super().learn(state, action, reward, next_state, terminated, self.rate, self.config["g"])


class SettingsOfItsOwn(Lists):
    lr, discount, epsilon = 0.1, 0.9, 0.1

    def act(self, state):
        return super().act(state, self.epsilon)

    def learn(self, state, action, reward, next_state, done):
        super().learn(state, action, reward, next_state, done, self.lr, self.discount)


class WithATolerance(Lists):
    eps = 1e-12

    def act(self, state, epsilon):
        top = max(self.q[state])
        return epsilon_greedy([value >= top - self.eps for value in self.q[state]], epsilon)


class RemembersItsMove(Lists):
    def act(self, state, epsilon):
        self.last = state, super().act(state, epsilon)
        return self.last[1]

    def learn(self, reward, next_state, done, alpha, gamma):
        super().learn(*self.last, reward, next_state, done, alpha, gamma)


class TakesAnEnvironment:
    rule = "q-learning"

    def __init__(
        self,
        env,
        learning_rate,
        initial_epsilon,
        epsilon_decay,
        final_epsilon,
        discount_factor=0.95,
    ):
        self.env = env
        self.q_values = defaultdict(lambda: np.zeros(env.action_space.n))
        self.lr, self.discount_factor = learning_rate, discount_factor
        self.epsilon, self.decay, self.floor = initial_epsilon, epsilon_decay, final_epsilon

    def get_action(self, obs):
        if np.random.random() < self.epsilon:
            return self.env.action_space.sample()
        values = self.q_values[obs]
        return int(np.random.choice(np.flatnonzero(np.isclose(values, values.max()))))

    def update(self, obs, action, reward, terminated, next_obs):
        future = (not terminated) * np.max(self.q_values[next_obs])
        error = reward + self.discount_factor * future - self.q_values[obs][action]
        self.q_values[obs][action] = self.q_values[obs][action] + self.lr * error
        if terminated:
            self.epsilon = max(self.floor, self.epsilon - self.decay)


class Pairs:
    rule, start = "q-learning", 0.0

    def __init__(self, actions, epsilon=0.1, alpha=0.2, gamma=0.9):
        self.Q = {}
        self.actions, self.epsilon, self.alpha, self.gamma = actions, epsilon, alpha, gamma

    def values(self, state):
        return [self.Q.get((state, action), self.start) for action in self.actions]

    def chooseAction(self, state):
        return epsilon_greedy(self.values(state), self.epsilon)

    def learn(self, state1, action1, reward, state2, done=False):
        old = self.values(state1)[action1]
        target = reward if done else reward + self.gamma * max(self.values(state2))
        self.Q[state1, action1] = old + self.alpha * (target - old)


class OptimisticPairs(Pairs):
    start = 5.0


class CountedPairs(Pairs):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.Q = Counter()


class DefaultPairs(Pairs):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.Q = defaultdict(float)


class RowsWhenNeeded:
    rule = "q-learning"

    def __init__(self, num_actions, lr=0.1, discount=0.9, exploration_rate=1.0):
        self._q_table, self._n = {}, num_actions
        self._lr, self._discount, self._exploration_rate = lr, discount, exploration_rate

    def row(self, state):
        return self._q_table.setdefault(state, [0.0] * self._n)

    def select_action(self, state):
        return epsilon_greedy(self.row(state), self._exploration_rate)

    def update_q_table(self, state, action, reward, new_state, is_done):
        target = reward + (0 if is_done else self._discount * max(self.row(new_state)))
        self.row(state)[action] = (1 - self._lr) * self.row(state)[action] + self._lr * target


class RandomRowsWhenNeeded(RowsWhenNeeded):
    def row(self, state):
        if state not in self._q_table:
            self._q_table[state] = np.random.rand(self._n)
        return self._q_table[state]


class NestedDictionaries:
    rule = "q-learning"

    def __init__(self, n_actions):
        self.q, self.n = defaultdict(dict), n_actions

    def row(self, state):
        return [self.q[state].get(action, 0) for action in range(self.n)]

    def act(self, state, eps):
        return epsilon_greedy(self.row(state), eps)

    def learn(self, *, gamma, alpha, terminated, truncated, next_state, reward, action, state):
        target = reward + gamma * (not terminated) * max(self.row(next_state))
        self.q[state][action] = (1 - alpha) * self.row(state)[action] + alpha * target


class RandomStart:
    rule = "q-learning"

    def __init__(self, state_space, action_space, seed=None):
        self.rng = np.random.default_rng(seed)
        self.Q = self.rng.normal(size=(state_space, action_space))

    def choose_action(self, observation, epsilon):
        if self.rng.uniform() >= epsilon:
            row = self.Q[observation, :]
            return np.argmax((row == row.max()) * self.rng.uniform(1, 2, len(row)))
        return self.rng.integers(self.Q.shape[1])

    def update(self, s, a, r, s_prime, done, alpha, gamma):
        self.Q[s, a] += alpha * (r + gamma * (1 - done) * self.Q[s_prime].max() - self.Q[s, a])


class MadeForTheCliff(Lists):
    def __init__(self):
        super().__init__(48, 4)


class Sarsa(Lists):
    rule = "sarsa"

    def learn(self, s, a, r, s2, a2, done, alpha, gamma):
        self.q[s][a] += alpha * (r + (0 if done else gamma * self.q[s2][a2]) - self.q[s][a])


class SarsaThatKeepsItsNextAction(Sarsa):
    kept = None

    def act(self, state, epsilon):
        kept, self.kept = self.kept, None
        return super().act(state, epsilon) if kept is None else kept

    def learn(self, state, action, reward, next_state, done, truncated, alpha, gamma, epsilon):
        chosen = super().act(next_state, epsilon)
        self.kept = None if done or truncated else chosen
        super().learn(state, action, reward, next_state, chosen, done, alpha, gamma)


class SarsaThatLearnsAStepLater(Sarsa):
    waiting = None

    def learn(self, state, action, reward, next_state, done, truncated, alpha, gamma, epsilon):
        if self.waiting:
            super().learn(*self.waiting, action, False, alpha, gamma)
        self.waiting = state, action, reward, next_state
        if done or truncated:
            super().learn(*self.waiting, self.act(next_state, epsilon), done, alpha, gamma)
            self.waiting = None


class ExpectedSarsa(Lists):
    rule = "expected-sarsa"

    def learn(self, state, action, reward, next_state, terminated, alpha, gamma, epsilon):
        row = self.q[next_state]
        future = 0 if terminated else epsilon * sum(row) / len(row) + (1 - epsilon) * max(row)
        self.q[state][action] += alpha * (reward + gamma * future - self.q[state][action])


@dataclass
class ExpectedSarsaByProbabilities:
    n_states: int
    n_actions: int
    step_size: float = 0.1
    discount: float = 1.0
    epsilon: float = 0.1
    q: np.ndarray = field(init=False)
    rule = "expected-sarsa"

    def __post_init__(self):
        self.q = np.ones((self.n_states, self.n_actions), np.float32)

    def policy(self, state):
        best = self.q[state] == self.q[state].max()
        return self.epsilon / self.n_actions + (1 - self.epsilon) * best / best.sum()

    def act(self, state, rng):
        return rng.choice(self.n_actions, p=self.policy(state))

    def learn(self, state, action, reward, next_state, terminated):
        future = (1 - terminated) * self.policy(next_state) @ self.q[next_state]
        self.q[state, action] += self.step_size * (
            reward + self.discount * future - self.q[state, action]
        )


class DecaysJustBeforeUse(Lists):
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon):
        super().__init__(n_states, n_actions)
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon

    def act(self, state):
        self.epsilon = max(0.05, 0.99 * self.epsilon)
        return super().act(state, self.epsilon)

    def learn(self, prev_state, prev_action, reward, next_state, done):
        self.alpha *= 0.999
        super().learn(prev_state, prev_action, reward, next_state, done, self.alpha, self.gamma)


class WorksOutItsOwnSchedule(Lists):
    def __init__(self, n_states, n_actions, eps_start=0.9, eps_end=0.05, eps_decay=200):
        super().__init__(n_states, n_actions)
        self.eps_start, self.eps_end, self.eps_decay, self.steps = eps_start, eps_end, eps_decay, 0

    def act(self, state):
        self.steps += 1
        left = np.exp(-self.steps / self.eps_decay)
        return super().act(state, self.eps_end + (self.eps_start - self.eps_end) * left)


class FindsTheMaxByActingGreedily(Lists):
    def __init__(self, n_states, n_actions, epsilon):
        super().__init__(n_states, n_actions)
        self.epsilon = epsilon

    def act(self, state):
        return super().act(state, self.epsilon)

    def learn(self, s, a, r, s2, done, alpha, gamma):
        usual, self.epsilon = self.epsilon, 0
        future = 0 if done else self.q[s2][self.act(s2)]
        self.epsilon = usual
        self.q[s][a] += alpha * (r + gamma * future - self.q[s][a])


RIGHT = [each for each in list(vars().values()) if isinstance(each, type) and hasattr(each, "rule")]
