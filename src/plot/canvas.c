#include "plot/canvas.h"

#include <cairo-pdf.h>
#include <cairo.h>
#include <math.h>

#include "platform/library.h"

/* clang-format off */
#define CAIRO(X)                                                                                   \
    X(cairo_arc) X(cairo_close_path) X(cairo_create) X(cairo_curve_to) X(cairo_destroy)            \
    X(cairo_fill) X(cairo_fill_preserve) X(cairo_font_options_create)                              \
    X(cairo_font_options_destroy) X(cairo_font_options_set_antialias)                              \
    X(cairo_font_options_set_hint_metrics) X(cairo_font_options_set_hint_style)                    \
    X(cairo_get_source) X(cairo_image_surface_create) X(cairo_image_surface_get_data)              \
    X(cairo_image_surface_get_stride) X(cairo_line_to) X(cairo_move_to) X(cairo_new_path)          \
    X(cairo_paint) X(cairo_pattern_set_extend) X(cairo_pattern_set_filter)                         \
    X(cairo_pdf_surface_create_for_stream) X(cairo_pdf_surface_set_metadata) X(cairo_rectangle)    \
    X(cairo_restore) X(cairo_rotate) X(cairo_save) X(cairo_scale) X(cairo_select_font_face)        \
    X(cairo_set_dash) X(cairo_set_font_options) X(cairo_set_font_size) X(cairo_set_line_join)      \
    X(cairo_set_line_width) X(cairo_set_source_rgba) X(cairo_set_source_surface)                   \
    X(cairo_show_text) X(cairo_status) X(cairo_status_to_string) X(cairo_stroke_preserve)          \
    X(cairo_surface_destroy) X(cairo_surface_finish) X(cairo_surface_mark_dirty)                   \
    X(cairo_surface_status) X(cairo_surface_write_to_png_stream) X(cairo_text_extents)             \
    X(cairo_translate)
/* clang-format on */

struct ml_canvas {
    CAIRO(ML_LIBRARY_FIELD)
    ml_canvas_format format;
    cairo_surface_t *surface;
    cairo_t *pen;
    ml_buffer file;
};

#define DRAW(function, ...) canvas->cairo_##function(canvas->pen, ##__VA_ARGS__)

static cairo_status_t append(void *file, const unsigned char *bytes, unsigned size)
{
    return ml_buffer_add(file, bytes, size) == ML_OK ? CAIRO_STATUS_SUCCESS
                                                     : CAIRO_STATUS_NO_MEMORY;
}

static void set_colour(ml_canvas *canvas, int32_t colour, double opacity)
{
    DRAW(set_source_rgba, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
         (colour & 255) / 255.0, opacity);
}

/* Without hinting, text is as wide at every scale as it was measured. */
static void set_up_text(ml_canvas *canvas)
{
    cairo_font_options_t *options = canvas->cairo_font_options_create();
    canvas->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    canvas->cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    canvas->cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    DRAW(set_font_options, options);
    canvas->cairo_font_options_destroy(options);
}

ml_status ml_canvas_new(ml_alloc *alloc, ml_canvas_format format, double width, double height,
                        double scale, ml_canvas **out, ml_error *error)
{
    static const char *const names[] = {CAIRO(ML_LIBRARY_NAME)};
    ml_canvas *canvas = *out = ml_calloc(alloc, 1, sizeof *canvas);
    if (!canvas)
        return ML_NO_MEMORY;
    canvas->file.alloc = alloc;
    canvas->format = format;
    ML_TRY(ml_library_load("cairo", names, ML_COUNT(names), canvas, error));
    if (format == ML_CANVAS_PDF) {
        canvas->surface =
            canvas->cairo_pdf_surface_create_for_stream(append, &canvas->file, width, height);
        /* A fixed date, so that the same picture is the same file. */
        canvas->cairo_pdf_surface_set_metadata(canvas->surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                               "2000-01-01T00:00:00Z");
    } else {
        canvas->surface = canvas->cairo_image_surface_create(
            CAIRO_FORMAT_RGB24, (int)ceil(width * scale), (int)ceil(height * scale));
    }
    canvas->pen = canvas->cairo_create(canvas->surface);
    if (format == ML_CANVAS_PNG)
        DRAW(scale, scale, scale);
    set_colour(canvas, 0xFFFFFF, 1);
    DRAW(paint);
    DRAW(set_line_join, CAIRO_LINE_JOIN_ROUND);
    set_up_text(canvas);
    return ML_OK;
}

