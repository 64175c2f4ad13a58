/* What the engines behind ml_search share. Each begins its own struct with an ml_search. */
#ifndef ML_SEARCH_ENGINE_H
#define ML_SEARCH_ENGINE_H
#include "search/search.h"

/* A search takes turns: `choose` finds the node that is due, or sets the outcome. */
struct ml_search_engine {
    size_t size;
    ml_status (*begin)(ml_search *search);
    ml_status (*choose)(ml_search *search);
    /* Expands and counts that node, and may go on, up to `most` nodes in all. */
    ml_status (*expand)(ml_search *search, size_t most);
    ml_status (*read_plan)(ml_search *search, const ml_plan_reader *reader, double *cost,
                           ml_state *missed);
    void (*release)(ml_search *search);
};

struct ml_search {
    const ml_search_engine *engine;
    ml_alloc *alloc;
    ml_search_problem problem;
    ml_search_options options;
    ml_search_report report;
    bool begun;
};

extern const ml_search_engine ml_one_way_engine, ml_bidirectional_engine, ml_depth_first_engine,
    ml_audit_engine;

/* What became of a generated node. */
typedef enum { ML_NEW, ML_BETTER, ML_REOPENED, ML_DUPLICATE, ML_CUTOFF } ml_fate;

static inline const char *ml_fate_name(ml_fate fate)
{
    static const char *const names[] = {"new", "better", "reopened", "duplicate", "cutoff"};
    return names[fate];
}

static inline size_t ml_search_nth_action(const ml_search *search, size_t nth, size_t count)
{
    return search->options.reverse ? count - 1 - nth : nth;
}

/* A weight of 0 silences even an infinite h. */
static inline double ml_search_f(const ml_search *search, double g, double h)
{
    return search->options.weight > 0 ? g + search->options.weight * h : g;
}

static inline ml_status ml_search_goal(const ml_search *search, ml_rules *rules, size_t slot,
                                       bool *out)
{
    *out = false;
    return search->problem.has_goal ? ML_RULES(rules, goal, slot, out) : ML_OK;
}

static inline ml_status ml_search_cost(const ml_search *search, ml_rules *rules, size_t slot,
                                       size_t index, double *out)
{
    *out = 1;
    return search->problem.has_cost ? ML_RULES(rules, cost, slot, index, out) : ML_OK;
}

static inline ml_status ml_search_heuristic(const ml_search *search, ml_rules *rules, size_t slot,
                                            double *out)
{
    *out = 0;
    return search->problem.has_heuristic ? ML_RULES(rules, heuristic, slot, out) : ML_OK;
}

/* Makes a lent state last until `buffer` is used again. */
static inline ml_status ml_search_keep(ml_buffer *buffer, ml_state *state)
{
    buffer->size = 0;
    ML_TRY(ml_buffer_add(buffer, state->bytes, (size_t)state->size + state->notes));
    state->bytes = buffer->bytes;
    return ML_OK;
}

#endif
