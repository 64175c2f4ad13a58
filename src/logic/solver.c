/* Resolution: depth first, goals from left to right, clauses from top to bottom. */
#include "logic/solver.h"

enum {
    FEW_CLAUSES = 8, /* are quicker to run through than to look up */
};

/* Unifies the arguments of a stored head with a goal's, building only what a variable needs. */
__attribute__((always_inline)) static inline bool match(ml_query *query, const ml_clause *clause,
                                                        ml_term goal)
{
    if (ml_tag_of(goal) != ML_TERM_COMPOUND)
        return true;
    const ml_term *cells = clause->cells, *heap = query->heap.items;
    ml_term *slots = query->slots.items;
    size_t from = ML_STORED_START(clause->head), at = ml_index_of(goal);
    size_t left = ml_arity_of(cells[from]), base = query->stack.count;
    for (;;) {
        if (left == 0) {
            if (query->stack.count == base)
                return true;
            ml_term rest = ml_terms_pop(&query->stack);
            at = (size_t)ml_terms_pop(&query->stack);
            from = (size_t)(rest >> 32);
            left = (uint32_t)rest;
        }
        left--;
        ml_term pattern = cells[++from], value = heap[++at];
        if (ml_tag_of(pattern) == ML_TERM_SLOT) {
            ml_term *slot = &slots[ml_index_of(pattern)];
            if (!*slot)
                *slot = ml_resolve(heap, value);
            else if (!ml_term_unify(query, *slot, value))
                break;
            continue;
        }
        value = ml_resolve(heap, value);
        if (ml_is_variable(value)) {
            ml_bind(query, value, ml_term_load(query, cells, pattern));
        } else if (ml_tag_of(pattern) != ML_TERM_COMPOUND) {
            if (pattern != value)
                break;
        } else if (ml_head(query, value) == cells[ML_STORED_START(pattern)]) {
            if (left) {
                ml_terms_reserve(query, &query->stack, 2);
                query->stack.items[query->stack.count++] = at;
                query->stack.items[query->stack.count++] = (ml_term)from << 32 | left;
            }
            from = ML_STORED_START(pattern);
            at = ml_index_of(value);
            left = ml_arity_of(cells[from]);
        } else {
            break;
        }
    }
    query->stack.count = base;
    return false;
}

static inline ml_term key_of(const ml_query *query, ml_term goal)
{
    if (ml_tag_of(goal) != ML_TERM_COMPOUND)
        return ML_NO_TERM;
    ml_term first = ml_argument(query, goal, 1);
    return ml_is_variable(first) ? ML_NO_TERM : ml_head(query, first);
}

/* The first clause from this one on that may match. */
static inline ml_clause *candidate(ml_clause *clause, ml_term key, uint64_t generation)
{
    while (clause && !ml_is_candidate(clause, key, generation))
        clause = clause->next;
    return clause;
}

/* clause/2 and retract look at a clause where a call would run it. */
static bool inspects(ml_term symbol)
{
    return symbol == ML_KNOWN(CLAUSE) || symbol == ML_KNOWN(RETRACT);
}

static outcome finish_inspection(ml_query *query, ml_predicate *predicate, ml_clause *clause,
                                 ml_term body)
{
    if (!ml_term_unify(query, body, ml_argument(query, query->now.goal, 2)))
        return FAILED;
    if (ml_head(query, query->now.goal) == ML_KNOWN(RETRACT))
        ml_query_erase_clause(query, predicate, clause);
    return SUCCEEDED;
}

/* With the flag occurs_check, a goal fails when it has made a cyclic term. */
static bool breaks_occurs_check(ml_query *query, ml_term goal)
{
    return query->kb->occurs_check && ml_term_is_cyclic(query, goal);
}

static void show_match(ml_query *query, bool in_library, bool fact, uint32_t line)
{
    if (in_library) {
        ml_solver_add_to_proof(query, ML_BY_BUILT_IN, 0);
        return;
    }
    ml_solver_add_to_proof(query, fact ? ML_BY_FACT : ML_BY_RULE, line);
    ml_solver_report(query, "match", query->now.goal, line);
}

/* `cut` is the number of choices that there were before the call. */
__attribute__((always_inline)) static inline outcome try_clause(ml_query *query,
                                                                ml_predicate *predicate,
                                                                ml_clause *clause, ml_term head,
                                                                size_t cut, bool watched)
{
    ml_query_open_stored(query, clause->size, clause->slots);
    if (!match(query, clause, head) || (watched && breaks_occurs_check(query, head)))
        return FAILED;
    ml_term body = ml_term_load(query, clause->cells, clause->body);
    if (head != query->now.goal)
        return finish_inspection(query, predicate, clause, body);
    bool in_library = predicate->in_library;
    if (!in_library)
        query->now.line = ML_SMALL(clause->line);
    if (watched)
        show_match(query, in_library, body == ML_KNOWN(TRUE), clause->line);
    query->now.goal = body;
    query->now.place = ML_PLACE(ML_PLACE_DEPTH(query->now.place) + 1, cut, in_library);
    return body == ML_KNOWN(TRUE) ? SUCCEEDED : GO_ON;
}

