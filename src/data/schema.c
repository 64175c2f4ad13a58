#include "data/schema.h"

#include <stdlib.h>
#include <string.h>

#include "data/number.h"
#include "data/summary.h"

static ml_status learn_classes(ml_alloc *alloc, const double *classes, size_t count,
                               ml_column *target)
{
    target->type = ML_COLUMN_CATEGORY;
    target->level_kind = ML_LEVELS_NUMBER;
    target->levels = ml_calloc(alloc, count, sizeof *target->levels);
    if (!target->levels)
        return ML_NO_MEMORY;
    target->level_count = count;
    for (size_t i = 0; i < count; i++) {
        char text[ML_NUMBER_SIZE];
        ML_TRY(ml_text_copy(alloc, text, ml_number_format(classes[i], text), &target->levels[i]));
    }
    return ML_OK;
}

static ml_status learn_target(ml_schema *schema, const ml_dataset *data, ml_task_kind task,
                              ml_error *error)
{
    const ml_column *from = &data->columns[data->target];
    schema->target = &schema->inputs[schema->input_count];
    if (task == ML_TASK_REGRESS && from->type == ML_COLUMN_CATEGORY)
        return ml_fail(error, ML_INVALID, "the target \"%s\" holds categories, not numbers.",
                       from->name);
    ML_TRY(ml_column_copy_heading(schema->alloc, from, schema->target));
    if (from->type == ML_COLUMN_CATEGORY)
        return ML_OK;
    schema->target->type = ML_COLUMN_NUMBER;
    if (task == ML_TASK_REGRESS)
        return ML_OK;
    double *classes;
    size_t count;
    ML_TRY(ml_distinct_values(data, data->target, &classes, &count));
    ml_status status = learn_classes(schema->alloc, classes, count, schema->target);
    ml_free(data->alloc, classes);
    return status;
}

ml_status ml_schema_learn(ml_schema *schema, const ml_dataset *data, ml_task_kind task,
                          ml_error *error)
{
    schema->inputs = ml_calloc(schema->alloc, data->column_count + 1, sizeof *schema->inputs);
    if (!schema->inputs)
        return ML_NO_MEMORY;
    size_t pixels = 0;
    for (size_t c = 0; c < data->column_count; c++) {
        if (c == data->target && task != ML_TASK_ALL_COLUMNS)
            continue;
        pixels += data->columns[c].type == ML_COLUMN_PIXEL;
        ML_TRY(ml_column_copy_heading(schema->alloc, &data->columns[c],
                                      &schema->inputs[schema->input_count++]));
    }
    if (pixels == schema->input_count && pixels == ml_dataset_pixel_count(data)) {
        schema->height = data->height;
        schema->width = data->width;
        schema->channels = data->channels;
    }
    bool supervised = task == ML_TASK_CLASSIFY || task == ML_TASK_REGRESS;
    return supervised ? learn_target(schema, data, task, error) : ML_OK;
}

void ml_schema_free(ml_schema *schema)
{
    for (size_t i = 0; i < schema->input_count + (schema->target != NULL); i++)
        ml_column_free(schema->alloc, &schema->inputs[i]);
    ml_free(schema->alloc, schema->inputs);
    *schema = (ml_schema){.alloc = schema->alloc};
}
