/* In a dense layer every unit sees every input. A pointwise layer is the same dense layer at each
 * place of a sequence or an image. */
#include "neural/layer.h"
#include "neural/sparse.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    (void)error;
    bool whole = layer->kind == &ml_dense_layer;
    layer->out = whole ? (ml_shape){1, 1} : layer->in;
    layer->out.channels = layer->columns = layer->units;
    layer->depth = whole ? ml_shape_size(layer->in) : layer->in.channels;
    return ML_OK;
}

/* `left` lies within values[count]. */
static void multiply(const ml_product *product, const float *values, size_t count)
{
    if (product->columns < ML_MASK_BITS)
        ml_multiply(product);
    else
        ml_multiply_sparse(product, ml_density(values, count));
}

void ml_linear_forward(const ml_pass *pass, ml_linear part, float *out)
{
    size_t inputs = pass->layer->depth, step = pass->layer->columns;
    const float *weights = pass->weights + part.first;
    multiply(&(ml_product){.rows = part.items,
                           .columns = part.units,
                           .depth = inputs,
                           .left = part.in,
                           .down = {inputs},
                           .across = {1},
                           .right = weights,
                           .right_step = step,
                           .start = weights + inputs * step,
                           .out = out,
                           .out_step = part.units},
             part.in, part.items * inputs);
}

/* Rows `first` to `first + count - 1` of the gradient. Row `depth` is the biases'. */
static void find_gradient(const ml_layer *layer, ml_linear part, const float *out_delta,
                          size_t first, size_t count, float *out)
{
    size_t inputs = layer->depth, step = layer->columns;
    if (first + count > inputs)
        ml_sum_rows(out_delta, part.items, part.units, out + --count * step);
    if (count > 0)
        multiply(&(ml_product){.rows = count,
                               .columns = part.units,
                               .depth = part.items,
                               .left = part.in + first,
                               .down = {1},
                               .across = {inputs},
                               .right = out_delta,
                               .right_step = part.units,
                               .out = out,
                               .out_step = step},
                 part.in, part.items * inputs);
}

void ml_linear_backward(const ml_pass *pass, ml_linear part, const float *out_delta,
                        float *in_delta)
{
    size_t inputs = pass->layer->depth;
    if (pass->gradient)
        find_gradient(pass->layer, part, out_delta, 0, inputs + 1, pass->gradient + part.first);
    if (in_delta)
        multiply(&(ml_product){.rows = part.items,
                               .columns = inputs,
                               .depth = part.units,
                               .left = out_delta,
                               .down = {part.units},
                               .across = {1},
                               .right = pass->transposed + part.first * inputs,
                               .right_step = inputs,
                               .out = in_delta,
                               .out_step = inputs},
                 out_delta, part.items * part.units);
}

static ml_linear all_units(const ml_pass *pass)
{
    return (ml_linear){ml_places_in(pass), 0, pass->layer->columns, pass->in};
}

static void forward(const ml_pass *pass)
{
    ml_linear_forward(pass, all_units(pass), pass->out);
}

void ml_dense_forward_sparse(const ml_pass *pass, const ml_sparse_inputs *row)
{
    size_t inputs = pass->layer->depth, units = pass->layer->columns;
    ml_multiply_sparse_row(&(ml_product){.rows = 1,
                                         .columns = units,
                                         .depth = inputs,
                                         .right = pass->weights,
                                         .right_step = units,
                                         .start = pass->weights + inputs * units,
                                         .out = pass->out},
                           row);
}

void ml_dense_gradient(const ml_pass *pass, size_t first, size_t count, float *out)
{
    find_gradient(pass->layer, all_units(pass), pass->out_delta, first, count, out);
}

static void backward(const ml_pass *pass)
{
    ml_linear_backward(pass, all_units(pass), pass->out_delta, pass->in_delta);
}

const ml_layer_kind ml_dense_layer = {"dense", shape, .forward = forward, .backward = backward};
const ml_layer_kind ml_pointwise_layer = {"pointwise", shape, .forward = forward,
                                          .backward = backward};
