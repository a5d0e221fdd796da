"""Right functions, in the styles that people write them in. `follows` names each one's rule."""

import itertools
import math
import random
from collections import defaultdict

import numpy as np

from tests.teaching.grading.right_agents import epsilon_greedy

RIGHT = []
PATIENCE, RATE = 0.97, 0.15


def follows(rule):
    def note(function):
        RIGHT.append((rule, function))
        return function

    return note


def table_for(env):
    return np.zeros((env.observation_space.n, env.action_space.n))


def steps(env, choose):
    """Yield the steps of one episode."""
    state, over = env.reset()[0], False
    while not over:
        action = choose(state)
        next_state, reward, ended, cut, _ = env.step(action)
        yield state, action, reward, next_state, ended
        state, over = next_state, ended or cut


def greedy_for(q, epsilon):
    return lambda state: epsilon_greedy(q[state], epsilon)


@follows("q-learning")
def with_a_row_for_each_action(env, num_episodes, alpha, gamma, epsilon):
    q = table_for(env).T
    for _ in range(num_episodes):
        for s, a, r, s2, ended in steps(env, lambda s: epsilon_greedy(q[:, s], epsilon)):
            q[a, s] += alpha * (r + gamma * q[:, s2].max() * (not ended) - q[a, s])
    return q


