#include "data/sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "data/number.h"
#include "data/records.h"

enum {
    MOST_ROWS = 1 << 20, /* these two are Excel's */
    MOST_COLUMNS = 1 << 14,
    MOST_CELLS = 200000000,
    MOST_BYTES = 1 << 30,
    LETTERS = 26,
    DAY = 24 * 60 * 60,
    LAST_DAY = 2958465,  /* the serial number of 9999-12-31 */
    DAYS_TO_1904 = 1462, /* that of 1904-01-01 */
    FALSE_LEAP_DAY = 60, /* Excel counts a 29 February 1900 */
    ESCAPE = sizeof "_x000D_" - 1,
};

static ml_status fail_at_cell(const ml_sheet *sheet, const char *fault)
{
    char letters[8] = "", *first = letters + sizeof letters - 1;
    for (size_t rest = sheet->column; rest > 0; rest = (rest - 1) / LETTERS)
        *--first = (char)('A' + (rest - 1) % LETTERS);
    return ml_fail(sheet->error, ML_INVALID, "the cell %s%zu %s", first, sheet->row, fault);
}

/* The text's value, or 0 when it is no whole number up to `most`. */
static size_t whole_number(const char *text, size_t length, size_t most)
{
    double value;
    bool is_valid = ml_number_parse(text, length, '.', &value) && value >= 0 &&
                    value <= (double)most && value == floor(value);
    return is_valid ? (size_t)value : 0;
}

/* XML cannot hold control characters, so they are written as _x000D_, and "_" as _x005F_. */
static void unescape(ml_buffer *value)
{
    char *text = (char *)value->bytes;
    size_t size = 0;
    for (size_t i = 0; i < value->size; i++) {
        char letter = text[i];
        if (letter == '_' && i + ESCAPE <= value->size && memcmp(text + i, "_x00", 4) == 0 &&
            text[i + ESCAPE - 1] == '_') {
            char digits[] = {text[i + 4], text[i + 5], '\0'}, *end;
            long code = strtol(digits, &end, 16);
            if (*end == '\0' && code > 0 && code < 0x80) {
                letter = (char)code;
                i += ESCAPE - 1;
            }
        }
        text[size++] = letter;
    }
    value->size = size;
}

/* A row or a cell follows the last one, unless its element gives its place. */
static ml_status open_row(ml_sheet *sheet, const char **attributes)
{
    const char *place = ml_xml_attribute(attributes, "r");
    size_t row = place ? whole_number(place, strlen(place), MOST_ROWS) : sheet->row + 1;
    if (row <= sheet->row || row > MOST_ROWS)
        return ml_fail(sheet->error, ML_INVALID, "it is damaged (a row after %zu is out of order).",
                       sheet->row);
    for (; sheet->lines_ended < row - 1; sheet->lines_ended++)
        ML_TRY(ml_buffer_add(&sheet->out.text, "\n", 1));
    sheet->row = row;
    sheet->column = sheet->out.cells = 0;
    return ML_OK;
}

static ml_status open_cell(ml_sheet *sheet, const char **attributes)
{
    const char *place = ml_xml_attribute(attributes, "r");
    size_t column = 0;
    for (; place && *place >= 'A' && *place <= 'Z' && column <= MOST_COLUMNS; place++)
        column = column * LETTERS + (size_t)(*place - 'A') + 1;
    column = place ? column : sheet->column + 1;
    if (column <= sheet->column || column > MOST_COLUMNS)
        return ml_fail(sheet->error, ML_INVALID,
                       "it is damaged (a cell of row %zu is out of order).", sheet->row);
    sheet->column = column;
    const char *type = ml_xml_attribute(attributes, "t"),
               *style = ml_xml_attribute(attributes, "s");
    size_t length = type ? ML_MIN(strlen(type), sizeof sheet->type - 1) : 0;
    memcpy(sheet->type, type ? type : "", length);
    sheet->type[length] = '\0';
    size_t index = style ? whole_number(style, strlen(style), INT32_MAX) : 0;
    sheet->style = index < sheet->style_count ? sheet->styles[index] : ML_SHOW_NUMBER;
    sheet->value.size = 0;
    sheet->has_value = sheet->has_formula = false;
    return ML_OK;
}

