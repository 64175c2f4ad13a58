/* WebAssembly divides long doubles in software. Emscripten 4.0.9's routine gives twice the quotient
 * of a power of two and a divisor whose significand is all ones, such as the last number below 1.
 * The linker sends each division here, where such a divisor is rounded up by its last bit. */
#include <float.h>
#include <math.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
long double __real___divtf3(long double dividend, long double divisor);

long double __wrap___divtf3(long double dividend, long double divisor)
{
    const __uint128_t significand = ((__uint128_t)1 << (LDBL_MANT_DIG - 1)) - 1;
    __uint128_t bits = 0;
    memcpy(&bits, &divisor, sizeof divisor);
    if ((bits & significand) == significand && fabsl(divisor) < LDBL_MAX)
        divisor = nextafterl(divisor, 2 * divisor);
    return __real___divtf3(dividend, divisor);
}
/* NOLINTEND(bugprone-reserved-identifier) */
