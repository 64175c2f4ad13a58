#include "ga/differential.h"

#include <string.h>

#include "ga/breeding.h"
#include "ga/cube.h"

/* The constants of jDE. */
static const ml_trial_rates FIRST_RATES = {.weight = 0.5, .crossover_rate = 0.9};
static const double CHANCE_OF_NEW_RATE = 0.1, LEAST_WEIGHT = 0.1;

static double *point_in(const ml_differential *self, double *points, size_t member)
{
    return points + member * self->run.progress.task.genome.length;
}

static double choose_rate(double given, double own, double least, ml_random *random)
{
    if (!isnan(given))
        return given;
    if (ml_random_unit(random) >= CHANCE_OF_NEW_RATE)
        return own;
    return least + (1 - least) * ml_random_unit(random);
}

/* Three members that differ from each other and from `member`. */
static void choose_others(ml_differential *self, size_t member, size_t others[3])
{
    for (size_t count = 0; count < 3;) {
        size_t other = ml_random_below(&self->run.progress.random, self->run.members.count);
        bool is_new = other != member;
        for (size_t i = 0; i < count; i++)
            is_new = is_new && other != others[i];
        if (is_new)
            others[count++] = other;
    }
}

typedef struct {
    const double *own, *base, *plus, *minus;
    double pull; /* how far the trial starts from `own` toward `base`, as a share */
    double weight;
} recipe;

/* Chooses with no branch, which lets the loop below be vectorised. */
static inline double either(bool takes_first, double first, double second)
{
    uint64_t bits, other, mask = -(uint64_t)takes_first;
    memcpy(&bits, &first, sizeof bits);
    memcpy(&other, &second, sizeof other);
    bits = (bits & mask) | (other & ~mask);
    memcpy(&first, &bits, sizeof bits);
    return first;
}

/* A gene moves if its coin is below `heads`. A coordinate that would leave the cube goes halfway
 * from its own place to that side. */
ML_VECTORISED static void move(recipe from, const uint16_t *restrict coins, int heads,
                               double *restrict trial, size_t length)
{
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        double own = from.own[i], start = from.base[i] + (1 - from.pull) * (own - from.base[i]);
        double moved = start + from.weight * (from.plus[i] - from.minus[i]);
        moved = either(fabs(moved) > 1, (own + copysign(1, moved)) / 2, moved);
        trial[i] = either(coins[i] < heads, moved, own);
    }
}

/* Four coins come from each draw. `coins` has room for three more than `length`. */
static void toss_coins(ml_random *restrict random, uint16_t *restrict coins, size_t length)
{
    for (size_t i = 0; i < length; i += sizeof(uint64_t) / sizeof *coins) {
        uint64_t bits = ml_random_bits(random);
        memcpy(coins + i, &bits, sizeof bits);
    }
}

static ml_status make_trial(ml_differential *self, size_t member)
{
    ml_generations *run = &self->run;
    ml_random *random = &run->progress.random;
    size_t length = run->progress.task.genome.length, others[3];
    ml_trial_rates given = self->settings.rates, own = self->rates[member], rates;
    rates.weight = choose_rate(given.weight, own.weight, LEAST_WEIGHT, random);
    rates.crossover_rate = choose_rate(given.crossover_rate, own.crossover_rate, 0, random);
    self->trial_rates[member] = rates;
    choose_others(self, member, others);
    if (self->settings.base != ML_BASE_RANDOM)
        others[0] = self->best;

    double *trial = point_in(self, self->trials, member);
    toss_coins(random, self->coins, length);
    self->coins[ml_random_below(random, length)] = 0; /* one gene always moves */
    int heads = ML_MAX(1, (int)(rates.crossover_rate * (UINT16_MAX + 1)));
    move((recipe){.own = point_in(self, self->points, member),
                  .base = point_in(self, self->points, others[0]),
                  .plus = point_in(self, self->points, others[1]),
                  .minus = point_in(self, self->points, others[2]),
                  .pull = self->settings.base == ML_BASE_TOWARD_BEST ? rates.weight : 1,
                  .weight = rates.weight},
         self->coins, heads, trial, length);
    ml_cube_to_genes(&run->progress.task.genome, trial, ml_genes_of(run, &run->children, member),
                     run->progress.room);
    int64_t numbers[] = {(int64_t)others[0] + 1, (int64_t)others[1] + 1, (int64_t)others[2] + 1};
    return ML_TRACE(ml_account(run), "trial", ML_INTEGER("child", member + 1),
                    ML_INTEGERS("parents", numbers, 3), ML_NUMBER("weight", rates.weight));
}

static ml_status make(ml_generations *run)
{
    ml_differential *self = (ml_differential *)run;
    size_t member = run->made;
    if (run->members.count == 0) {
        ml_make_first_member(run);
        ml_cube_from_genes(&run->progress.task.genome, ml_genes_of(run, &run->children, member),
                           point_in(self, self->points, member));
        self->rates[member] = FIRST_RATES;
        return ML_OK;
    }
    if (member == 0)
        ML_TRY(ml_trace_members(run, NULL));
    return make_trial(self, run->made++);
}

static ml_status learn(ml_generations *run)
{
    ml_differential *self = (ml_differential *)run;
    if (run->members.count == 0) {
        ml_promote_children(run);
    } else {
        for (size_t i = 0; i < run->children.count; i++) {
            if (ml_replace_parent(run, i)) {
                memcpy(point_in(self, self->points, i), point_in(self, self->trials, i),
                       run->progress.task.genome.length * sizeof(double));
                self->rates[i] = self->trial_rates[i];
            }
        }
    }
    self->best = ml_best_member(&run->members);
    return ML_OK;
}

static void release(ml_generations *run)
{
    ml_differential *self = (ml_differential *)run;
    void *blocks[] = {self->points, self->trials, self->rates, self->trial_rates, self->coins};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(run->progress.alloc, blocks[i]);
}

ml_status ml_differential_open(ml_differential *self, const ml_ga_task *task,
                               const ml_differential_settings *settings, ml_alloc *alloc)
{
    static const ml_ga_method method = {.make = make, .learn = learn, .close = release};
    size_t population = settings->generations.population;
    self->settings = *settings;
    ML_TRY(
        ml_generations_open(&self->run, &method, task, &settings->generations, population, alloc));
    self->points = ml_malloc(alloc, population, task->genome.length * sizeof(double));
    self->trials = ml_malloc(alloc, population, task->genome.length * sizeof(double));
    self->rates = ml_malloc(alloc, population, sizeof *self->rates);
    self->trial_rates = ml_malloc(alloc, population, sizeof *self->trial_rates);
    self->coins = ml_malloc(alloc, task->genome.length + 3, sizeof *self->coins);
    return self->coins && self->points && self->trials && self->rates && self->trial_rates
               ? ML_OK
               : ML_NO_MEMORY;
}
