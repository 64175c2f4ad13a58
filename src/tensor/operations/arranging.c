/* Operations that give all the same numbers in another arrangement. */
#include <string.h>

#include "tensor/tensor.h"

/* One size may be 0, and is then worked out. */
static ml_status shape_reshape(ml_tensor *result, ml_error *error)
{
    const ml_tensor *input = ml_input_of(result, 0);
    ml_tensor_shape *shape = &result->shape;
    *shape = result->settings.shape;
    int open = -1;
    for (int axis = 0; axis < shape->axes && open < 0; axis++) {
        if (shape->sizes[axis] == 0) {
            shape->sizes[axis] = 1;
            open = axis;
        }
    }
    size_t count = 0;
    ML_TRY(ml_count_numbers(shape, &count, error));
    if (open >= 0 && count > 0 && input->count % count == 0)
        shape->sizes[open] = (uint32_t)(input->count / count);
    else if (open >= 0)
        return ml_fail(error, ML_INVALID,
                       "the shape %s holds %zu numbers, which cannot be divided by %zu.",
                       ML_SHAPE_TEXT(&input->shape), input->count, count);
    else if (count != input->count)
        return ml_fail(error, ML_INVALID, "the shape %s holds %zu numbers, but %s holds %zu.",
                       ML_SHAPE_TEXT(&input->shape), input->count, ML_SHAPE_TEXT(shape), count);
    return ML_OK;
}

static ml_status copy(ml_tensor *result)
{
    memcpy(result->values, ml_input_of(result, 0)->values, result->count * sizeof(float));
    return ML_OK;
}

static ml_status copy_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    memcpy(result->inputs[0].gradient, gradient, result->count * sizeof(float));
    return ML_OK;
}

static ml_status shape_permute(ml_tensor *result, ml_error *error)
{
    (void)error;
    const ml_tensor_shape *from = &ml_input_of(result, 0)->shape;
    result->shape.axes = from->axes;
    for (int axis = 0; axis < from->axes; axis++)
        result->shape.sizes[axis] = from->sizes[result->settings.order[axis]];
    return ML_OK;
}

static ml_status permute(ml_tensor *result)
{
    const ml_tensor *input = ml_input_of(result, 0);
    ml_permute(input->values, &input->shape, result->settings.order, result->values);
    return ML_OK;
}

static ml_status permute_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    int inverse[ML_MOST_AXES] = {0};
    for (int axis = 0; axis < result->shape.axes; axis++)
        inverse[result->settings.order[axis]] = axis;
    ml_permute(gradient, &result->shape, inverse, result->inputs[0].gradient);
    return ML_OK;
}

static ml_status refuse_part(const ml_tensor *result, size_t index, const char *rule,
                             ml_error *error)
{
    return ml_fail(error, ML_INVALID, "tensor 1 has the shape %s, and tensor %zu has %s.\n%s",
                   ML_SHAPE_TEXT(&ml_input_of(result, 0)->shape), index + 1,
                   ML_SHAPE_TEXT(&ml_input_of(result, index)->shape), rule);
}

static ml_status shape_join(ml_tensor *result, ml_error *error)
{
    int axis = result->settings.along.axis;
    uint64_t total = 0;
    result->shape = ml_input_of(result, 0)->shape;
    for (size_t i = 0; i < result->input_count; i++) {
        const ml_tensor_shape *part = &ml_input_of(result, i)->shape;
        result->shape.sizes[axis] = part->sizes[axis];
        if (!ml_same_shape(&result->shape, part))
            return refuse_part(result, i, "They may differ only along the axis of joining.", error);
        total += part->sizes[axis];
    }
    result->shape.sizes[axis] = (uint32_t)ML_MIN(total, UINT32_MAX);
    return ML_OK;
}

static ml_status shape_stack(ml_tensor *result, ml_error *error)
{
    const ml_tensor_shape *part = &ml_input_of(result, 0)->shape;
    for (size_t i = 1; i < result->input_count; i++)
        if (!ml_same_shape(part, &ml_input_of(result, i)->shape))
            return refuse_part(result, i, "They must all have one shape.", error);
    if (part->axes == ML_MOST_AXES)
        return ml_fail(error, ML_LIMIT, "a tensor has at most %d axes.", ML_MOST_AXES);
    result->shape.axes = part->axes + 1;
    for (int axis = 0, from = 0; axis < result->shape.axes; axis++)
        result->shape.sizes[axis] = axis == result->settings.along.axis
                                        ? (uint32_t)result->input_count
                                        : part->sizes[from++];
    return ML_OK;
}

static ml_status join(ml_tensor *result)
{
    size_t rows = ml_count_between(&result->shape, 0, result->settings.along.axis);
    float *to = result->values;
    for (size_t i = 0; i < result->input_count; i++) {
        const ml_tensor *part = ml_input_of(result, i);
        size_t width = part->count / rows;
        ml_copy_rows(part->values, width, to, result->count / rows, rows, width);
        to += width;
    }
    return ML_OK;
}

static ml_status split_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    size_t rows = ml_count_between(&result->shape, 0, result->settings.along.axis);
    for (size_t i = 0; i < result->input_count; i++) {
        const ml_input *part = &result->inputs[i];
        size_t width = part->tensor->count / rows;
        if (part->gradient)
            ml_copy_rows(gradient, result->count / rows, part->gradient, width, rows, width);
        gradient += width;
    }
    return ML_OK;
}

const ml_operation ml_arranging[] = {
    {"detach", ml_shape_as_input, copy, NULL},
    {"reshape", shape_reshape, copy, copy_back},
    {"permute", shape_permute, permute, permute_back},
    {"transpose", shape_permute, permute, permute_back},
    {"join", shape_join, join, split_back},
    {"stack", shape_stack, join, split_back},
    {0},
};
