name: Maximization bias
description: Every bet in B loses 0.1 on average, yet the luckiest one looks like a win.
gamma: 1
start: A
states:
  A:
    left: [{to: B}]
    right: [{to: safe}]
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
