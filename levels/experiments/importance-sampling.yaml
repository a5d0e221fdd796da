# A walker who leans left drives, and the agent predicts the values of one who does not lean.
name: Importance sampling
description: The more the driver differs from the target, the noisier the estimates, ordinary most.
level: random-walk
episodes: 2000
runs: 50
measure: error
settings: {target: uniform, driver: random}
agents:
  - {agent: off-policy-monte-carlo, label: Ordinary, settings: {sampling: ordinary}}
  - {agent: off-policy-monte-carlo, label: Weighted, settings: {sampling: weighted}}
sweep:
  bias: [0, 0.2, 0.4]
scale: log
