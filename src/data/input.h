/* Whole files as bytes, and bytes as UTF-8. */
#ifndef ML_INPUT_H
#define ML_INPUT_H
#include "core/core.h"

/* Fills an empty buffer, and unpacks a file that is gzipped. Its `bytes` are then not NULL. */
ml_status ml_input_read(const char *path, ml_buffer *out, ml_error *error);

/* Turns text in `encoding`, a name that iconv knows, into composed UTF-8 with no byte-order mark.
 * ML_INVALID names the first line that is no such text. */
ml_status ml_input_decode(ml_buffer *text, const char *encoding, ml_error *error);

#endif
