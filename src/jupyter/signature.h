/* The signatures of Jupyter's messages. */
#ifndef ML_JUPYTER_SIGNATURE_H
#define ML_JUPYTER_SIGNATURE_H
#include "core/core.h"

enum { ML_SIGNATURE_DIGITS = 64 };

/* Writes the HMAC-SHA256 of `text` in small hexadecimal digits, with no zero byte after them. */
ml_status ml_sign(const void *key, size_t key_size, const void *text, size_t text_size,
                  char digits[ML_SIGNATURE_DIGITS], ml_error *error);

#endif
