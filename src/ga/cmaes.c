#include "ga/cmaes.h"

#include <string.h>

#include "core/cholesky.h"
#include "core/vectors.h"
#include "ga/cube.h"

enum { VECTORS = 5, CUBE_EDGE = 2, MOST_WORK_TO_DOUBLE = 1 << 25 };

/* A run has converged when its steps are this short or this unequal, or its gains this small. */
static const double SHORTEST_STEP = 1e-14, MOST_STRETCH = 1e7, LEAST_GAIN = 1e-12;
/* Steps much longer than the cube are all folded back at random. */
static const double LONGEST_STEP = 2 * CUBE_EDGE;

static double square(double x)
{
    return x * x;
}

/* The weights are positive for the better half, where they add up to 1, and negative for the rest.
 */
static void set_rates(ml_cmaes *self)
{
    size_t population = self->run.settings.population, parents = population / 2;
    double n = (double)self->length, sums[2] = {0}, squares[2] = {0};
    for (size_t i = 0; i < population; i++) {
        self->weights[i] = log(((double)population + 1) / 2) - log((double)i + 1);
        sums[i >= parents] += self->weights[i];
        squares[i >= parents] += square(self->weights[i]);
    }
    double effective = square(sums[0]) / squares[0], worse = square(sums[1]) / squares[1];
    ml_cmaes_rates rates = {.parents = parents, .effective_parents = effective};
    rates.path = (4 + effective / n) / (n + 4 + 2 * effective / n);
    rates.step_path = (effective + 2) / (n + effective + 5);
    rates.rank_one = 2 / (square(n + 1.3) + effective);
    rates.rank_many = fmin(1 - rates.rank_one, 2 * (0.25 + effective + 1 / effective - 2) /
                                                   (square(n + 2) + effective));
    rates.damping = 1 + 2 * fmax(0, sqrt((effective - 1) / (n + 1)) - 1) + rates.step_path;
    rates.normal_length = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    /* The last of these bounds keeps the matrix positive definite. */
    double negative = fmin(1 + rates.rank_one / rates.rank_many, 1 + 2 * worse / (effective + 2));
    negative = fmin(negative, (1 - rates.rank_one - rates.rank_many) / (n * rates.rank_many));
    for (size_t i = 0; i < population; i++)
        self->weights[i] *= i < parents ? 1 / sums[0] : negative / -sums[1];
    rates.weight_sum = 1 - negative;
    self->rates = rates;
}

static ml_status reserve(ml_cmaes *self, size_t population)
{
    ml_alloc *alloc = self->run.progress.alloc;
    ml_free(alloc, self->draws);
    ml_free(alloc, self->steps);
    ml_free(alloc, self->weights);
    ml_free(alloc, self->ranked);
    self->draws = ml_malloc(alloc, population, self->length * sizeof(double));
    self->steps = ml_malloc(alloc, population, self->length * sizeof(double));
    self->weights = ml_malloc(alloc, population, sizeof *self->weights);
    self->ranked = ml_malloc(alloc, population, sizeof *self->ranked);
    if (!self->draws || !self->steps || !self->weights || !self->ranked)
        return ML_NO_MEMORY;
    self->run.settings.population = population;
    return ml_generations_reserve(&self->run, population);
}

/* Begins with a round distribution, at the next of the given candidates or at a random one. */
static ml_status start(ml_cmaes *self, size_t population)
{
    ml_ga_progress *progress = &self->run.progress;
    size_t length = self->length;
    ML_TRY(reserve(self, population));
    set_rates(self);
    memset(self->vectors, 0, VECTORS * length * sizeof(double));
    memset(self->covariance, 0, length * length * sizeof(double));
    for (size_t i = 0; i < length; i++)
        self->covariance[i * length + i] = 1;
    memcpy(self->factor, self->covariance, length * length * sizeof(double));
    void *genes = self->run.children.genes;
    ml_ga_first_genes(progress, self->restarts, genes);
    ml_cube_from_genes(&progress->task.genome, genes, self->mean);
    self->sigma = CUBE_EDGE * self->settings.sigma;
    self->age = self->since_factoring = self->since_gain = 0;
    self->best_score = -INFINITY;
    self->has_converged = false;
    return ML_OK;
}

