#include "data/screening.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

#include "data/summary.h"

enum { FEW_VALUES = 12 };

/* What some hundreds of sums and products can leave, as a share of the number. */
static const double ROUNDING = 256 * DBL_EPSILON;

static bool equals_in_lower_case(const char *text, const char *lower)
{
    while (*lower && tolower((unsigned char)*text) == *lower) {
        text++;
        lower++;
    }
    return *text == '\0' && *lower == '\0';
}

static bool is_identifiers_name(const char *name)
{
    /* The others are what R and pandas call row numbers. */
    static const char *const names[] = {"id", "rownames", "row.names", "rowid", "unnamed: 0"};
    for (size_t i = 0; i < ML_COUNT(names); i++)
        if (equals_in_lower_case(name, names[i]))
            return true;
    size_t length = strlen(name);
    if (length < 3 || !equals_in_lower_case(name + length - 2, "id"))
        return false;
    char before = name[length - 3];
    return strchr("_-. ", before) || (before >= 'a' && before <= 'z' && name[length - 2] == 'I');
}

static ml_status count_levels(const ml_dataset *data, const ml_column *column, size_t *known,
                              size_t *distinct)
{
    bool *seen = ml_calloc(data->alloc, column->level_count, sizeof *seen);
    if (!seen)
        return ML_NO_MEMORY;
    for (size_t row = 0; row < data->rows; row++) {
        int32_t code = column->codes[row];
        if (code != ML_MISSING_CODE) {
            ++*known;
            *distinct += !seen[code];
            seen[code] = true;
        }
    }
    ml_free(data->alloc, seen);
    return ML_OK;
}

static ml_status count_whole_numbers(const ml_dataset *data, size_t column, size_t *known,
                                     size_t *distinct)
{
    ml_summary summary = ml_summarise(data, column);
    if (!summary.whole)
        return ML_OK;
    double *values;
    ML_TRY(ml_distinct_values(data, column, &values, distinct));
    ml_free(data->alloc, values);
    *known = summary.count;
    return ML_OK;
}

ml_status ml_is_identifier(const ml_dataset *data, size_t column, bool *is_identifier)
{
    const ml_column *from = &data->columns[column];
    size_t known = 0, distinct = 0;
    if (from->level_count > FEW_VALUES)
        ML_TRY(count_levels(data, from, &known, &distinct));
    else if (from->type == ML_COLUMN_NUMBER && is_identifiers_name(from->name))
        ML_TRY(count_whole_numbers(data, column, &known, &distinct));
    *is_identifier = from->labels_rows || (distinct > FEW_VALUES && known < 2 * distinct);
    return ML_OK;
}

/* What is left when nearly equal numbers cancel, as in 0.1 + 0.2 - 0.3, is tiny and has only a
 * few bits. A tiny measurement has all of its bits. */
static bool is_residue(double value)
{
    enum { FEW_BITS = 10 };
    int exponent;
    double bits = ldexp(frexp(value, &exponent), FEW_BITS);
    return fabs(value) < 1e-10 && bits == floor(bits);
}

/* Whether the column has such residues, and otherwise only zeros. */
static bool is_rounded_zero(const ml_dataset *data, size_t column)
{
    const double *numbers = data->columns[column].numbers;
    bool differs = false;
    for (size_t row = 0; numbers && row < data->rows; row++) {
        if (isnan(numbers[row]) || numbers[row] == 0)
            continue;
        if (!is_residue(numbers[row]))
            return false;
        differs = true;
    }
    return differs;
}

/* The column's first number when the others differ from it, and only by rounding. Else NaN.
 * Whole numbers are exact, however large they are. */
static double rounded_constant(const ml_dataset *data, size_t column)
{
    const double *numbers = data->columns[column].numbers;
    double first = NAN;
    bool differs = false;
    for (size_t row = 0; numbers && row < data->rows; row++) {
        double value = numbers[row];
        if (isnan(first))
            first = value;
        if (isnan(value) || value == first)
            continue;
        if (fabs(value - first) > ROUNDING * fabs(first) ||
            (value == floor(value) && first == floor(first)))
            return NAN;
        differs = true;
    }
    return differs ? first : NAN;
}

ml_status ml_settle_constants(const ml_dataset *data, bool with_target, ml_dataset *out)
{
    for (size_t c = 0; c < data->column_count; c++) {
        if (c == data->target && !with_target)
            continue;
        double constant = is_rounded_zero(data, c) ? 0 : rounded_constant(data, c);
        if (isnan(constant))
            continue;
        if (out->column_count == 0)
            ML_TRY(ml_dataset_subset(data, NULL, data->rows, out));
        double *numbers = out->columns[c].numbers;
        for (size_t row = 0; row < data->rows; row++)
            if (!isnan(numbers[row]))
                numbers[row] = constant;
    }
    return ML_OK;
}
