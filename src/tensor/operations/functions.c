/* Functions of each number, and the activations. */
#include <float.h>
#include <math.h>

#include "core/lanes.h"
#include "neural/kernels/activation.h"
#include "tensor/tensor.h"

enum { NEGATE, ABS, SQRT, EXP, LOG, SIN, COS };

/* NOLINTBEGIN(bugprone-branch-clone): it cannot tell one loop under a pragma from another. */
#define EACH(value) _Pragma("omp simd") for (size_t i = 0; i < count; i++) out[i] = (value)

/* Fills `out` by a formula that is vectorised, and then by the library wherever that does not hold.
 */
#define QUICKLY(holds, quick, exact)                                                               \
    do {                                                                                           \
        int beyond = 0;                                                                            \
        _Pragma("omp simd reduction(| : beyond)") for (size_t i = 0; i < count; i++)               \
        {                                                                                          \
            out[i] = (quick);                                                                      \
            beyond |= !(holds);                                                                    \
        }                                                                                          \
        for (size_t i = 0; beyond && i < count; i++)                                               \
            if (!(holds))                                                                          \
                out[i] = (exact);                                                                  \
    } while (0)

/* The quick exponential stops short of the ends of a float's range. */
ML_VECTORISED static void exponentials(const float *x, float *out, size_t count)
{
    ML_EACH_GROUP(i, n, count, ML_STORE_FIRST(out + i, n, ML_EXP_OF(ml_load(x + i, n))));
    QUICKLY(fabsf(x[i]) <= 87, out[i], expf(x[i]));
}

ML_VECTORISED static void logarithms(const float *x, float *out, size_t count)
{
    QUICKLY((x[i] >= FLT_MIN) & (x[i] <= FLT_MAX), ml_logarithm(fabsf(x[i])), logf(x[i]));
}

/* sin(x + phase * pi), by Taylor's series from the nearest zero. Pi is split in two, so that its
 * multiples are exact while x is below a million. */
ML_INLINE float sine(double x, double phase)
{
    const double rounder = 0x1.8p52, pi_head = 0x1.921fb544p1, pi_tail = 0x1.0b4611a626331p-33;
    double shifted = x * (1 / pi_head) + phase + rounder, half_turns = shifted - rounder - phase;
    double r = x - half_turns * pi_head - half_turns * pi_tail, square = r * r;
    double high = 1.0 / 362880 - square * (1.0 / 39916800 - square * (1.0 / 6227020800));
    double value =
        r * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040 - square * high))));
    /* The last bit of `shifted` tells an odd count of half turns, which changes the sign. */
    uint64_t odd, bits;
    memcpy(&odd, &shifted, sizeof odd);
    memcpy(&bits, &value, sizeof bits);
    bits ^= odd << 63;
    memcpy(&value, &bits, sizeof value);
    return (float)value;
}

ML_VECTORISED static void waves(bool cosine, const float *x, float *out, size_t count)
{
    double phase = cosine ? 0.5 : 0;
    QUICKLY(fabsf(x[i]) < 1e6F, sine(x[i], phase), cosine ? cosf(x[i]) : sinf(x[i]));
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
    case LOG:
        logarithms(x, out, count);
        break;
    default:
        waves(variant == COS, x, out, count);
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
        waves(variant == SIN, x, out, count);
        EACH(gradient[i] * (variant == SIN ? out[i] : -out[i]));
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
