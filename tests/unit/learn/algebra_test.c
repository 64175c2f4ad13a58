#include <math.h>
#include <string.h>

#include "core/cholesky.h"
#include "learn/calibration.h"
#include "learn/eigen.h"
#include "learn/lbfgs.h"
#include "learn/smo.h"
#include "unit.h"

enum { SIDE = 23, ROWS = 400, WIDTH = 37 };

/* The products between SIDE random vectors of this length, and `diagonal` more on the diagonal. */
static void fill_symmetric(double *matrix, size_t rank, double diagonal)
{
    ml_random random = ml_random_seeded(rank, 0);
    double vectors[SIDE][SIDE];
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            vectors[i][j] = ml_random_normal(&random);
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            matrix[i * SIDE + j] = ml_dot(vectors[i], vectors[j], rank) + (i == j ? diagonal : 0);
}

START_TEST(eigenvectors_are_orthonormal_and_only_stretched_even_for_equal_values)
{
    for (size_t rank = 0; rank <= SIDE; rank++) {
        double matrix[SIDE * SIDE], copy[SIDE * SIDE], vectors[SIDE][SIDE];
        fill_symmetric(matrix, rank, (double)(rank % 2));
        ml_eigen eigen = {&test_alloc, memcpy(copy, matrix, sizeof copy), SIDE, SIDE};
        ck_assert_ok(ml_eigen_init(&eigen));
        while (ml_eigen_step(&eigen) == ML_PAUSED)
            continue;
        for (size_t i = 0; i < SIDE * SIDE; i++)
            vectors[i % SIDE][i / SIDE] = eigen.vectors[i];
        for (size_t v = 0; v < SIDE; v++) {
            ck_assert(v == 0 || eigen.values[v].value <= eigen.values[v - 1].value);
            for (size_t i = 0; i < SIDE; i++) {
                ck_assert_double_eq_tol(ml_dot(vectors[v], vectors[i], SIDE), v == i, 1e-13);
                ck_assert_double_eq_tol(ml_dot(matrix + i * SIDE, vectors[v], SIDE),
                                        eigen.values[v].value * vectors[v][i], 1e-12);
            }
        }
        ml_eigen_free(&eigen);
    }
}
END_TEST

static void leave_alone(void *user, double *vector) /* NOLINT(readability-non-const-parameter) */
{
    (void)user, (void)vector;
}

START_TEST(descent_and_cholesky_solve_the_same_system)
{
    double matrix[SIDE * SIDE], gradient[SIDE], solution[SIDE];
    fill_symmetric(matrix, SIDE, 1);
    ml_lbfgs search = {SIDE, leave_alone};
    ck_assert_ok(ml_lbfgs_init(&test_alloc, &search));
    for (int trial = 0; trial < 300 && !search.stuck; trial++) {
        double value = 0;
        for (size_t i = 0; i < SIDE; i++) {
            gradient[i] = ml_dot(matrix + i * SIDE, search.trial, SIDE) - 1;
            value += search.trial[i] * (gradient[i] - 1) / 2;
        }
        ml_lbfgs_advance(&search, value, gradient);
    }
    for (size_t i = 0; i < SIDE; i++)
        solution[i] = 1;
    ml_cholesky(matrix, SIDE);
    ml_cholesky_solve(matrix, SIDE, solution);
    for (size_t i = 0; i < SIDE; i++)
        ck_assert_double_eq_tol(search.point[i], solution[i], 1e-9);
    ml_lbfgs_free(&test_alloc, &search);
}
END_TEST

/* The cache has room for few rows, so they must make way for one another. */
START_TEST(a_small_cache_gives_the_kernel_of_pixels_and_of_numbers)
{
    static uint8_t pixels[ROWS * WIDTH];
    static double numbers[ROWS * WIDTH];
    uint32_t members[ROWS];
    ml_random random = ml_random_seeded(1, 0);
    for (size_t i = 0; i < ROWS * WIDTH; i++)
        numbers[i] = (pixels[i] = (uint8_t)ml_random_bits(&random)) / 255.0;
    for (uint32_t i = 0; i < ROWS; i++)
        members[i] = ROWS - 1 - i;
    const ml_points both[] = {{ROWS, WIDTH, numbers}, {ROWS, WIDTH, NULL, pixels}};
    for (size_t form = 0; form < 2; form++) {
        ml_kernel_cache cache = {&test_alloc, NULL, &both[form], {ML_KERNEL_RBF, 0.3}, ROWS};
        ck_assert_ok(ml_kernel_cache_init(&cache));
        cache.capacity = 30 * ROWS;
        ck_assert(ml_kernel_cache_begin(&cache, members, ROWS));
        for (uint32_t first = 0; first < 60; first += 7) {
            const double *rows[20];
            const uint32_t *wanted = members + first * 3 % 50;
            ml_kernel_cache_fetch(&cache, wanted, 20, rows);
            for (size_t i = 0; i < 20 * ROWS; i += 3) {
                double squared =
                    ml_squared_distance(numbers + members[wanted[i / ROWS]] * WIDTH,
                                        numbers + members[i % ROWS] * WIDTH, WIDTH, INFINITY);
                ck_assert_double_eq_tol(rows[i / ROWS][i % ROWS], exp(-0.3 * squared), 1e-6);
            }
        }
        ml_kernel_cache_free(&cache);
    }
}
END_TEST

START_TEST(contests_that_agree_give_back_their_probabilities)
{
    const ml_sigmoid sigmoids[] = {{1, 0}, {1, 0}, {1, 0}};
    double scores[] = {log(0.3 / 0.5), log(0.2 / 0.5), log(0.2 / 0.3)}, out[3], scratch[9];
    ml_couple_contests(sigmoids, scores, 3, out, scratch);
    ck_assert_double_eq_tol(out[0], 0.5, 1e-12);
    ck_assert_double_eq_tol(out[2], 0.2, 1e-12);
    ml_favour_winner(out, 3, 2);
    ck_assert_double_eq_tol(out[2], 0.35, 1e-12);
    ck_assert_double_eq_tol(out[1], 0.3, 1e-12);
    ck_assert(out[2] > out[0]);

    /* Two rows of a class have the smoothed target 3/4. */
    ml_sigmoid fit = ml_sigmoid_fit((double[]){0, 0, 2, 2}, (double[]){1, 1, 1, 1}, 4, 2);
    ck_assert_double_eq_tol(fit.slope, log(3), 1e-4);
    ck_assert_double_eq_tol(fit.offset, -log(3), 1e-4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, eigenvectors_are_orthonormal_and_only_stretched_even_for_equal_values);
    tcase_add_test(tests, descent_and_cholesky_solve_the_same_system);
    tcase_add_test(tests, a_small_cache_gives_the_kernel_of_pixels_and_of_numbers);
    tcase_add_test(tests, contests_that_agree_give_back_their_probabilities);
}
