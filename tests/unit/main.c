#include "unit.h"

enum { SECONDS_FOR_A_TEST = 120 };

ml_alloc test_alloc;

static void reset_allocator(void)
{
    test_alloc = (ml_alloc){0};
}

static void expect_all_freed(void)
{
    ck_assert_uint_eq(test_alloc.used, 0);
}

int main(int count, char **words)
{
    Suite *suite = suite_create(count ? words[0] : "");
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, SECONDS_FOR_A_TEST);
    tcase_add_checked_fixture(tests, reset_allocator, expect_all_freed);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
