#include "search/grid.h"
#include "search/search.h"
#include "unit.h"

enum { SIDE = 5, SHORTEST = 12 };

/* From the top left to the bottom left, round a wall. */
static const uint8_t TERRAIN[SIDE * SIDE] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0,
                                             0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
static const uint8_t CORNERS[2][3] = {{ML_CODE_SHORT_LIST + 2, 1, 1},
                                      {ML_CODE_SHORT_LIST + 2, 1, SIDE}};

static ml_status count_state(void *count, ml_state state)
{
    *(int *)count += state.size == 3;
    return ML_OK;
}

static ml_status skip_action(void *count, ml_state action)
{
    (void)count;
    (void)action;
    return ML_OK;
}

static const struct {
    const char *name;
    bool informed, shortest;
} SEARCHES[] = {{"bfs", false, true},
                {"dfs"},
                {"ids", false, true},
                {"ucs", false, true},
                {"greedy", true},
                {"astar", true, true},
                {"idastar", true, true},
                {"beam", true, true},
                {"bidirectional", false, true}};

static ml_search_report cross(int which, size_t budget, bool as_data)
{
    ml_grid grid;
    ck_assert_ok(
        ml_grid_init(&grid, &test_alloc, &(ml_grid_shape){SIDE, SIDE, .costs = {0, 1}}, TERRAIN));
    ml_state start = {CORNERS[0], 3}, goal = {CORNERS[1], 3};
    ml_network_provider ahead = {&test_alloc, ml_grid_network(&grid, &goal, false)};
    ml_network_provider behind = {&test_alloc, ml_grid_network(&grid, NULL, true)};
    ml_rules forward = {&ml_network_ops, &ahead}, backward = {&ml_network_ops, &behind};
    bool informed = SEARCHES[which].informed;
    ml_search_problem problem = {{&forward, start, as_data ? &ahead.network : NULL},
                                 {&backward, goal, as_data ? &behind.network : NULL},
                                 true,
                                 true,
                                 informed};
    ml_search_options options = ml_search_defaults(ml_search_find(SEARCHES[which].name));
    ml_search *search;
    ck_assert_ok(ml_search_new(&problem, &options, &test_alloc, &search));
    for (uint64_t allowed = budget; ml_search_step(search, budget) == ML_PAUSED; allowed += budget)
        ck_assert_uint_eq(ml_search_report_of(search)->expanded, allowed);
    ml_search_report report = *ml_search_report_of(search);
    ck_assert_int_eq(report.outcome, ML_SEARCH_SOLVED);

    int states = 0;
    double cost;
    ml_state missed;
    ck_assert_ok(ml_search_read_plan(search, &(ml_plan_reader){count_state, skip_action, &states},
                                     &cost, &missed));
    ck_assert_double_eq(cost, states - 1);
    if (SEARCHES[which].shortest)
        ck_assert_double_eq(cost, SHORTEST);

    ml_search_free(search);
    ml_network_provider_free(&ahead);
    ml_network_provider_free(&behind);
    ml_grid_free(&grid, &test_alloc);
    return report;
}

START_TEST(neither_the_budget_nor_the_short_cut_for_data_changes_a_search)
{
    ml_search_report whole = cross(_i, 1 << 20, false);
    for (size_t budget = 1; budget <= 3; budget++) {
        ml_search_report sliced = cross(_i, budget, true);
        ck_assert_uint_eq(sliced.expanded, whole.expanded);
        ck_assert_uint_eq(sliced.generated, whole.generated);
        ck_assert_uint_eq(sliced.duplicates, whole.duplicates);
        ck_assert_uint_eq(sliced.max_frontier, whole.max_frontier);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, neither_the_budget_nor_the_short_cut_for_data_changes_a_search, 0,
                        ML_COUNT(SEARCHES));
}
