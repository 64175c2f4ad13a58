/* The knowledge base's symbols and operators. */
#include "logic/builtins.h"
#include "logic/tokens.h"

enum { LONGEST_NAME = 1 << 26 };

static const struct {
    int priority;
    const char *type, *names;
} OPERATORS[] = {
    {1200, "xfx", ":- -->"},
    {1200, "fx", ":- ?-"},
    {1150, "fx", "dynamic discontiguous initialization table multifile meta_predicate"},
    {1100, "xfy", ";"},
    {1050, "xfy", "-> *->"},
    {1000, "xfy", ","},
    {900, "fy", "\\+"},
    {700, "xfx", "= \\= == \\== @< @> @=< @>= =.. =@= \\=@= is =:= =\\= < > =< >="},
    {500, "yfx", "+ - /\\ \\/ xor"},
    {400, "yfx", "* / // mod rem div << >>"},
    {200, "xfx", "**"},
    {200, "xfy", "^ :"},
    {200, "fy", "- + \\"},
};

/* A program cannot define control constructs, the predicates on terms, or these. Its own
 * definition hides any other built-in. */
static const struct {
    const char *name;
    uint32_t arity;
} ALSO_CORE[] = {{"write", 1},   {"writeq", 1},  {"atom_codes", 2}, {"sort", 4},
                 {"asserta", 1}, {"assertz", 1}, {"throw", 1}};

/* A symbol's key is its name, a zero, and its arity. */
static ml_status intern(ml_kb *kb, const char *name, size_t size, uint32_t arity, ml_term *out)
{
    kb->key.size = 0;
    ML_TRY(ml_buffer_add(&kb->key, name, size));
    ML_TRY(ml_buffer_add(&kb->key, "", 1));
    ML_TRY(ml_buffer_add(&kb->key, &arity, sizeof arity));
    ML_TRY(ML_RESERVE(kb->alloc, kb->symbols, kb->symbols_capacity, kb->names.count + 1));
    ml_state key = {kb->key.bytes, (uint32_t)kb->key.size, 0};
    uint32_t id;
    bool added;
    ML_TRY(ml_store_add(&kb->names, key, ml_state_hash(key), &id, &added));
    *out = ML_SYMBOL(id, arity);
    if (added)
        kb->symbols[id] = (ml_symbol_entry){
            .atom = arity ? ML_NO_TERM : *out,
            .characters = (uint32_t)ml_count_characters((const char *)key.bytes, size)};
    return ML_OK;
}

static ml_status find_or_add_symbol(ml_kb *kb, const char *name, size_t size, size_t arity,
                                    ml_term *out)
{
    if (size > LONGEST_NAME || arity > ML_MOST_ARGUMENTS)
        return ML_LIMIT;
    return intern(kb, name, size, (uint32_t)arity, out);
}

static const char *name_of(const ml_kb *kb, uint32_t id, size_t *size, uint32_t *arity)
{
    ml_state key = ml_store_get(&kb->names, id);
    *size = key.size - sizeof *arity - 1;
    memcpy(arity, key.bytes + *size + 1, sizeof *arity);
    return (const char *)key.bytes;
}

const char *ml_term_name(const ml_query *query, ml_term symbol, size_t *size)
{
    size_t unused;
    uint32_t arity;
    return name_of(query->kb, ml_id_of(symbol), size ? size : &unused, &arity);
}

ml_term ml_term_atom(ml_query *query, const char *name, size_t size)
{
    ml_term atom = ML_NO_TERM;
    ml_query_check(query, find_or_add_symbol(query->kb, name, size, 0, &atom));
    return atom;
}

ml_term ml_term_symbol(ml_query *query, ml_term atom, size_t arity)
{
    const ml_symbol_entry *entry = ml_entry(query, atom);
    ml_term symbol = arity == 0 ? entry->atom : entry->last_symbol;
    if (symbol && ml_arity_of(symbol) == arity)
        return symbol;
    size_t size;
    const char *name = ml_term_name(query, atom, &size);
    ml_query_check(query, find_or_add_symbol(query->kb, name, size, arity, &symbol));
    /* A new symbol may have moved the entries. */
    if (arity == 0)
        ml_entry(query, atom)->atom = symbol;
    else
        ml_entry(query, atom)->last_symbol = symbol;
    return symbol;
}

ml_term ml_term_named(ml_query *query, const char *name, size_t arity, const ml_term *arguments)
{
    ml_term symbol = ML_NO_TERM;
    ml_query_check(query, find_or_add_symbol(query->kb, name, strlen(name), arity, &symbol));
    return ml_term_compound(query, symbol, arguments);
}

ml_term ml_term_indicator(ml_query *query, ml_term symbol)
{
    return ML_MAKE(query, DIVIDE, ml_term_symbol(query, symbol, 0), ML_SMALL(ml_arity_of(symbol)));
}

bool ml_term_is_named(const ml_query *query, ml_term term, const char *name)
{
    return ml_tag_of(term) == ML_TERM_SYMBOL && !strcmp(ml_term_name(query, term, NULL), name);
}

