#include "tensor/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* IEEE 754's binary16: a sign, five bits of exponent, and ten of fraction. */
static double half_from(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1F), fraction = (int)(bits & 0x3FF);
    double size = exponent ? ldexp(fraction + 0x400, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 0x1F)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double number_from(uint64_t bits, ml_number_format format)
{
    uint64_t sign = (uint64_t)1 << (8 * ML_MAX(format.size, (size_t)1) - 1);
    if (format.type == ML_STORED_UNSIGNED)
        return (double)bits;
    if (format.type == ML_STORED_SIGNED)
        return (double)(int64_t)((bits ^ sign) - sign);
    if (format.size == 2)
        return half_from(bits);
    union {
        uint64_t wide_bits;
        double wide;
        uint32_t narrow_bits;
        float narrow;
    } number = {bits};
    if (format.size == sizeof(double))
        return number.wide;
    number.narrow_bits = (uint32_t)bits;
    return number.narrow;
}

/* Like the model files, this takes the machine to be little-endian. */
ml_status ml_decode_numbers(const uint8_t *bytes, ml_number_format format, size_t count, float *out,
                            ml_error *error)
{
    if (format.type == ML_STORED_FLOAT && format.size == sizeof *out && !format.big_endian) {
        memcpy(out, bytes, count * sizeof *out);
        return ML_OK;
    }
    for (size_t i = 0; i < count; i++, bytes += format.size) {
        uint64_t bits = 0;
        if (format.size == sizeof bits && !format.big_endian)
            memcpy(&bits, bytes, sizeof bits);
        else
            for (size_t at = 0; at < format.size; at++)
                bits = bits << 8 | bytes[format.big_endian ? at : format.size - 1 - at];
        double number = number_from(bits, format);
        if (isfinite(number) && fabs(number) > FLT_MAX)
            return ml_fail(error, ML_INVALID,
                           "it holds %g, and a tensor's numbers lie between -3e38 and 3e38.",
                           number);
        out[i] = (float)number;
    }
    return ML_OK;
}
