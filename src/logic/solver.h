/* What the solver's files share: choices, and the goals that wait. */
#ifndef ML_LOGIC_SOLVER_H
#define ML_LOGIC_SOLVER_H
#include "logic/machine.h"

/* How a goal ends: GO_ON has put the next one in `now`. */
typedef enum { FAILED, SUCCEEDED, GO_ON } outcome;

static inline ml_choice *push_choice(ml_query *query, ml_choice_kind kind)
{
    if (query->choice_count == query->choices_capacity)
        ml_query_grow(query, &query->choices, &query->choices_capacity, query->choice_count + 1,
                      sizeof(ml_choice));
    ml_choice *choice = &query->choices[query->choice_count++];
    choice->kind = kind;
    choice->now = query->now;
    choice->proof = query->proof;
    choice->heap_count = query->boundary = query->heap.count;
    choice->trail_count = query->trail.count;
    return choice;
}

static inline void cut_to(ml_query *query, size_t count)
{
    if (count < query->choice_count) {
        query->choice_count = count;
        query->boundary = count ? query->choices[count - 1].heap_count : 0;
    }
}

/* Makes `goal` the first of those that wait. */
static inline void postpone(ml_query *query, ml_term goal)
{
    ml_terms_reserve(query, &query->heap, ML_ARITY_FRAME + 1);
    ml_term *frame = query->heap.items + query->heap.count;
    frame[0] = ML_KNOWN(FRAME);
    frame[1] = goal;
    frame[2] = query->now.next;
    frame[3] = query->now.place;
    frame[4] = query->now.line;
    frame[5] = query->now.watch;
    query->now.next = ML_TAGGED(ML_TERM_COMPOUND, query->heap.count);
    query->heap.count += ML_ARITY_FRAME + 1;
}

/* Runs `goal` next, out of reach of any cut inside it. */
static inline outcome enter(ml_query *query, ml_term goal, uint32_t deeper, bool in_library)
{
    uint32_t depth = ML_PLACE_DEPTH(query->now.place) + deeper;
    query->now.goal = goal;
    query->now.place = ML_PLACE(depth, query->choice_count, in_library);
    return GO_ON;
}

static inline bool is_shown(const ml_query *query)
{
    return !ML_PLACE_IN_LIBRARY(query->now.place);
}

/* Goes back to the state of a choice, and drops it with all later ones. It can still be read. */
static inline const ml_choice *restore(ml_query *query, size_t index)
{
    const ml_choice *choice = &query->choices[index];
    ml_query_undo(query, choice->trail_count);
    query->heap.count = choice->heap_count;
    query->now = choice->now;
    query->proof = choice->proof;
    cut_to(query, index);
    return choice;
}

/* solver.c */
/* Runs clause/2 or retract for a head. */
outcome ml_solver_inspect(ml_query *query, ml_term head, bool may_be_library);

/* control.c */
outcome ml_solver_run_control(ml_query *query, ml_term goal, ml_term symbol);
/* Puts the urgent goals first, hidden as if they were the library's. */
outcome ml_solver_run_urgent(ml_query *query, outcome last);
/* Hands the ball to the nearest catch that takes it, and sets the bool at `caught`. */
void ml_solver_catch_ball(ml_query *query, void *caught);

/* tracing.c */
void ml_solver_report(ml_query *query, const char *kind, ml_term goal, uint32_t line);
void ml_solver_trace_call(ml_query *query);
outcome ml_solver_trace_exit(ml_query *query, ml_term goal);
void ml_solver_add_to_proof(ml_query *query, ml_proof_reason by, uint32_t line);

#endif
