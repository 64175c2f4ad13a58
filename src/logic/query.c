/* A query's life and its memory. */
#include "logic/machine.h"

enum { FIRST_COLLECTION = 1 << 17 };

ml_status ml_query_protect(ml_query *query, void (*work)(ml_query *, void *), void *user)
{
    if (query->status == ML_OK && setjmp(query->escape) == 0)
        work(query, user);
    return query->status;
}

void ml_query_grow(ml_query *query, void *array, size_t *capacity, size_t needed, size_t size)
{
    size_t before = *capacity;
    if (query->bytes + (uint64_t)(needed - before) * size > query->options.memory)
        ml_query_overflow(query);
    ml_query_check(query, ml_grow(query->kb->alloc, array, capacity, needed, size));
    query->bytes += (uint64_t)(*capacity - before) * size;
}

void ml_query_add_text(ml_query *query, const char *text, size_t size)
{
    ml_buffer *buffer = &query->text;
    if (buffer->size + size >= buffer->capacity)
        ml_query_grow(query, &buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1);
    memcpy(buffer->bytes + buffer->size, text, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = 0;
}

static void start(ml_query *query, void *unused)
{
    (void)unused;
    ml_terms_push(query, &query->heap, ML_KNOWN(NIL));
    if (query->options.reading == ML_READ_GOAL) {
        query->goal = ml_query_read(query, true, &query->variables);
        if (ml_head(query, query->goal) == ML_KNOWN(QUESTION))
            query->goal = ml_argument(query, query->goal, 1);
        query->now.goal = ML_MAKE(query, CALL, query->goal);
    } else {
        /* Once the library is there, it runs the goals of initialization/1 after the text. */
        bool has_library = ml_entry(query, ML_KNOWN(LOAD))->library != NULL;
        query->now.goal = query->goal = has_library ? ML_KNOWN(LOAD) : ML_KNOWN(CONSULT);
        query->now.place = ML_PLACE(0, 0, true);
    }
}

ml_status ml_query_new(ml_kb *kb, const char *text, size_t size, ml_query_options options,
                       ml_query **out)
{
    ml_query *query = *out = ml_calloc(kb->alloc, 1, sizeof *query);
    if (!query)
        return ML_NO_MEMORY;
    query->kb = kb;
    query->sibling = kb->queries;
    kb->queries = query;
    query->options = options;
    query->options.memory = ML_MIN(options.memory, ML_QUERY_MOST_MEMORY);
    query->collect_at = (size_t)ML_MIN(FIRST_COLLECTION, options.memory / sizeof(ml_term) / 4);
    query->random = ml_random_seeded(options.seed, 0);
    query->variables = query->proof = ML_KNOWN(NIL);
    query->now = (ml_goal){ML_KNOWN(TRUE), ML_KNOWN(NIL), ML_SMALL(0), ML_SMALL(0), ML_SMALL(0)};
    query->text.alloc = query->captured.alloc = query->loops.answers.alloc = kb->alloc;
    query->source = (ml_source){ml_calloc(kb->alloc, size + 1, 1), size, .names = {kb->alloc}};
    if (!query->source.text)
        return query->status = ML_NO_MEMORY;
    memcpy(query->source.text, text, size);
    return ml_query_protect(query, start, NULL);
}

void ml_query_free(ml_query *query)
{
    if (!query)
        return;
    ml_kb *kb = query->kb;
    ml_query_restore_source(query);
    void *blocks[] = {query->heap.items,     query->trail.items,   query->slots.items,
                      query->stack.items,    query->pending.items, query->stored.items,
                      query->bags.items,     query->marks.items,   query->choices,
                      query->source.text,    query->text.bytes,    query->urgent.items,
                      query->captures.items, query->captured.bytes};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(kb->alloc, blocks[i]);
    ml_store_free(&query->source.names);
    ml_store_free(&query->loops.answers);
    ml_query **link = &kb->queries;
    while (*link != query)
        link = &(*link)->sibling;
    *link = query->sibling;
    ml_free(kb->alloc, query);
    if (kb->abandoned)
        ml_kb_free(kb);
}

uint64_t ml_query_inferences(const ml_query *query)
{
    return query->inferences;
}

const ml_error *ml_query_error(const ml_query *query)
{
    return &query->error;
}

bool ml_query_ran_out_of_memory(const ml_query *query)
{
    return query->has_overflowed || query->status == ML_NO_MEMORY;
}

const char *ml_query_unknown(const ml_query *query)
{
    return query->unknown ? ml_term_name(query, query->unknown, NULL) : NULL;
}

ml_term ml_query_variables(const ml_query *query)
{
    return query->variables;
}

ml_term ml_query_goal(const ml_query *query)
{
    return ml_term_resolve(query, query->goal);
}

bool ml_query_proof_step(const ml_query *query, ml_term *cursor, ml_proof_step *out)
{
    ml_term step = *cursor ? *cursor : query->proof;
    if (step == ML_KNOWN(NIL))
        return false;
    *out = (ml_proof_step){ml_argument(query, step, 1),
                           (ml_proof_reason)ml_small_of(ml_argument(query, step, 2)),
                           ML_PLACE_DEPTH(ml_argument(query, step, 3)),
                           (uint32_t)ml_small_of(ml_argument(query, step, 4))};
    *cursor = ml_argument(query, step, 5);
    return true;
}
