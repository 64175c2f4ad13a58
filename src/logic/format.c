/* format/2. The text is built in query->text, and printed when it is whole. */
#include <stdio.h>

#include "logic/builtins.h"
#include "logic/tokens.h"

enum {
    MOST_DECIMALS = 100,
    LONGEST_NUMBER = 512,
    MOST_FILLS = 16,
    MOST_REPEATS = 1 << 24,
    NO_COUNT = -1,
    COLUMN_WIDTH = 8
};

typedef struct {
    ml_query *query;
    ml_term arguments;
    size_t counted, column; /* a place in the text, and its column */
    size_t stop;            /* the latest column stop on this line */
    struct {
        size_t at;
        int64_t code;
    } fills[MOST_FILLS]; /* the places that ~t has marked since then */
    size_t fill_count;
} formatter;

static _Noreturn void refuse(ml_query *query, const char *reason)
{
    ml_query_throw(query, ML_BUILD(query, "format", ML_ATOM(query, reason)), "format: %s.", reason);
}

static ml_term next_argument(formatter *f)
{
    if (f->arguments == ML_KNOWN(NIL))
        refuse(f->query, "too few arguments");
    ml_term argument = ml_argument(f->query, f->arguments, 1);
    f->arguments = ml_argument(f->query, f->arguments, 2);
    return argument;
}

static void add_repeated(ml_query *query, ml_term code, int64_t count)
{
    for (; count > 0; count--)
        ml_query_add_character(query, code);
}

static size_t column_of(const formatter *f)
{
    const ml_buffer *text = &f->query->text;
    return ml_column_after(f->column, (const char *)text->bytes + f->counted,
                           text->size - f->counted);
}

static void add_term(formatter *f, bool quoted)
{
    ml_term_write(f->query, next_argument(f), (ml_write_style){.quoted = quoted});
}

static void insert_repeated(ml_query *query, size_t at, int64_t code, size_t count)
{
    char bytes[4];
    size_t width = ml_token_encode(code, bytes), end = query->text.size;
    add_repeated(query, ML_SMALL(code), (int64_t)count);
    memmove(query->text.bytes + at + count * width, query->text.bytes + at, end - at);
    for (size_t i = 0; i < count; i++)
        memcpy(query->text.bytes + at + i * width, bytes, width);
}

/* Shares the padding among the fills, or puts it at the end when there are none. */
static void stop_at_column(formatter *f, size_t column)
{
    size_t reached = column_of(f), padding = column > reached ? column - reached : 0;
    if (f->fill_count == 0)
        add_repeated(f->query, ML_SMALL(' '), (int64_t)padding);
    for (; f->fill_count > 0; f->fill_count--) {
        size_t share = (padding + f->fill_count - 1) / f->fill_count;
        insert_repeated(f->query, f->fills[f->fill_count - 1].at, f->fills[f->fill_count - 1].code,
                        share);
        padding -= share;
    }
    f->counted = f->query->text.size;
    f->stop = f->column = ML_MAX(column, reached);
}

static void start_line(formatter *f)
{
    f->counted = f->query->text.size;
    f->column = f->stop = f->fill_count = 0;
}

/* The last `decimals` digits follow a point. */
static void add_integer(formatter *f, unsigned base, int64_t decimals, char directive)
{
    const char *alphabet = directive == 'R' ? "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                            : "0123456789abcdefghijklmnopqrstuvwxyz";
    int64_t value = ml_query_integer(f->query, next_argument(f));
    char text[LONGEST_NUMBER], *end = text + sizeof text, *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (int64_t place = -decimals; rest > 0 || place <= 0; place++, rest /= base) {
        if (place == 0 && decimals > 0)
            *--start = '.';
        else if (directive == 'D' && place > 0 && place % 3 == 0)
            *--start = ',';
        *--start = alphabet[rest % base];
    }
    if (value < 0)
        *--start = '-';
    ml_query_add_text(f->query, start, (size_t)(end - start));
}

static void add_float(formatter *f, int decimals, char directive)
{
    ml_term_number number = ml_term_evaluate(f->query, next_argument(f));
    long double value = number.is_float ? number.real : (long double)number.integer;
    char text[LONGEST_NUMBER];
    snprintf(text, sizeof text,
             directive == 'f'   ? "%.*Lf"
             : directive == 'e' ? "%.*Le"
                                : "%.*Lg",
             decimals, value);
    ml_query_add_text(f->query, text, strlen(text));
}

