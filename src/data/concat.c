#include "data/concat.h"

#include <string.h>

#include "data/levels.h"
#include "data/number.h"

/* The column after a dataset's last is its files. */
static const ml_column *column_of(const ml_column_source *source)
{
    const ml_dataset *data = source->data;
    if (source->column == data->column_count)
        return data->files.name ? &data->files : NULL;
    return source->column == ML_NO_COLUMN ? NULL : &data->columns[source->column];
}

/* A column with no values has no say in the type. */
static const ml_column *filled_column_of(const ml_column_source *source)
{
    const ml_column *column = column_of(source);
    if (!column || column->type == ML_COLUMN_CATEGORY)
        return column && column->level_count > 0 ? column : NULL;
    for (size_t row = 0; row < source->data->rows; row++)
        if (!isnan(ml_dataset_value(source->data, row, source->column)))
            return column;
    return NULL;
}

static ml_status choose_heading(ml_alloc *alloc, const ml_column_source *sources, size_t parts,
                                ml_column *out, ml_error *error)
{
    const char *word = NULL;
    bool has_numbers = false;
    for (size_t part = 0; part < parts; part++) {
        const ml_column *from = column_of(&sources[part]);
        if (from && !out->name) {
            ML_TRY(ml_text_copy(alloc, from->name, strlen(from->name), &out->name));
            out->type = from->type == ML_COLUMN_CATEGORY ? ML_COLUMN_CATEGORY : ML_COLUMN_NUMBER;
        }
        from = filled_column_of(&sources[part]);
        if (!from)
            continue;
        if (!word && !has_numbers) {
            out->labels_rows = from->labels_rows;
            out->two_digits = from->two_digits;
        }
        if (from->type != ML_COLUMN_CATEGORY) {
            has_numbers = true;
            continue;
        }
        out->level_kind =
            !word || out->level_kind == from->level_kind ? from->level_kind : ML_LEVELS_TEXT;
        if (!word)
            out->ordered = from->ordered;
        if (!word || from->level_kind != ML_LEVELS_NUMBER)
            word = from->levels[0];
    }
    if (word || has_numbers)
        out->type = word ? ML_COLUMN_CATEGORY : ML_COLUMN_NUMBER;
    if (word && has_numbers && out->level_kind != ML_LEVELS_NUMBER)
        return ml_fail(error, ML_INVALID,
                       "\"%s\" holds numbers in one dataset, and categories such as \"%s\" in "
                       "another.\nGive it one type, with the `types` option where they are read.",
                       out->name, word);
    return ML_OK;
}

static ml_status add_levels(ml_levels *levels, const ml_column *from, size_t rows, int32_t *codes)
{
    int32_t *new_codes = ml_malloc(levels->alloc, from->level_count, sizeof *new_codes);
    ml_status status = new_codes ? ML_OK : ML_NO_MEMORY;
    for (size_t code = 0; status == ML_OK && code < from->level_count; code++)
        status =
            ml_levels_add(levels, from->levels[code], strlen(from->levels[code]), &new_codes[code]);
    for (size_t row = 0; status == ML_OK && row < rows; row++)
        codes[row] =
            from->codes[row] == ML_MISSING_CODE ? ML_MISSING_CODE : new_codes[from->codes[row]];
    ml_free(levels->alloc, new_codes);
    return status;
}

static ml_status add_numbers_as_levels(ml_levels *levels, const ml_column_source *source,
                                       int32_t *codes)
{
    for (size_t row = 0; row < source->data->rows; row++) {
        char text[ML_NUMBER_SIZE];
        double value = ml_dataset_value(source->data, row, source->column);
        codes[row] = ML_MISSING_CODE;
        if (!isnan(value))
            ML_TRY(ml_levels_add(levels, text, ml_number_format(value, text), &codes[row]));
    }
    return ML_OK;
}

