/* Trains a net a batch at a time. Between any two steps the net is whole and usable. */
#ifndef ML_NEURAL_TRAINER_H
#define ML_NEURAL_TRAINER_H
#include "neural/update.h"

typedef enum { ML_CONSTANT_RATE, ML_LINEAR_RATE, ML_COSINE_RATE } ml_schedule;

typedef struct {
    uint64_t epoch, step; /* so far in this run */
    ml_tally training;    /* each batch as it was met */
    ml_tally validation;
} ml_epoch;

typedef struct {
    const ml_examples *examples, *validation; /* the second may be NULL */
    ml_update_rule rule;
    double rate;
    ml_schedule schedule; /* the others fall to 0 at the last step */
    size_t batch;
    bool shuffle;
    /* An epoch is a pass over the examples; in a stream, `epoch_steps` batches of `sequence`. */
    uint64_t epochs;
    uint64_t steps, epoch_steps; /* of a stream, in place of `epochs` */
    size_t sequence;
    uint64_t patience; /* epochs with no better validation loss before it stops; 0 for no end */
    uint64_t seed;
    uint64_t epochs_before; /* so that a second run draws what a longer first one would have */
    ml_pool *pool;
    const bool *frozen; /* for each layer, whether its weights stay as they are; may be NULL */
    /* Optional; gives whether to go on. It may longjmp, and may change the weights. */
    bool (*epoch_ended)(void *user, const ml_epoch *epoch);
    void *user;
} ml_training;

typedef enum {
    ML_RUNNING,
    ML_FINISHED,
    ML_OUT_OF_PATIENCE,
    ML_TOLD_TO_STOP,
    ML_DIVERGED
} ml_ending;

typedef struct {
    ml_ending ending;
    uint64_t epoch, step, steps; /* done, and to do in all */
    uint64_t best_epoch;         /* with patience; 0 before the first */
    double loss;                 /* of the epoch under way, or of the batch that diverged */
} ml_progress;

typedef struct ml_trainer ml_trainer;

/* The net, the examples and the pool must outlive the trainer. */
ml_status ml_trainer_new(ml_net *net, const ml_training *training, ml_trainer **out);

/* Runs at most `budget` batches; ML_PAUSED means call again. */
ml_status ml_trainer_step(ml_trainer *trainer, size_t budget);

/* Call once, however the run ends. It leaves the net with the weights of the best epoch, when there
 * is patience; or with those that it began with, when the run has diverged. */
void ml_trainer_finish(ml_trainer *trainer);

const ml_progress *ml_trainer_progress(const ml_trainer *trainer);

/* Accepts NULL. */
void ml_trainer_free(ml_trainer *trainer);

#endif
