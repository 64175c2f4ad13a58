#include "jupyter/signature.h"

#include <glib.h>
#include <string.h>

#include "platform/library.h"

#define GLIB(X) X(g_compute_hmac_for_data) X(g_free)

ml_status ml_sign(const void *key, size_t key_size, const void *text, size_t text_size,
                  char digits[ML_SIGNATURE_DIGITS], ml_error *error)
{
    static const char *const names[] = {GLIB(ML_LIBRARY_NAME)};
    struct {
        GLIB(ML_LIBRARY_FIELD)
    } glib;
    ML_TRY(ml_library_load("glib", names, ML_COUNT(names), &glib, error));
    char *computed =
        glib.g_compute_hmac_for_data(G_CHECKSUM_SHA256, key, key_size, text, text_size);
    memcpy(digits, computed, ML_SIGNATURE_DIGITS);
    (glib.g_free)(computed);
    return ML_OK;
}
