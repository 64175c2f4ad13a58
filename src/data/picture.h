/* PNG and JPEG, through libpng and libjpeg, which are loaded on first use. */
#ifndef ML_PICTURE_H
#define ML_PICTURE_H
#include "core/core.h"

enum { ML_MOST_PICTURE_PIXELS = 100000000 };

/* Start from {.alloc = alloc}, and end with ml_picture_free. It can be used for many files. */
typedef struct {
    ml_alloc *alloc;
    size_t width, height;
    bool colour;
    uint8_t *rgb; /* three bytes a pixel, row by row; what is transparent is white */
    struct ml_png_library *png;
    struct ml_jpeg_library *jpeg;
} ml_picture;

/* Tells the format by its first bytes, and turns the picture as its orientation tag says.
 * Without `pixels` it reads just the size and `colour`. */
ml_status ml_picture_decode(ml_picture *picture, const ml_buffer *file, bool pixels,
                            ml_error *error);

/* Stretches it to fill `out`. Each new pixel is the mean of the area that it covers. */
void ml_picture_resample(const ml_picture *picture, size_t width, size_t height, bool colour,
                         uint8_t *out);

void ml_picture_free(ml_picture *picture);

#endif
