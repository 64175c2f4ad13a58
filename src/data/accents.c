#include "data/accents.h"

#include <glib.h>
#include <string.h>

#include "platform/library.h"

#define GLIB(X) X(g_utf8_normalize) X(g_utf8_casefold) X(g_free)

typedef struct {
    GLIB(ML_LIBRARY_FIELD)
} glib_library;

static ml_status load(glib_library *glib, ml_error *error)
{
    static const char *const names[] = {GLIB(ML_LIBRARY_NAME)};
    return ml_library_load("glib", names, ML_COUNT(names), glib, error);
}

/* GLib's memory is not counted and its time is quadratic in a run of accents, so it gets pieces. */
enum { PIECE = 256, LONGEST_PIECE = 1024 };

/* Ends before an ASCII character where it can, since nothing composes across that. */
static size_t piece_size(const uint8_t *at, size_t left)
{
    size_t size = ML_MIN(left, PIECE);
    while (size < left && at[size] >= 0x80 && (size < LONGEST_PIECE || at[size] < 0xC0))
        size++;
    return size;
}

ml_status ml_compose_accents(ml_buffer *text, ml_error *error)
{
    if (!ml_has_separate_accents(text))
        return ML_OK;
    glib_library glib;
    ML_TRY(load(&glib, error));
    ml_buffer out = {.alloc = text->alloc};
    ml_status status = ML_OK;
    for (size_t done = 0, size; done < text->size && status == ML_OK; done += size) {
        const uint8_t *piece = text->bytes + done;
        size = piece_size(piece, text->size - done);
        char *composed = glib.g_utf8_normalize((const char *)piece, (gssize)size, G_NORMALIZE_NFC);
        status = composed ? ml_buffer_add(&out, composed, strlen(composed))
                          : ml_buffer_add(&out, piece, size);
        (glib.g_free)(composed);
    }
    if (status != ML_OK) {
        ml_buffer_free(&out);
        return status;
    }
    ml_buffer_free(text);
    *text = out;
    return ML_OK;
}

ml_status ml_fold_case(ml_buffer *text, ml_error *error)
{
    glib_library glib;
    ML_TRY(load(&glib, error));
    char *folded = glib.g_utf8_casefold((const char *)text->bytes, (gssize)text->size);
    text->size = 0;
    ml_status status = ml_buffer_add(text, folded, strlen(folded));
    (glib.g_free)(folded);
    return status;
}
