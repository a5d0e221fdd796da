title: Balance on a budget
description: Get DQN to hold the pole up, after only 12,000 steps.
steps:
  - title: Three bad habits
    open:
      level: cartpole
      agent: dqn
      settings: {hidden: "32,32", epsilon: 0.6, learning_rate: 0.1, schedule: 12000, target_every: 4000}
    view: values
    chart: mean q
    controls: [epsilon, target_every, learning_rate, Run]
    hide: [verdict, update]
    say: All three of this DQN's settings below are bad. The learning rate is its step size. The score is the mean length of its last ten episodes.
    task:
      text: Mend it, so that it balances within 12,000 steps.
      hint: How far ahead can three copies see? Do its updates overshoot? And can it balance while it explores?
      score: {figure: mean return(10), label: Steps upright, better: higher, par: 150, run: {steps: 12000}}
      replies:
        - when: {setting(learning rate): above 0.02}
          say: Each update throws the weights so far that nothing learned survives.
        - when: {mean q: above 150}
          say: Its values have run away, to {mean q}. No policy can earn over 100.
        - when: {mean q: below 15}
          say: Its values average only {mean q}. It cannot see far enough ahead to fear a slow fall.
        - when: {setting(epsilon): above 0.2}
          say: Its own random pushes knock the pole over.
      solution: {set: {epsilon: 0.05, target_every: 200, learning_rate: 0.001}}
      explain: It now takes small steps, sees far ahead, and trusts what it has learned.
