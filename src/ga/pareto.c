#include "ga/pareto.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_OF_A_STEP = 1 << 20 };
#define NOBODY UINT32_MAX

size_t ml_pareto_front_size(const ml_pareto *self)
{
    size_t size = 0;
    while (size < self->run.members.count && self->standings[size].front == 0)
        size++;
    return size;
}

static double oriented(const ml_pareto *self, size_t objective, double value)
{
    return self->settings.minimize[objective] ? -value : value;
}

void ml_pareto_fitness(const ml_pareto *self, size_t member, double *out)
{
    for (size_t i = 0; i < self->objective_count; i++)
        out[i] = oriented(self, i, self->objectives[member * self->objective_count + i]);
}

static ml_status trace_standings(ml_pareto *self)
{
    ml_generations *run = &self->run;
    const ml_trace *trace = ml_account(run);
    double fitness[ML_MOST_OBJECTIVES];
    for (size_t i = 0; trace && i < run->members.count; i++) {
        ml_pareto_fitness(self, i, fitness);
        ML_TRY(ML_TRACE(trace, "member", ML_INTEGER("generation", run->progress.generation - 1),
                        ML_INTEGER("member", i + 1),
                        ML_NUMBERS("fitness", fitness, self->objective_count),
                        ML_INTEGER("front", self->standings[i].front + 1),
                        ML_NUMBER("crowding", fmax(0, self->standings[i].crowding)),
                        ml_ga_genes_field(&run->progress, ml_genes_of(run, &run->members, i))));
    }
    return ML_OK;
}

static ml_status make(ml_generations *run)
{
    ml_pareto *self = (ml_pareto *)run;
    if (run->members.count == 0) {
        ml_make_first_member(run);
        return ML_OK;
    }
    if (run->made == 0)
        ML_TRY(trace_standings(self));
    /* The members are in order, so of two the earlier wins. */
    uint32_t pair[2];
    for (size_t i = 0; i < ML_COUNT(pair); i++) {
        uint64_t one = ml_random_below(&run->progress.random, run->members.count);
        uint64_t other = ml_random_below(&run->progress.random, run->members.count);
        pair[i] = (uint32_t)ML_MIN(one, other);
    }
    return ml_breed(run, &self->settings.breeding, pair, 2);
}

static ml_status reserve_objectives(ml_pareto *self, size_t count)
{
    ml_alloc *alloc = self->run.progress.alloc;
    size_t places = 2 * self->run.settings.population;
    self->objectives = ml_malloc(alloc, places, count * sizeof(double));
    self->spare_objectives = ml_malloc(alloc, places, count * sizeof(double));
    self->objective_count = count;
    return self->objectives && self->spare_objectives ? ML_OK : ML_NO_MEMORY;
}

static ml_status score(ml_generations *run)
{
    ml_pareto *self = (ml_pareto *)run;
    const ml_fitness *fitness = run->progress.task.fitness;
    size_t child = run->children.count;
    const void *genes = ml_genes_of(run, &run->children, child);
    double list[1 + ML_MOST_OBJECTIVES];
    ML_TRY(fitness->evaluate(fitness->self, genes, list));
    if (!self->objective_count)
        ML_TRY(reserve_objectives(self, (size_t)list[0]));
    double *scores = self->objectives + (run->members.count + child) * self->objective_count;
    for (size_t i = 0; i < self->objective_count; i++)
        scores[i] = oriented(self, i, list[1 + i]);
    run->children.scores[run->children.count++] = ml_ga_count(&run->progress, genes, scores[0]);
    return ML_TRACE(ml_account(run), "child", ML_INTEGER("child", child + 1),
                    ML_NUMBERS("fitness", list + 1, self->objective_count),
                    ml_ga_genes_field(&run->progress, genes));
}

static int by_objectives(const void *first, const void *second)
{
    const ml_standing *a = first, *b = second;
    for (size_t i = 0; i < a->objective_count; i++)
        if (a->scores[i] != b->scores[i])
            return a->scores[i] > b->scores[i] ? -1 : 1;
    return a->place > b->place ? -1 : 1;
}

/* In this order, nobody is dominated by one that comes later. */
static void line_up(ml_pareto *self)
{
    self->contestants = self->run.members.count + self->run.children.count;
    self->sorted = self->front_count = 0;
    for (uint32_t i = 0; i < self->contestants; i++)
        self->standings[i] = (ml_standing){.scores = self->objectives + i * self->objective_count,
                                           .objective_count = self->objective_count,
                                           .place = i};
    qsort(self->standings, self->contestants, sizeof *self->standings, by_objectives);
}

static bool is_nowhere_worse(const ml_standing *one, const ml_standing *other)
{
    for (size_t i = 1; i < one->objective_count; i++)
        if (one->scores[i] < other->scores[i])
            return false;
    return true;
}

/* With two objectives, the last of a front is the best in the second, and so speaks for all. */
static bool front_dominates(const ml_pareto *self, size_t front, const ml_standing *newcomer,
                            size_t *work)
{
    for (uint32_t i = self->last_in_front[front]; i != NOBODY; i = self->standings[i].previous) {
        ++*work;
        if (is_nowhere_worse(&self->standings[i], newcomer))
            return true;
        if (self->objective_count <= 2)
            break;
    }
    return false;
}

