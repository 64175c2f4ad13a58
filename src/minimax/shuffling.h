/* A tree knows a move by its place in the list of actions. Some games shuffle that list, and their
 * moves are then known by the order of their hashes, which costs more. */
#ifndef ML_MINIMAX_SHUFFLING_H
#define ML_MINIMAX_SHUFFLING_H
#include "minimax/engine.h"

/* The first choices of a search are listed twice, to see whether the game shuffles. */
enum { ML_CHOICES_TO_CHECK = 8 };

/* Start from zeroes, and free `actions`. */
typedef struct {
    int checked;
    bool is_shuffled;
    struct ml_hashed_action *actions;
    size_t capacity;
} ml_shuffling;

static inline bool ml_shuffling_is_unsure(const ml_shuffling *self, const ml_turn *turn)
{
    return self->checked < ML_CHOICES_TO_CHECK && turn->player != ML_CHANCE && turn->count > 1;
}

/* Lists the slot's moves again, which may change their count. */
ml_status ml_shuffling_check(ml_shuffling *self, ml_minimax *engine, size_t slot, ml_turn *turn);

/* The index, in the slot's list, of the move that a tree knows by `place`. */
ml_status ml_shuffling_find(ml_shuffling *self, ml_minimax *engine, size_t slot,
                            const ml_turn *turn, size_t place, size_t *index);

#endif
