name: Two exits
description: The near exit pays 1 and the far one 10. The discount decides which is better.
gamma: 0.9
step_reward: 0
grid: |
  ........
  NS.....G
  ........
tiles:
  N: {reward: 1, then: end}
  G: {reward: 10}
suggest:
  agent: value-iteration
  settings: {initial_q: 10}
  agents:
    reinforce: {alpha: 0.02}
    actor-critic: {alpha: 0.01}
