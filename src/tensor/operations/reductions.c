/* Sums, means and extremes, along one axis or of all the numbers. */
#include <math.h>
#include <string.h>

#include "tensor/tensor.h"

enum { SUM, MEAN, MAX, MIN };

/* The input's shape, with the size 1 for what is reduced. */
static ml_tensor_shape kept_shape(const ml_tensor *result)
{
    ml_tensor_shape shape = ml_input_of(result, 0)->shape;
    int reduced = result->settings.along.axis;
    for (int axis = 0; axis < shape.axes; axis++)
        if (reduced == ML_ALL_AXES || axis == reduced)
            shape.sizes[axis] = 1;
    return shape;
}

static ml_around around_of(const ml_tensor *result)
{
    const ml_tensor *input = ml_input_of(result, 0);
    int axis = result->settings.along.axis;
    return axis == ML_ALL_AXES ? (ml_around){1, input->count, 1}
                               : ml_around_axis(&input->shape, axis);
}

static ml_status shape(ml_tensor *result, ml_error *error)
{
    int axis = result->settings.along.axis;
    if (!result->operation->backward && around_of(result).size >= ML_MOST_INDEX)
        return ml_fail(error, ML_LIMIT, "a tensor holds indices only up to %d.", ML_MOST_INDEX - 1);
    if (result->settings.along.keep || axis != ML_ALL_AXES)
        result->shape = kept_shape(result);
    if (!result->settings.along.keep && axis != ML_ALL_AXES)
        ml_remove_axis(&result->shape, axis);
    return ML_OK;
}

static ml_status add_up(ml_tensor *result)
{
    const ml_tensor *input = ml_input_of(result, 0);
    ml_tensor_shape kept = kept_shape(result);
    ml_sum_to(input->values, &input->shape, result->values, &kept);
    if (result->operation->variant == MEAN) {
        float size = (float)around_of(result).size;
        for (size_t i = 0; i < result->count; i++)
            result->values[i] /= size;
    }
    return ML_OK;
}

static ml_status pass_back_sum(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    const ml_input *input = &result->inputs[0];
    ml_tensor_shape kept = kept_shape(result);
    ml_repeat_to(gradient, &kept, input->gradient, &input->tensor->shape);
    if (result->operation->variant == MEAN)
        ml_scale(input->gradient, input->tensor->count, 1 / (float)around_of(result).size);
    return ML_OK;
}

enum { BLOCK = 128 };

/* Whether none of a block's values, times the sign, is above `best` or is a NaN. */
ML_VECTORISED static bool none_beats(const float *values, float sign, float best)
{
    int beats = 0;
#pragma omp simd reduction(| : beats)
    for (size_t i = 0; i < BLOCK; i++)
        beats |= !(values[i] * sign <= best);
    return !beats;
}

/* The index of the first extreme among values that lie `step` apart, or of the first NaN. */
static size_t find_extreme(const float *values, size_t size, size_t step, bool greatest)
{
    float sign = greatest ? 1 : -1, best = values[0] * sign;
    size_t found = 0;
    for (size_t first = 1; first < size; first += BLOCK) {
        if (step == 1 && first + BLOCK <= size && none_beats(values + first, sign, best))
            continue;
        for (size_t i = first; i < ML_MIN(first + BLOCK, size) && !isnan(best); i++) {
            float value = values[i * step] * sign;
            if (!(value <= best)) {
                best = value;
                found = i;
            }
        }
    }
    return found;
}

/* Keeps the place in the input of each extreme. */
static ml_status find_extremes(ml_tensor *result)
{
    const float *values = ml_input_of(result, 0)->values;
    ml_around around = around_of(result);
    uint32_t *places = result->kept = ml_malloc(result->tape->alloc, result->count, sizeof *places);
    if (!places)
        return ML_NO_MEMORY;
    for (size_t outer = 0, at = 0; outer < around.before; outer++) {
        for (size_t inner = 0; inner < around.after; inner++, at++) {
            size_t first = outer * around.size * around.after + inner;
            size_t index = find_extreme(values + first, around.size, around.after,
                                        result->operation->variant == MAX);
            places[at] = (uint32_t)(first + index * around.after);
            bool wants_index = !result->operation->backward;
            result->values[at] = wants_index ? (float)(index + 1) : values[places[at]];
        }
    }
    return ML_OK;
}

static ml_status pass_back_extremes(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    const ml_input *input = &result->inputs[0];
    const uint32_t *places = result->kept;
    memset(input->gradient, 0, input->tensor->count * sizeof(float));
    for (size_t i = 0; i < result->count; i++)
        input->gradient[places[i]] = gradient[i];
    return ML_OK;
}

const ml_operation ml_reductions[] = {
    {"sum", shape, add_up, pass_back_sum, SUM},
    {"mean", shape, add_up, pass_back_sum, MEAN},
    {"max", shape, find_extremes, pass_back_extremes, MAX},
    {"min", shape, find_extremes, pass_back_extremes, MIN},
    {"argmax", shape, find_extremes, NULL, MAX},
    {"argmin", shape, find_extremes, NULL, MIN},
    {0},
};
