title: DQN's two tricks
description: Q-learning with a network forgets, and chases its own tail. Mend both.
steps:
  - title: One step after another
    picture: network-fit
    set: {visits: left to right, buffer: 10, updates: 100}
    general: {output(1): [above -0.1, below 0.3]}
    say: >
      An agent does not meet its states at random. This one walks from left to right, and learns from its
      last ten steps. It is at position 1, and has that value right.
    ask:
      text: It walks on to the end. What becomes of V at position 1?
      then: {set: {updates: 1000}}
      choices:
        - text: It stays right
          reply: In a table it would. Here the same neurons serve the whole road.
        - text: It ends up out by about 0.5
          reply: No example comes from there any more, so nothing holds it even close.
        - text: It ends up out by more than 2
          right: true
          general: {output(1): above 2.1}
      explain: V there is now {output(1)}. The network fits where it is, and forgets where it has been.

  - title: Remember
    picture: network-fit
    controls: [buffer, updates]
    terms: [replay buffer]
    say: >
      The first trick is to keep old steps in a replay buffer, and draw each batch from it at random.
      Once it is full, the oldest step makes way.
    task:
      text: The walk has 1,000 steps. Find a buffer size that leaves an error under 0.5 at the end.
      until: {error: below 0.5, setting(updates): 1000}
      hint: Watch the ticks along the bottom. Where does the fit go wrong?
      replies:
        - when: {setting(updates): below 1000}
          say: That is part of the way. Put the updates back to 1,000 to see the end.
        - when: {setting(buffer): below 500}
          say: It fits the stretch that has ticks. The top has left the buffer.
        - when: {setting(buffer): at least 500}
          say: It has kept the top, but lost the start of the road.
      solution: {set: {buffer: 1000}}
      general: {error: below 0.5}
      explain: A network keeps only what it goes on practising.

  - title: Stale memories
    open:
      agent: dqn
      settings: {epsilon: 1, hidden: "32,32", target_network: off, schedule: 4000}
      level:
        name: Room
        gamma: 0.9
        step_reward: 0
        max_steps: 100
        tiles: {G: {reward: 10}}
        grid: |
          ....G
          .##..
          S....
    view: values
    hide: [verdict, limits, update, chart]
    terms: [DQN]
    say: >
      DQN, the deep Q-network, is Q-learning with a network. So far, it has replay. But old steps come
      from a worse policy. Here is the extreme: every move is random.

      The flag is six steps away, and γ is 0.9.
    ask:
      text: What will DQN say that the start is worth?
      number: value(2,0)
      within: 0.4
      then: {run: {steps: 4000}}
      general: {"value(2,0)": [above 5.5, below 6.3], greedy steps: 6}
      replies:
        below 5.2: The random moves only supply the steps. Each target takes the max.
        below 5.6: The first step's reward is not discounted. So the sixth is discounted five times.
        above 6.3: The flag pays on the sixth step, so its reward is discounted five times.
      explain: >
        The best route is worth {optimal value(2,0)}. Q-learning is off-policy, so anyone's steps will do.
        That is why it can use replay.

  - title: A target that moves
    open:
      level: cartpole
      agent: dqn
      settings: &pole {double: off, schedule: 50000, target_network: off, seed: 0}
    view: values
    chart: mean q
    hide: [verdict, update]
    say: >
      Back to the cart. At +1 a step, with γ at 0.99, no true value is above 100.

      Each target reads Q in the next state, which looks much like this one. One network gives both.
    ask:
      text: What will its Q-values average after 3,000 steps?
      then: {run: {steps: 3000}}
      choices:
        - text: Under 10
          reply: They climb fast, because each update also lifts the next state's value.
        - text: 10 to 100
          reply: No true value is any higher. But each update also lifts the next state's value, and so its own target.
        - text: 100 to 200
          reply: Nothing stops them there. Each update lifts its own target.
        - text: Over 200
          right: true
          general: {mean q: above 200}
      explain: They average {mean q}. The network is chasing its own tail. This is the deadly triad at work.

  - title: Hold it still
    open: {level: cartpole, agent: dqn, settings: {<<: *pole, target_network: on, target_every: 1000}}
    view: values
    chart: mean q
    hide: [verdict, update]
    terms: [target network]
    say: >
      The second trick is to read the next state's value from a frozen copy, the target network. Nothing
      else changes.

      All values start near 0. The first fresh copy is made at step 1,000.
    ask:
      text: What will the Q-values average just before that?
      number: mean q
      within: 0.4
      then: {run: {steps: 950}}
      general: {mean q: [above 0.8, below 1.2]}
      replies:
        above 1.4: The copy still says about 0 everywhere. So each target is about 1 + 0.
        below 0.7: Only the copy is frozen. The network learns, and each target holds a reward.
      explain: The copy says about 0, so each target is about 1 + 0. Between copies the targets stand still, as our hill did.

  - title: Copy by copy
    open: {level: cartpole, agent: dqn, settings: &frozen {<<: *pole, target_network: on, target_every: 1000}}
    view: values
    hide: [verdict, update]
    say: We start again, and let it run on. A fresh copy is made every 1,000 steps.
    ask:
      text: Draw the mean Q-value over 10,000 steps.
      curve: mean q
      range: [0, 40]
      within: 3
      label: Mean Q
      then: {run: {steps: 10000}}
      general: {mean q: [above 7, below 11]}
      explain: Each copy lets the targets see one more reward, like a sweep of value iteration. That is steady, but slow.

  - title: Not too fast, not too slow
    open: {level: cartpole, agent: dqn, settings: *frozen}
    view: values
    chart: mean q
    hide: [verdict, update]
    controls: [target_every, Run, Reset]
    say: >
      Copying every 1,000 steps was too slow. Type another number of steps, and press Reset and Run.
    task:
      text: Get the mean Q-value between 20 and 100, some time from step 3,000 to step 10,000.
      until: {mean q: [above 20, below 100], steps: [at least 3000, at most 10000]}
      hint: Each copy adds about 1. How many must fit into the time?
      replies:
        - when: {mean q: above 100}
          say: It is {mean q}, which no policy can earn. Such fresh copies hold nothing still.
        - when: {steps: above 10000}
          say: Time ran out. Reset, and fit more copies in.
        - when: {steps: at most 10000}
          say: It is {mean q} so far. Run on.
      solution: {set: {target_every: 200}, run: {steps: 6000}}
      general: {mean q: [above 20, below 100]}
      explain: Rare copies are steady and slow. Frequent ones are quick, but the values may still climb past 100.

  - title: What you have learned
    hide: [verdict, update]
    say: >
      Replay helps a network to remember. A target network slows its chase of its own targets.
      Neither is a guarantee.

      With these two tricks, DQN learned to play dozens of Atari games from the pixels and the score.