static void run_directive(formatter *f, char directive, int64_t count)
{
    ml_query *query = f->query;
    bool is_counted = count != NO_COUNT;
    if (directive && strchr("dDefg", directive) && count > MOST_DECIMALS)
        refuse(query, "a number has at most 100 decimals");
    switch (directive) {
    case 'w':
    case 'a':
        return add_term(f, false);
    case 'q':
    case 'p':
        return add_term(f, true);
    case 's':
        return ml_query_add_text_of(query, next_argument(f));
    case 'd':
    case 'D':
        return add_integer(f, 10, is_counted ? count : 0, directive);
    case 'r':
    case 'R':
        if (count < 2 || count > 36)
            refuse(query, "~r needs a base from 2 to 36, as in ~16r");
        return add_integer(f, (unsigned)count, 0, directive);
    case 'e':
    case 'f':
    case 'g':
        return add_float(f, is_counted ? (int)count : 6, directive);
    case 'c':
        return add_repeated(query, next_argument(f), is_counted ? count : 1);
    case 'i':
        next_argument(f);
        return;
    case '~':
        return ml_query_add_text(query, "~", 1);
    case 'n':
        add_repeated(query, ML_SMALL('\n'), is_counted ? count : 1);
        return start_line(f);
    case 'N':
        add_repeated(query, ML_SMALL('\n'), column_of(f) > 0);
        return start_line(f);
    case 't':
        if (f->fill_count == MOST_FILLS)
            refuse(query, "a column has too many ~t");
        f->fills[f->fill_count].at = query->text.size;
        f->fills[f->fill_count++].code = is_counted ? count : ' ';
        return;
    case '|':
        return stop_at_column(f, is_counted ? (size_t)count : column_of(f));
    case '+':
        return stop_at_column(f, f->stop + (is_counted ? (size_t)count : COLUMN_WIDTH));
    default:
        refuse(query, "after ~ comes one of w a q p s d D r R e f g c i n N t | + and ~");
    }
}

/* Reads what stands between ~ and the directive: digits, a star, or ` and a character. */
static int64_t read_count(formatter *f, const char *form, size_t *at)
{
    int64_t count = NO_COUNT;
    if (form[*at] == '*') {
        size_t given = ml_query_count(f->query, next_argument(f));
        count = (int64_t)ML_MIN(given, MOST_REPEATS + 1);
        ++*at;
    } else if (form[*at] == '`' && form[*at + 1]) {
        *at += 1 + ml_token_decode(form + *at + 1, &count);
    } else {
        for (; form[*at] >= '0' && form[*at] <= '9' && count <= MOST_REPEATS; ++*at)
            count = ML_MAX(count, 0) * 10 + form[*at] - '0';
    }
    if (count > MOST_REPEATS)
        refuse(f->query, "the number after ~ is too large");
    return count;
}

bool ml_builtin_format(ml_query *query, ml_term goal)
{
    formatter f = {query, ARGUMENT(2), .column = query->kb->column};
    size_t base = query->stack.count;
    if (ml_term_spread(query, f.arguments) != ML_KNOWN(NIL))
        f.arguments = ML_MAKE(query, CONS, f.arguments, ML_KNOWN(NIL));
    query->stack.count = base;
    query->text.size = 0;
    ml_query_add_text_of(query, ARGUMENT(1));
    size_t size = query->text.size;
    ml_term atom = ml_query_text_atom(query);
    query->text.size = 0;
    for (size_t at = 0; at < size;) {
        /* Writing a term may add a symbol, which moves the names. */
        const char *form = ml_term_name(query, atom, NULL);
        char next = form[at++];
        if (next == '~') {
            int64_t count = read_count(&f, form, &at);
            run_directive(&f, form[at++], count);
            continue;
        }
        ml_query_add_text(query, &next, 1);
        if (next == '\n')
            start_line(&f);
    }
    if (f.arguments != ML_KNOWN(NIL))
        refuse(query, "too many arguments");
    ml_query_output(query);
    return true;
}
