/* Uniform-cost search from both ends. The side whose next node is cheaper goes next. */
#include "search/frontier.h"

typedef struct {
    ml_search base;
    ml_frontier forward, backward;
    ml_frontier *due;
} bidirectional;

static ml_status begin(ml_search *search)
{
    bidirectional *self = (bidirectional *)search;
    ML_TRY(ml_frontier_begin(&self->forward, search, &search->problem.forward, &self->backward));
    return ml_frontier_begin(&self->backward, search, &search->problem.backward, &self->forward);
}

static ml_status choose(ml_search *search)
{
    bidirectional *self = (bidirectional *)search;
    ml_frontier *forward = &self->forward, *backward = &self->backward;
    uint32_t ahead = ml_frontier_first(forward), behind = ml_frontier_first(backward);
    bool have_met = forward->found != ML_NO_NODE;
    if (ahead != ML_NO_NODE && behind != ML_NO_NODE) {
        double g = forward->nodes[ahead].g, back_g = backward->nodes[behind].g;
        /* The first meeting need not be the cheapest: go on while a cheaper one could exist. */
        if (!have_met ||
            g + back_g < forward->nodes[forward->found].g + backward->nodes[backward->found].g) {
            self->due = g <= back_g ? forward : backward;
            return ml_frontier_load(self->due, g <= back_g ? ahead : behind, NULL);
        }
    }
    search->report.outcome = have_met ? ML_SEARCH_SOLVED : ML_SEARCH_EXHAUSTED;
    if (!have_met)
        return ML_OK;
    ML_TRY(ml_frontier_trace_node(forward, "meet", forward->found));
    return ml_frontier_trace_node(backward, "meet", backward->found);
}

static ml_status expand(ml_search *search, size_t most)
{
    return ml_frontier_expand(((bidirectional *)search)->due, most);
}

static ml_status read_plan(ml_search *search, const ml_plan_reader *reader, double *cost,
                           ml_state *missed)
{
    return ml_frontier_read_plan(&((bidirectional *)search)->forward, reader, cost, missed);
}

static void release(ml_search *search)
{
    ml_frontier_free(&((bidirectional *)search)->forward);
    ml_frontier_free(&((bidirectional *)search)->backward);
}

const ml_search_engine ml_bidirectional_engine = {
    sizeof(bidirectional), begin, choose, expand, read_plan, release};