static ml_status on_open(void *self, const char *name, const char **attributes)
{
    ml_sheet *sheet = self;
    if (strcmp(name, "c") == 0)
        return open_cell(sheet, attributes);
    if (strcmp(name, "v") == 0 || strcmp(name, "t") == 0) {
        sheet->in_value = !sheet->in_phonetics;
        sheet->has_value = true;
    } else if (strcmp(name, "f") == 0) {
        sheet->has_formula = true;
    } else if (strcmp(name, "rPh") == 0) {
        sheet->in_phonetics = true;
    } else if (strcmp(name, "si") == 0) {
        sheet->value.size = 0;
    } else if (strcmp(name, "pane") == 0) {
        const char *state = ml_xml_attribute(attributes, "state");
        const char *rows = ml_xml_attribute(attributes, "ySplit");
        if (state && rows && strncmp(state, "frozen", strlen("frozen")) == 0)
            sheet->frozen_rows = whole_number(rows, strlen(rows), MOST_ROWS);
    } else if (strcmp(name, "row") == 0 && !sheet->is_past_rows) {
        return open_row(sheet, attributes);
    }
    return ML_OK;
}

static ml_status on_text(void *self, const char *text, size_t length)
{
    ml_sheet *sheet = self;
    return sheet->in_value ? ml_buffer_add(&sheet->value, text, length) : ML_OK;
}

/* Writes the date of a serial number, and a space. Years are counted from March 1600 here, so that
 * each of them, and each run of 4, 100 or 400, ends with its leap day. */
static size_t format_day(int serial, char *text, size_t size)
{
    enum { BEFORE_SERIALS = 109511, IN_400_YEARS = 146097, IN_4_YEARS = 1461, IN_5_MONTHS = 153 };
    int day = serial + (serial < FALSE_LEAP_DAY) + BEFORE_SERIALS;
    int centuries = (4 * day + 3) / IN_400_YEARS;
    day -= IN_400_YEARS * centuries / 4;
    int years = (4 * day + 3) / IN_4_YEARS;
    day -= IN_4_YEARS * years / 4;
    int months = (5 * day + 2) / IN_5_MONTHS;
    day -= (IN_5_MONTHS * months + 2) / 5;
    return (size_t)snprintf(text, size, "%d-%02d-%02d ",
                            1600 + 100 * centuries + years + months / 10, (months + 2) % 12 + 1,
                            day + 1);
}

/* As ISO 8601 has it. A date or a time that the style hides is added, so that nothing is lost. */
static size_t format_moment(const ml_sheet *sheet, double serial, char *text, size_t size)
{
    int64_t milliseconds = llround(serial * DAY * 1000), seconds = milliseconds / 1000;
    size_t length = 0;
    bool is_time_alone =
        sheet->style == ML_SHOW_DURATION || (sheet->style == ML_SHOW_TIME && serial < 1);
    if (!is_time_alone) {
        length =
            format_day((int)(seconds / DAY) + (sheet->from_1904 ? DAYS_TO_1904 : 0), text, size);
        if (sheet->style == ML_SHOW_DATE && milliseconds % ((int64_t)DAY * 1000) == 0)
            return length - 1;
        seconds %= DAY;
    }
    length +=
        (size_t)snprintf(text + length, size - length, "%02d:%02d:%02d", (int)(seconds / 3600),
                         (int)(seconds / 60 % 60), (int)(seconds % 60));
    if (milliseconds % 1000 != 0)
        length +=
            (size_t)snprintf(text + length, size - length, ".%03d", (int)(milliseconds % 1000));
    return length;
}

static ml_status write_number(ml_sheet *sheet, const char *digits, size_t length)
{
    char text[64];
    double number;
    if (!ml_number_parse(digits, length, '.', &number))
        return fail_at_cell(sheet, "is damaged: it should hold a number.");
    if (sheet->style < 0 && number >= 0 && number <= LAST_DAY)
        return ml_write_plain(&sheet->out, text, format_moment(sheet, number, text, sizeof text));
    if (sheet->style > 0 && number >= 0 && number < ML_MOST_EXACT && number == floor(number)) {
        int count = snprintf(text, sizeof text, "%0*.0f", ML_MIN(sheet->style, 32), number);
        return ml_write_plain(&sheet->out, text, (size_t)count);
    }
    return ml_write_number(&sheet->out, number);
}

