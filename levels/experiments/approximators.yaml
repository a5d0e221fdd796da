name: Four approximators
description: All four generalise from the oracle's twenty states. With TD, the models that
  are refitted to all their examples learn fast. The linear learner takes one small step a move, and
  Monte Carlo's noise allows it no larger one.
lab: prediction
episodes: 100
runs: 5
agents:
  - {label: Linear (Fourier), settings: {approximator: linear, features: fourier, alpha: 0.003}}
  - {label: Neural network, settings: {approximator: network}}
  - {label: Decision tree, settings: {approximator: tree}}
  - {label: Nearest neighbours, settings: {approximator: neighbours}}
sweep:
  target: [oracle, monte-carlo, td]
smooth: 2
