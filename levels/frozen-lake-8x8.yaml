name: Frozen lake 8 x 8
description: The larger lake. Two moves in three slide sideways, and only the goal pays.
gamma: 0.99
step_reward: 0
slip: 2/3
max_steps: 200
grid: |
  SFFFFFFF
  FFFFFFFF
  FFFHFFFF
  FFFFFHFF
  FFFHFFFF
  FHHFFFHF
  FHFFHFHF
  FFFHFFFG
tiles:
  G: {reward: 1}
