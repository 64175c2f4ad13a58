#include <math.h>

#include "rl/learner.h"
#include "rl/planner.h"
#include "unit.h"

/* A corridor. In each cell one can stay for nothing or go on, and the last step pays 1. */
enum { CELLS = 5, STAY = 0, GO = 1 };

static ml_state encoded(const uint8_t *byte)
{
    return (ml_state){byte, 1, 0};
}

static ml_status start(void *world, uint32_t *state)
{
    return ml_world_state(world, encoded(&(uint8_t){0}), state);
}

/* States are met in their order, so a state's number is its cell. */
static ml_status actions(void *world, uint32_t state)
{
    for (uint8_t action = STAY; state < CELLS - 1 && action <= GO; action++)
        ML_TRY(ml_world_add_choice(world, encoded(&action)));
    return ML_OK;
}

static ml_status step(void *world, uint32_t state, size_t choice, ml_outcome *out)
{
    uint8_t cell = (uint8_t)(state + ((ml_world *)world)->choices[choice].action);
    out->reward = cell == CELLS - 1;
    return ml_world_state(world, encoded(&cell), &out->next);
}

static void open_corridor(ml_world *world, double discount)
{
    uint32_t first;
    *world = (ml_world){{start, actions, NULL, step, world}, discount, 0, CELLS};
    ml_world_open(world, &test_alloc);
    ck_assert_ok(start(world, &first));
}

static void check_and_close(ml_world *world)
{
    for (int cell = 0; cell < CELLS - 1; cell++) {
        ck_assert_uint_eq(world->places[cell].policy, GO);
        ck_assert_double_eq_tol(world->places[cell].value, pow(world->discount, CELLS - 2 - cell),
                                1e-9);
    }
    ml_world_close(world);
}

START_TEST(plans_go_on_with_or_without_a_discount)
{
    ml_world world;
    open_corridor(&world, _i / 2 ? 1 : 0.5);
    ml_planner planner = {&world, {_i % 2, 1e-12, 1000, 3}};
    ml_status status;
    while ((status = ml_planner_step(&planner, 1)) == ML_PAUSED)
        continue;
    ck_assert_ok(status);
    ml_planner_finish(&planner);
    ck_assert(planner.converged);
    ml_planner_close(&planner);
    check_and_close(&world);
}
END_TEST

START_TEST(q_learning_reaches_the_true_values)
{
    ml_world world;
    open_corridor(&world, 0.5);
    ml_practice practice = {&world, {50, 100, {1, 1}, {1, 1}}};
    ml_td_learner learner = {&practice};
    ck_assert_int_eq(ml_td_step(&learner, 3), ML_PAUSED);
    ck_assert_ok(ml_td_step(&learner, SIZE_MAX));
    ck_assert_ok(ml_td_finish(&learner));
    ck_assert_uint_eq(practice.history_count, 50);
    ml_td_close(&learner);
    ml_practice_close(&practice);
    check_and_close(&world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, plans_go_on_with_or_without_a_discount, 0, 4);
    tcase_add_test(tests, q_learning_reaches_the_true_values);
}
