/* Drawing through cairo, which is loaded on first use. Units are points, from the top left. */
#ifndef ML_CANVAS_H
#define ML_CANVAS_H
#include "core/core.h"

typedef struct ml_canvas ml_canvas;
typedef enum { ML_CANVAS_PNG, ML_CANVAS_PDF } ml_canvas_format;

/* Colours are 0xRRGGBB, or negative for none. */
typedef struct {
    int32_t fill, stroke;
    double opacity, width;
    bool dashed;
} ml_paint;

typedef struct {
    double size;
    bool bold;
} ml_font;

/* A white page. A PNG has `scale` pixels to a point. */
ml_status ml_canvas_new(ml_alloc *alloc, ml_canvas_format format, double width, double height,
                        double scale, ml_canvas **out, ml_error *error);

/* `points` holds x and y in turn. A curved path has three points for each step after the first. */
void ml_canvas_path(ml_canvas *canvas, const double *points, size_t count, bool curved, bool closed,
                    const ml_paint *paint);
void ml_canvas_dot(ml_canvas *canvas, double x, double y, double radius, const ml_paint *paint);

/* `text` is UTF-8. */
double ml_canvas_measure(ml_canvas *canvas, const char *text, ml_font font);
/* (x, y) is on the baseline, `anchor` of the way along the text. Turned text reads upwards. */
void ml_canvas_text(ml_canvas *canvas, double x, double y, const char *text, ml_font font,
                    double anchor, bool turned, const ml_paint *paint);

/* Stretches rows of RGB bytes over the box {x, y, width, height}, with sharp pixels. */
void ml_canvas_image(ml_canvas *canvas, const double box[4], const uint8_t *pixels, int columns,
                     int rows);

/* Ends the drawing, and lends the file's bytes. */
ml_status ml_canvas_finish(ml_canvas *canvas, const ml_buffer **out, ml_error *error);

/* Accepts NULL. */
void ml_canvas_free(ml_canvas *canvas);

#endif
