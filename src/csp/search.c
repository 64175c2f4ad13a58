/* The weighted order with propagation is no textbook search, and is here called adaptive. It rules
 * a value out after trying it and chooses a variable afresh, it leaves variables with one value for
 * last, and until the first solution it starts again at growing intervals, keeping its weights. */
#include "csp/search.h"

#include <stdlib.h>

#include "csp/constraints.h"

enum { FUEL_PER_PHASE = 64, FIRST_RESTART = 100 };

typedef enum {
    INFER,  /* rules out what the latest assignment forbids */
    CHOOSE, /* picks the next variable */
    RANK,  /* with least constraining values: gives it a value on trial, or sorts them at the end */
    WEIGH, /* counts what that value rules out */
    TRY,   /* assigns its next value */
    BACK,  /* takes the latest assignment back */
    SOLVED,
} search_phase;

typedef struct {
    uint32_t variable;
    uint32_t bit; /* that it has, or last had */
    size_t next;  /* the bit to try from, or the index in `ranked` */
    size_t first_ranked;
    size_t mark;        /* of the trail, before the assignment */
    uint64_t solutions; /* that were known before it */
} choice;

typedef struct {
    uint64_t ruled_out;
    uint32_t bit;
} ranked_value;

struct ml_csp_search {
    ml_csp_model *model;
    ml_csp_options options;
    ml_csp_report report;
    ml_csp_state state;
    ml_csp_propagator propagator;
    ml_csp_chooser chooser;
    search_phase phase;
    choice *choices;
    size_t depth;
    ranked_value *ranked; /* the values of each choice, when they are not tried as listed */
    size_t ranked_count, ranked_capacity;
    bool is_adaptive;
    bool has_plain_values; /* the constraints only tell whether values are equal */
    uint64_t failures, restart_at;
};

static bool only_compares_values(const ml_csp_model *model)
{
    for (size_t c = 0; c < model->constraint_count; c++)
        if (model->constraints[c].kind != ML_CSP_DIFFERENT)
            return false;
    for (size_t m = 0; m < model->member_count; m++)
        if (model->members[m].amount != 0)
            return false;
    return true;
}

static ml_status open_search(ml_csp_search *search)
{
    ml_csp_model *model = search->model;
    const ml_csp_options *options = &search->options;
    search->is_adaptive = options->order == ML_CSP_WEIGHTED && options->inference >= ML_CSP_ARCS;
    search->has_plain_values = search->is_adaptive && only_compares_values(model);
    search->restart_at = FIRST_RESTART;
    search->choices = ml_malloc(model->alloc, model->variable_count, sizeof *search->choices);
    if (!search->choices)
        return ML_NO_MEMORY;
    ML_TRY(ml_csp_state_open(&search->state, model));
    ML_TRY(
        ml_csp_chooser_open(&search->chooser, &search->state, options->order, search->is_adaptive));
    return ml_csp_propagator_open(&search->propagator, &search->state, options->inference,
                                  search->chooser.assigned);
}

ml_status ml_csp_search_new(ml_csp_model *model, const ml_csp_options *options, ml_csp_search **out)
{
    ml_csp_search *search = ml_calloc(model->alloc, 1, sizeof *search);
    if (!search)
        return ML_NO_MEMORY;
    search->model = model;
    search->options = *options;
    ml_status status = open_search(search);
    if (status == ML_OK)
        *out = search;
    else
        ml_csp_search_free(search);
    return status;
}

void ml_csp_search_free(ml_csp_search *search)
{
    if (!search)
        return;
    ml_csp_propagator_free(&search->propagator);
    ml_csp_chooser_free(&search->chooser);
    ml_csp_state_free(&search->state);
    ml_free(search->model->alloc, search->choices);
    ml_free(search->model->alloc, search->ranked);
    ml_free(search->model->alloc, search);
}

static ml_status trace_value(const ml_csp_search *search, const char *kind, uint32_t variable,
                             uint32_t bit)
{
    return ML_TRACE(search->options.trace, kind, ML_CSP_INDEX("variable", variable),
                    ML_CSP_VALUE("value", search->model, variable, bit));
}

static void undo(ml_csp_search *search, size_t mark)
{
    size_t size = search->state.trail_size;
    ml_csp_propagator_undo(&search->propagator, mark);
    ml_csp_chooser_undo(&search->chooser, size);
}

