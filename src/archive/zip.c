#include "archive/zip.h"

#include <zip.h>

#include "platform/library.h"

/* clang-format off */
#define ZIP(X)                                                                                     \
    X(zip_source_file_create) X(zip_source_buffer_create) X(zip_source_keep) X(zip_source_free)    \
    X(zip_source_open) X(zip_source_read) X(zip_source_close) X(zip_source_error)                  \
    X(zip_open_from_source) X(zip_close) X(zip_discard) X(zip_get_error) X(zip_get_num_entries)    \
    X(zip_stat_index) X(zip_fopen_index) X(zip_fread) X(zip_fclose) X(zip_file_get_error)          \
    X(zip_file_add) X(zip_file_set_dostime) X(zip_set_file_compression)                            \
    X(zip_file_get_external_attributes) X(zip_file_set_external_attributes)                        \
    X(zip_error_strerror) X(zip_error_fini)
/* clang-format on */

struct ml_zip_library {
    ZIP(ML_LIBRARY_FIELD)
};

/* The upper half of an entry's external attributes is its Unix mode. */
enum {
    MODE_SHIFT = 16,
    MODE_TYPE = 0170000,
    MODE_FILE = 0100000,
    MODE_FOLDER = 0040000,
    MODE_LINK = 0120000,
    MODE_OWNER_RUNS = 0100,
};

enum { PIECE = 1 << 20, FIRST_OF_JANUARY_1980 = 1 << 5 | 1, DEFLATE_LEVEL = 6 };

static ml_status load(ml_zip *zip, ml_error *error)
{
    static const char *const names[] = {ZIP(ML_LIBRARY_NAME)};
    zip->library = ml_calloc(zip->alloc, 1, sizeof *zip->library);
    if (!zip->library)
        return ML_NO_MEMORY;
    return ml_library_load("zip", names, ML_COUNT(names), zip->library, error);
}

static ml_status fail(const ml_zip *zip, zip_error_t *cause, ml_error *error)
{
    switch (cause->zip_err) {
    case ZIP_ER_MEMORY:
        return ML_NO_MEMORY;
    case ZIP_ER_NOZIP:
        return ml_fail(error, ML_INVALID, "it is not a zip file, or it is cut short.");
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
        return ml_fail(error, ML_INVALID, "it is locked with a password.");
    case ZIP_ER_COMPNOTSUPP:
        return ml_fail(error, ML_INVALID, "it is packed by a rare method. Zip it with Deflate.");
    case ZIP_ER_CRC:
    case ZIP_ER_ZLIB:
    case ZIP_ER_INCONS:
    case ZIP_ER_EOF:
        return ml_fail(error, ML_INVALID, "it is damaged (%s).",
                       zip->library->zip_error_strerror(cause));
    default:
        return ml_fail(error, ML_IO, "%s.", zip->library->zip_error_strerror(cause));
    }
}

static ml_status fail_in_archive(const ml_zip *zip, ml_error *error)
{
    return fail(zip, zip->library->zip_get_error(zip->archive), error);
}

/* Takes over `source`, which is NULL when `cause` says why it could not be made. */
static ml_status open_source(ml_zip *zip, zip_source_t *source, int flags, zip_error_t *cause,
                             ml_error *error)
{
    ml_status status = ML_OK;
    if (source)
        zip->archive = zip->library->zip_open_from_source(source, flags, cause);
    if (!zip->archive) {
        status = fail(zip, cause, error);
        zip->library->zip_source_free(source);
    }
    zip->library->zip_error_fini(cause);
    return status;
}

ml_status ml_zip_open_file(ml_zip *zip, const char *path, ml_error *error)
{
    ML_TRY(load(zip, error));
    zip_error_t cause = {0};
    zip_source_t *source = zip->library->zip_source_file_create(path, 0, -1, &cause);
    return open_source(zip, source, ZIP_RDONLY, &cause, error);
}

ml_status ml_zip_open_bytes(ml_zip *zip, const void *bytes, size_t size, ml_error *error)
{
    ML_TRY(load(zip, error));
    zip_error_t cause = {0};
    if (size == 0) /* libzip would take no bytes for an archive with no entries. */
        return fail(zip, &(zip_error_t){.zip_err = ZIP_ER_NOZIP}, error);
    zip_source_t *source = zip->library->zip_source_buffer_create(bytes, size, 0, &cause);
    return open_source(zip, source, ZIP_RDONLY, &cause, error);
}

size_t ml_zip_count(const ml_zip *zip)
{
    return (size_t)zip->library->zip_get_num_entries(zip->archive, 0);
}

