#include <sys/wait.h>
#include <unistd.h>

#include "core/pool.h"
#include "unit.h"

enum { TASKS = 37, ROUNDS = 2000 };

static void count_visit(void *visits, size_t task, int worker)
{
    ((int *)visits)[task] += worker >= 0 && worker < 4;
}

static bool runs_each_task_once_a_round(ml_pool *pool)
{
    int visits[TASKS] = {0};
    for (int round = 0; round < ROUNDS; round++)
        ml_pool_run(pool, TASKS, count_visit, visits);
    for (int task = 0; task < TASKS; task++)
        if (visits[task] != ROUNDS)
            return false;
    return true;
}

START_TEST(every_task_runs_once)
{
    ml_pool *pool;
    ck_assert_ok(ml_pool_new(&test_alloc, _i, &pool));
    ck_assert(runs_each_task_once_a_round(pool));
    ml_pool_free(pool);
}
END_TEST

START_TEST(a_forked_child_can_use_the_pool)
{
    ml_pool *pool;
    ck_assert_ok(ml_pool_new(&test_alloc, 2, &pool));
    ck_assert(runs_each_task_once_a_round(pool));
    pid_t child = fork();
    if (child == 0)
        _exit(!runs_each_task_once_a_round(pool));
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ml_pool_free(pool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_task_runs_once, 1, 5);
#ifndef ML_THREAD_SANITIZER /* it cannot follow threads that start after a fork */
    tcase_add_test(tests, a_forked_child_can_use_the_pool);
#endif
}
