#include <math.h>
#include <string.h>

#include "learn/bayes.h"
#include "learn/kmeans.h"
#include "learn/linear.h"
#include "learn/neighbours.h"
#include "learn/solver.h"
#include "unit.h"

enum { ROWS = 120, WIDTH = 37 };

static void check_solution(const double columns[12], double ridge, size_t rank,
                           const double expected[3])
{
    ml_solver solver;
    ck_assert_ok(ml_solver_init(&test_alloc, &solver, 3, ridge));
    memcpy(solver.columns, columns, 12 * sizeof *columns);
    solver.noise = 1e-24;
    while (!ml_solver_step(&solver))
        continue;
    ck_assert_uint_eq(solver.rank, rank);
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq_tol(solver.weights[i], expected[i], 1e-12);
    ml_solver_free(&test_alloc, &solver);
}

START_TEST(the_solver_gives_the_shortest_of_the_best_fits)
{
    check_solution((double[]){2, 0, 1, 1, 3, 0, 0, 1, 4, 4, 9, 13}, 0, 3, (double[]){1, 2, 3});
    /* x + 2z = 5, and y is the mean of 1 and 3. */
    static const double deficient[] = {1, 0, 0, 0, 1, 1, 2, 0, 0, 5, 1, 3};
    check_solution(deficient, 0, 2, (double[]){1, 2, 2});
    check_solution(deficient, 5, 2, (double[]){0.5, 4.0 / 7, 1});
    check_solution((double[12]){[9] = 1}, 0, 0, (double[3]){0});
}
END_TEST

START_TEST(the_closed_form_and_descent_find_the_same_parabola)
{
    ml_column columns[] = {{"x", ML_COLUMN_NUMBER, .numbers = (double[]){0, 1, 2}},
                           {"y", ML_COLUMN_NUMBER, .numbers = (double[]){0, 4, 9}}};
    ml_dataset data = {&test_alloc, 3, 2, columns, 1};
    ml_schema schema = {.alloc = &test_alloc};
    ml_encoder encoder = {.alloc = &test_alloc};
    ml_match match;
    ck_assert_ok(ml_schema_learn(&schema, &data, ML_TASK_REGRESS, NULL));
    ck_assert_ok(ml_match_new(&match, &schema, &data, true, NULL));
    ck_assert_ok(ml_encoder_learn(&encoder, &match, ML_SCALE_NONE, true));
    static const ml_term terms[] = {{0, 0}, {0, 0}, {1, 0}};
    for (size_t epochs = 0; epochs <= 100000; epochs += 100000) {
        ml_linear *linear;
        ml_linear_settings settings = {terms, 3, .epochs = epochs};
        ck_assert_ok(ml_linear_new(&test_alloc, &encoder, &match, settings, &linear));
        while (ml_linear_step(linear, 1) == ML_PAUSED)
            continue;
        const ml_linear_fit *fit = ml_linear_result(linear);
        ck_assert(fit->converged && fit->rank == 3);
        ck_assert_double_eq_tol(fit->weights[1], 3.5, 1e-6);
        ck_assert_double_eq_tol(fit->weights[2], 0.5, 1e-6);
        ml_linear_free(linear);
    }
    ml_match_free(&match);
    ml_encoder_free(&encoder);
    ml_schema_free(&schema);
    for (size_t i = 0; i < 2; i++)
        ml_free(&test_alloc, columns[i].level_owners); /* made when the schema shared the levels */
}
END_TEST

START_TEST(bayes_adds_one_to_each_count_and_skips_missing_values)
{
    static char *colours[] = {"red", "blue"}, *answers[] = {"yes", "no"};
    ml_column columns[] = {
        {"colour", ML_COLUMN_CATEGORY, .codes = (int32_t[]){0, 0, 0, 1}, colours, 2},
        {"y", ML_COLUMN_CATEGORY, .codes = (int32_t[]){0, 0, 0, 1}, answers, 2}};
    ml_dataset data = {&test_alloc, 4, 2, columns, 1};
    ml_schema schema = {.alloc = &test_alloc};
    ml_match match;
    ck_assert_ok(ml_schema_learn(&schema, &data, ML_TASK_CLASSIFY, NULL));
    ck_assert_ok(ml_match_new(&match, &schema, &data, true, NULL));
    double table[6] = {0}, scratch[2], shares[2];
    ml_bayes_learn(&match, NULL, 0, 1, 1, table, scratch);
    ml_bayes_learn(&match, NULL, 1, 0, 1, table, scratch);
    /* Blue: 3/4 × 1/5 against 1/4 × 2/3. */
    ck_assert_uint_eq(ml_bayes_answer(&schema, table, 3, (double[]){1}, shares), 1);
    ck_assert_double_eq_tol(shares[0], 9.0 / 19, 1e-12);
    ck_assert_uint_eq(ml_bayes_answer(&schema, table, 3, (double[]){NAN}, shares), 0);
    ck_assert_double_eq_tol(shares[0], 0.75, 1e-12);
    ml_match_free(&match);
    ml_schema_free(&schema);
    for (size_t i = 0; i < 2; i++)
        ml_free(&test_alloc, columns[i].level_owners); /* made when the schema shared the levels */
}
END_TEST

