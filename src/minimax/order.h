/* Guessing which move will cut the search short, from the moves that did so elsewhere. */
#ifndef ML_MINIMAX_ORDER_H
#define ML_MINIMAX_ORDER_H
#include <stdlib.h>

#include "minimax/engine.h"

enum { ML_MOVE_NAMES = 1 << 11, ML_HISTORY_LIMIT = 1 << 13, ML_DEEPEST_REWARD = 16 };
/* Bonuses on top of the history. Trying the killers first, whatever their history, costs more. */
enum { ML_FIRST_KILLER = ML_HISTORY_LIMIT / 4, ML_SECOND_KILLER = ML_HISTORY_LIMIT / 16 };

typedef struct {
    uint32_t index;
    uint32_t name; /* the same for one side's equal actions in any position; never 0 */
    union {
        int32_t promise; /* the higher is tried first */
        double probability;
    };
} ml_move;

typedef struct {
    int32_t history[ML_MOVE_NAMES];
} ml_ordering;

/* The last two moves that cut the search short at one depth. */
typedef struct {
    uint32_t names[2];
} ml_killers;

static inline ml_status ml_move_name(ml_rules *rules, size_t slot, bool maximises, ml_move *move)
{
    ml_state action;
    ML_TRY(ML_RULES(rules, action, slot, move->index, &action));
    uint32_t hash = action.size == 1 ? action.bytes[0] : (uint32_t)ml_state_hash(action);
    move->name = 2 * (hash % (ML_MOVE_NAMES / 2 - 1) + 1) + maximises;
    return ML_OK;
}

/* Old successes fade, so that a history stays within its limit. */
static inline void ml_ordering_nudge(ml_ordering *ordering, uint32_t name, int32_t change)
{
    int32_t *history = &ordering->history[name];
    *history += change - *history * abs(change) / ML_HISTORY_LIMIT;
}

/* The last of `tried` made the cut, with `depth` left to search. */
static inline void ml_ordering_reward(ml_ordering *ordering, ml_killers *killers,
                                      const ml_move *tried, size_t count, int depth)
{
    uint32_t name = tried[count - 1].name;
    int32_t level = 4 * ML_MIN(depth, ML_DEEPEST_REWARD), weight = level * level;
    ml_ordering_nudge(ordering, name, weight);
    for (size_t i = 0; i + 1 < count; i++)
        ml_ordering_nudge(ordering, tried[i].name, -weight);
    if (killers->names[0] != name)
        *killers = (ml_killers){{name, killers->names[0]}};
}

static inline int ml_move_compare(const void *first, const void *second)
{
    const ml_move *a = first, *b = second;
    return a->promise != b->promise ? b->promise - a->promise : (a->index > b->index ? 1 : -1);
}

/* Moves of equal promise stay in the order of `actions`. */
static inline void ml_ordering_sort(const ml_ordering *ordering, const ml_killers *killers,
                                    ml_move *moves, size_t count)
{
    enum { FEW = 64 };
    for (size_t i = 0; i < count; i++) {
        ml_move move = moves[i];
        move.promise = ordering->history[move.name] +
                       (move.name == killers->names[0]) * ML_FIRST_KILLER +
                       (move.name == killers->names[1]) * ML_SECOND_KILLER;
        size_t at = i;
        for (; count <= FEW && at > 0 && move.promise > moves[at - 1].promise; at--)
            moves[at] = moves[at - 1];
        moves[at] = move;
    }
    if (count > FEW)
        qsort(moves, count, sizeof *moves, ml_move_compare);
}

#endif
