name: Frozen lake 8 x 8
description: The larger lake. Two moves in three slide sideways, and only the goal pays.
gamma: 0.99
step_reward: 0
slip: 2/3
max_steps: 200
grid: |
  SFFFFFFF
  FFFFFFFF
  FFFHFFFF
  FFFFFHFF
  FFFHFFFF
  FHHFFFHF
  FHFFHFHF
  FFFHFFFG
tiles:
  G: {reward: 1}
suggest:
  episodes: 20000
  settings: {alpha: 0.02, epsilon: 1, epsilon_decay: 0.9998}
  agents:
    q-learning: {episodes: 50000, epsilon_decay: 0.99995}
    sarsa: {alpha: 0.05}
    expected-sarsa: {alpha: 0.05}
    double-q: {alpha: 0.05}
    monte-carlo: {episodes: 100000, alpha: 0.002, epsilon: 0.1, epsilon_decay: 1, initial_q: 1}
    fitted-q: {episodes: 500, epsilon_decay: 0.995}
