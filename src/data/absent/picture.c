/* Stands in for picture.c in a build without libpng or libjpeg. */
#include "data/picture.h"

#include "platform/absent.h"

ml_status ml_picture_decode(ml_picture *picture, const ml_buffer *file, bool pixels,
                            ml_error *error)
{
    return ml_library_absent("png and jpeg", error);
}

void ml_picture_resample(const ml_picture *picture, size_t width, size_t height, bool colour,
                         uint8_t *out)
{
    ML_NEVER_CALLED();
}

void ml_picture_free(ml_picture *picture)
{
}
