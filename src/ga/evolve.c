#include "ga/evolve.h"

#include "ga/program.h"

static ml_status select_parents(ml_evolution *self, uint32_t *chosen, size_t wanted)
{
    const ml_population *members = &self->run.members;
    const ml_ga_hooks *hooks = &self->run.progress.task.hooks;
    if (hooks->select)
        return hooks->select(hooks->self, members->scores, members->count, chosen, wanted);
    ml_select(&self->settings.selection, members->scores, members->count, self->ranked,
              self->shares, &self->run.progress.random, chosen, wanted);
    return ML_OK;
}

/* The double tournament of Luke and Panait: each parent meets a rival that was selected too. */
static ml_status prefer_small_programs(ml_evolution *self, size_t wanted)
{
    ml_generations *run = &self->run;
    ML_TRY(select_parents(self, self->rivals, wanted));
    for (size_t i = 0; i < wanted; i++) {
        size_t own = ml_program_size(ml_genes_of(run, &run->members, self->parents[i]));
        size_t other = ml_program_size(ml_genes_of(run, &run->members, self->rivals[i]));
        bool wants_smaller = ml_random_unit(&run->progress.random) < self->settings.parsimony;
        if (wants_smaller == (other < own))
            self->parents[i] = self->rivals[i];
    }
    return ML_OK;
}

static ml_status trace_members(ml_evolution *self)
{
    const ml_population *members = &self->run.members;
    ml_selection_shares(&self->settings.selection, members->scores, members->count, self->ranked,
                        self->shares);
    return ml_trace_members(&self->run, self->run.progress.task.hooks.select ? NULL : self->shares);
}

static ml_status keep_elite(ml_evolution *self)
{
    ml_generations *run = &self->run;
    size_t elite = self->settings.elite;
    if (elite > 1)
        ml_rank(run->members.scores, run->members.count, self->ranked);
    for (; run->made < elite; run->made++) {
        size_t member = elite > 1 ? self->ranked[run->made].member : ml_best_member(&run->members);
        ml_copy_member(run, &run->members, member, &run->children, run->children.count++);
        ML_TRY(ML_TRACE(ml_account(run), "elite", ML_INTEGER("child", run->made + 1),
                        ML_INTEGER("member", member + 1)));
    }
    return ML_OK;
}

/* Keeps the elite, and chooses every parent. */
static ml_status begin_generation(ml_evolution *self)
{
    ml_generations *run = &self->run;
    if (ml_account(run))
        ML_TRY(trace_members(self));
    ML_TRY(keep_elite(self));
    size_t wanted = (run->members.count - self->settings.elite + 1) / 2 * 2;
    ML_TRY(select_parents(self, self->parents, wanted));
    return self->rivals ? prefer_small_programs(self, wanted) : ML_OK;
}

static ml_status make(ml_generations *run)
{
    ml_evolution *self = (ml_evolution *)run;
    if (run->members.count == 0) {
        ml_make_first_member(run);
        return ML_OK;
    }
    if (run->made == 0)
        ML_TRY(begin_generation(self));
    const uint32_t *chosen = self->parents + (run->made - self->settings.elite);
    if (self->settings.replacement == ML_REPLACE_ALL)
        return ml_breed(run, &self->settings.breeding, chosen, 2);
    return ml_breed(run, &self->settings.breeding, (uint32_t[]){(uint32_t)run->made, *chosen}, 1);
}

static ml_status learn(ml_generations *run)
{
    const ml_evolution *self = (ml_evolution *)run;
    ml_population *members = &run->members, *children = &run->children;
    if (self->settings.replacement == ML_REPLACE_PARENT && members->count > 0) {
        for (size_t i = 0; i < children->count; i++)
            ml_replace_parent(run, i);
        return ML_OK;
    }
    /* When a limit cuts the generation short, members keep the places of children with no score. */
    for (; children->count < members->count; children->count++)
        ml_copy_member(run, members, children->count, children, children->count);
    ml_promote_children(run);
    return ML_OK;
}

static void release(ml_generations *run)
{
    ml_evolution *self = (ml_evolution *)run;
    void *blocks[] = {self->parents, self->rivals, self->ranked, self->shares};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(run->progress.alloc, blocks[i]);
}

ml_status ml_evolution_open(ml_evolution *self, const ml_ga_task *task,
                            const ml_evolve_settings *settings, ml_alloc *alloc)
{
    static const ml_ga_method method = {.make = make, .learn = learn, .close = release};
    size_t places = settings->generations.population + 1; /* the last pair may have one to spare */
    self->settings = *settings;
    if (settings->replacement == ML_REPLACE_PARENT) {
        self->settings.elite = 0;
        self->settings.breeding.forbids_copies = true;
    }
    ML_TRY(ml_generations_open(&self->run, &method, task, &settings->generations, places, alloc));
    if (task->genome.kind == ML_GENOME_PROGRAMS) {
        self->rivals = ml_malloc(alloc, places, sizeof *self->rivals);
        if (!self->rivals)
            return ML_NO_MEMORY;
    }
    self->parents = ml_malloc(alloc, places, sizeof *self->parents);
    self->ranked = ml_malloc(alloc, places, sizeof *self->ranked);
    self->shares = ml_malloc(alloc, places, sizeof *self->shares);
    return self->parents && self->ranked && self->shares ? ML_OK : ML_NO_MEMORY;
}
