#include "prob/baum_welch.h"
#include "prob/elimination.h"
#include "prob/enumeration.h"
#include "prob/gibbs.h"
#include "prob/viterbi.h"
#include "prob/weighting.h"
#include "unit.h"

enum { VARIABLES = 14, VALUES = 3, PARENTS = 4 };

/* Its factors outgrow one block of a product. Every chance but the first is scaled by `scale`. */
static ml_bn random_net(ml_arena *arena, double scale)
{
    ml_random random = ml_random_seeded(1, 0);
    ml_bn net = {VARIABLES};
    ML_TAKE(arena, net.variables, VARIABLES);
    for (uint32_t v = 0; v < VARIABLES; v++) {
        ml_bn_variable *variable = &net.variables[v];
        *variable = (ml_bn_variable){.values = VALUES, .size = VALUES};
        ML_TAKE(arena, variable->parents, PARENTS);
        for (uint32_t gap = 1; gap <= v; gap *= 2, variable->size *= VALUES)
            variable->parents[variable->parent_count++].variable = v - gap;
        ML_TAKE(arena, variable->table, variable->size);
        for (double *row = variable->table; row < variable->table + variable->size; row += VALUES) {
            row[1] = scale * ml_random_unit(&random) / 2;
            row[2] = scale * ml_random_unit(&random) / 2;
            row[0] = 1 - row[1] - row[2];
        }
    }
    ck_assert_ok(ml_bn_complete(&net, arena));
    return net;
}

static const int32_t EVIDENCE[VARIABLES] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 1, 2, 1};
static const uint32_t TARGET = 2, STAGES[VARIABLES] = {0};

static ml_bn_query query_of(const ml_bn *net, ml_arena *arena)
{
    ml_bn_query query = {net, EVIDENCE, &TARGET, 1};
    ck_assert_ok(ml_bn_select(&query, ML_BN_ANCESTORS, arena));
    return query;
}

START_TEST(chances_keep_their_precision_far_below_a_double)
{
    ml_chance small = 1, smaller = 1;
    for (int i = 0; i < 1000; i++) {
        small = ml_chance_product(small, 0.01);
        smaller = ml_chance_product(smaller, i == 0 ? 0.0025 : 0.01);
    }
    ck_assert_double_eq_tol(ml_chance_log(small), 1000 * log(0.01), 1e-8);
    ck_assert_double_eq_tol(ml_chance_ratio(small, ml_chance_sum(small, smaller)), 0.8, 1e-9);
    ck_assert(ml_chance_exceeds(small, smaller) && ml_chance_exceeds(smaller, 0));
    ck_assert_double_eq(ml_chance_product(small, 0), 0);
}
END_TEST

START_TEST(a_chance_of_zero_is_never_picked)
{
    const double chances[] = {0, 0.25, 0, 0.7499999, 0};
    double totals[ML_COUNT(chances)];
    ml_running_totals(chances, ML_COUNT(chances), totals);
    ck_assert_uint_eq(ml_pick(totals, ML_COUNT(chances), 0), 1);
    ck_assert_uint_eq(ml_pick(totals, ML_COUNT(chances), 0.25), 3);
    ck_assert_uint_eq(ml_pick(totals, ML_COUNT(chances), 0.99999999), 3);
}
END_TEST

START_TEST(elimination_a_step_at_a_time_agrees_with_enumeration)
{
    ml_arena arena = {&test_alloc};
    ml_bn net = random_net(&arena, _i == 0 ? 1 : 1e-150);
    ml_bn_query query = query_of(&net, &arena);
    ml_bn_elimination elimination;
    ml_bn_enumeration enumeration;
    ml_status status;
    ck_assert_ok(ml_bn_elimination_begin(&elimination, &query, STAGES, &arena));
    while ((status = ml_bn_elimination_step(&elimination, 1)) == ML_PAUSED)
        continue;
    ck_assert_ok(status);
    ck_assert(elimination.largest > 256);
    ck_assert_ok(ml_bn_enumeration_begin(&enumeration, &query, &arena));
    ck_assert_ok(ml_bn_enumeration_step(&enumeration, 1 << 24));
    for (int value = 0; value < VALUES; value++) {
        ck_assert_double_eq_tol(ml_chance_log(elimination.joint[value]),
                                ml_chance_log(enumeration.joint[value]), 1e-8);
    }
    ml_bn_elimination_close(&elimination);
    ml_arena_free(&arena);
}
END_TEST

