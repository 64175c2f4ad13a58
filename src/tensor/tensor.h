/* Arrays of floats that remember how they were computed, for reverse-mode gradients.
 *
 * A tensor is tracked when it learns, or was computed from one that is tracked. A tracked result
 * owns its inputs, and stands on the tape in the order of its making. When a tensor changes, all
 * that was computed from it becomes stale, and lets go of its inputs. So a training loop holds one
 * step's graph at most, whatever results it keeps. */
#ifndef ML_TENSOR_H
#define ML_TENSOR_H
#include "core/pool.h"
#include "tensor/operation.h"

/* Start from {.alloc = alloc}. It outlives its tensors, and owns nothing. */
typedef struct {
    ml_alloc *alloc;
    ml_pool *pool; /* for large products; may be NULL */
    ml_tensor *first, *last;
    uint64_t made; /* tensors, so far */
    bool paused;   /* no result is tracked */
} ml_tape;

typedef struct {
    ml_tensor *tensor;
    /* While an operation's `backward` runs: what it must fill, or NULL when that is not wanted. */
    float *gradient;
} ml_input;

/* What owns a tensor's values. It is told when the tensor is freed, and when they have changed. */
typedef struct {
    void *owner;
    void (*give_back)(void *owner), (*note_change)(void *owner);
} ml_lender;

enum { ML_NAME_SIZE = 32 };

struct ml_tensor {
    ml_tape *tape;
    ml_tensor_shape shape;
    size_t count;
    float *values;
    /* NULL stands for zeroes. It adds up over the backward passes in a tensor that learns, and is
     * that of the last pass in a result. */
    float *gradient;
    bool learns, tracked, stale;
    bool is_excerpt; /* a copy that one might take for a part of another tensor */
    uint64_t serial;
    char name[ML_NAME_SIZE];

    /* Only while it is on the tape. */
    const ml_operation *operation;
    ml_settings settings;
    ml_input *inputs;
    size_t input_count;
    void *kept; /* what `forward` left for `backward` */
    ml_tensor *earlier, *later;

    ml_lender lender; /* zeroes, unless the values are borrowed */

    size_t owners, users; /* the second counts the results on the tape that have it as an input */
    bool changed, reached;
};

/* A tensor with one owner, whose values are not set. */
ml_status ml_tensor_new(ml_tape *tape, const ml_tensor_shape *shape, ml_tensor **out,
                        ml_error *error);

/* The same over values that another owns. After a failure nothing is given back. */
ml_status ml_tensor_borrow(ml_tape *tape, const ml_tensor_shape *shape, float *values,
                           ml_lender lender, ml_tensor **out, ml_error *error);

static inline ml_tensor *ml_tensor_retain(ml_tensor *tensor)
{
    tensor->owners++;
    return tensor;
}

/* Takes away one owner. Accepts NULL. */
void ml_tensor_release(ml_tensor *tensor);

/* Makes a tensor that is no result gather gradients. */
static inline void ml_tensor_learn(ml_tensor *tensor)
{
    tensor->learns = tensor->tracked = true;
}

/* After changing a tensor's values, set its `changed`, and call this with a list that holds it. */
void ml_note_changes(ml_tensor *const *tensors, size_t count);

void ml_clear_gradient(ml_tensor *tensor);

/* Computes a result, with one owner. `error` says what does not fit. */
ml_status ml_operate(const ml_operation *operation, const ml_settings *settings,
                     ml_tensor *const *inputs, size_t input_count, ml_tensor **out,
                     ml_error *error);

/* One link of the chain rule, for a result on the tape. Gives each tracked entry of its `inputs` a
 * `gradient`, which the caller takes or frees even after a failure. */
ml_status ml_pass_back(ml_tensor *result, const float *gradient, ml_error *error);

/* Explains why no gradient can be passed back from this tensor, if none can. */
ml_status ml_check_tracked(const ml_tensor *tensor, ml_error *error);

/* Sends a gradient back from `last` to every tensor that learns. NULL stands for ones. */
ml_status ml_backward(ml_tensor *last, const float *gradient, ml_error *error);

/* For operations. */

static inline const ml_tensor *ml_input_of(const ml_tensor *result, size_t index)
{
    return result->inputs[index].tensor;
}

/* These give NULL for an input that was left out. */
static inline const float *ml_optional_values(const ml_tensor *result, size_t index)
{
    return index < result->input_count ? ml_input_of(result, index)->values : NULL;
}

static inline float *ml_optional_gradient(const ml_tensor *result, size_t index)
{
    return index < result->input_count ? result->inputs[index].gradient : NULL;
}

/* Whether its shape is {width}, or that after some axes of size 1. */
static inline bool ml_is_row_of(const ml_tensor *tensor, size_t width)
{
    return tensor->count == width && ml_last_size(&tensor->shape) == width;
}

/* Floats that are not set, for the caller to free. */
static inline float *ml_floats_for(const ml_tensor *tensor, size_t count)
{
    return ml_malloc(tensor->tape->alloc, count, sizeof(float));
}

static inline void ml_free_for(const ml_tensor *tensor, void *block)
{
    ml_free(tensor->tape->alloc, block);
}

/* Some of the items of an operation. `worker` is below ml_pool_threads of the tape's pool. */
typedef struct {
    const ml_tensor *result;
    const void *job;
    size_t first, count;
    int worker;
} ml_part;

/* Cuts items into even parts, at most one for each item, and runs them on the tape's threads. */
void ml_share(const ml_tensor *result, const void *job, size_t items, size_t parts,
              void (*run)(const ml_part *part));

/* The parts that are worth a thread each, where the work counts multiplications. */
static inline size_t ml_parts_for(uint64_t work)
{
    enum { WORK_OF_A_PART = 1 << 21, MOST_PARTS = 1024 };
    return (size_t)ML_MIN(work / WORK_OF_A_PART, (uint64_t)MOST_PARTS);
}

/* Checks that each value is a whole number from 1 to `most`. `noun` is such as "index". */
ml_status ml_check_indices(const ml_tensor *indices, size_t most, const char *noun,
                           const ml_tensor *subject, ml_error *error);

#endif
