/* A table stored by columns, or a set of images. It never changes once it is built. */
#ifndef ML_DATASET_H
#define ML_DATASET_H
#include <math.h>

#include "core/core.h"

enum { ML_MISSING_CODE = -1, ML_MOST_COLUMNS = 1 << 20, ML_MOST_ROWS = INT32_MAX };

#define ML_NO_ROW UINT32_MAX

typedef enum {
    ML_COLUMN_NUMBER,   /* `numbers`; NaN is missing */
    ML_COLUMN_CATEGORY, /* `codes` into `levels`; ML_MISSING_CODE is missing */
    ML_COLUMN_PIXEL,    /* a byte of each image; its value is the byte / 255 */
} ml_column_type;

/* What a script sees for a level, which is always kept as text. */
typedef enum { ML_LEVELS_TEXT, ML_LEVELS_BOOLEAN, ML_LEVELS_NUMBER } ml_level_kind;

typedef struct {
    char *name;
    ml_column_type type;
    double *numbers;
    int32_t *codes;
    char **levels;      /* in the order first seen, or as an ARFF header declares them */
    size_t level_count; /* a subset keeps every level, also those that none of its rows has */
    ml_level_kind level_kind;
    bool labels_rows; /* its file had it as the names of the rows, so it is no input */
    bool ordered;     /* its levels were declared, and sort in that order */
    bool two_digits;  /* its file had numbers such as 07, and they are written so again */
    /* How many columns share the name and the cells, and how many of those sets share the levels.
     * Each is NULL until there is a second. */
    size_t *owners, *level_owners;
} ml_column;

typedef struct {
    ml_alloc *alloc;
    size_t rows; /* fits a uint32_t */
    size_t column_count;
    ml_column *columns;
    size_t target;     /* the index of a column */
    bool target_named; /* somebody chose it; it is not just the last column */
    /* Images only. The first height * width * channels columns are the pixels, and the next is the
     * label. Row r's pixel c is pixels[r * height * width * channels + c]; channels vary fastest.
     */
    uint8_t *pixels;
    size_t height, width, channels;
    ml_column files; /* the file that each row came from, when this has a name; never an input */
} ml_dataset;

static inline size_t ml_dataset_pixel_count(const ml_dataset *data)
{
    return data->height * data->width * data->channels;
}

/* A number, a pixel from 0 to 1, or a category's code. NaN is missing. */
static inline double ml_dataset_value(const ml_dataset *data, size_t row, size_t column)
{
    const ml_column *from = &data->columns[column];
    if (from->type == ML_COLUMN_NUMBER)
        return from->numbers[row];
    if (from->type == ML_COLUMN_PIXEL)
        return data->pixels[row * ml_dataset_pixel_count(data) + column] / 255.0;
    return from->codes[row] == ML_MISSING_CODE ? NAN : (double)from->codes[row];
}

/* The index of the column of that name, or else `column_count`. */
size_t ml_dataset_find(const ml_dataset *data, const char *name);

/* Whatever fills a dataset starts from {.alloc = alloc}. The caller frees it, after a failure too.
 */

/* Makes `count` columns with no names and no cells. The last is the target. */
ml_status ml_dataset_begin(ml_dataset *data, size_t count);

/* Makes the pixel columns and an empty label column, and black images to fill. */
ml_status ml_dataset_begin_images(ml_dataset *data, size_t rows, size_t height, size_t width,
                                  size_t channels, ml_error *error);

/* A copy of the given rows, in that order, or of the first ones when `rows` is NULL. A row may
 * stand twice. ML_NO_ROW gives a row of missing values, which images cannot have. */
ml_status ml_dataset_subset(const ml_dataset *data, const uint32_t *rows, size_t count,
                            ml_dataset *out);

typedef struct {
    const ml_dataset *data;
    size_t column;
    const char *name; /* a new name, or NULL */
} ml_column_source;

/* Columns of datasets that have the same number of rows. Pixels stay images when all of them come
 * first and in order, and else become numbers. Other columns are shared, and not copied. */
ml_status ml_dataset_gather(const ml_column_source *sources, size_t count, ml_dataset *out);

/* Leaves it empty and usable. */
void ml_dataset_free(ml_dataset *data);

/* A copy that ends with a zero byte. */
ml_status ml_text_copy(ml_alloc *alloc, const char *text, size_t length, char **out);

/* Gives a zeroed column the name, type and levels of another, and no cells. */
ml_status ml_column_copy_heading(ml_alloc *alloc, const ml_column *from, ml_column *to);

/* Gives a zeroed column the heading of another, and its cells as ml_dataset_subset takes them. */
ml_status ml_column_subset(ml_alloc *alloc, const ml_column *from, const uint32_t *rows,
                           size_t count, ml_column *to);

/* Makes `rows` cells, which are not set, for a column of numbers or categories. */
ml_status ml_column_make_cells(ml_alloc *alloc, ml_column *column, size_t rows);

static inline void ml_column_set_missing(ml_column *column, size_t row)
{
    if (column->type == ML_COLUMN_NUMBER)
        column->numbers[row] = NAN;
    else
        column->codes[row] = ML_MISSING_CODE;
}

void ml_column_free(ml_alloc *alloc, ml_column *column);

#endif
