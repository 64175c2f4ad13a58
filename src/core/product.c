#include "core/product.h"

#include "core/gemm.h"
#include "core/lanes.h"

/* A tile's sums stay in registers: AVX2 has sixteen. A panel of `right` stays in the first cache,
 * and a block of `left` in the second. */
enum {
    PANEL = 2 * ML_LANES,
    WIDE_PANEL = 8 * ML_LANES,
    TILE_ROWS = 6,
    NARROW_TILE_ROWS = 9,
    BLOCK_DEPTH = 272,
    BLOCK_ROWS = 180,
    BAND_ROWS = 32, /* of a transposition, so that both sides use whole cache lines */
    TINY_PRODUCT = 64,
    /* From here on, the copies that BLIS makes of both matrices pay for themselves. */
    MANY_ROWS = 96,
    MANY_COLUMNS = 640,
    DEEP = 384,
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

ML_INLINE size_t offset_of(ml_axis axis, size_t index)
{
    return axis.offsets ? axis.offsets[index] : index * axis.step;
}

/* A panel of 9 to 15 columns is two vectors that overlap, and agree where they do. */
ML_INLINE size_t vector_at(int v, int vectors, size_t columns)
{
    return vectors == 2 && v == 1 ? columns - ML_LANES : (size_t)v * ML_LANES;
}

ML_INLINE void tile(const strip *s, size_t row, const int rows, const int vectors, bool copying)
{
    const float *left[NARROW_TILE_ROWS], *right = s->right;
    ml_sum sums[NARROW_TILE_ROWS][WIDE_PANEL / ML_LANES];
    size_t columns = s->columns, right_step = s->right_step;
#pragma GCC unroll 10
    for (int i = 0; i < rows; i++) {
        left[i] = s->left + offset_of(s->down, row + i);
#pragma GCC unroll 10
        for (int v = 0; v < vectors; v++)
            sums[i][v] = (ml_sum){0};
    }
    float *copy = s->copy;
    const uint32_t *across = s->across, *end = across + s->depth;
    do {
        size_t offset = *across;
        ml_sum factors[WIDE_PANEL / ML_LANES];
#pragma GCC unroll 10
        for (int v = 0; v < vectors; v++) {
            factors[v] = ML_SUM_AT(right + vector_at(v, vectors, copying ? PANEL : columns));
            if (copying)
                ML_STORE(copy + v * ML_LANES, ML_SUM_LANES(factors[v]));
        }
#pragma GCC unroll 10
        for (int i = 0; i < rows; i++) {
#pragma GCC unroll 10
            for (int v = 0; v < vectors; v++)
                ML_SUM_ADD(sums[i][v], factors[v], left[i][offset]);
        }
        if (copying) {
            __builtin_prefetch(right + PANEL, 0, 2);
            copy += PANEL;
        }
        right += right_step;
    } while (++across < end);

    size_t start_step = s->start_step, out_step = s->out_step;
    const float *start = s->start + row * start_step;
    float *out = s->out + row * out_step;
    size_t lanes = vectors == 1 ? columns : ML_LANES;
#pragma GCC unroll 10
    for (int i = 0; i < rows; i++, start += start_step, out += out_step) {
        ml_lanes totals[WIDE_PANEL / ML_LANES];
#pragma GCC unroll 10
        for (int v = 0; v < vectors; v++)
            totals[v] =
                ML_SUM_LANES(sums[i][v]) + ml_load(start + vector_at(v, vectors, columns), lanes);
#pragma GCC unroll 10
        for (int v = 0; v < vectors; v++)
            ML_STORE_FIRST(out + vector_at(v, vectors, columns), lanes, totals[v]);
    }
}

/* Each shape of tile is a function of its own, which leaves it all the registers. */
typedef void tiles(const strip *s, size_t row, size_t end);

#define TILES(name, rows, vectors, copying)                                                        \
    ML_VECTORISED static void name(const strip *s, size_t row, size_t end)                         \
    {                                                                                              \
        for (; row < end; row += (rows))                                                           \
            tile(s, row, rows, vectors, copying);                                                  \
    }
#define TILES_OF(rows) TILES(narrow_##rows, rows, 1, false) TILES(full_##rows, rows, 2, false)

/* clang-format off */
TILES_OF(1) TILES_OF(2) TILES_OF(3) TILES_OF(4) TILES_OF(5) TILES_OF(6)
TILES(narrow_7, 7, 1, false) TILES(narrow_8, 8, 1, false) TILES(narrow_9, 9, 1, false)
TILES(copying_6, 6, 2, true) TILES(wide_1, 1, 8, false)

static tiles *const NARROW[] = {NULL, narrow_1, narrow_2, narrow_3, narrow_4, narrow_5,
                                narrow_6, narrow_7, narrow_8, narrow_9};
static tiles *const FULL[] = {NULL, full_1, full_2, full_3, full_4, full_5, full_6};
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
ML_VECTORISED static void copy_slim(const strip *s)
{
    const float *right = s->right, *end = right + (s->depth - 1) * s->right_step + s->columns;
    for (float *copy = s->copy; right < end; right += s->right_step, copy += PANEL)
        ML_STORE(copy, ml_load(right, right + ML_LANES <= end ? ML_LANES : s->columns));
}

static void run_panel(strip *s, size_t row, size_t end)
{
    bool slim = s->columns < ML_LANES;
    bool scattered = s->columns == PANEL && s->right_step != PANEL && end - row >= TILE_ROWS + 4;
    if (slim)
        copy_slim(s);
    if (scattered) {
        copying_6(s, row, row + TILE_ROWS);
        row += TILE_ROWS;
    }
    if (slim || scattered) {
        s->right = s->copy;
        s->right_step = PANEL;
    }
    if (s->columns > ML_LANES)
        run_tiles(s, row, end, FULL, TILE_ROWS / TILE_DIVISOR);
    else
        run_tiles(s, row, end, NARROW, NARROW_TILE_ROWS / TILE_DIVISOR);
}

/* The next panel's width, which leaves no remainder narrower than a vector. */
static size_t panel_width(size_t left)
{
    return left > PANEL && left < PANEL + ML_LANES ? ML_LANES : ML_MIN(left, PANEL);
}

static void multiply_tiny(const ml_product *p)
{
    for (size_t i = 0; i < p->rows; i++) {
        const float *left = p->left + offset_of(p->down, i);
        for (size_t j = 0; j < p->columns; j++) {
            float sum = p->start ? p->start[i * p->start_step + j] : 0;
            for (size_t k = 0; k < p->depth; k++)
                sum += left[offset_of(p->across, k)] * p->right[k * p->right_step + j];
            p->out[i * p->out_step + j] = sum;
        }
    }
}

static bool suits_blis(const ml_product *p)
{
    return p->rows >= MANY_ROWS && p->depth >= DEEP && p->columns >= MANY_COLUMNS && !p->packed &&
           !p->down.offsets && !p->across.offsets && ml_gemm_start();
}

static void multiply_large(const ml_product *p)
{
    for (size_t i = 0; p->start && p->start != p->out && i < p->rows; i++)
        memcpy(p->out + i * p->out_step, p->start + i * p->start_step, p->columns * sizeof(float));
    ml_gemm_floats(p->rows, p->columns, p->depth, 1,
                   (ml_matrix){p->left, p->down.step, p->across.step},
                   (ml_matrix){p->right, p->right_step, 1}, p->start != NULL, p->out, p->out_step);
}

/* The size of equal blocks, each of at most `most`, that cover `total`. */
ML_INLINE size_t block_size(size_t total, size_t most)
{
    size_t blocks = (total + most - 1) / most;
    return blocks == 1 ? total : (total + blocks - 1) / blocks;
}

size_t ml_block_depth(size_t depth)
{
    return block_size(depth, BLOCK_DEPTH);
}

ML_VECTORISED void ml_multiply(const ml_product *p)
{
    if (p->rows * p->columns * p->depth <= TINY_PRODUCT && !p->packed) {
        multiply_tiny(p);
        return;
    }
    if (suits_blis(p)) {
        multiply_large(p);
        return;
    }
    static const float zeroes[WIDE_PANEL];
    _Alignas(64) float copy[BLOCK_DEPTH * PANEL];
    uint32_t across[BLOCK_DEPTH];
    size_t depth = block_size(p->depth, BLOCK_DEPTH), rows = block_size(p->rows, BLOCK_ROWS);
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
                bool wide = p->rows == 1 && !p->packed &&
                            (left == WIDE_PANEL || left >= WIDE_PANEL + ML_LANES);
                s.columns = wide ? WIDE_PANEL : panel_width(left);
                s.right_step = p->packed ? PANEL : p->right_step;
                s.right = p->right + k * s.right_step + (p->packed ? panel * PANEL * p->depth : j);
                s.start = start ? start + j : zeroes;
                s.out = p->out + j;
                if (wide)
                    wide_1(&s, 0, 1);
                else
                    run_panel(&s, row, ML_MIN(row + rows, p->rows));
            }
        }
    }
}

