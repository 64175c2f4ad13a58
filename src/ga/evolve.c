#include "ga/evolve.h"

#include <string.h>

/* Diversity compares every pair of this many members, evenly spaced. */
enum { DIVERSITY_SAMPLE = 12 };

static void *genes_of(const ml_evolution *self, const ml_population *population, size_t member)
{
    return population->genes + member * self->progress.size;
}

ml_status ml_evolution_open(ml_evolution *self, const ml_ga_task *task,
                            const ml_evolve_settings *settings, ml_alloc *alloc)
{
    ML_TRY(ml_ga_progress_open(&self->progress, task, alloc));
    self->settings = *settings;
    size_t places = settings->population + 1; /* the last pair may have a child to spare */
    ml_population *both[] = {&self->members, &self->children};
    for (size_t i = 0; i < ML_COUNT(both); i++) {
        both[i]->genes = ml_malloc(alloc, places, self->progress.size);
        both[i]->scores = ml_malloc(alloc, places, sizeof(double));
        if (!both[i]->genes || !both[i]->scores)
            return ML_NO_MEMORY;
    }
    self->parents = ml_malloc(alloc, places, sizeof *self->parents);
    self->ranked = ml_malloc(alloc, places, sizeof *self->ranked);
    self->shares = ml_malloc(alloc, places, sizeof *self->shares);
    return self->parents && self->ranked && self->shares ? ML_OK : ML_NO_MEMORY;
}

void ml_evolution_close(ml_evolution *self)
{
    void *blocks[] = {self->members.genes,   self->members.scores, self->children.genes,
                      self->children.scores, self->parents,        self->ranked,
                      self->shares};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(self->progress.alloc, blocks[i]);
    ml_ga_progress_close(&self->progress);
}

/* The trace, while the generation under way is one to account for. */
static const ml_trace *account(const ml_evolution *self)
{
    uint64_t wanted = self->settings.account, generation = self->progress.generation;
    bool is_wanted = generation > 0 && (wanted == generation || wanted == ML_EVERY_GENERATION);
    return is_wanted ? self->progress.task.trace : NULL;
}

static ml_field fitness_field(const ml_evolution *self, double score)
{
    return ML_NUMBER("fitness", ml_ga_oriented(&self->progress.task, score));
}

static ml_status trace_members(ml_evolution *self, const ml_trace *trace)
{
    const ml_population *members = &self->members;
    bool has_shares = !self->progress.task.hooks.select;
    ml_selection_shares(&self->settings.selection, members->scores, members->count, self->ranked,
                        self->shares);
    for (size_t i = 0; i < members->count; i++)
        ML_TRY(ML_TRACE(trace, "member", ML_INTEGER("generation", self->progress.generation - 1),
                        ML_INTEGER("member", i + 1), fitness_field(self, members->scores[i]),
                        ML_WHEN(has_shares, ML_NUMBER("share", self->shares[i])),
                        ml_ga_genes_field(&self->progress, genes_of(self, members, i))));
    return ML_OK;
}

/* The member passes into the next generation as it is, with the score that it has. */
static void carry_over(ml_evolution *self, size_t member)
{
    size_t child = self->children.count++;
    memcpy(genes_of(self, &self->children, child), genes_of(self, &self->members, member),
           self->progress.size);
    self->children.scores[child] = self->members.scores[member];
}

static size_t best_member(const ml_population *population)
{
    size_t best = 0;
    for (size_t i = 1; i < population->count; i++)
        best = population->scores[i] > population->scores[best] ? i : best;
    return best;
}

/* Keeps the elite, and chooses every parent. */
static ml_status begin_generation(ml_evolution *self)
{
    const ml_population *members = &self->members;
    const ml_ga_hooks *hooks = &self->progress.task.hooks;
    const ml_trace *trace = account(self);
    size_t elite = self->settings.elite, wanted = (members->count - elite + 1) / 2 * 2;
    if (trace)
        ML_TRY(trace_members(self, trace));
    if (elite > 1)
        ml_rank(members->scores, members->count, self->ranked);
    for (; self->made < elite; self->made++) {
        size_t member = elite > 1 ? self->ranked[self->made].member : best_member(members);
        carry_over(self, member);
        ML_TRY(ML_TRACE(trace, "elite", ML_INTEGER("child", self->made + 1),
                        ML_INTEGER("member", member + 1)));
    }
    if (hooks->select)
        return hooks->select(hooks->self, members->scores, members->count, self->parents, wanted);
    ml_select(&self->settings.selection, members->scores, members->count, self->ranked,
              self->shares, &self->progress.random, self->parents, wanted);
    return ML_OK;
}

static ml_status mutate(ml_evolution *self, size_t child, const ml_trace *trace)
{
    ml_ga_progress *progress = &self->progress;
    const ml_ga_task *task = &progress->task;
    void *genes = genes_of(self, &self->children, child);
    size_t count = 0;
    if (task->hooks.mutate)
        ML_TRY(task->hooks.mutate(task->hooks.self, genes));
    else
        count =
            ml_mutate(&task->mutation, &task->genome, genes, progress->places, &progress->random);
    if (!count && !task->hooks.mutate)
        return ML_OK;
    return ML_TRACE(trace, "mutate", ML_INTEGER("child", child + 1),
                    ML_WHEN(count, ML_INTEGERS("places", progress->places, count)),
                    ml_ga_genes_field(progress, genes));
}

