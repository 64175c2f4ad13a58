/* Losses: each is a mean, and keeps its slopes by the outputs. */
#include <math.h>
#include <string.h>

#include "neural/kernels/losses.h"
#include "tensor/tensor.h"

enum { SQUARED, HUBER, BINARY, SOFTMAX };

static ml_tensor_shape without_ones(const ml_tensor *tensor)
{
    ml_tensor_shape shape = tensor->shape;
    for (int axis = shape.axes - 1; axis >= 0; axis--)
        if (shape.sizes[axis] == 1)
            ml_remove_axis(&shape, axis);
    return shape;
}

static ml_status check_probabilities(const ml_tensor *targets, ml_error *error)
{
    for (size_t i = 0; i < targets->count; i++) {
        float target = targets->values[i];
        if (!(target >= 0 && target <= 1))
            return ml_fail(error, ML_INVALID,
                           "each target must be a probability, from 0 to 1, got %g.",
                           isnan(target) ? NAN : target);
    }
    return ML_OK;
}

/* A loss never broadcasts: a column against a list would compare every row with every other. */
static ml_status shape_pairs(ml_tensor *result, ml_error *error)
{
    const ml_tensor *outputs = ml_input_of(result, 0), *targets = ml_input_of(result, 1);
    ml_tensor_shape given = without_ones(outputs), wanted = without_ones(targets);
    if (!ml_same_shape(&given, &wanted))
        return ml_fail(error, ML_INVALID,
                       "the outputs have the shape %s, and the targets %s.\nEach output needs a "
                       "target of its own.",
                       ML_SHAPE_TEXT(&outputs->shape), ML_SHAPE_TEXT(&targets->shape));
    return result->operation->variant == BINARY ? check_probabilities(targets, error) : ML_OK;
}

static bool has_classes(const ml_tensor *result)
{
    return ml_input_of(result, 1)->count < ml_input_of(result, 0)->count;
}

static ml_status shape_classes(ml_tensor *result, ml_error *error)
{
    const ml_tensor *scores = ml_input_of(result, 0), *targets = ml_input_of(result, 1);
    size_t classes = ml_last_size(&scores->shape);
    if (classes < 2)
        return ml_fail(
            error, ML_INVALID,
            "it needs a score for each of two or more classes, got the shape %s.\nFor one "
            "score a row, use tensor.binary_cross_entropy.",
            ML_SHAPE_TEXT(&scores->shape));
    ml_tensor_shape rows = without_ones(scores), given = without_ones(targets);
    if (ml_same_shape(&rows, &given) && ml_last_size(&targets->shape) == classes)
        return check_probabilities(targets, error);
    rows.axes--;
    if (ml_same_shape(&rows, &given))
        return ml_check_indices(targets, classes, "class", scores, error);
    return ml_fail(
        error, ML_INVALID,
        "the scores have the shape %s, and the targets %s.\nGive one class for each row, "
        "or a probability for each score.",
        ML_SHAPE_TEXT(&scores->shape), ML_SHAPE_TEXT(&targets->shape));
}

static size_t count_items(const ml_tensor *result)
{
    const ml_tensor *outputs = ml_input_of(result, 0);
    bool by_rows = result->operation->variant == SOFTMAX;
    return outputs->count / (by_rows ? ml_last_size(&outputs->shape) : 1);
}

/* The kernels of cross-entropy change the scores, so they get a copy. */
static double cross_entropy(const ml_tensor *result, float *scores, float scale, float *slopes)
{
    const ml_tensor *outputs = ml_input_of(result, 0);
    const float *targets = ml_input_of(result, 1)->values;
    memcpy(scores, outputs->values, outputs->count * sizeof *scores);
    if (result->operation->variant == BINARY)
        return ml_sigmoid_entropy(scores, targets, outputs->count, scale, slopes);
    size_t width = ml_last_size(&outputs->shape);
    bool classes = has_classes(result);
    double sum = 0;
    for (size_t row = 0, at = 0; at < outputs->count; row++, at += width)
        sum += ml_softmax_entropy(scores + at, width, classes ? NULL : targets + at,
                                  classes ? (size_t)targets[row] - 1 : 0, scale, slopes + at);
    return sum;
}

static ml_status forward(ml_tensor *result)
{
    const float *outputs = ml_input_of(result, 0)->values;
    const float *targets = ml_input_of(result, 1)->values;
    size_t count = ml_input_of(result, 0)->count, items = count_items(result);
    int variant = result->operation->variant;
    bool copies = variant == BINARY || variant == SOFTMAX;
    float *slopes = result->kept = ml_floats_for(result, copies ? 2 * count : count);
    if (!slopes)
        return ML_NO_MEMORY;
    float scale = 1 / (float)items;
    double sum;
    if (variant == SQUARED)
        sum = 2 * ml_squared_error(outputs, targets, count, 2 * scale, slopes);
    else if (variant == HUBER)
        sum = ml_huber_error(outputs, targets, count, result->settings.bend, scale, slopes);
    else
        sum = cross_entropy(result, slopes + count, scale, slopes);
    result->values[0] = (float)(sum / (double)items);
    return ML_OK;
}

/* A target's slope in a cross-entropy is minus its score, or minus the log of its probability. */
static void pass_back_to_probabilities(const ml_tensor *result, float gradient)
{
    const ml_tensor *scores = ml_input_of(result, 0);
    float *out = memcpy(result->inputs[1].gradient, scores->values, scores->count * sizeof *out);
    size_t width = ml_last_size(&scores->shape);
    if (result->operation->variant == SOFTMAX)
        ml_log_softmax(scores->values, out, scores->count / width, width);
    ml_scale(out, scores->count, -gradient / (float)count_items(result));
}

static ml_status backward(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    int variant = result->operation->variant;
    for (size_t side = 0; side < 2; side++) {
        float *out = result->inputs[side].gradient;
        size_t count = ml_input_of(result, side)->count;
        if (!out)
            continue;
        if (side == 0 || variant == SQUARED || variant == HUBER)
            ml_scale(memcpy(out, result->kept, count * sizeof *out), count,
                     side == 0 ? *gradient : -*gradient);
        else if (has_classes(result))
            ml_fill(out, count, 0);
        else
            pass_back_to_probabilities(result, *gradient);
    }
    return ML_OK;
}

const ml_operation ml_losses[] = {
    {"squared_error", shape_pairs, forward, backward, SQUARED},
    {"huber", shape_pairs, forward, backward, HUBER},
    {"binary_cross_entropy", shape_pairs, forward, backward, BINARY},
    {"cross_entropy", shape_classes, forward, backward, SOFTMAX},
    {0},
};
