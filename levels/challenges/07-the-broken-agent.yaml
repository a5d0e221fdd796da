title: The broken agent
description: One of its settings is wrong. Watch it, and work out which.
steps:
  - title: Find the fault
    open:
      level: frozen-lake
      agent: q-learning
      settings: {alpha: 0.9, epsilon: 0.5, gamma: 0.99, initial_q: 0, epsilon_decay: 1}
    controls: [epsilon, gamma, alpha, initial_q, Run]
    hide: [verdict, update]
    say: >
      This Q-learner gets 5,000 episodes on slippery ice, and still falls in. Run it, and watch its arrows.

      It starts with α {setting(alpha)}, γ {setting(gamma)}, ε {setting(epsilon)} and a first Q of {setting(initial q)}.
    task:
      text: Mend it by changing one setting.
      hint: Do its arrows ever settle? What does one unlucky slip do to a value?
      score: {figure: greedy return, label: Chance of arriving, better: higher, par: 0.6, seeds: 3, run: {episodes: 5000}, changes: 1}
      replies:
        - when: {setting(gamma): below 0.95}
          say: The safe way is long, so it needs all its patience.
        - when: {setting(alpha): above 0.5}
          say: It finds the flag often enough. Why do its arrows keep changing?
      solution: {set: {alpha: 0.05}}
      explain: With α at 0.9, a value was little more than its latest target. Noisy targets need averaging.
