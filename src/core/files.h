/* Files that are replaced whole or not at all. */
#ifndef ML_FILES_H
#define ML_FILES_H
#include "core/core.h"

/* Writes all of `bytes`, through signals and short writes. Sets errno on failure. */
bool ml_write_all(int descriptor, const void *bytes, size_t size);

/* Writes beside `path` and renames, so a crash or a full disk leaves the old file as it was.
 * `durable` also waits for the disk. A link is followed, and a device or a pipe is written to. */
ml_status ml_file_replace(const char *path, const void *bytes, size_t size, bool durable,
                          ml_error *error);

#endif
