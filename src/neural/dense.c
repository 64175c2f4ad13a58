/* Every unit sees every input. */
#include "neural/layer.h"
#include "neural/sparse.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    (void)error;
    layer->out = (ml_shape){1, 1, layer->units};
    layer->depth = ml_shape_size(layer->in);
    layer->columns = layer->units;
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

static void forward(const ml_pass *pass)
{
    size_t inputs = pass->layer->depth, units = pass->layer->columns;
    multiply(&(ml_product){pass->rows * pass->steps, units, inputs, .left = pass->in,
                           .down = {inputs}, .across = {1}, .right = pass->weights, units,
                           .start = pass->weights + inputs * units, .out = pass->out, units},
             pass->in, pass->rows * pass->steps * inputs);
}

void ml_dense_forward_sparse(const ml_pass *pass, const ml_sparse_inputs *row)
{
    size_t inputs = pass->layer->depth, units = pass->layer->columns;
    ml_multiply_sparse_row(&(ml_product){1, units, inputs, .right = pass->weights, units,
                                         .start = pass->weights + inputs * units, .out = pass->out},
                           row);
}

void ml_dense_gradient(const ml_pass *pass, size_t first, size_t count, float *out)
{
    size_t inputs = pass->layer->depth, units = pass->layer->columns;
    size_t items = pass->rows * pass->steps;
    if (first + count > inputs)
        ml_sum_rows(pass->out_delta, items, units, out + --count * units);
    if (count > 0)
        multiply(&(ml_product){count, units, items, .left = pass->in + first, .down = {1},
                               .across = {inputs}, .right = pass->out_delta, units, .out = out,
                               units},
                 pass->in, items * inputs);
}

static void backward(const ml_pass *pass)
{
    size_t inputs = pass->layer->depth, units = pass->layer->columns;
    if (pass->gradient)
        ml_dense_gradient(pass, 0, inputs + 1, pass->gradient);
    if (pass->in_delta)
        multiply(&(ml_product){pass->rows * pass->steps, inputs, units, .left = pass->out_delta,
                               .down = {units}, .across = {1}, .right = pass->transposed, inputs,
                               .out = pass->in_delta, inputs},
                 pass->out_delta, pass->rows * pass->steps * units);
}

const ml_layer_kind ml_dense_layer = {"dense", shape, .forward = forward, .backward = backward};
