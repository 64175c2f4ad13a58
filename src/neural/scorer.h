/* Sends all of some examples through a net, a batch at a time. */
#ifndef ML_NEURAL_SCORER_H
#define ML_NEURAL_SCORER_H
#include "neural/batch.h"

enum { ML_SCORER_ROWS = 256 };

/* Start from zeroes. Read `tally`, `done` and `runs`; the rest is private. */
typedef struct {
    ml_tally tally;
    size_t done, runs;
    const ml_net *net;
    const ml_examples *examples;
    ml_batch *batch;
    size_t rows, steps;
    size_t windows; /* of a stream, for a net with a context */
    float *outputs;
} ml_scorer;

/* Fills outputs[examples][net->outputs]; or, with NULL there, judges the examples by their targets.
 * A long stream is read as up to 32 stretches, each from a blank state. A net with a
 * context reads it in windows. A stream can only be judged. */
ml_status ml_scorer_start(ml_scorer *scorer, const ml_net *net, const ml_examples *examples,
                          ml_pool *pool, float *outputs);

/* Runs at most `budget` batches; ML_PAUSED means call again. */
ml_status ml_scorer_step(ml_scorer *scorer, size_t budget);

void ml_scorer_rewind(ml_scorer *scorer);
void ml_scorer_free(ml_scorer *scorer);

#endif
