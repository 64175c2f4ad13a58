/* An accent may be part of its letter or, as macOS often stores it, a character of its own. */
#ifndef ML_ACCENTS_H
#define ML_ACCENTS_H
#include <string.h>

#include "core/core.h"

static inline bool ml_has_separate_accents(const ml_buffer *text)
{
    /* The combining marks from U+0300 to U+037F begin with one of these bytes. */
    return text->size > 0 &&
           (memchr(text->bytes, 0xCC, text->size) || memchr(text->bytes, 0xCD, text->size));
}

/* Brings valid UTF-8 that has separate accents to Unicode's composed form (NFC), through GLib,
 * which is loaded only then. */
ml_status ml_compose_accents(ml_buffer *text, ml_error *error);

/* Brings valid UTF-8 to a form that is the same for capitals and small letters. */
ml_status ml_fold_case(ml_buffer *text, ml_error *error);

#endif
