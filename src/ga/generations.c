#include "ga/generations.h"

#include <string.h>

#include "ga/program.h"

/* Diversity compares every pair of this many members, evenly spaced. */
enum { DIVERSITY_SAMPLE = 12 };

ml_status ml_generations_reserve(ml_generations *self, size_t places)
{
    ml_alloc *alloc = self->progress.alloc;
    ml_population *both[] = {&self->members, &self->children};
    for (size_t i = 0; i < ML_COUNT(both); i++) {
        uint8_t *genes = ml_realloc(alloc, both[i]->genes, places, self->progress.size);
        if (!genes)
            return ML_NO_MEMORY;
        both[i]->genes = genes;
        double *scores = ml_realloc(alloc, both[i]->scores, places, sizeof *scores);
        if (!scores)
            return ML_NO_MEMORY;
        both[i]->scores = scores;
    }
    return ML_OK;
}

ml_status ml_generations_open(ml_generations *self, const ml_ga_method *method,
                              const ml_ga_task *task, const ml_generation_settings *settings,
                              size_t places, ml_alloc *alloc)
{
    self->method = method;
    self->settings = *settings;
    ML_TRY(ml_ga_progress_open(&self->progress, task, alloc));
    return ml_generations_reserve(self, places);
}

void ml_generations_close(ml_generations *self)
{
    if (self->method)
        self->method->close(self);
    void *blocks[] = {self->members.genes, self->members.scores, self->children.genes,
                      self->children.scores};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(self->progress.alloc, blocks[i]);
    ml_ga_progress_close(&self->progress);
}

void ml_copy_member(const ml_generations *self, const ml_population *from, size_t member,
                    ml_population *to, size_t place)
{
    ml_genome_copy(&self->progress.task.genome, ml_genes_of(self, to, place),
                   ml_genes_of(self, from, member));
    to->scores[place] = from->scores[member];
}

void ml_promote_children(ml_generations *self)
{
    ml_population spent = self->members;
    self->members = self->children;
    self->children = spent;
}

bool ml_replace_parent(ml_generations *self, size_t child)
{
    bool wins = self->children.scores[child] >= self->members.scores[child];
    if (wins)
        ml_copy_member(self, &self->children, child, &self->members, child);
    return wins;
}

size_t ml_best_member(const ml_population *population)
{
    size_t best = 0;
    for (size_t i = 1; i < population->count; i++)
        best = population->scores[i] > population->scores[best] ? i : best;
    return best;
}

static ml_field fitness_field(const ml_generations *self, double score)
{
    return ML_NUMBER("fitness", ml_ga_oriented(&self->progress.task, score));
}

ml_status ml_trace_members(ml_generations *self, const double *shares)
{
    const ml_population *members = &self->members;
    const ml_trace *trace = ml_account(self);
    for (size_t i = 0; trace && i < members->count; i++)
        ML_TRY(ML_TRACE(trace, "member", ML_INTEGER("generation", self->progress.generation - 1),
                        ML_INTEGER("member", i + 1), fitness_field(self, members->scores[i]),
                        ML_WHEN(shares, ML_NUMBER("share", shares[i])),
                        ml_ga_genes_field(&self->progress, ml_genes_of(self, members, i))));
    return ML_OK;
}

static ml_status score_child(ml_generations *self)
{
    ml_ga_progress *progress = &self->progress;
    const ml_fitness *fitness = progress->task.fitness;
    ml_population *children = &self->children;
    const void *genes = ml_genes_of(self, children, children->count);
    double value, best_before = progress->best_score;
    ML_TRY(fitness->evaluate(fitness->self, genes, &value));
    double score = children->scores[children->count++] = ml_ga_count(progress, genes, value);
    if (score > best_before)
        self->improved_in = progress->generation;
    return ML_TRACE(ml_account(self), "child", ML_INTEGER("child", children->count),
                    fitness_field(self, score), ml_ga_genes_field(progress, genes));
}

static double diversity(const ml_generations *self)
{
    const ml_population *members = &self->members;
    size_t count = ML_MIN(members->count, DIVERSITY_SAMPLE);
    const void *sample[DIVERSITY_SAMPLE];
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        sample[i] = ml_genes_of(self, members, i * members->count / count);
        for (size_t j = 0; j < i; j++)
            total += ml_genome_distance(&self->progress.task.genome, sample[i], sample[j]);
    }
    return count > 1 ? 2 * total / (double)(count * (count - 1)) : 0;
}

