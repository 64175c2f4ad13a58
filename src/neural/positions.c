/* Adds a learned vector to each place of a sequence, since attention alone is blind to order. */
#include <string.h>

#include "core/product.h"
#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    size_t places = ml_places(layer->in);
    if (layer->positions && layer->positions < places)
        return ml_fail(error, ML_INVALID, "knows %zu positions, but %zu reach it.",
                       layer->positions, places);
    layer->activation = ML_LINEAR;
    layer->out = layer->in;
    layer->depth = layer->positions ? layer->positions : places;
    layer->columns = layer->in.channels;
    return ML_OK;
}

/* Where the vector for one of the pass's places stands among the weights. */
static size_t vector_of(const ml_pass *pass, size_t place)
{
    size_t places = ml_places(pass->layer->in);
    size_t position = pass->first_step * places + place % (pass->steps * places);
    return ML_MIN(position, pass->layer->depth - 1) * pass->layer->columns;
}

static void forward(const ml_pass *pass)
{
    size_t width = pass->layer->columns;
    for (size_t i = 0; i < ml_places_in(pass); i++)
        ml_sum_floats(pass->in + i * width, pass->weights + vector_of(pass, i), width,
                      pass->out + i * width);
}

static void backward(const ml_pass *pass)
{
    size_t width = pass->layer->columns, places = ml_places_in(pass);
    memset(pass->gradient, 0, pass->layer->weight_count * sizeof(float));
    for (size_t i = 0; i < places; i++)
        ml_add_floats(pass->gradient + vector_of(pass, i), pass->out_delta + i * width, width);
    if (pass->in_delta)
        memcpy(pass->in_delta, pass->out_delta, places * width * sizeof(float));
}

const ml_layer_kind ml_positions_layer = {"positions",          shape,
                                          .forward = forward,   .backward = backward,
                                          .lacks_biases = true, .needs_steps = true};
