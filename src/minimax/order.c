#include "minimax/order.h"

#include <stdlib.h>

enum { RECENT_MOVES = 24 };
/* A lead of this much promise doubles the odds that a move makes the cut. */
enum { DOUBLING = 256, CERTAIN = 1 << 12 };
/* The rates of learning, found by trial on several games. */
enum { RATE_OF_A_WIN = 72, RATE_OF_A_PROOF = 36, RATE_OF_A_GUESS = 18, RATE_OF_SIZE = 6 };
enum { FEW_MOVES = 8, LEAST_DEPTH_FOR_SIZE = 3, CUTS_IN_THE_USUAL = 16 };

typedef struct ml_move_weights {
    int16_t own, after[ML_CONTEXTS];
} move_weights;

static ml_status name_move(ml_ordering *self, ml_minimax *engine, size_t slot, bool maximises,
                           ml_move *move)
{
    ML_TRY(ml_move_hash_action(engine, slot, move));
    uint32_t repeats = self->actions[move->action].repeats % ML_MOST_REPEATS;
    uint16_t *name = &self->actions[move->action].names[repeats][maximises];
    if (!*name) {
        ML_TRY(ML_RESERVE_ZEROED(engine->alloc, self->weights, self->weights_capacity,
                                 self->name_count + 2));
        *name = (uint16_t)++self->name_count;
    }
    move->name = *name;
    return ML_OK;
}

static inline size_t first_recent(const ml_ordering *self)
{
    return self->line_length - ML_MIN(self->line_length, RECENT_MOVES);
}

static inline int32_t promise_of(const ml_ordering *self, const ml_choices *choices, ml_move move)
{
    const move_weights *weights = &self->weights[move.name];
    int32_t promise = weights->own + self->actions[move.action].weights[choices->maximises];
#pragma GCC unroll 4
    for (size_t i = first_recent(self); i < self->line_length; i++)
        promise += weights->after[self->line[i]];
    return promise;
}

ml_status ml_ordering_rate(ml_ordering *self, ml_minimax *engine, size_t slot,
                           const ml_choices *choices)
{
    for (size_t i = choices->tried; i < choices->count; i++) {
        ml_move *move = &choices->moves[i];
        ML_TRY(name_move(self, engine, slot, choices->maximises, move));
        move->promise = promise_of(self, choices, *move);
    }
    return ML_OK;
}

static inline int64_t precedence_of(const ml_move *move)
{
    return move->promise * ((int64_t)1 << 32) - move->index;
}

static int compare_moves(const void *first, const void *second)
{
    return precedence_of(first) < precedence_of(second) ? 1 : -1;
}

/* One of the first few moves usually cuts, so the rest are sorted only when none has. */
size_t ml_ordering_pick(const ml_choices *choices)
{
    enum { FIRST = 16 };
    ml_move *moves = choices->moves;
    size_t chosen = choices->tried;
    if (chosen == FIRST)
        qsort(moves + FIRST, choices->count - FIRST, sizeof *moves, compare_moves);
    if (chosen >= FIRST)
        return chosen;
    int64_t highest = INT64_MIN;
    for (size_t i = choices->tried; i < choices->count; i++) {
        int64_t precedence = precedence_of(&moves[i]);
        chosen = precedence > highest ? i : chosen;
        highest = ML_MAX(precedence, highest);
    }
    return chosen;
}

static inline void nudge(int16_t *weight, int32_t change)
{
    *weight = (int16_t)ML_MAX(INT16_MIN, ML_MIN(*weight + change, INT16_MAX));
}

static void encourage(ml_ordering *self, bool maximises, ml_move move, int32_t change)
{
    if (change == 0)
        return;
    move_weights *weights = &self->weights[move.name];
    nudge(&weights->own, change);
    nudge(&self->actions[move.action].weights[maximises], change);
    for (size_t i = first_recent(self); i < self->line_length; i++)
        nudge(&weights->after[self->line[i]], change);
}

/* The odds of a move against the most promising one, which has CERTAIN. */
static inline int32_t odds_of(int32_t promise, int32_t highest)
{
    int32_t lag = ML_MIN(highest - promise, 16 * DOUBLING);
    return (CERTAIN - CERTAIN / 2 * (lag % DOUBLING) / DOUBLING) >> lag / DOUBLING;
}

/* A step of softmax regression: the winner gains what the others of the first `count` lose. */
static void prefer_winner(ml_ordering *self, const ml_choices *choices, size_t count, int32_t rate)
{
    const ml_move *moves = choices->moves;
    int32_t highest = INT32_MIN, gain = 0;
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        highest = ML_MAX(highest, moves[i].promise);
    for (size_t i = 0; i < count; i++)
        total += odds_of(moves[i].promise, highest);
    int32_t step = (int32_t)((int64_t)rate * CERTAIN * CERTAIN / ML_MAX(total, CERTAIN));
    for (size_t i = 0; i < count; i++) {
        if (i == choices->tried - 1)
            continue;
        int32_t loss =
            (int32_t)((int64_t)step * odds_of(moves[i].promise, highest) / CERTAIN / CERTAIN);
        encourage(self, choices->maximises, moves[i], -loss);
        gain += loss;
    }
    encourage(self, choices->maximises, moves[choices->tried - 1], gain);
}

/* The logarithm of a count of nodes, at DOUBLING for each power of two. */
static int32_t effort_of(uint64_t nodes)
{
    int power = 63 - __builtin_clzll(nodes);
    return (power - 1) * DOUBLING + (int32_t)(nodes * DOUBLING >> power);
}

/* Of the moves that would all cut, the best is the one with the smallest tree, such as a threat. */
static void prefer_small_tree(ml_ordering *self, const ml_choices *choices, ml_cut cut)
{
    int32_t *usual = &self->usual_effort[choices->maximises][ML_MIN(cut.depth, ML_LEVELS - 1)];
    int32_t effort = effort_of(cut.nodes), saving = *usual ? *usual - effort : 0;
    *usual = effort + saving - saving / CUTS_IN_THE_USUAL;
    encourage(self, choices->maximises, choices->moves[choices->tried - 1],
              saving * RATE_OF_SIZE / DOUBLING);
}

/* An estimate says little about moves that were not tried, which matters when they are many. */
void ml_ordering_learn(ml_ordering *self, const ml_choices *choices, ml_cut cut)
{
    if (cut.cause == ML_CUT_BY_PROOF) {
        prefer_winner(self, choices, choices->count, cut.nodes ? RATE_OF_A_PROOF : RATE_OF_A_WIN);
        return;
    }
    if (cut.depth >= LEAST_DEPTH_FOR_SIZE && cut.nodes)
        prefer_small_tree(self, choices, cut);
    if (cut.cause == ML_CUT_BY_ESTIMATE && choices->count <= FEW_MOVES)
        prefer_winner(self, choices, choices->count, RATE_OF_A_GUESS);
    else if (choices->tried > 1 && (cut.cause == ML_CUT_BY_ESTIMATE || cut.depth > 1))
        prefer_winner(self, choices, choices->tried, RATE_OF_A_GUESS);
}

void ml_ordering_free(ml_ordering *self, ml_alloc *alloc)
{
    ml_free(alloc, self->weights);
    ml_free(alloc, self->line);
}