/* Small whole numbers, so that distances are exact and often tie. */
static ml_points drawn_points(double *numbers, size_t width, ml_random *random)
{
    for (size_t i = 0; i < ROWS * width; i++)
        numbers[i] = (double)ml_random_below(random, 6);
    return (ml_points){ROWS, width, .numbers = numbers};
}

static double squared_gap(const double *a, const double *b, size_t width)
{
    double total = 0;
    for (size_t i = 0; i < width; i++)
        total += (a[i] - b[i]) * (a[i] - b[i]);
    return total;
}

START_TEST(the_neighbours_are_those_of_a_full_scan)
{
    enum { K = 7 };
    size_t width = (size_t)_i;
    ml_random random = ml_random_seeded(width, 0);
    double numbers[ROWS * WIDTH], in_order[ROWS * WIDTH], scratch[WIDTH];
    ml_points points = drawn_points(numbers, width, &random);
    ml_sorted_row sorted[ROWS] = {0};
    ml_neighbours model = {{ROWS, width, .numbers = in_order}, sorted, .k = K};
    model.axis = ml_neighbours_sort(&points, 0, sorted, scratch);
    for (size_t i = 0; i < ROWS; i++)
        memcpy(in_order + i * width, numbers + sorted[i].row * width, width * sizeof(double));
    const double *query = numbers + ml_random_below(&random, ROWS) * width;
    ml_neighbour found[K];
    ml_neighbours_find(&model, query, found, scratch);
    for (size_t place = 0; place < K; place++) {
        size_t ahead = 0, own = found[place].is->row;
        double its = squared_gap(query, numbers + own * width, width);
        for (size_t row = 0; row < ROWS; row++) {
            double other = squared_gap(query, numbers + row * width, width);
            ahead += other < its || (other == its && row < own);
        }
        ck_assert_uint_eq(ahead, place);
    }
}
END_TEST

START_TEST(kmeans_ends_with_each_row_at_its_nearest_mean)
{
    enum { K = 5 };
    size_t width = (size_t)_i;
    ml_kmeans_settings settings = {K, 300, true, .random = ml_random_seeded(width, 0)};
    double numbers[ROWS * WIDTH], sums[K * WIDTH] = {0}, counts[K] = {0}, inertia = 0;
    ml_points points = drawn_points(numbers, width, &settings.random);
    ml_kmeans *kmeans;
    ck_assert_ok(ml_kmeans_new(&test_alloc, &points, settings, NULL, &kmeans));
    while (ml_kmeans_step(kmeans, 1) == ML_PAUSED)
        continue;
    ml_clusters clusters = ml_kmeans_result(kmeans);
    ck_assert(clusters.converged);
    for (size_t row = 0; row < ROWS; row++) {
        const double *point = numbers + row * width;
        size_t label = clusters.labels[row];
        double own = squared_gap(point, clusters.centres + label * width, width);
        for (size_t centre = 0; centre < K; centre++)
            ck_assert(own <= squared_gap(point, clusters.centres + centre * width, width) + 1e-9);
        ml_add_scaled(sums + label * width, point, 1, width);
        counts[label]++;
        inertia += own;
    }
    for (size_t i = 0; i < K * width; i++)
        ck_assert_double_eq_tol(clusters.centres[i], sums[i] / counts[i / width], 1e-9);
    ck_assert_double_eq_tol(clusters.inertia, inertia, 1e-6);
    ml_kmeans_free(kmeans);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_solver_gives_the_shortest_of_the_best_fits);
    tcase_add_test(tests, the_closed_form_and_descent_find_the_same_parabola);
    tcase_add_test(tests, bayes_adds_one_to_each_count_and_skips_missing_values);
    tcase_add_loop_test(tests, the_neighbours_are_those_of_a_full_scan, 1, WIDTH + 1);
    tcase_add_loop_test(tests, kmeans_ends_with_each_row_at_its_nearest_mean, 1, WIDTH + 1);
}
