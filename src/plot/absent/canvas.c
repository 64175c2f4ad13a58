/* Stands in for canvas.c in a build without cairo. */
#include "plot/canvas.h"

#include "platform/absent.h"

ml_status ml_canvas_new(ml_alloc *alloc, ml_canvas_format format, double width, double height,
                        double scale, ml_canvas **out, ml_error *error)
{
    return ml_library_absent("cairo", error);
}

void ml_canvas_path(ml_canvas *canvas, const double *points, size_t count, bool curved, bool closed,
                    const ml_paint *paint)
{
    ML_NEVER_CALLED();
}

void ml_canvas_dot(ml_canvas *canvas, double x, double y, double radius, const ml_paint *paint)
{
    ML_NEVER_CALLED();
}

double ml_canvas_measure(ml_canvas *canvas, const char *text, ml_font font)
{
    ML_NEVER_CALLED();
}

void ml_canvas_text(ml_canvas *canvas, double x, double y, const char *text, ml_font font,
                    double anchor, bool turned, const ml_paint *paint)
{
    ML_NEVER_CALLED();
}

void ml_canvas_image(ml_canvas *canvas, const double box[4], const uint8_t *pixels, int columns,
                     int rows)
{
    ML_NEVER_CALLED();
}

ml_status ml_canvas_finish(ml_canvas *canvas, const ml_buffer **out, ml_error *error)
{
    ML_NEVER_CALLED();
}

void ml_canvas_free(ml_canvas *canvas)
{
}
