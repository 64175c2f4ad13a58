/* A product, cut into tiles whose sums stay in registers. This file is compiled for both widths of
 * vector. Each item of the result is added up in the same order whatever the tiles' shapes. */
#include "core/tiles.h"

#include "core/lanes.h"

/* AVX2 has sixteen registers, and AVX-512 thirty-two. A panel of `right` stays close to the first
 * cache, and a block of `left` in the second. */
enum {
    PANEL_VECTORS = ML_LANES / 4,
    PANEL = PANEL_VECTORS * ML_LANES,
    ROW_VECTORS = 8, /* of a product with one row */
    ROW_PANEL = ROW_VECTORS * ML_LANES,
    TILE_ROWS = 6,
    NARROW_TILE_ROWS = 9,
    BLOCK_ROWS = 180,
};

/* WebAssembly has vectors of four floats, so its tiles must be lower to stay in registers. */
#ifdef __wasm__
enum { TILE_DIVISOR = 3 };
#else
enum { TILE_DIVISOR = 1 };
#endif

/* Some rows of a product, by one panel of its columns and one block of its depth. */
typedef struct {
    const float *left;
    ml_axis down;
    const uint32_t *across;
    size_t depth;
    const float *right;
    size_t right_step;
    float *copy; /* where a copying tile leaves the panel, with no gaps */
    const float *start;
    size_t start_step;
    float *out;
    size_t out_step;
    size_t columns;
} strip;

/* Where the columns do not fill the last vector, it overlaps the one before, and they agree. */
ML_INLINE size_t vector_at(int v, int vectors, size_t columns)
{
    return v > 0 && v == vectors - 1 ? columns - ML_LANES : (size_t)v * ML_LANES;
}

ML_INLINE void tile(const strip *s, size_t row, const int rows, const int vectors, bool copying)
{
    const float *left[NARROW_TILE_ROWS], *right = s->right;
    ml_sum sums[NARROW_TILE_ROWS][ROW_VECTORS];
    size_t columns = s->columns, right_step = s->right_step;
    ML_UNROLLED
    for (int i = 0; i < rows; i++) {
        left[i] = s->left + ml_offset_of(s->down, row + i);
        ML_UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[i][v] = (ml_sum){0};
    }
    float *copy = s->copy;
    const uint32_t *across = s->across, *end = across + s->depth;
    do {
        size_t offset = *across;
        ml_sum factors[ROW_VECTORS];
        ML_UNROLLED
        for (int v = 0; v < vectors; v++) {
            factors[v] = ML_SUM_AT(right + vector_at(v, vectors, copying ? PANEL : columns));
            if (copying)
                ML_STORE(copy + v * ML_LANES, ML_SUM_LANES(factors[v]));
        }
        ML_UNROLLED
        for (int i = 0; i < rows; i++) {
            ML_UNROLLED
            for (int v = 0; v < vectors; v++)
                ML_SUM_ADD(sums[i][v], factors[v], left[i][offset]);
        }
        if (copying) {
            ML_UNROLLED
            for (int line = 0; line < PANEL; line += 16)
                __builtin_prefetch(right + PANEL + line, 0, 2);
            copy += PANEL;
        }
        right += right_step;
    } while (++across < end);

    size_t start_step = s->start_step, out_step = s->out_step;
    const float *start = s->start + row * start_step;
    float *out = s->out + row * out_step;
    size_t lanes = vectors == 1 ? columns : ML_LANES;
    ML_UNROLLED
    for (int i = 0; i < rows; i++, start += start_step, out += out_step) {
        ml_lanes totals[ROW_VECTORS];
        ML_UNROLLED
        for (int v = 0; v < vectors; v++)
            totals[v] =
                ML_SUM_LANES(sums[i][v]) + ml_load(start + vector_at(v, vectors, columns), lanes);
        ML_UNROLLED
        for (int v = 0; v < vectors; v++)
            ML_STORE_FIRST(out + vector_at(v, vectors, columns), lanes, totals[v]);
    }
}

/* Each shape of tile is a function of its own, which leaves it all the registers. */
typedef void tiles(const strip *s, size_t row, size_t end);

#define TILES(name, rows, vectors, copying)                                                        \
    ML_KERNEL static void name(const strip *s, size_t row, size_t end)                             \
    {                                                                                              \
        for (; row < end; row += (rows))                                                           \
            tile(s, row, rows, vectors, copying);                                                  \
    }