/* Cuts the variable's domain down to one value, which is no pruning to be traced. */
static ml_status fix(ml_csp_search *search, uint32_t variable, uint32_t bit)
{
    search->state.trace = NULL;
    return ml_csp_keep(&search->state, ML_CSP_NONE, variable, bit, bit + 1);
}

static void blame(ml_csp_search *search)
{
    const ml_csp_state *state = &search->state;
    search->failures++;
    if (search->propagator.cause != ML_CSP_NONE) {
        ml_csp_blame(&search->chooser, search->propagator.cause);
        ml_csp_blame(&search->chooser, state->wiped);
    } else if (state->culprit != ML_CSP_NONE) {
        const ml_csp_constraint *culprit = &search->model->constraints[state->culprit];
        for (uint32_t i = 0; i < culprit->count; i++)
            ml_csp_blame(&search->chooser, culprit->members[i].variable);
    }
}

/* Without inference it still checks forward, but traces nothing, and an empty domain is no failure.
 * That leaves each variable the values that break no constraint, which the orders and TRY need. */
static ml_status infer(ml_csp_search *search)
{
    ml_csp_state *state = &search->state;
    ml_csp_inference inference = search->options.inference;
    bool can_fail = inference != ML_CSP_NO_INFERENCE || search->depth == 0;
    state->trace = inference == ML_CSP_NO_INFERENCE ? NULL : search->options.trace;
    if (inference >= ML_CSP_ARCS) {
        ML_TRY(ml_csp_propagate(&search->propagator));
    } else {
        uint32_t latest = search->depth ? search->choices[search->depth - 1].variable : ML_CSP_NONE;
        ML_TRY(ml_csp_check_forward(&search->propagator, latest, can_fail));
    }
    if (!can_fail || !state->has_failed) {
        state->has_failed = false;
        search->phase = CHOOSE;
        return ML_OK;
    }
    search->phase = BACK;
    blame(search);
    return ML_TRACE(search->options.trace, "fail", ML_CSP_INDEX("variable", state->wiped),
                    ML_CSP_INDEX("constraint", state->culprit));
}

/* The variables that an adaptive search has left for last are all assigned at a solution. */
static ml_status trace_the_rest(const ml_csp_search *search, bool are_assigned)
{
    uint32_t count = (uint32_t)search->model->variable_count;
    for (uint32_t i = 0; search->options.trace && i < count; i++) {
        uint32_t variable = are_assigned ? i : count - 1 - i;
        if (!search->chooser.assigned[variable])
            ML_TRY(trace_value(search, are_assigned ? "assign" : "backtrack", variable,
                               ml_csp_first(&search->state, variable)));
    }
    return ML_OK;
}

static ml_status accept_solution(ml_csp_search *search)
{
    size_t rest = search->model->variable_count - search->depth;
    if (search->report.assignments + rest > search->options.most_assignments)
        return ML_LIMIT;
    search->report.assignments += rest;
    ML_TRY(trace_the_rest(search, true));
    search->report.solutions++;
    search->phase = SOLVED;
    return ML_TRACE(search->options.trace, "solution",
                    ML_INTEGER("number", search->report.solutions));
}

static ml_status leave_solution(ml_csp_search *search)
{
    search->report.backtracks += search->model->variable_count - search->depth;
    search->phase = BACK;
    return trace_the_rest(search, false);
}

static ml_status choose(ml_csp_search *search)
{
    uint32_t variable = ml_csp_choose(&search->chooser);
    if (variable == ML_CSP_NONE)
        return accept_solution(search);
    search->choices[search->depth++] = (choice){.variable = variable,
                                                .first_ranked = search->ranked_count,
                                                .mark = search->state.trail_size,
                                                .solutions = search->report.solutions};
    ml_csp_set_assigned(&search->chooser, variable, true);
    search->phase = search->options.least_constraining ? RANK : TRY;
    return ML_OK;
}

static void drop_choice(ml_csp_search *search)
{
    const choice *latest = &search->choices[--search->depth];
    search->ranked_count = latest->first_ranked;
    ml_csp_set_assigned(&search->chooser, latest->variable, false);
}

