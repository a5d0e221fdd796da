title: Too many states
description: When no state comes twice, learn about many at once.
steps:
  - title: Mountain car
    open: {level: mountain-car, screen: play}
    controls: [Move, Start again]
    hide: verdict
    say: >
      Each step pays −1, until the car reaches the flag. Its state is two real numbers, position and
      velocity. That is the moving point on the map.
    task:
      text: Drive to the flag, by holding the arrow keys.
      until: {ended: "yes"}
      hint: Back up the left hill first. Then push whichever way the car is rolling.
      replies:
        - when: {steps: above 40}
          say: The engine cannot climb straight up. Rock between the two hills, as on a swing.
      solution:
        moves: [
          left, left, left, left, left, left, left, left, left, left, left, left, left, left, left, left, left,
          left, left, left, left, left, left, left, left, left, left, left, left, left, left, left, left, left,
          left, left, left, left, left, left, right, right, right, right, right, right, right, right, right,
          right, right, right, right, right, right, right, right, right, right, right, right, right, right,
          right, right, right, right, right, right, right, right, right, right, right, right, right, right,
          right, right, right, right, right, right, right, right, right, right, right, right, right, right,
          right, right, right, right, right, right, right, right, right, right]
      explain: The path on the map hardly met the same point twice. A table would need a row for every point.

  - title: Cut it into cells
    picture: tilings
    set: {tiles: 40}
    hide: update
    terms: [aggregation]
    say: >
      To keep our table, we can cut position into {setting(tiles)} ranges, and velocity into {setting(tiles)}.
      All the points in one cell then count as one state. This is called aggregation.
    ask:
      text: How many rows does the table need?
      number: cells
      hint: Every range of position goes with every range of velocity.
      replies: {80: Multiply them. Every position goes with every velocity., 4800: That counts Q-values. A row holds three.}
      explain: And each row has to be learned by itself.

  - title: Learning with cells
    open:
      level: mountain-car
      agent: semi-gradient-sarsa
      settings: &cells {features: aggregation, groups: 40, alpha: 0.5, epsilon: 0, seed: 0}
    hide: [verdict, update]
    terms: [cost-to-go]
    say: >
      Sarsa learns with those cells. (We will come to “semi-gradient”.) The map will show each one's cost-to-go: how many more steps it expects from there.

      A good driver needs about 110 steps. An episode is cut off at {setting(max steps)}.
    ask:
      text: It gets 20 episodes. How many steps will the last five take, on average?
      number: mean steps(5)
      within: 150
      then: {run: {episodes: 20}}
      general: {mean steps(5): above 700}
      replies: {below 700: An update changes one cell. Its neighbours learn nothing from it.}
      explain: It is still lost. There are too many cells to learn one by one in so few episodes.

  - title: Larger cells
    picture: tilings
    set: {tiles: 4}
    controls: b
    terms: [generalising]
    say: >
      With large cells, one update teaches many states. This one raised the value of state A from 0 to 8.
      Learning about states that you have not visited is called generalising.
    task:
      text: Drag B as near to A as you can, while its value stays 0.
      until: {value of b: 0, distance: below 0.08}
      hint: A is not in the middle of its cell.
      replies:
        - when: {value of b: 8}
          say: B is in A's cell, so the table cannot tell them apart.
        - when: {value of b: 0}
          say: B learned nothing here. There is such a place nearer to A.
      solution: {set: {b: 0.51}}
      explain: This close neighbour learns nothing, while the far side of the cell gets all 8. Large cells are crude.

  - title: Grids upon grids
    picture: tilings
    set: {b: 0.66}
    controls: tilings
    terms: [tiling, tile]
    say: >
      So use several coarse grids, each shifted a little. A grid is called a tiling, and its cells are tiles.
      In each tiling, the tile that holds A is outlined.
    task:
      text: Lay down tilings one by one, and stop as soon as B learns something from A.
      until: {value of b: above 0, setting(tilings): at most 4}
      hint: Raise the slider one notch at a time, and watch the outlines.
      replies:
        - when: {value of b: above 0}
          say: B has learned something. It did so with fewer tilings, too.
        - when: {value of b: 0}
          say: B is in none of A's tiles yet.
      solution: {set: {tilings: 4}}
      explain: Three of the grids put A and B in different tiles. The fourth puts them in the same one, and that is enough.

  - title: Share it out
    picture: tilings
    set: {tilings: 4, b: 0.53}
    terms: [weight]
    say: >
      We have moved B. Each tile has a number, its weight. A state's value is the sum of the weights of
      the tiles that it lies in.

      The update shares its 8 equally among A's tiles.
    ask:
      text: What is B worth now?
      number: value of b
      hint: Each outlined tile has a weight of 2. Count those that hold B.
      replies:
        8: B is not inside all four of A's tiles.
        0: B is outside the first tile, but look at the others.
        2: That is one tile's weight. B is inside more than one.
        3: That is how many tiles they share. Each has a weight of 2.
        4: Count again. B is outside only one of the four.
      explain: B shares three of A's four tiles, and so gets three quarters of the update.

  - title: A gentle slope
    picture: tilings
    controls: [tilings, b]
    terms: [features, function approximation]
    say: >
      The tiles are a state's features: the facts from which its value is worked out. Using weights and features
      in place of a table is function approximation.
    task:
      text: Make B worth exactly 7. You can drag it, and lay down more tilings.
      until: {value of b: 7}
      hint: With eight tilings, each of A's tiles has a weight of 1.
      replies:
        - when: {setting(tilings): below 8}
          say: B is worth {value of b}. With so few tilings, its value moves in jumps that miss 7.
        - when: {value of b: below 7}
          say: B shares {value of b} of A's eight tiles. Move it nearer.
        - when: {value of b: 8}
          say: B shares all of A's tiles. Move it just out of one.
      solution: {set: {tilings: 8, b: 0.48}}
      explain: The tiles are as large as ever, so an update spreads far. Yet near states can now be told apart.

  - title: The race
    open:
      level: mountain-car
      agents:
        - {agent: semi-gradient-sarsa, settings: *cells}
        - {agent: semi-gradient-sarsa, settings: {features: tiles, tiles: 8, tilings: 8, alpha: 0.5, epsilon: 0, seed: 0}}
    hide: verdict
    terms: [semi-gradient]
    say: >
      Sarsa with weights is called semi-gradient, as it ignores that changing them also moves its target.

      Only the features differ here. The first car has the 1,600 small cells. The second has eight tilings of
      large tiles, with fewer weights in all. A good driver needs about 110 steps.
    ask:
      text: Each gets 20,000 steps of practice. How many steps will a trip then take the second car?
      number: mean steps(2, 5)
      within: 50
      then: {run: {steps: 20000}}
      holds: {"mean steps(1, 5)": 1000}
      general: {"mean steps(2, 5)": below 220, "mean steps(1, 5)": above 700}
      replies:
        above 200: Each of its updates also teaches the states nearby, so it learns far sooner.
        below 110: That would beat a good driver, and this one is still learning.
      explain: That is the mean of its last five. The first car still takes {mean steps(1, 5)}, which is where an episode is cut off.

  - title: What you have learned
    picture: table-sizes
    say: >
      Each further number in a state multiplies the size of a table. No agent could visit every state of Go.

      Function approximation shares a few weights among many states. The price is that an update also moves
      values that may have been right.
