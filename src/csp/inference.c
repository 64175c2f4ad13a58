#include "csp/inference.h"

#include "csp/constraints.h"

/* Global inference puts a test off while it has more combinations than these, for two open
 * variables and for more: searching is then cheaper than looking ahead. It also learns at which
 * sizes of domain its trials prune nothing, and then makes only a sample of those. */
enum { MOST_PAIRS = 1 << 20, MOST_TUPLES = 1000 };
enum { PATIENCE = 200, TRIALS_PER_SUCCESS = 8, SAMPLE_EVERY = 256 };

static bool is_watched(const ml_csp_propagator *propagator, uint32_t index)
{
    const ml_csp_constraint *constraint = &propagator->state->model->constraints[index];
    if (constraint->kind != ML_CSP_DIFFERENT)
        return true;
    /* With values to spare, counting them seldom finds anything. */
    return propagator->inference == ML_CSP_GLOBAL && constraint->slots > 0 &&
           ml_csp_values_left(propagator->state, index) <=
               constraint->count + constraint->count / 2;
}

ml_status ml_csp_propagator_open(ml_csp_propagator *propagator, ml_csp_state *state,
                                 ml_csp_inference inference, const bool *assigned)
{
    const ml_csp_model *model = state->model;
    *propagator = (ml_csp_propagator){state, inference, assigned, .cause = ML_CSP_NONE,
                                      .current = ML_CSP_NONE};
    if (inference < ML_CSP_ARCS)
        return ML_OK;
    while (propagator->mask < model->constraint_count)
        propagator->mask = 2 * propagator->mask + 1;
    propagator->queue = ml_malloc(model->alloc, propagator->mask + 1, sizeof(uint32_t));
    propagator->is_queued = ml_calloc(model->alloc, model->constraint_count, sizeof(bool));
    propagator->watchers = ml_malloc(model->alloc, model->member_count, sizeof(uint32_t));
    propagator->first_watcher =
        ml_calloc(model->alloc, model->variable_count + 1, sizeof(uint32_t));
    if (!propagator->queue || !propagator->is_queued || !propagator->watchers ||
        !propagator->first_watcher)
        return ML_NO_MEMORY;
    for (uint32_t c = 0; c < model->constraint_count; c++) {
        if (is_watched(propagator, c)) {
            propagator->is_queued[c] = true;
            propagator->queue[propagator->tail++] = c;
        }
    }
    for (uint32_t variable = 0, count = 0; variable < model->variable_count; variable++) {
        const ml_csp_use *uses = ml_csp_uses_of(model, variable);
        for (uint32_t u = 0; u < model->variables[variable].use_count; u++)
            if (propagator->is_queued[uses[u].constraint])
                propagator->watchers[count++] = uses[u].constraint;
        propagator->first_watcher[variable + 1] = count;
    }
    return ML_OK;
}

void ml_csp_propagator_free(ml_csp_propagator *propagator)
{
    void *blocks[] = {propagator->queue, propagator->is_queued, propagator->watchers,
                      propagator->first_watcher, propagator->settled};
    for (size_t i = 0; propagator->state && i < ML_COUNT(blocks); i++)
        ml_free(propagator->state->model->alloc, blocks[i]);
}

void ml_csp_propagator_undo(ml_csp_propagator *propagator, size_t mark)
{
    ml_csp_undo(propagator->state, mark);
    for (; propagator->head != propagator->tail; propagator->head++)
        propagator->is_queued[propagator->queue[propagator->head & propagator->mask]] = false;
    while (propagator->settled_count > 0 &&
           propagator->settled[propagator->settled_count - 1].mark > mark)
        propagator->is_queued[propagator->settled[--propagator->settled_count].constraint] = false;
    propagator->woken = mark;
    propagator->struck = 0;
    propagator->cause = ML_CSP_NONE;
}

