/* Operations on pairs of numbers, which broadcast. */
#include <math.h>
#include <string.h>

#include "core/lanes.h"
#include "tensor/tensor.h"

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MAXIMUM, MINIMUM, GREATER, LESS, EQUAL };

static ml_status shape(ml_tensor *result, ml_error *error)
{
    for (size_t i = 0; i < result->input_count; i++) {
        const ml_tensor_shape *next = &ml_input_of(result, i)->shape;
        if (!ml_broadcast(&result->shape, next))
            return ml_fail(
                error, ML_INVALID,
                "the shapes %s and %s do not fit together.\nCounted from the last axis, "
                "each two sizes must be equal, or one of them 1.%s",
                ML_SHAPE_TEXT(&result->shape), ML_SHAPE_TEXT(next),
                result->operation->variant == MULTIPLY
                    ? "\n* multiplies number by number. The matrix product is a:matmul(b)."
                    : "");
    }
    return ML_OK;
}

/* An input's values in the result's shape. They are written to `room` unless they have it. */
static const float *widened(const ml_tensor *result, size_t index, float *room)
{
    const ml_tensor *input = ml_input_of(result, index);
    if (input->count == result->count)
        return input->values;
    ml_repeat_to(input->values, &input->shape, room, &result->shape);
    return room;
}

/* Room to widen an input in, unless it has the shape of the result. */
static ml_status room_for(const ml_tensor *result, size_t index, float **room)
{
    if (ml_input_of(result, index)->count == result->count)
        return ML_OK;
    *room = ml_floats_for(result, result->count);
    return *room ? ML_OK : ML_NO_MEMORY;
}

/* NOLINTBEGIN(bugprone-branch-clone): it cannot tell one loop under a pragma from another. */
#define EACH(value) _Pragma("omp simd") for (size_t i = 0; i < count; i++) out[i] = (value)

/* `out` may be `a` or `b`. A NaN stays, so that it is noticed. */
ML_VECTORISED static void combine_pairs(int variant, const float *a, const float *b, float *out,
                                        size_t count)
{
    switch (variant) {
    case ADD:
        EACH(a[i] + b[i]);
        break;
    case SUBTRACT:
        EACH(a[i] - b[i]);
        break;
    case MULTIPLY:
        EACH(a[i] * b[i]);
        break;
    case DIVIDE:
        EACH(a[i] / b[i]);
        break;
    case MAXIMUM:
        EACH(((a[i] > b[i]) | (a[i] != a[i])) ? a[i] : b[i]);
        break;
    case MINIMUM:
        EACH(((a[i] < b[i]) | (a[i] != a[i])) ? a[i] : b[i]);
        break;
    case GREATER:
        EACH(a[i] > b[i] ? 1.0F : 0.0F);
        break;
    case LESS:
        EACH(a[i] < b[i] ? 1.0F : 0.0F);
        break;
    case EQUAL:
        EACH(a[i] == b[i] ? 1.0F : 0.0F);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            out[i] = powf(a[i], b[i]);
    }
}

static bool is_power(const ml_tensor *result, float exponent)
{
    const ml_tensor *given = ml_input_of(result, 1);
    return result->operation->variant == POWER && given->count == 1 && given->values[0] == exponent;
}

/* The usual exponents need no powf. False for any other. */
ML_VECTORISED static bool raise_quickly(const float *x, float exponent, float *out, size_t count)
{
    if (exponent == 2)
        EACH(x[i] * x[i]);
    else if (exponent == 3)
        EACH(x[i] * x[i] * x[i]);
    else if (exponent == 0.5F)
        EACH(sqrtf(x[i]));
    else if (exponent == -1)
        EACH(1 / x[i]);
    else
        return false;
    return true;
}

/* Whether this input repeats as a whole along the other, as a number or a row does. */
static bool repeats_whole(const ml_tensor *result, size_t side)
{
    const ml_tensor *part = ml_input_of(result, side);
    return ml_input_of(result, 1 - side)->count == result->count &&
           ml_place_in_small(part->count - 1, &result->shape, &part->shape) == part->count - 1;
}

/* A short input is first repeated a few times, so that each run fills the processor's vectors. */
static void combine_with_repeated(ml_tensor *result, size_t side)
{
    enum { LONGEST_RUN = 1024 };
    float repeated[LONGEST_RUN];
    const float *part = ml_input_of(result, side)->values;
    size_t run = ml_input_of(result, side)->count;
    if (2 * run <= LONGEST_RUN && run < result->count) {
        part = memcpy(repeated, part, run * sizeof *part);
        for (; 2 * run <= LONGEST_RUN && run < result->count; run *= 2)
            memcpy(repeated + run, repeated, run * sizeof *part);
    }
    for (size_t at = 0; at < result->count; at += run) {
        const float *other = ml_input_of(result, 1 - side)->values + at;
        combine_pairs(result->operation->variant, side == 0 ? part : other,
                      side == 0 ? other : part, result->values + at,
                      ML_MIN(run, result->count - at));
    }
}

static ml_status forward(ml_tensor *result)
{
    const ml_tensor *first = ml_input_of(result, 0), *second = ml_input_of(result, 1);
    if (result->operation->variant == POWER && second->count == 1 &&
        raise_quickly(first->values, second->values[0], result->values, result->count))
        return ML_OK;
    size_t smaller = first->count < second->count ? 0 : 1;
    if (repeats_whole(result, smaller)) {
        combine_with_repeated(result, smaller);
        return ML_OK;
    }
    /* One input can be widened in the result's own room. */
    float *room = NULL;
    if (first->count != result->count)
        ML_TRY(room_for(result, 1, &room));
    const float *a = widened(result, 0, result->values);
    const float *b = widened(result, 1, room ? room : result->values);
    combine_pairs(result->operation->variant, a, b, result->values, result->count);
    ml_free_for(result, room);
    return ML_OK;
}

