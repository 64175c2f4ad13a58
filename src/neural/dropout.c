/* Silences a random share of its inputs in training, and scales up the rest to make up for them. */
#include <string.h>

#include "neural/kernels/dropout.h"
#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    layer->activation = ML_LINEAR;
    layer->out = layer->in;
    if (!(layer->rate >= 0 && layer->rate < 1))
        return ml_fail(error, ML_INVALID, "needs a rate from 0 to below 1.");
    return ML_OK;
}

static void drop(const ml_pass *pass, const float *from, float *to)
{
    size_t count = pass->rows * pass->steps * ml_shape_size(pass->layer->in);
    if (pass->training)
        ml_drop(from, to, count, pass->layer->rate, pass->noise);
    else
        memcpy(to, from, count * sizeof *to);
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
