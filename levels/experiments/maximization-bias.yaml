# Sutton and Barto, figure 6.5. The best that an agent can do while it explores is 0.05.
name: Maximization bias
description: Q-learning keeps taking a losing bet that looks like a win. Double Q-learning does not.
level: maximization-bias
episodes: 300
runs: 2000
measure: share
action: left
settings: {alpha: 0.1, epsilon: 0.1}
agents: [q-learning, double-q]
range: [0, 1]
