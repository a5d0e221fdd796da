title: Luck and Double Q-learning
description: Take a learner to the casino, and see what it comes to believe.
steps:
  - title: The casino
    open:
      agent: q-learning
      settings: {driver: keys, alpha: 1/n, seed: 1}
      level:
        name: Casino
        description: Walk away, or go in and place one bet.
        gamma: 1
        start: A
        states:
          A: {left: [{to: B}], right: [{to: safe}]}
          B:
            bet 1: &bet [{to: done, p: 0.5, reward: -1.1}, {to: done, p: 0.5, reward: 0.9}]
            bet 2: *bet
            bet 3: *bet
            bet 4: *bet
            bet 5: *bet
            bet 6: *bet
            bet 7: *bet
            bet 8: *bet
          done: {}
          safe: {}
    hide: [verdict, limits, chart, update]
    say: >
      From A, going right ends the episode and pays 0. Going left leads to a casino, B, with eight bets.

      They are all alike. A coin is tossed, and you win 0.9 or lose 1.1.
    ask:
      text: What is B really worth?
      number: optimal value(B)
      hint: Average the two results.
      replies:
        0.9: That is a win. You cannot choose the coin's side.
        -0.2: That is the sum of the two. Each happens half of the time.
        0: You must bet once you are in, and a loss is larger than a win.
      explain: Every bet loses in the long run. So it is best to go right.

  - title: Fool the learner
    hide: [verdict, limits, chart]
    controls: [Move, Reset]
    say: >
      You choose the moves. Go left, and then pick a bet, with the buttons or the number keys. Q-learning watches, and each Q-value is the mean of its
      targets so far.
    task:
      text: Make it believe that going left is worth more than 0.3.
      until: {"q(A, left)": above 0.3}
      hint: Go left, and try a new bet each time. Once one has won, never take that one again.
      replies:
        - when: {action: right}
          say: That teaches it nothing about the casino. Go left.
        - when: {reward: -1.1}
          say: That bet lost. But the target for left takes only the best bet. Try another.
        - when: {reward: 0.9}
          say: A win. Go left again, and watch what that does to Q(A, left).
      solution: {moves: [left, bet 1, left, bet 2, left, bet 3, left, bet 4, left]}
      explain: You showed it nothing but honest results. Its max picked out the luck, and ignored the losses.

  - title: The luckiest of eight
    picture: luckiest-bet
    set: {seed: 12}
    say: >
      Was that your cunning? Let us be fair, and try each bet four times. Each estimate is then right on
      average. The highest is orange.

      We will repeat the whole experiment 4,000 times.
    ask:
      text: What will the highest estimate be, on average?
      number: mean highest
      then: {set: {repeats: 4000}}
      within: 0.15
      general: {mean highest: [above 0.5, below 0.65]}
      replies:
        below 0.1: Any one bet averages −0.1. But we pick the highest after seeing the results.
        above 0.72: That takes a bet with four wins in a row, which most repeats lack.
      explain: Some bet nearly always gets lucky, and the max finds it. This error is called maximisation bias.
    terms: [maximisation bias]

  - title: Wear the luck out
    picture: luckiest-bet
    controls: [tries]
    say: More tries make each estimate steadier. The casino looks bad only once even its best bet is below 0.
    task:
      text: Find how many tries of each bet bring the highest estimate below 0, on average.
      until: {mean highest: below 0}
      hint: It takes four times the tries to halve the noise.
      replies:
        - when: {setting(tries): below 40}
          say: The best bet still seems to pay {mean highest}. Go much further.
        - when: {setting(tries): at least 40}
          say: It is down to {mean highest}. It takes four times the tries to halve the bias.
      solution: {set: {tries: 300}}
      general: {mean highest: below 0}
      explain: It takes over 200 tries of each bet, and the estimate is still too high. We need a better idea.

  - title: A second opinion
    picture: luckiest-bet
    set: {tries: 4, fresh: "on", repeats: 1}
    say: >
      Back to four tries. We pick the bet with the highest estimate, as before. Then we throw that
      estimate away, and try the chosen bet four more times.
    ask:
      text: What will this fresh estimate be, on average?
      number: mean fresh
      then: {set: {repeats: 4000}}
      within: 0.05
      general: {mean fresh: [above -0.13, below -0.07]}
      replies: {above -0.05: The coin does not remember that this bet was lucky.}
      explain: That is the truth. The bias came from using the same luck twice, to choose and then to value.

  - title: Two tables
    open:
      level: maximization-bias
      settings: {alpha: 0.1, epsilon: 0.1, seed: 3}
      agents: [q-learning, double-q]
    hide: [verdict, limits, chart]
    terms: [Double Q-learning]
    say: >
      Double Q-learning keeps two tables, and updates one of them at random. That one chooses the best next
      action, and the other says what it is worth.
    ask:
      text: For two bets, the table being updated has 0.6 and 0.2. The other has −0.3 and 0.4. What is the target for left?
      choices:
        - text: "0.6"
          reply: That is Q-learning's target, where one table both chooses and values.
        - text: "0.4"
          reply: That is the other table's own max, which is just as lucky.
        - text: "0.2"
          reply: The roles are the other way round. The table being updated chooses.
        - text: "−0.3"
          right: true
      explain: The table being updated picks the first bet, and the other values it. Left itself pays 0, and γ is 1.

  - title: Who gambles?
    hide: [verdict, limits, chart]
    say: >
      Now both choose for themselves, with the same α and ε. Exploring alone would take each of them into
      the casino about 15 times in 300 episodes.
    ask:
      text: How often will Q-learning go in?
      then: {run: {episodes: 300}}
      choices:
        - text: About 15 times
          reply: It also goes in on purpose, for as long as some bet looks like a winner.
        - text: About 30 times
          reply: More than that. With eight bets, there is often another that looks lucky.
        - text: About 100 times
          right: true
          holds: {"visits(1, B)": [above 80, below 120]}
          general: {"visits(1, B)": [above 40, below 250], "visits(2, B)": "below visits(1, B)"}
        - text: About 280 times
          reply: It is fooled for a long while. But each visit wears a lucky estimate down.
      explain: It went in {visits(1, B)} times. In the same number of steps, Double Q-learning went in {visits(2, B)} times. Two tables seldom share the same luck.

  - title: What you have learned
    hide: [verdict, limits, chart]
    say: >
      The max of noisy estimates is too high on average, even if each of them is fair. Bootstrapping then passes
      that error back.

      The cure is to choose with one estimate, and to value with another.
