/* What the solver shows of its work: the events of a trace, and the steps of a proof. */
#include "logic/solver.h"

enum { TRACE_TEXT = 200 };

void ml_solver_report(ml_query *query, const char *kind, ml_term goal, uint32_t line)
{
    ml_query_check(query, ML_TRACE(query->listener->trace, kind,
                                   ML_TEXT("goal", ml_term_text(query, goal, TRACE_TEXT, NULL)),
                                   ML_INTEGER("depth", ML_PLACE_DEPTH(query->now.place) + 1),
                                   ML_WHEN(line, ML_INTEGER("line", line))));
}

void ml_solver_trace_call(ml_query *query)
{
    ml_solver_report(query, "call", query->now.goal, 0);
    push_choice(query, ML_CHOICE_FAIL);
    postpone(query, ML_MAKE(query, EXIT, query->now.goal));
}

/* A goal that has left no choice will not be tried again, and the trace says no more of it. */
outcome ml_solver_trace_exit(ml_query *query, ml_term goal)
{
    ml_solver_report(query, "exit", goal, 0);
    if (query->choice_count == 0)
        return SUCCEEDED;
    const ml_choice *last = &query->choices[query->choice_count - 1];
    if (last->kind == ML_CHOICE_FAIL && last->now.goal == goal &&
        last->now.place == query->now.place)
        cut_to(query, query->choice_count - 1);
    else
        push_choice(query, ML_CHOICE_REDO)->now.goal = goal;
    return SUCCEEDED;
}

void ml_solver_add_to_proof(ml_query *query, ml_proof_reason by, uint32_t line)
{
    if (query->options.proving && is_shown(query))
        query->proof = ML_MAKE(query, STEP, query->now.goal, ML_SMALL(by), query->now.place,
                               ML_SMALL(line), query->proof);
}
