#include "tree/boost.h"

#include "tree/adaboost.h"
#include "unit.h"

enum { ROWS = 9000, FEW_ROWS = 60, COLUMNS = 3, CLASSES = 3, LEVELS = 5, ROUNDS = 3 };

static double numbers[COLUMNS - 1][ROWS];
static int32_t codes[ROWS], labels[ROWS];
static const uint32_t levels[COLUMNS] = {0, 0, LEVELS};
static const ml_tree_shape for_numbers = {COLUMNS, levels},
                           for_classes = {COLUMNS, levels, CLASSES};
static const ml_tree_column columns[COLUMNS] = {{numbers[0]}, {numbers[1]}, {.codes = codes}};

/* A column of many values, one that is mostly 0 or missing, and a category. */
static void draw_examples(void)
{
    ml_random random = ml_random_seeded(1, 0);
    for (size_t row = 0; row < ROWS; row++) {
        numbers[0][row] = ml_random_normal(&random);
        numbers[1][row] = row % 7 == 0 ? NAN : fmax(0, ml_random_normal(&random) - 1);
        codes[row] = (int32_t)ml_random_below(&random, LEVELS + 1) - 1;
        labels[row] = row % 5 ? (numbers[0][row] > 0) + (codes[row] == 2 || numbers[1][row] > 0.2)
                              : (int32_t)(row % CLASSES);
    }
}

static bool note_round(void *user, const ml_round *round)
{
    *(ml_round *)user = *round;
    return false;
}

static ml_status boost(ml_forest *forest, size_t rows, ml_pool *pool, size_t budget, ml_round *last)
{
    ML_TRY(ml_forest_init(forest, &test_alloc, &for_numbers, (size_t)ROUNDS * CLASSES, false));
    ml_boost self = {
        .forest = forest,
        .examples = {rows, columns, labels},
        .validation = {rows, columns, labels},
        .classes = CLASSES,
        .settings = {.depth = 4, .min_leaf = 2, .rate = 0.3, .penalty = 1, .features = 2},
        .most_bins = ML_MOST_BINS,
        .sample = 0.8,
        .pool = pool,
        .listener = {last, note_round},
    };
    ml_status status;
    while ((status = ml_boost_step(&self, budget)) == ML_PAUSED)
        ;
    ml_boost_free(&self, &test_alloc);
    return status;
}

static ml_status adaboost(ml_forest *forest, size_t rows, ml_pool *pool, size_t budget,
                          ml_round *last)
{
    ML_TRY(ml_forest_init(forest, &test_alloc, &for_classes, ROUNDS, false));
    ml_adaboost self = {
        .forest = forest,
        .examples = {rows, columns, labels},
        .classes = CLASSES,
        .settings = {ML_TREE_CART, ML_TREE_GINI, .depth = 2, .min_leaf = 1},
        .rate = 1,
        .pool = pool,
        .listener = {last, note_round},
    };
    ml_status status;
    while ((status = ml_adaboost_step(&self, budget)) == ML_PAUSED)
        ;
    ml_adaboost_free(&self, &test_alloc);
    return status;
}

static ml_status (*const LEARNERS[])(ml_forest *, size_t, ml_pool *, size_t,
                                     ml_round *) = {boost, adaboost};

static ml_buffer trained_bytes(int learner, int threads, size_t budget)
{
    ml_pool *pool;
    ml_forest forest = {0};
    ml_round last;
    ml_buffer bytes = {&test_alloc};
    ck_assert_ok(ml_pool_new(&test_alloc, threads, &pool));
    ck_assert_ok(LEARNERS[learner](&forest, ROWS, pool, budget, &last));
    ck_assert_uint_eq(last.number, ROUNDS);
    /* The validation rows are the training rows, sent down the finished trees. */
    ck_assert_double_eq_tol(last.loss, last.validation_loss, 1e-9);
    for (size_t i = 0; i < forest.count; i++)
        ck_assert_ok(ml_tree_write(&forest.trees[i], false, &bytes));
    ml_forest_free(&forest);
    ml_pool_free(pool);
    return bytes;
}

START_TEST(threads_and_budgets_change_nothing)
{
    draw_examples();
    ml_buffer one = trained_bytes(_i, 1, 1), many = trained_bytes(_i, 3, 1000);
    ck_assert_uint_eq(one.size, many.size);
    ck_assert_mem_eq(one.bytes, many.bytes, one.size);
    ml_buffer_free(&one);
    ml_buffer_free(&many);
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    draw_examples();
    ml_status status = ML_NO_MEMORY;
    for (long failing = 1; status != ML_OK; failing++) {
        ml_forest forest = {0};
        ml_round last;
        test_alloc.fail_in = failing;
        status = LEARNERS[_i](&forest, FEW_ROWS, NULL, 1, &last);
        ck_assert_int_eq(status, test_alloc.fail_in > 0 ? ML_OK : ML_NO_MEMORY);
        ml_forest_free(&forest);
        ck_assert_uint_eq(test_alloc.used, 0);
    }
    test_alloc.fail_in = 0;
}
END_TEST

START_TEST(bins_are_even_and_keep_the_order)
{
    enum { MOST = 16 };
    draw_examples();
    ml_bins bins = {&test_alloc, &for_numbers, &(ml_tree_examples){ROWS, columns, labels}, MOST};
    int64_t work = INT64_MAX;
    ck_assert_ok(ml_bins_step(&bins, &work));
    const ml_binned_column *column = &bins.columns[_i];
    size_t sizes[MOST + 1] = {0};
    ck_assert_uint_eq(column->count, MOST);
    for (size_t row = 0; row < ROWS; row++) {
        double value = numbers[_i][row];
        size_t bin = column->of_row[row];
        sizes[bin]++;
        ck_assert(bin == MOST ? isnan(value)
                              : column->least[bin] <= value && value <= column->most[bin]);
    }
    /* The zeros of the second column have the first bin, and the rest share the others. */
    double even = (double)(ROWS - sizes[0] - sizes[MOST]) / (MOST - 1);
    for (size_t bin = 1; bin < MOST; bin++) {
        ck_assert_double_lt(column->most[bin - 1], column->least[bin]);
        ck_assert_double_eq_tol((double)sizes[bin], even, 2);
    }
    ml_bins_free(&bins);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_and_budgets_change_nothing, 0, ML_COUNT(LEARNERS));
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, ML_COUNT(LEARNERS));
    tcase_add_loop_test(tests, bins_are_even_and_keep_the_order, 0, 2);
}
