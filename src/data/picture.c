#include "data/picture.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>
/* jpeglib.h needs stdio.h first. */
#include <jpeglib.h>
#include <png.h>
/* jerror.h needs jpeglib.h first. */
#include <jerror.h>

#include "data/exif.h"
#include "platform/library.h"

/* clang-format off */
#define PNG(X)                                                                                     \
    X(png_create_read_struct) X(png_create_info_struct) X(png_destroy_read_struct)                 \
    X(png_set_read_fn) X(png_read_info) X(png_get_IHDR)                                            \
    X(png_get_eXIf_1) X(png_set_alpha_mode) X(png_set_expand) X(png_set_scale_16)                  \
    X(png_set_gray_to_rgb) X(png_set_add_alpha) X(png_set_interlace_handling)                      \
    X(png_read_update_info) X(png_read_row)
#define JPEG(X)                                                                                    \
    X(jpeg_std_error) X(jpeg_CreateDecompress) X(jpeg_mem_src) X(jpeg_save_markers)                \
    X(jpeg_read_header) X(jpeg_start_decompress) X(jpeg_read_scanlines) X(jpeg_destroy_decompress)
/* clang-format on */

struct ml_png_library {
    PNG(ML_LIBRARY_FIELD)
};

struct ml_jpeg_library {
    JPEG(ML_LIBRARY_FIELD)
};

enum { RGB = 3, RGBA = 4, OPAQUE = 255 };

/* Gives the table of functions, or NULL and the status. */
static void *load(ml_alloc *alloc, const char *library, const char *const *names, size_t count,
                  ml_status *status, ml_error *error)
{
    void *table = ml_calloc(alloc, count, sizeof(void *));
    *status = table ? ml_library_load(library, names, count, table, error) : ML_NO_MEMORY;
    if (*status == ML_OK)
        return table;
    ml_free(alloc, table);
    return NULL;
}

/* Makes room for `channels` bytes a pixel, or for none. */
static ml_status set_size(ml_picture *picture, size_t width, size_t height, size_t channels,
                          ml_error *error)
{
    if ((uint64_t)width * height > ML_MOST_PICTURE_PIXELS)
        return ml_fail(error, ML_LIMIT, "it is %zu × %zu, and the limit is %d pixels.", width,
                       height, ML_MOST_PICTURE_PIXELS);
    picture->width = width;
    picture->height = height;
    ml_free(picture->alloc, picture->rgb);
    picture->rgb = channels ? ml_calloc(picture->alloc, width * height, channels) : NULL;
    return channels && !picture->rgb ? ML_NO_MEMORY : ML_OK;
}

static ml_status turn_upright(ml_picture *picture, ml_orientation turn)
{
    size_t width = picture->width, height = picture->height;
    if (turn.transpose) {
        picture->width = height;
        picture->height = width;
    }
    if (!picture->rgb || !(turn.mirror_across || turn.mirror_down || turn.transpose))
        return ML_OK;
    uint8_t *turned = ml_malloc(picture->alloc, width * height, RGB);
    if (!turned)
        return ML_NO_MEMORY;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            size_t u = turn.mirror_across ? width - 1 - x : x;
            size_t v = turn.mirror_down ? height - 1 - y : y;
            size_t place = turn.transpose ? u * height + v : v * width + u;
            memcpy(turned + place * RGB, picture->rgb + (y * width + x) * RGB, RGB);
        }
    }
    ml_free(picture->alloc, picture->rgb);
    picture->rgb = turned;
    return ML_OK;
}

/* libpng's simplified interface would be shorter, but it garbles interlaced files of 16 bits. */
typedef struct {
    const struct ml_png_library *library;
    png_structp decoder;
    png_infop info;
    const ml_buffer *file;
    size_t done;
    ml_error *error;
    jmp_buf escape;
} png_reading;

/* libpng's callbacks get only its decoder, and the functions that look into that are loaded late.
 */
static _Thread_local png_reading *current_png;

static void on_png_error(png_structp decoder, const char *message)
{
    (void)decoder;
    ml_fail(current_png->error, ML_INVALID, "it is a damaged PNG: %s.", message);
    longjmp(current_png->escape, 1);
}

static void on_png_warning(png_structp decoder, const char *message)
{
    (void)decoder, (void)message;
}

