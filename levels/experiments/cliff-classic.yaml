name: The classic cliff
description: Q-learning walks the edge and falls. Sarsa keeps away from it, but with large steps and
  much exploring its greedy route often circles.
level: cliff-walk
episodes: 500
runs: 20
settings: {ties: first}
agents:
  - agent: q-learning
    label: Q-learning (α 1, γ 0.9, ε 0.1)
    settings: {alpha: 1, gamma: 0.9, epsilon: 0.1}
  - agent: sarsa
    label: Sarsa (α 0.5, γ 0.9, ε 0.2)
    settings: {alpha: 0.5, gamma: 0.9, epsilon: 0.2}
  - agent: sarsa
    label: Sarsa (α 0.5, γ 0.99, ε 0.1)
    settings: {alpha: 0.5, gamma: 0.99, epsilon: 0.1}
smooth: 10
range: [-150, 0]
show: [means, routes]