static void pass_back_power(size_t side, const float *bases, const float *exponents,
                            const float *powers, const float *gradient, float *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float base = bases[i], exponent = exponents[i], slope = 0;
        if (side == 0 && exponent != 0)
            slope = exponent * (isnormal(powers[i]) ? powers[i] / base : powf(base, exponent - 1));
        else if (side == 1 && !(base == 0 && exponent >= 0))
            slope = powers[i] * logf(base);
        out[i] = gradient[i] * slope;
    }
}

/* The gradient of one side, in the result's shape, but for sums and products. Of two equal numbers,
 * each gets half. */
ML_VECTORISED static void pass_back_pairs(const ml_tensor *result, size_t side, const float *own,
                                          const float *other, const float *gradient, float *out)
{
    const float *y = result->values;
    size_t count = result->count;
    switch (result->operation->variant) {
    case DIVIDE:
        if (side == 0)
            EACH(gradient[i] / other[i]);
        else
            EACH(-gradient[i] * y[i] / own[i]);
        break;
    case POWER:
        if (side == 0 && is_power(result, 2))
            EACH(2 * own[i] * gradient[i]);
        else if (side == 0 && is_power(result, 0.5F))
            EACH(gradient[i] / (2 * y[i]));
        else
            pass_back_power(side, side ? other : own, side ? own : other, y, gradient, out, count);
        break;
    default:
        EACH(gradient[i] * (own[i] == y[i] ? 1.0F : 0.0F) * (other[i] == y[i] ? 0.5F : 1.0F));
    }
}

/* Where an input was repeated, its gradient is first written to `room`, and then summed. */
static float *gradient_room(const ml_tensor *result, size_t index, float *room)
{
    return ml_input_of(result, index)->count == result->count ? result->inputs[index].gradient
                                                              : room;
}

static void narrow(const ml_tensor *result, size_t index, const float *wide)
{
    const ml_input *input = &result->inputs[index];
    if (wide != input->gradient)
        ml_sum_to(wide, &result->shape, input->gradient, &input->tensor->shape);
}

static ml_status backward(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    float *rooms[2] = {NULL, NULL};
    ml_status status = room_for(result, 0, &rooms[0]);
    if (status == ML_OK)
        status = room_for(result, 1, &rooms[1]);
    for (size_t side = 0; side < 2 && status == ML_OK; side++) {
        if (!result->inputs[side].gradient)
            continue;
        float *wide = gradient_room(result, side, rooms[side]);
        const float *other = widened(result, 1 - side, rooms[1 - side]);
        if (result->operation->variant == MULTIPLY)
            combine_pairs(MULTIPLY, gradient, other, wide, result->count);
        else
            pass_back_pairs(result, side, widened(result, side, rooms[side]), other, gradient,
                            wide);
        narrow(result, side, wide);
    }
    ml_free_for(result, rooms[0]);
    ml_free_for(result, rooms[1]);
    return status;
}

static ml_status backward_sum(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    for (size_t side = 0; side < 2; side++)
        if (result->inputs[side].gradient)
            narrow(result, side, gradient);
    const ml_input *second = &result->inputs[1];
    if (second->gradient && result->operation->variant == SUBTRACT)
        ml_scale(second->gradient, second->tensor->count, -1);
    return ML_OK;
}

/* out = condition ? yes : no, with no branch to mispredict. NULL stands for zeroes. */
ML_VECTORISED static void choose(const float *condition, const float *yes, const float *no,
                                 float *out, size_t count)
{
    ML_EACH_GROUP(i, n, count, {
        ml_lanes if_true = yes ? ml_load(yes + i, n) : ML_ALL(0.0F);
        ml_lanes if_false = no ? ml_load(no + i, n) : ML_ALL(0.0F);
        ML_STORE_FIRST(out + i, n, ML_CHOOSE(ml_load(condition + i, n) != 0, if_true, if_false));
    });
}

static ml_status forward_where(ml_tensor *result)
{
    size_t count = result->count;
    float *out = result->values, *room = ml_floats_for(result, 2 * count);
    if (!room)
        return ML_NO_MEMORY;
    const float *condition = widened(result, 0, out);
    const float *yes = widened(result, 1, room), *no = widened(result, 2, room + count);
    choose(condition, yes, no, out, count);
    ml_free_for(result, room);
    return ML_OK;
}

static ml_status backward_where(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    size_t count = result->count;
    float *room = ml_floats_for(result, 2 * count);
    if (!room)
        return ML_NO_MEMORY;
    const float *condition = widened(result, 0, room + count);
    for (size_t index = 1; index <= 2; index++) {
        if (!result->inputs[index].gradient)
            continue;
        float *out = gradient_room(result, index, room);
        choose(condition, index == 1 ? gradient : NULL, index == 2 ? gradient : NULL, out, count);
        narrow(result, index, out);
    }
    ml_free_for(result, room);
    return ML_OK;
}
/* NOLINTEND(bugprone-branch-clone) */

const ml_operation ml_arithmetic[] = {
    {"+", shape, forward, backward_sum, ADD},
    {"-", shape, forward, backward_sum, SUBTRACT},
    {"*", shape, forward, backward, MULTIPLY},
    {"/", shape, forward, backward, DIVIDE},
    {"^", shape, forward, backward, POWER},
    {"maximum", shape, forward, backward, MAXIMUM},
    {"minimum", shape, forward, backward, MINIMUM},
    {"greater", shape, forward, NULL, GREATER},
    {"less", shape, forward, NULL, LESS},
    {"equal", shape, forward, NULL, EQUAL},
    {"where", shape, forward_where, backward_where, .no_slope = 1},
    {0},
};
