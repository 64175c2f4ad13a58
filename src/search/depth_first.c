/* The searches that keep only their path: depth-limited, iterative deepening and IDA*. */
#include <math.h>

#include "search/engine.h"
#include "search/path.h"

typedef struct {
    ml_search base;
    ml_path path;
    size_t deepest;           /* nodes at this depth are tested, and not expanded */
    double bound, next_bound; /* on f */
    bool cut_by_depth, cut_by_bound;
    int64_t ids;
    ml_buffer action;
} depth_first;

/* The node in the slot after the path's end. */
typedef struct {
    size_t action;
    double cost, g, h;
    ml_fate fate;
    size_t repeated; /* the frame that it duplicates */
} successor;

static bool bounds_f(const depth_first *self)
{
    return self->base.options.algorithm->order == ML_BY_F;
}

static ml_field h_field(const depth_first *self, double h)
{
    return ML_WHEN(self->base.problem.has_heuristic, ML_NUMBER("h", h));
}

static ml_field f_field(const depth_first *self, double g, double h)
{
    return ML_WHEN(bounds_f(self), ML_NUMBER("f", ml_search_f(&self->base, g, h)));
}

static ml_status trace_last(depth_first *self, const char *kind, ml_field more)
{
    const ml_trace *trace = self->base.problem.forward.trace;
    const ml_frame *last = &self->path.frames[self->path.length - 1];
    ml_state state;
    if (!trace)
        return ML_OK;
    ML_TRY(ML_RULES(self->path.rules, save, self->path.length - 1, &state));
    return ML_TRACE(trace, kind, ML_INTEGER("node", last->id), ML_STATE("state", state),
                    ML_NUMBER("g", last->g), h_field(self, last->h),
                    f_field(self, last->g, last->h), more);
}

static ml_status trace_end(depth_first *self, const char *kind)
{
    return self->base.problem.forward.trace ? trace_last(self, kind, (ml_field){0}) : ML_OK;
}

static ml_status trace_successor(depth_first *self, successor next)
{
    const ml_path *path = &self->path;
    ml_state action, state;
    int64_t id = self->ids;
    if (next.fate == ML_DUPLICATE) {
        id = path->frames[next.repeated].id;
        next.h = path->frames[next.repeated].h;
    }
    ML_TRY(ML_RULES(path->rules, action, path->length - 1, next.action, &action));
    ML_TRY(ml_search_keep(&self->action, &action));
    ML_TRY(ML_RULES(path->rules, save, path->length, &state));
    return ML_TRACE(self->base.problem.forward.trace, "generate", ML_INTEGER("node", id),
                    ML_INTEGER("parent", path->frames[path->length - 1].id),
                    ML_STATE("action", action), ML_STATE("state", state),
                    ML_NUMBER("cost", next.cost), ML_NUMBER("g", next.g), h_field(self, next.h),
                    f_field(self, next.g, next.h), ML_TEXT("outcome", ml_fate_name(next.fate)));
}

static ml_status begin_iteration(depth_first *self)
{
    ml_search *search = &self->base;
    double h;
    ML_TRY(ML_RULES(self->path.rules, load, 0, search->problem.forward.start));
    ML_TRY(ml_search_heuristic(search, self->path.rules, 0, &h));
    ML_TRY(ml_path_push(&self->path, 0, h, ++self->ids));
    if (bounds_f(self))
        self->bound = search->report.iterations ? self->next_bound : ml_search_f(search, 0, h);
    if (search->options.algorithm->deepens)
        self->deepest = search->report.iterations;
    search->report.iterations++;
    self->next_bound = INFINITY;
    self->cut_by_depth = self->cut_by_bound = false;
    return trace_last(self, "start",
                      ML_NUMBER("bound", bounds_f(self) ? self->bound : (double)self->deepest));
}

static size_t depth_limit(const depth_first *self)
{
    return ML_MIN(self->base.options.depth, ML_SEARCH_MOST_DEPTH);
}

static ml_status begin(ml_search *search)
{
    depth_first *self = (depth_first *)search;
    self->path.alloc = self->action.alloc = search->alloc;
    self->path.rules = search->problem.forward.rules;
    self->deepest = depth_limit(self);
    self->bound = INFINITY;
    return begin_iteration(self);
}

static ml_status end_iteration(depth_first *self)
{
    if (self->cut_by_bound || (self->cut_by_depth && self->deepest < depth_limit(self)))
        return begin_iteration(self);
    self->base.report.outcome = self->cut_by_depth ? ML_SEARCH_CUT_BY_DEPTH : ML_SEARCH_EXHAUSTED;
    return ML_OK;
}

