#include <string.h>

#include "core/sort.h"
#include "tree/forest.h"
#include "tree/predict.h"
#include "tree/ranks.h"
#include "tree/train.h"
#include "unit.h"

enum { ROWS = 3000, COLUMNS = 4, CLASSES = 3, LEVELS = 5 };

static double numbers[COLUMNS - 1][ROWS];
static int32_t codes[ROWS], labels[ROWS];
static const uint32_t levels[COLUMNS] = {0, 0, 0, LEVELS};
static const ml_tree_shape shape = {COLUMNS, levels, CLASSES};
static const ml_tree_column columns[COLUMNS] = {
    {numbers[0]}, {numbers[1]}, {numbers[2]}, {.codes = codes}};
static const ml_tree_examples examples = {ROWS, columns, labels};

/* Columns of many values, of few, and with missing values, and labels that partly follow them. */
static void draw_examples(void)
{
    ml_random random = ml_random_seeded(1, 0);
    for (size_t row = 0; row < ROWS; row++) {
        numbers[0][row] = ml_random_normal(&random);
        numbers[1][row] = (double)ml_random_below(&random, 9);
        numbers[2][row] = row % 7 ? ml_random_unit(&random) : NAN;
        codes[row] = (int32_t)ml_random_below(&random, LEVELS + 1) - 1;
        labels[row] = row % 5 ? (numbers[0][row] > 0) + (codes[row] == 2 || numbers[2][row] > 0.7)
                              : (int32_t)ml_random_below(&random, CLASSES);
    }
}

static void train(ml_forest *forest, ml_tree_settings settings, size_t trees, int threads,
                  size_t budget)
{
    ml_pool *pool;
    ml_training *training;
    ck_assert_ok(ml_pool_new(&test_alloc, threads, &pool));
    ck_assert_ok(
        ml_forest_init(forest, &test_alloc, &shape, trees, settings.method != ML_TREE_CART));
    ck_assert_ok(ml_training_new(forest, &examples, &settings, pool, NULL, &training));
    ml_status status;
    while ((status = ml_training_step(training, budget)) == ML_PAUSED)
        ;
    ck_assert_ok(status);
    ml_training_free(training);
    ml_pool_free(pool);
}

static ml_buffer bytes_of(ml_forest *forest)
{
    ml_buffer bytes = {&test_alloc};
    for (size_t i = 0; i < forest->count; i++)
        ck_assert_ok(ml_tree_write(&forest->trees[i], false, &bytes));
    ml_forest_free(forest);
    return bytes;
}

static const ml_tree_settings SETTINGS[] = {
    {ML_TREE_ID3, ML_TREE_ENTROPY, .depth = 8, .min_leaf = 1, .significance = 0.05},
    {ML_TREE_C45, ML_TREE_ENTROPY, SIZE_MAX, .min_leaf = 2, .confidence = 0.25, .raising = true},
    {ML_TREE_CART, ML_TREE_GINI, SIZE_MAX, .min_leaf = 1, .alpha = 1e-4},
    {ML_TREE_CART, ML_TREE_GINI, SIZE_MAX, .min_leaf = 1, .features = 2, .bootstrap = true},
};

START_TEST(threads_and_budgets_change_nothing)
{
    draw_examples();
    ml_forest forest;
    size_t trees = SETTINGS[_i].bootstrap ? 5 : 1;
    train(&forest, SETTINGS[_i], trees, 1, 10000);
    ck_assert_uint_gt(forest.trees[0].leaves, 3);
    ml_buffer alone = bytes_of(&forest);
    train(&forest, SETTINGS[_i], trees, 3, 1);
    ml_buffer shared = bytes_of(&forest);
    ck_assert_uint_eq(alone.size, shared.size);
    ck_assert(memcmp(alone.bytes, shared.bytes, alone.size) == 0);
    ml_buffer_free(&alone);
    ml_buffer_free(&shared);
}
END_TEST

