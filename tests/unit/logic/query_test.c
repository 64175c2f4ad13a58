#include "logic/logic.h"
#include "unit.h"

static const char CLAUSES[] = "pick(X, [X|T], T). pick(X, [H|T], [H|R]) :- pick(X, T, R).\n"
                              "order([], []). order(L, [X|P]) :- pick(X, L, R), order(R, P).\n"
                              "waste(0) :- !. waste(N) :- M is N - 1, waste(M).";

/* The answers, or -1 after a failure. */
static int count(ml_kb *kb, const char *text, size_t size, ml_query_reading reading, size_t budget)
{
    ml_query *query;
    ml_query_options options = {reading, .memory = 1 << 17, .loop_check = true};
    ml_status status = ml_query_new(kb, text, size, options, &query);
    int answers = 0;
    for (bool found = true; status == ML_PAUSED || (status == ML_OK && found);) {
        status = ml_query_step(query, budget, NULL, &found);
        answers += status == ML_OK && found;
    }
    ml_query_free(query);
    return status == ML_OK ? answers : -1;
}

START_TEST(pauses_and_collections_lose_no_answer)
{
    static const char goal[] = "order([a, b, c, d], P), waste(3000), order(P, [d|_]), waste(500)";
    ml_kb *kb;
    ck_assert_ok(ml_kb_new(&test_alloc, &kb));
    ck_assert_int_eq(count(kb, CLAUSES, sizeof CLAUSES - 1, ML_READ_CLAUSES, 1), 1);
    ck_assert_int_eq(count(kb, goal, sizeof goal - 1, ML_READ_GOAL, (size_t)1 << 4 * _i), 24 * 6);
    ml_kb_free(kb);
}
END_TEST

START_TEST(damaged_text_is_read_or_refused)
{
    ml_random random = ml_random_seeded(1, 0);
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
        char text[sizeof CLAUSES];
        memcpy(text, CLAUSES, sizeof text);
        text[ml_random_below(&random, sizeof text)] = (char)ml_random_bits(&random);
        ml_kb *kb;
        ck_assert_ok(ml_kb_new(&test_alloc, &kb));
        refused += count(kb, text, sizeof text - 1, ML_READ_CLAUSES, 100) < 0;
        ml_kb_free(kb);
    }
    ck_assert(refused > 0 && refused < 1000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, pauses_and_collections_lose_no_answer, 0, 3);
    tcase_add_test(tests, damaged_text_is_read_or_refused);
}
