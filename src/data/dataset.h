/* A table stored by columns, or a set of images. It never changes once it is built. */
#ifndef ML_DATASET_H
#define ML_DATASET_H
#include "core/core.h"

enum { ML_MISSING_CODE = -1 };

typedef enum {
    ML_COLUMN_NUMBER,   /* `numbers`; NaN is missing */
    ML_COLUMN_CATEGORY, /* `codes` into `levels`; ML_MISSING_CODE is missing */
    ML_COLUMN_PIXEL,    /* a byte of each image; its value is the byte / 255 */
} ml_column_type;

typedef struct {
    char *name;
    ml_column_type type;
    double *numbers;
    int32_t *codes;
    char **levels; /* in the order first seen, or as an ARFF header declares them */
    size_t level_count;
} ml_column;

typedef struct {
    ml_alloc *alloc;
    size_t rows; /* fits a uint32_t */
    size_t column_count;
    ml_column *columns;
    size_t target; /* the index of a column */
    /* Images only. The first height * width * channels columns are the pixels, and the next is the
     * label. Row r's pixel c is pixels[r * height * width * channels + c]; channels vary fastest.
     */
    uint8_t *pixels;
    size_t height, width, channels;
} ml_dataset;

#endif
