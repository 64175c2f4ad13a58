#include "data/reader.h"

#include <float.h>
#include <string.h>

#include "data/number.h"
#include "data/summary.h"
#include "data/writer.h"

size_t ml_cell_guard(const ml_records *records, ml_cell cell)
{
    bool is_csv = records->dialect.separator != ML_ARFF && records->dialect.separator != ML_SHEET;
    return is_csv ? ml_text_guard(cell.text, cell.length) : 0;
}

ml_status ml_reader_begin(ml_reader *reader)
{
    ml_alloc *alloc = reader->data->alloc;
    size_t count = reader->data->column_count;
    reader->columns = ml_calloc(alloc, count, sizeof *reader->columns);
    reader->spread = ml_calloc(alloc, count, sizeof *reader->spread);
    if (!reader->columns || !reader->spread)
        return ML_NO_MEMORY;
    for (; reader->column_count < count; reader->column_count++)
        reader->columns[reader->column_count].levels.alloc = alloc;
    for (uint32_t id = 0; id < reader->missing.count; id++) {
        ml_state marker = ml_store_get(&reader->missing, id);
        reader->starts_missing[marker.size ? marker.bytes[0] : 0] = true;
        char text[ML_NUMBER_SIZE];
        double number;
        int32_t code;
        if (ml_number_parse((const char *)marker.bytes, marker.size, '.', &number)) {
            reader->missing_numbers = true;
            ML_TRY(ml_levels_add(&reader->missing, text, ml_number_format(number, text), &code));
        }
    }
    reader->room = ml_records_most(&reader->records);
    size_t fitting = (size_t)(reader->records.end - reader->records.at) / count + 1;
    if (reader->records.dialect.separator != ML_ARFF && reader->records.dialect.width == 0)
        reader->room = ML_MIN(reader->room, fitting);
    return ML_OK;
}

static void note(ml_sighting *sighting, size_t line, ml_cell cell)
{
    size_t length = ML_MIN(cell.length, sizeof sighting->text - 1);
    memcpy(sighting->text, cell.text, length);
    sighting->text[length] = '\0';
    sighting->line = line;
}

static void sight(const ml_reader *reader, ml_column_reader *column, ml_sight kind, ml_cell cell)
{
    if (!column->first[kind].line)
        note(&column->first[kind], reader->records.line, cell);
}

static bool parse_either_way(const ml_reader *reader, ml_column_reader *column, ml_cell cell,
                             double *out)
{
    double with_comma;
    bool point = ml_number_parse_written(cell.text, cell.length, '.', out);
    if (!ml_number_parse_written(cell.text, cell.length, ',', &with_comma)) {
        if (point)
            sight(reader, column, ML_SIGHT_POINT, cell);
        return point;
    }
    if (point && *out == with_comma)
        return true;
    bool comma = !point || memchr(cell.text, ',', cell.length);
    ml_sight doubt = comma ? ML_SIGHT_MAYBE_COMMA : ML_SIGHT_MAYBE_POINT;
    sight(reader, column, point ? doubt : ML_SIGHT_COMMA, cell);
    if (comma)
        *out = with_comma;
    return true;
}

static bool parse_written(const ml_reader *reader, ml_column_reader *column, ml_cell cell,
                          double *out)
{
    return reader->mark ? ml_number_parse_written(cell.text, cell.length, reader->mark, out)
                        : parse_either_way(reader, column, cell, out);
}

/* Such as 12%, -$5 or 3 kg. */
static bool parse_amount(const ml_reader *reader, ml_column_reader *column, ml_cell cell,
                         double *out)
{
    static const char *const signs[] = {"$", "€", "£", "¥", "%", " ", "\u00A0", NULL};
    size_t unit = strlen(column->unit);
    if (unit < cell.length && memcmp(cell.text + cell.length - unit, column->unit, unit) == 0)
        cell.length -= unit;
    if (parse_written(reader, column, ml_cell_strip(cell, signs), out))
        return true;
    ml_cell rest = ml_cell_strip((ml_cell){cell.text + 1, cell.length - 1}, signs);
    if (cell.text[0] != '-' || !parse_written(reader, column, rest, out) || signbit(*out))
        return false;
    *out = -*out;
    return true;
}

