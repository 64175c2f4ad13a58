/* The orientation that a camera notes in a picture's Exif data (CIPA DC-008, tag 274). */
#ifndef ML_EXIF_H
#define ML_EXIF_H
#include "core/core.h"

/* What to do with the stored pixels to show them: the mirrors first, then the transposition. */
typedef struct {
    bool mirror_across, mirror_down, transpose;
} ml_orientation;

/* `tiff` begins with II or MM. Data that is damaged or lacks the tag leaves the picture as it is.
 */
ml_orientation ml_exif_orientation(const uint8_t *tiff, size_t size);

#endif
