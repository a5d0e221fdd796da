# Sutton and Barto's example 3.3, with alpha 0.8, beta 0.4, r_search 2 and r_wait 0.5.
name: Recycling robot
description: Searching for cans pays best but drains the battery. With a flat one, it must be rescued.
gamma: 0.9
max_steps: 100
start: high
states:
  high:
    search: [{to: high, p: 0.8, reward: 2}, {to: low, p: 0.2, reward: 2}]
    wait: [{to: high, reward: 0.5}]
  low:
    search: [{to: low, p: 0.4, reward: 2}, {to: high, p: 0.6, reward: -3}]
    wait: [{to: low, reward: 0.5}]
    recharge: [{to: high}]
suggest:
  agent: value-iteration
  settings: {alpha: 0.02, epsilon: 1, epsilon_decay: 0.99}
