/* Resolution: depth first, goals from left to right, clauses from top to bottom. */
#include "logic/machine.h"

enum {
    FEW_CLAUSES = 8, /* are quicker to run through than to look up */
    TRACE_TEXT = 200,
    /* In each period of depth, the calls in one window are compared with the first of them. */
    LOOP_PERIOD = 8192,
    LOOP_WINDOW_START = 4096,
    LOOP_WINDOW = 256,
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
static inline bool match(ml_query *query, const ml_clause *clause, ml_term goal)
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
            at = ml_terms_pop(&query->stack);
            from = rest >> 32;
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
static inline ml_clause *candidate(const ml_clause_cursor *cursor, ml_clause *clause, ml_term key)
{
    while (clause && !((clause->key == key || !key || !clause->key) &&
                       clause->born <= cursor->generation && cursor->generation < clause->died))
        clause = cursor->by_key ? clause->next_with_key : clause->next;
    return clause;
}

static inline ml_clause_cursor first_clause(ml_query *query, ml_predicate *predicate, ml_term key)
{
    ml_clause_cursor cursor = {predicate, predicate->first_alive, query->kb->generation, false};
    if (predicate->count > FEW_CLAUSES && key && !predicate->keyless) {
        cursor.by_key = true;
        cursor.clause = ml_predicate_look_up(query, predicate, key);
    }
    cursor.clause = candidate(&cursor, cursor.clause, key);
    return cursor;
}

/* clause/2 and retract look at a clause where a call would run it. */
static bool inspects(ml_term symbol)
{
    return symbol == ML_KNOWN(CLAUSE) || symbol == ML_KNOWN(RETRACT);
}

static outcome finish_inspection(ml_query *query, ml_clause_cursor cursor, ml_term body)
{
    if (!ml_term_unify(query, body, ml_argument(query, query->now.goal, 2)))
        return FAILED;
    if (ml_head(query, query->now.goal) == ML_KNOWN(RETRACT))
        ml_query_erase_clause(query, cursor.predicate, cursor.clause);
    return SUCCEEDED;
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

/* Tries the cursor's clause, and leaves a choice only when a later one may match too. */
__attribute__((always_inline)) static inline outcome
try_clause(ml_query *query, ml_clause_cursor cursor, ml_term head, ml_term key, bool watched)
{
    const ml_clause *clause = cursor.clause;
    if (!clause)
        return FAILED;
    size_t cut = query->choice_count;
    ml_clause *later =
        candidate(&cursor, cursor.by_key ? clause->next_with_key : clause->next, key);
    if (later) {
        ml_choice *choice = push_choice(query, ML_CHOICE_CLAUSES);
        choice->cursor = cursor;
        choice->cursor.clause = later;
    }
    ml_query_open_stored(query, clause->size, clause->slots);
    if (!match(query, clause, head))
        return FAILED;
    ml_term body = ml_term_load(query, clause->cells, clause->body);
    if (head != query->now.goal)
        return finish_inspection(query, cursor, body);
    bool in_library = cursor.predicate->in_library;
    if (!in_library)
        query->now.line = ML_SMALL(clause->line);
    if (watched)
        show_match(query, in_library, body == ML_KNOWN(TRUE), clause->line);
    query->now.goal = body;
    query->now.place = ML_PLACE(ML_PLACE_DEPTH(query->now.place) + 1, cut, in_library);
    return body == ML_KNOWN(TRUE) ? SUCCEEDED : GO_ON;
}

static outcome resume_clauses(ml_query *query, ml_clause_cursor cursor, bool watched)
{
    ml_term goal = query->now.goal;
    ml_term head = inspects(ml_head(query, goal)) ? ml_argument(query, goal, 1) : goal;
    return try_clause(query, cursor, head, key_of(query, head), watched);
}

static outcome inspect(ml_query *query, ml_term head)
{
    if (!ml_is_callable(query, head))
        ml_query_expected(query, "the head of a clause", head);
    ml_predicate *predicate = ml_entry(query, ml_head(query, head))->user;
    add_to_proof(query, ML_BY_BUILT_IN, 0);
    return predicate
               ? resume_clauses(query, first_clause(query, predicate, key_of(query, head)), false)
               : FAILED;
}

/* The database's generation is part of the hash: a loop that changes it may be getting on. */
static void check_for_loop(ml_query *query, ml_term goal, bool first_in_window)
{
    if (!query->options.loop_check || (!first_in_window && query->now.watch == ML_SMALL(0)))
        return;
    ml_term hash = ML_SMALL(ml_term_variant_hash(query, goal, query->kb->generation));
    if (first_in_window)
        query->now.watch = hash;
    else if (hash == query->now.watch)
        ml_query_raise(query,
                       "a goal has come back to itself unchanged, %u calls deep: the search is "
                       "going round in a circle.\nThe cause is left recursion (put the recursive "
                       "goal after one that narrows it down), or a cycle in the facts (keep a "
                       "list of what was visited).",
                       ML_PLACE_DEPTH(query->now.place));
}

static inline outcome call_predicate(ml_query *query, ml_term goal, ml_term symbol, bool watched)
{
    query->inferences++;
    if (watched && query->listener->trace && is_shown(query))
        trace_call(query);
    const ml_symbol_entry *entry = ml_entry(query, symbol);
    if (entry->builtin) {
        if (watched)
            add_to_proof(query, ML_BY_BUILT_IN, 0);
        return entry->builtin(query, goal) ? SUCCEEDED : FAILED;
    }
    ml_predicate *predicate = entry->user && is_shown(query) ? entry->user : entry->library;
    if (!predicate) {
        query->unknown = symbol;
        ml_query_raise(query, "there is no predicate %s/%u.", ml_term_name(query, symbol, NULL),
                       ml_arity_of(symbol));
    }
    uint32_t in_window = ML_PLACE_DEPTH(query->now.place) % LOOP_PERIOD - LOOP_WINDOW_START;
    if (in_window < LOOP_WINDOW)
        check_for_loop(query, goal, in_window == 0);
    ml_term key = key_of(query, goal);
    return try_clause(query, first_clause(query, predicate, key), goal, key, watched);
}

/* `otherwise` is ML_NO_TERM when there is no else. */
static outcome if_then_else(ml_query *query, ml_term test, ml_term then, ml_term otherwise)
{
    size_t before = query->choice_count;
    if (otherwise)
        push_choice(query, ML_CHOICE_GOAL)->now.goal = otherwise;
    postpone(query, then);
    postpone(query, ML_MAKE(query, CUT_TO, ML_SMALL(before)));
    return enter(query, test, 0, !is_shown(query));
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
    return enter(query, goal, 1, !is_shown(query));
}

/* Takes in one clause, and fails back to itself, which gives the heap back. */
static outcome consult(ml_query *query)
{
    if (query->options.reading == ML_READ_GOAL)
        return FAILED;
    push_choice(query, ML_CHOICE_GOAL);
    ml_term term = ml_query_read(query);
    query->variables = ML_KNOWN(NIL);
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

static outcome run_control(ml_query *query, ml_term goal, ml_term symbol)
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
        if (ml_head(query, first) == ML_KNOWN(IF))
            return if_then_else(query, ml_argument(query, first, 1), ml_argument(query, first, 2),
                                second);
        push_choice(query, ML_CHOICE_GOAL)->now.goal = second;
        query->now.goal = first;
        return GO_ON;
    case ML_ID_IF:
        return if_then_else(query, first, second, ML_NO_TERM);
    case ML_ID_CALL:
        return enter(query, first, 0, false);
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
        return inspect(query, first);
    default:
        return SUCCEEDED;
    }
}

static inline outcome run_goal(ml_query *query, bool watched)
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
    if (!ml_is_callable(query, goal))
        ml_query_expected(query, "a goal", goal);
    return ml_id_of(symbol) <= ML_LAST_CONTROL ? run_control(query, goal, symbol)
                                               : call_predicate(query, goal, symbol, watched);
}