/* Tries a clause, and leaves a choice only when a later one may match too. */
__attribute__((always_inline)) static inline outcome
try_in_order(ml_query *query, ml_predicate *predicate, ml_clause *clause, uint64_t generation,
             ml_term head, ml_term key, bool watched)
{
    size_t cut = query->choice_count;
    ml_clause *later = candidate(clause->next, key, generation);
    if (later)
        push_choice(query, ML_CHOICE_CLAUSES)->cursor =
            (ml_clause_cursor){predicate, later, generation};
    return try_clause(query, predicate, clause, head, cut, watched);
}

static outcome try_indexed(ml_query *query, ml_clause_cursor *cursor, ml_term head, bool watched)
{
    ml_clause *clause = cursor->clause;
    if (!clause)
        return FAILED;
    size_t cut = query->choice_count;
    ml_index_advance(query, cursor, key_of(query, head));
    if (cursor->clause)
        push_choice(query, ML_CHOICE_CLAUSES)->cursor = *cursor;
    return try_clause(query, cursor->predicate, clause, head, cut, watched);
}

__attribute__((always_inline)) static inline outcome
try_predicate(ml_query *query, ml_predicate *predicate, ml_term head, bool watched)
{
    ml_term key = key_of(query, head);
    uint64_t generation = query->kb->generation;
    if (__builtin_expect(predicate->count - predicate->dead > FEW_CLAUSES, 0)) {
        ml_clause_cursor cursor = {predicate, NULL, generation};
        if (ml_index_look_up(query, &cursor, head, key))
            return try_indexed(query, &cursor, head, watched);
    }
    ml_clause *clause = candidate(predicate->first_alive, key, generation);
    return clause ? try_in_order(query, predicate, clause, generation, head, key, watched) : FAILED;
}

static outcome resume_clauses(ml_query *query, ml_clause_cursor cursor, bool watched)
{
    ml_term goal = query->now.goal;
    ml_term head = inspects(ml_head(query, goal)) ? ml_argument(query, goal, 1) : goal;
    if (cursor.index)
        return try_indexed(query, &cursor, head, watched);
    return try_in_order(query, cursor.predicate, cursor.clause, cursor.generation, head,
                        key_of(query, head), watched);
}

outcome ml_solver_inspect(ml_query *query, ml_term head, bool may_be_library)
{
    if (!ml_is_callable(query, head))
        ml_query_type_error(query, "callable", head);
    ml_term symbol = ml_head(query, head);
    const ml_symbol_entry *entry = ml_entry(query, symbol);
    ml_predicate *predicate = entry->user || !may_be_library ? entry->user : entry->library;
    if (!predicate && entry->builtin) {
        ml_term formal =
            ML_BUILD(query, "permission_error", ML_ATOM(query, "access"),
                     ML_ATOM(query, "private_procedure"), ml_term_indicator(query, symbol));
        ml_query_throw(query, formal,
                       "%s/%u is built in, and has no clauses. predicate_property(Goal, built_in) "
                       "tells such goals apart.",
                       ml_term_name(query, symbol, NULL), ml_arity_of(symbol));
    }
    ml_solver_add_to_proof(query, ML_BY_BUILT_IN, 0);
    return predicate ? try_predicate(query, predicate, head, query->kb->occurs_check) : FAILED;
}

static outcome call_unknown(ml_query *query, ml_term symbol)
{
    if (query->kb->unknown_fails)
        return FAILED;
    query->unknown = symbol;
    ml_term formal = ML_BUILD(query, "existence_error", ML_ATOM(query, "procedure"),
                              ml_term_indicator(query, symbol));
    ml_query_throw(query, formal, "there is no predicate %s/%u.", ml_term_name(query, symbol, NULL),
                   ml_arity_of(symbol));
}

