/* SGD and Adam for a list of tensors that learn. */
#ifndef ML_TENSOR_OPTIMIZER_H
#define ML_TENSOR_OPTIMIZER_H
#include "neural/kernels/optimizer.h"
#include "tensor/tensor.h"

typedef struct {
    float *moments; /* [2][the tensor's count] */
    uint64_t updates;
} ml_tensor_memory;

/* Start from {.alloc = alloc, .rule = rule}. It is an owner of its tensors. */
typedef struct {
    ml_alloc *alloc;
    ml_update_rule rule;
    ml_tensor **tensors;
    ml_tensor_memory *memories;
    size_t count, tensors_capacity, memories_capacity;
} ml_tensor_optimizer;

/* The tensor must learn, and must not be there yet. */
ml_status ml_optimizer_add(ml_tensor_optimizer *optimizer, ml_tensor *tensor);

/* Moves each tensor that has a gradient, and clears that. Only tensors of two or more axes decay.
 * It changes nothing, and fails, when there is no gradient or when one is not finite. */
ml_status ml_optimizer_step(ml_tensor_optimizer *optimizer, double rate, ml_error *error);

void ml_optimizer_free(ml_tensor_optimizer *optimizer);

#endif
