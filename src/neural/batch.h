/* Room to send a batch of examples through a net and their errors back, with no allocation.
 *
 * The rows are cut into shards by the sizes of the batch and the net alone. One thread takes a
 * shard through all the layers and back, and shards are combined in order: threads change no
 * result. */
#ifndef ML_NEURAL_BATCH_H
#define ML_NEURAL_BATCH_H
#include "core/pool.h"
#include "neural/examples.h"
#include "neural/loss.h"

typedef struct ml_batch ml_batch;

typedef struct {
    size_t rows;   /* the most */
    size_t steps;  /* of a stream, whose rows keep their recurrent state between runs; else 0 */
    bool learns;   /* makes room for gradients */
    ml_pool *pool; /* may be NULL */
    /* The way back may start after all rows have gone through, which takes more room. Examples with
     * a loss of their own need this, and so does ml_batch_backward. */
    bool halves;
    bool input_slopes;  /* the errors go back as far as the inputs */
    const bool *frozen; /* for each layer, whether it needs no gradient; may be NULL */
} ml_batch_plan;

typedef enum {
    ML_PREDICT, /* needs no targets */
    ML_JUDGE,
    ML_BACK_PROPAGATE, /* also sends the errors back */
    ML_LEARN,          /* the same, with dropout */
} ml_purpose;

/* The net must outlive the batch. */
ml_status ml_batch_new(const ml_net *net, ml_batch_plan plan, ml_batch **out);

/* Its pool is NULL when the work is too small to share. */
ml_batch_plan ml_batch_plan_of(const ml_batch *batch);

/* `noise` picks what dropout silences. */
ml_tally ml_batch_run(ml_batch *batch, const ml_examples *examples, const uint32_t *rows,
                      size_t count, ml_purpose purpose, uint64_t noise);

/* Sends inputs[count][steps][input size] through, for ml_batch_outputs. `training` turns dropout
 * on. Threads that each have a batch may share a net. */
void ml_batch_forward(ml_batch *batch, const float *inputs, size_t count, bool training,
                      uint64_t noise);

/* Sends one example through, and lends its outputs until the next call. `*room` starts as NULL; the
 * first call makes it, or gives NULL for a lack of memory, and no later call allocates. Free it
 * with ml_batch_free. Threads that each have a room may share a net. */
const float *ml_net_forward(const ml_net *net, ml_batch **room, const float *inputs);

/* Follows ml_batch_forward, once, with the slopes of some loss by the outputs. It
 * overwrites the slopes by the inputs and gradient[weight_count]; either may be NULL. */
void ml_batch_backward(ml_batch *batch, const float *output_deltas, float *input_deltas,
                       float *gradient);

/* For a stream of one row: reads inputs[count][input size] as the steps from `first` on, which end
 * within the plan's. Attention keeps the keys and values of the steps before, and finds them again.
 * Without `outputs` it does only what later steps need. */
void ml_batch_read_on(ml_batch *batch, const float *inputs, size_t first, size_t count,
                      bool outputs);

/* Whether the net begins with a layer that can skip the inputs that are 0. */
bool ml_batch_takes_sparse(const ml_batch *batch);
/* For such a net: as ml_batch_run with ML_PREDICT, on one example. */
void ml_batch_predict_sparse(ml_batch *batch, const ml_sparse_inputs *row);

/* Lends [rows][steps][outputs] of the last run. */
const float *ml_batch_outputs(const ml_batch *batch);

/* After a run of one row: lends what a layer gave, and the slopes of the loss by its sums. */
const float *ml_batch_values(const ml_batch *batch, size_t layer);
const float *ml_batch_deltas(const ml_batch *batch, size_t layer);

/* After a run of one row: lends [heads][keys][queries], or NULL unless the layer is attention. */
const float *ml_batch_attention(const ml_batch *batch, size_t layer);

/* A row of a stream starts afresh. */
void ml_batch_forget(ml_batch *batch, size_t row);

/* Some rows of a layer's matrix of weights. Row `depth` is the biases. */
typedef struct {
    size_t layer, first, count;
} ml_piece;

/* The gradient of the mean loss of the last run. Safe from many threads. */
void ml_batch_gradient(const ml_batch *batch, ml_piece piece, float *out);

/* All of that gradient, as out[weight_count]. */
void ml_batch_whole_gradient(const ml_batch *batch, float *out);

/* A batch that learns keeps a transposed copy of the weights: call this when they have changed.
 * Safe from many threads, for pieces that do not overlap. */
void ml_batch_refresh(ml_batch *batch, ml_piece piece);
void ml_batch_refresh_all(ml_batch *batch);

/* Accepts NULL. */
void ml_batch_free(ml_batch *batch);

#endif
