title: Learning without the rules
description: Estimate values from experience alone, by Monte Carlo and by TD.
steps:
  - title: A hand of Blackjack
    open: {level: blackjack, screen: play, settings: {seed: 3}}
    controls: Move
    say: >
      Get nearer to 21 than the dealer, without passing it. Hit takes a card, and stick stops. A win pays
      +1, and a loss −1. J, Q and K count 10. An ace counts 11 if that fits, and is then
      called usable. Otherwise it counts 1.

      Could you list every probability, as planning needs?
    task:
      text: Play three hands.
      until: {episodes: at least 3}
      replies:
        - when: {steps: at least 1}
          say: "Hands finished: {episodes}."
      solution: {moves: [stick, stick, stick]}
      explain: Playing is easy, even where the probabilities are hard. So let us learn by playing.

  - title: Play, and take the mean
    open:
      level: blackjack
      agent: monte-carlo-prediction
      settings: {policy: stick-on-20, alpha: 1/n, seed: 0}
    point: {state: hard 19 against 10}
    hide: [verdict, update, chart]
    terms: [Monte Carlo, prediction]
    say: >
      Finding a policy's values is called prediction. The Monte Carlo way is to play many episodes, and
      average the returns that followed each state.

      This policy hits until it has 20 or 21.
    ask:
      text: From −1 to 1, what is 19 worth against the dealer's 10, with no usable ace?
      number: value(hard 19 against 10)
      within: 0.15
      then: {run: {episodes: 20000}}
      general: {value(hard 19 against 10): [above -0.85, below -0.65], value(hard 20 against 10): above 0.3}
      replies: {above -0.59: "19 is a good hand, but this policy hits on it, and nearly always passes 21."}
      explain: With 20 it sticks, and that hand is worth {value(hard 20 against 10)}. No probability was needed.

  - title: A random walk
    open:
      level: random-walk
      agent: monte-carlo-prediction
      settings: {alpha: 0.5, initial_v: 0.5}
    point: {state: C}
    say: >
      Now a world small enough to follow by hand. A walker starts at C, and tosses a coin at each
      step: left or right. Reaching win pays +1. Other steps pay 0, and γ is 1.
    ask:
      text: What is the true value of C?
      number: true value(C)
      hint: C is in the middle. Is either end more likely?
      explain: >
        Either end is as likely. The agent cannot reason like that, as it does not see the map. The
        numbers in the circles are only its guesses.

  - title: Wait for the end
    moves: [right, right]
    say: >
      The agent starts by guessing 0.5 everywhere. The RMS error says how far off it typically is.

      We have steered the walker right twice. No guess has changed, since Monte Carlo needs the
      return, G, and that is known only at the end.

  - title: Move toward the return
    terms: [target, update]
    say: >
      Now it wins, so G is 1. That is the target: what the guess should have been.

      One episode may be luck, so the guess moves only a share of the way. That share is the step
      size α, here {setting(alpha)}.
    ask:
      text: What is the new value of C?
      number: new value
      then: {moves: right}
      hint: Go half of the way from 0.5 to 1.
      holds: {value(D): 0.75, value(E): 0.75}
      explain: Such a change is called an update. D and E got the same one.

  - title: Do not wait
    open: {level: random-walk, agent: td, settings: {alpha: 0.5, initial_v: 0.5}}
    moves: [right, right]
    terms: [Temporal-difference learning]
    say: >
      Temporal-difference learning, or TD, need not wait. Its target is the reward, plus γ times its own
      guess for the next state.

      This is the same walk. So far each target was 0 + 0.5, which changed nothing.
    ask:
      text: The walker now wins. Which state's value will change?
      cell: state
      hide: update
      then: {moves: right}
      hint: TD updates only the state that it has just left.
      replies:
        C: That would be Monte Carlo. TD updates only the state that it has just left.
        D: That was the step before. The walker is leaving E now.
        win: Nothing follows an ending, so it has no value to learn.
      holds: {value(E): 0.75, value(D): 0.5, value(C): 0.5}
      explain: Only E has heard the news. After the same walk, Monte Carlo had changed C, D and E.

  - title: A guess from a guess
    moves: right
    terms: [TD error, bootstrapping]
    say: >
      A second episode has come to D, and steps to E. It gets no reward, but E now looks good.

      The gap between the target and the old value is called the TD error. Learning one guess
      from another is called bootstrapping.
    ask:
      text: What is the new value of D?
      number: new value
      then: {moves: right}
      hint: The target is 0 + 1 × 0.75. Go half of the way there from 0.5.
      explain: D has learned something, although this episode is not over yet.

  - title: The same ten walks
    open:
      level: random-walk
      agents: [monte-carlo-prediction, td]
      settings: {alpha: 0.2, initial_v: 0.5, seed: 0}
    hide: chart
    say: >
      The true values of A to E are 1/6, 2/6, 3/6, 4/6 and 5/6. Both agents will see the same ten walks,
      with the same α.
    ask:
      text: Whose guesses will end closer to the truth?
      then: {run: {episodes: 10}}
      choices:
        - text: Monte Carlo's, as returns are real
          reply: They are right on average, but each is 0 or 1, and throws the guess about.
        - text: TD's, as its targets vary less
          right: true
          general: {error(td): below error(monte-carlo-prediction)}
        - text: Neither, as the walks are the same
          reply: They see the same walks, but they aim at different targets.
      explain: >
        A typical guess is off by {error(td)} with TD, and by {error(monte-carlo-prediction)} with
        Monte Carlo. A return hangs on every toss to come, and TD's target on just one.

  - title: Steady the guesses
    open: {level: random-walk, agent: td, settings: {alpha: 0.9, initial_v: 0.5, seed: 0}}
    controls: [alpha, Run, Reset]
    say: With α at 0.9, each guess jumps after the latest toss of the coin.
    task:
      text: Bring the error below 0.03, after 200 episodes or more.
      until: {episodes: at least 200, error: below 0.03}
      hint: A small α averages over many walks. Try 0.02.
      replies:
        - when: {setting(alpha): 0}
          say: With α at 0, nothing is learned.
        - when: {setting(alpha): above 0.1, episodes: at least 20}
          say: The error is {error}, and waiting will hardly help. At this α the guesses chase luck.
        - when: {episodes: at least 1}
          say: The error is {error}. A small α needs more episodes, so let it run on.
      solution: {set: {alpha: 0.01}, run: {episodes: 1000}}
      general: {error: below 0.04}
      explain: A large α learns fast and stays noisy. A small one is slow and steady.

  - title: What you have learned
    hide: chart
    say: >
      Both methods move a guess toward a target, by the share α.

      Monte Carlo waits, and aims at the real return. TD aims at one reward plus its next guess,
      so it learns at every step. Neither needs the rules.
