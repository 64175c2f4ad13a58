#include "data/dataset.h"

#include <stdio.h>
#include <string.h>

ml_status ml_text_copy(ml_alloc *alloc, const char *text, size_t length, char **out)
{
    *out = ml_malloc(alloc, length + 1, 1);
    if (!*out)
        return ML_NO_MEMORY;
    memcpy(*out, text, length);
    (*out)[length] = '\0';
    return ML_OK;
}

/* Gives a column's count of owners, which is made when it first matters. It is no part of what the
 * column holds, so it may change in a column that is const. */
static size_t *count_of(ml_alloc *alloc, size_t *const *owners)
{
    if (!*owners) {
        size_t *count = ml_malloc(alloc, 1, sizeof *count);
        if (count)
            *count = 1;
        *(size_t **)owners = count;
    }
    return *owners;
}

/* Takes one owner away, and says whether it was the last. */
static bool was_last_owner(ml_alloc *alloc, size_t *owners)
{
    if (owners && --*owners > 0)
        return false;
    ml_free(alloc, owners);
    return true;
}

ml_status ml_column_copy_heading(ml_alloc *alloc, const ml_column *from, ml_column *to)
{
    to->type = from->type;
    to->level_kind = from->level_kind;
    to->labels_rows = from->labels_rows;
    to->ordered = from->ordered;
    to->two_digits = from->two_digits;
    ML_TRY(ml_text_copy(alloc, from->name, strlen(from->name), &to->name));
    if (from->level_count == 0)
        return ML_OK;
    to->level_owners = count_of(alloc, &from->level_owners);
    if (!to->level_owners)
        return ML_NO_MEMORY;
    ++*to->level_owners;
    to->levels = from->levels;
    to->level_count = from->level_count;
    return ML_OK;
}

/* Both counts are made first, so that the two columns have the same ones. */
static ml_status share_column(ml_alloc *alloc, const ml_column *from, ml_column *to)
{
    if (!count_of(alloc, &from->owners) ||
        (from->level_count > 0 && !count_of(alloc, &from->level_owners)))
        return ML_NO_MEMORY;
    *to = *from;
    ++*to->owners;
    return ML_OK;
}

ml_status ml_column_make_cells(ml_alloc *alloc, ml_column *column, size_t rows)
{
    if (column->type == ML_COLUMN_NUMBER) {
        column->numbers = ml_malloc(alloc, rows, sizeof *column->numbers);
        return column->numbers ? ML_OK : ML_NO_MEMORY;
    }
    column->codes = ml_malloc(alloc, rows, sizeof *column->codes);
    return column->codes ? ML_OK : ML_NO_MEMORY;
}

void ml_column_free(ml_alloc *alloc, ml_column *column)
{
    if (was_last_owner(alloc, column->owners)) {
        if (was_last_owner(alloc, column->level_owners)) {
            for (size_t i = 0; i < column->level_count; i++)
                ml_free(alloc, column->levels[i]);
            ml_free(alloc, column->levels);
        }
        ml_free(alloc, column->name);
        ml_free(alloc, column->numbers);
        ml_free(alloc, column->codes);
    }
    *column = (ml_column){0};
}

size_t ml_dataset_find(const ml_dataset *data, const char *name)
{
    size_t c = 0;
    while (c < data->column_count && strcmp(data->columns[c].name, name) != 0)
        c++;
    return c;
}

ml_status ml_dataset_begin(ml_dataset *data, size_t count)
{
    if (count == 0 || count > ML_MOST_COLUMNS)
        return ML_LIMIT;
    data->columns = ml_calloc(data->alloc, count, sizeof *data->columns);
    if (!data->columns)
        return ML_NO_MEMORY;
    data->column_count = count;
    data->target = count - 1;
    return ML_OK;
}

static ml_status make_pixels(ml_dataset *data, size_t height, size_t width, size_t channels)
{
    data->height = height;
    data->width = width;
    data->channels = channels;
    data->pixels = ml_calloc(data->alloc, data->rows, ml_dataset_pixel_count(data));
    return data->pixels ? ML_OK : ML_NO_MEMORY;
}

ml_status ml_dataset_begin_images(ml_dataset *data, size_t rows, size_t height, size_t width,
                                  size_t channels, ml_error *error)
{
    double size = (double)height * (double)width * (double)channels;
    if (size < 1 || size >= ML_MOST_COLUMNS || rows > ML_MOST_ROWS)
        return ml_fail(error, ML_LIMIT, "an image holds 1 to %d values, and %zu × %zu × %zu is not",
                       ML_MOST_COLUMNS - 1, width, height, channels);
    size_t count = (size_t)size;
    ML_TRY(ml_dataset_begin(data, count + 1));
    data->rows = rows;
    for (size_t i = 0; i < count; i++) {
        char name[32];
        int length = snprintf(name, sizeof name, "pixel%zu", i + 1);
        data->columns[i].type = ML_COLUMN_PIXEL;
        ML_TRY(ml_text_copy(data->alloc, name, (size_t)length, &data->columns[i].name));
    }
    ml_column *label = &data->columns[count];
    label->type = ML_COLUMN_CATEGORY;
    ML_TRY(ml_text_copy(data->alloc, "label", strlen("label"), &label->name));
    ML_TRY(ml_column_make_cells(data->alloc, label, rows));
    return make_pixels(data, height, width, channels);
}