static void on_png_read(png_structp decoder, png_bytep out, size_t size)
{
    if (size > current_png->file->size - current_png->done)
        on_png_error(decoder, "it is cut short");
    memcpy(out, current_png->file->bytes + current_png->done, size);
    current_png->done += size;
}

/* Turns four bytes a pixel into three, in place. */
static void lay_on_white(ml_picture *picture)
{
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        unsigned alpha = picture->rgb[i * RGBA + RGB];
        for (size_t c = 0; c < RGB; c++) {
            unsigned mixed = picture->rgb[i * RGBA + c] * alpha + OPAQUE * (OPAQUE - alpha);
            picture->rgb[i * RGB + c] = (uint8_t)((mixed + OPAQUE / 2) / OPAQUE);
        }
    }
}

static void read_png_pixels(ml_picture *picture, const png_reading *reading)
{
    const struct ml_png_library *png = reading->library;
    png_structp decoder = reading->decoder;
    png->png_set_expand(decoder);
    png->png_set_scale_16(decoder);
    png->png_set_gray_to_rgb(decoder);
    png->png_set_add_alpha(decoder, OPAQUE, PNG_FILLER_AFTER);
    png->png_set_alpha_mode(decoder, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
    int passes = png->png_set_interlace_handling(decoder);
    png->png_read_update_info(decoder, reading->info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png->png_read_row(decoder, picture->rgb + y * picture->width * RGBA, NULL);
    lay_on_white(picture);
}

static ml_status run_png(ml_picture *picture, png_reading *reading, bool pixels)
{
    if (setjmp(reading->escape))
        return ML_INVALID;
    const struct ml_png_library *png = reading->library;
    reading->decoder =
        png->png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_png_error, on_png_warning);
    reading->info = png->png_create_info_struct(reading->decoder);
    if (!reading->info)
        return ML_NO_MEMORY;
    png->png_set_read_fn(reading->decoder, NULL, on_png_read);
    png->png_read_info(reading->decoder, reading->info);
    png_uint_32 width, height, exif_size = 0;
    png_bytep exif = NULL;
    int depth, type;
    png->png_get_IHDR(reading->decoder, reading->info, &width, &height, &depth, &type, NULL, NULL,
                      NULL);
    png->png_get_eXIf_1(reading->decoder, reading->info, &exif_size, &exif);
    picture->colour = type & PNG_COLOR_MASK_COLOR;
    ML_TRY(set_size(picture, width, height, pixels ? RGBA : 0, reading->error));
    if (pixels)
        read_png_pixels(picture, reading);
    return turn_upright(picture, ml_exif_orientation(exif, exif_size));
}

static ml_status decode_png(ml_picture *picture, const ml_buffer *file, bool pixels,
                            ml_error *error)
{
    static const char *const names[] = {PNG(ML_LIBRARY_NAME)};
    ml_status status = ML_OK;
    if (!picture->png)
        picture->png = load(picture->alloc, "png", names, ML_COUNT(names), &status, error);
    if (!picture->png)
        return status;
    png_reading reading = {.library = picture->png, .file = file, .error = error};
    current_png = &reading;
    status = run_png(picture, &reading, pixels);
    picture->png->png_destroy_read_struct(&reading.decoder, &reading.info, NULL);
    current_png = NULL;
    return status;
}

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} jpeg_trap;

static void on_jpeg_error(j_common_ptr decoder)
{
    longjmp(((jpeg_trap *)decoder->err)->escape, 1);
}

/* A file that is cut short draws just a warning, and would be filled up with grey. */
static void on_jpeg_message(j_common_ptr decoder, int level)
{
    int code = decoder->err->msg_code;
    if (level < 0 &&
        (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE))
        on_jpeg_error(decoder);
}

