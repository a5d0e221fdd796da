name: Small gridworld (Sutton and Barto)
description: Two corners end the walk. Acting at random, the other two are 22 steps away on average.
gamma: 1
tiles:
  G: {reward: -1}
suggest:
  agent: policy-evaluation
  settings: {sweep: synchronous}
grid: |
  GSSS
  SSSS
  SSSS
  SSSG
