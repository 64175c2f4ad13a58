/* Gives each symbol a vector of its own. */
#include <string.h>

#include "core/product.h"
#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    if (layer->symbols < 1 || layer->symbols > ML_MOST_VALUES)
        return ml_fail(error, ML_INVALID, "needs from 1 to %d symbols.", ML_MOST_VALUES);
    layer->activation = ML_LINEAR;
    layer->out = (ml_shape){ml_shape_size(layer->in), 1, layer->units};
    layer->depth = layer->symbols;
    layer->columns = layer->units;
    return ML_OK;
}

static void forward(const ml_pass *pass)
{
    size_t units = pass->layer->units, count = pass->rows * pass->steps * pass->layer->out.height;
    for (size_t i = 0; i < count; i++)
        memcpy(pass->out + i * units,
               pass->weights + ml_symbol_at(pass->in[i], pass->layer->symbols) * units,
               units * sizeof(float));
}

static void backward(const ml_pass *pass)
{
    size_t units = pass->layer->units, count = pass->rows * pass->steps * pass->layer->out.height;
    if (pass->in_delta)
        memset(pass->in_delta, 0, count * sizeof(float));
    memset(pass->gradient, 0, pass->layer->weight_count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        ml_add_floats(pass->gradient + ml_symbol_at(pass->in[i], pass->layer->symbols) * units,
                      pass->out_delta + i * units, units);
}

const ml_layer_kind ml_embedding_layer = {"embedding",        shape,
                                          .forward = forward, .backward = backward,
                                          .looks_up = true,   .lacks_biases = true};
