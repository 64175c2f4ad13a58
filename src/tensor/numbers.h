/* Numbers as files store them. */
#ifndef ML_TENSOR_NUMBERS_H
#define ML_TENSOR_NUMBERS_H
#include "core/core.h"

typedef struct {
    enum { ML_STORED_FLOAT, ML_STORED_SIGNED, ML_STORED_UNSIGNED } type;
    size_t size; /* in bytes: 1 to 8, and 2, 4 or 8 for a float */
    bool big_endian;
} ml_number_format;

/* Rounds each to the nearest float. Fails at a finite number that no float comes near. */
ml_status ml_decode_numbers(const uint8_t *bytes, ml_number_format format, size_t count, float *out,
                            ml_error *error);

#endif