static ml_orientation jpeg_orientation(j_decompress_ptr decoder)
{
    static const char start[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
        if (marker->data_length >= sizeof start && memcmp(marker->data, start, sizeof start) == 0)
            return ml_exif_orientation(marker->data + sizeof start,
                                       marker->data_length - sizeof start);
    return (ml_orientation){0};
}

static ml_status run_jpeg(ml_picture *picture, j_decompress_ptr decoder, const ml_buffer *file,
                          bool pixels, ml_error *error)
{
    if (setjmp(((jpeg_trap *)decoder->err)->escape)) {
        char message[JMSG_LENGTH_MAX];
        decoder->err->format_message((j_common_ptr)decoder, message);
        return ml_fail(error, ML_INVALID, "it is a JPEG that cannot be read: %s.", message);
    }
    const struct ml_jpeg_library *jpeg = picture->jpeg;
    jpeg->jpeg_CreateDecompress(decoder, JPEG_LIB_VERSION, sizeof *decoder);
    jpeg->jpeg_mem_src(decoder, file->bytes, file->size);
    jpeg->jpeg_save_markers(decoder, JPEG_APP0 + 1, UINT16_MAX);
    jpeg->jpeg_read_header(decoder, TRUE);
    picture->colour = decoder->num_components > 1;
    ML_TRY(set_size(picture, decoder->image_width, decoder->image_height, pixels ? RGB : 0, error));
    ml_orientation orientation = jpeg_orientation(decoder);
    if (!pixels)
        return turn_upright(picture, orientation);
    decoder->out_color_space = JCS_RGB;
    jpeg->jpeg_start_decompress(decoder);
    while (decoder->output_scanline < picture->height) {
        JSAMPROW row = picture->rgb + decoder->output_scanline * picture->width * RGB;
        jpeg->jpeg_read_scanlines(decoder, &row, 1);
    }
    return turn_upright(picture, orientation);
}

static ml_status decode_jpeg(ml_picture *picture, const ml_buffer *file, bool pixels,
                             ml_error *error)
{
    static const char *const names[] = {JPEG(ML_LIBRARY_NAME)};
    ml_status status = ML_OK;
    if (!picture->jpeg)
        picture->jpeg = load(picture->alloc, "jpeg", names, ML_COUNT(names), &status, error);
    if (!picture->jpeg)
        return status;
    jpeg_trap trap;
    struct jpeg_decompress_struct decoder = {.err = picture->jpeg->jpeg_std_error(&trap.manager)};
    trap.manager.error_exit = on_jpeg_error;
    trap.manager.emit_message = on_jpeg_message;
    status = run_jpeg(picture, &decoder, file, pixels, error);
    picture->jpeg->jpeg_destroy_decompress(&decoder);
    return status;
}

ml_status ml_picture_decode(ml_picture *picture, const ml_buffer *file, bool pixels,
                            ml_error *error)
{
    if (file->size >= 4 && memcmp(file->bytes, "\x89PNG", 4) == 0)
        return decode_png(picture, file, pixels, error);
    if (file->size >= 2 && memcmp(file->bytes, "\xFF\xD8", 2) == 0)
        return decode_jpeg(picture, file, pixels, error);
    return ml_fail(error, ML_INVALID, "it is neither PNG nor JPEG.");
}

/* With `old` pixels stretched over `new`, both are measured in units of 1 / (old * new). */
static uint64_t overlap(uint64_t old_place, uint64_t old, uint64_t new_place, uint64_t new)
{
    return ML_MIN((old_place + 1) * new, (new_place + 1) * old) -
           ML_MAX(old_place * new, new_place * old);
}

void ml_picture_resample(const ml_picture *picture, size_t width, size_t height, bool colour,
                         uint8_t *out)
{
    static const uint64_t luma[RGB] = {299, 587, 114}; /* thousandths, of ITU-R BT.601 */
    uint64_t across = picture->width, down = picture->height, area = ML_MAX(across * down, 1);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint64_t sums[RGB] = {0}, grey = 0;
            for (uint64_t v = y * down / height; v * height < (y + 1) * down; v++) {
                uint64_t tall = overlap(v, down, y, height);
                for (uint64_t u = x * across / width; u * width < (x + 1) * across; u++) {
                    uint64_t weight = tall * overlap(u, across, x, width);
                    for (size_t c = 0; c < RGB; c++)
                        sums[c] += weight * picture->rgb[(v * across + u) * RGB + c];
                }
            }
            for (size_t c = 0; c < RGB; c++) {
                grey += luma[c] * sums[c];
                if (colour)
                    *out++ = (uint8_t)((sums[c] + area / 2) / area);
            }
            if (!colour)
                *out++ = (uint8_t)((grey + 500 * area) / (1000 * area));
        }
    }
}

void ml_picture_free(ml_picture *picture)
{
    ml_free(picture->alloc, picture->rgb);
    ml_free(picture->alloc, picture->png);
    ml_free(picture->alloc, picture->jpeg);
    *picture = (ml_picture){.alloc = picture->alloc};
}
