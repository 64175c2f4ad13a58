#include "csp/ac3.h"

#include "csp/constraints.h"

enum { FUEL_PER_ARC = 64 };

static uint64_t arcs_per_member(const ml_csp_constraint *constraint)
{
    return constraint->kind == ML_CSP_DIFFERENT ? constraint->count : 1;
}

static bool *queued_flag(const ml_csp_ac3 *ac3, ml_csp_arc arc)
{
    const ml_csp_constraint *constraint = &ac3->state.model->constraints[arc.constraint];
    uint64_t number = ac3->first_arc[arc.constraint] + arc.position * arcs_per_member(constraint);
    return &ac3->is_queued[number + (constraint->kind == ML_CSP_DIFFERENT ? arc.other : 0)];
}

/* Gives whether the arc was not waiting already. */
static bool enqueue(ml_csp_ac3 *ac3, ml_csp_arc arc)
{
    if (*queued_flag(ac3, arc))
        return false;
    *queued_flag(ac3, arc) = true;
    ac3->queue[(ac3->head + ac3->waiting++) % ac3->arc_count] = arc;
    return true;
}

static ml_csp_arc arc_between(const ml_csp_model *model, uint32_t index, uint32_t position,
                              uint32_t other)
{
    const ml_csp_constraint *constraint = &model->constraints[index];
    bool is_binary = constraint->kind == ML_CSP_DIFFERENT || constraint->count == 2;
    return (ml_csp_arc){index, position, is_binary ? other : ML_CSP_NONE};
}

ml_status ml_csp_ac3_open(ml_csp_ac3 *ac3, ml_csp_model *model, const ml_trace *trace)
{
    ML_TRY(ml_csp_state_open(&ac3->state, model));
    ac3->state.trace = trace;
    ac3->first_arc = ml_malloc(model->alloc, model->constraint_count, sizeof *ac3->first_arc);
    if (!ac3->first_arc)
        return ML_NO_MEMORY;
    uint64_t count = 0;
    for (size_t c = 0; c < model->constraint_count; c++) {
        ac3->first_arc[c] = count;
        count += model->constraints[c].count * arcs_per_member(&model->constraints[c]);
    }
    ac3->arc_count = ml_size_from((int64_t)count);
    ac3->queue = ml_malloc(model->alloc, ac3->arc_count, sizeof *ac3->queue);
    ac3->is_queued = ac3->queue ? ml_calloc(model->alloc, ac3->arc_count, sizeof(bool)) : NULL;
    if (!ac3->is_queued)
        return ML_NO_MEMORY;
    for (uint32_t c = 0; c < model->constraint_count; c++) {
        const ml_csp_constraint *constraint = &model->constraints[c];
        for (uint32_t position = 0; position < constraint->count; position++) {
            if (constraint->kind != ML_CSP_DIFFERENT) {
                enqueue(ac3, arc_between(model, c, position, 1 - position));
                continue;
            }
            for (uint32_t other = 0; other < constraint->count; other++)
                if (other != position)
                    enqueue(ac3, (ml_csp_arc){c, position, other});
        }
    }
    return ML_OK;
}

void ml_csp_ac3_free(ml_csp_ac3 *ac3)
{
    if (!ac3->state.model)
        return;
    ml_free(ac3->state.model->alloc, ac3->first_arc);
    ml_free(ac3->state.model->alloc, ac3->is_queued);
    ml_free(ac3->state.model->alloc, ac3->queue);
    ml_csp_state_free(&ac3->state);
}

static ml_status trace_arc(const ml_csp_ac3 *ac3, const char *kind, ml_csp_arc arc)
{
    const ml_csp_member *members = ac3->state.model->constraints[arc.constraint].members;
    uint32_t other = arc.other == ML_CSP_NONE ? ML_CSP_NONE : members[arc.other].variable;
    return ML_TRACE(ac3->state.trace, kind,
                    ML_CSP_INDEX("variable", members[arc.position].variable),
                    ML_CSP_INDEX("other", other), ML_CSP_INDEX("constraint", arc.constraint));
}

static ml_status revise(ml_csp_state *state, ml_csp_arc arc)
{
    const ml_csp_constraint *constraint = &state->model->constraints[arc.constraint];
    if (constraint->kind == ML_CSP_DIFFERENT)
        return ml_csp_revise_pair(state, arc.constraint, arc.position, arc.other);
    if (constraint->kind == ML_CSP_SUM && !state->cursor.is_open) {
        uint32_t open;
        ML_TRY(ml_csp_revise_sum(state, arc.constraint, arc.position, arc.position + 1));
        double combinations = ml_csp_combinations(state, constraint, &open);
        if (state->has_failed || !ml_csp_is_equation(constraint) ||
            combinations > ML_CSP_MOST_TRIALS)
            return ML_OK;
    }
    return ml_csp_revise_by_trial(state, arc.constraint, arc.position);
}

/* The arcs that point to the revised variable are due again, but for the reverse of this one. */
static ml_status requeue(ml_csp_ac3 *ac3, ml_csp_arc revised)
{
    const ml_csp_model *model = ac3->state.model;
    uint32_t variable = model->constraints[revised.constraint].members[revised.position].variable;
    const ml_csp_use *uses = ml_csp_uses_of(model, variable);
    for (uint32_t u = 0; u < model->variables[variable].use_count; u++) {
        uint32_t index = uses[u].constraint, count = model->constraints[index].count;
        ac3->state.fuel -= count;
        for (uint32_t position = 0; position < count; position++) {
            bool is_reverse = index == revised.constraint && position == revised.other;
            ml_csp_arc arc = arc_between(model, index, position, uses[u].position);
            if (position != uses[u].position && !is_reverse && enqueue(ac3, arc))
                ML_TRY(trace_arc(ac3, "queue", arc));
        }
    }
    return ML_OK;
}

ml_status ml_csp_ac3_step(ml_csp_ac3 *ac3, size_t budget)
{
    ml_csp_state *state = &ac3->state;
    state->fuel = (int64_t)ML_MIN(budget, INT32_MAX) * ML_CSP_FUEL_PER_UNIT;
    while (ac3->waiting > 0 && !state->has_failed) {
        if (state->fuel <= 0)
            return ML_PAUSED;
        ml_csp_arc arc = ac3->queue[ac3->head];
        if (!ac3->is_revising) {
            ac3->is_revising = true;
            ac3->revisions++;
            state->trail_size = 0; /* nothing is ever put back */
            ML_TRY(trace_arc(ac3, "revise", arc));
        }
        ML_TRY(revise(state, arc));
        ac3->is_revising = *queued_flag(ac3, arc) = false;
        ac3->head = (ac3->head + 1) % ac3->arc_count;
        ac3->waiting--;
        state->fuel -= FUEL_PER_ARC;
        if (state->trail_size > 0 && !state->has_failed)
            ML_TRY(requeue(ac3, arc));
    }
    if (!state->has_failed)
        return ML_OK;
    return ML_TRACE(state->trace, "fail", ML_CSP_INDEX("variable", state->wiped),
                    ML_CSP_INDEX("constraint", state->culprit));
}
