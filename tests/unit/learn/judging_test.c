#include "learn/ranking.h"
#include "learn/silhouette.h"
#include "unit.h"

enum { ROWS = 70, WIDTH = 3, CLUSTERS = 4 };

START_TEST(rows_that_tie_are_one_point_of_the_curves)
{
    static const double scores[] = {1, 3, 5, 3, 2};
    static const bool is_positive[] = {false, true, true, false, false};
    uint64_t room[2 * ML_COUNT(scores)];
    ml_scored points[ML_COUNT(scores)];
    ml_ranking ranking = ml_rank_scores(scores, is_positive, ML_COUNT(scores), room, points);
    ck_assert_uint_eq(ranking.count, 4);
    ck_assert_double_eq_tol(ranking.auc, 5.5 / 6, 1e-15);
    ck_assert_double_eq_tol(ranking.average_precision, (1 + 2.0 / 3) / 2, 1e-15);
}
END_TEST

static double plain_silhouette(const double *numbers, const uint32_t *labels, size_t row)
{
    double sums[CLUSTERS] = {0}, sizes[CLUSTERS] = {0}, nearest = INFINITY;
    for (size_t other = 0; other < ROWS; other++) {
        sums[labels[other]] += sqrt(
            ml_squared_distance(numbers + row * WIDTH, numbers + other * WIDTH, WIDTH, INFINITY));
        sizes[labels[other]] += other != row;
    }
    for (size_t cluster = 0; cluster < CLUSTERS; cluster++)
        if (cluster != labels[row])
            nearest = fmin(nearest, sums[cluster] / sizes[cluster]);
    double inside = sums[labels[row]] / sizes[labels[row]];
    return (nearest - inside) / fmax(nearest, inside);
}

START_TEST(silhouettes_are_those_of_a_plain_loop_on_any_threads)
{
    ml_random random = ml_random_seeded((uint64_t)_i, 0);
    double numbers[ROWS * WIDTH];
    uint32_t labels[ROWS];
    for (size_t i = 0; i < ML_COUNT(numbers); i++)
        numbers[i] = ml_random_normal(&random);
    for (size_t row = 0; row < ROWS; row++)
        labels[row] = (uint32_t)ml_random_below(&random, CLUSTERS);
    ml_pool *pool;
    ml_silhouettes *silhouettes;
    ck_assert_ok(ml_pool_new(&test_alloc, _i, &pool));
    ck_assert_ok(ml_silhouettes_new(&test_alloc, &(ml_points){ROWS, WIDTH, numbers}, labels, ROWS,
                                    random, pool, &silhouettes));
    while (ml_silhouettes_step(silhouettes, 1) == ML_PAUSED)
        continue;
    for (size_t row = 0; row < ROWS; row++) {
        double value;
        ck_assert(ml_silhouette_of(silhouettes, row, &value));
        ck_assert_double_eq_tol(value, plain_silhouette(numbers, labels, row), 1e-12);
    }
    ml_silhouettes_free(silhouettes);
    ml_pool_free(pool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rows_that_tie_are_one_point_of_the_curves);
    tcase_add_loop_test(tests, silhouettes_are_those_of_a_plain_loop_on_any_threads, 1, 4);
}