size_t ml_packed_size(size_t depth, size_t columns)
{
    return (columns + PANEL - 1) / PANEL * PANEL * depth;
}

ML_VECTORISED void ml_pack(const float *right, size_t step, size_t depth, size_t columns,
                           float *out)
{
    for (size_t first = 0, width; first < columns; first += width) {
        width = panel_width(columns - first);
        for (size_t k = 0; k < depth; k++, out += PANEL)
            ML_EACH_GROUP(j, n, width, ML_STORE(out + j, ml_load(right + k * step + first + j, n)));
    }
}

ML_INLINE void sum_group(const float *in, size_t rows, size_t step, size_t lanes, float *out)
{
    ml_lanes sums[4] = {0};
    size_t row = 0;
    for (; row + 4 <= rows; row += 4)
#pragma GCC unroll 10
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
    if (columns <= WIDE_PANEL) {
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
#pragma GCC unroll 10
    for (int i = 0; i < ML_LANES; i++)
        a[i] = ML_LOAD(in + i * in_step);
#pragma GCC unroll 10
    for (int i = 0; i < ML_LANES; i += 2) {
        b[i] = ML_SHUFFLE(a[i], a[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        b[i + 1] = ML_SHUFFLE(a[i], a[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 10
    for (int i = 0; i < 4; i++) {
        int from = i / 2 * 4 + i % 2;
        a[2 * i] = ML_SHUFFLE(b[from], b[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        a[2 * i + 1] = ML_SHUFFLE(b[from], b[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
#pragma GCC unroll 10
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
