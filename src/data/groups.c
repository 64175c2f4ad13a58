#include "data/groups.h"

#include <stdlib.h>

#include "core/sort.h"
#include "data/number.h"

/* Whether a table with a place for each of so many values costs less than sorting the rows. */
static bool fits_table(double values, size_t rows)
{
    return values <= fmin(4.0 * (double)rows + 256, ML_MOST_ROWS);
}

/* Numbers the groups again, so that each has a row. */
static ml_status drop_empty_groups(ml_groups *groups)
{
    uint32_t *numbers = ml_calloc(groups->alloc, groups->count, sizeof *numbers), used = 0;
    if (!numbers)
        return ML_NO_MEMORY;
    for (size_t row = 0; row < groups->rows; row++)
        numbers[groups->of_row[row]] = 1;
    for (uint32_t group = 0; group < groups->count; group++) {
        uint32_t has_row = numbers[group];
        numbers[group] = used;
        used += has_row;
    }
    if (used < groups->count)
        for (size_t row = 0; row < groups->rows; row++)
            groups->of_row[row] = numbers[groups->of_row[row]];
    groups->count = used;
    ml_free(groups->alloc, numbers);
    return ML_OK;
}

typedef struct {
    double number;
    const char *text;
    uint32_t code;
} level;

static int compare_levels(const void *first, const void *second)
{
    const level *a = first, *b = second;
    int order = ml_number_compare(&a->number, &b->number);
    return order != 0 ? order : strcmp(a->text, b->text);
}

/* Each rank_ function gives every row a group, and leaves the last group to the missing values. */

static ml_status rank_levels(ml_groups *groups, const ml_column *column)
{
    uint32_t count = (uint32_t)column->level_count;
    level *levels = ml_calloc(groups->alloc, count, sizeof *levels);
    uint32_t *ranks = ml_malloc(groups->alloc, count + 1, sizeof *ranks);
    if (levels && ranks) {
        for (uint32_t code = 0; code < count; code++) {
            const char *text = column->levels[code];
            levels[code] = (level){0, text, code};
            if (column->level_kind == ML_LEVELS_NUMBER)
                ml_number_parse(text, strlen(text), '.', &levels[code].number);
        }
        if (!column->ordered)
            qsort(levels, count, sizeof *levels, compare_levels);
        uint32_t *of_code = ranks - ML_MISSING_CODE;
        of_code[ML_MISSING_CODE] = count;
        for (uint32_t rank = 0; rank < count; rank++)
            of_code[levels[rank].code] = rank;
        for (size_t row = 0; row < groups->rows; row++)
            groups->of_row[row] = of_code[column->codes[row]];
        groups->count = count + 1;
    }
    ml_status status = levels && ranks ? ML_OK : ML_NO_MEMORY;
    ml_free(groups->alloc, levels);
    ml_free(groups->alloc, ranks);
    return status;
}

/* False unless the numbers are whole and lie close together, as years and identifiers do. */
ML_VECTORISED static bool rank_whole_numbers(ml_groups *groups, const double *numbers)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < groups->rows; row++) {
        double value = numbers[row];
        if (value != floor(value) && !isnan(value))
            return false;
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    if (least > most || !fits_table(most - least + 2, groups->rows))
        return false;
    uint32_t missing = (uint32_t)(most - least) + 1;
    for (size_t row = 0; row < groups->rows; row++)
        groups->of_row[row] = isnan(numbers[row]) ? missing : (uint32_t)(numbers[row] - least);
    groups->count = missing + 1;
    return true;
}

static ml_status rank_numbers(ml_groups *groups, const double *numbers)
{
    if (rank_whole_numbers(groups, numbers))
        return ML_OK;
    size_t rows = groups->rows, known = 0;
    uint64_t *items = ml_malloc(groups->alloc, rows, 2 * sizeof *items);
    if (!items)
        return ML_NO_MEMORY;
    for (uint32_t row = 0; row < rows; row++)
        if (!isnan(numbers[row]))
            items[known++] = ml_number_item(numbers[row], row);
    const uint64_t *sorted = ml_sort_numbers(numbers, items, items + rows, known);
    uint32_t distinct = 0;
    double last = NAN;
    for (size_t i = 0; i < known; i++) {
        uint32_t row = (uint32_t)sorted[i];
        distinct += numbers[row] != last;
        last = numbers[row];
        groups->of_row[row] = distinct - 1;
    }
    for (size_t row = 0; known < rows && row < rows; row++)
        if (isnan(numbers[row]))
            groups->of_row[row] = distinct;
    groups->count = distinct + 1;
    ml_free(groups->alloc, items);
    return ML_OK;
}

