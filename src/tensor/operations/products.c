/* Matrix products, as NumPy's matmul has them, with an optional row of biases. */
#include <string.h>

#include "core/lanes.h"
#include "core/product.h"
#include "tensor/tensor.h"

/* Pairs of matrices: [rows][depth] by [depth][columns]. */
typedef struct {
    size_t rows, depth, columns;
    ml_tensor_shape left_batch, right_batch, batch;
} pairing;

/* A vector is a row on the left, and a column on the right. False when the shapes do not fit. */
static bool pair_up(const ml_tensor *result, pairing *pairs)
{
    const ml_tensor_shape *a = &ml_input_of(result, 0)->shape, *b = &ml_input_of(result, 1)->shape;
    *pairs = (pairing){.rows = a->axes > 1 ? a->sizes[a->axes - 2] : 1,
                       .depth = ml_last_size(a),
                       .columns = b->axes > 1 ? ml_last_size(b) : 1,
                       .left_batch = *a,
                       .right_batch = *b};
    pairs->left_batch.axes = ML_MAX(a->axes - 2, 0);
    pairs->right_batch.axes = ML_MAX(b->axes - 2, 0);
    pairs->batch = pairs->left_batch;
    return pairs->depth == b->sizes[pairs->right_batch.axes] &&
           ml_broadcast(&pairs->batch, &pairs->right_batch);
}

/* With a single matrix on the right, all those on the left are one tall one. */
static pairing pairs_of(const ml_tensor *result)
{
    pairing pairs;
    pair_up(result, &pairs);
    if (pairs.right_batch.axes == 0) {
        pairs.rows = ml_input_of(result, 0)->count / pairs.depth;
        pairs.left_batch.axes = pairs.batch.axes = 0;
    }
    return pairs;
}

static ml_status explain(const ml_tensor *result, const pairing *pairs, ml_error *error)
{
    const ml_tensor_shape *a = &ml_input_of(result, 0)->shape, *b = &ml_input_of(result, 1)->shape;
    size_t rows = b->sizes[pairs->right_batch.axes];
    if (pairs->depth == rows)
        return ml_fail(error, ML_INVALID,
                       "the shapes %s and %s do not fit together.\nBefore the last two axes, each "
                       "two sizes must be equal, or one of them 1.",
                       ML_SHAPE_TEXT(a), ML_SHAPE_TEXT(b));
    bool may_transpose = b->axes > 1 && pairs->columns == pairs->depth;
    return ml_fail(error, ML_INVALID,
                   "the shapes %s and %s do not fit together.\nThe first has %zu column%s, so the "
                   "second needs as many rows, but it has %zu.%s",
                   ML_SHAPE_TEXT(a), ML_SHAPE_TEXT(b), pairs->depth, pairs->depth == 1 ? "" : "s",
                   rows, may_transpose ? " Its transpose() would fit." : "");
}

static ml_status shape(ml_tensor *result, ml_error *error)
{
    const ml_tensor_shape *a = &ml_input_of(result, 0)->shape, *b = &ml_input_of(result, 1)->shape;
    if (a->axes == 0 || b->axes == 0)
        return ml_fail(
            error, ML_INVALID,
            "it needs vectors or matrices, got the shapes %s and %s.\nTo multiply by one "
            "number, use *.",
            ML_SHAPE_TEXT(a), ML_SHAPE_TEXT(b));
    pairing pairs;
    if (!pair_up(result, &pairs))
        return explain(result, &pairs, error);
    result->shape = pairs.batch;
    if (a->axes > 1)
        result->shape.sizes[result->shape.axes++] = (uint32_t)pairs.rows;
    if (b->axes > 1)
        result->shape.sizes[result->shape.axes++] = (uint32_t)pairs.columns;
    const ml_tensor *biases = result->input_count > 2 ? ml_input_of(result, 2) : NULL;
    if (biases && !ml_is_row_of(biases, pairs.columns))
        return ml_fail(error, ML_INVALID,
                       "weights of the shape %s need biases of the shape {%zu}, got %s.",
                       ML_SHAPE_TEXT(b), pairs.columns, ML_SHAPE_TEXT(&biases->shape));
    return ML_OK;
}

enum { DOT_SUMS = 4, DOT_STEP = DOT_SUMS * ML_LANES };

/* One column would fill only one lane of a tile, so here the lanes run along each row. */
ML_VECTORISED static void multiply_by_column(const ml_product *p)
{
    size_t whole = p->depth - p->depth % DOT_STEP;
    for (size_t row = 0; row < p->rows; row++) {
        const float *left = p->left + row * p->down.step, *right = p->right;
        ml_lanes sums[DOT_SUMS] = {0};
        for (size_t k = 0; k < whole; k += DOT_STEP)
            for (size_t i = 0; i < DOT_SUMS; i++)
                sums[i] += ML_LOAD(left + k + i * ML_LANES) * ML_LOAD(right + k + i * ML_LANES);
        ml_lanes total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        ML_EACH_GROUP(k, n, p->depth - whole,
                      total += ml_load(left + whole + k, n) * ml_load(right + whole + k, n));
        float start = p->start ? p->start[row * p->start_step] : 0;
        p->out[row * p->out_step] = start + ml_lanes_total(&total);
    }
}

static void multiply_band(const ml_part *part)
{
    ml_product band = *(const ml_product *)part->job;
    band.rows = part->count;
    band.left += part->first * band.down.step;
    band.out += part->first * band.out_step;
    if (band.start)
        band.start += part->first * band.start_step;
    if (band.columns == 1 && band.across.step == 1 && band.depth >= DOT_STEP)
        multiply_by_column(&band);
    else
        ml_multiply(&band);
}