static int compare_ranked(const void *first, const void *second)
{
    const ranked_value *a = first, *b = second;
    if (a->ruled_out != b->ruled_out)
        return a->ruled_out < b->ruled_out ? -1 : 1;
    return (a->bit > b->bit) - (a->bit < b->bit);
}

/* RANK and WEIGH take turns, to find how many values forward checking rules out for each value. */
static ml_status rank(ml_csp_search *search, choice *latest)
{
    latest->bit = ml_csp_next(&search->state, latest->variable, (uint32_t)latest->next);
    if (latest->bit != ML_CSP_NONE) {
        latest->next = latest->bit + 1;
        search->phase = WEIGH;
        return fix(search, latest->variable, latest->bit);
    }
    latest->next = latest->first_ranked;
    if (search->ranked_count > latest->first_ranked)
        qsort(search->ranked + latest->first_ranked, search->ranked_count - latest->first_ranked,
              sizeof *search->ranked, compare_ranked);
    search->phase = TRY;
    return ML_OK;
}

static ml_status weigh(ml_csp_search *search, const choice *latest)
{
    ml_csp_state *state = &search->state;
    ML_TRY(ml_csp_check_forward(&search->propagator, latest->variable, false));
    ML_TRY(ML_RESERVE(search->model->alloc, search->ranked, search->ranked_capacity,
                      search->ranked_count + 1));
    uint64_t ruled_out = 0;
    while (state->trail_size > latest->mark) {
        const ml_csp_change *change = &state->trail[state->trail_size - 1];
        if (change->variable != latest->variable)
            ruled_out += change->size - state->sizes[change->variable];
        ml_csp_undo(state, state->trail_size - 1);
    }
    ml_csp_propagator_undo(&search->propagator, latest->mark);
    search->ranked[search->ranked_count++] = (ranked_value){ruled_out, latest->bit};
    search->phase = RANK;
    return ML_OK;
}

/* Shows the values from `from` up to `to` that plain backtracking tries in vain. */
static ml_status trace_rejected(const ml_csp_search *search, uint32_t variable, uint32_t from,
                                uint32_t to)
{
    const ml_csp_state *state = &search->state;
    const ml_csp_domain *domain = ml_csp_domain_of(search->model, variable);
    for (uint32_t bit = from; bit < ML_MIN(to, domain->bits); bit++) {
        if (domain->places[bit] == ML_CSP_NONE || ml_csp_has(state, variable, bit))
            continue;
        uint32_t word = search->model->variables[variable].word + bit / 64;
        const ml_csp_change *change = &state->trail[state->trail_size - 1];
        while (change->word != word || !(change->bits >> bit % 64 & 1))
            change--;
        ML_TRY(ML_TRACE(search->options.trace, "reject", ML_CSP_INDEX("variable", variable),
                        ML_CSP_VALUE("value", search->model, variable, bit),
                        ML_CSP_INDEX("constraint", change->constraint)));
    }
    return ML_OK;
}

static ml_status next_value(ml_csp_search *search, choice *latest)
{
    uint32_t from = 0, to = ML_CSP_NONE;
    if (!search->options.least_constraining) {
        from = (uint32_t)latest->next;
        to = latest->bit = ml_csp_next(&search->state, latest->variable, from);
        latest->next = (size_t)latest->bit + 1;
    } else if (latest->next < search->ranked_count) {
        latest->bit = search->ranked[latest->next++].bit;
        return ML_OK;
    } else {
        latest->bit = ML_CSP_NONE;
    }
    if (search->options.trace && search->options.inference == ML_CSP_NO_INFERENCE)
        return trace_rejected(search, latest->variable, from, to);
    return ML_OK;
}

static ml_status try_value(ml_csp_search *search, choice *latest)
{
    ML_TRY(next_value(search, latest));
    if (latest->bit == ML_CSP_NONE) {
        drop_choice(search);
        search->phase = BACK;
        return ML_OK;
    }
    if (search->report.assignments >= search->options.most_assignments)
        return ML_LIMIT;
    search->report.assignments++;
    search->phase = INFER;
    ML_TRY(fix(search, latest->variable, latest->bit));
    return trace_value(search, "assign", latest->variable, latest->bit);
}

static bool has_key(const ml_csp_state *state, uint32_t variable, double key)
{
    return ml_csp_has(state, variable,
                      ml_csp_bit_of(ml_csp_domain_of(state->model, variable), key));
}

