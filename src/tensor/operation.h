/* What each operation on tensors provides, and the list of them. */
#ifndef ML_TENSOR_OPERATION_H
#define ML_TENSOR_OPERATION_H
#include "neural/net.h"
#include "tensor/shape.h"

typedef struct ml_tensor ml_tensor;

enum { ML_ALL_AXES = -1 };

/* What an operation takes beside tensors. Axes and places count from 0, and must exist. */
typedef union {
    struct {
        int axis;              /* a reduction may have ML_ALL_AXES */
        bool keep;             /* the axis stays, even if its size is then 1 */
        uint32_t first, count; /* of a slice */
    } along;
    ml_tensor_shape shape;   /* to reshape to */
    int order[ML_MOST_AXES]; /* of a permutation */
    float bend;              /* of Huber's loss */
    struct {
        uint32_t heads;
        bool causal;
    } attention;
    struct {
        ml_window down, across; /* a convolution takes their sizes from the filters */
    } window;
    struct {
        float rate;
        uint32_t noise;
    } dropout;
    struct {
        ml_net *net;
        bool training;
        uint64_t noise;
    } net;
} ml_settings;

typedef struct {
    const char *name;
    /* Sets the shape, and perhaps `settings`, of a result that has only its inputs and settings. */
    ml_status (*shape)(ml_tensor *result, ml_error *error);
    /* Fills the values. It may leave a block in `kept`, even when it fails. */
    ml_status (*forward)(ml_tensor *result);
    /* Fills the gradient of each input that has room for one. NULL where there are no slopes. */
    ml_status (*backward)(const ml_tensor *result, const float *gradient, ml_error *error);
    int variant;       /* tells apart operations that share these functions */
    unsigned no_slope; /* a bit for each input that no gradient reaches, such as indices */
    /* `backward` adds to the gradient of its first input, and cannot fail. So a loop over the rows
     * of a large tensor does not make a whole gradient for each. */
    bool adds;
    void (*free_kept)(void *kept); /* optional, in place of ml_free */
} ml_operation;

static inline bool ml_has_slope(const ml_operation *operation, size_t input)
{
    return input >= 32 || !(operation->no_slope >> input & 1);
}

/* Each list is in the file of its name under operations/, and ends with an entry of zeroes. */
extern const ml_operation ml_arithmetic[], ml_functions[], ml_reductions[], ml_arranging[],
    ml_indexing[], ml_products[], ml_layers[], ml_images[], ml_losses[];

/* NULL when there is none of that name. */
const ml_operation *ml_operation_named(const char *name);

/* A `shape` for a result that is shaped like its first input. */
ml_status ml_shape_as_input(ml_tensor *result, ml_error *error);

/* Of scores[rows][count], along each row. */
void ml_log_softmax(const float *scores, float *out, size_t rows, size_t count);

#endif
