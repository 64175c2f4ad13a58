#include "data/records.h"

#include <stdlib.h>
#include <string.h>

#include "data/dataset.h"
#include "data/number.h"

enum { PARSER_BLOCK = 1 << 16 };

typedef struct {
    const char *from, *to; /* without its line end */
} line;

void ml_records_begin(ml_records *records, const ml_buffer *text, ml_dialect dialect)
{
    *records = (ml_records){.alloc = text->alloc, .dialect = dialect};
    records->at = (const char *)text->bytes;
    records->end = records->at + text->size;
    records->unquoted.alloc = text->alloc;
    csv_init(&records->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&records->parser, (unsigned char)dialect.separator);
    csv_set_blk_size(&records->parser, PARSER_BLOCK);
}

static const char *find(const char *from, const char *to, char wanted)
{
    const char *found = memchr(from, wanted, (size_t)(to - from));
    return found ? found : to;
}

/* A line ends with LF, CR LF or CR. The next LF is remembered, for files that have none. */
static line take_line(ml_records *records)
{
    if (!records->next_feed || records->next_feed < records->at)
        records->next_feed = find(records->at, records->end, '\n');
    line taken = {records->at, find(records->at, records->next_feed, '\r')};
    records->at = taken.to + 1 == records->next_feed ? records->next_feed : taken.to;
    records->at += records->at < records->end;
    records->lines_read++;
    return taken;
}

