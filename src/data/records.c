#include "data/records.h"

#include <stdlib.h>
#include <string.h>

#include "data/dataset.h"
#include "data/number.h"

typedef struct {
    const char *from, *to; /* without its line end */
} line;

void ml_records_begin(ml_records *records, const ml_buffer *text, ml_dialect dialect)
{
    *records = (ml_records){.alloc = text->alloc, .dialect = dialect};
    records->at = (const char *)text->bytes;
    records->end = records->at + text->size;
    records->unquoted.alloc = text->alloc;
}

static const char *find(const char *from, const char *to, char wanted)
{
    const char *found = from < to ? memchr(from, wanted, (size_t)(to - from)) : NULL;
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
    return length == 0 || ((int8_t)text[0] > '\'' && (int8_t)text[length - 1] > '"');
}

static inline ml_status add_cell(ml_records *records, const char *text, size_t length, bool quoted)
{
    /* A sparse ARFF row has two cells a column. */
    if (records->count >= ML_MOST_COLUMNS &&
        (records->dialect.separator != ML_ARFF || records->count > (size_t)2 * ML_MOST_COLUMNS + 2))
        return ML_LIMIT;
    ML_TRY(ML_RESERVE(records->alloc, records->cells, records->capacity, records->count + 1));
    records->cells[records->count++] = (ml_cell){text, length, quoted};
    return ML_OK;
}

/* The buffer may have moved, so cells that were copied into it learn their place at the end. */
static void place_copied_cells(ml_records *records)
{
    const char *at = records->unquoted.bytes ? (const char *)records->unquoted.bytes : "";
    for (size_t i = 0; i < records->count; i++) {
        ml_cell *cell = &records->cells[i];
        if (cell->text)
            continue;
        cell->text = at;
        at += cell->length;
        cell->literal = cell->quoted && records->dialect.separator == ML_ARFF;
        if (!cell->literal && !is_bare(cell->text, cell->length))
            trim(cell);
    }
}

static bool is_doubled(const char *mark, const char *end)
{
    return mark + 1 < end && mark[1] == *mark;
}

/* The mark that closes the one at `open`, or `end`. A mark inside is doubled, or in Weka's single
 * quotes it follows a backslash. */
static const char *find_closing(const char *open, const char *end, bool *has_escapes)
{
    for (const char *at = open + 1;; at++) {
        at = find(at, end, *open);
        if (at == end)
            return end;
        if (is_doubled(at, end))
            at++;
        else if (*open == '"' || at[-1] != '\\')
            return at;
        *has_escapes = true;
    }
}

static ml_status add_quoted(ml_records *records, const char *open, const char *close,
                            bool has_escapes)
{
    size_t length = (size_t)(close - open) - 1;
    if (!has_escapes) {
        ML_TRY(add_cell(records, open + 1, length, true));
        if (!is_bare(open + 1, length))
            trim(&records->cells[records->count - 1]);
        return ML_OK;
    }
    ml_buffer *copy = &records->unquoted;
    size_t start = copy->size;
    ML_TRY(ml_buffer_reserve(copy, length));
    for (const char *at = open + 1; at < close;) {
        const char *mark = find(at, close, *open);
        bool has_twin = is_doubled(mark, close);
        bool has_backslash = mark < close && mark > at && !has_twin;
        size_t size = (size_t)(mark - at) - has_backslash;
        memcpy(copy->bytes + copy->size, at, size);
        copy->size += size;
        if (mark < close)
            copy->bytes[copy->size++] = (uint8_t)*open;
        at = mark + 1 + has_twin;
    }
    return add_cell(records, NULL, copy->size - start, true);
}

/* Where the cell ends that a mark at `close` closes, or NULL when more than blanks follow it. */
static const char *end_after(const ml_records *records, const char *close, line whole)
{
    if (close + 1 == whole.to || close[1] == records->dialect.separator)
        return close + 1;
    const char *to = find(close + 1, whole.to, records->dialect.separator);
    ml_cell rest = {close + 1, (size_t)(to - close) - 1};
    trim(&rest);
    return rest.length == 0 ? to : NULL;
}

/* A cell in double quotes may hold line ends, and `whole` then becomes its last line. */
static ml_status take_double_quoted(ml_records *records, const char *open, line *whole,
                                    const char **to, ml_error *error)
{
    bool has_escapes = false;
    const char *close = find_closing(open, records->end, &has_escapes);
    if (close < records->end) {
        if (close - whole->from > ML_LONGEST_RECORD)
            return ML_LIMIT;
        while (close > whole->to)
            whole->to = take_line(records).to;
        *to = end_after(records, close, *whole);
        if (*to)
            return add_quoted(records, open, close, has_escapes);
    }
    return ml_fail(error, ML_INVALID,
                   "line %zu has a quotation mark that is not closed, or is out of place.\n"
                   "A cell that holds one is quoted, with the mark doubled: \"5\"\" disk\".",
                   records->line);
}

/* Takes the cell from `from` to `*to`, which has blanks or quotes, and so may end elsewhere.
 * Single quotes count only around a whole cell, since words begin with an apostrophe too. */
