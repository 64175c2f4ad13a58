#include "data/idx.h"

#include <string.h>

#include "data/levels.h"
#include "data/number.h"

enum { UNSIGNED_BYTES = 0x08, WORD = 4, MOST_DIMENSIONS = 4, BYTE_VALUES = 256 };

typedef struct {
    size_t dimensions, sizes[MOST_DIMENSIONS];
    const uint8_t *values;
} idx_array;

/* Two zero bytes, the type, the number of dimensions, a big-endian size for each, the values. */
static ml_status parse(const ml_buffer *file, const char *role, idx_array *array, ml_error *error)
{
    const uint8_t *at = file->bytes;
    *array = (idx_array){.sizes = {1, 1, 1, 1}, .values = at};
    if (file->size < WORD || at[0] || at[1] || at[3] == 0 || at[3] > MOST_DIMENSIONS)
        return ml_fail(error, ML_INVALID, "the %s file is not in the IDX format.", role);
    if (at[2] != UNSIGNED_BYTES)
        return ml_fail(error, ML_INVALID,
                       "the %s file holds IDX type %#x, and only bytes are read.", role, at[2]);
    array->dimensions = at[3];
    size_t header = WORD * (1 + array->dimensions);
    double count = 1;
    for (size_t i = 0; i < array->dimensions && header <= file->size; i++) {
        at += WORD;
        array->sizes[i] = (size_t)at[0] << 24 | (size_t)at[1] << 16 | (size_t)at[2] << 8 | at[3];
        count *= (double)array->sizes[i];
    }
    if ((double)header + count != (double)file->size)
        return ml_fail(error, ML_INVALID,
                       "the %s file is damaged: it has %zu bytes, and its header calls for %.0f.",
                       role, file->size, (double)header + count);
    array->values = file->bytes + header;
    return ML_OK;
}

static ml_status fill_labels(const uint8_t *labels, ml_dataset *out, ml_levels *levels)
{
    bool used[BYTE_VALUES] = {0};
    int32_t codes[BYTE_VALUES] = {0};
    for (size_t row = 0; row < out->rows; row++)
        used[labels[row]] = true;
    for (int label = 0; label < BYTE_VALUES; label++) {
        char text[ML_NUMBER_SIZE];
        if (used[label])
            ML_TRY(ml_levels_add(levels, text, ml_number_format(label, text), &codes[label]));
    }
    ml_column *column = &out->columns[out->target];
    column->level_kind = ML_LEVELS_NUMBER;
    for (size_t row = 0; row < out->rows; row++)
        column->codes[row] = codes[labels[row]];
    return ml_levels_give(levels, column);
}

ml_status ml_idx_parse(const ml_buffer *images, const ml_buffer *labels, ml_dataset *out,
                       ml_error *error)
{
    idx_array pixels, classes;
    ML_TRY(parse(images, "images", &pixels, error));
    ML_TRY(parse(labels, "labels", &classes, error));
    if (pixels.dimensions < 3 || classes.dimensions != 1)
        return ml_fail(error, ML_INVALID,
                       "images have 3 or 4 dimensions and labels 1, but these have %zu and %zu. "
                       "The images come first.",
                       pixels.dimensions, classes.dimensions);
    size_t rows = pixels.sizes[0];
    if (rows != classes.sizes[0])
        return ml_fail(error, ML_INVALID, "there are %zu images and %zu labels.", rows,
                       classes.sizes[0]);
    ML_TRY(ml_dataset_begin_images(out, rows, pixels.sizes[1], pixels.sizes[2], pixels.sizes[3],
                                   error));
    memcpy(out->pixels, pixels.values, rows * ml_dataset_pixel_count(out));
    ml_levels levels = {.alloc = out->alloc};
    ml_status status = fill_labels(classes.values, out, &levels);
    ml_store_free(&levels);
    return status;
}
