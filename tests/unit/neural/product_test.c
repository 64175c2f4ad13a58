#include <math.h>
#include <stdlib.h>

#include "core/gemm.h"
#include "neural/kernels/activation.h"
#include "neural/sparse.h"
#include "unit.h"

static ml_random dice;

/* Exactly `count` floats, so that a sanitizer sees any read past them. */
static float *random_floats(size_t count, double density)
{
    float *values = ml_malloc(&test_alloc, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = ml_random_unit(&dice) < density ? (float)ml_random_normal(&dice) : 0;
    return values;
}

static size_t random_size(void)
{
    static const size_t limits[] = {3, 10, 26, 80, 150, 300};
    return 1 + ml_random_below(&dice, limits[ml_random_below(&dice, ML_COUNT(limits))]);
}

static size_t offset_of(ml_axis axis, size_t index)
{
    return axis.offsets ? axis.offsets[index] : index * axis.step;
}

static double plain_item(const ml_product *p, size_t i, size_t j)
{
    double sum = p->start ? p->start[i * p->start_step + j] : 0;
    for (size_t k = 0; k < p->depth; k++)
        sum += (double)p->left[offset_of(p->down, i) + offset_of(p->across, k)] *
               p->right[k * p->right_step + j];
    return sum;
}

enum { PLAIN, TABLES, PACKED, SPARSE, BLIS, WAYS };

static void multiply(int way, ml_product p, float *room)
{
    if (way == PACKED) {
        ml_pack(p.right, p.right_step, p.depth, p.columns, room);
        p.right = room;
        p.packed = true;
    }
    if (way == BLIS)
        ml_gemm_floats(p.rows, p.columns, p.depth, 1,
                       (ml_matrix){p.left, p.down.step, p.across.step},
                       (ml_matrix){p.right, p.right_step, 1}, p.start != NULL, p.out, p.out_step);
    else if (way == SPARSE)
        ml_multiply_sparse(&p, 0);
    else
        ml_multiply(&p);
}

static void try_product(int way, size_t rows, size_t columns, size_t depth)
{
    size_t step = columns + ml_random_below(&dice, 3);
    float *left = random_floats(rows * depth, 0.4), *biases = random_floats(columns, 1);
    float *right = random_floats((depth - 1) * step + columns, 1),
          *out = random_floats(rows * step, 1);
    float *room = random_floats(ml_packed_size(depth, columns), 0);
    bool transposed = ml_random_below(&dice, 2);
    const float *starts[] = {NULL, out, biases};
    ml_product p = {rows,
                    columns,
                    depth,
                    left,
                    {transposed ? 1 : depth},
                    {transposed ? rows : 1},
                    right,
                    step,
                    starts[ml_random_below(&dice, way == BLIS ? 2 : 3)],
                    .out = out,
                    step};
    p.start_step = p.start == out ? step : 0;
    uint32_t down[300], across[300];
    if (way == TABLES) {
        for (size_t i = 0; i < ML_COUNT(down); i++) {
            down[i] = (uint32_t)(ml_random_below(&dice, rows) * p.down.step);
            across[i] = (uint32_t)(ml_random_below(&dice, depth) * p.across.step);
        }
        p.down = (ml_axis){.offsets = down};
        p.across = (ml_axis){.offsets = across};
    }
    double *expected = ml_malloc(&test_alloc, rows * step, sizeof *expected);
    for (size_t i = 0; i < rows * step; i++)
        expected[i] = i % step < columns ? plain_item(&p, i / step, i % step) : out[i];
    multiply(way, p, room);
    size_t wrong = 0;
    for (size_t i = 0; i < rows * step; i++)
        wrong += !(fabs(out[i] - expected[i]) < 1e-4);
    ck_assert_msg(wrong == 0, "%zu wrong in %zu x %zu x %zu", wrong, rows, columns, depth);
    void *blocks[] = {left, biases, right, out, room, expected};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(&test_alloc, blocks[i]);
}

START_TEST(products_agree_with_a_plain_loop)
{
    dice = ml_random_seeded(1, (uint64_t)_i);
    for (int trial = 0; trial < (_i == BLIS ? 30 : 200); trial++) {
        size_t rows = random_size(), columns = random_size();
        try_product(_i, rows, columns, random_size());
    }
    for (int trial = 0; _i == PLAIN && trial < 3; trial++)
        try_product(PLAIN, 97, 641, 385); /* large enough for BLIS */
}
END_TEST

START_TEST(transposing_and_summing_agree_with_plain_loops)
{
    dice = ml_random_seeded(2, (uint64_t)_i);
    size_t rows = random_size(), columns = random_size(), wrong = 0;
    float *in = random_floats(rows * columns, 1), *out = random_floats(rows * columns, 0),
          sums[300];
    ml_transpose(in, rows, columns, out, rows);
    ml_sum_rows(in, rows, columns, sums);
    for (size_t j = 0; j < columns; j++) {
        double sum = 0;
        for (size_t i = 0; i < rows; i++) {
            sum += in[i * columns + j];
            wrong += out[j * rows + i] != in[i * columns + j];
        }
        wrong += !(fabs(sum - sums[j]) < 1e-4);
    }
    ck_assert_uint_eq(wrong, 0);
    ml_free(&test_alloc, in);
    ml_free(&test_alloc, out);
}
END_TEST

START_TEST(tanh_and_sigmoid_agree_with_the_library)
{
    double worst = 0;
    for (int i = -8000; i <= 8000; i++) {
        float x = (float)(copysign(exp(abs(i) * 0.004 - 20), i)), pair[] = {x, x};
        ml_activate(ML_TANH, pair, 1, 1);
        ml_activate(ML_SIGMOID, pair + 1, 1, 1);
        double sigmoid = 1 / (1 + exp(-(double)x));
        worst = fmax(worst, fabs(pair[0] / tanh((double)x) - 1));
        worst = fmax(worst, fabs(pair[1] - sigmoid) / fmax(sigmoid, 1e-30));
        ck_assert(fabsf(pair[0]) <= 1 && pair[1] >= 0 && pair[1] <= 1);
    }
    ck_assert_double_lt(worst, 1e-6);
}
END_TEST

static void start_blis(void)
{
    ck_assert(ml_gemm_start());
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_blis, NULL);
    tcase_add_loop_test(tests, products_agree_with_a_plain_loop, 0, WAYS);
    tcase_add_loop_test(tests, transposing_and_summing_agree_with_plain_loops, 0, 20);
    tcase_add_test(tests, tanh_and_sigmoid_agree_with_the_library);
}
