/* Stands in for signature.c in a build without GLib. */
#include "jupyter/signature.h"

#include "platform/absent.h"

ml_status ml_sign(const void *key, size_t key_size, const void *text, size_t text_size,
                  char digits[ML_SIGNATURE_DIGITS], ml_error *error)
{
    return ml_library_absent("glib", error);
}
