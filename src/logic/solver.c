/* Resolution: depth first, goals from left to right, clauses from top to bottom. */
#include "logic/builtins.h"

enum {
    FEW_CLAUSES = 8, /* are quicker to run through than to look up */
    TRACE_TEXT = 200,
};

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
static outcome enter(ml_query *query, ml_term goal, uint32_t deeper, bool in_library)
{
    uint32_t depth = ML_PLACE_DEPTH(query->now.place) + deeper;
    query->now.goal = goal;
    query->now.place = ML_PLACE(depth, query->choice_count, in_library);
    return GO_ON;
}

static bool is_shown(const ml_query *query)
{
    return !ML_PLACE_IN_LIBRARY(query->now.place);
}

static void report(ml_query *query, const char *kind, ml_term goal, uint32_t line)
{
    ml_query_check(query, ML_TRACE(query->listener->trace, kind,
                                   ML_TEXT("goal", ml_term_text(query, goal, TRACE_TEXT, NULL)),
                                   ML_INTEGER("depth", ML_PLACE_DEPTH(query->now.place) + 1),
                                   ML_WHEN(line, ML_INTEGER("line", line))));
}

static void trace_call(ml_query *query)
{
    report(query, "call", query->now.goal, 0);
    push_choice(query, ML_CHOICE_FAIL);
    postpone(query, ML_MAKE(query, EXIT, query->now.goal));
}

