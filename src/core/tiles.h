/* The inside of ml_multiply. */
#ifndef ML_TILES_H
#define ML_TILES_H
#include "core/product.h"

enum { ML_BLOCK_DEPTH = 272, ML_WIDEST_PANEL = 64 };

static inline size_t ml_offset_of(ml_axis axis, size_t index)
{
    return axis.offsets ? axis.offsets[index] : index * axis.step;
}

/* The size of equal blocks, each of at most `most`, that cover `total`. */
static inline size_t ml_equal_share(size_t total, size_t most)
{
    size_t blocks = (total + most - 1) / most;
    return blocks == 1 ? total : (total + blocks - 1) / blocks;
}

void ml_multiply_tiles(const ml_product *product);

#endif
