/* Zip files, read and written by libzip, which is loaded on first use. */
#ifndef ML_ARCHIVE_ZIP_H
#define ML_ARCHIVE_ZIP_H
#include "core/core.h"

/* Starts zeroed but for `alloc`. */
typedef struct {
    ml_alloc *alloc;
    struct ml_zip_library *library;
    struct zip *archive;
    struct zip_file *entry;    /* the one that is being read */
    struct zip_source *output; /* where a new archive is packed */
} ml_zip;

typedef enum { ML_ZIP_FILE, ML_ZIP_FOLDER, ML_ZIP_LINK } ml_zip_type;

typedef struct {
    const char *name; /* UTF-8, as the archive has it: it may point anywhere */
    uint64_t size;    /* what the archive claims */
    int64_t time;
    ml_zip_type type;
    bool executable;
} ml_zip_entry;

/* The text of an error is a reason, to follow the name of the archive or of the entry. */
ml_status ml_zip_open_file(ml_zip *zip, const char *path, ml_error *error);
/* The bytes must outlive the archive. */
ml_status ml_zip_open_bytes(ml_zip *zip, const void *bytes, size_t size, ml_error *error);

size_t ml_zip_count(const ml_zip *zip);
ml_status ml_zip_describe(const ml_zip *zip, size_t index, ml_zip_entry *entry, ml_error *error);

/* Starts to unpack an entry. Each ml_zip_read_more then appends a piece, and gives ML_PAUSED until
 * the whole has been checked against its checksum. ML_LIMIT says that `out` passed `most` bytes. */
ml_status ml_zip_begin_reading(ml_zip *zip, size_t index, ml_error *error);
ml_status ml_zip_read_more(ml_zip *zip, ml_buffer *out, size_t most, ml_error *error);

/* A new archive in memory. The bytes of its entries must live until ml_zip_finish. Entries carry
 * no time, so the same files give the same archive. */
ml_status ml_zip_create(ml_zip *zip, ml_error *error);
ml_status ml_zip_add(ml_zip *zip, const char *name, const void *bytes, size_t size, bool executable,
                     ml_error *error);
ml_status ml_zip_finish(ml_zip *zip, ml_buffer *out, ml_error *error);

void ml_zip_free(ml_zip *zip);

#endif
