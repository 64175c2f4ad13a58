/* The layers that slide a window over an image: convolution and pooling. */
#include "core/product.h"
#include "neural/layer.h"

static ml_sliding sliding_of(const ml_layer *layer)
{
    return (ml_sliding){layer->in, layer->out, layer->down, layer->across};
}

static ml_status shape_convolution(ml_layer *layer, ml_error *error)
{
    ml_sliding sliding = sliding_of(layer);
    ML_TRY(ml_shape_convolution(&sliding, layer->units, error));
    layer->out = sliding.out;
    layer->depth = layer->down.size * layer->across.size * layer->in.channels;
    layer->columns = layer->units;
    return ML_OK;
}

static ml_convolution convolution_of(const ml_pass *pass)
{
    const ml_layer *layer = pass->layer;
    return (ml_convolution){.sliding = sliding_of(layer),
                            .images = pass->rows * pass->steps,
                            .most_images = pass->most_rows * pass->most_steps,
                            .in = pass->in,
                            .weights = pass->weights,
                            .biases = pass->weights + layer->depth * layer->columns,
                            .scratch = pass->scratch};
}

static size_t scratch_size(const ml_pass *pass)
{
    ml_convolution job = convolution_of(pass);
    return ml_convolution_scratch(&job);
}

static void prepare(const ml_pass *pass)
{
    ml_convolution job = convolution_of(pass);
    ml_convolution_prepare(&job);
}

static void convolve(const ml_pass *pass)
{
    ml_convolution job = convolution_of(pass);
    ml_convolve(&job, pass->out);
}

static void convolve_backward(const ml_pass *pass)
{
    const ml_layer *layer = pass->layer;
    ml_convolution job = convolution_of(pass);
    ml_convolve_backward(&job, pass->transposed, pass->out_delta, pass->in_delta, pass->gradient);
    ml_sum_rows(pass->out_delta, job.images * layer->out.height * layer->out.width, layer->columns,
                pass->gradient + layer->depth * layer->columns);
}

static ml_status shape_pooling(ml_layer *layer, ml_error *error)
{
    layer->activation = ML_LINEAR;
    layer->down.padding = layer->across.padding = 0;
    ml_sliding sliding = sliding_of(layer);
    ML_TRY(ml_shape_pooling(&sliding, error));
    layer->out = sliding.out;
    return ML_OK;
}

static ml_pooling pooling_of(const ml_pass *pass)
{
    return (ml_pooling){sliding_of(pass->layer), pass->rows * pass->steps,
                        pass->layer->kind == &ml_max_pool_layer, pass->in, pass->out};
}

static void pool(const ml_pass *pass)
{
    ml_pooling job = pooling_of(pass);
    ml_pool_windows(&job);
}

static void pool_backward(const ml_pass *pass)
{
    ml_pooling job = pooling_of(pass);
    ml_pool_windows_backward(&job, pass->out_delta, pass->in_delta);
}

const ml_layer_kind ml_conv_layer = {"conv",  shape_convolution, scratch_size,
                                     prepare, convolve,          convolve_backward};
const ml_layer_kind ml_max_pool_layer = {"max_pool", shape_pooling, .forward = pool,
                                         .backward = pool_backward};
const ml_layer_kind ml_average_pool_layer = {"average_pool", shape_pooling, .forward = pool,
                                             .backward = pool_backward};
