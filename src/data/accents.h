/* An accent may be part of its letter or, as macOS often stores it, a character of its own. */
#ifndef ML_ACCENTS_H
#define ML_ACCENTS_H
#include "core/core.h"

/* Brings valid UTF-8 that has separate accents to Unicode's composed form (NFC), through GLib,
 * which is loaded only then. */
ml_status ml_compose_accents(ml_buffer *text, ml_error *error);

/* Brings valid UTF-8 to a form that is the same for capitals and small letters. */
ml_status ml_fold_case(ml_buffer *text, ml_error *error);

#endif
