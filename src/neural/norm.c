/* Layer normalisation of the channels at each place. The matrix of weights is one row of gains. */
#include "neural/kernels/normalisation.h"
#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    if (layer->in.channels < 2)
        return ml_fail(error, ML_INVALID,
                       "gets just one number at each place, which it would always turn into 0.\n"
                       "Put it after a layer with several units or filters.");
    layer->activation = ML_LINEAR;
    layer->out = layer->in;
    layer->depth = 1;
    layer->columns = layer->in.channels;
    return ML_OK;
}

static size_t scratch_size(const ml_pass *pass)
{
    return 2 * pass->most_rows * pass->most_steps * ml_places(pass->layer->in);
}

static ml_normalisation job_of(const ml_pass *pass)
{
    size_t width = pass->layer->columns;
    return (ml_normalisation){.rows = ml_places_in(pass),
                              .width = width,
                              .in = pass->in,
                              .gains = pass->weights,
                              .biases = pass->weights + width,
                              .moments = pass->scratch};
}

static void forward(const ml_pass *pass)
{
    ml_normalisation job = job_of(pass);
    ml_normalise(&job, pass->out);
}

static void backward(const ml_pass *pass)
{
    ml_normalisation job = job_of(pass);
    ml_normalise_backward(&job, pass->out_delta, pass->in_delta, pass->gradient,
                          pass->gradient + job.width);
}

const ml_layer_kind ml_norm_layer = {"norm", shape, scratch_size, .forward = forward,
                                     .backward = backward};