static ml_status breed_pair(ml_evolution *self)
{
    ml_ga_progress *progress = &self->progress;
    const ml_ga_task *task = &progress->task;
    const ml_trace *trace = account(self);
    const uint32_t *pair = self->parents + (self->made - self->settings.elite);
    const void *parents[] = {genes_of(self, &self->members, pair[0]),
                             genes_of(self, &self->members, pair[1])};
    void *children[] = {genes_of(self, &self->children, self->made),
                        genes_of(self, &self->children, self->made + 1)};
    ml_cuts cuts = {0};
    bool crossed = ml_random_unit(&progress->random) < self->settings.crossover_rate;
    if (!crossed) {
        memcpy(children[0], parents[0], progress->size);
        memcpy(children[1], parents[1], progress->size);
    } else if (task->hooks.cross) {
        ML_TRY(task->hooks.cross(task->hooks.self, parents, children));
    } else {
        ml_crossover crossover = self->settings.crossover;
        cuts = ml_crossover_draw_cuts(crossover, task->genome.length, &progress->random);
        ml_cross(crossover, &task->genome, cuts, parents, children, progress->room,
                 &progress->random);
    }
    for (int i = 0; i < 2 && self->made < self->settings.population; i++) {
        int64_t numbers[] = {pair[i] + 1, pair[1 - i] + 1};
        ML_TRY(ML_TRACE(trace, "cross", ML_INTEGER("child", self->made + 1),
                        ML_INTEGERS("parents", numbers, 2), ML_BOOLEAN("crossed", crossed),
                        ML_WHEN(cuts.count, ML_INTEGERS("cuts", cuts.at, cuts.count)),
                        ml_ga_genes_field(progress, children[i])));
        ML_TRY(mutate(self, self->made++, trace));
    }
    return ML_OK;
}

static ml_status make_children(ml_evolution *self)
{
    if (self->members.count > 0)
        return breed_pair(self);
    ml_ga_first_genes(&self->progress, self->made, genes_of(self, &self->children, self->made));
    self->made++;
    return ML_OK;
}

static ml_status score_children(ml_evolution *self)
{
    ml_ga_progress *progress = &self->progress;
    const ml_ga_task *task = &progress->task;
    ml_population *children = &self->children;
    size_t done = 1, waiting = self->made - children->count;
    const void *genes = genes_of(self, children, children->count);
    double *values = children->scores + children->count;
    if (task->hooks.evaluate_many)
        ML_TRY(task->hooks.evaluate_many(task->hooks.self, genes,
                                         ML_MIN(waiting, task->evaluations - progress->evaluations),
                                         progress->evaluations, values, &done));
    else
        ML_TRY(task->fitness->evaluate(task->fitness->self, genes, values));
    for (size_t i = 0; i < done; i++) {
        genes = genes_of(self, children, children->count++);
        values[i] = ml_ga_count(progress, genes, values[i]);
        if (progress->found_at == progress->evaluations)
            self->improved_in = progress->generation;
        ML_TRY(ML_TRACE(account(self), "child", ML_INTEGER("child", children->count),
                        fitness_field(self, values[i]), ml_ga_genes_field(progress, genes)));
    }
    return ML_OK;
}

static double diversity(const ml_evolution *self)
{
    const ml_population *members = &self->members;
    size_t count = ML_MIN(members->count, DIVERSITY_SAMPLE);
    const void *sample[DIVERSITY_SAMPLE];
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        sample[i] = genes_of(self, members, i * members->count / count);
        for (size_t j = 0; j < i; j++)
            total += ml_genome_distance(&self->progress.task.genome, sample[i], sample[j]);
    }
    return count > 1 ? 2 * total / (double)(count * (count - 1)) : 0;
}

static ml_ga_record describe(const ml_evolution *self)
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
    return (ml_ga_record){.best = ml_ga_oriented(task, best),
                          .mean = ml_ga_oriented(task, finite ? (double)(total / finite) : best),
                          .worst = ml_ga_oriented(task, worst),
                          .diversity = diversity(self),
                          .temperature = NAN};
}

/* When a limit cuts the generation short, members keep the places of children with no score. */
static ml_status end_generation(ml_evolution *self)
{
    ml_ga_progress *progress = &self->progress;
    uint64_t generation = progress->generation, stall = self->settings.stall;
    while (self->children.count < self->members.count)
        carry_over(self, self->children.count);
    ml_population spent = self->members;
    self->members = self->children;
    self->children = spent;
    self->made = self->children.count = 0;

    progress->reason = ml_ga_limit_reached(progress);
    if (!progress->reason && stall && generation - self->improved_in >= stall)
        progress->reason = ML_GA_STALL;
    if (!progress->reason && generation >= self->settings.generations)
        progress->reason = ML_GA_GENERATIONS;
    return ml_ga_add_record(progress, describe(self));
}

ml_status ml_evolution_step(ml_evolution *self, size_t budget)
{
    ml_ga_progress *progress = &self->progress;
    size_t population = self->settings.population;
    for (; !progress->reason && budget > 0; budget--) {
        if (self->made == 0 && self->members.count > 0)
            ML_TRY(begin_generation(self));
        /* Workers need the whole generation. Without them, an account must read the same, and the
         * fitness must see the same of what the script's operators change. */
        const ml_ga_hooks *hooks = &progress->task.hooks;
        bool whole = hooks->evaluate_many || hooks->cross || hooks->mutate || account(self);
        while (self->made < (whole ? population : self->children.count + 1))
            ML_TRY(make_children(self));
        ML_TRY(score_children(self));
        if (self->children.count == population ||
            progress->evaluations == progress->task.evaluations)
            ML_TRY(end_generation(self));
        if (progress->task.hooks.evaluate_many) /* that was a great deal of work */
            break;
    }
    return progress->reason ? ML_OK : ML_PAUSED;
}

ml_status ml_evolution_stop(ml_evolution *self)
{
    if (self->children.count > (self->members.count ? self->settings.elite : 0))
        ML_TRY(end_generation(self));
    if (self->progress.reason != ML_GA_TARGET)
        self->progress.reason = ML_GA_SECONDS;
    return ML_OK;
}