static inline void wake(ml_csp_propagator *propagator)
{
    const ml_csp_state *state = propagator->state;
    const uint32_t *first = propagator->first_watcher, *watchers = propagator->watchers;
    uint32_t *queue = propagator->queue, tail = propagator->tail, mask = propagator->mask;
    bool *is_queued = propagator->is_queued;
    for (size_t i = propagator->woken, count = state->trail_size; i < count; i++) {
        uint32_t variable = state->trail[i].variable;
        for (uint32_t w = first[variable], end = first[variable + 1]; w < end; w++) {
            uint32_t constraint = watchers[w];
            queue[tail & mask] = constraint;
            tail += !is_queued[constraint];
            is_queued[constraint] = true;
        }
    }
    propagator->tail = tail;
    propagator->woken = state->trail_size;
}

/* A test prunes most readily when the smallest of its open domains is small. */
static int32_t *futility_of(ml_csp_propagator *propagator, const ml_csp_constraint *test)
{
    uint32_t smallest = UINT32_MAX;
    for (uint32_t i = 0; i < test->count; i++) {
        uint32_t size = propagator->state->sizes[test->members[i].variable];
        smallest = size > 1 ? ML_MIN(smallest, size) : smallest;
    }
    return &propagator->futility[test->count > 2][__builtin_clz(smallest - 1)];
}

static bool is_worth_trials(ml_csp_propagator *propagator, const ml_csp_constraint *constraint)
{
    bool is_global = propagator->inference == ML_CSP_GLOBAL;
    bool is_sum = constraint->kind == ML_CSP_SUM;
    if (is_sum && (is_global || !ml_csp_is_equation(constraint)))
        return false;
    uint32_t open;
    double combinations = ml_csp_combinations(propagator->state, constraint, &open);
    propagator->on_trial = NULL;
    if (!is_global)
        return open > 2 ? combinations <= ML_CSP_MOST_TRIALS : !is_sum;
    if (open < 2)
        return true;
    if (combinations > (open == 2 ? MOST_PAIRS : MOST_TUPLES))
        return false;
    propagator->on_trial = futility_of(propagator, constraint);
    return *propagator->on_trial < PATIENCE || ++propagator->put_off % SAMPLE_EVERY == 0;
}

/* A consistent constraint with at most one open member can rule out nothing more. */
static ml_status settle(ml_csp_propagator *propagator, uint32_t index)
{
    const ml_csp_state *state = propagator->state;
    uint32_t open;
    ml_csp_combinations(state, &state->model->constraints[index], &open);
    propagator->is_queued[index] = open < 2 && !state->has_failed;
    if (!propagator->is_queued[index])
        return ML_OK;
    ML_TRY(ML_RESERVE(state->model->alloc, propagator->settled, propagator->settled_capacity,
                      propagator->settled_count + 1));
    propagator->settled[propagator->settled_count++] = (ml_csp_settled){index, state->trail_size};
    return ML_OK;
}

/* Once one member is revised, every value that it has left is part of an allowed combination. So
 * the members with a single value need no revision of their own, unless all are such. */
static ml_status continue_trials(ml_csp_propagator *propagator)
{
    ml_csp_state *state = propagator->state;
    uint32_t index = propagator->current;
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    for (; propagator->progress < constraint->count && !state->has_failed; propagator->progress++) {
        uint32_t position = propagator->progress;
        bool is_last_chance = position + 1 == constraint->count && !propagator->has_revised;
        if (state->sizes[constraint->members[position].variable] > 1 || is_last_chance) {
            ML_TRY(ml_csp_revise_by_trial(state, index, position));
            propagator->has_revised = true;
        }
    }
    if (propagator->on_trial) {
        bool has_pruned = state->trail_size > propagator->woken;
        int32_t futility = *propagator->on_trial + (has_pruned ? -TRIALS_PER_SUCCESS : 1);
        *propagator->on_trial = ML_MAX(-PATIENCE, ML_MIN(futility, PATIENCE));
    }
    /* The constraint is now consistent, so its own changes must not wake it. */
    propagator->is_queued[index] = true;
    wake(propagator);
    propagator->has_revised = false;
    propagator->current = ML_CSP_NONE;
    propagator->progress = 0;
    return settle(propagator, index);
}