/* clang-format off */
#define UP_TO_SIX(name, vectors)                                                                   \
    TILES(name##_1, 1, vectors, false) TILES(name##_2, 2, vectors, false)                          \
    TILES(name##_3, 3, vectors, false) TILES(name##_4, 4, vectors, false)                          \
    TILES(name##_5, 5, vectors, false) TILES(name##_6, 6, vectors, false)
#define SIX_OF(name) NULL, name##_1, name##_2, name##_3, name##_4, name##_5, name##_6

UP_TO_SIX(single, 1) UP_TO_SIX(double, 2)
TILES(single_7, 7, 1, false) TILES(single_8, 8, 1, false) TILES(single_9, 9, 1, false)
TILES(copying_tile, TILE_ROWS, PANEL_VECTORS, true) TILES(lone_row, 1, ROW_VECTORS, false)
#ifdef ML_SIXTEEN_LANES
UP_TO_SIX(triple, 3) UP_TO_SIX(quadruple, 4)
#endif

/* By vectors, and then by rows. */
static tiles *const SHAPES[PANEL_VECTORS][NARROW_TILE_ROWS + 1] = {
    {SIX_OF(single), single_7, single_8, single_9},
    {SIX_OF(double)},
#ifdef ML_SIXTEEN_LANES
    {SIX_OF(triple)},
    {SIX_OF(quadruple)},
#endif
};
/* clang-format on */

/* Tiles of two neighbouring heights, since a very low one would wait on its own sums. */
ML_INLINE void run_tiles(const strip *s, size_t row, size_t end, tiles *const *shapes, size_t most)
{
    uint32_t rows = (uint32_t)(end - row), count = (rows + most - 1) / most;
    size_t low = rows / count, split = row + rows % count * (low + 1);
    if (split > row)
        shapes[low + 1](s, row, split);
    shapes[low](s, split, end);
}

/* Widens a panel that is narrower than a vector, reading nothing past its last item. */
ML_KERNEL static void copy_slim(const strip *s)
{
    const float *right = s->right, *end = right + (s->depth - 1) * s->right_step + s->columns;
    for (float *copy = s->copy; right < end; right += s->right_step, copy += ML_LANES)
        ML_STORE(copy, ml_load(right, right + ML_LANES <= end ? ML_LANES : s->columns));
}

ML_INLINE void run_panel(strip *s, size_t row, size_t end)
{
    bool slim = s->columns < ML_LANES;
    bool scattered = s->columns == PANEL && s->right_step != PANEL && end - row >= TILE_ROWS + 4;
    if (slim)
        copy_slim(s);
    if (scattered) {
        copying_tile(s, row, row + TILE_ROWS);
        row += TILE_ROWS;
    }
    if (slim || scattered) {
        s->right = s->copy;
        s->right_step = slim ? ML_LANES : PANEL;
    }
    if (s->columns > ML_LANES)
        run_tiles(s, row, end, SHAPES[(s->columns - 1) / ML_LANES], TILE_ROWS / TILE_DIVISOR);
    else
        run_tiles(s, row, end, SHAPES[0], NARROW_TILE_ROWS / TILE_DIVISOR);
}

/* The next panel's width, which leaves no remainder narrower than a vector. */
static size_t panel_width(size_t left)
{
    return left > PANEL && left < PANEL + ML_LANES ? PANEL - ML_LANES : ML_MIN(left, PANEL);
}

ML_BOTH_WIDTHS(ml_multiply_tiles, (const ml_product *p), (p))
{
    static const float zeroes[ROW_PANEL];
    _Alignas(64) float copy[ML_BLOCK_DEPTH * PANEL];
    uint32_t across[ML_BLOCK_DEPTH];
    size_t depth = ml_equal_share(p->depth, ML_BLOCK_DEPTH),
           rows = ml_equal_share(p->rows, BLOCK_ROWS);
    if (!p->across.offsets)
        for (uint32_t k = 0; k < (uint32_t)depth; k++)
            across[k] = k * (uint32_t)p->across.step;
    strip s = {.down = p->down, .copy = copy, .out_step = p->out_step};
    for (size_t row = 0; row < p->rows; row += rows) {
        for (size_t k = 0; k < p->depth; k += depth) {
            const float *start = k ? p->out : p->start;
            s.start_step = k ? p->out_step : start ? p->start_step : 0;
            s.depth = ML_MIN(depth, p->depth - k);
            s.left = p->across.offsets ? p->left : p->left + k * p->across.step;
            s.across = p->across.offsets ? p->across.offsets + k : across;
            for (size_t j = 0, panel = 0; j < p->columns; j += s.columns, panel++) {
                size_t left = p->columns - j;
                bool lone = p->rows == 1 && !p->packed &&
                            (left == ROW_PANEL || left >= ROW_PANEL + ML_LANES);
                s.columns = lone ? ROW_PANEL : panel_width(left);
                s.right_step = p->packed ? PANEL : p->right_step;
                s.right = p->right + k * s.right_step + (p->packed ? panel * PANEL * p->depth : j);
                s.start = start ? start + j : zeroes;
                s.out = p->out + j;
                if (lone)
                    lone_row(&s, 0, 1);
                else
                    run_panel(&s, row, ML_MIN(row + rows, p->rows));
            }
        }
    }
}

ML_BOTH_WIDTHS(ml_pack, (const float *right, size_t step, size_t depth, size_t columns, float *out),
               (right, step, depth, columns, out))
{
    for (size_t first = 0, width; first < columns; first += width) {
        width = panel_width(columns - first);
        for (size_t k = 0; k < depth; k++, out += PANEL)
            ML_EACH_GROUP(j, n, width, ML_STORE(out + j, ml_load(right + k * step + first + j, n)));
    }
}