static ml_status take_wrapped(ml_records *records, const char *from, line *whole, const char **to,
                              ml_error *error)
{
    ml_cell cell = {from, (size_t)(*to - from)};
    trim(&cell);
    if (cell.length > 0 && cell.text[0] == '"')
        return take_double_quoted(records, cell.text, whole, to, error);
    if (cell.length > 0 && cell.text[0] == '\'') {
        bool has_escapes = false;
        const char *close = find_closing(cell.text, whole->to, &has_escapes);
        const char *end = close < whole->to ? end_after(records, close, *whole) : NULL;
        if (end) {
            *to = end;
            return add_quoted(records, cell.text, close, has_escapes);
        }
    }
    return add_cell(records, cell.text, cell.length, false);
}

/* A cell is copied only when it holds a quotation mark. */
static ml_status split_delimited(ml_records *records, line whole, ml_error *error)
{
    for (const char *from = whole.from, *to = from;; from = to + 1) {
        if (from < whole.to && *from == '"') {
            ML_TRY(take_double_quoted(records, from, &whole, &to, error));
        } else {
            to = find(from, whole.to, records->dialect.separator);
            if (is_bare(from, (size_t)(to - from)))
                ML_TRY(add_cell(records, from, (size_t)(to - from), false));
            else
                ML_TRY(take_wrapped(records, from, &whole, &to, error));
        }
        if (to == whole.to)
            break;
    }
    if (records->unquoted.size > 0)
        place_copied_cells(records);
    return ML_OK;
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
    const char *between = arff ? " \t," : " \t", *stops = arff ? " \t,{}%" : between;
    ML_TRY(ml_buffer_reserve(&records->unquoted, (size_t)(whole.to - whole.from) + 1));
    char *to = (char *)records->unquoted.bytes;
    for (const char *at = whole.from; at < whole.to && !(arff && *at == '%');) {
        char *word = to;
        bool quoted = *at == '"' || (arff && *at == '\'');
        if (is_among(*at, between)) {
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
        ML_TRY(add_cell(records, NULL, (size_t)(to - word), quoted));
    }
    place_copied_cells(records);
    return ML_OK;
}

static bool is_skipped(const ml_dialect *dialect, size_t number)
{
    double key = (double)number;
    return number <= dialect->above ||
           (dialect->skipped_count &&
            bsearch(&key, dialect->skipped, dialect->skipped_count, sizeof key, ml_number_compare));
}

bool ml_is_comment(const char *text, size_t length)
{
    return length > 0 && text[0] == '#' && (length == 1 || is_among(text[1], " \t#"));
}

void ml_arff_clean_comments(ml_buffer *text)
{
    uint8_t inside = 0; /* the quotation mark or the % that began what is being read */
    for (size_t i = 0; i < text->size; i++) {
        uint8_t byte = text->bytes[i];
        if (byte == '\n' || byte == '\r' || (byte == inside && inside != '%'))
            inside = 0;
        else if (inside == '%' && byte >= 0x80)
            text->bytes[i] = ' ';
        else if (inside && inside != '%' && byte == '\\')
            i++;
        else if (!inside && is_among((char)byte, "%'\""))
            inside = byte;
    }
}

/* Writers quote the first cell, and it alone, to keep a row whose values are all missing. */
static bool has_content(const ml_records *records)
{
    for (size_t i = 0; i < records->count; i++)
        if (records->cells[i].length > 0 || records->cells[i].literal)
            return true;
    return records->count > 0 && records->cells[0].quoted &&
           (records->count == 1 || !records->cells[1].quoted);
}

static ml_status split(ml_records *records, line taken, ml_error *error)
{
    char separator = records->dialect.separator;
    ml_status status = ML_LIMIT;
    if (taken.to - taken.from <= ML_LONGEST_RECORD)
        status = separator == ML_SPACES || separator == ML_ARFF
                     ? split_words(records, taken, error)
                     : split_delimited(records, taken, error);
    if (status == ML_LIMIT)
        return ml_fail(error, status, "line %zu begins a row of over %d MB or %d cells.",
                       records->line, ML_LONGEST_RECORD >> 20, ML_MOST_COLUMNS);
    return status;
}

ml_status ml_records_next(ml_records *records, ml_error *error)
{
    const ml_dialect *dialect = &records->dialect;
    while (records->at < records->end) {
        line taken = take_line(records);
        records->line = records->lines_read;
        records->count = records->unquoted.size = 0;
        if (dialect->comments && ml_is_comment(taken.from, (size_t)(taken.to - taken.from)))
            continue;
        if (dialect->separator == ML_SHEET) {
            /* Rows are counted as the spreadsheet counts them, whatever their cells hold. */
            ML_TRY(split(records, taken, error));
            records->lines_read = records->line;
        }
        if (is_skipped(dialect, records->line))
            continue;
        if (dialect->separator != ML_SHEET)
            ML_TRY(split(records, taken, error));
        if (!has_content(records))
            continue;
        while (records->count < dialect->width)
            ML_TRY(add_cell(records, "", 0, false));
        return ML_OK;
    }
    records->count = 0;
    return ML_OK;
}

void ml_records_free(ml_records *records)
{
    ml_buffer_free(&records->unquoted);
    ml_free(records->alloc, records->cells);
    *records = (ml_records){0};
}
