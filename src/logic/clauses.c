/* Adding and erasing clauses. */
#include "logic/machine.h"

enum { FEW_DEAD = 8, CHOICES_FOR_A_DEAD_CLAUSE = 32, FEW_CHOICES = 32 };

static void *allocate(ml_query *query, size_t size)
{
    void *block = ml_malloc(query->kb->alloc, 1, size);
    ml_query_check(query, block ? ML_OK : ML_NO_MEMORY);
    return block;
}

ml_predicate *ml_query_define(ml_query *query, ml_term head)
{
    if (!ml_is_callable(query, head))
        ml_query_throw(query,
                       ml_is_variable(head)
                           ? ML_ATOM(query, "instantiation_error")
                           : ML_BUILD(query, "type_error", ML_ATOM(query, "callable"), head),
                       "the head of a clause must begin with a name in lower case.");
    ml_term symbol = ml_head(query, head);
    ml_symbol_entry *entry = ml_entry(query, symbol);
    if (symbol == ML_KNOWN(AND))
        ml_query_raise(query, "a clause has one head. Is there a comma in place of a full stop?");
    if (entry->is_core) {
        ml_term formal =
            ML_BUILD(query, "permission_error", ML_ATOM(query, "modify"),
                     ML_ATOM(query, "static_procedure"), ml_term_indicator(query, symbol));
        ml_query_throw(query, formal,
                       "%s/%u is built in, and cannot be defined. Choose another name.",
                       ml_term_name(query, symbol, NULL), ml_arity_of(symbol));
    }
    bool in_library = query->options.reading == ML_READ_LIBRARY;
    ml_predicate **predicate = in_library ? &entry->library : &entry->user;
    if (!*predicate) {
        *predicate = allocate(query, sizeof **predicate);
        **predicate = (ml_predicate){.in_library = in_library};
    }
    return *predicate;
}

static size_t bytes_of(size_t cells)
{
    return sizeof(ml_clause) + cells * sizeof(ml_term);
}

static ml_clause *make_clause(ml_query *query, ml_term rule)
{
    size_t slots, start = ML_STORED_START(ml_term_store(query, rule, true, &slots));
    const ml_term *cells = query->stored.items;
    size_t size = query->stored.count;
    if ((uint64_t)query->kb->clause_bytes + bytes_of(size) > query->options.memory)
        ml_query_overflow(query);
    ml_clause *clause = allocate(query, bytes_of(size));
    query->kb->clause_bytes += bytes_of(size);
    *clause = (ml_clause){.born = ++query->kb->generation,
                          .died = UINT64_MAX,
                          .head = cells[start + 1],
                          .body = cells[start + 2],
                          .size = (uint32_t)size,
                          .slots = (uint32_t)slots};
    memcpy(clause->cells, cells, size * sizeof *cells);
    if (ml_tag_of(clause->head) == ML_TERM_COMPOUND) {
        ml_term key = cells[ML_STORED_START(clause->head) + 1];
        key = ml_tag_of(key) == ML_TERM_COMPOUND ? cells[ML_STORED_START(key)] : key;
        clause->key = ml_tag_of(key) == ML_TERM_SLOT ? ML_NO_TERM : key;
    }
    return clause;
}

void ml_query_add_clause(ml_query *query, ml_term term, bool first, size_t line)
{
    if (ml_head(query, term) != ML_KNOWN(RULE))
        term = ML_MAKE(query, RULE, term, ML_KNOWN(TRUE));
    ml_predicate *predicate = ml_query_define(query, ml_argument(query, term, 1));
    ml_clause *clause = make_clause(query, term);
    clause->line = (uint32_t)line;
    clause->order = first ? -(int64_t)clause->born : (int64_t)clause->born;
    clause->number = (uint32_t)predicate->count++;
    predicate->is_dynamic |= line == 0 && !predicate->first;
    if (!predicate->first) {
        predicate->first = predicate->last = clause;
    } else if (first) {
        clause->next = predicate->first;
        predicate->first = clause;
    } else {
        predicate->last = predicate->last->next = clause;
    }
    if (first || !predicate->first_alive)
        predicate->first_alive = clause;
    ml_indexes_add(query, predicate, clause, first);
}

/* The generation in which the oldest call that may yet come back to the predicate began. */
static uint64_t oldest_call(const ml_kb *kb, const ml_predicate *predicate)
{
    uint64_t oldest = kb->generation;
    for (const ml_query *query = kb->queries; query; query = query->sibling) {
        for (size_t i = 0; i < query->choice_count; i++) {
            const ml_choice *choice = &query->choices[i];
            if (choice->kind == ML_CHOICE_CLAUSES && choice->cursor.predicate == predicate)
                oldest = ML_MIN(oldest, choice->cursor.generation);
        }
    }
    return oldest;
}

/* Frees the clauses that no call can see. */
static void sweep(ml_kb *kb, ml_predicate *predicate)
{
    uint64_t oldest = oldest_call(kb, predicate);
    predicate->count = 0;
    predicate->last = NULL;
    for (ml_clause **link = &predicate->first, *clause; (clause = *link);) {
        if (clause->died > oldest) {
            predicate->last = clause;
            clause->number = (uint32_t)predicate->count++;
            link = &clause->next;
            continue;
        }
        *link = clause->next;
        predicate->dead--;
        kb->clause_bytes -= bytes_of(clause->size);
        ml_free(kb->alloc, clause);
    }
    predicate->dead_kept = predicate->dead;
    ml_indexes_invalidate(predicate);
}

/* Whether a call that is under way may yet come to the clause. Only the latest choices are looked
 * at, and in doubt the answer is yes. */
static bool may_be_reached(const ml_kb *kb, const ml_predicate *predicate, const ml_clause *clause)
{
    size_t looked_at = 0;
    for (const ml_query *query = kb->queries; query; query = query->sibling) {
        for (size_t i = query->choice_count; i-- > 0;) {
            const ml_choice *choice = &query->choices[i];
            if (++looked_at > FEW_CHOICES)
                return true;
            if (choice->kind != ML_CHOICE_CLAUSES)
                continue;
            /* The choices below this one are older still. */
            if (choice->cursor.generation < clause->born)
                break;
            if (choice->cursor.predicate == predicate &&
                choice->cursor.clause->order <= clause->order)
                return true;
        }
    }
    return false;
}

void ml_query_erase_clause(ml_query *query, ml_predicate *predicate, ml_clause *clause)
{
    if (clause->died != UINT64_MAX)
        return;
    query->kb->generation++;
    clause->died = may_be_reached(query->kb, predicate, clause) ? query->kb->generation : ML_UNSEEN;
    predicate->dead++;
    while (predicate->first_alive && predicate->first_alive->died != UINT64_MAX)
        predicate->first_alive = predicate->first_alive->next;
    /* A sweep visits every clause and every choice, so it waits until that has been earned. */
    size_t earned = predicate->count / 2 + query->choice_count / CHOICES_FOR_A_DEAD_CLAUSE;
    if (predicate->dead > 2 * predicate->dead_kept + earned + FEW_DEAD)
        sweep(query->kb, predicate);
}

void ml_predicate_free(ml_kb *kb, ml_predicate *predicate)
{
    if (!predicate)
        return;
    for (ml_clause *clause = predicate->first, *next; clause; clause = next) {
        next = clause->next;
        ml_free(kb->alloc, clause);
    }
    ml_indexes_free(kb, predicate);
    ml_free(kb->alloc, predicate);
}
