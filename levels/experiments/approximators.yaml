name: Four approximators
description: All four generalise from the oracle's twenty states. TD gets there
  steadily. Monte Carlo's noise is worst for the linear learner, which keeps no old examples.
lab: prediction
episodes: 100
runs: 1
agents:
  - {label: Linear (Fourier), settings: {approximator: linear, features: fourier, alpha: 0.05}}
  - {label: Neural network, settings: {approximator: network}}
  - {label: Decision tree, settings: {approximator: tree}}
  - {label: Nearest neighbours, settings: {approximator: neighbours}}
sweep:
  target: [oracle, monte-carlo, td]
smooth: 2
