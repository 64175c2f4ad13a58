/* What the game engines share. Each begins with an ml_minimax, and starts zeroed. */
#ifndef ML_MINIMAX_ENGINE_H
#define ML_MINIMAX_ENGINE_H
#include <math.h>

#include "minimax/minimax.h"

typedef struct ml_minimax_kind {
    size_t size;
    ml_status (*step)(ml_minimax *engine, size_t budget);
    ml_status (*finish)(ml_minimax *engine);
    void (*release)(ml_minimax *engine);
} ml_minimax_kind;

extern const ml_minimax_kind ml_textbook_kind, ml_best_kind, ml_mcts_kind;

struct ml_minimax {
    const ml_minimax_kind *kind;
    ml_alloc *alloc;
    ml_rules *rules;
    ml_state start;
    ml_minimax_options options;
    double draw; /* the utility that favours neither side: the middle of the range, or 0 */
    ml_minimax_result result;
    ml_game_fault fault;
};

/* Which way a value is known to bound the true one, whatever the estimates say. */
enum { ML_AT_LEAST = 1, ML_AT_MOST = 2, ML_PROVED = ML_AT_LEAST | ML_AT_MOST };

static inline ml_status ml_game_fail(ml_minimax *engine, int kind, size_t slot, double value)
{
    engine->fault = (ml_game_fault){kind, slot, value};
    return ML_INVALID;
}

static inline ml_status ml_game_check_utility(ml_minimax *engine, size_t slot, double utility)
{
    bool fits = utility >= engine->options.least && utility <= engine->options.most;
    return fits ? ML_OK : ml_game_fail(engine, ML_GAME_OUT_OF_RANGE, slot, utility);
}

/* Counts the slot as a node, and asks whether the game has ended there. */
static inline ml_status ml_game_visit(ml_minimax *engine, size_t slot, bool *over, double *utility)
{
    engine->result.nodes++;
    ML_TRY(ML_RULES(engine->rules, utility, slot, over, utility));
    return *over ? ml_game_check_utility(engine, slot, *utility) : ML_OK;
}

/* The estimate of a slot. Without the rule it is a draw: in a range from 0 to 1, 0 would be a loss.
 */
static inline ml_status ml_game_estimate(ml_minimax *engine, size_t slot, double *out)
{
    *out = engine->draw;
    return engine->options.lacks_evaluate ? ML_OK : ML_RULES(engine->rules, evaluate, slot, out);
}

typedef struct {
    int player;
    size_t count;
    const double *probabilities; /* at a chance state; on loan from the rules */
} ml_turn;

/* Lists the moves of a slot in which the game goes on, and whose player is known. */
static inline ml_status ml_game_moves(ml_minimax *engine, size_t slot, ml_turn *turn)
{
    if (turn->player == ML_CHANCE)
        ML_TRY(ML_RULES(engine->rules, chances, slot, &turn->count, &turn->probabilities));
    else
        ML_TRY(ML_RULES(engine->rules, actions, slot, &turn->count));
    return turn->count ? ML_OK : ml_game_fail(engine, ML_GAME_STUCK, slot, 0);
}

static inline ml_status ml_game_turn(ml_minimax *engine, size_t slot, ml_turn *turn)
{
    ML_TRY(ML_RULES(engine->rules, player, slot, &turn->player));
    return ml_game_moves(engine, slot, turn);
}

/* Makes a move and visits the slot above, with ml_game_estimate or ml_game_turn if that is asked.
 * At a chance state, ml_game_moves is still to be called. */
static inline ml_status ml_game_advance(ml_minimax *engine, ml_advance *move, ml_turn *turn)
{
    size_t above = move->slot + 1;
    if (move->question == ML_ASK_ESTIMATE && engine->options.lacks_evaluate)
        move->question = ML_ASK_NOTHING;
    move->value = engine->draw;
    engine->result.nodes++;
    ML_TRY(ml_rules_advance(engine->rules, move));
    if (move->over)
        return ml_game_check_utility(engine, above, move->value);
    if (move->question != ML_ASK_TURN)
        return ML_OK;
    *turn = (ml_turn){move->player, move->count};
    bool is_stuck = turn->player != ML_CHANCE && turn->count == 0;
    return is_stuck ? ml_game_fail(engine, ML_GAME_STUCK, above, 0) : ML_OK;
}

/* The value of a chance state. Every engine adds in the same order, and so gets the same bits. */
typedef struct {
    double sum, first;
    bool started, varies;
} ml_average;

static inline void ml_average_add(ml_average *average, double probability, double value)
{
    if (!average->started)
        *average = (ml_average){.first = value, .started = true};
    average->varies |= value != average->first;
    average->sum += probability * value;
}

/* A sure result stays just what it is, although six sixths do not add up to 1. */
static inline double ml_average_value(const ml_average *average)
{
    return average->varies ? average->sum : average->first;
}

/* Puts the slot's listed action at the front of the line. */
ml_status ml_line_prepend(ml_minimax *engine, ml_line *line, size_t slot, size_t index);

static inline void ml_line_clear(ml_line *line)
{
    line->packed.size = line->length = 0;
}

static inline void ml_line_swap(ml_line *a, ml_line *b)
{
    ml_line kept = *a;
    *a = *b;
    *b = kept;
}

/* As ML_RESERVE, with the new items zeroed. */
#define ML_RESERVE_ZEROED(alloc, array, capacity, needed)                                          \
    ((size_t)(needed) <= (capacity)                                                                \
         ? ML_OK                                                                                   \
         : ml_grow_zeroed(alloc, &(array), &(capacity), needed, sizeof(__typeof__(*(array)))))

ml_status ml_grow_zeroed(ml_alloc *alloc, void *array, size_t *capacity, size_t needed,
                         size_t size);

#endif
