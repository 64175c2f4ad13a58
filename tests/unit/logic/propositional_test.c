#include "logic/propositional/cdcl.h"
#include "logic/propositional/inference.h"
#include "logic/propositional/reading.h"
#include "unit.h"

static const ml_inference_method *const METHODS[] = {
    &ml_by_table, &ml_by_dpll, &ml_by_resolution, &ml_by_forward_chaining, &ml_by_backward_chaining,
};
static const ml_inference_settings SETTINGS = {.units = true, .pure = true, .cap = UINT64_MAX};

#define RULES "P => Q \n L & M => P \n B & L => M \n A & P => L \n A & B => L \n ~Q \n A \n"
static const char WITH_MODEL[] = RULES, WITHOUT_MODEL[] = RULES "B";
/* Of seven symbols, an odd number and an even number are true. */
static const char PARITY[] = "A <=> B <=> C <=> D <=> E <=> F <=> G \n"
                             "~(G <=> F <=> E <=> D <=> C <=> B <=> A)";

typedef struct {
    ml_sentences sentences;
    ml_clauses clauses;
} problem;

static ml_status read_problem(problem *self, const char *text)
{
    size_t offset;
    *self = (problem){ml_sentences_empty(&test_alloc), {.alloc = &test_alloc}};
    ML_TRY(ml_sentences_parse(&self->sentences, text, strlen(text), NULL, &offset));
    return ml_clauses_convert(&self->sentences, ML_BY_DEFINITION, &self->clauses);
}

static void free_problem(problem *self)
{
    ml_sentences_free(&self->sentences);
    ml_clauses_free(&self->clauses);
}

typedef struct {
    ml_status status;
    bool satisfiable;
    uint64_t count, pauses;
} outcome;

static outcome decide(const ml_inference_method *method, const char *text, size_t budget)
{
    problem given;
    ml_inference *inference = NULL;
    outcome result = {read_problem(&given, text)};
    if (result.status == ML_OK)
        result.status =
            ml_inference_new(method, &given.sentences, &given.clauses, SETTINGS, &inference);
    if (result.status == ML_OK) {
        while ((result.status = ml_inference_step(inference, budget)) == ML_PAUSED)
            result.pauses++;
        result.satisfiable = inference->satisfiable;
        result.count = inference->counts[0];
    }
    ml_inference_free(inference);
    free_problem(&given);
    return result;
}

START_TEST(single_steps_do_what_one_long_step_does)
{
    for (int has_model = 0; has_model < 2; has_model++) {
        const char *text = has_model ? WITH_MODEL : WITHOUT_MODEL;
        outcome whole = decide(METHODS[_i], text, SIZE_MAX), stepped = decide(METHODS[_i], text, 1);
        ck_assert_ok(stepped.status);
        ck_assert(whole.satisfiable == has_model && stepped.satisfiable == has_model);
        ck_assert_uint_eq(whole.count, stepped.count);
        ck_assert(whole.pauses == 0 && stepped.pauses > 0);
    }
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    const char *text = METHODS[_i]->needs_horn_clauses ? WITHOUT_MODEL : PARITY;
    outcome result = {ML_NO_MEMORY};
    long failing = 0;
    while (result.status == ML_NO_MEMORY) {
        test_alloc.fail_in = ++failing;
        result = decide(METHODS[_i], text, SIZE_MAX);
        ck_assert_uint_eq(test_alloc.used, 0);
    }
    ck_assert_ok(result.status);
    ck_assert(!result.satisfiable && failing > 10);
}
END_TEST

static bool never(void *context)
{
    (void)context;
    return false;
}

static bool at_the_second_look(void *looks)
{
    return ++*(int *)looks >= 2;
}

START_TEST(the_library_survives_any_failed_allocation)
{
    problem given;
    ck_assert_ok(read_problem(&given, PARITY));
    size_t used = test_alloc.used;
    ml_status status = ML_NO_MEMORY;
    long failing = 0;
    while (status == ML_NO_MEMORY) {
        ml_cdcl solver = {never, .heap.alloc = &test_alloc};
        test_alloc.fail_in = ++failing;
        status = ml_cdcl_solve(&solver, &given.clauses, NULL);
        ck_assert(!solver.satisfiable);
        ml_cdcl_free(&solver);
        ck_assert_uint_eq(test_alloc.used, used);
    }
    ck_assert_ok(status);
    ck_assert_int_gt(failing, 100); /* so the library's own are counted */
    free_problem(&given);
}
END_TEST

START_TEST(the_library_stops_when_it_is_told_to)
{
    problem given;
    int looks = 0;
    ml_cdcl solver = {at_the_second_look, &looks, .heap.alloc = &test_alloc};
    ck_assert_ok(read_problem(&given, PARITY));
    ck_assert_int_eq(ml_cdcl_solve(&solver, &given.clauses, NULL), ML_TIMEOUT);
    ml_cdcl_free(&solver);
    free_problem(&given);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, single_steps_do_what_one_long_step_does, 0, ML_COUNT(METHODS));
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, ML_COUNT(METHODS));
    if (ml_cdcl_is_built()) {
        tcase_add_test(tests, the_library_survives_any_failed_allocation);
        tcase_add_test(tests, the_library_stops_when_it_is_told_to);
    }
}
