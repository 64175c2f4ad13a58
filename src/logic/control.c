/* The control constructs: cut, disjunction, conditions, negation, catch and throw. */
#include "logic/builtins.h"
#include "logic/solver.h"

/* A test binds nothing and has one answer at most, so its branch is taken without a choice. A trace
 * or a proof must show it as a call. */
static bool is_plain_test(const ml_query *query, ml_term goal)
{
    return ml_tag_of(goal) == ML_TERM_COMPOUND && ml_entry(query, ml_head(query, goal))->is_test &&
           !query->options.proving && !query->listener->trace;
}

static outcome branch_on_test(ml_query *query, ml_term test, ml_term then, ml_term otherwise)
{
    query->inferences++;
    query->now.goal = test; /* An error names this goal. */
    bool holds = ml_entry(query, ml_head(query, test))->builtin(query, test);
    if (!holds && !otherwise)
        return FAILED;
    query->now.goal = holds ? then : otherwise;
    return GO_ON;
}

/* `condition` is If -> Then or If *-> Then. `otherwise` is ML_NO_TERM when there is no else. */
static outcome if_then_else(ml_query *query, ml_term condition, ml_term otherwise)
{
    ml_term test = ml_argument(query, condition, 1), then = ml_argument(query, condition, 2);
    if (is_plain_test(query, test))
        return branch_on_test(query, test, then, otherwise);
    size_t before = query->choice_count;
    if (otherwise)
        push_choice(query, ML_CHOICE_GOAL)->now.goal = otherwise;
    postpone(query, then);
    if (ml_head(query, condition) == ML_KNOWN(IF))
        postpone(query, ML_MAKE(query, CUT_TO, ML_SMALL(before)));
    else if (otherwise)
        postpone(query, ML_MAKE(query, SOFT_CUT, ML_SMALL(before)));
    return enter(query, test, 0, !is_shown(query));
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
        ml_solver_trace_call(query);
    ml_solver_add_to_proof(query, ML_BY_NEGATION, 0);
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

outcome ml_solver_run_control(ml_query *query, ml_term goal, ml_term symbol)
{
    ml_term first = ml_arity_of(symbol) > 0 ? ml_argument(query, goal, 1) : ML_NO_TERM;
    ml_term second = ml_arity_of(symbol) > 1 ? ml_argument(query, goal, 2) : ML_NO_TERM;
    switch (ml_id_of(symbol)) {
    case ML_ID_CUT:
        if (is_shown(query))
            ml_solver_report(query, "cut", goal, 0);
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
        return ml_solver_trace_exit(query, first);
    case ML_ID_CONSULT:
        return consult(query);
    case ML_ID_NOT:
        return negate(query, first);
    case ML_ID_CLAUSE:
    case ML_ID_RETRACT:
        return ml_solver_inspect(query, first, symbol == ML_KNOWN(CLAUSE));
    default:
        return SUCCEEDED;
    }
}

outcome ml_solver_run_urgent(ml_query *query, outcome last)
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

/* When no catch takes it, the error's message stands. */
void ml_solver_catch_ball(ml_query *query, void *caught)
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
                ml_solver_run_urgent(query, GO_ON);
            query->unknown = ML_NO_TERM;
            query->must_backtrack = false;
            *(bool *)caught = true;
            return;
        }
    }
}
