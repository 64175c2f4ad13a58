/* What a model remembers of its training columns, and how another dataset is read through that.
 *
 * Engines see a row as `values`: one double for each input. It is a number, a pixel from 0 to 1,
 * or the code of one of the schema's own levels. NaN is missing, and ML_UNSEEN a level that the
 * schema lacks. The target is read in the same way, and its code is the class. */
#ifndef ML_SCHEMA_H
#define ML_SCHEMA_H
#include "data/dataset.h"

enum { ML_UNSEEN = -1 };

typedef enum {
    ML_TASK_CLASSIFY,      /* numbers become classes, in ascending order */
    ML_TASK_REGRESS,       /* the target must hold numbers */
    ML_TASK_IGNORE_TARGET, /* no target; the other columns are the inputs */
    ML_TASK_ALL_COLUMNS,   /* no target; every column is an input */
} ml_task_kind;

/* Start from {.alloc = alloc}. Columns have names, types and levels, and no cells. */
typedef struct {
    ml_alloc *alloc;
    ml_column *inputs; /* in the dataset's order */
    size_t input_count;
    ml_column *target;              /* inputs + input_count, or NULL. Its levels are the classes. */
    size_t height, width, channels; /* when the inputs are just the pixels of images; else 0 */
} ml_schema;

ml_status ml_schema_learn(ml_schema *schema, const ml_dataset *data, ml_task_kind task,
                          ml_error *error);

/* 0 unless it classifies. */
static inline size_t ml_schema_classes(const ml_schema *schema)
{
    return schema->target ? schema->target->level_count : 0;
}

void ml_schema_free(ml_schema *schema);

typedef struct {
    size_t column;   /* of the dataset */
    double *values;  /* for each of that column's levels, or rows; NULL when nothing differs */
    bool has_unseen; /* whether any of `values` is ML_UNSEEN */
} ml_link;

/* A dataset's columns matched by name with a schema's. Start from zeroes. Both must outlive it.
 * For the dataset that the schema was learned from, every input's `values` is NULL, so
 * data->columns[links[input].column] can be read directly. */
typedef struct {
    ml_alloc *alloc;
    const ml_schema *schema;
    const ml_dataset *data;
    ml_link *links; /* one for each input, then the target's */
    size_t link_count;
    bool images;         /* the inputs are just the dataset's pixels, in order */
    const char *lacking; /* after a failure: the name that the dataset lacks, if that was why */
} ml_match;

/* ML_INVALID when a column is lacking, or holds words where the schema has numbers. */
ml_status ml_match_new(ml_match *match, const ml_schema *schema, const ml_dataset *data,
                       bool with_target, ml_error *error);

static inline double ml_match_value(const ml_match *match, size_t row, size_t input)
{
    const ml_link *link = &match->links[input];
    if (!link->values)
        return ml_dataset_value(match->data, row, link->column);
    const ml_column *column = &match->data->columns[link->column];
    if (column->type != ML_COLUMN_CATEGORY)
        return link->values[row];
    return column->codes[row] == ML_MISSING_CODE ? NAN : link->values[column->codes[row]];
}

/* Needs `with_target`. */
static inline double ml_match_target(const ml_match *match, size_t row)
{
    return ml_match_value(match, row, match->schema->input_count);
}

static inline void ml_match_row(const ml_match *match, size_t row, double *values)
{
    for (size_t input = 0; input < match->schema->input_count; input++)
        values[input] = ml_match_value(match, row, input);
}

void ml_match_free(ml_match *match);

#endif
