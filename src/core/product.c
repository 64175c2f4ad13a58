#include "core/product.h"

#include "core/gemm.h"
#include "core/lanes.h"
#include "core/tiles.h"

enum {
    FEW_COLUMNS = 8 * ML_LANES,
    BAND_ROWS = 32, /* of a transposition, so that both sides use whole cache lines */
    TINY_PRODUCT = 64,
    /* From here on, the copies that BLIS makes of both matrices pay for themselves. */
    MANY_ROWS = 96,
    MANY_COLUMNS = 640,
    DEEP = 384,
};

static bool is_plain(const ml_product *p)
{
    return !p->packed && !p->down.offsets && !p->across.offsets;
}

static void multiply_tiny(const ml_product *p)
{
    for (size_t i = 0; i < p->rows; i++) {
        const float *left = p->left + i * p->down.step;
        for (size_t j = 0; j < p->columns; j++) {
            float sum = p->start ? p->start[i * p->start_step + j] : 0;
            for (size_t k = 0; k < p->depth; k++)
                sum += left[k * p->across.step] * p->right[k * p->right_step + j];
            p->out[i * p->out_step + j] = sum;
        }
    }
}

/* With AVX-512 the tiles are faster at any size. */
static bool suits_blis(const ml_product *p)
{
    return p->rows >= MANY_ROWS && p->depth >= DEEP && p->columns >= MANY_COLUMNS && is_plain(p) &&
           ML_WIDEST(true, false) && ml_gemm_start();
}

static void multiply_large(const ml_product *p)
{
    for (size_t i = 0; p->start && p->start != p->out && i < p->rows; i++)
        memcpy(p->out + i * p->out_step, p->start + i * p->start_step, p->columns * sizeof(float));
    ml_gemm_floats(p->rows, p->columns, p->depth, 1,
                   (ml_matrix){p->left, p->down.step, p->across.step},
                   (ml_matrix){p->right, p->right_step, 1}, p->start != NULL, p->out, p->out_step);
}

size_t ml_block_depth(size_t depth)
{
    return ml_equal_share(depth, ML_BLOCK_DEPTH);
}

void ml_multiply(const ml_product *p)
{
    if (p->rows * p->columns * p->depth <= TINY_PRODUCT && is_plain(p)) {
        multiply_tiny(p);
        return;
    }
    if (suits_blis(p)) {
        multiply_large(p);
        return;
    }
    ml_multiply_tiles(p);
}

size_t ml_packed_size(size_t depth, size_t columns)
{
    return (columns + ML_WIDEST_PANEL - 1) / ML_WIDEST_PANEL * ML_WIDEST_PANEL * depth;
}

ML_INLINE void sum_group(const float *in, size_t rows, size_t step, size_t lanes, float *out)
{
    ml_lanes sums[4] = {0};
    size_t row = 0;
    for (; row + 4 <= rows; row += 4)
        ML_UNROLLED
    for (size_t i = 0; i < 4; i++)
        sums[i] += ml_load(in + (row + i) * step, lanes);
    for (; row < rows; row++)
        sums[0] += ml_load(in + row * step, lanes);
    ML_STORE_FIRST(out, lanes, (sums[0] + sums[1]) + (sums[2] + sums[3]));
}

ML_VECTORISED void ml_sum_floats(const float *first, const float *second, size_t count, float *out)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        out[i] = first[i] + second[i];
}

void ml_add_floats(float *to, const float *from, size_t count)
{
    ml_sum_floats(to, from, count, to);
}

ML_VECTORISED void ml_sum_rows(const float *in, size_t rows, size_t columns, float *out)
{
    if (columns <= FEW_COLUMNS) {
        ML_EACH_GROUP(j, n, columns, sum_group(in + j, rows, columns, n, out + j));
        return;
    }
    memcpy(out, in, columns * sizeof *out);
    for (size_t row = 1; row < rows; row++)
        ml_add_floats(out, in + row * columns, columns);
}

ML_INLINE void transpose_square(const float *in, size_t in_step, float *out, size_t out_step)
{
    ml_lanes a[ML_LANES], b[ML_LANES];
    ML_UNROLLED
    for (int i = 0; i < ML_LANES; i++)
        a[i] = ML_LOAD(in + i * in_step);
    ML_UNROLLED
    for (int i = 0; i < ML_LANES; i += 2) {
        b[i] = ML_SHUFFLE(a[i], a[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        b[i + 1] = ML_SHUFFLE(a[i], a[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    ML_UNROLLED
    for (int i = 0; i < 4; i++) {
        int from = i / 2 * 4 + i % 2;
        a[2 * i] = ML_SHUFFLE(b[from], b[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        a[2 * i + 1] = ML_SHUFFLE(b[from], b[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    ML_UNROLLED
    for (int i = 0; i < 4; i++) {
        ML_STORE(out + i * out_step, ML_SHUFFLE(a[i], a[i + 4], 0, 1, 2, 3, 8, 9, 10, 11));
        ML_STORE(out + (i + 4) * out_step, ML_SHUFFLE(a[i], a[i + 4], 4, 5, 6, 7, 12, 13, 14, 15));
    }
}

ML_VECTORISED void ml_transpose_part(const float *in, size_t in_step, size_t rows, size_t columns,
                                     float *out, size_t out_step)
{
    size_t whole_rows = rows - rows % ML_LANES, whole_columns = columns - columns % ML_LANES;
    for (size_t band = 0; band < whole_rows; band += BAND_ROWS)
        for (size_t j = 0; j < whole_columns; j += ML_LANES)
            for (size_t i = band; i < ML_MIN(band + BAND_ROWS, whole_rows); i += ML_LANES)
                transpose_square(in + i * in_step + j, in_step, out + j * out_step + i, out_step);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = i < whole_rows ? whole_columns : 0; j < columns; j++)
            out[j * out_step + i] = in[i * in_step + j];
}

void ml_transpose(const float *in, size_t rows, size_t columns, float *out, size_t out_step)
{
    ml_transpose_part(in, columns, rows, columns, out, out_step);
}
