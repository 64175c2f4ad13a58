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

const ml_builtin_row ml_waiting_builtins[] = {
    {"$suspend", 2, suspend},
    {"$unifier", 3, unifier},
    {NULL},
};