ml_status ml_zip_describe(const ml_zip *zip, size_t index, ml_zip_entry *entry, ml_error *error)
{
    zip_stat_t facts;
    zip_uint8_t system;
    zip_uint32_t attributes;
    /* A name that is not marked as UTF-8 is taken as UTF-8 when it is valid, and else as CP437. */
    if (zip->library->zip_stat_index(zip->archive, index, ZIP_FL_ENC_GUESS, &facts) < 0 ||
        zip->library->zip_file_get_external_attributes(zip->archive, index, 0, &system,
                                                       &attributes) < 0)
        return fail_in_archive(zip, error);
    bool has_mode = system == ZIP_OPSYS_UNIX || system == ZIP_OPSYS_OS_X;
    uint32_t mode = has_mode ? attributes >> MODE_SHIFT : 0, type = mode & MODE_TYPE;
    *entry = (ml_zip_entry){facts.name, facts.size, facts.mtime, ML_ZIP_FILE,
                            (mode & MODE_OWNER_RUNS) != 0};
    if (type == MODE_FOLDER)
        entry->type = ML_ZIP_FOLDER;
    else if (type == MODE_LINK)
        entry->type = ML_ZIP_LINK;
    return ML_OK;
}

static void end_reading(ml_zip *zip)
{
    if (zip->entry)
        zip->library->zip_fclose(zip->entry);
    zip->entry = NULL;
}

ml_status ml_zip_begin_reading(ml_zip *zip, size_t index, ml_error *error)
{
    end_reading(zip);
    zip->entry = zip->library->zip_fopen_index(zip->archive, index, 0);
    return zip->entry ? ML_OK : fail_in_archive(zip, error);
}

ml_status ml_zip_read_more(ml_zip *zip, ml_buffer *out, size_t most, ml_error *error)
{
    /* One byte past the limit is enough to know that the entry is too large. */
    size_t wanted = ML_MIN(most - out->size, PIECE) + 1;
    ML_TRY(ml_buffer_reserve(out, wanted));
    zip_int64_t count = zip->library->zip_fread(zip->entry, out->bytes + out->size, wanted);
    if (count < 0)
        return fail(zip, zip->library->zip_file_get_error(zip->entry), error);
    out->size += (size_t)count;
    if (out->size > most)
        return ML_LIMIT;
    return count > 0 ? ML_PAUSED : ML_OK;
}

ml_status ml_zip_create(ml_zip *zip, ml_error *error)
{
    ML_TRY(load(zip, error));
    zip_error_t cause = {0};
    zip->output = zip->library->zip_source_buffer_create(NULL, 0, 0, &cause);
    if (zip->output)
        zip->library->zip_source_keep(zip->output);
    return open_source(zip, zip->output, ZIP_TRUNCATE, &cause, error);
}

ml_status ml_zip_add(ml_zip *zip, const char *name, const void *bytes, size_t size, bool executable,
                     ml_error *error)
{
    const struct ml_zip_library *library = zip->library;
    zip_source_t *source = library->zip_source_buffer_create(bytes, size, 0, NULL);
    if (!source)
        return ML_NO_MEMORY;
    zip_int64_t added = library->zip_file_add(zip->archive, name, source, ZIP_FL_ENC_UTF_8);
    if (added < 0) {
        library->zip_source_free(source);
        return fail_in_archive(zip, error);
    }
    zip_uint64_t index = (zip_uint64_t)added;
    zip_uint32_t mode = MODE_FILE | (executable ? 0755 : 0644);
    if (library->zip_file_set_external_attributes(zip->archive, index, 0, ZIP_OPSYS_UNIX,
                                                  mode << MODE_SHIFT) < 0 ||
        library->zip_file_set_dostime(zip->archive, index, 0, FIRST_OF_JANUARY_1980, 0) < 0 ||
        library->zip_set_file_compression(zip->archive, index, ZIP_CM_DEFLATE, DEFLATE_LEVEL) < 0)
        return fail_in_archive(zip, error);
    return ML_OK;
}

static ml_status copy_output(ml_zip *zip, ml_buffer *out, ml_error *error)
{
    zip_int64_t count;
    do {
        ML_TRY(ml_buffer_reserve(out, PIECE));
        count = zip->library->zip_source_read(zip->output, out->bytes + out->size, PIECE);
        if (count < 0)
            return fail(zip, zip->library->zip_source_error(zip->output), error);
        out->size += (size_t)count;
    } while (count > 0);
    return ML_OK;
}

ml_status ml_zip_finish(ml_zip *zip, ml_buffer *out, ml_error *error)
{
    if (zip->library->zip_close(zip->archive) < 0)
        return fail_in_archive(zip, error);
    zip->archive = NULL;
    if (zip->library->zip_source_open(zip->output) < 0)
        return fail(zip, zip->library->zip_source_error(zip->output), error);
    ml_status status = copy_output(zip, out, error);
    zip->library->zip_source_close(zip->output);
    return status;
}

void ml_zip_free(ml_zip *zip)
{
    end_reading(zip);
    if (zip->archive)
        zip->library->zip_discard(zip->archive);
    if (zip->output)
        zip->library->zip_source_free(zip->output);
    ml_free(zip->alloc, zip->library);
    *zip = (ml_zip){.alloc = zip->alloc};
}
