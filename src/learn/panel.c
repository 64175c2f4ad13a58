#include "learn/panel.h"

#include <string.h>

#include "core/wide.h"

/* A tile's nine sums and its six operands fit the registers of AVX2. */
enum { CACHE_LINE = 64, TILE = 3 };

/* An odd number of cache lines, so that neighbouring vectors do not contend for the same sets. */
static size_t step_of(size_t bytes)
{
    return ((bytes + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
}

size_t ml_panel_size(size_t count, size_t depth)
{
    return count * (step_of(depth * sizeof(double)) / sizeof(double)) + CACHE_LINE / sizeof(double);
}

ml_panel ml_panel_in(double *room, size_t count, size_t depth, bool pixels)
{
    size_t size = pixels ? sizeof(int16_t) : sizeof(double), in_a_line = CACHE_LINE / size;
    return (ml_panel){.at = (char *)room + -(uintptr_t)room % CACHE_LINE,
                      .count = count,
                      .depth = (depth + in_a_line - 1) / in_a_line * in_a_line,
                      .step = step_of(depth * size),
                      .pixels = pixels};
}

ML_VECTORISED static void widen_pixels(const uint8_t *restrict pixels, int16_t *restrict out,
                                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = pixels[i];
}

void ml_panel_set(const ml_panel *panel, size_t index, const ml_points *points, size_t row)
{
    size_t width = points->width, size = panel->pixels ? sizeof(int16_t) : sizeof(double);
    void *vector = ml_panel_vector(panel, index);
    memset((char *)vector + panel->depth * size - CACHE_LINE, 0, CACHE_LINE);
    if (panel->pixels)
        widen_pixels(points->pixels + row * width, vector, width);
    else if (points->numbers)
        memcpy(vector, points->numbers + row * width, width * size);
    else
        ml_point(points, row, vector);
}

typedef float four_floats __attribute__((vector_size(16)));
typedef float eight_floats __attribute__((vector_size(32), may_alias));

#define ADD_PRODUCT(sum, a, b) ((sum) += (a) * (b))
#define TOTAL_OF_PIXELS(sum) ((sum) * (1.0 / (255 * 255)))
#define TOTAL_OF_FOUR(sum) (((sum)[0] + (sum)[2]) + ((sum)[1] + (sum)[3]))
#define PART(type, sum, at) ((type){(sum)[at], (sum)[(at) + 1], (sum)[(at) + 2], (sum)[(at) + 3]})
#define TOTAL_OF_FLOATS(sum) TOTAL_OF_FOUR(PART(four_floats, sum, 0) + PART(four_floats, sum, 4))
#define EACH_OF_TILE(i) _Pragma("GCC unroll 3") for (size_t i = 0; (i) < TILE; (i)++)

/* A tile that overhangs the edge repeats the last vector. The compiler makes vectors of the sums of
 * pixels itself, which it may not do for doubles. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_PRODUCTS(name, item, lanes, sum, HOLD, ADD, TOTAL)                                  \
    static void name(const ml_panel *a, const ml_panel *b, bool lower, double *out,                \
                     size_t out_step)                                                              \
    {                                                                                              \
        size_t rows = a->count, columns = b->count, depth = a->depth / (lanes);                    \
        for (size_t row = 0; row < rows; row += TILE) {                                            \
            const item *left[TILE], *right[TILE];                                                  \
            EACH_OF_TILE(i) left[i] = ml_panel_vector(a, ML_MIN(row + i, rows - 1));               \
            for (size_t column = 0; column < columns && !(lower && column > row);                  \
                 column += TILE) {                                                                 \
                sum sums[TILE][TILE];                                                              \
                EACH_OF_TILE(j) right[j] = ml_panel_vector(b, ML_MIN(column + j, columns - 1));    \
                EACH_OF_TILE(i) EACH_OF_TILE(j) sums[i][j] = (sum){0};                             \
                for (size_t k = 0; k < depth; k++) {                                               \
                    item x[TILE], y[TILE];                                                         \
                    EACH_OF_TILE(i)                                                                \
                    {                                                                              \
                        x[i] = left[i][k], y[i] = right[i][k];                                     \
                        HOLD(x[i]);                                                                \
                        HOLD(y[i]);                                                                \
                    }                                                                              \
                    EACH_OF_TILE(i) EACH_OF_TILE(j) ADD(sums[i][j], x[i], y[j]);                   \
                }                                                                                  \
                EACH_OF_TILE(i)                                                                    \
                EACH_OF_TILE(j)                                                                    \
                if (row + i < rows && column + j < columns)                                        \
                    out[(row + i) * out_step + column + j] += TOTAL(sums[i][j]);                   \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
ML_VECTORISED
DEFINE_PRODUCTS(products_of_pixels, int16_t, 1, int32_t, (void), ADD_PRODUCT, TOTAL_OF_PIXELS)
ML_VECTORISED
DEFINE_PRODUCTS(products_of_doubles, ml_four, 4, ml_four, (void), ADD_PRODUCT, TOTAL_OF_FOUR)
ML_VECTORISED
DEFINE_PRODUCTS(products_of_floats, eight_floats, 4, eight_floats, (void), ADD_PRODUCT,
                TOTAL_OF_FLOATS)

#ifdef ML_WIDE
typedef int32_t sixteen __attribute__((vector_size(64), may_alias));
typedef int32_t quarter __attribute__((vector_size(16)));
typedef float sixteen_floats __attribute__((vector_size(64), may_alias));

/* Multiplies 32 pairs of int16_t, and adds each two neighbouring products to one of the sums. */
#define ADD_PAIRS(sum, a, b) __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b))
#define TOTAL_OF_EIGHT(sum) TOTAL_OF_FOUR(PART(ml_four, sum, 0) + PART(ml_four, sum, 4))
#define TOTAL_OF_QUARTERS(type, sum) TOTAL_OF_FOUR(                                                \
    (PART(type, sum, 0) + PART(type, sum, 4)) + (PART(type, sum, 8) + PART(type, sum, 12)))
#define TOTAL_OF_SIXTEEN(sum) TOTAL_OF_PIXELS(TOTAL_OF_QUARTERS(quarter, sum))
#define TOTAL_OF_WIDE_FLOATS(sum) TOTAL_OF_QUARTERS(four_floats, sum)

ML_WIDE
DEFINE_PRODUCTS(wide_products_of_pixels, sixteen, 32, sixteen, ML_HOLD, ADD_PAIRS, TOTAL_OF_SIXTEEN)
ML_WIDE
DEFINE_PRODUCTS(wide_products_of_doubles, ml_eight, 8, ml_eight, ML_HOLD, ADD_PRODUCT, TOTAL_OF_EIGHT)
ML_WIDE
DEFINE_PRODUCTS(wide_products_of_floats, sixteen_floats, 8, sixteen_floats, ML_HOLD, ADD_PRODUCT,
                TOTAL_OF_WIDE_FLOATS)
#endif

void ml_panel_products(const ml_panel *a, const ml_panel *b, bool lower, double *out,
                       size_t out_step)
/* clang-format on */
{
    if (a->pixels)
        ML_WIDEST(products_of_pixels, wide_products_of_pixels)(a, b, lower, out, out_step);
    else
        ML_WIDEST(products_of_doubles, wide_products_of_doubles)(a, b, lower, out, out_step);
}

void ml_panel_float_products(const ml_panel *a, const ml_panel *b, bool lower, double *out,
                             size_t out_step)
{
    ML_WIDEST(products_of_floats, wide_products_of_floats)(a, b, lower, out, out_step);
}

void ml_products_with_points(const ml_panel *a, const ml_points *points, const uint32_t *rows,
                             size_t count, double *out, double *room)
{
    memset(out, 0, a->count * count * sizeof *out);
    for (size_t first = 0; first < count; first += ML_POINTS_AT_ONCE) {
        ml_panel b =
            ml_panel_in(room, ML_MIN(ML_POINTS_AT_ONCE, count - first), points->width, a->pixels);
        for (size_t j = 0; j < b.count; j++)
            ml_panel_set(&b, j, points, rows ? rows[first + j] : first + j);
        ml_panel_products(a, &b, false, out + first, count);
    }
}
