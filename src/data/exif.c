#include "data/exif.h"

enum { HEADER_SIZE = 8, ENTRY_SIZE = 12, VALUE_IN_ENTRY = 8, ORIENTATION_TAG = 274 };

static uint32_t number_at(const uint8_t *tiff, size_t at, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | tiff[at + (tiff[0] == 'M' ? i : size - 1 - i)];
    return value;
}

ml_orientation ml_exif_orientation(const uint8_t *tiff, size_t size)
{
    static const ml_orientation by_value[] = {
        [2] = {.mirror_across = true},
        [3] = {.mirror_across = true, .mirror_down = true},
        [4] = {.mirror_down = true},
        [5] = {.transpose = true},
        [6] = {.mirror_down = true, .transpose = true},
        [7] = {.mirror_across = true, .mirror_down = true, .transpose = true},
        [8] = {.mirror_across = true, .transpose = true},
    };
    if (size < HEADER_SIZE || number_at(tiff, 4, 4) > size - 2)
        return by_value[0];
    size_t directory = number_at(tiff, 4, 4), count = number_at(tiff, directory, 2);
    for (size_t at = directory + 2; count > 0 && at + ENTRY_SIZE <= size;
         at += ENTRY_SIZE, count--) {
        uint32_t value = number_at(tiff, at + VALUE_IN_ENTRY, 2);
        if (number_at(tiff, at, 2) == ORIENTATION_TAG && value < ML_COUNT(by_value))
            return by_value[value];
    }
    return by_value[0];
}
