/* Silences a random share of its inputs in training, and scales up the rest to make up for them. */
#include <string.h>

#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    layer->activation = ML_LINEAR;
    layer->out = layer->in;
    if (!(layer->rate >= 0 && layer->rate < 1))
        return ml_fail(error, ML_INVALID, "needs a rate from 0 to below 1.");
    return ML_OK;
}

/* The choice is a hash of the place, so the way back needs no mask. */
ML_VECTORISED static void drop(const ml_pass *pass, const float *from, float *to)
{
    uint32_t count = (uint32_t)(pass->rows * pass->steps * ml_shape_size(pass->layer->in));
    if (!pass->training) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    float rate = pass->layer->rate, scale = 1 / (1 - rate);
    int32_t threshold = (int32_t)(rate * 0x1p24F);
    uint32_t noise = pass->noise;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = (uint32_t)i * 0x9E3779B9U + noise;
        hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
        hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
        to[i] = from[i] * scale * (float)((int32_t)(hash >> 8) >= threshold);
    }
}

static void forward(const ml_pass *pass)
{
    drop(pass, pass->in, pass->out);
}

static void backward(const ml_pass *pass)
{
    drop(pass, pass->out_delta, pass->in_delta);
}

const ml_layer_kind ml_dropout_layer = {"dropout", shape, .forward = forward, .backward = backward};