/* The distribution has no bounds, so space is folded into the cube, as between two mirrors. */
static double fold(double coordinate)
{
    if (fabs(coordinate) <= 1)
        return coordinate;
    return 1 - fabs(remainder(coordinate - 1, 2 * CUBE_EDGE));
}

ML_VECTORISED static void multiply_lower(const double *restrict matrix, const double *restrict by,
                                         double *restrict product, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j <= i; j++)
            sum += matrix[i * length + j] * by[j];
        product[i] = sum;
    }
}

static ml_status make(ml_generations *run)
{
    ml_cmaes *self = (ml_cmaes *)run;
    size_t length = self->length, child = run->made++;
    double *draw = self->draws + child * length, *step = self->steps + child * length;
    double *point = self->mean_step; /* it is free until the generation ends */
    ml_random_normals(&run->progress.random, draw, length);
    /* A candidate that was given is tried as it is, so that the result is never worse. */
    if (child == 0 && self->age == 0 && self->restarts < run->progress.task.initial_count) {
        memset(draw, 0, length * sizeof *draw);
        memset(step, 0, length * sizeof *step);
        ml_ga_first_genes(&run->progress, self->restarts, run->children.genes);
        return ML_OK;
    }
    multiply_lower(self->factor, draw, step, length);
    for (size_t i = 0; i < length; i++)
        point[i] = fold(self->mean[i] + self->sigma * step[i]);
    ml_cube_to_genes(&run->progress.task.genome, point, ml_genes_of(run, &run->children, child),
                     run->progress.room);
    return ML_OK;
}

/* Moves the mean, and gives whether the path of the covariance has followed it. */
static bool move_mean(ml_cmaes *self)
{
    const ml_cmaes_rates *rates = &self->rates;
    size_t length = self->length;
    memset(self->mean_draw, 0, length * sizeof(double));
    memset(self->mean_step, 0, length * sizeof(double));
    for (size_t i = 0; i < rates->parents; i++) {
        size_t at = self->ranked[i].member * length;
        ml_add_scaled(self->mean_draw, self->draws + at, self->weights[i], length);
        ml_add_scaled(self->mean_step, self->steps + at, self->weights[i], length);
    }
    ml_add_scaled(self->mean, self->mean_step, self->sigma, length);

    double gain = sqrt(rates->step_path * (2 - rates->step_path) * rates->effective_parents);
    for (size_t i = 0; i < length; i++)
        self->step_path[i] =
            (1 - rates->step_path) * self->step_path[i] + gain * self->mean_draw[i];
    double stretch = sqrt(ml_dot(self->step_path, self->step_path, length)) / rates->normal_length;
    self->sigma *= exp(fmin(1, rates->step_path / rates->damping * (stretch - 1)));

    /* While the step size is far too small, the other path waits for it to grow. */
    double warmed = sqrt(1 - pow(1 - rates->step_path, 2 * (double)++self->age));
    bool follows = stretch / warmed < 1.4 + 2 / ((double)length + 1);
    gain = follows ? sqrt(rates->path * (2 - rates->path) * rates->effective_parents) : 0;
    for (size_t i = 0; i < length; i++)
        self->path[i] = (1 - rates->path) * self->path[i] + gain * self->mean_step[i];
    return follows;
}

ML_VECTORISED static void add_outer_product(double *restrict matrix, const double *restrict vector,
                                            double weight, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        double scale = weight * vector[i];
#pragma omp simd
        for (size_t j = 0; j <= i; j++)
            matrix[i * length + j] += scale * vector[j];
    }
}

static void shape_covariance(ml_cmaes *self, bool path_follows)
{
    const ml_cmaes_rates *rates = &self->rates;
    size_t length = self->length;
    double lost = path_follows ? 0 : rates->path * (2 - rates->path);
    double kept = 1 + rates->rank_one * (lost - 1) - rates->rank_many * rates->weight_sum;
    for (size_t i = 0; i < length * length; i++)
        self->covariance[i] *= kept;
    add_outer_product(self->covariance, self->path, rates->rank_one, length);
    for (size_t i = 0; i < self->run.settings.population; i++) {
        size_t at = self->ranked[i].member * length;
        double weight = rates->rank_many * self->weights[i];
        if (weight < 0)
            weight *= (double)length / (ml_dot(self->draws + at, self->draws + at, length) + 1e-9);
        add_outer_product(self->covariance, self->steps + at, weight, length);
    }
}

