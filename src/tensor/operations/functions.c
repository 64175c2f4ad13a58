/* Functions of each number, and the activations. */
#include <math.h>

#include "core/lanes.h"
#include "neural/kernels/activation.h"
#include "tensor/tensor.h"

enum { NEGATE, ABS, SQRT, EXP, LOG, SIN, COS };

/* NOLINTBEGIN(bugprone-branch-clone): it cannot tell one loop under a pragma from another. */
#define EACH(value) _Pragma("omp simd") for (size_t i = 0; i < count; i++) out[i] = (value)

/* The quick exponential stops short of the ends of a float's range, where the library's takes over.
 */
ML_VECTORISED static void exponentials(const float *x, float *out, size_t count)
{
    const float quick_range = 87;
    ml_mask beyond = {0};
    ML_EACH_GROUP(i, n, count, {
        ml_lanes exponents = ml_load(x + i, n);
        beyond |= exponents * exponents > quick_range * quick_range;
        ML_STORE_FIRST(out + i, n, ML_EXP_OF(exponents));
    });
    int32_t any = 0;
    for (size_t lane = 0; lane < ML_LANES; lane++)
        any |= beyond[lane];
    for (size_t i = 0; any && i < count; i++)
        if (fabsf(x[i]) > quick_range)
            out[i] = expf(x[i]);
}

ML_VECTORISED static ml_status apply_function(ml_tensor *result)
{
    const float *x = ml_input_of(result, 0)->values;
    float *out = result->values;
    size_t count = result->count;
    int variant = result->operation->variant;
    switch (variant) {
    case NEGATE:
        EACH(-x[i]);
        break;
    case ABS:
        EACH(fabsf(x[i]));
        break;
    case SQRT:
        EACH(sqrtf(x[i]));
        break;
    case EXP:
        exponentials(x, out, count);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            out[i] = variant == LOG ? logf(x[i]) : variant == SIN ? sinf(x[i]) : cosf(x[i]);
    }
    return ML_OK;
}

ML_VECTORISED static ml_status pass_back_function(const ml_tensor *result, const float *gradient,
                                                  ml_error *error)
{
    (void)error;
    const float *x = ml_input_of(result, 0)->values, *y = result->values;
    float *out = result->inputs[0].gradient;
    size_t count = result->count;
    int variant = result->operation->variant;
    switch (variant) {
    case NEGATE:
        EACH(-gradient[i]);
        break;
    case ABS:
        EACH(gradient[i] * (float)((x[i] > 0) - (x[i] < 0)));
        break;
    case SQRT:
        EACH(gradient[i] / (2 * y[i]));
        break;
    case EXP:
        EACH(gradient[i] * y[i]);
        break;
    case LOG:
        EACH(gradient[i] / x[i]);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            out[i] = gradient[i] * (variant == SIN ? cosf(x[i]) : -sinf(x[i]));
    }
    return ML_OK;
}

static void share_rows(const ml_tensor *result, const float *gradient,
                       void (*run)(const ml_part *part))
{
    enum { WORK_OF_A_NUMBER = 64 };
    ml_share(result, gradient, result->count / ml_last_size(&result->shape),
             ml_parts_for((uint64_t)result->count * WORK_OF_A_NUMBER), run);
}

static void activate_rows(const ml_part *part)
{
    const ml_tensor *result = part->result;
    size_t width = ml_last_size(&result->shape), at = part->first * width;
    float *values = memcpy(result->values + at, ml_input_of(result, 0)->values + at,
                           part->count * width * sizeof *values);
    if (result->kept)
        ml_gelu(values, (float *)result->kept + at, part->count * width);
    else
        ml_activate((ml_activation)result->operation->variant, values, part->count, width);
}

static ml_status activate(ml_tensor *result)
{
    if (result->operation->variant == ML_GELU && result->tracked) {
        result->kept = ml_floats_for(result, result->count);
        if (!result->kept)
            return ML_NO_MEMORY;
    }
    share_rows(result, NULL, activate_rows);
    return ML_OK;
}

static void pass_back_rows(const ml_part *part)
{
    const ml_tensor *result = part->result;
    const float *gradient = part->job, *outputs = result->kept ? result->kept : result->values;
    size_t width = ml_last_size(&result->shape), at = part->first * width;
    float *deltas = memcpy(result->inputs[0].gradient + at, gradient + at,
                           part->count * width * sizeof *deltas);
    ml_activate_backward((ml_activation)result->operation->variant, outputs + at, deltas,
                         part->count, width);
}

static ml_status pass_back_activation(const ml_tensor *result, const float *gradient,
                                      ml_error *error)
{
    (void)error;
    share_rows(result, gradient, pass_back_rows);
    return ML_OK;
}

void ml_log_softmax(const float *scores, float *out, size_t rows, size_t count)
{
    memcpy(out, scores, rows * count * sizeof *out);
    for (size_t row = 0; row < rows; row++, scores += count, out += count) {
        float greatest, log_of_sum = logf(ml_softmax(out, count, &greatest));
        EACH(scores[i] - greatest - log_of_sum);
    }
}

static ml_status log_softmax(ml_tensor *result)
{
    size_t width = ml_last_size(&result->shape);
    ml_log_softmax(ml_input_of(result, 0)->values, result->values, result->count / width, width);
    return ML_OK;
}

static ml_status pass_back_log_softmax(const ml_tensor *result, const float *gradient,
                                       ml_error *error)
{
    (void)error;
    float *out = result->inputs[0].gradient;
    size_t count = ml_last_size(&result->shape);
    exponentials(result->values, out, result->count);
    for (size_t done = 0; done < result->count; done += count, gradient += count, out += count) {
        float total = (float)ml_total_of(gradient, count);
        EACH(gradient[i] - out[i] * total);
    }
    return ML_OK;
}
/* NOLINTEND(bugprone-branch-clone) */

const ml_operation ml_functions[] = {
    {"negate", ml_shape_as_input, apply_function, pass_back_function, NEGATE},
    {"abs", ml_shape_as_input, apply_function, pass_back_function, ABS},
    {"sqrt", ml_shape_as_input, apply_function, pass_back_function, SQRT},
    {"exp", ml_shape_as_input, apply_function, pass_back_function, EXP},
    {"log", ml_shape_as_input, apply_function, pass_back_function, LOG},
    {"sin", ml_shape_as_input, apply_function, pass_back_function, SIN},
    {"cos", ml_shape_as_input, apply_function, pass_back_function, COS},
    {"relu", ml_shape_as_input, activate, pass_back_activation, ML_RELU},
    {"leaky_relu", ml_shape_as_input, activate, pass_back_activation, ML_LEAKY_RELU},
    {"sigmoid", ml_shape_as_input, activate, pass_back_activation, ML_SIGMOID},
    {"tanh", ml_shape_as_input, activate, pass_back_activation, ML_TANH},
    {"gelu", ml_shape_as_input, activate, pass_back_activation, ML_GELU},
    {"softmax", ml_shape_as_input, activate, pass_back_activation, ML_SOFTMAX},
    {"log_softmax", ml_shape_as_input, log_softmax, pass_back_log_softmax},
    {0},
};
