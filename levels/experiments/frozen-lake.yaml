# The return is the chance of reaching the goal. The best possible within 100 steps is 0.744.
name: Q-learning on the frozen lake
description: On ice, one random move can be fatal, so it pays to explore less as time goes on.
level: frozen-lake
episodes: 10000
runs: 50
settings: {alpha: 0.1}
agents:
  - {agent: q-learning, label: ε decays from 1, settings: {epsilon: 1, epsilon_decay: 0.999}}
  - {agent: q-learning, label: ε stays at 0.1, settings: {epsilon: 0.1}}
smooth: 100
range: [0, 0.8]