static ml_status write_shared_string(ml_sheet *sheet, const char *digits, size_t length)
{
    double place;
    if (!ml_number_parse(digits, length, '.', &place) || place < 0 ||
        place >= (double)sheet->string_count)
        return fail_at_cell(sheet, "is damaged: its text is lacking.");
    size_t index = (size_t)place, start = index > 0 ? sheet->string_ends[index - 1] : 0;
    size_t size = sheet->string_ends[index] - start;
    if (size == 0)
        return ML_OK;
    return ml_write_quoted(&sheet->out, (const char *)sheet->strings.bytes + start, size, false);
}

static ml_status write_value(ml_sheet *sheet)
{
    const char *text = (const char *)sheet->value.bytes, *type = sheet->type;
    if (type[0] == '\0' || strcmp(type, "n") == 0)
        return write_number(sheet, text, sheet->value.size);
    if (strcmp(type, "s") == 0)
        return write_shared_string(sheet, text, sheet->value.size);
    if (strcmp(type, "b") == 0) {
        const char *word = *text == '1' || *text == 't' ? "true" : "false";
        return ml_write_plain(&sheet->out, word, strlen(word));
    }
    /* The rest are text: an inline string, a formula's string, an error, or a date in ISO 8601. */
    unescape(&sheet->value);
    return ml_write_quoted(&sheet->out, text, sheet->value.size, false);
}

static ml_status close_cell(ml_sheet *sheet)
{
    bool is_empty_string = sheet->has_value && strcmp(sheet->type, "str") == 0;
    if (sheet->value.size == 0 && sheet->has_formula && !is_empty_string)
        return fail_at_cell(sheet, "has a formula that was never worked out.\n"
                                   "Open the file in a spreadsheet, and save it again.");
    if (sheet->value.size == 0)
        return ML_OK;
    sheet->filled_rows += sheet->out.cells == 0;
    while (sheet->out.cells + 1 < sheet->column)
        ML_TRY(ml_write_plain(&sheet->out, "", 0));
    ML_TRY(write_value(sheet));
    sheet->width = ML_MAX(sheet->width, sheet->column);
    /* Shared strings and far columns let a small file stand for a huge table. */
    if ((double)sheet->filled_rows * (double)sheet->width > MOST_CELLS ||
        sheet->out.text.size > MOST_BYTES)
        return ml_fail(sheet->error, ML_LIMIT,
                       "the sheet is past the limit of %d million cells, or of %d MB of text.",
                       MOST_CELLS / 1000000, MOST_BYTES >> 20);
    return ML_OK;
}

static ml_status close_shared_string(ml_sheet *sheet)
{
    unescape(&sheet->value);
    ML_TRY(ml_buffer_add(&sheet->strings, sheet->value.bytes, sheet->value.size));
    ML_TRY(ML_RESERVE(sheet->alloc, sheet->string_ends, sheet->string_capacity,
                      sheet->string_count + 1));
    sheet->string_ends[sheet->string_count++] = sheet->strings.size;
    return ML_OK;
}

static ml_status on_close(void *self, const char *name)
{
    ml_sheet *sheet = self;
    sheet->in_value = false;
    if (strcmp(name, "c") == 0)
        return close_cell(sheet);
    if (strcmp(name, "si") == 0)
        return close_shared_string(sheet);
    if (strcmp(name, "rPh") == 0)
        sheet->in_phonetics = false;
    else if (strcmp(name, "sheetData") == 0)
        sheet->is_past_rows = true;
    return ML_OK;
}

ml_xml_handlers ml_sheet_begin(ml_sheet *sheet)
{
    sheet->out.text.alloc = sheet->strings.alloc = sheet->value.alloc = sheet->alloc;
    sheet->out.separator = ML_SHEET;
    return (ml_xml_handlers){sheet, on_open, on_close, on_text};
}

void ml_sheet_free(ml_sheet *sheet)
{
    ml_buffer_free(&sheet->out.text);
    ml_buffer_free(&sheet->strings);
    ml_buffer_free(&sheet->value);
    ml_free(sheet->alloc, sheet->string_ends);
    *sheet = (ml_sheet){0};
}
