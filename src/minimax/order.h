/* Guessing which move will cut the search short, from the moves that did so elsewhere.
 *
 * A move's promise is a sum of weights: one for its action, one for its name, and one for each
 * recent move of the line that leads to it. So it can learn that a move is good after certain
 * others. The weights are learned during the search, by softmax regression. They are integers, so
 * that a search visits the same nodes on every machine. */
#ifndef ML_MINIMAX_ORDER_H
#define ML_MINIMAX_ORDER_H
#include "minimax/engine.h"

enum { ML_ACTION_HASHES = 1 << 9, ML_MOST_REPEATS = 8, ML_CONTEXTS = 1 << 8, ML_LEVELS = 32 };

typedef struct {
    uint32_t index;
    uint16_t action; /* a hash, the same for equal actions in any position */
    uint16_t name;   /* tells apart its side too, and how often the line has had that action */
    union {
        int32_t promise; /* the higher is tried first */
        double probability;
    };
} ml_move;

static inline ml_status ml_move_hash_action(ml_minimax *engine, size_t slot, ml_move *move)
{
    ml_state action;
    ML_TRY(ML_RULES(engine->rules, action, slot, move->index, &action));
    move->action = (action.size == 1 ? action.bytes[0] : ml_state_hash(action)) % ML_ACTION_HASHES;
    return ML_OK;
}

/* Start from zeroes. */
typedef struct {
    struct {
        uint16_t names[ML_MOST_REPEATS][2]; /* for each side; 0 until it is first met */
        int16_t weights[2];
        uint32_t repeats; /* in the line */
    } actions[ML_ACTION_HASHES];
    struct ml_move_weights *weights; /* by name */
    size_t name_count, weights_capacity;
    uint8_t *line; /* the contexts of the moves that lead to the position in hand */
    size_t line_length, line_capacity;
    int32_t usual_effort[2][ML_LEVELS]; /* of a cut, for each side and depth */
} ml_ordering;

/* The moves of one position, of which the first `tried` have been searched. */
typedef struct {
    ml_move *moves;
    size_t count, tried;
    bool maximises;
} ml_choices;

/* Gives a name and a promise to each move of the slot that has not been tried. */
ml_status ml_ordering_rate(ml_ordering *ordering, ml_minimax *engine, size_t slot,
                           const ml_choices *choices);

/* The place of the most promising move that has not been tried. Of equals it takes the first in
 * `actions`. It may rearrange those moves. */
size_t ml_ordering_pick(const ml_choices *choices);

/* A named move joins the line, or leaves its end. */
static inline ml_status ml_ordering_play(ml_ordering *ordering, ml_alloc *alloc, ml_move move)
{
    ML_TRY(ML_RESERVE(alloc, ordering->line, ordering->line_capacity, ordering->line_length + 1));
    ordering->line[ordering->line_length++] = move.name % ML_CONTEXTS;
    ordering->actions[move.action].repeats++;
    return ML_OK;
}

static inline void ml_ordering_take_back(ml_ordering *ordering, ml_move move)
{
    ordering->line_length--;
    ordering->actions[move.action].repeats--;
}

typedef struct {
    enum {
        ML_CUT_BY_HORIZON,  /* nothing was decided in time, as most moves would have shown too */
        ML_CUT_BY_ESTIMATE, /* of `evaluate` */
        ML_CUT_BY_PROOF,
    } cause;
    int depth;      /* that was left to search */
    uint64_t nodes; /* below the move */
} ml_cut;

/* The last move that was tried made the cut. */
void ml_ordering_learn(ml_ordering *ordering, const ml_choices *choices, ml_cut cut);

void ml_ordering_free(ml_ordering *ordering, ml_alloc *alloc);

#endif
