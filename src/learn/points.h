/* Encoded rows, and the distances between them. Images stay bytes, at an eighth of the memory. */
#ifndef ML_POINTS_H
#define ML_POINTS_H
#include "core/vectors.h"
#include "data/encoder.h"

/* Borrows one of its two arrays, each rows × width. */
typedef struct {
    size_t rows, width;
    const double *numbers;
    const uint8_t *pixels; /* a value is its byte / 255 */
} ml_points;

/* Whether the encoding of these rows is just their pixels. */
static inline bool ml_encodes_as_pixels(const ml_encoder *encoder, const ml_match *match)
{
    return match->images && encoder->width == match->schema->input_count;
}

static inline double ml_point_value(const ml_points *points, size_t row, size_t column)
{
    size_t place = row * points->width + column;
    return points->numbers ? points->numbers[place] : points->pixels[place] / 255.0;
}

/* A row's numbers. `scratch` holds `width`, and is used for pixels. */
const double *ml_point(const ml_points *points, size_t row, double *scratch);

/* As ml_squared_distance, exact, in units of one byte. */
double ml_squared_pixels(const uint8_t *a, const uint8_t *b, size_t width, double enough);

/* The same from pixels to a point in those units, in single precision. */
double ml_squared_to_floats(const uint8_t *pixels, const float *point, size_t width);

#endif
