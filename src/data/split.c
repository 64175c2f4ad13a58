#include "data/split.h"

#include <stdlib.h>

#include "data/number.h"
#include "data/summary.h"

enum { MOST_NUMBER_CLASSES = 30 };

/* Gives each row its class, from 0. Rows without a target are one more class. */
static ml_status classify(const ml_dataset *data, bool stratify, uint32_t *classes, size_t *count)
{
    const ml_column *target = &data->columns[data->target];
    double *numbers = NULL;
    size_t known = stratify ? target->level_count : 0;
    if (stratify && target->type != ML_COLUMN_CATEGORY && ml_summarise(data, data->target).whole) {
        ML_TRY(ml_distinct_values(data, data->target, &numbers, &known));
        known = known > MOST_NUMBER_CLASSES ? 0 : known;
    }
    for (size_t row = 0; row < data->rows; row++) {
        double value = ml_dataset_value(data, row, data->target);
        if (known == 0 || isnan(value))
            value = (double)known;
        else if (numbers)
            value = (double *)bsearch(&value, numbers, known, sizeof value, ml_number_compare) -
                    numbers;
        classes[row] = (uint32_t)value;
    }
    ml_free(data->alloc, numbers);
    *count = known + 1;
    return ML_OK;
}

/* Lines the rows up class by class, both classes and rows in a random order, and gives each row its
 * place. Dealing evenly along that line is then even in every class. */
static ml_status line_up(const ml_dataset *data, bool stratify, ml_random *random, uint32_t *order,
                         uint32_t *places)
{
    size_t count;
    ML_TRY(classify(data, stratify, places, &count));
    uint32_t *next = ml_calloc(data->alloc, count, 2 * sizeof *next);
    if (!next)
        return ML_NO_MEMORY;
    uint32_t *classes = next + count, before = 0;
    for (uint32_t row = 0; row < data->rows; row++) {
        order[row] = row;
        next[places[row]]++;
    }
    for (uint32_t i = 0; i < count; i++)
        classes[i] = i;
    ml_random_shuffle(random, classes, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t size = next[classes[i]];
        next[classes[i]] = before;
        before += size;
    }
    ml_random_shuffle(random, order, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        places[order[i]] = next[places[order[i]]]++;
    ml_free(data->alloc, next);
    return ML_OK;
}

ml_status ml_split_two(const ml_dataset *data, size_t first, bool stratify, ml_random *random,
                       uint32_t *order, uint32_t *parts)
{
    ML_TRY(line_up(data, stratify, random, order, parts));
    /* Each place in the line earns the first part first / rows of a row. The place at which that
     * adds up to a whole row goes there. */
    uint64_t rows = data->rows;
    for (size_t row = 0; row < rows; row++) {
        uint64_t earned = ((uint64_t)parts[row] * first + rows / 2) % rows;
        parts[row] = earned + first >= rows ? 0 : 1;
    }
    return ML_OK;
}

ml_status ml_split_folds(const ml_dataset *data, size_t folds, bool stratify, ml_random *random,
                         uint32_t *order, uint32_t *parts)
{
    ML_TRY(line_up(data, stratify, random, order, parts));
    for (size_t row = 0; row < data->rows; row++)
        parts[row] %= folds;
    return ML_OK;
}
