#include "minimax/shuffling.h"

#include <stdlib.h>

typedef struct ml_hashed_action {
    uint64_t hash;
    size_t index;
} hashed_action;

/* Of the whole list: one hash that depends on its order, and one that does not. */
typedef struct {
    uint64_t ordered, unordered;
} list_hashes;

static ml_status hash_actions(ml_shuffling *self, ml_minimax *engine, size_t slot, size_t count,
                              list_hashes *out)
{
    ML_TRY(ML_RESERVE(engine->alloc, self->actions, self->capacity, count));
    *out = (list_hashes){0};
    for (size_t i = 0; i < count; i++) {
        ml_state action;
        ML_TRY(ML_RULES(engine->rules, action, slot, i, &action));
        self->actions[i] = (hashed_action){ml_state_hash(action), i};
        out->unordered += self->actions[i].hash;
        out->ordered += out->unordered;
    }
    return ML_OK;
}

ml_status ml_shuffling_check(ml_shuffling *self, ml_minimax *engine, size_t slot, ml_turn *turn)
{
    list_hashes first = {0}, second = {0};
    self->checked++;
    ML_TRY(hash_actions(self, engine, slot, turn->count, &first));
    ML_TRY(ml_game_moves(engine, slot, turn));
    ML_TRY(hash_actions(self, engine, slot, turn->count, &second));
    self->is_shuffled |= first.ordered != second.ordered && first.unordered == second.unordered;
    return ML_OK;
}

static int compare_actions(const void *first, const void *second)
{
    const hashed_action *a = first, *b = second;
    return (a->hash != b->hash ? a->hash > b->hash : a->index > b->index) ? 1 : -1;
}

ml_status ml_shuffling_find(ml_shuffling *self, ml_minimax *engine, size_t slot,
                            const ml_turn *turn, size_t place, size_t *index)
{
    *index = place;
    if (!self->is_shuffled || turn->player == ML_CHANCE)
        return ML_OK;
    ML_TRY(hash_actions(self, engine, slot, turn->count, &(list_hashes){0}));
    qsort(self->actions, turn->count, sizeof *self->actions, compare_actions);
    *index = self->actions[place].index;
    return ML_OK;
}
