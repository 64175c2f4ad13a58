#include "ga/evolve.h"
#include "unit.h"

enum { LONGEST = 12, TRIALS = 300 };

static bool is_permutation(const int64_t *genes, size_t length)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= genes[i] >= 1 && genes[i] <= LONGEST ? 1U << (genes[i] - 1) : 0;
    return seen == (1U << length) - 1;
}

START_TEST(permutations_stay_permutations)
{
    ml_genome genome = {ML_GENOME_PERMUTATION, (size_t)_i};
    ml_random random = ml_random_seeded(1, (uint64_t)_i);
    int64_t genes[4][LONGEST], room[3 * (LONGEST + 1)];
    bool sound = true;
    for (int trial = 0; trial < TRIALS; trial++) {
        ml_crossover crossover = ML_ORDER + trial / 4 % 4;
        ml_genome_draw(&genome, &random, genes[0]);
        ml_genome_draw(&genome, &random, genes[1]);
        ml_cross(crossover, &genome, ml_crossover_draw_cuts(crossover, genome.length, &random),
                 (const void *[]){genes[0], genes[1]}, (void *[]){genes[2], genes[3]}, 2, room,
                 &random);
        ml_mutate(&(ml_mutation){trial % 4 < 3 ? ML_SWAP + trial % 4 : ML_VARIED, 0.4}, &genome,
                  genes[2], room, &random);
        for (size_t i = 0; i < ML_COUNT(genes); i++)
            sound = sound && is_permutation(genes[i], genome.length);
    }
    ck_assert(sound);
}
END_TEST

static ml_status count_ones(void *calls_left, const void *genes, double *out)
{
    *out = 0;
    for (size_t i = 0; i < LONGEST; i++)
        *out += ((const uint8_t *)genes)[i];
    return --*(int *)calls_left ? ML_OK : ML_INTERRUPTED;
}

static ml_status evolve(ml_evolution *evolution, size_t budget, int calls_left)
{
    ml_fitness fitness = {count_ones, &calls_left};
    ml_ga_task task = {.genome = {ML_GENOME_BITS, LONGEST},
                       .fitness = &fitness,
                       .mutation = {ML_FLIP, 0.1},
                       .target = NAN,
                       .evaluations = UINT64_MAX};
    ml_evolve_settings settings = {.generations = {.population = 7, .generations = 30},
                                   .breeding = {ML_UNIFORM, 0.8},
                                   .selection = {ML_SUS},
                                   .elite = 2};
    ML_TRY(ml_evolution_open(evolution, &task, &settings, &test_alloc));
    ml_status status;
    do
        status = ml_generations_step(&evolution->run, budget);
    while (status == ML_PAUSED);
    return status;
}

START_TEST(the_size_of_a_step_changes_nothing)
{
    ml_evolution slow = {0}, fast = {0};
    ck_assert_ok(evolve(&slow, 1, -1));
    ck_assert_ok(evolve(&fast, 1000, -1));
    ck_assert_uint_eq(slow.run.progress.evaluations, 7 + 30 * 5);
    ck_assert_mem_eq(slow.run.progress.history, fast.run.progress.history,
                     31 * sizeof(ml_ga_record));
    ml_generations_close(&slow.run);
    ml_generations_close(&fast.run);
}
END_TEST

START_TEST(a_failing_fitness_ends_the_run)
{
    ml_evolution evolution = {0};
    ck_assert_int_eq(evolve(&evolution, 5, _i), ML_INTERRUPTED);
    ck_assert_uint_eq(evolution.run.progress.evaluations, _i - 1);
    ml_generations_close(&evolution.run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, permutations_stay_permutations, 1, LONGEST + 1);
    tcase_add_test(tests, the_size_of_a_step_changes_nothing);
    tcase_add_loop_test(tests, a_failing_fitness_ends_the_run, 1, 10);
}
