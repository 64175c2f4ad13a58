/* Turns a worksheet of an .xlsx file (ECMA-376, part 1, 18.3 and 18.4) into text in the dialect
 * ML_SHEET, so that the rules for headers and types are those of every other table. */
#ifndef ML_SHEET_H
#define ML_SHEET_H
#include "data/writer.h"
#include "data/xml.h"

/* How a style shows a number. Above 0, it is the count of digits that zeros fill it up to. */
enum {
    ML_SHOW_NUMBER = 0,
    ML_SHOW_DATE = -1,
    ML_SHOW_TIME = -2,
    ML_SHOW_DATE_AND_TIME = -3,
    ML_SHOW_DURATION = -4, /* hours that go on past 24 */
};

/* Start from zeroes, set the fields down to `from_1904`, and call ml_sheet_begin. */
typedef struct {
    ml_alloc *alloc;
    ml_error *error;
    const int *styles; /* an ML_SHOW for each cell style */
    size_t style_count;
    bool from_1904; /* dates count from 1904, and not from 1900 */

    ml_writer out;
    size_t width;       /* up to the last column that holds a value */
    size_t frozen_rows; /* that stay in view, of which the last is a header */

    ml_buffer strings; /* the shared strings, one after another */
    size_t *string_ends, string_count, string_capacity;
    ml_buffer value; /* of the cell or the string that is being read */
    size_t row, column, lines_ended, filled_rows;
    char type[16];
    int style;
    bool in_value, in_phonetics, has_value, has_formula;
    bool is_past_rows; /* the anchors of drawings have elements named "row" too */
} ml_sheet;

/* Gives the handlers, for the shared strings first and then for the worksheet. */
ml_xml_handlers ml_sheet_begin(ml_sheet *sheet);

void ml_sheet_free(ml_sheet *sheet);

#endif
