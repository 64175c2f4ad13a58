#include "data/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "data/number.h"

const char *const ml_missing_markers[] = {"?", "NA", "NaN", "nan", "<NA>", "#N/A", NULL};

static bool is_missing_marker(const char *text, size_t length)
{
    for (const char *const *marker = ml_missing_markers; *marker; marker++)
        if (**marker == *text && strlen(*marker) == length && memcmp(*marker, text, length) == 0)
            return true;
    return false;
}

/* Whether a spreadsheet would run the text, or a reader take it for a missing value. Apostrophes
 * are passed over too, so that taking one off always gives the text back. */
static bool needs_guard(const char *text, size_t length, bool keeps_markers)
{
    size_t i = 0;
    while (i < length && (text[i] == '\'' || (unsigned char)text[i] <= ' '))
        i++;
    return i < length &&
           (strchr("=+-@", text[i]) || (keeps_markers && is_missing_marker(text + i, length - i)));
}

size_t ml_text_guard(const char *text, size_t length)
{
    return length > 0 && text[0] == '\'' && needs_guard(text, length, true);
}

/* Any separator that a spreadsheet may split at counts, and not just this file's. */
static bool needs_quotes(const ml_writer *writer, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || strchr("\",;|", text[i]) ||
            text[i] == writer->separator)
            return true;
    return length > 0 && (strchr(" '#", text[0]) || text[length - 1] == ' ');
}

static ml_status begin_cell(ml_writer *writer, size_t room)
{
    ML_TRY(ml_buffer_reserve(&writer->text, room + 1));
    if (writer->cells++ > 0)
        writer->text.bytes[writer->text.size++] = (uint8_t)writer->separator;
    return ML_OK;
}

ml_status ml_write_plain(ml_writer *writer, const char *text, size_t length)
{
    ML_TRY(begin_cell(writer, length));
    writer->filled |= length > 0;
    return ml_buffer_add(&writer->text, text, length);
}

ml_status ml_write_quoted(ml_writer *writer, const char *text, size_t length, bool guarded)
{
    ML_TRY(begin_cell(writer, 2 * length + 3));
    uint8_t *at = writer->text.bytes + writer->text.size;
    *at++ = '"';
    if (guarded)
        *at++ = '\'';
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"')
            *at++ = '"';
        *at++ = (uint8_t)text[i];
    }
    *at++ = '"';
    writer->text.size = (size_t)(at - writer->text.bytes);
    writer->filled |= length > 0;
    return ML_OK;
}

ml_status ml_write_text(ml_writer *writer, const char *text, size_t length)
{
    bool guarded = needs_guard(text, length, writer->keeps_markers);
    if (guarded || needs_quotes(writer, text, length))
        return ml_write_quoted(writer, text, length, guarded);
    return ml_write_plain(writer, text, length);
}

ml_status ml_write_number(ml_writer *writer, double number)
{
    char text[ML_NUMBER_SIZE + 2];
    if (isinf(number))
        return number > 0 ? ml_write_text(writer, "inf", 3) : ml_write_text(writer, "-inf", 4);
    size_t length = isnan(number) ? 0 : ml_number_format(number, text);
    if (fabs(number) >= ML_MOST_EXACT && !strchr(text, 'e')) {
        /* So many digits alone would be read as an identifier. */
        text[length++] = '.';
        text[length++] = '0';
    }
    return ml_write_plain(writer, text, length);
}

ml_status ml_write_integer(ml_writer *writer, int64_t number)
{
    char text[ML_NUMBER_SIZE];
    return ml_write_plain(writer, text, (size_t)snprintf(text, sizeof text, "%" PRId64, number));
}

/* Readers pass over empty rows, so a row of missing values begins with an empty quoted cell. */
ml_status ml_write_row_end(ml_writer *writer)
{
    ml_buffer *text = &writer->text;
    if (writer->cells > 0 && !writer->filled) {
        text->size -= writer->cells - 1;
        ML_TRY(ml_buffer_add(text, "\"\"", 2));
        for (size_t i = 1; i < writer->cells; i++)
            ML_TRY(ml_buffer_add(text, &writer->separator, 1));
    }
    writer->cells = 0;
    writer->filled = false;
    return ml_buffer_add(text, "\n", 1);
}

/* Words above numbers are plainly a header. Any other is quoted, which tells it from a row. */
static bool is_plainly_header(const ml_dataset *data)
{
    bool has_number = false;
    for (size_t c = 0; c < data->column_count; c++) {
        const ml_column *column = &data->columns[c];
        double number;
        if (ml_number_parse_written(column->name, strlen(column->name), '.', &number) ||
            ml_number_parse_written(column->name, strlen(column->name), ',', &number))
            return false;
        has_number |= column->type != ML_COLUMN_CATEGORY && data->rows > 0 &&
                      !isnan(ml_dataset_value(data, 0, c));
    }
    return has_number || data->rows == 0;
}

ml_status ml_write_header(ml_writer *writer, const ml_dataset *data)
{
    bool is_quoted = !is_plainly_header(data);
    for (size_t c = 0; c < data->column_count; c++) {
        const char *name = data->columns[c].name;
        /* Row labels have no name in a file, and that is how the reader knows them. */
        bool is_unnamed = c == 0 && data->column_count > 1 && data->columns[c].labels_rows &&
                          strcmp(name, "x1") == 0;
        size_t length = is_unnamed ? 0 : strlen(name);
        ML_TRY(is_quoted ? ml_write_quoted(writer, name, length, needs_guard(name, length, true))
                         : ml_write_text(writer, name, length));
    }
    return ml_write_row_end(writer);
}

ml_status ml_write_row(ml_writer *writer, const ml_dataset *data, size_t row)
{
    for (size_t c = 0; c < data->column_count; c++) {
        const ml_column *column = &data->columns[c];
        double value = ml_dataset_value(data, row, c);
        if (column->two_digits && column->numbers && value >= 0 && value < 10 &&
            value == floor(value)) {
            ML_TRY(ml_write_plain(writer, (char[]){'0', (char)('0' + (int)value)}, 2));
            continue;
        }
        if (column->type != ML_COLUMN_CATEGORY || isnan(value)) {
            ML_TRY(ml_write_number(writer, value));
            continue;
        }
        const char *level = column->levels[(size_t)value];
        ML_TRY(column->level_kind == ML_LEVELS_NUMBER
                   ? ml_write_plain(writer, level, strlen(level))
                   : ml_write_text(writer, level, strlen(level)));
    }
    return ml_write_row_end(writer);
}