/* The efficient non-dominated sort of Zhang and others (2015), with a binary search. */
static void place_in_front(ml_pareto *self, uint32_t at, size_t *work)
{
    ml_standing *newcomer = &self->standings[at];
    const ml_standing *before = &self->standings[at > 0 ? at - 1 : 0];
    if (at > 0 && before->scores[0] == newcomer->scores[0] && is_nowhere_worse(newcomer, before)) {
        newcomer->front = before->front;
        newcomer->crowding = -1;
        return;
    }
    size_t low = 0, high = self->front_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (front_dominates(self, middle, newcomer, work))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == self->front_count)
        self->last_in_front[self->front_count++] = NOBODY;
    newcomer->front = (uint32_t)low;
    newcomer->previous = self->last_in_front[low];
    self->last_in_front[low] = at;
}

/* Adds the gap between each member's two neighbours in one objective, as a share of its range. */
static void add_crowding(ml_pareto *self, size_t front, size_t objective)
{
    ml_ranked *line = self->ranked;
    size_t count = 0;
    for (uint32_t i = self->last_in_front[front]; i != NOBODY; i = self->standings[i].previous)
        line[count++] = (ml_ranked){self->standings[i].scores[objective], i};
    if (self->objective_count > 2) /* a front of two objectives is in order already */
        ml_sort_ranked(line, count);
    /* Halves, so that the difference of two huge scores stays finite. */
    double range = line[0].score / 2 - line[count - 1].score / 2;
    for (size_t i = 0; i < count; i++) {
        bool is_end = i == 0 || i == count - 1;
        double gap = is_end ? INFINITY : (line[i - 1].score / 2 - line[i + 1].score / 2) / range;
        self->standings[line[i].member].crowding += isnan(gap) ? 0 : gap;
    }
}

static int by_standing(const void *first, const void *second)
{
    const ml_standing *a = first, *b = second;
    if (a->front != b->front)
        return a->front < b->front ? -1 : 1;
    if (a->crowding != b->crowding)
        return a->crowding > b->crowding ? -1 : 1;
    return a->place > b->place ? -1 : 1;
}

/* The survivors are gathered after the children, and then become the members. */
static void keep_survivors(ml_pareto *self)
{
    ml_generations *run = &self->run;
    ml_population *members = &run->members, *children = &run->children;
    size_t count = ML_MIN(self->contestants, run->settings.population),
           size = self->objective_count;
    for (size_t front = 0; front < self->front_count; front++)
        for (size_t objective = 0; objective < size; objective++)
            add_crowding(self, front, objective);
    qsort(self->standings, self->contestants, sizeof *self->standings, by_standing);
    for (size_t i = 0; i < members->count; i++)
        ml_copy_member(run, members, i, children, children->count + i);
    for (size_t i = 0; i < count; i++) {
        size_t place = self->standings[i].place;
        place = place < members->count ? children->count + place : place - members->count;
        ml_copy_member(run, children, place, members, i);
        memcpy(self->spare_objectives + i * size, self->standings[i].scores, size * sizeof(double));
    }
    double *spent = self->objectives;
    self->objectives = self->spare_objectives;
    self->spare_objectives = spent;
    members->count = count;
    self->contestants = 0;
}

static ml_status trace_front(ml_pareto *self)
{
    const ml_trace *trace = self->run.progress.task.trace;
    size_t count = trace ? ml_pareto_front_size(self) : 0, size = self->objective_count;
    for (size_t i = 0; i < count; i++)
        ml_pareto_fitness(self, i, self->spare_objectives + i * size);
    return ML_TRACE(trace, "front", ML_INTEGER("generation", self->run.progress.generation),
                    ML_NUMBERS("points", self->spare_objectives, count * size));
}

static ml_status learn(ml_generations *run)
{
    ml_pareto *self = (ml_pareto *)run;
    if (!self->contestants)
        line_up(self);
    for (size_t work = 0; self->sorted < self->contestants; self->sorted++) {
        if (work > WORK_OF_A_STEP)
            return ML_PAUSED;
        place_in_front(self, (uint32_t)self->sorted, &work);
    }
    keep_survivors(self);
    return trace_front(self);
}

static void describe(const ml_generations *run, ml_ga_record *record)
{
    record->best = record->mean = record->worst = NAN;
    record->front = (double)ml_pareto_front_size((const ml_pareto *)run);
}

static void release(ml_generations *run)
{
    ml_pareto *self = (ml_pareto *)run;
    void *blocks[] = {self->objectives, self->spare_objectives, self->standings,
                      self->last_in_front, self->ranked};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(run->progress.alloc, blocks[i]);
}

ml_status ml_pareto_open(ml_pareto *self, const ml_ga_task *task,
                         const ml_pareto_settings *settings, ml_alloc *alloc)
{
    static const ml_ga_method method = {
        .make = make, .score = score, .learn = learn, .describe = describe, .close = release};
    size_t places = 2 * settings->generations.population;
    self->settings = *settings;
    ML_TRY(ml_generations_open(&self->run, &method, task, &settings->generations, places, alloc));
    self->standings = ml_malloc(alloc, places, sizeof *self->standings);
    self->last_in_front = ml_malloc(alloc, places, sizeof *self->last_in_front);
    self->ranked = ml_malloc(alloc, places, sizeof *self->ranked);
    return self->standings && self->last_in_front && self->ranked ? ML_OK : ML_NO_MEMORY;
}
