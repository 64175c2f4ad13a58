/* Matches a dataset's columns and levels with a schema's. */
#include <string.h>

#include "data/levels.h"
#include "data/number.h"
#include "data/schema.h"

static bool same_levels(const ml_column *a, const ml_column *b)
{
    if (a->level_count != b->level_count)
        return false;
    for (size_t i = 0; a->levels != b->levels && i < a->level_count; i++)
        if (strcmp(a->levels[i], b->levels[i]) != 0)
            return false;
    return true;
}

static bool level_as_number(const ml_column *column, size_t level, double *out)
{
    return ml_number_parse(column->levels[level], strlen(column->levels[level]), '.', out);
}

/* A column may be categories in one file, and happen to hold only numbers in another. */
static ml_status numbers_to_codes(const ml_match *match, const ml_column *known, ml_link *link,
                                  ml_levels *seen, int32_t *codes)
{
    for (size_t level = known->level_count; level-- > 0;) {
        double number;
        char text[ML_NUMBER_SIZE];
        int32_t id;
        if (!level_as_number(known, level, &number))
            continue;
        ML_TRY(ml_levels_add(seen, text, ml_number_format(number, text), &id));
        codes[id] = (int32_t)level;
    }
    for (size_t row = 0; row < match->data->rows; row++) {
        char text[ML_NUMBER_SIZE];
        double value = ml_dataset_value(match->data, row, link->column);
        if (!isnan(value)) {
            int32_t id = ml_levels_find(seen, text, ml_number_format(value, text));
            value = id == ML_MISSING_CODE ? ML_UNSEEN : codes[id];
        }
        link->values[row] = value;
    }
    return ML_OK;
}

static ml_status levels_to_codes(const ml_column *given, const ml_column *known, ml_link *link,
                                 ml_levels *seen, int32_t *codes)
{
    int32_t id;
    for (size_t level = known->level_count; level-- > 0;) {
        ML_TRY(ml_levels_add(seen, known->levels[level], strlen(known->levels[level]), &id));
        codes[id] = (int32_t)level;
    }
    for (size_t level = 0; level < given->level_count; level++) {
        id = ml_levels_find(seen, given->levels[level], strlen(given->levels[level]));
        link->values[level] = id == ML_MISSING_CODE ? ML_UNSEEN : codes[id];
    }
    return ML_OK;
}

static ml_status levels_to_numbers(const ml_dataset *data, ml_link *link, ml_error *error)
{
    const ml_column *given = &data->columns[link->column];
    for (size_t level = 0; level < given->level_count; level++)
        if (!level_as_number(given, level, &link->values[level]))
            link->values[level] = NAN;
    for (size_t row = 0; row < data->rows; row++) {
        int32_t code = given->codes[row];
        if (code != ML_MISSING_CODE && isnan(link->values[code]))
            return ml_fail(error, ML_INVALID,
                           "the model learned \"%.80s\" as numbers, but row %zu has \"%.80s\".",
                           given->name, row + 1, given->levels[code]);
    }
    return ML_OK;
}

static ml_status translate(const ml_match *match, const ml_column *known, ml_link *link,
                           ml_error *error)
{
    const ml_column *given = &match->data->columns[link->column];
    bool has_levels = given->type == ML_COLUMN_CATEGORY;
    if (has_levels == (known->type == ML_COLUMN_CATEGORY) && same_levels(given, known))
        return ML_OK;
    size_t count = has_levels ? given->level_count : match->data->rows;
    link->values = ml_malloc(match->alloc, count, sizeof *link->values);
    if (!link->values)
        return ML_NO_MEMORY;
    if (known->type != ML_COLUMN_CATEGORY)
        return levels_to_numbers(match->data, link, error);
    ml_levels seen = {.alloc = match->alloc};
    int32_t *codes = ml_calloc(match->alloc, known->level_count, sizeof *codes);
    ml_status status = ML_NO_MEMORY;
    if (codes)
        status = has_levels ? levels_to_codes(given, known, link, &seen, codes)
                            : numbers_to_codes(match, known, link, &seen, codes);
    for (size_t i = 0; i < count && status == ML_OK; i++)
        link->has_unseen |= link->values[i] == ML_UNSEEN;
    ml_store_free(&seen);
    ml_free(match->alloc, codes);
    return status;
}

static ml_status index_names(const ml_dataset *data, ml_levels *names)
{
    for (size_t c = 0; c < data->column_count; c++) {
        int32_t code;
        ML_TRY(ml_levels_add(names, data->columns[c].name, strlen(data->columns[c].name), &code));
    }
    return ML_OK;
}

/* Names are indexed only once a column is not where it stood in training. */
static ml_status find_columns(ml_match *match, ml_levels *names, ml_error *error)
{
    const ml_dataset *data = match->data;
    for (size_t i = 0; i < match->link_count; i++) {
        const char *name = match->schema->inputs[i].name;
        int32_t found = (int32_t)i;
        if (i >= data->column_count || strcmp(data->columns[i].name, name) != 0) {
            if (names->count == 0)
                ML_TRY(index_names(data, names));
            found = ml_levels_find(names, name, strlen(name));
        }
        if (found == ML_MISSING_CODE) {
            match->lacking = name;
            return ml_fail(error, ML_INVALID, "the dataset has no column \"%.80s\".", name);
        }
        match->links[i].column = (size_t)found;
    }
    return ML_OK;
}

ml_status ml_match_new(ml_match *match, const ml_schema *schema, const ml_dataset *data,
                       bool with_target, ml_error *error)
{
    *match = (ml_match){.alloc = schema->alloc, .schema = schema, .data = data};
    if (with_target && !schema->target)
        return ml_fail(error, ML_INVALID, "this model has no target.");
    if (schema->channels && data->pixels &&
        (schema->height != data->height || schema->width != data->width ||
         schema->channels != data->channels))
        return ml_fail(error, ML_INVALID,
                       "the model learned from images of %zu × %zu × %zu, and these are "
                       "%zu × %zu × %zu (width, height, channels).",
                       schema->width, schema->height, schema->channels, data->width, data->height,
                       data->channels);
    match->links = ml_calloc(match->alloc, schema->input_count + 1, sizeof *match->links);
    if (!match->links)
        return ML_NO_MEMORY;
    match->link_count = schema->input_count + with_target;
    ml_levels names = {.alloc = match->alloc};
    ml_status status = find_columns(match, &names, error);
    ml_store_free(&names);
    ML_TRY(status);
    for (size_t i = 0; i < match->link_count; i++)
        ML_TRY(translate(match, &schema->inputs[i], &match->links[i], error));
    match->images = data->pixels && schema->input_count == ml_dataset_pixel_count(data);
    for (size_t i = 0; i < schema->input_count; i++)
        match->images &= match->links[i].column == i && schema->inputs[i].type == ML_COLUMN_PIXEL;
    return ML_OK;
}

void ml_match_free(ml_match *match)
{
    for (size_t i = 0; i < match->link_count; i++)
        ml_free(match->alloc, match->links[i].values);
    ml_free(match->alloc, match->links);
    *match = (ml_match){0};
}
