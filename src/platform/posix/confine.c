/* POSIX has no way to confine a process. */
#include "platform/confine.h"

ml_status ml_confine_filter(uint8_t filter[ML_LONGEST_FILTER], size_t *size, ml_error *error)
{
    *size = 0;
    return ml_confine(filter, 0, error);
}

ml_status ml_confine(const void *filter, size_t size, ml_error *error)
{
    (void)filter, (void)size;
    return ml_fail(error, ML_IO, "only a build for Linux with libseccomp can confine a process.");
}
