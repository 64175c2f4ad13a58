/* Goals that wait until a variable has a value: the ground that dif/2 and freeze/2 stand on. */
#include "logic/builtins.h"

/* '$suspend'(Variable, Goal) binds Variable to a new one, on which Goal waits too. */
static bool suspend(ml_query *query, ml_term goal)
{
    ml_term variable = ARGUMENT(1), goals = ARGUMENT(2);
    if (!ml_is_variable(variable))
        return false;
    if (ml_is_suspended(query, variable))
        goals = ML_MAKE(query, AND, query->heap.items[ml_index_of(variable) + 1], goals);
    ml_term holder = ml_term_compound(query, ML_KNOWN(SUSPENDED), NULL);
    query->heap.items[ml_index_of(holder) + 2] = goals;
    ml_bind_without_waking(query, variable, ml_argument(query, holder, 1));
    return true;
}

/* '$unifier'(A, B, Binding) fails when A and B cannot unify. Binding is `true` when they are
 * identical, and otherwise the first Variable = Value that unifying them would need. */
static bool unifier(ml_query *query, ml_term goal)
{
    size_t boundary = query->boundary, trail_count = query->trail.count;
    query->boundary = query->heap.count;
    bool unified = ml_term_unify(query, ARGUMENT(1), ARGUMENT(2));
    ml_term binding = ML_KNOWN(TRUE);
    if (query->trail.count > trail_count) {
        ml_term variable = query->trail.items[trail_count];
        binding = ML_MAKE(query, UNIFY, variable, query->heap.items[ml_index_of(variable)]);
    }
    ml_query_undo(query, trail_count);
    query->boundary = boundary;
    query->urgent.count = 0;
    return unified && ml_term_unify(query, ARGUMENT(3), binding);
}

/* The goals may hold further variables on which goals wait, so it stores until no more turn up. */
void ml_term_store_with_goals(ml_query *query, ml_term term, size_t *slots)
{
    ml_term whole = term;
    for (size_t known = 0;;) {
        ml_term_store(query, whole, false, slots);
        ml_term goals = ML_KNOWN(TRUE);
        size_t found = 0;
        for (size_t i = 0; i < *slots; i++) {
            ml_term variable = query->trail.items[query->trail.count + i];
            if (ml_is_suspended(query, variable)) {
                goals = ML_MAKE(query, AND, goals, query->heap.items[ml_index_of(variable) + 1]);
                found++;
            }
        }
        if (found == known)
            return;
        known = found;
        whole = ML_MAKE(query, CONSTRAINED, term, goals);
    }
}

/* Run on the copy, each goal begins to wait again. */
ml_term ml_term_load_with_goals(ml_query *query, const ml_term *cells, size_t size, size_t slots)
{
    ml_term copy = ml_term_load_all(query, cells, size, slots);
    if (ml_head(query, copy) != ML_KNOWN(CONSTRAINED))
        return copy;
    ml_terms_push(query, &query->urgent, ml_argument(query, copy, 2));
    return ml_argument(query, copy, 1);
}

const ml_builtin_row ml_waiting_builtins[] = {
    {"$suspend", 2, suspend},
    {"$unifier", 3, unifier},
    {NULL},
};
