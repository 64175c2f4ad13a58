/* Operations that give some of a tensor's numbers. Indices that are held in tensors count from 1.
 */
#include <string.h>

#include "core/product.h"
#include "tensor/tensor.h"

static ml_around around_of(const ml_tensor *result)
{
    return ml_around_axis(&ml_input_of(result, 0)->shape, result->settings.along.axis);
}

static ml_status shape_slice(ml_tensor *result, ml_error *error)
{
    (void)error;
    result->is_excerpt = true;
    result->shape = ml_input_of(result, 0)->shape;
    result->shape.sizes[result->settings.along.axis] = result->settings.along.count;
    if (!result->settings.along.keep)
        ml_remove_axis(&result->shape, result->settings.along.axis);
    return ML_OK;
}

static ml_status slice(ml_tensor *result)
{
    ml_around around = around_of(result);
    size_t width = result->count / around.before;
    ml_copy_rows(ml_input_of(result, 0)->values + result->settings.along.first * around.after,
                 around.size * around.after, result->values, width, around.before, width);
    return ML_OK;
}

static ml_status slice_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_around around = around_of(result);
    size_t width = result->count / around.before;
    float *to = result->inputs[0].gradient + result->settings.along.first * around.after;
    for (size_t outer = 0; outer < around.before; outer++)
        ml_add_floats(to + outer * around.size * around.after, gradient + outer * width, width);
    return ML_OK;
}

/* The axes of the indices stand in place of the axis that they count along. */
static ml_status shape_take(ml_tensor *result, ml_error *error)
{
    const ml_tensor *from = ml_input_of(result, 0), *indices = ml_input_of(result, 1);
    ml_tensor_shape *shape = &result->shape;
    if (from->shape.axes - 1 + indices->shape.axes > ML_MOST_AXES)
        return ml_fail(error, ML_LIMIT, "a tensor has at most %d axes.", ML_MOST_AXES);
    for (int axis = 0; axis < from->shape.axes; axis++) {
        if (axis != result->settings.along.axis)
            shape->sizes[shape->axes++] = from->shape.sizes[axis];
        else
            for (int inner = 0; inner < indices->shape.axes; inner++)
                shape->sizes[shape->axes++] = indices->shape.sizes[inner];
    }
    return ml_check_indices(indices, around_of(result).size, "index", from, error);
}

static ml_status take(ml_tensor *result)
{
    const ml_tensor *indices = ml_input_of(result, 1);
    const float *from = ml_input_of(result, 0)->values;
    ml_around around = around_of(result);
    float *to = result->values;
    for (size_t outer = 0; outer < around.before; outer++, from += around.size * around.after)
        for (size_t i = 0; i < indices->count; i++, to += around.after)
            memcpy(to, from + ((size_t)indices->values[i] - 1) * around.after,
                   around.after * sizeof *to);
    return ML_OK;
}

static ml_status take_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    const ml_tensor *indices = ml_input_of(result, 1);
    ml_around around = around_of(result);
    float *to = result->inputs[0].gradient;
    for (size_t outer = 0; outer < around.before; outer++, to += around.size * around.after)
        for (size_t i = 0; i < indices->count; i++, gradient += around.after)
            ml_add_floats(to + ((size_t)indices->values[i] - 1) * around.after, gradient,
                          around.after);
    return ML_OK;
}

static ml_status shape_pick(ml_tensor *result, ml_error *error)
{
    const ml_tensor *from = ml_input_of(result, 0), *indices = ml_input_of(result, 1);
    result->shape = from->shape;
    if (from->shape.axes > 0)
        result->shape.axes--;
    if (!ml_same_shape(&result->shape, &indices->shape))
        return ml_fail(error, ML_INVALID,
                       "it takes one index for each row. For the shape %s, the indices must have "
                       "the shape %s, but they have %s.",
                       ML_SHAPE_TEXT(&from->shape), ML_SHAPE_TEXT(&result->shape),
                       ML_SHAPE_TEXT(&indices->shape));
    return ml_check_indices(indices, ml_last_size(&from->shape), "index", from, error);
}

static size_t picked_place(const ml_tensor *result, size_t row)
{
    size_t width = ml_last_size(&ml_input_of(result, 0)->shape);
    return row * width + (size_t)ml_input_of(result, 1)->values[row] - 1;
}

static ml_status pick(ml_tensor *result)
{
    for (size_t row = 0; row < result->count; row++)
        result->values[row] = ml_input_of(result, 0)->values[picked_place(result, row)];
    return ML_OK;
}

static ml_status pick_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    float *to = result->inputs[0].gradient;
    for (size_t row = 0; row < result->count; row++)
        to[picked_place(result, row)] += gradient[row];
    return ML_OK;
}

const ml_operation ml_indexing[] = {
    {"slice", shape_slice, slice, slice_back, .adds = true},
    {"take", shape_take, take, take_back, .no_slope = 1 << 1, .adds = true},
    {"pick", shape_pick, pick, pick_back, .no_slope = 1 << 1, .adds = true},
    {0},
};
