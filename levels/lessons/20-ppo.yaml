title: PPO
description: Learn more from each step, without betting everything on it.
steps:
  - title: Use it again
    picture: clipped-objective
    controls: probability
    terms: [objective]
    say: >
      Experience is costly, so let us learn from each step many times. But the policy changes as we do.

      The importance ratio ρ corrects for that: the action's new probability over its old one. We raise
      ρ × advantage, the objective.
    task:
      text: Be the optimiser. Drag the knob until the objective is highest.
      until: {objective: above 3.9}
      replies:
        - when: {objective: below 2}
          say: This action did better than usual. Making it rarer lowers the objective.
        - when: {objective: at least 2}
          say: That gives {objective}. Is anything stopping you?
      solution: {set: {probability: 1}}
      explain: You are now certain of this action, on the strength of one step. And that step may have been luck.

  - title: The clip
    picture: clipped-objective
    set: {probability: 0.5, clip: on}
    terms: [PPO, clip]
    say: >
      PPO, proximal policy optimisation, adds a clip. It works out the objective twice: with ρ as it is,
      and with ρ held between 0.8 and 1.2. It keeps the lower.
    ask:
      text: The probability goes from 0.5 to 0.9. What will the objective be?
      number: objective
      hide: curve
      then: {set: {probability: 0.9}}
      replies:
        3.6: That is 1.8 × 2, with no clip. The clipped one is lower.
        1.2: That is the clipped ρ. Multiply it by the advantage.
      explain: Past the band, the objective is flat. With no slope, this step pushes no further.

  - title: A step that went badly
    picture: clipped-objective
    set: {probability: 0.5, advantage: -2}
    hide: right half
    controls: probability
    say: This step's advantage is −2. Be the optimiser again.
    task:
      text: Get the highest objective, with the smallest change of probability.
      until: {objective: at least -1.6, setting(probability): at least 0.39}
      hide: curve
      hint: Which probability is 0.8 times 0.5?
      replies:
        - when: {setting(probability): above 0.5}
          say: This action did worse than usual, and you have made it likelier.
        - when: {objective: below -1.6}
          say: That gives {objective}, and there is more to be had.
        - when: {objective: at least -1.6}
          say: That is the highest. But a smaller change earns just as much.
      solution: {set: {probability: 0.4}}
      explain: Left of the band, ρ is held at 0.8 and the objective is flat. So one bad step makes an action a little rarer, and no more.

  - title: The wrong way
    picture: clipped-objective
    set: {probability: 0.5}
    say: A network's updates spread. Suppose that learning from other steps raises this bad action's probability from 0.5 to 0.9.
    ask:
      text: What will the objective be?
      number: objective
      hide: right half
      then: {set: {probability: 0.9}}
      replies:
        -2.4: That is the clipped one. But 1.8 × −2 is lower still, and PPO keeps the lower.
        above 0: The advantage is negative, and ρ never is.
      explain: The clip caps a gain, but never a loss. A move the wrong way always meets a slope that pushes back.

  - title: Without the clip
    open:
      level: cartpole
      agents:
        - {agent: ppo, settings: &pole {epochs: 20, learning_rate: 0.01, hidden: "32,32", schedule: 30000}}
        - {agent: ppo, settings: {<<: *pole, clip: off}}
    view: policy
    hide: verdict
    terms: [rollout, epoch]
    say: >
      Now actor and critic are networks. PPO collects a rollout of {setting(1, rollout)} steps, and goes
      over it {setting(1, epochs)} times. Each pass is an epoch.

      The lower agent has no clip. On the maps, pale means unsure.
    ask:
      text: After 8,000 steps, how will the lower one choose its pushes?
      then: {run: {steps: 8000}}
      choices:
        - text: More at random than the upper
          reply: With nothing to stop them, the epochs push probabilities toward 0 and 1, as you did.
        - text: With far more certainty
          right: true
          general: {entropy(1): above 0.4, entropy(2): below 0.35}
        - text: Much as the upper one does
          reply: That would need ρ to stay near 1 unaided. Twenty epochs carry it much further.
      explain: >
        The lower one's last ten episodes average {mean return(2, 10)} steps, against {mean return(1, 10)} with the clip.
        A policy that is sure stops trying what would correct it.

  - title: Your turn
    open: {level: cartpole, agent: ppo, settings: {<<: *pole, epochs: 1, learning_rate: 0.001}}
    view: policy
    hide: [verdict, update]
    controls: [epochs, clip, Run, Reset]
    say: This agent is timid. It takes small steps, and uses each rollout once. For each try, change a setting, and press Reset and Run.
    task:
      text: Make ten episodes average 80 steps, before step 8,000.
      until: {mean return(10): at least 80, steps: at most 8000}
      hint: The clip makes it safe to learn from each rollout many times.
      replies:
        - when: {steps: above 8000, setting(epochs): below 10}
          say: Time ran out. It throws each rollout away before it has learned much from it.
        - when: {steps: above 8000}
          say: Time ran out. Reset, so that these settings count from the start, with a clip near 0.2.
        - when: {steps: at most 8000}
          say: They average {mean return(10)} so far.
      solution: {set: {epochs: 20}, run: {steps: 7500}}
      general: {mean return(10): at least 80}
      explain: It needed no more experience. It only learned more from what it had.

  - title: Try to knock it over
    open: {level: cartpole, agent: ppo, settings: {<<: *pole, epochs: 10, learning_rate: 0.003}}
    run: {steps: 30000}
    view: network
    hide: [update, chart]
    controls: [Run, Knock]
    general: {mean return(10): above 150}
    say: >
      Here is PPO after {steps} steps. Press Run, and drag the pole to knock it.

      You know every part of it: states and rewards, a policy that explores, a critic that bootstraps, a
      ratio, and networks. The same method teaches robots to walk, and tunes language models.

  - title: The end, and a start
    view: policy
    hide: update
    controls: [Run, Knock]
    say: >
      Nobody showed it how to balance. It tried, compared what happened with what it expected, and changed
      a little. That is reinforcement learning.

      Ten challenges wait on the first screen. After those, draw a world of your own, and see what an
      agent makes of it.
