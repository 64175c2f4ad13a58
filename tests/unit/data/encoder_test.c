#include "data/encoder.h"
#include "unit.h"

static char *colours[] = {"red", "blue", "green"}, *others[] = {"pink", "blue"};
static ml_column trained[] = {
    {"size", ML_COLUMN_NUMBER, .numbers = (double[]){2, 4, 6, NAN}},
    {"colour", ML_COLUMN_CATEGORY, .codes = (int32_t[]){0, 0, 0, 1}, colours, 3},
    {"y", ML_COLUMN_NUMBER, .numbers = (double[]){7, 3, 7, 3}},
};
static ml_column asked[] = {
    {"y", ML_COLUMN_NUMBER, .numbers = (double[]){7, 5, 3}},
    {"colour", ML_COLUMN_CATEGORY, .codes = (int32_t[]){1, 0, ML_MISSING_CODE}, others, 2},
    {"size", ML_COLUMN_NUMBER, .numbers = (double[]){10, 2, NAN}},
};

START_TEST(another_dataset_is_encoded_as_the_training_rows_were)
{
    ml_dataset training = {&test_alloc, 4, 3, trained, 2}, test = {&test_alloc, 3, 3, asked, 0};
    ml_schema schema = {.alloc = &test_alloc};
    ml_encoder encoder = {.alloc = &test_alloc};
    ml_match own, other;
    ck_assert_ok(ml_schema_learn(&schema, &training, ML_TASK_CLASSIFY, NULL));
    ck_assert_ok(ml_match_new(&own, &schema, &training, true, NULL));
    ck_assert_ok(ml_match_new(&other, &schema, &test, true, NULL));
    ck_assert_ok(ml_encoder_learn(&encoder, &own, ML_SCALE_MINMAX, false));
    ck_assert_uint_eq(encoder.width, 3); /* no training row is green */

    float matrix[9];
    static const float expected[] = {2, 0, 1, 0, 0, 0, 0.5F, 0.75F, 0.25F};
    ml_encode_rows_floats(&encoder, &other, NULL, 0, 3, matrix);
    ck_assert_mem_eq(matrix, expected, sizeof expected);
    ck_assert_double_eq(ml_match_target(&other, 0), 1);
    ck_assert_double_eq(ml_match_target(&other, 1), ML_UNSEEN);
    ck_assert_double_eq(ml_match_target(&other, 2), 0);

    ml_match_free(&own);
    ml_match_free(&other);
    ml_encoder_free(&encoder);
    ml_schema_free(&schema);
    ml_free(&test_alloc, trained[1].level_owners); /* the schema shared this column's levels */
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, another_dataset_is_encoded_as_the_training_rows_were);
}
