/* The inside of a batch, which batch.c lays out and passes.c runs. */
#ifndef ML_NEURAL_STAGES_H
#define ML_NEURAL_STAGES_H
#include "neural/batch.h"
#include "neural/layer.h"

enum { MOST_SHARDS = 16 };

/* Room for `size` floats a row. Unless it is kept, each thread reuses one shard's worth. */
typedef struct {
    float *floats;
    size_t size;
    bool kept;
} buffer;

typedef struct {
    buffer values, deltas; /* that the layer gives, and their slopes */
    buffer slopes;         /* of GELU */
    ml_pass pass;          /* what is the same for every shard */
    size_t scratch_size;
    float *transposed;
    float *gradients; /* one for each shard; NULL when it is worked out for the whole batch */
    size_t gradient_size;
    bool starts_block; /* a residual one */
} stage;

struct ml_batch {
    const ml_net *net;
    ml_alloc *alloc;
    ml_batch_plan plan;
    size_t steps, shard_rows, shards;
    size_t first_run;     /* 1 when a recurrent layer reads the embedding's table itself */
    size_t first_trained; /* errors go no further back */
    buffer inputs, input_deltas, targets;
    float *judging; /* room for a loss of one's own */
    float *block;
    /* The run under way. */
    const ml_examples *examples;
    const uint32_t *rows;
    const float *given; /* the inputs, where there are no examples */
    size_t count;
    size_t first_step, run_steps, end_layer;
    bool activates_last; /* which cross-entropy does itself */
    ml_purpose purpose;
    uint64_t noise;
    ml_tally tallies[MOST_SHARDS];
    stage stages[];
};

/* With fewer shards than threads, or between the halves of a run, each shard has room of its own.
 */
static inline size_t workspaces(const ml_batch *batch)
{
    return batch->plan.halves ? batch->shards
                              : ML_MIN(batch->shards, (size_t)ml_pool_threads(batch->plan.pool));
}

#endif
