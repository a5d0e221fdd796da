/* Q-learning on the cliff and tile-coded Sarsa on mountain car, as plain C loops.
 *
 * They draw NumPy's random numbers in the playground's order, so that one seed gives the same
 * returns in both. Each writes every episode's return, and gives the number of steps that it took.
 */
#include <math.h>
#include <stdint.h>

#define ALPHA 0.5
#define GAMMA 1.0
#define EPSILON 0.1
#define MAX_STEPS 1000

typedef unsigned __int128 Wide;
typedef struct { Wide state, increment; } Random;

static Random seeded(const uint64_t *seed) {
    return (Random){(Wide)seed[0] << 64 | seed[1], (Wide)seed[2] << 64 | seed[3]};
}

/* PCG64, from 0 to 1. */
static inline double uniform(Random *rng) {
    const Wide multiplier = (Wide)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645;
    rng->state = rng->state * multiplier + rng->increment;
    uint64_t bits = (uint64_t)(rng->state >> 64) ^ (uint64_t)rng->state;
    unsigned turn = rng->state >> 122;
    return ((bits >> turn | bits << (-turn & 63)) >> 11) * 0x1p-53;
}

static inline int best_action(const double *q, int actions) {
    int best = 0;
    for (int action = 1; action < actions; action++)
        if (q[action] > q[best]) best = action;
    return best;
}

static inline int epsilon_greedy(const double *q, int actions, Random *rng) {
    if (uniform(rng) < EPSILON) return (int)(uniform(rng) * actions);
    int best = best_action(q, actions), ties = 1;
    for (int action = best + 1; action < actions; action++)
        if (q[action] == q[best] && uniform(rng) * ++ties < 1) best = action;
    return best;
}

enum { ROWS = 4, COLUMNS = 12, START = 36, GOAL = 47 };

int64_t q_learning(const uint64_t *seed, int64_t episodes, double *returns) {
    int next_states[ROWS * COLUMNS][4];
    double rewards[ROWS * COLUMNS][4], q[ROWS * COLUMNS][4] = {{0}};
    for (int state = 0; state < ROWS * COLUMNS; state++)
        for (int action = 0; action < 4; action++) {
            int row = state / COLUMNS + (action == 2) - (action == 0);
            int column = state % COLUMNS + (action == 1) - (action == 3);
            int inside = row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
            int next = inside ? row * COLUMNS + column : state, falls = next > START && next < GOAL;
            next_states[state][action] = falls ? START : next;
            rewards[state][action] = falls ? -100 : -1;
        }

    Random rng = seeded(seed);
    int64_t steps = 0;
    for (int64_t episode = 0; episode < episodes; episode++) {
        double total = 0;
        for (int state = START, time = 0; state != GOAL && time < MAX_STEPS; time++, steps++) {
            int action = epsilon_greedy(q[state], 4, &rng), next = next_states[state][action];
            double reward = rewards[state][action];
            double future = next == GOAL ? 0 : q[next][best_action(q[next], 4)];
            q[state][action] += ALPHA * (reward + GAMMA * future - q[state][action]);
            total += reward;
            state = next;
        }
        returns[episode] = total;
    }
    return steps;
}

enum { TILINGS = 8, TILES = 8, SIDE = TILES + 1 };
typedef struct { int active[TILINGS], action; double value; } Choice;

static inline double clamped(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

static inline Choice choose(double weights[][3], double position, double velocity, Random *rng) {
    double x = clamped((position + 1.2) / (0.6 + 1.2), 0, 1 - 1e-12) * TILES;
    double y = clamped((velocity + 0.07) / (0.07 + 0.07), 0, 1 - 1e-12) * TILES;
    double q[3] = {0};
    Choice choice;
    for (int k = 0; k < TILINGS; k++) {
        int column = x + (double)k / TILINGS, row = y + (double)(3 * k % TILINGS) / TILINGS;
        choice.active[k] = (k * SIDE + row) * SIDE + column;
        for (int action = 0; action < 3; action++) q[action] += weights[choice.active[k]][action];
    }
    choice.action = epsilon_greedy(q, 3, rng);
    choice.value = q[choice.action];
    return choice;
}

int64_t tile_sarsa(const uint64_t *seed, int64_t episodes, double *returns) {
    double weights[TILINGS * SIDE * SIDE][3] = {{0}};
    Random rng = seeded(seed);
    int64_t steps = 0;
    for (int64_t episode = 0; episode < episodes; episode++) {
        double position = -0.6 + 0.2 * uniform(&rng), velocity = 0;
        Choice here = choose(weights, position, velocity, &rng);
        int time = 0;
        for (int arrived = 0; !arrived && time < MAX_STEPS; time++) {
            velocity += (here.action - 1) * 0.001 - cos(3 * position) * 0.0025;
            velocity = clamped(velocity, -0.07, 0.07);
            position = clamped(position + velocity, -1.2, 0.6);
            if (position == -1.2 && velocity < 0) velocity = 0;
            arrived = position >= 0.5 && velocity >= 0;

            Choice next = arrived ? (Choice){0} : choose(weights, position, velocity, &rng);
            double old = 0;
            for (int k = 0; k < TILINGS; k++) old += weights[here.active[k]][here.action];
            double change = ALPHA / TILINGS * (-1 + GAMMA * next.value - old);
            for (int k = 0; k < TILINGS; k++) weights[here.active[k]][here.action] += change;
            here = next;
        }
        returns[episode] = -time;
        steps += time;
    }
    return steps;
}
