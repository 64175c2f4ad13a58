/* Packs bytes as a .gz file. */
#ifndef ML_GZIP_H
#define ML_GZIP_H
#include "core/core.h"

/* Appends to `out`. The same bytes always give the same file. */
ml_status ml_gzip(const ml_buffer *bytes, ml_buffer *out);

#endif
