#include "tree/train.h"

#include <string.h>

#include "tree/grow.h"
#include "tree/predict.h"
#include "tree/prune.h"

enum { RANKING_CELLS = 1 << 18, WORK_PER_RANK = 4 };

/* One tree in the making. */
typedef struct {
    _Alignas(64) enum { IDLE, GROWING, PRUNING } stage;
    ml_status status;
    ml_tree *tree;
    ml_grower *grower;
    ml_pessimist pessimist;
    uint8_t *copies;
} tree_job;

struct ml_training {
    ml_alloc *alloc;
    ml_forest *forest;
    ml_tree_context context;
    ml_pool *pool;
    const ml_trace *trace;
    const ml_tree *surveyed;
    size_t surveyed_node;
    size_t columns, ranked;
    _Atomic ml_status ranking_status;
    atomic_size_t started, finished; /* trees */
    size_t wanted;
    int64_t work_each;
    uint8_t *bags;
    ml_prediction out_of_bag;
    size_t job_count;
    tree_job jobs[];
};

static bool suits(const ml_tree_settings *settings, const ml_tree_shape *shape)
{
    if (shape->classes == 0)
        return settings->criterion == ML_TREE_VARIANCE && settings->method == ML_TREE_CART &&
               settings->significance == 0 && settings->confidence == 0;
    return settings->criterion != ML_TREE_VARIANCE &&
           !(settings->bootstrap && settings->confidence > 0);
}

static ml_status prepare_context(ml_alloc *alloc, ml_tree_context *context)
{
    for (size_t row = 0; row < context->examples->rows; row++)
        context->rows += ml_tree_has_target(context->examples, row);
    if (context->rows == 0 || !suits(&context->settings, context->shape))
        return ML_INVALID;
    context->ranks = ml_calloc(alloc, context->shape->columns, sizeof *context->ranks);
    if (!context->ranks)
        return ML_NO_MEMORY;
    if (context->settings.criterion != ML_TREE_ENTROPY || context->examples->weights)
        return ML_OK;
    context->n_log_n = ml_malloc(alloc, context->rows + 1, sizeof(double));
    if (!context->n_log_n)
        return ML_NO_MEMORY;
    for (size_t n = 0; n <= context->rows; n++)
        context->n_log_n[n] = ml_x_log_x((double)n);
    return ML_OK;
}

static ml_status prepare_bags(ml_training *self)
{
    size_t rows = self->context.examples->rows;
    self->bags = ml_calloc(self->alloc, self->forest->count, (rows + 7) / 8);
    self->out_of_bag = (ml_prediction){self->forest->trees, self->forest->count,
                                       self->context.examples, self->bags, self->pool};
    self->out_of_bag.predictions = ml_malloc(self->alloc, rows, sizeof(double));
    for (size_t i = 0; i < self->job_count; i++)
        if (!(self->jobs[i].copies = ml_malloc(self->alloc, rows, 1)))
            return ML_NO_MEMORY;
    return self->bags && self->out_of_bag.predictions ? ML_OK : ML_NO_MEMORY;
}

ml_status ml_training_new(ml_forest *forest, const ml_tree_examples *examples,
                          const ml_tree_settings *settings, ml_pool *pool, const ml_trace *trace,
                          ml_training **out)
{
    ml_alloc *alloc = forest->alloc;
    bool lone = forest->count == 1;
    size_t jobs = ML_MIN(forest->count, (size_t)ml_pool_threads(pool));
    ml_training *self = *out = ml_calloc_aligned(alloc, 1, sizeof *self + jobs * sizeof(tree_job));
    if (!self)
        return ML_NO_MEMORY;
    self->alloc = alloc;
    self->forest = forest;
    self->context = (ml_tree_context){&forest->shape, examples, *settings};
    self->pool = pool;
    self->trace = lone ? trace : NULL;
    self->columns = forest->shape.columns;
    self->job_count = jobs;
    self->wanted = forest->count;
    ML_TRY(prepare_context(alloc, &self->context));
    for (size_t i = 0; i < jobs; i++)
        ML_TRY(ml_grower_new(alloc, &self->context, lone ? pool : NULL, self->trace,
                             &self->jobs[i].grower));
    return settings->bootstrap ? prepare_bags(self) : ML_OK;
}

void ml_training_survey(ml_training *training, const ml_tree *model, size_t node)
{
    training->surveyed = model;
    training->surveyed_node = node;
}

static void rank_column(void *user, size_t task, int worker)
{
    (void)worker;
    ml_training *self = user;
    size_t column = self->ranked + task;
    if (!self->context.shape->levels[column] &&
        ml_ranks_make(self->alloc, self->context.examples, column, &self->context.ranks[column]))
        self->ranking_status = ML_NO_MEMORY;
}

static ml_status rank_some_columns(ml_training *self, int64_t *work)
{
    size_t rows = self->context.examples->rows, left = self->columns - self->ranked;
    size_t count = ML_MIN(left, (size_t)ml_pool_threads(self->pool) * (RANKING_CELLS / rows + 1));
    ml_pool_run(rows * count > ML_TREE_WORK_PER_UNIT ? self->pool : NULL, count, rank_column, self);
    self->ranked += count;
    *work -= (int64_t)(count * rows * WORK_PER_RANK);
    return self->ranking_status;
}

