name: Dyna maze
description: Only the goal pays, so the news travels slowly unless the agent plans.
gamma: 0.95
step_reward: 0
max_steps: 10000
grid: |
  .......#G
  ..#....#.
  S.#....#.
  ..#......
  .....#...
  .........
tiles:
  G: {reward: 1}
