#include "data/writer.h"

#include <csv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "data/number.h"

/* Apostrophes are passed over too, so that taking one off always gives the text back. */
static bool looks_like_formula(const char *text, size_t length)
{
    size_t i = 0;
    while (i < length && (text[i] == '\'' || (unsigned char)text[i] <= ' '))
        i++;
    return i < length && strchr("=+-@", text[i]);
}

size_t ml_formula_guard(const char *text, size_t length)
{
    return length > 0 && text[0] == '\'' && looks_like_formula(text, length);
}

/* Any separator that a spreadsheet may split at counts, and not just this file's. */
static bool needs_quotes(const ml_writer *writer, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || strchr("\",;|", text[i]) ||
            text[i] == writer->separator)
            return true;
    return length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
}

static ml_status begin_cell(ml_writer *writer, size_t room)
{
    ML_TRY(ml_buffer_reserve(&writer->text, room + 1));
    if (writer->cells++ > 0)
        writer->text.bytes[writer->text.size++] = (uint8_t)writer->separator;
    return ML_OK;
}

static ml_status write_plain(ml_writer *writer, const char *text, size_t length)
{
    ML_TRY(begin_cell(writer, length));
    writer->filled |= length > 0;
    return ml_buffer_add(&writer->text, text, length);
}

ml_status ml_write_text(ml_writer *writer, const char *text, size_t length)
{
    bool guarded = looks_like_formula(text, length);
    if (!guarded && !needs_quotes(writer, text, length))
        return write_plain(writer, text, length);
    size_t room = 2 * length + 2;
    ML_TRY(begin_cell(writer, room + 1));
    uint8_t *at = writer->text.bytes + writer->text.size;
    writer->text.size += guarded + csv_write(at + guarded, room, text, length);
    if (guarded) {
        at[0] = '"';
        at[1] = '\'';
    }
    writer->filled = true;
    return ML_OK;
}

ml_status ml_write_number(ml_writer *writer, double number)
{
    char text[ML_NUMBER_SIZE];
    if (isinf(number))
        return number > 0 ? ml_write_text(writer, "inf", 3) : ml_write_text(writer, "-inf", 4);
    return write_plain(writer, text, isnan(number) ? 0 : ml_number_format(number, text));
}

ml_status ml_write_integer(ml_writer *writer, int64_t number)
{
    char text[ML_NUMBER_SIZE];
    return write_plain(writer, text, (size_t)snprintf(text, sizeof text, "%" PRId64, number));
}

/* Readers pass over empty rows, so a row of gaps ends with one that is spelt out. */
ml_status ml_write_row_end(ml_writer *writer)
{
    const char *end = writer->cells > 0 && !writer->filled ? "NA\n" : "\n";
    writer->cells = 0;
    writer->filled = false;
    return ml_buffer_add(&writer->text, end, strlen(end));
}

ml_status ml_write_header(ml_writer *writer, const ml_dataset *data)
{
    for (size_t c = 0; c < data->column_count; c++)
        ML_TRY(ml_write_text(writer, data->columns[c].name, strlen(data->columns[c].name)));
    return ml_write_row_end(writer);
}

ml_status ml_write_row(ml_writer *writer, const ml_dataset *data, size_t row)
{
    for (size_t c = 0; c < data->column_count; c++) {
        const ml_column *column = &data->columns[c];
        double value = ml_dataset_value(data, row, c);
        if (column->type != ML_COLUMN_CATEGORY || isnan(value)) {
            ML_TRY(ml_write_number(writer, value));
            continue;
        }
        const char *level = column->levels[(size_t)value];
        ML_TRY(column->level_kind == ML_LEVELS_NUMBER
                   ? write_plain(writer, level, strlen(level))
                   : ml_write_text(writer, level, strlen(level)));
    }
    return ml_write_row_end(writer);
}
