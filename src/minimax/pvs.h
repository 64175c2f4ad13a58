/* One pass of the strong engine: principal-variation search to a horizon. What it learns about
 * positions and moves is kept for the next pass. */
#ifndef ML_MINIMAX_PVS_H
#define ML_MINIMAX_PVS_H
#include "minimax/order.h"
#include "minimax/table.h"

typedef struct ml_pvs_frame ml_pvs_frame;

/* Start from zeroes and the first three fields. */
typedef struct {
    ml_minimax *engine;
    /* Values are just those of minimax to the horizon. Otherwise deeper knowledge is used too. */
    bool strict;
    /* Whether `evaluate` values the horizon. Otherwise it is a draw, which prunes far more. */
    bool estimates;

    bool met_at_two_depths; /* some position was, as happens in any game that repeats */
    int horizon;
    ml_choice outcome;     /* of the last pass, for player 1 */
    uint64_t leaves, ends; /* of the last pass: all, and those at which the game was over */

    ml_score floor, ceiling; /* the window at the root, for player 1 */
    size_t deepest;          /* the longest line of any pass */
    ml_table table;
    ml_ordering ordering;
    ml_pvs_frame *frames; /* one beyond `height` is always there, for a leaf's empty line */
    size_t height, frames_capacity;
    ml_move *moves; /* of all frames, end to end */
    size_t moves_capacity;
} ml_pvs;

/* Visits the root. An outcome not strictly within the window is only a bound, with no line. */
ml_status ml_pvs_begin(ml_pvs *self, int horizon, ml_score floor, ml_score ceiling);

/* Takes one from `budget` for each node. ML_OK when the pass is over; `line` is then its line. */
ml_status ml_pvs_step(ml_pvs *self, size_t *budget, ml_line *line);

void ml_pvs_free(ml_pvs *self);

#endif