static inline bool parse_number(const ml_reader *reader, ml_column_reader *column, ml_cell cell,
                                double *out)
{
    /* A worksheet's own numbers always have a point, whatever the text beside them has. */
    char mark = reader->records.dialect.separator == ML_SHEET && !cell.quoted ? '.' : reader->mark;
    if (ml_number_parse(cell.text, cell.length, mark ? mark : '.', out) &&
        (mark || column->first[ML_SIGHT_POINT].line || !memchr(cell.text, '.', cell.length)))
        return true;
    if (column->reading == ML_READ_NUMBER)
        return parse_amount(reader, column, cell, out);
    return (int8_t)cell.text[0] <= '9' && parse_written(reader, column, cell, out);
}

/* A column gets its cells with its first value. The rows before that are missing. */
static ml_status make_cells(const ml_reader *reader, ml_column *column, ml_column_type type)
{
    column->type = type;
    ML_TRY(ml_column_make_cells(reader->data->alloc, column, reader->room));
    for (size_t row = 0; row < reader->data->rows; row++)
        ml_column_set_missing(column, row);
    return ML_OK;
}

/* Weka reads this as a missing number, though it may also be the name of a level. */
static bool is_not_a_number(const ml_column_reader *source, ml_cell cell)
{
    return source->reading == ML_READ_NUMBER && cell.length == 3 &&
           (memcmp(cell.text, "NaN", 3) == 0 || memcmp(cell.text, "nan", 3) == 0);
}

static ml_status put_word(const ml_reader *reader, ml_column_reader *source, ml_column *column,
                          ml_cell cell)
{
    int32_t code = ML_MISSING_CODE;
    if (source->reading == ML_READ_DECLARED) {
        code = ml_levels_find(&source->levels, cell.text, cell.length);
    } else if (source->reading != ML_READ_NUMBER) {
        size_t guard = ml_cell_guard(&reader->records, cell);
        source->has_quoted_word |= cell.quoted;
        ML_TRY(ml_levels_add(&source->levels, cell.text + guard, cell.length - guard, &code));
    }
    if ((code == ML_MISSING_CODE && !is_not_a_number(source, cell)) ||
        source->reading == ML_READ_EITHER) {
        source->words++;
        sight(reader, source, ML_SIGHT_WORD, cell);
    }
    if (!column->numbers && !column->codes)
        ML_TRY(
            make_cells(reader, column,
                       source->reading == ML_READ_NUMBER ? ML_COLUMN_NUMBER : ML_COLUMN_CATEGORY));
    if (column->codes)
        column->codes[reader->data->rows] = code;
    else if (column->numbers)
        column->numbers[reader->data->rows] = NAN;
    return ML_OK;
}

static inline bool is_missing(const ml_reader *reader, ml_cell cell)
{
    return !cell.literal && reader->starts_missing[(uint8_t)cell.text[0]] &&
           ml_levels_find(&reader->missing, cell.text, cell.length) != ML_MISSING_CODE;
}

/* -999.0 is as missing as -999. */
static bool is_missing_number(const ml_reader *reader, double number)
{
    char text[ML_NUMBER_SIZE];
    return is_missing(reader, (ml_cell){text, ml_number_format(number, text)});
}

/* Whether a number may not give back the text that it was read from. A column that has had a
 * fraction holds no codes. */
static inline bool may_be_code(const ml_column_reader *source, ml_cell cell, double number)
{
    if (source->first[ML_SIGHT_POINT].line)
        return false;
    return (cell.length > 1 && cell.text[0] == '0') || fabs(number) >= ML_MOST_EXACT;
}

