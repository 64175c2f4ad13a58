#include "neural/kernels/activation.h"

#include "core/lanes.h"

const char *const ml_activation_names[] = {
    [ML_LINEAR] = "linear",
    [ML_RELU] = "relu",
    [ML_LEAKY_RELU] = "leaky_relu",
    [ML_SIGMOID] = "sigmoid",
    [ML_TANH] = "tanh",
    [ML_SOFTMAX] = "softmax",
    [ML_GELU] = "gelu",
    NULL,
};

static const float LEAK = 0.01F;

ML_VECTORISED float ml_softmax(float *values, size_t width, float *greatest)
{
    float most = values[0], sum = 0;
    ml_lanes highest = ML_ALL(most), sums = {0};
    const ml_mask lane = ML_LANE_NUMBERS;
    size_t whole = width - width % ML_LANES;
    for (size_t i = 0; i < whole; i += ML_LANES)
        highest = ML_CHOOSE(ML_LOAD(values + i) > highest, ML_LOAD(values + i), highest);
    for (size_t i = 0; i < ML_LANES; i++)
        most = ML_MAX(highest[i], most);
    for (size_t i = whole; i < width; i++)
        most = ML_MAX(values[i], most);
    ML_EACH_GROUP(i, n, width, {
        ml_lanes powers = ML_EXP_OF(ml_load(values + i, n) - most);
        sums += ML_WHERE(lane < (int32_t)n, powers);
        ML_STORE_FIRST(values + i, n, powers);
    });
    for (size_t i = 0; i < ML_LANES; i++)
        sum += sums[i];
    float share = 1 / sum;
    ML_EACH_GROUP(i, n, width, ML_STORE_FIRST(values + i, n, ml_load(values + i, n) * share));
    *greatest = most;
    return sum;
}

#define EACH_VALUE(result)                                                                         \
    ML_EACH_GROUP(i, n, (rows * width), {                                                          \
        ml_lanes x = ml_load(values + i, n);                                                       \
        ML_STORE_FIRST(values + i, n, result);                                                     \
    })

ML_VECTORISED void ml_activate(ml_activation activation, float *values, size_t rows, size_t width)
{
    float greatest;
    switch (activation) {
    case ML_LINEAR:
        break;
    case ML_RELU:
        EACH_VALUE(ML_WHERE(~(x <= 0), x)); /* so that NaN stays, and is noticed */
        break;
    case ML_LEAKY_RELU:
        EACH_VALUE(ML_CHOOSE(x > 0, x, x * LEAK));
        break;
    case ML_SIGMOID:
        EACH_VALUE(ML_SIGMOID_OF(x));
        break;
    case ML_TANH:
        EACH_VALUE(ML_TANH_OF(x));
        break;
    case ML_SOFTMAX:
        for (size_t row = 0; row < rows; row++)
            ml_softmax(values + row * width, width, &greatest);
        break;
    case ML_GELU:
        ml_gelu(values, NULL, rows * width);
        break;
    }
}

#define EACH_DELTA(result)                                                                         \
    ML_EACH_GROUP(i, n, (rows * width), {                                                          \
        ml_lanes y = ml_load(outputs + i, n), delta = ml_load(deltas + i, n);                      \
        ML_STORE_FIRST(deltas + i, n, result);                                                     \
    })

static void softmax_backward(const float *outputs, float *deltas, size_t width)
{
    float mean = 0;
    for (size_t i = 0; i < width; i++)
        mean += outputs[i] * deltas[i];
    for (size_t i = 0; i < width; i++)
        deltas[i] = outputs[i] * (deltas[i] - mean);
}

ML_VECTORISED void ml_activate_backward(ml_activation activation, const float *outputs,
                                        float *deltas, size_t rows, size_t width)
{
    switch (activation) {
    case ML_LINEAR:
        break;
    case ML_RELU:
        EACH_DELTA(ML_WHERE(y > 0, delta));
        break;
    case ML_LEAKY_RELU:
        EACH_DELTA(ML_CHOOSE(y > 0, delta, delta * LEAK));
        break;
    case ML_SIGMOID:
        EACH_DELTA((1 - y) * y * delta);
        break;
    case ML_TANH:
        EACH_DELTA((1 - y * y) * delta);
        break;
    case ML_SOFTMAX:
        for (size_t row = 0; row < rows; row++)
            softmax_backward(outputs + row * width, deltas + row * width, width);
        break;
    case ML_GELU:
        EACH_DELTA(y * delta);
        break;
    }
}
