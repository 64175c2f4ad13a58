/* Built-in predicates that print, and that catch what is printed. */
#include "logic/builtins.h"

enum { TAB_WIDTH = 8 };

size_t ml_column_after(size_t column, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\n')
            column = 0;
        else if (text[i] == '\t')
            column += TAB_WIDTH - column % TAB_WIDTH;
        else if ((text[i] & 0xC0) != 0x80)
            column++;
    }
    return column;
}

void ml_query_output(ml_query *query)
{
    const char *text = (const char *)query->text.bytes;
    size_t size = query->text.size;
    ml_buffer *captured = &query->captured;
    query->kb->column = ml_column_after(query->kb->column, text, size);
    if (query->captures.count > 0) {
        if (captured->size + size > captured->capacity)
            ml_query_grow(query, &captured->bytes, &captured->capacity, captured->size + size, 1);
        ml_query_check(query, ml_buffer_add(captured, text, size));
    } else if (query->listener->output) {
        query->listener->output(query->listener->self, text, size);
    }
}

static bool write_in_style(ml_query *query, ml_term term, ml_write_style style)
{
    query->text.size = 0;
    ml_term_write(query, term, style);
    ml_query_output(query);
    return true;
}

static bool write_plain(ml_query *query, ml_term goal)
{
    return write_in_style(query, ARGUMENT(1), (ml_write_style){0});
}

static bool write_quoted(ml_query *query, ml_term goal)
{
    return write_in_style(query, ARGUMENT(1), (ml_write_style){.quoted = true});
}

/* '$write'(Term, Quoted, Spaced, IgnoreOperators, Priority) */
static bool write_with_options(ml_query *query, ml_term goal)
{
    ml_write_style style = {
        .quoted = ARGUMENT(2) == ML_KNOWN(TRUE),
        .spaced = ARGUMENT(3) == ML_KNOWN(TRUE),
        .ignore_operators = ARGUMENT(4) == ML_KNOWN(TRUE),
        .priority = (int)ML_MIN(ml_query_count(query, ARGUMENT(5)), ML_HIGHEST_PRIORITY),
    };
    return write_in_style(query, ARGUMENT(1), style);
}

static bool begin_capture(ml_query *query, ml_term goal)
{
    (void)goal;
    ml_terms_push(query, &query->captures, query->captured.size);
    ml_terms_push(query, &query->captures, query->kb->column);
    query->kb->column = 0;
    return true;
}

void ml_query_drop_captures(ml_query *query, size_t kept)
{
    while (query->captures.count > kept) {
        query->kb->column = (size_t)ml_terms_pop(&query->captures);
        query->captured.size = (size_t)ml_terms_pop(&query->captures);
    }
}

/* '$end_capture'(Atom) */
static bool end_capture(ml_query *query, ml_term goal)
{
    if (query->captures.count == 0)
        return false;
    size_t end = query->captured.size;
    ml_query_drop_captures(query, query->captures.count - 2);
    size_t size = end - query->captured.size;
    const char *text = size ? (const char *)query->captured.bytes + query->captured.size : "";
    return ml_term_unify(query, ARGUMENT(1), ml_term_atom(query, text, size));
}

const ml_builtin_row ml_output_builtins[] = {
    {"write", 1, write_plain},
    {"writeq", 1, write_quoted},
    {"$write", 5, write_with_options},
    {"format", 2, ml_builtin_format},
    {"$begin_capture", 0, begin_capture},
    {"$end_capture", 1, end_capture},
    {NULL},
};
