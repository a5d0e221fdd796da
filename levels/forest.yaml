name: Forest management
description: Let the trees grow or cut them now. Each year there is a 10% chance of fire.
gamma: 0.9
max_steps: 100
start: young
states:
  young:
    wait: [{to: young, p: 0.1}, {to: grown, p: 0.9}]
    cut: [{to: young}]
  grown:
    wait: [{to: young, p: 0.1}, {to: old, p: 0.9}]
    cut: [{to: young, reward: 1}]
  old:
    wait: [{to: young, p: 0.1, reward: 4}, {to: old, p: 0.9, reward: 4}]
    cut: [{to: young, reward: 2}]
suggest:
  agent: value-iteration
  settings: {alpha: 0.05, epsilon: 1, epsilon_decay: 0.99}
