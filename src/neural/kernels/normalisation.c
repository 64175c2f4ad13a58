#include "neural/kernels/normalisation.h"

#include <math.h>

#include "core/lanes.h"

static const float EPSILON = 1e-5F;

#define GAINS(j, n) (gains ? ml_load(gains + (j), n) : ML_ALL(1.0F))

ML_VECTORISED void ml_normalise(const ml_normalisation *job, float *out)
{
    const ml_mask lane = ML_LANE_NUMBERS;
    const float *in = job->in, *gains = job->gains, *biases = job->biases;
    size_t width = job->width;
    for (size_t row = 0; row < job->rows; row++, in += width, out += width) {
        ml_lanes sums = {0}, squares = {0};
        ML_EACH_GROUP(j, n, width, sums += ml_load(in + j, n));
        float mean = ml_lanes_total(&sums) / (float)width;
        ML_EACH_GROUP(j, n, width, {
            ml_lanes centred = ML_WHERE(lane < (int32_t)n, ml_load(in + j, n) - mean);
            squares += centred * centred;
        });
        float scale = 1 / sqrtf(ml_lanes_total(&squares) / (float)width + EPSILON);
        ML_EACH_GROUP(j, n, width, {
            ml_lanes scaled = (ml_load(in + j, n) - mean) * scale * GAINS(j, n);
            ML_STORE_FIRST(out + j, n, biases ? scaled + ml_load(biases + j, n) : scaled);
        });
        job->moments[2 * row] = mean;
        job->moments[2 * row + 1] = scale;
    }
}

ML_VECTORISED void ml_normalise_backward(const ml_normalisation *job, const float *out_delta,
                                         float *in_delta, float *gain_gradient,
                                         float *bias_gradient)
{
    const float *in = job->in, *gains = job->gains;
    size_t width = job->width;
    if (gain_gradient)
        memset(gain_gradient, 0, width * sizeof(float));
    if (bias_gradient)
        memset(bias_gradient, 0, width * sizeof(float));
    for (size_t row = 0; row < job->rows; row++, in += width, out_delta += width) {
        float mean = job->moments[2 * row], scale = job->moments[2 * row + 1];
        ml_lanes sums = {0}, products = {0};
        ML_EACH_GROUP(j, n, width, {
            ml_lanes delta = ml_load(out_delta + j, n);
            ml_lanes product = delta * (ml_load(in + j, n) - mean) * scale;
            sums += delta * GAINS(j, n);
            products += product * GAINS(j, n);
            if (gain_gradient)
                ML_STORE_FIRST(gain_gradient + j, n, ml_load(gain_gradient + j, n) + product);
            if (bias_gradient)
                ML_STORE_FIRST(bias_gradient + j, n, ml_load(bias_gradient + j, n) + delta);
        });
        if (!in_delta)
            continue;
        float shift = ml_lanes_total(&sums) / (float)width;
        float stretch = ml_lanes_total(&products) / (float)width * scale;
        ML_EACH_GROUP(j, n, width, {
            ml_lanes delta = ml_load(out_delta + j, n) * GAINS(j, n) - shift;
            ML_STORE_FIRST(in_delta + row * width + j, n,
                           (delta - (ml_load(in + j, n) - mean) * stretch) * scale);
        });
    }
}