/* A large product is cut into bands of rows, by its size alone. */
static void multiply(const ml_tensor *result, const ml_product *product)
{
    enum { FEWEST_ROWS = 64, USUAL_ROWS = 256, FEW_PARTS = 4 };
    size_t rows = product->rows;
    size_t bands = ML_MIN(rows / FEWEST_ROWS, ML_MAX(rows / USUAL_ROWS, (size_t)FEW_PARTS));
    size_t worthwhile = ml_parts_for((uint64_t)rows * product->columns * product->depth);
    ml_share(result, product, rows, ML_MIN(bands, worthwhile), multiply_band);
}

/* Where a pair's matrices begin, in the inputs and in the result. */
typedef struct {
    size_t left, right, out;
} places;

static places places_of(const pairing *p, size_t pair)
{
    return (places){ml_place_in_small(pair, &p->batch, &p->left_batch) * p->rows * p->depth,
                    ml_place_in_small(pair, &p->batch, &p->right_batch) * p->depth * p->columns,
                    pair * p->rows * p->columns};
}

static ml_status forward(ml_tensor *result)
{
    pairing p = pairs_of(result);
    const float *a = ml_input_of(result, 0)->values, *b = ml_input_of(result, 1)->values;
    const float *biases = ml_optional_values(result, 2);
    size_t count = ml_count_between(&p.batch, 0, p.batch.axes);
    for (size_t pair = 0; pair < count; pair++) {
        places at = places_of(&p, pair);
        multiply(result, &(ml_product){.rows = p.rows,
                                       .columns = p.columns,
                                       .depth = p.depth,
                                       .left = a + at.left,
                                       .down = {p.depth},
                                       .across = {1},
                                       .right = b + at.right,
                                       .right_step = p.columns,
                                       .start = biases,
                                       .out = result->values + at.out,
                                       .out_step = p.columns});
    }
    return ML_OK;
}

/* Whether an input's matrices serve several pairs each. Their gradients then add up from zero. */
static bool start_sums(const ml_input *input, const ml_tensor_shape *batch, size_t pairs)
{
    bool is_shared = ml_count_between(batch, 0, batch->axes) < pairs;
    if (is_shared)
        memset(input->gradient, 0, input->tensor->count * sizeof(float));
    return is_shared;
}

static ml_status pass_back_left(const ml_tensor *result, const pairing *p, const float *gradient)
{
    size_t count = ml_count_between(&p->batch, 0, p->batch.axes);
    bool adds = start_sums(&result->inputs[0], &p->left_batch, count);
    float *transposed = ml_floats_for(result, p->depth * p->columns);
    if (!transposed)
        return ML_NO_MEMORY;
    for (size_t pair = 0; pair < count; pair++) {
        places at = places_of(p, pair);
        float *out = result->inputs[0].gradient + at.left;
        ml_transpose(ml_input_of(result, 1)->values + at.right, p->depth, p->columns, transposed,
                     p->depth);
        multiply(result, &(ml_product){.rows = p->rows,
                                       .columns = p->depth,
                                       .depth = p->columns,
                                       .left = gradient + at.out,
                                       .down = {p->columns},
                                       .across = {1},
                                       .right = transposed,
                                       .right_step = p->depth,
                                       .start = adds ? out : NULL,
                                       .start_step = p->depth,
                                       .out = out,
                                       .out_step = p->depth});
    }
    ml_free_for(result, transposed);
    return ML_OK;
}

static void pass_back_right(const ml_tensor *result, const pairing *p, const float *gradient)
{
    size_t count = ml_count_between(&p->batch, 0, p->batch.axes);
    bool adds = start_sums(&result->inputs[1], &p->right_batch, count);
    for (size_t pair = 0; pair < count; pair++) {
        places at = places_of(p, pair);
        float *out = result->inputs[1].gradient + at.right;
        const float *left = ml_input_of(result, 0)->values + at.left, *start = adds ? out : NULL;
        /* One column is found as a row, which fills the processor's vectors. */
        if (p->columns == 1)
            ml_multiply(&(ml_product){.rows = 1,
                                      .columns = p->depth,
                                      .depth = p->rows,
                                      .left = gradient + at.out,
                                      .across = {1},
                                      .right = left,
                                      .right_step = p->depth,
                                      .start = start,
                                      .out = out});
        else
            multiply(result, &(ml_product){.rows = p->depth,
                                           .columns = p->columns,
                                           .depth = p->rows,
                                           .left = left,
                                           .down = {1},
                                           .across = {p->depth},
                                           .right = gradient + at.out,
                                           .right_step = p->columns,
                                           .start = start,
                                           .start_step = p->columns,
                                           .out = out,
                                           .out_step = p->columns});
    }
}

static ml_status backward(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    pairing p = pairs_of(result);
    if (result->inputs[0].gradient)
        ML_TRY(pass_back_left(result, &p, gradient));
    if (result->inputs[1].gradient)
        pass_back_right(result, &p, gradient);
    if (ml_optional_gradient(result, 2))
        ml_sum_rows(gradient, result->count / p.columns, p.columns, result->inputs[2].gradient);
    return ML_OK;
}

const ml_operation ml_products[] = {
    {"matmul", shape, forward, backward},
    {"linear", shape, forward, backward},
    {0},
};
