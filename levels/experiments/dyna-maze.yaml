# Sutton and Barto, figure 8.2
name: Planning in the Dyna maze
description: With 50 planning steps the way is known in three episodes; with none it takes thirty.
level: dyna-maze
episodes: 50
runs: 100
measure: steps
settings: {alpha: 0.1, epsilon: 0.1}
agents: [dyna-q]
sweep:
  planning_steps: [0, 5, 50]
scale: log
