#include <math.h>

#include "csp/ac3.h"
#include "csp/repair.h"
#include "csp/search.h"
#include "unit.h"

enum { QUEENS = 6, SOLUTIONS = 4 };

/* Relation n is for queens that stand n + 1 columns apart. */
static ml_status do_not_attack(void *calls_left, uint32_t relation, const uint32_t *rows,
                               bool *holds)
{
    *holds = rows[0] + relation + 1 != rows[1] && rows[1] + relation + 1 != rows[0];
    return --*(int *)calls_left ? ML_OK : ML_IO;
}

/* The rows differ and add up, and the diagonals are tests. */
static ml_status state_queens(ml_csp_model *model)
{
    const double rows[QUEENS] = {1, 2, 3, 4, 5, 6};
    const uint32_t columns[QUEENS] = {0, 1, 2, 3, 4, 5};
    ML_TRY(ml_csp_add_domain(model, rows, QUEENS));
    for (int i = 0; i < QUEENS; i++)
        ML_TRY(ml_csp_add_variable(model, 0));
    ML_TRY(ml_csp_add_constraint(model, &(ml_csp_statement){ML_CSP_DIFFERENT, QUEENS, columns}));
    ML_TRY(ml_csp_add_constraint(model,
                                 &(ml_csp_statement){ML_CSP_SUM, QUEENS, columns, NULL, 21, 21}));
    for (uint32_t left = 0; left < QUEENS; left++) {
        for (uint32_t right = left + 1; right < QUEENS; right++) {
            ml_csp_statement test = {ML_CSP_TEST, 2, (const uint32_t[]){left, right},
                                     .relation = right - left - 1};
            ML_TRY(ml_csp_add_constraint(model, &test));
        }
    }
    return ml_csp_finish(model);
}

static ml_status count_queens(ml_csp_options options, size_t budget, int calls_left,
                              long failing_allocation, ml_csp_report *report)
{
    ml_alloc alloc = {.fail_in = failing_allocation};
    ml_csp_model model = {&alloc, {do_not_attack, &calls_left}};
    ml_csp_search *search = NULL;
    options.most_assignments = UINT64_MAX;
    ml_status status = state_queens(&model);
    if (status == ML_OK)
        status = ml_csp_search_new(&model, &options, &search);
    while (search && (status = ml_csp_search_step(search, budget, UINT64_MAX)) == ML_PAUSED)
        continue;
    if (search)
        *report = *ml_csp_search_report(search);
    ml_csp_search_free(search);
    ml_csp_model_free(&model);
    ck_assert_uint_eq(alloc.used, 0);
    return status;
}

START_TEST(the_size_of_a_step_changes_nothing)
{
    ml_csp_options options = {_i % 4, _i / 4 % 5, _i / 20};
    ml_csp_report slow = {0}, fast = {0};
    ck_assert_ok(count_queens(options, 1, -1, 0, &slow));
    ck_assert_ok(count_queens(options, 100000, -1, 0, &fast));
    ck_assert_uint_eq(slow.solutions, SOLUTIONS);
    ck_assert_uint_eq(slow.assignments, fast.assignments);
    ck_assert_uint_eq(slow.backtracks, fast.assignments);
}
END_TEST

START_TEST(a_failing_test_ends_the_search)
{
    ml_csp_report report;
    ck_assert_int_eq(count_queens((ml_csp_options){_i}, 5, 20, 0, &report), ML_IO);
}
END_TEST

START_TEST(a_failing_allocation_gives_no_wrong_count)
{
    ml_csp_report report = {0};
    ml_csp_options options = {ML_CSP_GLOBAL, ML_CSP_MRV_DEGREE, true};
    ml_status status = count_queens(options, 5, -1, _i, &report);
    ck_assert(status == ML_NO_MEMORY || (status == ML_OK && report.solutions == SOLUTIONS));
}
END_TEST

START_TEST(repair_and_ac3_go_on_after_each_pause)
{
    ml_alloc alloc = {0};
    int calls_left = -1;
    ml_csp_model model = {&alloc, {do_not_attack, &calls_left}};
    ml_csp_ac3 ac3 = {0};
    ml_csp_repair repair = {0};
    ml_csp_repair_options options = {100000, 0.1, NULL, ml_random_seeded(1, 0)};
    ck_assert_ok(state_queens(&model));
    ck_assert_ok(ml_csp_ac3_open(&ac3, &model, NULL));
    ck_assert_ok(ml_csp_repair_open(&repair, &model, &options));
    while (ml_csp_ac3_step(&ac3, 1) == ML_PAUSED || ml_csp_repair_step(&repair, 1) == ML_PAUSED)
        continue;
    ck_assert_uint_eq(ac3.revisions, 2 * QUEENS * (QUEENS - 1) + QUEENS);
    ck_assert_uint_eq(repair.conflicts, 0);
    ck_assert_uint_eq(repair.bits[0] + repair.bits[QUEENS - 1], QUEENS - 1);
    ml_csp_ac3_free(&ac3);
    ml_csp_repair_free(&repair);
    ml_csp_model_free(&model);
    ck_assert_uint_eq(alloc.used, 0);
}
END_TEST

START_TEST(a_model_refuses_what_is_there_twice_or_out_of_range)
{
    ml_alloc alloc = {0};
    ml_csp_model model = {&alloc};
    ck_assert_ok(ml_csp_add_domain(&model, (const double[]){2, 1}, 2));
    ck_assert_int_eq(ml_csp_add_domain(&model, (const double[]){NAN}, 1), ML_INVALID);
    ck_assert_int_eq(ml_csp_add_variable(&model, 1), ML_INVALID);
    ck_assert_int_eq(ml_csp_add_domain(&model, (const double[]){1, 2, 1}, 3), ML_INVALID);
    ck_assert_ok(ml_csp_add_variable(&model, 0));
    ck_assert_ok(ml_csp_add_variable(&model, 0));
    ck_assert_ok(ml_csp_add_constraint(
        &model, &(ml_csp_statement){ML_CSP_DIFFERENT, 2, (const uint32_t[]){1, 1}}));
    ck_assert_int_eq(ml_csp_finish(&model), ML_INVALID);
    ml_csp_model_free(&model);
    ck_assert_uint_eq(alloc.used, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_size_of_a_step_changes_nothing, 0, 40);
    tcase_add_loop_test(tests, a_failing_test_ends_the_search, 0, 4);
    tcase_add_loop_test(tests, a_failing_allocation_gives_no_wrong_count, 1, 50);
    tcase_add_test(tests, repair_and_ac3_go_on_after_each_pause);
    tcase_add_test(tests, a_model_refuses_what_is_there_twice_or_out_of_range);
}
