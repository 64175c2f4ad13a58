/* Terms kept off the heap: clauses, and the answers that findall gathers. */
#include "logic/machine.h"

/* What is to be done with a cell of the copy. */
typedef enum { COPY_DATA, COPY_GOAL, COPY_RULE, CLOSE } job;

static void plan(ml_query *query, job what, size_t cell)
{
    ml_terms_push(query, &query->stack, ML_TAGGED(what, cell));
}

static job job_of_argument(job parent, ml_term symbol, size_t place)
{
    bool is_body = parent == COPY_RULE && place == 2;
    bool is_control = parent == COPY_GOAL && (ml_joins_goals(symbol) || symbol == ML_KNOWN(NOT));
    return is_body || is_control ? COPY_GOAL : COPY_DATA;
}

/* Until its job is done, a cell holds the term that it is to be a copy of. A variable that has been
 * met is bound to its slot for the while. */
ml_term ml_term_store(ml_query *query, ml_term term, bool rule, size_t *slots)
{
    ml_terms *copy = &query->stored;
    size_t base = query->stack.count, trail_count = query->trail.count, steps = 0;
    copy->count = *slots = 0;
    ml_terms_push(query, copy, term);
    plan(query, rule ? COPY_RULE : COPY_DATA, 0);
    while (query->stack.count > base) {
        ml_term planned = ml_terms_pop(&query->stack);
        size_t cell = ml_index_of(planned);
        job what = (job)ml_tag_of(planned);
        if (what == CLOSE) {
            size_t start = (size_t)copy->items[cell];
            copy->items[cell] = ML_STORED(start, copy->count - start);
            continue;
        }
        ml_term part = ml_resolve(query->heap.items, copy->items[cell]);
        if (what == COPY_GOAL && (ml_is_variable(part) || ml_tag_of(part) == ML_TERM_SLOT)) {
            part = ML_MAKE(query, CALL, copy->items[cell]);
        } else if (what == COPY_GOAL && !ml_is_callable(query, part)) {
            ml_query_undo(query, trail_count);
            ml_term formal = ML_BUILD(query, "type_error", ML_ATOM(query, "callable"), part);
            ml_query_throw(query, formal, "expected a goal in the body of the clause, got %s.",
                           ml_term_brief(query, part));
        }
        if (ml_is_variable(part)) {
            ml_terms_push(query, &query->trail, part);
            part = query->heap.items[ml_index_of(part)] = ML_TAGGED(ML_TERM_SLOT, (*slots)++);
        } else if (ml_tag_of(part) == ML_TERM_COMPOUND) {
            ml_term_count_step(query, &steps, term, term);
            ml_term symbol = ml_head(query, part);
            size_t start = copy->count, arity = ml_arity_of(symbol);
            for (size_t i = 0; i <= arity; i++)
                ml_terms_push(query, copy, query->heap.items[ml_index_of(part) + i]);
            plan(query, CLOSE, cell);
            for (size_t place = arity; place > 0; place--)
                plan(query, job_of_argument(what, symbol, place), start + place);
            part = start;
        }
        copy->items[cell] = part;
    }
    ml_query_undo(query, trail_count);
    return copy->items[0];
}

ml_term ml_term_load_all(ml_query *query, const ml_term *cells, size_t size, size_t slots)
{
    ml_query_open_stored(query, size, slots);
    if (ml_tag_of(cells[0]) == ML_TERM_SLOT)
        return ml_term_variable(query);
    return ml_term_load(query, cells, cells[0]);
}