/* Two digits, as in months and hours, stay a number. So does a large one that is round. */
static void note_code(const ml_reader *reader, size_t c, ml_cell cell)
{
    size_t sign = cell.text[0] == '-', significant = 0;
    for (size_t i = sign; i < cell.length; i++) {
        if (cell.text[i] < '0' || cell.text[i] > '9')
            return;
        if (cell.text[i] != '0')
            significant = i + 1 - sign;
    }
    if (cell.length == 2 && sign == 0)
        reader->data->columns[c].two_digits = true;
    else if (cell.text[0] == '0' || significant > DBL_DIG)
        sight(reader, &reader->columns[c], ML_SIGHT_CODE, cell);
}

static inline ml_status put_cell(const ml_reader *reader, size_t c, ml_cell cell)
{
    ml_column_reader *source = &reader->columns[c];
    ml_column *column = &reader->data->columns[c];
    double number = NAN;
    if (source->reading == ML_READ_NOTHING)
        return ML_OK;
    if ((cell.length > 0 || cell.literal) && !is_missing(reader, cell)) {
        if (source->reading > ML_READ_NUMBER || cell.length == 0 ||
            !parse_number(reader, source, cell, &number))
            return put_word(reader, source, column, cell);
        source->numbers++;
        if (may_be_code(source, cell, number))
            note_code(reader, c, cell);
        if (reader->missing_numbers && is_missing_number(reader, number))
            number = NAN;
        if (!column->numbers && !column->codes)
            ML_TRY(make_cells(reader, column, ML_COLUMN_NUMBER));
    }
    if (column->numbers)
        column->numbers[reader->data->rows] = number;
    else if (column->codes)
        column->codes[reader->data->rows] = ML_MISSING_CODE;
    return ML_OK;
}

/* The short way, for a column whose fractions have left nothing to find out. */
static inline bool put_plain_number(const ml_reader *reader, size_t c, const ml_cell *cell)
{
    ml_column_reader *source = &reader->columns[c];
    double *numbers = reader->data->columns[c].numbers;
    if (!source->first[ML_SIGHT_POINT].line || !numbers || reader->missing_numbers ||
        !ml_number_parse(cell->text, cell->length, '.', &numbers[reader->data->rows]))
        return false;
    source->numbers++;
    return true;
}

static bool is_brace(ml_cell cell, char brace)
{
    return !cell.quoted && cell.length == 1 && cell.text[0] == brace;
}

/* {1 X, 3 Y} counts columns from 0. Those left out are 0, which for a category is its first level.
 */
static ml_status spread_sparse(const ml_reader *reader, ml_error *error)
{
    const ml_records *records = &reader->records;
    for (size_t c = 0; c < reader->column_count; c++) {
        const ml_column_reader *column = &reader->columns[c];
        reader->spread[c] = (ml_cell){"0", 1};
        if (column->reading == ML_READ_DECLARED && column->levels.count > 0) {
            ml_state level = ml_store_get(&column->levels, 0);
            reader->spread[c] = (ml_cell){(const char *)level.bytes, level.size, true, true};
        }
    }
    size_t i = 1;
    for (double place; i + 2 < records->count; i += 2) {
        if (!ml_number_parse(records->cells[i].text, records->cells[i].length, '.', &place) ||
            place < 0 || place >= (double)reader->column_count || place != floor(place))
            break;
        reader->spread[(size_t)place] = records->cells[i + 1];
    }
    if (i + 1 == records->count && is_brace(records->cells[i], '}'))
        return ML_OK;
    return ml_fail(error, ML_INVALID,
                   "line %zu is not a sparse row such as {0 1.5, 2 yes}, with columns below %zu.",
                   records->line, reader->column_count);
}

/* Empty cells past the last column are what a trailing separator leaves. */
static ml_status check_width(const ml_reader *reader, ml_error *error)
{
    const ml_records *records = &reader->records;
    size_t count = records->count, wanted = reader->column_count;
    while (count > wanted && records->cells[count - 1].length == 0)
        count--;
    if (count == wanted)
        return ML_OK;
    return ml_fail(
        error, ML_INVALID,
        "line %zu has %zu cell%s, and the table has %zu column%s.\n%s, or leave the line "
        "out with skip = { %zu }.",
        records->line, count, count == 1 ? "" : "s", wanted, wanted == 1 ? "" : "s",
        count > wanted ? "Quote a cell that holds the separator" : "Write ? for each missing value",
        records->line);
}