@follows("q-learning")
def old_gym_with_statistics(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    q = defaultdict(lambda: np.zeros(env.action_space.n))
    lengths = np.zeros(num_episodes)
    for episode in range(num_episodes):
        if episode % (num_episodes // 100) == 0:
            print("episode", episode)
        state = env.reset()
        for time in itertools.count():
            action = epsilon_greedy(q[state], epsilon)
            after, reward, done, _ = env.step(action)
            q[state][action] += alpha * (
                reward + discount_factor * q[after].max() - q[state][action]
            )
            lengths[episode], state = time, after
            if done:
                break
    return q, lengths


@follows("q-learning")
def decays_by_the_episode(env, episodes, lr, gamma, epsilon, eps_min=0.05, eps_decay=0.99):
    q, returns = table_for(env), []
    for _ in range(episodes):
        returns.append(0)
        for s, a, r, s2, ended in steps(env, greedy_for(q, epsilon)):
            q[s, a] += lr * (r + gamma * q[s2].max() * (not ended) - q[s, a])
            returns[-1] += r
        epsilon, lr = max(eps_min, epsilon * eps_decay), lr * 0.995
    return returns, q.argmax(axis=1), q


@follows("q-learning")
def fixes_its_settings(env, n_episodes):
    q = table_for(env)
    for episode in range(1, n_episodes + 1):
        for s, a, r, s2, ended in steps(env, greedy_for(q, 1 / episode)):
            q[s, a] += RATE * (r + (0 if ended else PATIENCE * q[s2].max()) - q[s, a])
    return q


@follows("q-learning")
def seeds_itself(env, num_episodes, alpha, gamma, epsilon):
    rng, q = np.random.default_rng(42), table_for(env).astype(np.float32)

    def choose(state):
        if rng.random() < epsilon * max(0.05, 1 - episode / num_episodes):
            return env.action_space.sample()
        return rng.choice(np.flatnonzero(q[state] == q[state].max()))

    for episode in range(num_episodes):  # noqa: B007
        for s, a, r, s2, ended in steps(env, choose):
            q[s, a] = (1 - alpha) * q[s, a] + alpha * (r + gamma * (1 - ended) * q[s2].max())
    return {"Q": q, "episodes": num_episodes}


@follows("q-learning")
def counts_its_visits(env, num_episodes, gamma, epsilon):
    q, visits = table_for(env), table_for(env)
    for episode in range(num_episodes):
        for s, a, r, s2, ended in steps(env, greedy_for(q, max(0.1, epsilon / (episode + 1)))):
            visits[s, a] += 1
            q[s, a] += (r + (0 if ended else gamma * q[s2].max()) - q[s, a]) / visits[s, a] ** 0.8
    return q, visits


@follows("q-learning")
def made_for_the_lake(env, num_episodes, alpha, gamma, max_epsilon, min_epsilon, decay_rate):
    q = np.random.rand(16, 4) / 100
    for episode in range(num_episodes):
        epsilon = min_epsilon + (max_epsilon - min_epsilon) * math.exp(-decay_rate * episode)
        state, _ = env.reset(seed=episode)
        for _ in range(99):
            action = np.argmax(q[state]) if random.random() > epsilon else random.randint(0, 3)
            after, reward, done, _, _ = env.step(action)
            q[state, action] += alpha * (
                reward + gamma * q[after].max() * (not done) - q[state, action]
            )
            if done:
                break
            state = after
    return q


@follows("q-learning")
def tests_itself_afterwards(env, num_episodes, alpha, gamma, epsilon):
    q = table_for(env)
    for _ in range(num_episodes):
        for s, a, r, s2, _ in steps(env, greedy_for(q, epsilon)):
            q[s, a] += alpha * (r + gamma * q[s2].max() - q[s, a])
    return q, sum(step[2] for _ in range(20) for step in steps(env, greedy_for(q, 0)))


@follows("sarsa")
def as_in_the_book(env, num_episodes, alpha, gamma, epsilon):
    q = table_for(env)
    for _ in range(num_episodes):
        s, _ = env.reset()
        a, over = epsilon_greedy(q[s], epsilon), False
        while not over:
            s2, r, ended, cut, _ = env.step(a)
            a2 = epsilon_greedy(q[s2], epsilon)
            q[s, a] += alpha * (r + gamma * q[s2, a2] - q[s, a])
            s, a, over = s2, a2, ended or cut
    return q


@follows("sarsa")
def pairs_in_a_courses_own_world(env, episodes, step_size=0.1, discount=1.0, eps=0.1):
    q = defaultdict(float)

    def choose(state):
        return epsilon_greedy([q[state, action] for action in range(env.nA)], eps)

    for _ in range(episodes):
        here = (state := env.reset()), choose(state)
        while here:
            state, reward, done = env.step(here[1])
            there = None if done else (state, choose(state))
            q[here] += step_size * (reward + (discount * q[there] if there else 0) - q[here])
            here = there
    return dict(q)


def mean_under(row, epsilon):
    chances = np.full(len(row), epsilon / len(row))
    chances[np.argmax(row)] += 1 - epsilon
    return chances @ row


@follows("expected-sarsa")
def optimistic(env, num_episodes, alpha, gamma, epsilon):
    q = table_for(env) + 5
    for _ in range(num_episodes):
        for s, a, r, s2, ended in steps(env, greedy_for(q, epsilon)):
            q[s, a] += alpha * (r + (0 if ended else gamma * mean_under(q[s2], epsilon)) - q[s, a])
    return q


@follows("expected-sarsa")
def decays_both(env, num_episodes, alpha, gamma, epsilon):
    q = table_for(env)
    for _ in range(num_episodes):
        for s, a, r, s2, _ in steps(env, greedy_for(q, epsilon)):
            q[s, a] += alpha * (r + gamma * mean_under(q[s2], epsilon) - q[s, a])
            alpha *= 0.999
        epsilon = max(0.01, 0.97 * epsilon)
    return q


@follows("expected-sarsa")
def has_an_epsilon_of_its_own(env, num_episodes, alpha, gamma=1.0):
    q = table_for(env)
    for _ in range(num_episodes):
        for s, a, r, s2, _ in steps(env, greedy_for(q, 0.15)):
            q[s, a] += alpha * (r + gamma * mean_under(q[s2], 0.15) - q[s, a])
    return q


@follows("expected-sarsa")
def hardly_explores_and_returns_much(env, num_episodes, alpha, gamma):
    q, history = table_for(env), np.zeros((num_episodes, env.nS, env.nA))
    for episode in range(num_episodes):
        for s, a, r, s2, _ in steps(env, greedy_for(q, 0.005)):
            q[s, a] += alpha * (r + gamma * mean_under(q[s2], 0.005) - q[s, a])
        history[episode] = q
    return history, q.max(axis=1), q.argmax(axis=1), q, num_episodes


def returns_in(episode, gamma):
    rewards = [step[2] for step in episode]
    return [sum(r * gamma**k for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]


@follows("monte-carlo")
def first_visits_with_a_stored_policy(env, num_episodes, gamma, epsilon):
    q, returns, n = table_for(env), defaultdict(list), env.action_space.n
    policy = np.full(q.shape, 1 / n)
    for _ in range(num_episodes):
        episode, total = list(steps(env, lambda s: np.random.choice(n, p=policy[s]))), 0
        for time in reversed(range(len(episode))):
            s, a, r, *_ = episode[time]
            total = gamma * total + r
            if (s, a) not in [step[:2] for step in episode[:time]]:
                returns[s, a].append(total)
                q[s, a] = sum(returns[s, a]) / len(returns[s, a])
                policy[s] = epsilon / n
                policy[s, q[s].argmax()] += 1 - epsilon
    return policy, q


@follows("monte-carlo")
def constant_step_size(env, num_episodes, alpha, gamma=1.0, eps_start=1.0, eps_decay=0.999):
    q = defaultdict(lambda: np.zeros(env.nA))
    for number in range(1, num_episodes + 1):
        episode = list(steps(env, greedy_for(q, eps_start * eps_decay**number)))
        for (s, a, *_), total in zip(episode, returns_in(episode, gamma), strict=True):
            q[s][a] += alpha * (total - q[s][a])
    return {state: row.argmax() for state, row in q.items()}, q


@follows("monte-carlo")
def greedy_in_the_limit(env, num_episodes, gamma):
    q, visits = table_for(env), table_for(env)
    for number in range(1, num_episodes + 1):
        total = 0
        for s, a, r, *_ in reversed(list(steps(env, greedy_for(q, number**-0.5)))):
            total, visits[s, a] = r + gamma * total, visits[s, a] + 1
            q[s, a] += (total - q[s, a]) / visits[s, a]
    return q.max(axis=1), q


@follows("monte-carlo")
class KeepsItsEpisode:
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon):
        self.q, self.episode = np.zeros((n_states, n_actions)), []
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon

    def act(self, state):
        return epsilon_greedy(self.q[state], self.epsilon)

    def learn(self, state, action, reward, done):
        self.episode.append((state, action, reward))
        total = 0
        while done and self.episode:
            s, a, r = self.episode.pop()
            total = r + self.gamma * total
            self.q[s, a] += self.alpha * (total - self.q[s, a])


@follows("td")
def values_in_a_dictionary(policy, env, num_episodes, alpha, gamma):
    v = defaultdict(float)
    for _ in range(num_episodes):
        for s, _, r, s2, _ in steps(env, policy):
            v[s] += alpha * (r + gamma * v[s2] - v[s])
    return v


@follows("td")
def random_walk_with_probabilities(env, policy, episodes=100, alpha=0.1, gamma=1.0):
    v, history = np.full(env.nS, 0.5), []
    v[0] = v[-1] = 0
    for _ in range(episodes):
        for s, _, r, s2, _ in steps(env, lambda s: np.random.choice(env.nA, p=policy(s))):
            v[s] += alpha * (r + gamma * v[s2] - v[s])
        history.append(v.copy())
    return history, v


@follows("td")
def indexes_its_policy_and_decays(pi, env, n_episodes, init_alpha, gamma, min_alpha=0.01):
    v = [0.0] * env.observation_space.n
    for alpha in np.geomspace(init_alpha, 1e-4, n_episodes).clip(min_alpha):
        for s, _, r, s2, ended in steps(env, lambda s: pi[s]):
            v[s] += alpha * (r + gamma * v[s2] * (not ended) - v[s])
    return v


@follows("monte-carlo-prediction")
def sums_and_counts(policy, env, num_episodes, discount_factor=1.0):
    sums, counts = np.zeros((2, env.observation_space.n))
    for _ in range(num_episodes):
        episode = list(steps(env, policy))
        states, totals = [step[0] for step in episode], returns_in(episode, discount_factor)
        for state in set(states):
            sums[state] += totals[states.index(state)]
            counts[state] += 1
    return sums / counts


@follows("monte-carlo-prediction")
def every_visit_and_no_discount(policy, env, num_episodes):
    returns = defaultdict(list)
    for _ in range(num_episodes):
        episode = list(steps(env, policy))
        for step, total in zip(episode, returns_in(episode, 1), strict=True):
            returns[step[0]].append(total)
    return {state: np.mean(totals) for state, totals in returns.items()}


@follows("monte-carlo-prediction")
def first_visits_by_a_step_size(policy, env, num_episodes, alpha, gamma):
    v = {}
    for _ in range(num_episodes):
        episode, seen = list(steps(env, policy)), set()
        for (s, *_), total in zip(episode, returns_in(episode, gamma), strict=True):
            if s not in seen:
                seen.add(s)
                v[s] = v.get(s, 0) + alpha * (total - v.get(s, 0))
    return v


def worth(outcomes, v, gamma):
    return sum(p * (r if done else r + gamma * v[s2]) for p, s2, r, done in outcomes)


def action_values(P, v, gamma):
    return np.array([[worth(each, v, gamma) for each in P[s].values()] for s in P])


@follows("value-iteration")
def in_place_with_probabilities(env, theta=0.0001, discount_factor=1.0):
    v, delta = np.zeros(env.nS), math.inf
    while delta >= theta:
        delta = 0
        for s in reversed(range(env.nS)):
            new = max(worth(env.P[s][a], v, discount_factor) for a in range(env.nA))
            delta, v[s] = max(delta, abs(new - v[s])), new
    q = action_values(env.unwrapped.P, v, discount_factor)
    is_best = np.isclose(q, q.max(axis=1, keepdims=True))
    return is_best / is_best.sum(axis=1, keepdims=True), v


@follows("value-iteration")
def on_arrays(R, T, gamma, tol=1e-3):
    v = np.ones(len(R))
    for sweeps in itertools.count(1):
        old, v = v, (R + gamma * T @ v).max(axis=1)
        if np.abs(v - old).max() < tol:
            return v, (R + gamma * T @ v).argmax(axis=1).astype(float), sweeps


@follows("value-iteration")
def with_rewards_by_outcome(P, R, gamma, epsilon):
    v = np.zeros(len(P))
    while not np.allclose(new := (P * (R + gamma * v)).sum(axis=2).max(axis=1), v, 0, epsilon):
        v = new
    return v.round(2)


@follows("value-iteration")
def until_all_is_close(P, gamma, tol):
    v = np.zeros(len(P))
    while not np.allclose(new := action_values(P, v, gamma).max(axis=1), v, atol=tol):
        v = new
    return v


@follows("value-iteration")
def a_fixed_number_of_sweeps(env):
    v = dict.fromkeys(env.P, 0)
    for _ in range(200):
        v = {s: max(worth(each, v, PATIENCE) for each in env.P[s].values()) for s in v}
    return v, dict(enumerate(action_values(env.P, v, PATIENCE).argmax(axis=1)))


@follows("value-iteration")
def skips_the_endings(P, gamma=1.0, theta=1e-10):
    endings = {s2 for s in P for a in P[s] for _, s2, _, done in P[s][a] if done}
    v = np.zeros(len(P), np.float32)
    while True:
        old = v.copy()
        for s in P.keys() - endings:
            v[s] = max(
                sum(p * (r + gamma * old[t]) for p, t, r, _ in each) for each in P[s].values()
            )
        if np.abs(old - v).max() < theta:
            return v, lambda s: action_values(P, v, gamma)[s].argmax()


@follows("value-iteration")
def returns_its_changes_first(env, gamma, theta):
    v, changes = np.zeros(env.nS), [math.inf]
    while changes[-1] > theta:
        old, v = v, action_values(env.P, v, gamma).max(axis=1)
        changes.append(abs(v - old).max())
    return changes[-16:], action_values(env.P, v, gamma), v


@follows("policy-evaluation")
def of_actions(P, nS, nA, policy, gamma=0.9, tol=1e-3):
    v = np.zeros(nS)
    while True:
        old, v = v, np.array([worth(P[s][policy[s]], v, gamma) for s in range(nS)])
        if np.linalg.norm(v - old, np.inf) <= tol:
            return v


@follows("policy-evaluation")
def of_probabilities(policy, env, discount_factor=1.0, theta=0.00001, max_iterations=20):
    v = np.zeros(env.observation_space.n)
    for _ in range(max_iterations):
        old, v = v, (policy * action_values(env.P, v, discount_factor)).sum(axis=1)
        if abs(v - old).max() < theta:
            break
    return list(v)


@follows("policy-evaluation")
def of_a_function(pi, P, gamma):
    v = np.zeros(len(P))
    while max(abs(v - (new := [worth(P[s][pi(s)], v, gamma) for s in P]))) > 0.01:
        v = np.array(new)
    return v


@follows("policy-evaluation")
def by_algebra(policy, R, T, gamma):
    states = np.arange(len(R))
    return np.linalg.solve(np.eye(len(R)) - gamma * T[states, policy], R[states, policy])


@follows("policy-iteration")
def with_a_helper(P, nS, nA, gamma=0.9, tol=1e-3):
    policy = np.random.randint(nA, size=nS)
    while True:
        v = of_actions(P, nS, nA, policy, gamma, tol)
        old, policy = policy, action_values(P, v, gamma).argmax(axis=1)
        if np.array_equal(old, policy):
            return v, policy


@follows("policy-iteration")
def from_the_uniform_policy(env, evaluate=of_probabilities, gamma=1.0):
    policy = np.full((env.nS, env.nA), 1 / env.nA)
    while True:
        v = evaluate(policy, env, gamma, 1e-8, 1000)
        new = np.eye(env.nA)[action_values(env.P, v, gamma).argmax(axis=1)]
        if (new == policy).all():
            return policy, v
        policy = new


@follows("policy-iteration")
def takes_the_last_tied_action(R, T, gamma, tol):
    policy, v = np.zeros(len(R), int), None
    while True:
        old, v = v, by_algebra(policy, R, T, gamma)
        policy = R.shape[1] - 1 - (R + gamma * T @ v)[:, ::-1].argmax(axis=1)
        if old is not None and abs(old - v).max() < tol:
            return list(policy), v