ml_status ml_column_subset(ml_alloc *alloc, const ml_column *from, const uint32_t *rows,
                           size_t count, ml_column *to)
{
    ML_TRY(ml_column_copy_heading(alloc, from, to));
    if (from->type == ML_COLUMN_PIXEL)
        return ML_OK;
    ML_TRY(ml_column_make_cells(alloc, to, count));
    if (from->type == ML_COLUMN_NUMBER) {
        for (size_t r = 0; r < count; r++) {
            size_t row = rows ? rows[r] : r;
            to->numbers[r] = row == ML_NO_ROW ? NAN : from->numbers[row];
        }
        return ML_OK;
    }
    for (size_t r = 0; r < count; r++) {
        size_t row = rows ? rows[r] : r;
        to->codes[r] = row == ML_NO_ROW ? ML_MISSING_CODE : from->codes[row];
    }
    return ML_OK;
}

static ml_status copy_images(const ml_dataset *data, const uint32_t *rows, ml_dataset *out)
{
    size_t size = ml_dataset_pixel_count(data);
    ML_TRY(make_pixels(out, data->height, data->width, data->channels));
    for (size_t r = 0; r < out->rows; r++) {
        size_t row = rows ? rows[r] : r;
        if (row == ML_NO_ROW)
            return ML_INVALID;
        memcpy(out->pixels + r * size, data->pixels + row * size, size);
    }
    return ML_OK;
}

static ml_status copy_files(const ml_dataset *data, const uint32_t *rows, ml_dataset *out)
{
    return data->files.name
               ? ml_column_subset(out->alloc, &data->files, rows, out->rows, &out->files)
               : ML_OK;
}

ml_status ml_dataset_subset(const ml_dataset *data, const uint32_t *rows, size_t count,
                            ml_dataset *out)
{
    if (count > ML_MOST_ROWS)
        return ML_LIMIT;
    ML_TRY(ml_dataset_begin(out, data->column_count));
    out->rows = count;
    out->target = data->target;
    out->target_named = data->target_named;
    for (size_t c = 0; c < data->column_count; c++)
        ML_TRY(ml_column_subset(out->alloc, &data->columns[c], rows, count, &out->columns[c]));
    ML_TRY(copy_files(data, rows, out));
    return data->pixels ? copy_images(data, rows, out) : ML_OK;
}

static bool keeps_images(const ml_column_source *sources, size_t count)
{
    size_t size = ml_dataset_pixel_count(sources->data);
    if (size == 0 || size > count)
        return false;
    for (size_t c = 0; c < size; c++)
        if (sources[c].data != sources->data || sources[c].column != c)
            return false;
    return true;
}

static ml_status gather_column(ml_dataset *out, const ml_column_source *source, size_t place)
{
    const ml_column *from = &source->data->columns[source->column];
    ml_column *to = &out->columns[place];
    bool leaves_image = from->type == ML_COLUMN_PIXEL && place >= ml_dataset_pixel_count(out);
    bool is_renamed = source->name && strcmp(source->name, from->name) != 0;
    if (!leaves_image && !is_renamed)
        return share_column(out->alloc, from, to);
    ML_TRY(ml_column_subset(out->alloc, from, NULL, out->rows, to));
    if (is_renamed) {
        ml_free(out->alloc, to->name);
        ML_TRY(ml_text_copy(out->alloc, source->name, strlen(source->name), &to->name));
    }
    if (leaves_image) {
        to->type = ML_COLUMN_NUMBER;
        ML_TRY(ml_column_make_cells(out->alloc, to, out->rows));
        for (size_t r = 0; r < out->rows; r++)
            to->numbers[r] = ml_dataset_value(source->data, r, source->column);
    }
    return ML_OK;
}

ml_status ml_dataset_gather(const ml_column_source *sources, size_t count, ml_dataset *out)
{
    ML_TRY(ml_dataset_begin(out, count));
    out->rows = sources->data->rows;
    ML_TRY(copy_files(sources->data, NULL, out));
    if (keeps_images(sources, count))
        ML_TRY(copy_images(sources->data, NULL, out));
    for (size_t c = 0; c < count; c++)
        ML_TRY(gather_column(out, &sources[c], c));
    return ML_OK;
}

void ml_dataset_free(ml_dataset *data)
{
    for (size_t c = 0; c < data->column_count; c++)
        ml_column_free(data->alloc, &data->columns[c]);
    ml_column_free(data->alloc, &data->files);
    ml_free(data->alloc, data->columns);
    ml_free(data->alloc, data->pixels);
    *data = (ml_dataset){.alloc = data->alloc};
}