ML_VECTORISED size_t ml_records_most(const ml_records *records)
{
    enum { BLOCK = 224 }; /* its count fits a byte */
    const char *at = records->at;
    size_t ends = 2;
    for (size_t left = (size_t)(records->end - at); left > 1;) {
        size_t size = ML_MIN(left - 1, BLOCK);
        uint8_t found = 0;
        for (size_t i = 0; i < size; i++)
            found += (at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n'));
        ends += found;
        at += size;
        left -= size;
    }
    return ends;
}

ml_cell ml_cell_strip(ml_cell cell, const char *const *texts)
{
    for (size_t i = 0; texts[i];) {
        size_t length = strlen(texts[i]);
        bool starts = length <= cell.length && memcmp(cell.text, texts[i], length) == 0;
        if (starts || (length <= cell.length &&
                       memcmp(cell.text + cell.length - length, texts[i], length) == 0)) {
            cell.text += starts ? length : 0;
            cell.length -= length;
            i = 0;
        } else {
            i++;
        }
    }
    return cell;
}

static void trim(ml_cell *cell)
{
    static const char *const blanks[] = {" ", "\t", "\u00A0", "\u200B", "\u3000", "\uFEFF", NULL};
    *cell = ml_cell_strip(*cell, blanks);
}

/* Whether the text is sure to have neither a blank nor a quotation mark at its ends. */
static inline bool is_bare(const char *text, size_t length)
{
    return length == 0 || ((int8_t)text[0] > '"' && (int8_t)text[length - 1] > '"');
}

static inline ml_status add_cell(ml_records *records, const char *text, size_t length, bool quoted)
{
    /* A sparse ARFF row has two cells a column. */
    if (records->count >= ML_MOST_COLUMNS &&
        (records->dialect.separator != ML_ARFF || records->count > (size_t)2 * ML_MOST_COLUMNS + 2))
        return ML_LIMIT;
    ML_TRY(ML_RESERVE(records->alloc, records->cells, records->capacity, records->count + 1));
    ml_cell *cell = &records->cells[records->count++];
    cell->text = text;
    cell->length = length;
    cell->quoted = quoted;
    return ML_OK;
}

/* The buffer may have moved, so cells that were copied into it learn their place at the end. */
static void place_cells(ml_records *records)
{
    const char *at = records->unquoted.bytes ? (const char *)records->unquoted.bytes : "";
    for (size_t i = 0; i < records->count; i++) {
        ml_cell *cell = &records->cells[i];
        cell->text = at;
        at += cell->length;
        if (!cell->quoted && !is_bare(cell->text, cell->length))
            trim(cell);
    }
}

static void on_cell(void *text, size_t length, void *user)
{
    ml_records *records = user;
    if (records->status == ML_OK)
        records->status = ml_buffer_add(&records->unquoted, text, length);
    if (records->status == ML_OK)
        records->status = add_cell(records, NULL, length, false);
}

static void on_record(int terminator, void *user)
{
    (void)terminator;
    ((ml_records *)user)->ended = true;
}

/* libcsv gets one line at a time, so that it stops with the record. */
static ml_status split_quoted(ml_records *records, line first, ml_error *error)
{
    struct csv_parser *parser = &records->parser;
    records->count = 0;
    records->ended = false;
    for (line part = first;; part = take_line(records)) {
        size_t size = (size_t)(records->at - part.from);
        if (records->at - first.from > ML_LONGEST_RECORD)
            return ML_LIMIT;
        if (csv_parse(parser, part.from, size, on_cell, on_record, records) != size)
            break;
        if (!records->ended && records->at == records->end &&
            csv_fini(parser, on_cell, on_record, records) != 0)
            break;
        ML_TRY(records->status);
        if (records->ended) {
            place_cells(records);
            return ML_OK;
        }
    }
    if (csv_error(parser) != CSV_EPARSE)
        return ML_NO_MEMORY;
    return ml_fail(error, ML_INVALID,
                   "line %zu has a quotation mark that is not closed, or is out of place.\n"
                   "A cell that holds one is quoted, with the mark doubled: \"5\"\" disk\".",
                   records->line);
}

/* Most lines have no quoted cell, and their cells need no copying. */
static ml_status split_delimited(ml_records *records, line whole, ml_error *error)
{
    for (const char *from = whole.from, *to;; from = to + 1) {
        to = find(from, whole.to, records->dialect.separator);
        ML_TRY(add_cell(records, from, (size_t)(to - from), false));
        if (!is_bare(from, (size_t)(to - from))) {
            ml_cell *cell = &records->cells[records->count - 1];
            if (*from != '"')
                trim(cell);
            if (cell->length > 0 && cell->text[0] == '"')
                return split_quoted(records, whole, error);
        }
        if (to == whole.to)
            return ML_OK;
    }
}

static char unescape(char letter)
{
    static const char letters[] = "ntr", meanings[] = "\n\t\r";
    const char *found = memchr(letters, letter, sizeof letters - 1);
    return found ? meanings[found - letters] : letter;
}

/* Copies the quoted word at `*at` to `to`. Gives the copy's end, or NULL when it is not closed. */
static char *unquote(const char **at, const char *end, bool escapes, char *to)
{
    char quote = **at;
    for (const char *from = *at + 1; from < end; from++) {
        if (*from == quote) {
            *at = from + 1;
            return to;
        }
        *to++ = escapes && *from == '\\' && from + 1 < end ? unescape(*++from) : *from;
    }
    return NULL;
}

static bool is_among(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static ml_status split_words(ml_records *records, line whole, ml_error *error)
{
    bool arff = records->dialect.separator == ML_ARFF;
    const char *gaps = arff ? " \t," : " \t", *stops = arff ? " \t,{}%" : gaps;
    ML_TRY(ml_buffer_reserve(&records->unquoted, (size_t)(whole.to - whole.from) + 1));
    char *to = (char *)records->unquoted.bytes;
    for (const char *at = whole.from; at < whole.to && !(arff && *at == '%');) {
        char *word = to;
        bool quoted = *at == '"' || (arff && *at == '\'');
        if (is_among(*at, gaps)) {
            at++;
            continue;
        }
        if (quoted)
            to = unquote(&at, whole.to, arff, to);
        else if (is_among(*at, stops))
            *to++ = *at++;
        else
            while (at < whole.to && !is_among(*at, stops))
                *to++ = *at++;
        if (!to)
            return ml_fail(error, ML_INVALID, "line %zu has a quotation mark that is not closed.",
                           records->line);
        ML_TRY(add_cell(records, NULL, (size_t)(to - word), arff && quoted));
    }
    place_cells(records);
    return ML_OK;
}

static bool is_skipped(const ml_dialect *dialect, size_t number)
{
    double key = (double)number;
    return number <= dialect->above ||
           (dialect->skipped_count &&
            bsearch(&key, dialect->skipped, dialect->skipped_count, sizeof key, ml_number_compare));
}

ml_status ml_records_next(ml_records *records, ml_error *error)
{
    char separator = records->dialect.separator;
    while (records->at < records->end) {
        line taken = take_line(records);
        records->line = records->lines_read;
        records->count = records->unquoted.size = 0;
        if (is_skipped(&records->dialect, records->line))
            continue;
        ml_status status = ML_LIMIT;
        if (taken.to - taken.from <= ML_LONGEST_RECORD)
            status = separator == ML_SPACES || separator == ML_ARFF
                         ? split_words(records, taken, error)
                         : split_delimited(records, taken, error);
        if (status == ML_LIMIT)
            return ml_fail(error, status, "line %zu begins a row of over %d MB or %d cells.",
                           records->line, ML_LONGEST_RECORD >> 20, ML_MOST_COLUMNS);
        ML_TRY(status);
        for (size_t i = 0; i < records->count; i++)
            if (records->cells[i].length > 0 || records->cells[i].quoted)
                return ML_OK;
    }
    records->count = 0;
    return ML_OK;
}

void ml_records_free(ml_records *records)
{
    csv_free(&records->parser);
    ml_buffer_free(&records->unquoted);
    ml_free(records->alloc, records->cells);
    *records = (ml_records){0};
}
