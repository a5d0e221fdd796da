version: 1
title: Recorded
steps:
  - title: A tuned run
    say: After {steps} steps the start is worth {start value}.
    view: q-values
    controls: [Run, Views]
    open:
      level: cliff-walk
      screen: learn
      agent: sarsa
      settings: {alpha: 0.5, gamma: 0.99, exploration: epsilon-greedy, epsilon: 0.1, epsilon_decay: 1, initial_q: 0, ties: random, driver: self, seed: 0, max_steps: 1000}
      changes: [{step: 50, settings: {alpha: 0.25}, action: 1}]
      step: 351
  - title: An edited level
    say: After {steps} steps the start is worth {start value}.
    view: q-values
    controls: [Run, Views]
    open:
      level:
        version: 1
        name: Small
        max_steps: 40
        slip: 0.2
        grid: |
          S...
          .#.C
          ...G
        policies:
          east: |
            >>v.
            v.v.
            >>>.
      screen: learn
      agent: dyna-q
      settings: {alpha: 0.02, gamma: 0.9, exploration: epsilon-greedy, epsilon: 0.1, epsilon_decay: 1, initial_q: 0, ties: random, planning_steps: 5, driver: self, seed: 0, max_steps: 40}
      changes: [{step: 60, restarts: true, level: {name: Small, max_steps: 40, slip: 0.2, grid: [S..., "...C", "...G"]}}]
      step: 100
  - title: A planner
    say: After {steps} steps the start is worth {start value}.
    view: q-values
    controls: [Run, Views]
    open:
      level: racing-car
      screen: learn
      agent: value-iteration
      settings: {gamma: 0.9, sweep: in-place}
      step: 6
  - title: A comparison
    say: They have finished {episodes(1)} and {episodes(2)} episodes, with errors of {error(1)} and {error(2)}.
    controls: [Run, Many seeds]
    open:
      level: windy
      screen: compare
      agents: [{agent: q-learning, settings: {alpha: 0.5, gamma: 1, exploration: epsilon-greedy, epsilon: 0.1, epsilon_decay: 1, initial_q: 0, ties: random, driver: self, seed: 0, max_steps: 1000}}, {agent: sarsa, settings: {alpha: 0.5, gamma: 1, exploration: epsilon-greedy, epsilon: 0.1, epsilon_decay: 1, initial_q: 0, ties: random, driver: self, seed: 0, max_steps: 1000}}]
      step: 400
  - title: Prediction
    say: After {steps} steps the error is {error}.
    view: approximation
    controls: [Run, Views]
    open:
      screen: learn
      agent: prediction
      settings: {target: td, approximator: linear, features: aggregation, groups: 10, alpha: 0.01, seed: 0}
      step: 300
  - title: Baird
    say: After {steps} steps the error is {error}.
    view: values
    controls: [Run, Views]
    open:
      screen: learn
      agent: baird
      settings: {approximation: on, bootstrapping: on, off_policy: on, tdc: off, alpha: 0.01}
      step: 300
