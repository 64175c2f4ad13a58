/* Records every state and step, and then works out the true costs backward from the goals. */
#include "search/audit.h"

#include <math.h>

#include "core/store.h"
#include "search/engine.h"
#include "search/queue.h"

#define NO_STEP UINT32_MAX

static const double ROUNDING = 1e-12;

typedef struct {
    double h, cost; /* the true cost is 0 at a goal, and elsewhere infinite until it is known */
    uint32_t last_arrival;
} place;

typedef struct {
    double cost;
    uint32_t from, to, action;
    uint32_t earlier_arrival; /* the step before this one that ends at `to` */
} step;

typedef struct {
    ml_search base;
    ml_store store;
    place *places;
    step *steps;
    size_t place_count, places_capacity, step_count, steps_capacity;
    ml_queue queue;
    ml_buffer action;
} audit;

static ml_status add_place(audit *self, size_t slot, uint32_t *id)
{
    ml_search *search = &self->base;
    ml_rules *rules = search->problem.forward.rules;
    ml_state state;
    bool added, is_goal;
    double h;
    ML_TRY(ML_RULES(rules, save, slot, &state));
    ML_TRY(ml_store_add(&self->store, state, ml_state_hash(state), id, &added));
    if (!added)
        return ML_OK;
    ML_TRY(ML_RESERVE(search->alloc, self->places, self->places_capacity, self->store.count));
    ML_TRY(ml_search_heuristic(search, rules, slot, &h));
    ML_TRY(ml_search_goal(search, rules, slot, &is_goal));
    self->places[self->place_count++] = (place){h, is_goal ? 0 : INFINITY, NO_STEP};
    search->report.reached++;
    search->report.goals += is_goal;
    return is_goal ? ml_queue_push(&self->queue, (ml_rank){0}, *id) : ML_OK;
}

static ml_status begin(ml_search *search)
{
    audit *self = (audit *)search;
    uint32_t id;
    self->store.alloc = self->queue.alloc = self->action.alloc = search->alloc;
    ML_TRY(ML_RULES(search->problem.forward.rules, load, 0, search->problem.forward.start));
    return add_place(self, 0, &id);
}

static ml_status choose(ml_search *search)
{
    if (search->report.expanded == search->report.reached)
        search->report.outcome = ML_SEARCH_EXHAUSTED;
    return ML_OK;
}

static ml_status list_actions(audit *self, uint32_t id, size_t *count)
{
    ml_rules *rules = self->base.problem.forward.rules;
    ML_TRY(ML_RULES(rules, load, 0, ml_store_get(&self->store, id)));
    return ML_RULES(rules, actions, 0, count);
}

static ml_status expand(ml_search *search, size_t most)
{
    (void)most;
    audit *self = (audit *)search;
    ml_rules *rules = search->problem.forward.rules;
    uint32_t from = (uint32_t)search->report.expanded++;
    size_t count;
    ML_TRY(list_actions(self, from, &count));
    if (self->step_count + count >= NO_STEP)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(search->alloc, self->steps, self->steps_capacity, self->step_count + count));
    for (uint32_t action = 0; action < count; action++) {
        step made = {.from = from, .action = action};
        ML_TRY(ML_RULES(rules, apply, 0, action));
        ML_TRY(ml_search_cost(search, rules, 0, action, &made.cost));
        ML_TRY(add_place(self, 1, &made.to));
        made.earlier_arrival = self->places[made.to].last_arrival;
        self->places[made.to].last_arrival = (uint32_t)self->step_count;
        self->steps[self->step_count++] = made;
        search->report.generated++;
    }
    return ML_OK;
}

static bool exceeds(double h, double most)
{
    return h > most * (1 + ROUNDING);
}

static ml_status find_overestimates(audit *self, ml_audit *out)
{
    while (!ml_queue_is_empty(&self->queue)) {
        uint32_t id = ml_queue_first(&self->queue);
        const place *here = &self->places[id];
        bool is_stale = ml_queue_first_rank(&self->queue).key > here->cost;
        ml_queue_pop(&self->queue);
        if (is_stale)
            continue;
        if (exceeds(here->h, here->cost) && out->overestimates++ == 0) {
            out->overestimate.state = ml_store_get(&self->store, id);
            out->overestimate.h = here->h;
            out->overestimate.cost = here->cost;
        }
        for (uint32_t i = here->last_arrival; i != NO_STEP; i = self->steps[i].earlier_arrival) {
            const step *arrival = &self->steps[i];
            double cost = here->cost + arrival->cost;
            if (cost < self->places[arrival->from].cost) {
                self->places[arrival->from].cost = cost;
                ML_TRY(ml_queue_push(&self->queue, (ml_rank){cost}, arrival->from));
            }
        }
    }
    return ML_OK;
}

static ml_status describe_drop(audit *self, const step *drop, ml_audit *out)
{
    size_t count;
    out->drop.state = ml_store_get(&self->store, drop->from);
    out->drop.next = ml_store_get(&self->store, drop->to);
    out->drop.h = self->places[drop->from].h;
    out->drop.next_h = self->places[drop->to].h;
    out->drop.cost = drop->cost;
    ML_TRY(list_actions(self, drop->from, &count));
    if (drop->action >= count)
        return ML_OK;
    ML_TRY(ML_RULES(self->base.problem.forward.rules, action, 0, drop->action, &out->drop.action));
    return ml_search_keep(&self->action, &out->drop.action);
}

ml_status ml_search_audit(ml_search *search, ml_audit *out)
{
    audit *self = (audit *)search;
    *out = (ml_audit){0};
    for (size_t i = 0; i < self->step_count; i++) {
        const step *made = &self->steps[i];
        if (exceeds(self->places[made->from].h, made->cost + self->places[made->to].h) &&
            out->drops++ == 0)
            ML_TRY(describe_drop(self, made, out));
    }
    return find_overestimates(self, out);
}

static void release(ml_search *search)
{
    audit *self = (audit *)search;
    ml_store_free(&self->store);
    ml_queue_free(&self->queue);
    ml_buffer_free(&self->action);
    ml_free(search->alloc, self->places);
    ml_free(search->alloc, self->steps);
}

const ml_search_engine ml_audit_engine = {sizeof(audit), begin, choose, expand, NULL, release};