__attribute__((always_inline)) static inline outcome call_predicate(ml_query *query, ml_term goal,
                                                                    ml_term symbol, bool watched)
{
    query->inferences++;
    if (watched && query->listener->trace && is_shown(query))
        ml_solver_trace_call(query);
    const ml_symbol_entry *entry = ml_entry(query, symbol);
    ml_predicate *predicate = entry->user;
    if (!predicate || !is_shown(query)) {
        if (entry->builtin) {
            if (watched)
                ml_solver_add_to_proof(query, ML_BY_BUILT_IN, 0);
            bool succeeded = entry->builtin(query, goal);
            return succeeded && !(watched && breaks_occurs_check(query, goal)) ? SUCCEEDED : FAILED;
        }
        predicate = entry->library;
        if (!predicate)
            return call_unknown(query, symbol);
    }
    uint32_t in_window = ML_PLACE_DEPTH(query->now.place) % ML_LOOP_PERIOD - ML_LOOP_WINDOW_START;
    bool has_come_back = ml_tag_of(query->now.watch) == ML_TERM_COMPOUND;
    if (__builtin_expect(in_window < ML_LOOP_WINDOW || has_come_back, 0)) {
        ml_term on_exit = ml_query_check_loop(query, goal, in_window == 0);
        if (on_exit)
            postpone(query, on_exit);
    }
    return try_predicate(query, predicate, goal, watched);
}

__attribute__((always_inline)) static inline outcome run_goal(ml_query *query, bool watched)
{
    if (query->heap.count > query->collect_at)
        ml_query_collect(query);
    ml_term goal = query->now.goal = ml_resolve(query->heap.items, query->now.goal);
    ml_term symbol = ml_head(query, goal);
    if (symbol == ML_KNOWN(AND)) {
        postpone(query, query->heap.items[ml_index_of(goal) + 2]);
        goal = query->now.goal = ml_argument(query, goal, 1);
        symbol = ml_head(query, goal);
        if (symbol == ML_KNOWN(AND))
            return GO_ON;
    }
    if (ml_tag_of(symbol) != ML_TERM_SYMBOL)
        ml_query_type_error(query, "callable", goal);
    return ml_id_of(symbol) <= ML_LAST_CONTROL ? ml_solver_run_control(query, goal, symbol)
                                               : call_predicate(query, goal, symbol, watched);
}

__attribute__((noinline)) static outcome run_watched_goal(ml_query *query)
{
    return run_goal(query, true);
}

static outcome backtrack(ml_query *query, bool watched)
{
    const ml_choice *choice = restore(query, query->choice_count - 1);
    if (choice->kind == ML_CHOICE_CLAUSES)
        return resume_clauses(query, choice->cursor, watched);
    if (choice->kind == ML_CHOICE_GOAL)
        return GO_ON;
    if (choice->kind == ML_CHOICE_FAIL || choice->kind == ML_CHOICE_REDO)
        ml_solver_report(query, choice->kind == ML_CHOICE_FAIL ? "fail" : "redo", query->now.goal,
                         0);
    return FAILED;
}

/* Whether each call needs more than the fast path does. */
static bool is_watched(const ml_query *query)
{
    return query->options.proving || query->listener->trace || query->kb->occurs_check;
}

typedef struct {
    size_t budget;
    bool ended, found;
} slice;

static void run(ml_query *query, void *user)
{
    slice *work = user;
    bool watched = is_watched(query);
    outcome last = query->must_backtrack ? FAILED : GO_ON;
    for (size_t budget = work->budget; budget > 0; budget--) {
        if (last == FAILED && query->choice_count == 0) {
            work->ended = true;
            break;
        }
        /* With a constant, the compiler makes a copy of run_goal that has no watching in it. */
        if (last == FAILED)
            last = backtrack(query, watched);
        else
            last = watched ? run_watched_goal(query) : run_goal(query, false);
        if (__builtin_expect(query->urgent.count > 0, 0)) {
            last = ml_solver_run_urgent(query, last);
            watched = is_watched(query);
        }
        if (last != SUCCEEDED)
            continue;
        if (query->now.next == ML_KNOWN(NIL)) {
            work->ended = work->found = true;
            break;
        }
        memcpy(&query->now, query->heap.items + ml_index_of(query->now.next) + 1, sizeof(ml_goal));
    }
    query->must_backtrack = work->found || last == FAILED;
}

ml_status ml_query_step(ml_query *query, size_t budget, const ml_query_listener *listener,
                        bool *found)
{
    static const ml_query_listener nobody = {0};
    slice work = {.budget = budget};
    query->listener = listener ? listener : &nobody;
    query->running = true;
    if (ml_query_protect(query, run, &work) != ML_OK) {
        if (!query->ball)
            return query->status;
        bool caught = false;
        query->status = ML_OK;
        ML_TRY(ml_query_protect(query, ml_solver_catch_ball, &caught));
        if (!caught)
            return query->status = ML_INVALID;
    }
    query->running = false;
    *found = work.found;
    return work.ended ? ML_OK : ML_PAUSED;
}