/* Settles the fate of a successor that does not go straight back. */
static inline ml_status weigh(depth_first *self, successor *next)
{
    const ml_search *search = &self->base;
    ML_TRY(ml_search_heuristic(search, self->path.rules, self->path.length, &next->h));
    double f = ml_search_f(search, next->g, next->h);
    next->fate = f > self->bound ? ML_CUTOFF : ML_NEW;
    /* Past the bound it counts as a cutoff, cycle or not, unless it would set the next bound. */
    bool matters = next->fate == ML_NEW || !self->cut_by_bound || f < self->next_bound;
    if (!matters)
        return ML_OK;
    if (search->options.repeats <= ML_REPEATS_PATH) {
        ML_TRY(ml_path_find(&self->path, next->h, &next->repeated));
        if (next->repeated != ML_NOT_ON_PATH) {
            next->fate = next->fate == ML_NEW ? ML_DUPLICATE : ML_CUTOFF;
            return ML_OK;
        }
    }
    if (next->fate == ML_CUTOFF) {
        self->cut_by_bound = true;
        self->next_bound = f;
    }
    return ML_OK;
}

/* Tries the next action of the path's last node. */
static inline ml_status generate(depth_first *self, successor *next)
{
    ml_search *search = &self->base;
    ml_rules *rules = self->path.rules;
    size_t slot = self->path.length - 1;
    ml_frame *last = &self->path.frames[slot];
    bool goes_back = false;
    next->action = ml_search_nth_action(search, last->tried++, last->count);
    ML_TRY(ML_RULES(rules, apply, slot, next->action));
    ML_TRY(ml_search_cost(search, rules, slot, next->action, &next->cost));
    next->g = last->g + next->cost;
    if (slot > 0 && search->options.repeats != ML_REPEATS_TREE)
        ML_TRY(ML_RULES(rules, same, slot + 1, slot - 1, &goes_back));
    next->fate = ML_DUPLICATE;
    next->repeated = slot - 1;
    if (!goes_back)
        ML_TRY(weigh(self, next));
    search->report.generated++;
    search->report.duplicates += next->fate == ML_DUPLICATE;
    self->ids += next->fate != ML_DUPLICATE;
    return search->problem.forward.trace ? trace_successor(self, *next) : ML_OK;
}

/* Goes on until the path ends in a node that is new, or the search is over. */
static inline ml_status advance(depth_first *self)
{
    ml_path *path = &self->path;
    while (path->length > 0) {
        const ml_frame *last = &path->frames[path->length - 1];
        if (last->tried == last->count) {
            ml_path_pop(path);
            continue;
        }
        successor next = {0};
        ML_TRY(generate(self, &next));
        if (next.fate == ML_NEW)
            return ml_path_push(path, next.g, next.h, self->ids);
    }
    return end_iteration(self);
}

static ml_status choose(ml_search *search)
{
    depth_first *self = (depth_first *)search;
    ml_search_report *report = &search->report;
    if (report->expanded > 0)
        ML_TRY(advance(self));
    while (report->outcome == ML_SEARCH_RUNNING) {
        bool is_goal;
        report->max_frontier = ML_MAX(report->max_frontier, self->path.length);
        ML_TRY(ml_search_goal(search, self->path.rules, self->path.length - 1, &is_goal));
        if (is_goal) {
            report->outcome = ML_SEARCH_SOLVED;
            return trace_end(self, "goal");
        }
        if (self->path.length <= self->deepest)
            break;
        self->cut_by_depth = true;
        ML_TRY(trace_end(self, "drop"));
        ML_TRY(advance(self));
    }
    return ML_OK;
}

static ml_status expand(ml_search *search, size_t most)
{
    (void)most;
    search->report.expanded++;
    depth_first *self = (depth_first *)search;
    size_t slot = self->path.length - 1;
    ML_TRY(ML_RULES(self->path.rules, actions, slot, &self->path.frames[slot].count));
    return trace_end(self, "expand");
}

static ml_status read_plan(ml_search *search, const ml_plan_reader *reader, double *cost,
                           ml_state *missed)
{
    (void)missed;
    const ml_path *path = &((depth_first *)search)->path;
    for (size_t slot = 0; slot < path->length; slot++) {
        const ml_frame *frame = &path->frames[slot];
        ml_state lent;
        ML_TRY(ML_RULES(path->rules, save, slot, &lent));
        ML_TRY(reader->state(reader->self, lent));
        *cost = frame->g;
        if (slot + 1 < path->length) {
            size_t action = ml_search_nth_action(search, frame->tried - 1, frame->count);
            ML_TRY(ML_RULES(path->rules, action, slot, action, &lent));
            ML_TRY(reader->action(reader->self, lent));
        }
    }
    return ML_OK;
}

static void release(ml_search *search)
{
    ml_path_free(&((depth_first *)search)->path);
    ml_buffer_free(&((depth_first *)search)->action);
}

const ml_search_engine ml_depth_first_engine = {sizeof(depth_first), begin,  choose, expand,
                                                read_plan,           release};