START_TEST(sorting_is_stable_at_every_size)
{
    static uint64_t items[2 * ROWS];
    static const uint32_t largest[] = {0, 1, 255, 70000, 1 << 25, UINT32_MAX};
    ml_random random = ml_random_seeded(2, 0);
    for (size_t count = 0; count < ROWS; count += 1 + count / 8) {
        uint64_t balance = 0;
        for (uint32_t i = 0; i < count; i++)
            balance += items[i] =
                ml_keyed((uint32_t)ml_random_below(&random, largest[_i] + 1ULL), i);
        const uint64_t *sorted = ml_sort_keyed(items, items + count, count, largest[_i]);
        bool ascending = true;
        for (size_t i = 0; i < count; i++) {
            ascending &= i == 0 || sorted[i - 1] < sorted[i];
            balance -= sorted[i];
        }
        ck_assert(ascending && balance == 0);
    }
}
END_TEST

START_TEST(ranks_tell_neighbouring_numbers_apart)
{
    const double values[] = {1 + 0x1p-52, -0.0, NAN, 1, 0.0, -1 - 0x1p-52, -1, 1.7e308, 1e308};
    const uint8_t expected[] = {4, 2, 7, 3, 2, 0, 1, 6, 5};
    const int32_t none[ML_COUNT(values)] = {0};
    ml_tree_examples some = {ML_COUNT(values), &(ml_tree_column){values}, none};
    ml_ranks ranks = {0};
    ck_assert_ok(ml_ranks_make(&test_alloc, &some, 0, &ranks));
    ck_assert_mem_eq(ranks.narrow, expected, sizeof expected);
    for (uint32_t rank = 0; rank + 1 < ranks.distinct; rank++) {
        double threshold = ml_ranks_threshold(&ranks, rank, rank + 1, true);
        ck_assert(ranks.values[rank] <= threshold && threshold < ranks.values[rank + 1]);
    }
    ml_ranks_free(&test_alloc, &ranks);
}
END_TEST

static void check_predictions(const ml_tree *tree)
{
    enum { SOME = 50 };
    double predictions[SOME];
    ml_tree_examples some = {SOME, columns};
    ml_prediction prediction = {tree, 1, &some, .predictions = predictions};
    ck_assert_ok(ml_prediction_step(&prediction, &(int64_t){INT64_MAX}));
    bool all_classes = true;
    for (size_t row = 0; row < SOME; row++)
        all_classes &= predictions[row] >= 0 && predictions[row] < CLASSES;
    ck_assert(all_classes);
    ml_prediction_free(&prediction, &test_alloc);
}

START_TEST(damaged_bytes_are_refused_or_safe)
{
    draw_examples();
    ml_forest forest;
    ml_tree_settings settings = SETTINGS[_i];
    settings.depth = 3;
    train(&forest, settings, 1, 1, 10000);
    ml_buffer bytes = bytes_of(&forest);
    size_t refused = 0;
    for (size_t at = 0; at < bytes.size; at++) {
        ml_tree tree = {&test_alloc, &shape, true};
        ck_assert_int_eq(ml_tree_read(&tree, bytes.bytes, at, false, NULL), ML_INVALID);
        ml_tree_free(&tree);
        for (int bit = 0; bit < 8; bit += 7) {
            bytes.bytes[at] ^= 1 << bit;
            if (ml_tree_read(&tree, bytes.bytes, bytes.size, false, NULL) == ML_OK)
                check_predictions(&tree);
            else
                refused++;
            ml_tree_free(&tree);
            bytes.bytes[at] ^= 1 << bit;
        }
    }
    ck_assert_uint_gt(refused, 0);
    ml_buffer_free(&bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_and_budgets_change_nothing, 0, ML_COUNT(SETTINGS));
    tcase_add_loop_test(tests, sorting_is_stable_at_every_size, 0, 6);
    tcase_add_test(tests, ranks_tell_neighbouring_numbers_apart);
    tcase_add_loop_test(tests, damaged_bytes_are_refused_or_safe, 1, 3);
}