static double mean_program_size(const ml_generations *self)
{
    double nodes = 0;
    for (size_t i = 0; i < self->members.count; i++)
        nodes += (double)ml_program_size(ml_genes_of(self, &self->members, i));
    return nodes / (double)self->members.count;
}

static ml_ga_record describe(const ml_generations *self)
{
    const ml_ga_task *task = &self->progress.task;
    double best = -INFINITY, worst = INFINITY;
    long double total = 0; /* wide enough for any sum of finite scores */
    size_t finite = 0;
    for (size_t i = 0; i < self->members.count; i++) {
        double score = self->members.scores[i];
        best = ML_MAX(best, score);
        worst = ML_MIN(worst, score);
        total += isfinite(score) ? score : 0;
        finite += isfinite(score) != 0;
    }
    ml_ga_record record = ml_ga_blank_record();
    record.best = ml_ga_oriented(task, best);
    record.mean = ml_ga_oriented(task, finite ? (double)(total / finite) : best);
    record.worst = ml_ga_oriented(task, worst);
    record.diversity = diversity(self);
    if (task->genome.kind == ML_GENOME_PROGRAMS)
        record.nodes = mean_program_size(self);
    if (self->method->describe)
        self->method->describe(self, &record);
    return record;
}

static ml_status end_generation(ml_generations *self)
{
    ml_ga_progress *progress = &self->progress;
    uint64_t generation = progress->generation, stall = self->settings.stall;
    self->is_learning = false;
    self->made = self->children.count = 0;
    self->began_at = progress->evaluations;

    ml_ga_reason limit = ml_ga_limit_reached(progress);
    progress->reason = limit ? limit : progress->reason;
    if (!progress->reason && stall && generation - self->improved_in >= stall)
        progress->reason = ML_GA_STALL;
    if (!progress->reason && generation >= self->settings.generations)
        progress->reason = ML_GA_GENERATIONS;
    return ml_ga_add_record(progress, describe(self));
}

static ml_status learn(ml_generations *self)
{
    ml_status status = self->method->learn(self);
    if (status == ML_OK)
        return end_generation(self);
    return status == ML_PAUSED ? ML_OK : status;
}

/* Scores the next child, or several. `*took_long` tells the step to end. */
static ml_status advance(ml_generations *self, bool *took_long)
{
    ml_ga_progress *progress = &self->progress;
    const ml_ga_hooks *hooks = &progress->task.hooks;
    while (self->made <= self->children.count) /* the elite have their scores already */
        ML_TRY(self->method->make(self));
    size_t population = self->settings.population, scored = self->children.count;
    size_t left = ML_MIN(population - scored, progress->task.evaluations - progress->evaluations);
    bool looks_ahead = hooks->looks_ahead && hooks->looks_ahead(hooks->self, left);
    *took_long = looks_ahead;
    /* Workers and threads need the whole generation. Without them, an account must read the same,
     * and the fitness must see the same of what the script's operators change. */
    bool whole = looks_ahead || hooks->cross || hooks->mutate || ml_account(self);
    while (whole && self->made < population)
        ML_TRY(self->method->make(self));
    const void *genes = ml_genes_of(self, &self->children, scored);
    size_t ready = looks_ahead ? hooks->score_ahead(hooks->self, genes, left) : 0;
    do
        ML_TRY(self->method->score ? self->method->score(self) : score_child(self));
    while (self->children.count < scored + ready);
    self->is_learning =
        self->children.count == population || progress->evaluations == progress->task.evaluations;
    return ML_OK;
}

ml_status ml_generations_step(ml_generations *self, size_t budget)
{
    ml_ga_progress *progress = &self->progress;
    for (bool took_long = false; !progress->reason && budget > 0 && !took_long; budget--) {
        if (!self->is_learning)
            ML_TRY(advance(self, &took_long));
        if (self->is_learning)
            ML_TRY(learn(self));
        took_long = took_long || self->is_learning;
    }
    return progress->reason ? ML_OK : ML_PAUSED;
}

ml_status ml_generations_stop(ml_generations *self)
{
    self->progress.reason = ML_GA_SECONDS;
    self->is_learning = self->progress.evaluations > self->began_at;
    while (self->is_learning)
        ML_TRY(learn(self));
    if (self->progress.reason != ML_GA_TARGET)
        self->progress.reason = ML_GA_SECONDS;
    return ML_OK;
}
