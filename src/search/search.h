/* Every search of a problem's states, as one resumable object. */
#ifndef ML_SEARCH_H
#define ML_SEARCH_H
#include "core/rules.h"
#include "core/trace.h"
#include "search/network.h"

/* Which node is expanded next. */
typedef enum {
    ML_BY_DEPTH,
    ML_BY_LAYER, /* by depth and then by h, keeping only the `width` best of each layer */
    ML_BY_NEWEST,
    ML_BY_COST,
    ML_BY_HEURISTIC,
    ML_BY_F,
} ml_search_order;

typedef struct ml_search_engine ml_search_engine;

/* An algorithm is a row of the table in algorithms.c. */
typedef struct {
    const char *name;
    const ml_search_engine *engine;
    const ml_search_engine *engine_with_depth; /* optional: used when there is a limit on depth */
    ml_search_order order;
    bool deepens;   /* it starts again with a limit on depth of 0, 1, 2 and so on */
    bool two_sided; /* it also searches from the goal */
    bool explores;  /* it goes past every goal, and its states can be read afterwards */
    bool audits;    /* it tests the heuristic on every state */
} ml_search_algorithm;

/* NULL when there is none of that name. */
const ml_search_algorithm *ml_search_find(const char *name);

typedef enum { ML_TIES_FIFO, ML_TIES_LIFO, ML_TIES_LOW_H, ML_TIES_ALPHABETICAL } ml_search_ties;

/* Which repeated states are passed over: any, those on the path, the parent's parent, or none.
 * Searches that keep no states (ids, idastar, dfs with a depth) take the first as the second. */
typedef enum {
    ML_REPEATS_GRAPH,
    ML_REPEATS_PATH,
    ML_REPEATS_PARENT,
    ML_REPEATS_TREE
} ml_search_repeats;

/* The slots of a provider lie outside the allocator's count, so their number has a limit. */
enum { ML_SEARCH_MOST_DEPTH = 4000000 };
#define ML_SEARCH_NO_LIMIT UINT64_MAX

typedef struct {
    const ml_search_algorithm *algorithm;
    ml_search_ties ties;
    ml_search_repeats repeats;
    bool reverse;    /* try the last action first */
    bool early_goal; /* test a node when it is generated */
    bool reopen;     /* A*: an expanded state comes back when it is reached more cheaply */
    double weight;   /* of h, in A* and IDA*; finite */
    uint64_t max_nodes, depth, width;
    size_t listed; /* nodes in a "frontier" event */
} ml_search_options;

/* One direction of a problem. Only a bidirectional search has two, the second from the goal. */
typedef struct {
    ml_rules *rules;
    ml_state start;
    const ml_network *network; /* optional: what `rules` reads, so that nothing is hashed */
    const ml_trace *trace;     /* optional */
} ml_search_side;

typedef struct {
    ml_search_side forward, backward;
    bool has_goal, has_cost, has_heuristic; /* a rule that is absent is never called */
} ml_search_problem;

typedef enum {
    ML_SEARCH_RUNNING,
    ML_SEARCH_SOLVED,
    ML_SEARCH_EXHAUSTED, /* every reachable state was tried */
    ML_SEARCH_CUT_BY_NODES,
    ML_SEARCH_CUT_BY_DEPTH,
    ML_SEARCH_CUT_BY_WIDTH,
} ml_search_outcome;

typedef struct {
    ml_search_outcome outcome;
    uint64_t expanded, generated, duplicates, reopened;
    uint64_t max_frontier; /* nodes waiting at once, or on the path at once */
    uint64_t reached;      /* distinct states, for searches that keep them */
    uint64_t iterations, goals;
} ml_search_report;

typedef struct ml_search ml_search;

ml_search_options ml_search_defaults(const ml_search_algorithm *algorithm);

/* Calls no rule. What `problem` points to must outlive the search. */
ml_status ml_search_new(const ml_search_problem *problem, const ml_search_options *options,
                        ml_alloc *alloc, ml_search **out);

/* Expands at most `budget` nodes, and goes on until the next is due; ML_PAUSED means call again.
 * After a failure the search may be read, but not stepped. */
ml_status ml_search_step(ml_search *search, size_t budget);

const ml_search_report *ml_search_report_of(const ml_search *search);

/* Each copies what it keeps, calls no rule, and may fail or longjmp. */
typedef struct {
    ml_status (*state)(void *self, ml_state state);
    ml_status (*action)(void *self, ml_state action);
    void *self;
} ml_plan_reader;

/* Of a solved search: gives the start, and then each action and the state that it leads to.
 * ML_INVALID when no action leads from the last state given to `*missed`, the plan's next. */
ml_status ml_search_read_plan(ml_search *search, const ml_plan_reader *reader, double *cost,
                              ml_state *missed);

/* Of a search that explores: lends the nth state reached, from 0, and gives its cost from the
 * start. */
ml_state ml_search_reached(const ml_search *search, uint32_t nth, double *g);
/* The first state after the `first`th that has another g, or else the number of states. */
uint32_t ml_search_layer_end(const ml_search *search, uint32_t first);

/* Accepts NULL. */
void ml_search_free(ml_search *search);

#endif
