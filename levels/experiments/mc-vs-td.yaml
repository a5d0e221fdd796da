# Sutton and Barto, examples 9.1 and 9.2
name: Monte Carlo against TD
description: TD settles at its fixed point, 0.117 from the truth. Monte Carlo heads for the best
  fit, 0.054, but its noise lets it pass TD only with tiny steps.
lab: prediction
episodes: 2600
runs: 5
settings: {features: aggregation, groups: 10}
agents:
  - {label: "TD, alpha 0.01", settings: {target: td, alpha: 0.01}}
  - {label: "Monte Carlo, alpha 0.01", settings: {target: monte-carlo, alpha: 0.01}}
  - {label: "Monte Carlo, alpha 0.0003", settings: {target: monte-carlo, alpha: 0.0003}}
smooth: 10
range: [0, 0.7]
