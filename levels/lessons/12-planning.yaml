title: Planning with a model
description: Learn from remembered steps, and find out when memory goes stale.
steps:
  - title: A memory for moves
    open:
      agent: dyna-q
      settings: {driver: keys, planning_steps: 3, alpha: 1, seed: 0}
      level:
        name: Corridor
        gamma: 0.9
        step_reward: 0
        tiles: {G: {reward: 10}}
        grid: S....G
    hide: [verdict, limits, chart]
    controls: [Move, Reset]
    terms: [model, planning]
    say: >
      This Q-learner remembers where each move led, and what it paid. That memory is a model. After each real
      step it also learns from three remembered steps, picked at random. That is planning.
    task:
      text: Reach the flag just once. Then give S a value, without leaving it.
      until: {episodes: 1, "value(0,0)": above 0, "episode visits(0,1)": 0}
      hint: Back at S, press Left again and again. Each bump gives it time to think.
      replies:
        - when: {episodes: above 1}
          say: That was a second trip. Press Reset, and make only one.
        - when: {episodes: 1, ended: "no", "episode visits(0,1)": above 0}
          say: You have left S. Press Reset, and after the flag stay where you are.
        - when: {episodes: 1, action: left}
          say: Each bump is a step, and so it plans again. Keep going, and watch the values.
        - when: {episodes: 1}
          say: S has not heard yet. A bump into the wall counts as a step.
      solution:
        moves: [right, right, right, right, right, left, left, left, left, left, left, left, left, left, left,
          left, left, left, left, left, left, left, left, left, left, left, left, left, left, left]
      explain: The news crossed the corridor while you stood still. This agent is called Dyna-Q.

  - title: Fifty thoughts a step
    open: {level: dyna-maze, agent: dyna-q, settings: {planning_steps: 0, alpha: 0.5, seed: 0}}
    run: {episodes: 2}
    general: {states with values: 2}
    view: values
    hide: [verdict, limits, chart, update]
    say: >
      With no planning, Dyna-Q is plain Q-learning. Two episodes and {steps} steps have given a value to just
      {states with values} of this maze's {states} cells.

      Now let it plan 50 times after each real step.
    ask:
      text: How many cells will have a value after one more episode?
      number: states with values
      within: 8
      then: {set: {planning_steps: 50}, run: {episodes: 1}}
      general: {states with values: above 25}
      replies: {below 25: Its long wanders taught the model most of the maze. Planning can use all of that.}
      explain: The news came out to meet the agent, through cells that it only remembered.

  - title: Block its way
    open:
      agent: dyna-q
      settings: &planner {planning_steps: 10, alpha: 1, epsilon: 0.1, seed: 0}
      level: &gaps
        name: Two gaps
        gamma: 0.95
        step_reward: 0
        tiles: {G: {reward: 1}}
        grid: &open |
          ......G
          .......
          .#####.
          .......
          ....S..
    run: {steps: 1000}
    view: values
    hide: [verdict, limits, chart, update]
    controls: [Walls, Run]
    holds: {greedy steps: 6}
    say: A model is only a memory, and the world can change. This agent has learned to take the gap on the right.
    task:
      text: Close that gap with a right click. Then run until it has found the other way.
      until: {greedy steps: [at least 14, at most 18], mean steps(3): at most 25}
      hint: It will push at your wall for a while. Let it run.
      replies:
        - when: {greedy steps: below 14}
          say: The way through the right gap is still open.
        - when: {best return: below 0.5}
          say: No way to the flag is left. Right-click a wall to remove it.
        - when: {best return: at least 0.5}
          say: Its model still remembers the old way. Run on, and let it bump.
      solution:
        grid: &shut |
          ......G
          .......
          .######
          .......
          ....S..
        run: {steps: 2000}
      explain: The model promised a way that was gone. So the agent went there, bumped, and corrected it.

  - title: Open a shortcut
    open: {level: &long {<<: *gaps, name: Shortcut, grid: *shut}, agent: dyna-q, settings: *planner, step: 1000}
    grid: *open
    view: values
    hide: [verdict, limits, chart, update]
    say: >
      Now the reverse. This agent spent 1,000 steps with the right gap shut, and learned the long way round.
      We have just opened the gap. One move in ten is still random.
    ask:
      text: Draw where its arrows will lead after 2,000 more steps.
      route: greedy route
      within: 1
      then: {run: {steps: 2000}}
      general: {greedy steps: at least 14}
      explain: Its model says that there is a wall, so it has no reason to go and look. A change for the worse gets noticed. One for the better may not.

  - title: A reason to look
    open: {level: *long, agent: dyna-q-plus, settings: {<<: *planner, kappa: 0}, step: 1000}
    grid: *open
    view: values
    hide: [verdict, limits, chart, update]
    controls: [kappa, Run]
    terms: [Dyna-Q+]
    say: >
      Dyna-Q+ plans as if each move paid a bonus: κ (kappa) × the square root of the steps since it was last
      tried. That can be thousands of steps, and the flag pays only 1.

      The gap has just opened again, and κ is 0 so far.
    task:
      text: Type a κ that makes it find the shortcut. Run until ten trips average under 8 steps.
      until: {mean steps(10): below 8}
      hint: After 2,500 steps the bonus is 50 κ. A κ of 0.001 makes that a twentieth of the flag.
      replies:
        - when: {setting(kappa): above 0.002}
          say: Bonuses this large add up to rival the flag, so it wanders off to collect them. Try far less.
        - when: {setting(kappa): below 0.0005}
          say: So small a bonus would take ages to pay for the detour.
        - when: {setting(kappa): at least 0.0005}
          say: That should do. Run on, while the bonus grows.
      solution: {set: {kappa: 0.001}, run: {steps: 3000}}
      general: {greedy steps: 6}
      explain: The old wall grew more tempting, until the agent planned a trip to test it.

  - title: Think where it matters
    open: {level: dyna-maze, agent: prioritized-sweeping, settings: {planning_steps: 5, alpha: 1, seed: 0}}
    view: values
    hide: [verdict, limits, chart, update]
    terms: [Prioritized sweeping]
    say: >
      Dyna-Q picks its memories at random.

      Prioritized sweeping picks the memory whose value would change most, and skips any that would not change.
      It may make five updates a step.
    ask:
      text: Its first two episodes will take over 4,000 steps. How many updates will it make?
      number: updates
      within: 100
      then: {run: {episodes: 2}}
      holds: {steps: above 4000}
      general: {updates: below 300, states with values: above 35}
      replies:
        above 250: Until the flag is found, no value would change. So its long first search needs no update.
        below 100: Each changed value puts the moves that lead to it in the queue, so the news keeps spreading.
      explain: Those few updates gave values to {states with values} cells. It works backward from the flag, where the news is.

  - title: What you have learned
    hide: [verdict, limits, chart, update]
    say: >
      A model lets an agent trade real steps for thought. Thought goes furthest where values have just changed.

      But a plan is only as good as its model. To keep that fresh, the agent must go back and look.