/* Draws as many rows as have a target, with replacement. */
static void fill_bag(const ml_training *self, size_t tree, uint8_t *copies, ml_random *random)
{
    const ml_tree_examples *examples = self->context.examples;
    uint8_t *bag = self->bags + tree * ((examples->rows + 7) / 8);
    memset(copies, 0, examples->rows);
    for (size_t drawn = 0; drawn < self->context.rows;) {
        size_t row = ml_random_below(random, examples->rows);
        if (ml_tree_has_target(examples, row) && copies[row] < UINT8_MAX) {
            copies[row]++;
            bag[row / 8] |= (uint8_t)(1 << row % 8);
            drawn++;
        }
    }
}

static ml_status begin_tree(ml_training *self, tree_job *job, size_t index)
{
    ml_random random = ml_random_seeded(self->context.settings.seed, index);
    job->tree = &self->forest->trees[index];
    job->stage = GROWING;
    if (job->copies)
        fill_bag(self, index, job->copies, &random);
    ML_TRY(ml_grower_start(job->grower, job->tree, job->copies, random));
    return self->surveyed ? ml_grower_survey(job->grower, self->surveyed, self->surveyed_node)
                          : ML_OK;
}

static ml_status begin_pruning(const ml_training *self, tree_job *job)
{
    const ml_tree_settings *settings = &self->context.settings;
    job->stage = PRUNING;
    if (settings->method == ML_TREE_C45)
        ML_TRY(ml_prune_useless(job->tree, self->trace));
    if (settings->significance > 0)
        ML_TRY(ml_prune_insignificant(job->tree, settings->significance, self->trace));
    if (settings->alpha > 0)
        ML_TRY(ml_prune_by_cost(job->tree, settings->criterion, settings->alpha, self->trace));
    if (settings->confidence == 0)
        return ML_OK;
    return ml_pessimist_start(&job->pessimist, job->tree, self->context.examples,
                              settings->confidence, settings->raising, self->trace);
}

static ml_status advance_job(ml_training *self, tree_job *job, int64_t work)
{
    while (work > 0) {
        if (job->stage == IDLE) {
            size_t index = self->started++;
            if (index >= self->wanted)
                break;
            ML_TRY(begin_tree(self, job, index));
            work -= (int64_t)self->context.examples->rows;
        } else if (job->stage == GROWING) {
            ML_TRY(ml_grower_step(job->grower, &work));
            ML_TRY(begin_pruning(self, job));
        } else {
            ML_TRY(ml_pessimist_step(&job->pessimist, &work));
            ml_pessimist_free(&job->pessimist);
            ML_TRY(ml_tree_compact(job->tree));
            job->stage = IDLE;
            self->finished++;
        }
    }
    return ML_OK;
}

static void run_job(void *user, size_t task, int worker)
{
    (void)worker;
    ml_training *self = user;
    self->jobs[task].status = advance_job(self, &self->jobs[task], self->work_each);
}

ml_status ml_training_step(ml_training *training, size_t budget)
{
    int64_t work = (int64_t)budget * ML_TREE_WORK_PER_UNIT;
    while (training->ranked < training->columns) {
        ML_TRY(rank_some_columns(training, &work));
        if (work <= 0)
            return ML_PAUSED;
    }
    if (training->finished == training->forest->count)
        return training->bags ? ml_prediction_step(&training->out_of_bag, &work) : ML_OK;
    training->work_each = work;
    ml_pool_run(training->pool, training->job_count, run_job, training);
    for (size_t i = 0; i < training->job_count; i++)
        if (training->jobs[i].status != ML_PAUSED)
            ML_TRY(training->jobs[i].status);
    return ML_PAUSED;
}

void ml_training_again(ml_training *training, ml_tree *out)
{
    ml_tree *tree = training->forest->trees, empty = *out;
    *out = *tree;
    out->shape = empty.shape;
    empty.shape = tree->shape;
    *tree = empty;
    training->started = training->finished = 0;
}

void ml_training_hurry(ml_training *training)
{
    training->context.settings.depth = 0;
    training->ranked = training->columns;
    training->wanted = ML_MAX(1, ML_MIN(training->started, training->wanted));
    training->forest->count = training->out_of_bag.tree_count = training->wanted;
    training->context.settings.raising = training->jobs[0].pessimist.raising = false;
}

size_t ml_training_progress(const ml_training *training, size_t *nodes)
{
    *nodes = training->forest->trees[0].size;
    return training->finished;
}

const double *ml_training_out_of_bag(const ml_training *training)
{
    return training->out_of_bag.predictions;
}

void ml_training_free(ml_training *training)
{
    if (!training)
        return;
    ml_alloc *alloc = training->alloc;
    for (size_t i = 0; i < training->job_count; i++) {
        ml_grower_free(training->jobs[i].grower);
        ml_pessimist_free(&training->jobs[i].pessimist);
        ml_free(alloc, training->jobs[i].copies);
    }
    for (size_t i = 0; training->context.ranks && i < training->columns; i++)
        ml_ranks_free(alloc, &training->context.ranks[i]);
    ml_prediction_free(&training->out_of_bag, alloc);
    ml_free(alloc, training->out_of_bag.predictions);
    ml_free(alloc, training->bags);
    ml_free(alloc, training->context.ranks);
    ml_free(alloc, training->context.n_log_n);
    ml_free(alloc, training);
}