/* Whether every variable has both values or neither. The assigned ones differ soonest. */
static bool are_interchangeable(ml_csp_search *search, double a, double b)
{
    ml_csp_state *state = &search->state;
    for (size_t i = 0; i < search->depth + search->model->variable_count; i++) {
        uint32_t variable =
            i < search->depth ? search->choices[i].variable : (uint32_t)(i - search->depth);
        state->fuel--;
        if (has_key(state, variable, a) != has_key(state, variable, b))
            return false;
    }
    return true;
}

/* When a value has led to no solution, nor will one that could change places with it, as two
 * colours can that are both still unused. */
static ml_status rule_out(ml_csp_search *search, const choice *tried)
{
    ml_csp_state *state = &search->state;
    uint32_t variable = tried->variable;
    const double *keys = ml_csp_domain_of(search->model, variable)->keys;
    state->trace = search->options.trace;
    search->phase = INFER;
    if (search->has_plain_values && tried->solutions == search->report.solutions) {
        for (uint32_t bit = ml_csp_first(state, variable); bit != ML_CSP_NONE;
             bit = ml_csp_next(state, variable, bit + 1))
            if (bit != tried->bit && are_interchangeable(search, keys[tried->bit], keys[bit]))
                ML_TRY(ml_csp_remove_bit(state, ML_CSP_NONE, variable, bit));
    }
    return ml_csp_remove_bit(state, ML_CSP_NONE, variable, tried->bit);
}

static ml_status take_back(ml_csp_search *search, const choice *latest)
{
    undo(search, latest->mark);
    search->report.backtracks++;
    return trace_value(search, "backtrack", latest->variable, latest->bit);
}

static ml_status restart(ml_csp_search *search)
{
    while (search->depth > 0) {
        ML_TRY(take_back(search, &search->choices[search->depth - 1]));
        drop_choice(search);
    }
    search->restart_at = search->failures + search->failures / 2 + FIRST_RESTART;
    search->report.restarts++;
    search->phase = INFER;
    /* The problem has proved hard enough for a closer look at each all-different. */
    for (uint32_t c = 0; c < search->model->constraint_count; c++)
        if (search->options.inference == ML_CSP_GLOBAL && search->model->constraints[c].slots)
            ML_TRY(ml_csp_match_values(&search->state, c));
    return ML_TRACE(search->options.trace, "restart",
                    ML_INTEGER("number", search->report.restarts));
}

static ml_status go_back(ml_csp_search *search)
{
    if (search->depth == 0) {
        search->report.is_exhausted = true;
        return ML_OK;
    }
    if (search->is_adaptive && search->failures >= search->restart_at && !search->report.solutions)
        return restart(search);
    const choice *latest = &search->choices[search->depth - 1];
    search->phase = TRY;
    ML_TRY(take_back(search, latest));
    if (!search->is_adaptive)
        return ML_OK;
    drop_choice(search);
    return rule_out(search, latest);
}

static ml_status run_phase(ml_csp_search *search)
{
    switch (search->phase) {
    case INFER:
        return infer(search);
    case CHOOSE:
        return choose(search);
    case RANK:
        return rank(search, &search->choices[search->depth - 1]);
    case WEIGH:
        return weigh(search, &search->choices[search->depth - 1]);
    case TRY:
        return try_value(search, &search->choices[search->depth - 1]);
    case BACK:
        return go_back(search);
    default:
        return leave_solution(search);
    }
}

ml_status ml_csp_search_step(ml_csp_search *search, size_t budget, uint64_t solutions)
{
    search->state.fuel = (int64_t)ML_MIN(budget, INT32_MAX) * ML_CSP_FUEL_PER_UNIT;
    while (!search->report.is_exhausted && search->report.solutions < solutions) {
        if (search->state.fuel <= 0)
            return ML_PAUSED;
        ML_TRY(run_phase(search));
        search->state.fuel -= FUEL_PER_PHASE;
    }
    return ML_OK;
}

const ml_csp_report *ml_csp_search_report(const ml_csp_search *search)
{
    return &search->report;
}

uint32_t ml_csp_search_value(const ml_csp_search *search, uint32_t variable)
{
    return ml_csp_domain_of(search->model, variable)
        ->places[ml_csp_first(&search->state, variable)];
}