/* A line that begins with # is a comment when it cannot be a row. "#1" begins a faulty row. */
static bool is_stray_comment(const ml_reader *reader)
{
    const ml_records *records = &reader->records;
    ml_cell first = records->cells[0];
    if (first.quoted || first.length == 0 || first.text[0] != '#' ||
        records->dialect.separator == ML_ARFF)
        return false;
    bool is_numbered = first.length > 1 && first.text[1] >= '0' && first.text[1] <= '9';
    bool holds_numbers = reader->data->columns[0].numbers != NULL;
    return (!is_numbered && check_width(reader, NULL) != ML_OK) ||
           (holds_numbers && ml_is_comment(first.text, first.length));
}

static ml_status put_row(ml_reader *reader, ml_error *error)
{
    const ml_records *records = &reader->records;
    bool sparse = records->dialect.separator == ML_ARFF && is_brace(records->cells[0], '{');
    ML_TRY(sparse ? spread_sparse(reader, error) : check_width(reader, error));
    if (reader->data->rows == reader->room || reader->data->rows == ML_MOST_ROWS)
        return ml_fail(error, ML_LIMIT, "it has over %zu rows.", reader->data->rows);
    const ml_cell *cells = sparse ? reader->spread : records->cells;
    for (size_t c = 0; c < reader->column_count; c++)
        if (!put_plain_number(reader, c, &cells[c]))
            ML_TRY(put_cell(reader, c, cells[c]));
    note(&reader->last, records->line, cells[0]);
    reader->data->rows++;
    return ML_OK;
}

/* A worksheet's text is quoted, so a bare true or false is a boolean. */
static bool holds_booleans(const ml_reader *reader, const ml_column_reader *source)
{
    size_t found = (size_t)(ml_levels_find(&source->levels, "true", 4) != ML_MISSING_CODE) +
                   (ml_levels_find(&source->levels, "false", 5) != ML_MISSING_CODE);
    return reader->records.dialect.separator == ML_SHEET && !source->has_quoted_word &&
           found == source->levels.count;
}

static ml_status finish(const ml_reader *reader)
{
    for (size_t c = 0; c < reader->column_count; c++) {
        const ml_column_reader *source = &reader->columns[c];
        ml_column *column = &reader->data->columns[c];
        bool category = source->reading == ML_READ_CATEGORY || source->reading == ML_READ_DECLARED;
        if (!column->numbers && !column->codes)
            ML_TRY(make_cells(reader, column, category ? ML_COLUMN_CATEGORY : ML_COLUMN_NUMBER));
        if (source->may_label_rows && column->numbers)
            column->labels_rows |= ml_summarise(reader->data, c).whole;
        if (!column->codes)
            continue;
        ML_TRY(ml_levels_give(&source->levels, column));
        column->labels_rows |= source->may_label_rows && column->level_count == reader->data->rows;
        if (holds_booleans(reader, source))
            column->level_kind = ML_LEVELS_BOOLEAN;
    }
    return ML_OK;
}

ml_status ml_reader_step(ml_reader *reader, size_t budget, ml_error *error)
{
    for (size_t done = 0; done < budget; done += reader->column_count) {
        ML_TRY(ml_records_next(&reader->records, error));
        if (reader->records.count == 0)
            return finish(reader);
        if (!is_stray_comment(reader))
            ML_TRY(put_row(reader, error));
    }
    return ML_PAUSED;
}

void ml_reader_free(ml_reader *reader)
{
    ml_alloc *alloc = reader->records.alloc;
    for (size_t c = 0; c < reader->column_count; c++)
        ml_store_free(&reader->columns[c].levels);
    ml_free(alloc, reader->columns);
    ml_free(alloc, reader->spread);
    ml_store_free(&reader->missing);
    ml_records_free(&reader->records);
    *reader = (ml_reader){0};
}