static ml_status rank_pixels(ml_groups *groups, const ml_dataset *data, size_t column)
{
    for (size_t row = 0; row < groups->rows; row++)
        groups->of_row[row] = data->pixels[row * ml_dataset_pixel_count(data) + column];
    groups->count = UINT8_MAX + 2;
    return ML_OK;
}

static ml_status group_by_key(ml_groups *groups, const ml_dataset *data, ml_key key)
{
    const ml_column *column = &data->columns[key.column];
    if (column->type == ML_COLUMN_CATEGORY)
        ML_TRY(rank_levels(groups, column));
    else if (column->type == ML_COLUMN_NUMBER)
        ML_TRY(rank_numbers(groups, column->numbers));
    else
        ML_TRY(rank_pixels(groups, data, key.column));
    uint32_t missing = groups->count - 1;
    for (size_t row = 0; key.descending && row < groups->rows; row++)
        if (groups->of_row[row] != missing)
            groups->of_row[row] = missing - 1 - groups->of_row[row];
    return drop_empty_groups(groups);
}

/* Parts each group by the groups of a later key. */
static ml_status subdivide(ml_groups *groups, const ml_groups *later)
{
    size_t rows = groups->rows;
    uint32_t *of_row = groups->of_row;
    if (fits_table((double)groups->count * later->count, rows)) {
        for (size_t row = 0; row < rows; row++)
            of_row[row] = of_row[row] * later->count + later->of_row[row];
        groups->count *= later->count;
        return drop_empty_groups(groups);
    }
    uint64_t *items = ml_malloc(groups->alloc, rows, 2 * sizeof *items);
    if (!items)
        return ML_NO_MEMORY;
    for (uint32_t row = 0; row < rows; row++)
        items[row] = ml_keyed(later->of_row[row], row);
    uint64_t *sorted = ml_sort_keyed(items, items + rows, rows, later->count), last = UINT64_MAX;
    for (size_t i = 0; i < rows; i++)
        sorted[i] = ml_keyed(of_row[(uint32_t)sorted[i]], (uint32_t)sorted[i]);
    sorted = ml_sort_keyed(sorted, sorted == items ? items + rows : items, rows, groups->count);
    groups->count = 0;
    for (size_t i = 0; i < rows; i++) {
        uint32_t row = (uint32_t)sorted[i];
        uint64_t both = ml_keyed(ml_key_of(sorted[i]), later->of_row[row]);
        groups->count += both != last;
        last = both;
        of_row[row] = groups->count - 1;
    }
    ml_free(groups->alloc, items);
    return ML_OK;
}

ml_status ml_groups_find(ml_groups *groups, const ml_dataset *data, const ml_key *keys,
                         size_t key_count)
{
    groups->rows = data->rows;
    groups->count = 1;
    groups->of_row = ml_calloc(groups->alloc, data->rows, sizeof *groups->of_row);
    if (!groups->of_row)
        return ML_NO_MEMORY;
    if (key_count > 0)
        ML_TRY(group_by_key(groups, data, keys[0]));
    for (size_t k = 1; k < key_count && groups->count < data->rows; k++) {
        ml_groups later = {.alloc = groups->alloc};
        ml_status status = ml_groups_find(&later, data, &keys[k], 1);
        if (status == ML_OK)
            status = subdivide(groups, &later);
        ml_groups_free(&later);
        ML_TRY(status);
    }
    return ML_OK;
}

ml_status ml_groups_list(ml_groups *groups)
{
    uint32_t *starts = groups->starts =
        ml_calloc(groups->alloc, (size_t)groups->count + 2, sizeof *starts);
    groups->order = ml_malloc(groups->alloc, groups->rows, sizeof *groups->order);
    if (!starts || !groups->order)
        return ML_NO_MEMORY;
    /* One group needs no counting, which would be slow: every row adds to the same counter. */
    if (groups->count == 1) {
        uint32_t rows = starts[1] = (uint32_t)groups->rows;
        for (uint32_t row = 0; row < rows; row++)
            groups->order[row] = row;
        return ML_OK;
    }
    for (size_t row = 0; row < groups->rows; row++)
        starts[groups->of_row[row] + 2]++;
    for (uint32_t group = 0; group < groups->count; group++)
        starts[group + 2] += starts[group + 1];
    /* Each group's start moves on to its end, which is the start of the next. */
    for (uint32_t row = 0; row < groups->rows; row++)
        groups->order[starts[groups->of_row[row] + 1]++] = row;
    return ML_OK;
}

void ml_groups_free(ml_groups *groups)
{
    ml_free(groups->alloc, groups->of_row);
    ml_free(groups->alloc, groups->starts);
    ml_free(groups->alloc, groups->order);
    *groups = (ml_groups){.alloc = groups->alloc};
}
