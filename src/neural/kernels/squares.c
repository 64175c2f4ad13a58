/* The inside of a sparse product. Each item is added up in the same order at either width. */
#include "core/lanes.h"
#include "neural/sparse.h"

/* One row's sums fill eight registers. */
enum { VECTORS = 8, CACHE_LINE = 16 };

ML_INLINE void multiply_rows(const ml_product *square, const uint64_t *masks, const float *ahead,
                             size_t ahead_step, const size_t vectors)
{
    const ml_product p = *square;
    size_t lines = ahead ? (ML_MASK_BITS + p.rows - 1) / p.rows : 0;
    for (size_t row = 0; row < p.rows; row++) {
        for (size_t k = row * lines; k < (row + 1) * lines && k < ML_MASK_BITS; k++)
            for (size_t j = 0; j < vectors * ML_LANES; j += CACHE_LINE)
                __builtin_prefetch(ahead + k * ahead_step + j, 0, 2);
        const float *left = p.left + row * p.down.step;
        ml_sum sums[VECTORS];
        ML_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            sums[v] = ML_SUM_AT(p.start + row * p.start_step + v * ML_LANES);
        for (uint64_t mask = masks[row]; mask; mask &= mask - 1) {
            size_t k = (size_t)__builtin_ctzll(mask);
            const float *right = p.right + k * p.right_step;
            float value = left[k * p.across.step];
            ML_UNROLLED
            for (size_t v = 0; v < vectors; v++)
                ML_SUM_ADD(sums[v], ML_SUM_AT(right + v * ML_LANES), value);
        }
        ML_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            ML_STORE(p.out + row * p.out_step + v * ML_LANES, ML_SUM_LANES(sums[v]));
    }
}

ML_BOTH_WIDTHS(ml_multiply_square,
               (const ml_product *square, const uint64_t *masks, const float *ahead,
                size_t ahead_step),
               (square, masks, ahead, ahead_step))
{
    if (square->columns == ML_SPARSE_PANEL)
        multiply_rows(square, masks, ahead, ahead_step, ML_SPARSE_PANEL / ML_LANES);
    else
        multiply_rows(square, masks, ahead, ahead_step, VECTORS);
}