START_TEST(sampling_does_not_depend_on_the_budget)
{
    ml_arena arena = {&test_alloc};
    ml_bn net = random_net(&arena, 1);
    ml_bn_query query = query_of(&net, &arena);
    double shares[2][2 * VALUES], errors[VALUES];
    for (size_t run = 0; run < 2; run++) {
        ml_bn_weighting weighting;
        ml_bn_gibbs gibbs;
        size_t budget = run == 0 ? 1 : 777;
        ck_assert_ok(ml_bn_weighting_begin(&weighting, &query, false, 1000, 5, &arena));
        ck_assert_ok(ml_bn_gibbs_begin(&gibbs, &query, 1000, 10, 5, &arena));
        while (ml_bn_weighting_step(&weighting, budget) == ML_PAUSED ||
               ml_bn_gibbs_step(&gibbs, budget) == ML_PAUSED)
            continue;
        ck_assert(weighting.drawn == 1000 && gibbs.drawn == 1000);
        ml_bn_weighting_estimate(&weighting, shares[run], errors);
        ml_bn_gibbs_estimate(&gibbs, shares[run] + VALUES, errors);
    }
    for (int i = 0; i < 2 * VALUES; i++)
        ck_assert_double_eq(shares[0][i], shares[1][i]);
    ml_arena_free(&arena);
}
END_TEST

static ml_hmm umbrella_world(ml_arena *arena)
{
    const double emissions[2][2] = {{0.9, 0.2}, {0.1, 0.8}};
    ml_hmm hmm;
    ck_assert_ok(ml_hmm_open(&hmm, 2, 2, arena));
    for (size_t i = 0; i < 2; i++) {
        hmm.start[i] = 0.5;
        for (size_t j = 0; j < 2; j++) {
            hmm.transitions[i * hmm.width + j] = i == j ? 0.7 : 0.3;
            hmm.emissions[i * hmm.width + j] = emissions[i][j];
        }
    }
    ml_hmm_complete(&hmm);
    return hmm;
}

START_TEST(sequences_resume_after_any_step)
{
    static const uint32_t symbols[] = {0, 0, 1, 0, 0};
    ml_hmm_sequence seen = {symbols, ML_COUNT(symbols)};
    ml_arena arena = {&test_alloc};
    ml_hmm hmm = umbrella_world(&arena);
    ml_hmm_viterbi viterbi;
    ck_assert_ok(ml_hmm_viterbi_begin(&viterbi, &hmm, seen, NULL, &arena));
    while (ml_hmm_viterbi_step(&viterbi, 1) == ML_PAUSED)
        continue;
    ck_assert_mem_eq(viterbi.path, symbols, sizeof symbols);
    ck_assert_double_eq_tol(exp(viterbi.log_probability), 0.01157, 1e-5);
    double learned[2];
    for (size_t run = 0; run < 2; run++) {
        hmm = umbrella_world(&arena);
        ml_hmm_baum_welch learning = {&hmm, &seen, 1, .most_rounds = 3};
        ck_assert_ok(ml_hmm_baum_welch_begin(&learning, &arena));
        while (ml_hmm_baum_welch_step(&learning, run == 0 ? 1 : 1000) == ML_PAUSED)
            continue;
        ck_assert_uint_eq(learning.rounds, 3);
        learned[run] = learning.log_probability;
    }
    ck_assert_double_eq(learned[0], learned[1]);
    ml_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, chances_keep_their_precision_far_below_a_double);
    tcase_add_test(tests, a_chance_of_zero_is_never_picked);
    tcase_add_loop_test(tests, elimination_a_step_at_a_time_agrees_with_enumeration, 0, 2);
    tcase_add_test(tests, sampling_does_not_depend_on_the_budget);
    tcase_add_test(tests, sequences_resume_after_any_step);
}
