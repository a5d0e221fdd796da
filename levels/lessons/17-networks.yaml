title: A network as a value function
description: Bend three neurons to fit a hill. Then let them bend themselves.
steps:
  - title: One neuron
    picture: neurons
    set: {neurons: 1, bend_1: 7, weight_1: 1.5}
    hide: hill
    controls: [bend_1, weight_1]
    terms: [neuron]
    say: >
      So far, we chose the features. A neuron is a feature that can be learned.

      This one is 0 up to its bend, and then climbs by 1 for each position. V is that, times a weight.
    task:
      text: Drag the two knobs in the lower panel, so that V leaves 0 at position 4, and ends at −1.2.
      until: {setting(bend 1): [at least 3.8, at most 4.2], output(10): [above -1.5, below -0.9]}
      hint: Six positions at a weight of −0.2 make −1.2.
      replies:
        - when: {setting(bend 1): above 4.2}
          say: The bend is at {setting(bend 1)}. Drag it left, in the lower panel.
        - when: {setting(bend 1): below 3.8}
          say: The bend is at {setting(bend 1)}, which is too early.
        - when: {output(10): not -1.2}
          say: The bend is right, but V ends at {output(10)}. The weight sets the slope.
      solution: {set: {bend_1: 4, weight_1: -0.2}}
      explain: A neuron draws a ramp. The bend says where it starts, and the weight how steep it is.

  - title: Two neurons
    picture: neurons
    set: {neurons: 2, bend_1: 2, weight_1: 0.5, bend_2: 6, weight_2: 0}
    hide: hill
    terms: [neural network]
    say: >
      A neural network adds its neurons' ramps together.

      Neuron 1 has a weight of 0.5. We are about to give neuron 2, which bends at 6, a weight of −0.5.
    ask:
      text: What will V do past position 6?
      then: {set: {weight_2: -0.5}}
      choices:
        - text: Slope downward
          reply: Neuron 1 is still climbing there, as fast as neuron 2 falls.
        - text: Stay level
          right: true
          holds: {output(6): 2, output(10): 2}
        - text: Drop to 0, and stay there
          reply: A ramp starts from 0, so it changes the slope and makes no jump.
        - text: Climb more slowly
          reply: The two slopes are 0.5 and −0.5. Nothing is left.
      explain: At each bend, that neuron's weight is added to the slope.

  - title: Fit the hill
    picture: neurons
    set: {neurons: 3, bend_1: 1, weight_1: 0.3, bend_2: 3, weight_2: 0, bend_3: 6, weight_3: 0}
    controls: [bend_1, bend_2, bend_3, weight_1, weight_2, weight_3]
    say: >
      The dashed hill is the true value of each position. The error is the typical gap between it and V.
    task:
      text: Drag the bends sideways, and the weights up or down, until the error is under 0.35.
      until: {error: below 0.35}
      hint: Bend at 2, 5 and 8. The second weight must undo the first, and then as much again.
      replies:
        - when: {output(5): below 2.5, output(10): above -1}
          say: The top is too low. Start one ramp at the foot of the hill, and aim it at the top.
        - when: {output(8): above 2}
          say: It must come down again. That takes a negative weight, larger than the one going up.
        - when: {output(10): below -1}
          say: It dives off the far end. One more bend could level it out.
        - when: {error: below 1}
          say: That is the shape. The error is {error}, so look for the widest gap.
      solution: {set: {bend_1: 2, weight_1: 1.4, bend_2: 5, weight_2: -2.8, bend_3: 8, weight_3: 1.4}}
      explain: Six numbers now stand for the whole road. The bends put the features where they are needed.

  - title: Let it do the dragging
    picture: network-fit
    terms: [batch, Gradient descent]
    say: >
      Gradient descent does your job. It takes a batch of examples, and nudges every bend and weight
      in the way that lowers their error. Here a ramp may face left, too.
    ask:
      text: Draw the error after 1,000 updates, for each number of neurons.
      curve: error
      across: {neurons: [1, 2, 5, 10, 20]}
      range: [0, 2]
      label: Error
      then: {set: {updates: 1000}}
      general: {error: below 0.35}
      explain: One ramp cannot make a hill, but a few can. Nobody told them where to bend. Drag Updates back to watch.

  - title: Take the bends out
    picture: network-fit
    set: {neurons: 40, bends: off, updates: 0}
    say: >
      Are many neurons enough? Here are 40, twice as many as before, but with no bends. Gradient
      descent may tilt and shift each as it likes.
    ask:
      text: What shape will their sum learn?
      hide: output
      then: {set: {updates: 1000}}
      choices:
        - text: The hill, as before
          reply: Each bend changed the slope. Now nothing can.
        - text: A pointed roof
          reply: The point of a roof is a bend.
        - text: A staircase
          reply: Steps come from features that switch on and off, as tiles do.
        - text: A single line
          right: true
          general: {error: above 1.3}
      explain: Any sum of straight lines is a straight line. The bends give a network all its power.
    controls: [bends, neurons]

  - title: Where it has never been
    picture: network-fit
    set: {neurons: 20, bends: on, visits: left part, updates: 0}
    terms: [generalises]
    say: >
      The bends are back. But this agent visits only positions 0 to 4, so all its examples come from there.
    ask:
      text: What will V be at position 10, after 1,000 updates?
      number: output(10)
      within: 3
      then: {set: {updates: 1000}}
      general: {output(10): above 6, output(3): [above 1.2, below 1.8]}
      replies: {below 5: "A table would leave it alone. But a ramp never ends, and no example pulls it down."}
      explain: >
        A network generalises: each update moves the values of other states too. Far from its examples,
        it can be wildly wrong.

  - title: A real one
    open: {level: cartpole, agent: dqn, settings: {hidden: "32,32", learning_rate: 0.003, schedule: 20000}}
    view: network
    controls: Run
    hide: [verdict, update]
    terms: [layers]
    say: >
      This cart earns +1 for each step that its pole stays up. Four numbers describe its state. They pass
      through two layers of neurons, and out comes a Q-value for each push. The targets are Q-learning's.
    task:
      text: Run it until ten episodes average 75 steps. Watch the neurons change.
      until: {mean return(10): at least 75}
      replies:
        - when: {mean return(10): below 75}
          say: They average {mean return(10)} so far. Give it up to 10,000 steps.
      solution: {run: {steps: 12000}}
      general: {mean return(10): at least 75}
      explain: Each small tile is one neuron's output, over many states. Nobody designed those features.

  - title: What you have learned
    hide: update
    say: >
      A network adds up simple bent features, and gradient descent finds both the bends and the weights.

      But every update moves other states' values too. Our hill stood still. Q-learning's targets do
      not, and that is the next lesson's trouble.