static inline ml_status revise_next(ml_csp_propagator *propagator)
{
    ml_csp_state *state = propagator->state;
    uint32_t index = propagator->queue[propagator->head++ & propagator->mask];
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    propagator->is_queued[index] = false;
    if (constraint->kind == ML_CSP_DIFFERENT)
        return ml_csp_count_values(state, index);
    state->fuel -= constraint->count;
    if (constraint->kind == ML_CSP_SUM)
        ML_TRY(ml_csp_revise_sum(state, index, 0, constraint->count));
    if (state->has_failed || !is_worth_trials(propagator, constraint))
        return ML_OK;
    propagator->current = index;
    return continue_trials(propagator);
}

ml_status ml_csp_propagate(ml_csp_propagator *propagator)
{
    ml_csp_state *state = propagator->state;
    if (propagator->current != ML_CSP_NONE)
        ML_TRY(continue_trials(propagator));
    while (!state->has_failed) {
        if (state->fuel <= 0)
            return ML_PAUSED;
        if (propagator->struck < state->fixed_count) {
            uint32_t variable = state->fixed[propagator->struck++];
            ML_TRY(ml_csp_strike(state, variable));
            propagator->cause = state->has_failed ? variable : ML_CSP_NONE;
            continue;
        }
        wake(propagator);
        if (propagator->head == propagator->tail) {
            propagator->struck = state->fixed_count = 0;
            break;
        }
        ML_TRY(revise_next(propagator));
    }
    return ML_OK;
}

/* The position of a constraint's only unassigned member, or ML_CSP_NONE. */
static uint32_t last_unassigned(const ml_csp_constraint *constraint, const bool *assigned)
{
    uint32_t found = ML_CSP_NONE;
    for (uint32_t i = constraint->count; i-- > 0;) {
        if (assigned[constraint->members[i].variable])
            continue;
        if (found != ML_CSP_NONE)
            return ML_CSP_NONE;
        found = i;
    }
    return found;
}

static ml_status prune_last(const ml_csp_propagator *propagator, uint32_t index)
{
    ml_csp_state *state = propagator->state;
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    if (constraint->kind == ML_CSP_DIFFERENT)
        return ML_OK;
    uint32_t position = last_unassigned(constraint, propagator->assigned);
    if (position == ML_CSP_NONE || state->sizes[constraint->members[position].variable] == 0)
        return ML_OK;
    return constraint->kind == ML_CSP_SUM ? ml_csp_revise_sum(state, index, position, position + 1)
                                          : ml_csp_revise_by_trial(state, index, position);
}

ml_status ml_csp_check_forward(ml_csp_propagator *propagator, uint32_t variable,
                               bool stops_at_failure)
{
    ml_csp_state *state = propagator->state;
    const ml_csp_model *model = state->model;
    bool is_start = variable == ML_CSP_NONE;
    size_t count = is_start ? model->constraint_count : model->variables[variable].use_count;
    if (!is_start && propagator->progress == 0) {
        ML_TRY(ml_csp_strike(state, variable));
        propagator->cause = state->has_failed ? variable : ML_CSP_NONE;
    }
    /* `progress` counts from 1, so that a call after a pause does not strike again. */
    propagator->progress = ML_MAX(propagator->progress, 1);
    for (; propagator->progress <= count; propagator->progress++) {
        uint32_t nth = propagator->progress - 1;
        if (stops_at_failure && state->has_failed)
            break;
        state->has_failed = false;
        state->fuel--;
        ML_TRY(prune_last(propagator,
                          is_start ? nth : ml_csp_uses_of(model, variable)[nth].constraint));
    }
    propagator->progress = state->fixed_count = 0;
    return ML_OK;
}
