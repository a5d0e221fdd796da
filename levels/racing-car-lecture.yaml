name: Racing car (lecture)
description: Fast pays more but heats the engine. Overheating ends the race.
gamma: 0.9
max_steps: 100
start: cool
states:
  cool:
    slow: [{to: cool, reward: 1}]
    fast: [{to: cool, p: 0.5, reward: 2}, {to: warm, p: 0.5, reward: 2}]
  warm:
    slow: [{to: cool, p: 0.5, reward: 1}, {to: warm, p: 0.5, reward: 1}]
    fast: [{to: overheated, reward: -10}]
  overheated: {}
layout: {cool: [0, 0], warm: [1.9, 0], overheated: [3.7, 0]}
suggest:
  agent: value-iteration
  episodes: 500
  settings: {alpha: 0.05, epsilon: 0.3, epsilon_decay: 0.99}
