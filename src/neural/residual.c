/* The end of a residual block: it adds what went into the block to what came out. The batch
 * carries its deltas back to the block's start. */
#include <string.h>

#include "core/product.h"
#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    ml_shape before = (layer - layer->span)->in, after = layer->in;
    if (before.height != after.height || before.width != after.width ||
        before.channels != after.channels)
        return ml_fail(
            error, ML_INVALID,
            "ends a residual block that takes %zu×%zu×%zu values but gives %zu×%zu×%zu.\n"
            "The two are added, so the block must keep the shape of its input.",
            before.height, before.width, before.channels, after.height, after.width,
            after.channels);
    layer->out = after;
    return ML_OK;
}

static size_t values_in(const ml_pass *pass)
{
    return ml_places_in(pass) * pass->layer->out.channels;
}

static void forward(const ml_pass *pass)
{
    ml_sum_floats(pass->in, pass->shortcut, values_in(pass), pass->out);
}

static void backward(const ml_pass *pass)
{
    memcpy(pass->in_delta, pass->out_delta, values_in(pass) * sizeof(float));
}

const ml_layer_kind ml_add_layer = {"add", shape, .forward = forward, .backward = backward};