bool ml_kb_set_operator(ml_kb *kb, ml_term atom, int priority, const char *type)
{
    static const char *const types[] = {"xfx", "xfy", "yfx", "fy", "fx", "xf", "yf"};
    ml_symbol_entry *entry = &kb->symbols[ml_id_of(atom)];
    for (size_t i = 0; i < ML_COUNT(types); i++) {
        if (strcmp(type, types[i]) != 0)
            continue;
        char first = type[0], last = type[strlen(type) - 1];
        ml_operator *op = first == 'f'  ? &entry->prefix
                          : last == 'f' ? &entry->postfix
                                        : &entry->infix;
        *op = (ml_operator){priority, priority - (first == 'x'), priority - (last == 'x')};
        return true;
    }
    return false;
}

typedef enum { LIBRARY, CORE, CORE_TEST } builtin_class;

static ml_status add_builtins(ml_kb *kb, const ml_builtin_row *row, builtin_class class)
{
    for (ml_term symbol; row->name; row++) {
        ML_TRY(intern(kb, row->name, strlen(row->name), row->arity, &symbol));
        ml_symbol_entry *entry = &kb->symbols[ml_id_of(symbol)];
        entry->builtin = row->run;
        entry->is_core = class != LIBRARY || ml_id_of(symbol) <= ML_LAST_CONTROL;
        entry->is_test = class == CORE_TEST;
    }
    return ML_OK;
}

static ml_status fill(ml_kb *kb)
{
#define KNOWN_ROW(key, name, arity) {name, arity, NULL},
    static const ml_builtin_row known[] = {ML_KNOWN_SYMBOLS(KNOWN_ROW){NULL}};
    ML_TRY(add_builtins(kb, known, LIBRARY));
    ML_TRY(add_builtins(kb, ml_term_builtins, CORE));
    ML_TRY(add_builtins(kb, ml_test_builtins, CORE_TEST));
    const ml_builtin_row *others[] = {ml_list_builtins,    ml_text_builtins,  ml_output_builtins,
                                      ml_program_builtins, ml_error_builtins, ml_waiting_builtins};
    for (size_t i = 0; i < ML_COUNT(others); i++)
        ML_TRY(add_builtins(kb, others[i], LIBRARY));
    for (size_t i = 0; i < ML_COUNT(ALSO_CORE); i++) {
        ml_term symbol;
        ML_TRY(
            intern(kb, ALSO_CORE[i].name, strlen(ALSO_CORE[i].name), ALSO_CORE[i].arity, &symbol));
        kb->symbols[ml_id_of(symbol)].is_core = true;
    }
    for (size_t i = 0; i < ML_COUNT(OPERATORS); i++) {
        for (const char *name = OPERATORS[i].names; *name; name += strspn(name, " ")) {
            ml_term atom;
            size_t size = strcspn(name, " ");
            ML_TRY(intern(kb, name, size, 0, &atom));
            ml_kb_set_operator(kb, atom, OPERATORS[i].priority, OPERATORS[i].type);
            name += size;
        }
    }
    return ML_OK;
}

static ml_status share(ml_kb *kb, ml_kb *base)
{
    kb->base = base;
    kb->generation = base->generation;
    base->borrowers++;
    ML_TRY(ML_RESERVE(kb->alloc, kb->symbols, kb->symbols_capacity, base->names.count));
    for (uint32_t id = 0; id < base->names.count; id++) {
        ml_state key = ml_store_get(&base->names, id);
        kb->symbols[id] = base->symbols[id];
        kb->symbols[id].user = NULL;
        ML_TRY(ml_store_add(&kb->names, key, ml_state_hash(key), &(uint32_t){0}, &(bool){false}));
    }
    return ML_OK;
}

static ml_status new_kb(ml_alloc *alloc, ml_kb *base, ml_kb **out)
{
    ml_kb *kb = *out = ml_malloc(alloc, 1, sizeof *kb);
    if (!kb)
        return ML_NO_MEMORY;
    *kb = (ml_kb){.alloc = alloc, .names = {.alloc = alloc}, .key = {.alloc = alloc}};
    ml_status status = base ? share(kb, base) : fill(kb);
    if (status != ML_OK) {
        ml_kb_free(kb);
        *out = NULL;
    }
    return status;
}

ml_status ml_kb_new(ml_alloc *alloc, ml_kb **out)
{
    return new_kb(alloc, NULL, out);
}

ml_status ml_kb_new_sharing(ml_kb *base, ml_kb **out)
{
    return new_kb(base->alloc, base, out);
}

void ml_kb_free(ml_kb *kb)
{
    if (!kb)
        return;
    kb->abandoned = true;
    if (kb->queries || kb->borrowers > 0)
        return;
    for (uint32_t id = 0; id < kb->names.count; id++) {
        ml_predicate_free(kb, kb->symbols[id].user);
        if (!kb->base)
            ml_predicate_free(kb, kb->symbols[id].library);
    }
    if (kb->base && --kb->base->borrowers == 0 && kb->base->abandoned)
        ml_kb_free(kb->base);
    ml_store_free(&kb->names);
    ml_buffer_free(&kb->key);
    ml_free(kb->alloc, kb->symbols);
    ml_free(kb->alloc, kb);
}

bool ml_kb_next_predicate(const ml_kb *kb, size_t *cursor, const char **name, uint32_t *arity)
{
    while (*cursor < kb->names.count) {
        size_t size, id = (*cursor)++;
        if (!kb->symbols[id].user)
            continue;
        /* The library keeps its own state under names that begin with a dollar. */
        *name = name_of(kb, (uint32_t)id, &size, arity);
        if (**name != '$')
            return true;
    }
    return false;
}