/* A goal that has left no choice will not be tried again, and the trace says no more of it. */
static outcome trace_exit(ml_query *query, ml_term goal)
{
    report(query, "exit", goal, 0);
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

static void add_to_proof(ml_query *query, ml_proof_reason by, uint32_t line)
{
    if (query->options.proving && is_shown(query))
        query->proof = ML_MAKE(query, STEP, query->now.goal, ML_SMALL(by), query->now.place,
                               ML_SMALL(line), query->proof);
}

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
    add_to_proof(query,
                 in_library ? ML_BY_BUILT_IN
                 : fact     ? ML_BY_FACT
                            : ML_BY_RULE,
                 in_library ? 0 : line);
    if (!in_library)
        report(query, "match", query->now.goal, line);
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

static outcome inspect(ml_query *query, ml_term head, bool may_be_library)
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
    add_to_proof(query, ML_BY_BUILT_IN, 0);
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
        trace_call(query);
    const ml_symbol_entry *entry = ml_entry(query, symbol);
    ml_predicate *predicate = entry->user;
    if (!predicate || !is_shown(query)) {
        if (entry->builtin) {
            if (watched)
                add_to_proof(query, ML_BY_BUILT_IN, 0);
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

/* `condition` is If -> Then or If *-> Then. `otherwise` is ML_NO_TERM when there is no else. */
static outcome if_then_else(ml_query *query, ml_term condition, ml_term otherwise)
{
    size_t before = query->choice_count;
    if (otherwise)
        push_choice(query, ML_CHOICE_GOAL)->now.goal = otherwise;
    postpone(query, ml_argument(query, condition, 2));
    if (ml_head(query, condition) == ML_KNOWN(IF))
        postpone(query, ML_MAKE(query, CUT_TO, ML_SMALL(before)));
    else if (otherwise)
        postpone(query, ML_MAKE(query, SOFT_CUT, ML_SMALL(before)));
    return enter(query, ml_argument(query, condition, 1), 0, !is_shown(query));
}

/* Takes away the else of If *-> Then ; Else, and keeps the choices that If has left. */
static outcome soft_cut(ml_query *query, size_t choice)
{
    if (choice + 1 == query->choice_count)
        cut_to(query, choice);
    else if (choice < query->choice_count && query->choices[choice].kind == ML_CHOICE_GOAL)
        query->choices[choice].kind = ML_CHOICE_SPENT;
    return SUCCEEDED;
}

/* A catch is in force for as long as its '$end_catch' is among the goals that wait. */
static outcome begin_catch(ml_query *query, ml_term goal)
{
    ml_choice *choice = push_choice(query, ML_CHOICE_CATCH);
    choice->open.bag = query->bag;
    choice->open.captures = query->captures.count;
    postpone(query, ML_MAKE(query, END_CATCH, ML_SMALL(query->choice_count - 1)));
    return enter(query, ML_MAKE(query, CALL, goal), 0, true);
}

static outcome negate(ml_query *query, ml_term goal)
{
    if (query->listener->trace && is_shown(query))
        trace_call(query);
    add_to_proof(query, ML_BY_NEGATION, 0);
    /* The branch that fails is hidden, as if it were the library's. */
    size_t before = query->choice_count;
    ml_term place = query->now.place;
    push_choice(query, ML_CHOICE_GOAL)->now.goal = ML_KNOWN(TRUE);
    query->now.place = ML_PLACE(0, before, true);
    postpone(query, ML_MAKE(query, AND, ML_KNOWN(CUT), ML_KNOWN(FAIL)));
    query->now.place = place;
    return enter(query, ml_term_as_body(query, goal), 1, !is_shown(query));
}

/* Takes in one clause, and fails back to itself, which gives the heap back. */
static outcome consult(ml_query *query)
{
    if (query->options.reading == ML_READ_GOAL)
        return FAILED;
    push_choice(query, ML_CHOICE_GOAL);
    ml_term variables, term = ml_query_read(query, false, &variables);
    if (!term) {
        cut_to(query, query->choice_count - 1);
        return SUCCEEDED;
    }
    size_t line = ml_source_line(&query->source, query->source.clause_start);
    query->now.line = ML_SMALL(line);
    ml_term head = ml_head(query, term);
    if (head == ML_KNOWN(DIRECTIVE) || head == ML_KNOWN(QUESTION) || head == ML_KNOWN(GRAMMAR))
        return enter(query, ML_MAKE(query, EXPAND, term), 0, true);
    ml_query_add_clause(query, term, false, line);
    return FAILED;
}

/* It is kept out of the solver's loop, whose registers the calls of predicates need. */
__attribute__((noinline)) static outcome run_control(ml_query *query, ml_term goal, ml_term symbol)
{
    ml_term first = ml_arity_of(symbol) > 0 ? ml_argument(query, goal, 1) : ML_NO_TERM;
    ml_term second = ml_arity_of(symbol) > 1 ? ml_argument(query, goal, 2) : ML_NO_TERM;
    switch (ml_id_of(symbol)) {
    case ML_ID_CUT:
        if (is_shown(query))
            report(query, "cut", goal, 0);
        cut_to(query, ML_PLACE_CUT(query->now.place));
        return SUCCEEDED;
    case ML_ID_OR:
        if (ml_head(query, first) == ML_KNOWN(IF) || ml_head(query, first) == ML_KNOWN(SOFT_IF))
            return if_then_else(query, first, second);
        push_choice(query, ML_CHOICE_GOAL)->now.goal = second;
        query->now.goal = first;
        return GO_ON;
    case ML_ID_IF:
    case ML_ID_SOFT_IF:
        return if_then_else(query, goal, ML_NO_TERM);
    case ML_ID_SOFT_CUT:
        return soft_cut(query, ml_index_of(first));
    case ML_ID_CALL:
        return enter(query, ml_term_as_body(query, first), 0, false);
    case ML_ID_CATCH:
        return begin_catch(query, first);
    case ML_ID_END_CATCH:
        if (ml_index_of(first) + 1 == query->choice_count)
            cut_to(query, ml_index_of(first));
        return SUCCEEDED;
    case ML_ID_ANSWERED:
        ml_query_note_answer(query, goal);
        return SUCCEEDED;
    case ML_ID_FLOAT:
    case ML_ID_LARGE:
        ml_query_type_error(query, "callable", goal);
    case ML_ID_HALT:
        cut_to(query, 0);
        return FAILED;
    case ML_ID_CUT_TO:
        cut_to(query, ml_index_of(first));
        return SUCCEEDED;
    case ML_ID_EXIT:
        return trace_exit(query, first);
    case ML_ID_CONSULT:
        return consult(query);
    case ML_ID_NOT:
        return negate(query, first);
    case ML_ID_CLAUSE:
    case ML_ID_RETRACT:
        return inspect(query, first, symbol == ML_KNOWN(CLAUSE));
    default:
        return SUCCEEDED;
    }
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
    return ml_id_of(symbol) <= ML_LAST_CONTROL ? run_control(query, goal, symbol)
                                               : call_predicate(query, goal, symbol, watched);
}

__attribute__((noinline)) static outcome run_watched_goal(ml_query *query)
{
    return run_goal(query, true);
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

static outcome backtrack(ml_query *query, bool watched)
{
    const ml_choice *choice = restore(query, query->choice_count - 1);
    if (choice->kind == ML_CHOICE_CLAUSES)
        return resume_clauses(query, choice->cursor, watched);
    if (choice->kind == ML_CHOICE_GOAL)
        return GO_ON;
    if (choice->kind == ML_CHOICE_FAIL || choice->kind == ML_CHOICE_REDO)
        report(query, choice->kind == ML_CHOICE_FAIL ? "fail" : "redo", query->now.goal, 0);
    return FAILED;
}

/* Puts the urgent goals first, hidden as if they were the library's. */
__attribute__((noinline)) static outcome run_urgent(ml_query *query, outcome last)
{
    if (last == FAILED) {
        query->urgent.count = 0;
        return FAILED;
    }
    if (last == GO_ON)
        postpone(query, query->now.goal);
    ml_term goals = ml_terms_pop(&query->urgent);
    while (query->urgent.count > 0)
        goals = ML_MAKE(query, AND, ml_terms_pop(&query->urgent), goals);
    return enter(query, goals, 0, true);
}

/* The choice of the innermost catch that is in force, or the number of choices if none is. */
static size_t innermost_catch(const ml_query *query)
{
    for (ml_term frame = query->now.next; frame != ML_KNOWN(NIL);
         frame = ml_argument(query, frame, 2)) {
        ml_term goal = ml_argument(query, frame, 1);
        if (ml_head(query, goal) != ML_KNOWN(END_CATCH))
            continue;
        size_t index = ml_index_of(ml_argument(query, goal, 1));
        if (index < query->choice_count && query->choices[index].kind == ML_CHOICE_CATCH)
            return index;
    }
    return query->choice_count;
}

/* Hands the ball to the nearest catch that takes it. With none, the error's message stands. */
static void catch_ball(ml_query *query, void *caught)
{
    ml_term ball = query->ball;
    query->ball = ML_NO_TERM;
    query->stack.count = query->pending.count = 0;
    ml_query_restore_source(query);
    if (innermost_catch(query) == query->choice_count)
        return;
    size_t slots, index;
    ml_term_store(query, ball, false, &slots);
    while ((index = innermost_catch(query)) < query->choice_count) {
        const ml_choice *choice = restore(query, index);
        ml_query_drop_bags(query, choice->open.bag);
        ml_query_drop_captures(query, choice->open.captures);
        query->urgent.count = 0;
        ball = ml_term_load_all(query, query->stored.items, query->stored.count, slots);
        if (ml_term_unify(query, ml_argument(query, query->now.goal, 2), ball)) {
            query->now.goal = ML_MAKE(query, CALL, ml_argument(query, query->now.goal, 3));
            if (query->urgent.count > 0)
                run_urgent(query, GO_ON);
            query->unknown = ML_NO_TERM;
            query->must_backtrack = false;
            *(bool *)caught = true;
            return;
        }
    }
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
            last = run_urgent(query, last);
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
        ML_TRY(ml_query_protect(query, catch_ball, &caught));
        if (!caught)
            return query->status = ML_INVALID;
    }
    query->running = false;
    *found = work.found;
    return work.ended ? ML_OK : ML_PAUSED;
}
