name: Bridge
description: A small exit is near, and a large one lies over a narrow bridge. How much slip is too much?
gamma: 0.9
step_reward: 0
slip: 0.2
grid: |
  #CCCCC#
  NS....G
  #CCCCC#
tiles:
  N: {reward: 1, then: end}
  G: {reward: 10}
suggest:
  agent: value-iteration
  episodes: 3000
  settings: {alpha: 0.02, epsilon: 0.5, epsilon_decay: 0.998}
