#include "tensor/optimizer.h"

#include <string.h>

#include "core/denormals.h"

ml_status ml_optimizer_add(ml_tensor_optimizer *optimizer, ml_tensor *tensor)
{
    size_t needed = optimizer->count + 1;
    ML_TRY(ML_RESERVE(optimizer->alloc, optimizer->tensors, optimizer->tensors_capacity, needed));
    ML_TRY(ML_RESERVE(optimizer->alloc, optimizer->memories, optimizer->memories_capacity, needed));
    float *moments = ml_calloc_aligned(optimizer->alloc, tensor->count, 2 * sizeof(float));
    if (!moments)
        return ML_NO_MEMORY;
    optimizer->memories[optimizer->count] = (ml_tensor_memory){moments};
    optimizer->tensors[optimizer->count++] = ml_tensor_retain(tensor);
    return ML_OK;
}

/* The bits of a float's size order it, with infinity and NaN at the top. */
ML_VECTORISED static bool are_finite(const float *values, size_t count)
{
    enum { INFINITE_BITS = 0x7F800000 };
    int32_t greatest = 0;
#pragma omp simd reduction(max : greatest)
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        greatest = ML_MAX(greatest, bits & INT32_MAX);
    }
    return greatest < INFINITE_BITS;
}

static ml_status measure_gradient(const ml_tensor_optimizer *optimizer, double *square_length,
                                  ml_error *error)
{
    bool found = false;
    for (size_t i = 0; i < optimizer->count; i++) {
        const ml_tensor *tensor = optimizer->tensors[i];
        if (!tensor->gradient)
            continue;
        found = true;
        if (optimizer->rule.clip > 0)
            *square_length += ml_square_length(tensor->gradient, tensor->count);
        if (!are_finite(tensor->gradient, tensor->count))
            return ml_fail(
                error, ML_INVALID,
                "the gradient of the tensor%s%s, of the shape %s, has overflowed or is not a "
                "number, so no step was taken.\nThe rate may be too high. Or look for a "
                "division by 0, or the log or root of a number that is not above 0.",
                tensor->name[0] ? " " : "", tensor->name, ML_SHAPE_TEXT(&tensor->shape));
    }
    if (found)
        return ML_OK;
    return ml_fail(error, ML_INVALID,
                   "none of its tensors has a gradient.\nCompute a loss from them, and call "
                   "loss:backward() before each step.");
}

ml_status ml_optimizer_step(ml_tensor_optimizer *optimizer, double rate, ml_error *error)
{
    double square_length = 0;
    ML_TRY(measure_gradient(optimizer, &square_length, error));
    unsigned mode = ml_flush_denormals();
    ml_descent descent = {0};
    uint64_t descent_update = 0;
    for (size_t i = 0; i < optimizer->count; i++) {
        ml_tensor *tensor = optimizer->tensors[i];
        ml_tensor_memory *memory = &optimizer->memories[i];
        if (!tensor->gradient)
            continue;
        if (++memory->updates != descent_update) {
            descent_update = memory->updates;
            descent = ml_descent_of(optimizer->rule, rate, descent_update, square_length);
        }
        size_t decaying = tensor->shape.axes > 1 ? tensor->count : 0;
        ml_descend(&descent, tensor->gradient, tensor->count, decaying, tensor->values,
                   memory->moments, memory->moments + tensor->count);
        ml_clear_gradient(tensor);
        tensor->changed = true;
    }
    ml_restore_denormals(mode);
    ml_note_changes(optimizer->tensors, optimizer->count);
    return ML_OK;
}

void ml_optimizer_free(ml_tensor_optimizer *optimizer)
{
    for (size_t i = 0; i < optimizer->count; i++) {
        ml_tensor_release(optimizer->tensors[i]);
        ml_free(optimizer->alloc, optimizer->memories[i].moments);
    }
    ml_free(optimizer->alloc, optimizer->tensors);
    ml_free(optimizer->alloc, optimizer->memories);
    *optimizer = (ml_tensor_optimizer){0};
}
