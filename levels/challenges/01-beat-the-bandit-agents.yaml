title: Beat the bandit agents
description: Ten arms, sixty pulls, and nothing but your own judgement.
steps:
  - title: Three games
    open: {level: bandit, screen: play}
    controls: [Move, Start again]
    say: >
      Play three games of 60 pulls, on new arms whose means are mostly between −2 and 2.

      Your choices are marked, and not your luck. Each pull is compared with the most promising arm at that moment.
      The gaps add up to your avoidable regret.

      Par is lower than ε-greedy, UCB and Thompson sampling manage on average.
    task:
      text: Keep your avoidable regret low.
      hint: The game is short. Leave a poor arm at once, and stay with one that averages over 1.
      score: {figure: avoidable regret(60), better: lower, par: 4, seeds: 3, run: {steps: 60}}
      solution: {agent: action-value, set: {epsilon: 0, initial_q: 1}}
      explain: Exploring pays only if there is time left to use what you find. Those agents never ask how much.
