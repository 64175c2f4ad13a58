/* A figure for each group of rows, such as the mean of a column. Missing values are left out. */
#ifndef ML_STATISTICS_H
#define ML_STATISTICS_H
#include "data/groups.h"

typedef enum {
    /* These count, in any column. */
    ML_STATISTIC_ROWS,
    ML_STATISTIC_COUNT,
    ML_STATISTIC_MISSING,
    ML_STATISTIC_DISTINCT,
    /* These pick one of the group's values, of any type. */
    ML_STATISTIC_FIRST,
    ML_STATISTIC_LAST,
    ML_STATISTIC_MIN,
    ML_STATISTIC_MAX,
    ML_STATISTIC_MODE, /* the least of the commonest */
    /* These need a column that ml_is_numeric accepts. */
    ML_STATISTIC_SUM,
    ML_STATISTIC_MEAN,
    ML_STATISTIC_VARIANCE, /* a sample's, which divides by count - 1 */
    ML_STATISTIC_DEVIATION,
    ML_STATISTIC_QUANTILE, /* on the line between the two nearest values */
} ml_statistic_kind;

typedef struct {
    size_t column;
    ml_statistic_kind kind;
    double share; /* of a quantile: from 0 to 1 */
} ml_statistic;

/* Numbers, pixels, or booleans, which count as 1 and 0. */
static inline bool ml_is_numeric(const ml_column *column)
{
    return column->type != ML_COLUMN_CATEGORY || column->level_kind == ML_LEVELS_BOOLEAN;
}

/* A value of such a column. */
static inline double ml_numeric_value(const ml_dataset *data, size_t row, size_t column)
{
    const ml_column *from = &data->columns[column];
    double value = ml_dataset_value(data, row, column);
    if (from->type != ML_COLUMN_CATEGORY || isnan(value))
        return value;
    return from->levels[from->codes[row]][0] == 't';
}

/* Fills a zeroed column with a cell for each of the groups, which are listed. It has the name of
 * the column that it describes. ML_INVALID for a category that has no such figure, and ML_LIMIT
 * when a figure is too large for a number. */
ml_status ml_statistic_column(const ml_dataset *data, const ml_groups *groups,
                              ml_statistic statistic, ml_column *out);

#endif