static double longest_step(const ml_cmaes *self)
{
    double variance = 0;
    for (size_t i = 0; i < self->length; i++)
        variance = ML_MAX(variance, self->covariance[i * self->length + i]);
    return self->sigma * sqrt(variance);
}

/* The matrix changes slowly where there are many genes, and factoring it is the dearest part. */
static void refresh_factor(ml_cmaes *self)
{
    size_t length = self->length;
    double change = (self->rates.rank_one + self->rates.rank_many) * (double)length;
    if ((double)++self->since_factoring * change < 0.5)
        return;
    self->since_factoring = 0;
    memcpy(self->factor, self->covariance, length * length * sizeof(double));
    ml_cholesky(self->factor, length);
    double longest = longest_step(self);
    for (size_t i = 0; i < length; i++)
        if (!(self->sigma * self->factor[i * length + i] * MOST_STRETCH > longest))
            self->has_converged = true;
}

static void look_for_convergence(ml_cmaes *self)
{
    double population = (double)self->run.settings.population, n = (double)self->length;
    double best = self->ranked[0].score, longest = longest_step(self);
    double worst = self->ranked[self->run.settings.population - 1].score;
    bool gained = best - self->best_score > LEAST_GAIN * fabs(best);
    self->since_gain = gained ? 0 : self->since_gain + 1;
    self->best_score = ML_MAX(self->best_score, best);
    /* Where all members score alike, a short wait tells. A lucky early draw is hard to beat for
     * much longer. */
    bool is_flat = !(best - worst > LEAST_GAIN * fabs(best));
    double patience = is_flat ? 10 + 30 * n / population : 100 + 100 * n * sqrt(n) / population;
    if (longest < SHORTEST_STEP || (double)self->since_gain > patience)
        self->has_converged = true;
    if (longest > LONGEST_STEP)
        self->sigma *= LONGEST_STEP / longest;
}

static ml_status learn(ml_generations *run)
{
    ml_cmaes *self = (ml_cmaes *)run;
    size_t population = run->settings.population;
    ml_promote_children(run);
    if (run->members.count < population)
        return ML_OK;
    ml_rank(run->members.scores, population, self->ranked);
    shape_covariance(self, move_mean(self));
    refresh_factor(self);
    look_for_convergence(self);
    if (!self->has_converged)
        return ML_OK;
    if (self->restarts == self->settings.restarts) {
        run->progress.reason = ML_GA_RESTARTS;
        return ML_OK;
    }
    self->restarts++;
    /* A generation's work must stay short enough for Ctrl-C and a time limit. */
    bool may_grow = 2 * population <= ML_MOST_RANKED_MEMBERS &&
                    (uint64_t)population * self->length * self->length <= MOST_WORK_TO_DOUBLE;
    return start(self, may_grow ? 2 * population : population);
}

static void describe(const ml_generations *run, ml_ga_record *record)
{
    record->sigma = longest_step((const ml_cmaes *)run) / CUBE_EDGE;
}

static void release(ml_generations *run)
{
    ml_cmaes *self = (ml_cmaes *)run;
    void *blocks[] = {self->vectors, self->covariance, self->factor, self->draws,
                      self->steps,   self->weights,    self->ranked};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(run->progress.alloc, blocks[i]);
}

ml_status ml_cmaes_open(ml_cmaes *self, const ml_ga_task *task, const ml_cmaes_settings *settings,
                        ml_alloc *alloc)
{
    static const ml_ga_method method = {
        .make = make, .learn = learn, .describe = describe, .close = release};
    size_t length = self->length = task->genome.length;
    self->settings = *settings;
    ML_TRY(ml_generations_open(&self->run, &method, task, &settings->generations, 1, alloc));
    self->vectors = ml_malloc(alloc, VECTORS, length * sizeof(double));
    self->covariance = ml_malloc(alloc, length, length * sizeof(double));
    self->factor = ml_malloc(alloc, length, length * sizeof(double));
    if (!self->vectors || !self->covariance || !self->factor)
        return ML_NO_MEMORY;
    double **vectors[VECTORS] = {&self->mean, &self->path, &self->step_path, &self->mean_draw,
                                 &self->mean_step};
    for (size_t i = 0; i < VECTORS; i++)
        *vectors[i] = self->vectors + i * length;
    return start(self, settings->generations.population);
}
