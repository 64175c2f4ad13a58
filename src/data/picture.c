#include "data/picture.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>
/* jpeglib.h needs stdio.h first. */
#include <jpeglib.h>
#include <png.h>
/* jerror.h needs jpeglib.h first. */
#include <jerror.h>

#include "platform/library.h"

#define PNG(X) X(png_image_begin_read_from_memory) X(png_image_finish_read) X(png_image_free)
#define JPEG(X)                                                                                    \
    X(jpeg_std_error)                                                                              \
    X(jpeg_CreateDecompress)                                                                       \
    X(jpeg_mem_src)                                                                                \
    X(jpeg_read_header) X(jpeg_start_decompress) X(jpeg_read_scanlines) X(jpeg_destroy_decompress)

struct ml_png_library {
    PNG(ML_LIBRARY_FIELD)
};

struct ml_jpeg_library {
    JPEG(ML_LIBRARY_FIELD)
};

enum { RGB = 3 };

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

static ml_status set_size(ml_picture *picture, size_t width, size_t height, bool pixels,
                          ml_error *error)
{
    if ((uint64_t)width * height > ML_MOST_PICTURE_PIXELS)
        return ml_fail(error, ML_LIMIT, "it is %zu × %zu, and the limit is %d pixels.", width,
                       height, ML_MOST_PICTURE_PIXELS);
    picture->width = width;
    picture->height = height;
    ml_free(picture->alloc, picture->rgb);
    picture->rgb = pixels ? ml_malloc(picture->alloc, width * height, RGB) : NULL;
    return pixels && !picture->rgb ? ML_NO_MEMORY : ML_OK;
}

static ml_status decode_png(ml_picture *picture, const ml_buffer *file, bool pixels,
                            ml_error *error)
{
    static const char *const names[] = {PNG(ML_LIBRARY_NAME)};
    static const png_color white = {255, 255, 255};
    ml_status status = ML_OK;
    if (!picture->png)
        picture->png = load(picture->alloc, "png", names, ML_COUNT(names), &status, error);
    if (!picture->png)
        return status;
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool read = picture->png->png_image_begin_read_from_memory(&image, file->bytes, file->size);
    if (read) {
        picture->colour = image.format & PNG_FORMAT_FLAG_COLOR;
        status = set_size(picture, image.width, image.height, pixels, error);
    }
    image.format = PNG_FORMAT_RGB;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* or 16 bits would be taken as linear light */
    if (read && pixels && status == ML_OK)
        read = picture->png->png_image_finish_read(&image, &white, picture->rgb, 0, NULL);
    picture->png->png_image_free(&image);
    return read ? status : ml_fail(error, ML_INVALID, "it is a damaged PNG: %s.", image.message);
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
    jpeg->jpeg_read_header(decoder, TRUE);
    picture->colour = decoder->num_components > 1;
    ML_TRY(set_size(picture, decoder->image_width, decoder->image_height, pixels, error));
    if (!pixels)
        return ML_OK;
    decoder->out_color_space = JCS_RGB;
    jpeg->jpeg_start_decompress(decoder);
    while (decoder->output_scanline < picture->height) {
        JSAMPROW row = picture->rgb + decoder->output_scanline * picture->width * RGB;
        jpeg->jpeg_read_scanlines(decoder, &row, 1);
    }
    return ML_OK;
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
static size_t overlap(size_t old_place, size_t old, size_t new_place, size_t new)
{
    return ML_MIN((old_place + 1) * new, (new_place + 1) * old) -
           ML_MAX(old_place * new, new_place * old);
}

void ml_picture_resample(const ml_picture *picture, size_t width, size_t height, bool colour,
                         uint8_t *out)
{
    static const uint64_t luma[RGB] = {299, 587, 114}; /* thousandths, of ITU-R BT.601 */
    size_t across = picture->width, down = picture->height, area = ML_MAX(across * down, 1);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint64_t sums[RGB] = {0}, grey = 0;
            for (size_t v = y * down / height; v * height < (y + 1) * down; v++) {
                size_t tall = overlap(v, down, y, height);
                for (size_t u = x * across / width; u * width < (x + 1) * across; u++) {
                    size_t weight = tall * overlap(u, across, x, width);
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
