name: Random walk
description: Five states in a row, between two endings. Only the right one pays.
gamma: 1
start: C
states:
  lose: {}
  A: {left: [{to: lose}], right: [{to: B}]}
  B: {left: [{to: A}], right: [{to: C}]}
  C: {left: [{to: B}], right: [{to: D}]}
  D: {left: [{to: C}], right: [{to: E}]}
  E: {left: [{to: D}], right: [{to: win, reward: 1}]}
  win: {}
layout: {lose: [0, 0], A: [1, 0], B: [2, 0], C: [3, 0], D: [4, 0], E: [5, 0], win: [6, 0]}
