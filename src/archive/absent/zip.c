/* Stands in for zip.c in a build without libzip. */
#include "archive/zip.h"

#include "platform/absent.h"

ml_status ml_zip_open_file(ml_zip *zip, const char *path, ml_error *error)
{
    return ml_library_absent("zip", error);
}

ml_status ml_zip_open_bytes(ml_zip *zip, const void *bytes, size_t size, ml_error *error)
{
    return ml_library_absent("zip", error);
}

size_t ml_zip_count(const ml_zip *zip)
{
    ML_NEVER_CALLED();
}

ml_status ml_zip_describe(const ml_zip *zip, size_t index, ml_zip_entry *entry, ml_error *error)
{
    ML_NEVER_CALLED();
}

ml_status ml_zip_begin_reading(ml_zip *zip, size_t index, ml_error *error)
{
    ML_NEVER_CALLED();
}

ml_status ml_zip_read_more(ml_zip *zip, ml_buffer *out, size_t most, ml_error *error)
{
    ML_NEVER_CALLED();
}

ml_status ml_zip_create(ml_zip *zip, ml_error *error)
{
    return ml_library_absent("zip", error);
}

ml_status ml_zip_add(ml_zip *zip, const char *name, const void *bytes, size_t size, bool executable,
                     ml_error *error)
{
    ML_NEVER_CALLED();
}

ml_status ml_zip_finish(ml_zip *zip, ml_buffer *out, ml_error *error)
{
    ML_NEVER_CALLED();
}

void ml_zip_free(ml_zip *zip)
{
}