static ml_status add_cells(ml_levels *levels, const ml_column_source *source, ml_column *out,
                           size_t first)
{
    const ml_column *from = filled_column_of(source);
    size_t rows = source->data->rows;
    if (!from)
        for (size_t row = 0; row < rows; row++)
            ml_column_set_missing(out, first + row);
    else if (from->type == ML_COLUMN_CATEGORY)
        return add_levels(levels, from, rows, out->codes + first);
    else if (out->type == ML_COLUMN_CATEGORY)
        return add_numbers_as_levels(levels, source, out->codes + first);
    else if (from->type == ML_COLUMN_NUMBER)
        memcpy(out->numbers + first, from->numbers, rows * sizeof *out->numbers);
    else
        for (size_t row = 0; row < rows; row++)
            out->numbers[first + row] = ml_dataset_value(source->data, row, source->column);
    return ML_OK;
}

static ml_status concat_column(const ml_dataset *whole, const ml_column_source *sources,
                               size_t parts, ml_column *out, ml_error *error)
{
    ML_TRY(choose_heading(whole->alloc, sources, parts, out, error));
    ML_TRY(ml_column_make_cells(whole->alloc, out, whole->rows));
    ml_levels levels = {.alloc = whole->alloc};
    ml_status status = ML_OK;
    for (size_t part = 0, first = 0; status == ML_OK && part < parts; part++) {
        status = add_cells(&levels, &sources[part], out, first);
        first += sources[part].data->rows;
    }
    if (status == ML_OK && levels.count > 0)
        status = ml_levels_give(&levels, out);
    ml_store_free(&levels);
    return status;
}

static bool stay_images(const ml_column_source *sources, size_t count, size_t parts)
{
    const ml_dataset *first = sources->data;
    size_t size = ml_dataset_pixel_count(first);
    if (size == 0 || size > count)
        return false;
    for (size_t i = 0; i < size * parts; i++) {
        const ml_dataset *data = sources[i].data;
        if (sources[i].column != i / parts || data->height != first->height ||
            data->width != first->width || data->channels != first->channels)
            return false;
    }
    return true;
}

static ml_status concat_images(const ml_column_source *sources, size_t parts, ml_dataset *out)
{
    const ml_dataset *first = sources->data;
    size_t size = ml_dataset_pixel_count(first);
    uint8_t *next = out->pixels = ml_malloc(out->alloc, out->rows, size);
    if (!next)
        return ML_NO_MEMORY;
    out->height = first->height;
    out->width = first->width;
    out->channels = first->channels;
    for (size_t part = 0; part < parts; part++) {
        memcpy(next, sources[part].data->pixels, sources[part].data->rows * size);
        next += sources[part].data->rows * size;
    }
    for (size_t c = 0; c < size; c++)
        ML_TRY(ml_column_copy_heading(out->alloc, &first->columns[c], &out->columns[c]));
    return ML_OK;
}

static ml_status concat_files(const ml_column_source *sources, size_t parts, ml_dataset *out)
{
    ml_column_source *files = ml_malloc(out->alloc, parts, sizeof *files);
    if (!files)
        return ML_NO_MEMORY;
    bool has_files = false;
    for (size_t part = 0; part < parts; part++) {
        files[part] = (ml_column_source){sources[part].data, sources[part].data->column_count};
        has_files |= column_of(&files[part]) != NULL;
    }
    ml_status status = has_files ? concat_column(out, files, parts, &out->files, NULL) : ML_OK;
    ml_free(out->alloc, files);
    return status;
}

ml_status ml_dataset_concat(const ml_column_source *sources, size_t count, size_t parts,
                            ml_dataset *out, ml_error *error)
{
    uint64_t rows = 0;
    for (size_t part = 0; part < parts; part++)
        rows += sources[part].data->rows;
    if (rows > ML_MOST_ROWS)
        return ml_fail(error, ML_LIMIT, "a dataset has at most %d rows.", ML_MOST_ROWS);
    ML_TRY(ml_dataset_begin(out, count));
    out->rows = (size_t)rows;
    if (stay_images(sources, count, parts))
        ML_TRY(concat_images(sources, parts, out));
    for (size_t c = ml_dataset_pixel_count(out); c < count; c++)
        ML_TRY(concat_column(out, sources + c * parts, parts, &out->columns[c], error));
    return concat_files(sources, parts, out);
}
