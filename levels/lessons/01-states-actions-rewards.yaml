title: States, actions, rewards
description: Drive a racing car, and meet chance, the return and the discount.
steps:
  - title: You are the agent
    open: {level: racing-car-lecture, screen: play, settings: {max_steps: 6, seed: 8}}
    point: {state: cool}
    say: >
      Reinforcement learning is learning what to do by trying things. Whoever chooses is called
      the agent. For now, that is you.

      You drive this car. All that matters about it is its state: the engine is cool, warm or
      overheated. Each circle is one state, and the pink face shows where you are.

  - title: Actions and rewards
    controls: [Move, Start again]
    say: >
      In each state you choose an action. Those are the boxes: slow or fast.

      An arrow leads from the action to the next state. The number on it is the reward: the
      points that you get for that step.
    task:
      text: Begin a race with two slow steps. Use the buttons below.
      until: {rewards: "+1, +1"}
      hint: Press slow two times. If you went fast, press Start again.
      solution: {moves: [slow, slow]}
      explain: Each slow step paid +1, and led back to cool.

  - title: Chance
    open: {level: racing-car-lecture, screen: play, settings: {max_steps: 6, seed: 8}}
    controls: Move
    point: {state: cool, action: fast}
    say: >
      Fast pays +2, but it has two arrows, each marked 50%. Half of the time the engine stays
      cool, and half of the time it warms up. You choose the action, and chance chooses the outcome.
    task:
      text: Drive fast until the engine is warm.
      until: {next state: warm}
      hint: Keep pressing fast. It may take a few steps.
      solution: {moves: [fast, fast]}
      explain: It is warm now. The same action, in the same state, need not have the same result.

  - title: Episodes
    open: {level: racing-car-lecture, screen: play, settings: {max_steps: 6, seed: 8}}
    moves: [fast, fast]
    point: {state: warm, action: fast}
    hide: verdict
    holds: {next state: warm}
    say: >
      One race, from start to end, is called an episode. It ends in a state with a double ring,
      or when time is up. Here, that is after {setting(max steps)} steps.

      The engine is warm. Follow the arrow from fast.
    ask:
      text: What reward will you get for driving fast now?
      number: reward
      then: {moves: fast}
      hint: Find the box marked fast that is joined to warm, and read the number on its arrow.
      replies: {2: That is what fast pays when the engine is cool. It is warm now.}
      explain: The engine overheated, and the episode is over.

  - title: The return
    holds: {rewards: "+2, +2, −10"}
    say: >
      One reward says little. Fast paid well twice, and then cost dearly.

      What counts is the return: all the rewards of an episode, added up. This episode's rewards
      were {rewards}.
    ask:
      text: What was its return?
      number: return
      hint: Add the three rewards. The last one is negative.
      explain: An agent's whole aim is to make the return large. It must look past the next reward.

  - title: Race for a high return
    open: {level: racing-car-lecture, screen: play, settings: {max_steps: 6, seed: 8}}
    controls: [Move, Start again]
    say: >
      The strip at the top shows the return so far. Six slow steps would give 6. You can do better, if you let the state decide
      your action. After six steps a new race begins, so try as often as you like.
    task:
      text: Finish a race of six steps with a return of 8 or more.
      until: {episode steps: 6, return: at least 8}
      hint: Go fast whenever the engine is cool, and slow whenever it is warm.
      solution: {moves: [fast, fast, slow, fast, slow, slow]}
      explain: That race returned {return}. Fast is only worth it while the engine is cool.

  - title: The discount
    open: {level: racing-car-lecture, screen: play, settings: {max_steps: 6, seed: 8}}
    moves: [slow, slow, slow]
    holds: {setting(gamma): 0.9}
    say: >
      Usually a reward counts less the later it comes. The discount γ (gamma) says how much less.
      Here γ is 0.9.

      The first reward counts in full. The second is multiplied by 0.9, and the third by
      0.9 × 0.9. Their sum is the discounted return.
    ask:
      text: Three slow steps paid {rewards}. What is the discounted return?
      number: discounted return
      hint: 1 + 0.9 × 1 + 0.9 × 0.9 × 1
      explain: With γ below 1, even a race that never ends has a finite return.

  - title: What γ does
    open: {level: racing-car-lecture, screen: play, settings: {max_steps: 6, seed: 8, gamma: 0.1}}
    moves: [fast, fast, fast]
    holds: {rewards: "+2, +2, −10"}
    say: >
      This is the reckless race again, with rewards {rewards}. But now γ is only 0.1.

      Three slow steps would have a discounted return of 1.11.
    ask:
      text: Which race looks better with so small a γ?
      choices:
        - text: The reckless one
          right: true
          holds: {discounted return: above 1.11}
        - text: The slow one
          reply: The crash comes third, so it is multiplied by 0.1 × 0.1.
      explain: >
        It comes to {discounted return}. A small γ makes an agent short-sighted, and a γ near 1
        makes it patient.

  - title: What you have learned
    say: >
      In a state, an agent takes an action. It gets a reward and a next state, perhaps by chance.
      It wants a large discounted return.

      Such a world is called a Markov decision process, or MDP. Markov means that the state
      holds all that matters about the past.