static outcome backtrack(ml_query *query, bool watched)
{
    const ml_choice *choice = &query->choices[query->choice_count - 1];
    ml_query_undo(query, choice->trail_count);
    query->heap.count = choice->heap_count;
    query->now = choice->now;
    query->proof = choice->proof;
    cut_to(query, query->choice_count - 1);
    if (choice->kind == ML_CHOICE_CLAUSES)
        return resume_clauses(query, choice->cursor, watched);
    if (choice->kind == ML_CHOICE_GOAL)
        return GO_ON;
    report(query, choice->kind == ML_CHOICE_FAIL ? "fail" : "redo", query->now.goal, 0);
    return FAILED;
}

typedef struct {
    size_t budget;
    bool ended, found;
} slice;

static void run(ml_query *query, void *user)
{
    slice *work = user;
    bool watched = query->options.proving || query->listener->trace;
    outcome last = query->must_backtrack ? FAILED : GO_ON;
    for (size_t budget = work->budget; budget > 0; budget--) {
        if (last == FAILED && query->choice_count == 0) {
            work->ended = true;
            break;
        }
        last = last == FAILED ? backtrack(query, watched) : run_goal(query, watched);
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
    ML_TRY(ml_query_protect(query, run, &work));
    query->running = false;
    *found = work.found;
    return work.ended ? ML_OK : ML_PAUSED;
}