static void paint_path(ml_canvas *canvas, const ml_paint *paint)
{
    static const double dashes[] = {6, 4};
    if (paint->fill >= 0) {
        set_colour(canvas, paint->fill, paint->opacity);
        DRAW(fill_preserve);
    }
    if (paint->stroke >= 0) {
        set_colour(canvas, paint->stroke, paint->opacity);
        DRAW(set_line_width, paint->width);
        DRAW(set_dash, dashes, paint->dashed ? ML_COUNT(dashes) : 0, 0);
        DRAW(stroke_preserve);
    }
    DRAW(new_path);
}

void ml_canvas_path(ml_canvas *canvas, const double *points, size_t count, bool curved, bool closed,
                    const ml_paint *paint)
{
    for (size_t i = 0; i < count; i++) {
        const double *at = points + 2 * i;
        if (i == 0 || !curved)
            DRAW(line_to, at[0], at[1]);
        else if (i % 3 == 0)
            DRAW(curve_to, at[-4], at[-3], at[-2], at[-1], at[0], at[1]);
    }
    if (closed)
        DRAW(close_path);
    paint_path(canvas, paint);
}

void ml_canvas_dot(ml_canvas *canvas, double x, double y, double radius, const ml_paint *paint)
{
    DRAW(arc, x, y, radius, 0, 2 * M_PI);
    paint_path(canvas, paint);
}

double ml_canvas_measure(ml_canvas *canvas, const char *text, ml_font font)
{
    cairo_text_extents_t extents;
    DRAW(select_font_face, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
         font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    DRAW(set_font_size, font.size);
    DRAW(text_extents, text, &extents);
    return extents.x_advance;
}

void ml_canvas_text(ml_canvas *canvas, double x, double y, const char *text, ml_font font,
                    double anchor, bool turned, const ml_paint *paint)
{
    DRAW(save);
    DRAW(translate, x, y);
    DRAW(rotate, turned ? -M_PI / 2 : 0);
    DRAW(move_to, -anchor * ml_canvas_measure(canvas, text, font), 0);
    set_colour(canvas, paint->fill, paint->opacity);
    DRAW(show_text, text);
    DRAW(new_path);
    DRAW(restore);
}

void ml_canvas_image(ml_canvas *canvas, const double box[4], const uint8_t *pixels, int columns,
                     int rows)
{
    cairo_surface_t *image = canvas->cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns, rows);
    uint8_t *data = canvas->cairo_image_surface_get_data(image);
    for (int y = 0; data && y < rows; y++) {
        uint32_t *row = (uint32_t *)(data + y * canvas->cairo_image_surface_get_stride(image));
        for (int x = 0; x < columns; x++, pixels += 3)
            row[x] = (uint32_t)pixels[0] << 16 | (uint32_t)pixels[1] << 8 | pixels[2];
    }
    canvas->cairo_surface_mark_dirty(image);
    DRAW(save);
    DRAW(translate, box[0], box[1]);
    DRAW(scale, box[2] / columns, box[3] / rows);
    DRAW(set_source_surface, image, 0, 0);
    canvas->cairo_pattern_set_filter(DRAW(get_source), CAIRO_FILTER_NEAREST);
    canvas->cairo_pattern_set_extend(DRAW(get_source), CAIRO_EXTEND_PAD);
    DRAW(rectangle, 0, 0, columns, rows);
    DRAW(fill);
    DRAW(restore);
    canvas->cairo_surface_destroy(image);
}

ml_status ml_canvas_finish(ml_canvas *canvas, const ml_buffer **out, ml_error *error)
{
    cairo_status_t status = DRAW(status);
    if (!status && canvas->format == ML_CANVAS_PNG)
        status = canvas->cairo_surface_write_to_png_stream(canvas->surface, append, &canvas->file);
    canvas->cairo_surface_finish(canvas->surface);
    status = status ? status : canvas->cairo_surface_status(canvas->surface);
    *out = &canvas->file;
    if (status)
        return ml_fail(error, ML_INVALID, "cannot draw: %s",
                       canvas->cairo_status_to_string(status));
    return ML_OK;
}

void ml_canvas_free(ml_canvas *canvas)
{
    if (!canvas)
        return;
    if (canvas->pen) {
        DRAW(destroy);
        canvas->cairo_surface_destroy(canvas->surface);
    }
    ml_alloc *alloc = canvas->file.alloc;
    ml_buffer_free(&canvas->file);
    ml_free(alloc, canvas);
}
