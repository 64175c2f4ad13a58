#include "neural/sparse.h"

#include "core/lanes.h"

/* A square of `right` fills about half of the first cache. */
enum { PANEL = ML_SPARSE_PANEL, BLOCK_ROWS = 128, FEW_ROWS = 4, SAMPLES = 61 };

/* Above this share of values that are not 0, the dense product is quicker. Each multiplication here
 * needs a load of its own, so it costs half as much again as there. */
static const float DENSEST = 0.62F;

typedef uint32_t words __attribute__((vector_size(32)));

ML_VECTORISED float ml_density(const float *values, size_t count)
{
    size_t groups = count / ML_LANES, samples = ML_MIN(groups, SAMPLES);
    ml_mask found = {0};
    for (size_t i = 0; i < samples; i++) {
        /* Steps of the golden ratio never sample the same few columns in every row. */
        size_t group = (size_t)((uint32_t)(i * 0x9E3779B9U) * (uint64_t)groups >> 32);
        found -= ML_LOAD(values + group * ML_LANES) != 0;
    }
    int total = 0;
    for (size_t i = 0; i < ML_LANES; i++)
        total += found[i];
    return samples ? (float)total / (float)(samples * ML_LANES) : 1;
}

ML_INLINE void mask_group(const float *values, size_t step, size_t depth, size_t lanes,
                          uint64_t *masks)
{
    words halves[2] = {0};
    for (size_t half = 0; half < 2; half++) {
        words bits = {0};
        for (size_t k = ML_MIN(depth, 32 * half + 32); k > 32 * half; k--)
            bits = bits + bits - (words)(ml_load(values + (k - 1) * step, lanes) != 0);
        halves[half] = bits;
    }
    for (size_t j = 0; j < lanes; j++)
        masks[j] = halves[0][j] | (uint64_t)halves[1][j] << 32;
}

ML_VECTORISED void ml_mask_columns(const float *values, size_t step, size_t depth, size_t columns,
                                   uint64_t *masks)
{
    ML_EACH_GROUP(j, n, columns, mask_group(values + j, step, depth, n, masks + j));
}

ML_INLINE uint64_t mask_row(const float *values, size_t depth)
{
    uint64_t mask = 0;
    size_t k = 0;
    for (; k + 32 <= depth; k += 32) {
        words bits = {0}, lane = {1, 2, 4, 8, 16, 32, 64, 128};
        for (size_t i = 0; i < 32; i += ML_LANES)
            bits |= (words)(ML_LOAD(values + k + i) != 0) & lane << i;
        bits |= ML_SHUFFLE(bits, bits, 4, 5, 6, 7, 0, 1, 2, 3);
        bits |= ML_SHUFFLE(bits, bits, 2, 3, 0, 1, 6, 7, 4, 5);
        mask |= (uint64_t)(bits[0] | bits[1]) << k;
    }
    for (; k < depth; k++)
        mask |= (uint64_t)(values[k] != 0) << k;
    return mask;
}

/* At most BLOCK_ROWS, by whole panels. */
ML_VECTORISED static void multiply_block(const ml_product *p)
{
    static const float zeroes[2 * PANEL];
    _Alignas(64) float copy[ML_MASK_BITS * 2 * PANEL];
    uint64_t masks[BLOCK_ROWS];
    bool copies = p->rows > FEW_ROWS;
    size_t widest = ML_WIDEST(PANEL, 2 * PANEL);
    ml_product square = *p;
    for (size_t k = 0; k < p->depth; k += ML_MASK_BITS) {
        size_t depth = ML_MIN(ML_MASK_BITS, p->depth - k);
        square.left = p->left + k * p->across.step;
        if (p->across.step != 1)
            ml_mask_columns(square.left, p->across.step, depth, p->rows, masks);
        for (size_t row = 0; p->across.step == 1 && row < p->rows; row++)
            masks[row] = mask_row(square.left + row * p->down.step, depth);
        for (size_t j = 0; j < p->columns; j += square.columns) {
            size_t width = square.columns = ML_MIN(widest, p->columns - j);
            const float *right = p->right + k * p->right_step + j, *ahead = right + width;
            if (j + width == p->columns)
                ahead = k + depth < p->depth ? right - j + depth * p->right_step : NULL;
            for (size_t i = 0; copies && i < depth; i++)
                memcpy(copy + i * width, right + i * p->right_step, width * sizeof *copy);
            square.right = copies ? copy : right;
            square.right_step = copies ? width : p->right_step;
            square.out = p->out + j;
            square.start = k ? square.out : p->start ? p->start + j : zeroes;
            square.start_step = k ? p->out_step : p->start ? p->start_step : 0;
            ml_multiply_square(&square, masks, copies ? ahead : NULL, p->right_step);
        }
    }
}

void ml_multiply_sparse(const ml_product *product, float density)
{
    size_t columns = density <= DENSEST ? product->columns / PANEL * PANEL : 0;
    for (size_t row = 0; columns && row < product->rows; row += BLOCK_ROWS) {
        ml_product block = *product;
        block.rows = ML_MIN(BLOCK_ROWS, product->rows - row);
        block.columns = columns;
        block.left += row * block.down.step;
        block.start = block.start ? block.start + row * block.start_step : NULL;
        block.out += row * block.out_step;
        multiply_block(&block);
    }
    if (columns == product->columns)
        return;
    ml_product rest = *product;
    rest.columns -= columns;
    rest.right += columns;
    rest.start = rest.start ? rest.start + columns : NULL;
    rest.out += columns;
    ml_multiply(&rest);
}

/* Whole panels keep one running sum, and the other columns are added up by blocks of the depth. */
ML_INLINE void multiply_group(const ml_product *p, const ml_sparse_inputs *row, size_t column,
                              size_t lanes, size_t block_depth)
{
    bool in_panel = column < p->columns / PANEL * PANEL;
    ml_lanes total = ml_load(p->start + column, lanes);
    for (size_t i = 0; i < row->count;) {
        size_t end = in_panel ? p->depth : (row->places[i] / block_depth + 1) * block_depth;
        ml_lanes sum = in_panel ? total : (ml_lanes){0};
        for (; i < row->count && row->places[i] < end; i++)
            sum +=
                ml_load(p->right + row->places[i] * p->right_step + column, lanes) * row->values[i];
        total = in_panel ? sum : total + sum;
    }
    ML_STORE_FIRST(p->out + column, lanes, total);
}

ML_VECTORISED void ml_multiply_sparse_row(const ml_product *product, const ml_sparse_inputs *row)
{
    size_t block_depth = ml_block_depth(product->depth);
    ML_EACH_GROUP(j, n, product->columns, multiply_group(product, row, j, n, block_depth));
}
