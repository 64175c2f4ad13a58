#include "data/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 400,
    DIGITS_IN_A_WORD = 19,
    EXACT_POWERS = 22, /* of ten, in a double */
    EXACT_LONG_POWERS = 27,
    HUGE_EXPONENT = 100000,
    GROUP = 3,
};

static const double POWERS[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Rounding to 64 bits and then to 53 is right, unless the first lands halfway between doubles. */
static bool scale_extended(uint64_t digits, int exponent, double *out)
{
    int power = abs(exponent), low = ML_MIN(power, EXACT_POWERS);
    if (LDBL_MANT_DIG != 64 || power > EXACT_LONG_POWERS)
        return false;
    long double ten = (long double)POWERS[low] * POWERS[power - low];
    long double value = exponent < 0 ? digits / ten : digits * ten;
    uint64_t significand;
    memcpy(&significand, &value, sizeof significand);
    *out = (double)value;
    return (significand & 0x7FF) != 0x400;
}

/* `digits` is those from `from` to `to`, if they fit. Without the mark, strtod needs no locale. */
__attribute__((noinline)) static double scale_long(const char *from, const char *to,
                                                   uint64_t digits, int exponent)
{
    char plain[MOST_DIGITS + ML_NUMBER_SIZE], *at = plain;
    for (; from < to; from++)
        if (is_digit(*from) && (*from != '0' || at > plain))
            *at++ = *from;
    double value = 0;
    if (at == plain || (at - plain <= DIGITS_IN_A_WORD && scale_extended(digits, exponent, &value)))
        return value;
    snprintf(at, ML_NUMBER_SIZE, "e%d", exponent);
    return strtod(plain, NULL);
}

static bool parse_exponent(const char *at, const char *end, int *exponent)
{
    if ((*at != 'e' && *at != 'E') || ++at == end)
        return false;
    bool negative = *at == '-';
    if ((negative || *at == '+') && ++at == end)
        return false;
    int value = 0;
    for (; at < end && is_digit(*at); at++)
        value = ML_MIN(value * 10 + (*at - '0'), HUGE_EXPONENT);
    *exponent += negative ? -value : value;
    return at == end;
}

static const char *add_digits(const char *at, const char *end, uint64_t *digits)
{
    for (; at < end && is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

bool ml_number_parse(const char *text, size_t length, char mark, double *out)
{
    static const double signs[] = {1, -1};
    if (length == 0 || length > MOST_DIGITS)
        return false;
    bool negative = *text == '-';
    const char *end = text + length, *first = text + (negative | (*text == '+'));
    uint64_t digits = 0;
    const char *at = add_digits(first, end, &digits);
    int count = (int)(at - first), exponent = 0;
    if (at < end && *at == mark) {
        const char *fraction = at + 1;
        at = add_digits(fraction, end, &digits);
        exponent = (int)(fraction - at);
        count -= exponent;
    }
    if (count == 0 || (at < end && !parse_exponent(at, end, &exponent)))
        return false;
    /* Both the digits and the power are exact, so the one rounding is right. */
    unsigned power = (unsigned)abs(exponent);
    if (count <= DIGITS_IN_A_WORD && digits >> DBL_MANT_DIG == 0 && power <= EXACT_POWERS) {
        double whole = (double)(int64_t)digits * signs[negative];
        *out = exponent <= 0 ? whole / POWERS[power] : whole * POWERS[power];
        return true;
    }
    *out = scale_long(first, at, digits, exponent) * signs[negative];
    return isfinite(*out);
}

static size_t starts_with(const char *at, const char *end, const char *start)
{
    size_t length = strlen(start);
    return (size_t)(end - at) >= length && memcmp(at, start, length) == 0 ? length : 0;
}

/* The length of the thousands separator at `at`, or 0. */
static size_t separator_at(const char *at, const char *end, char mark)
{
    static const char *const separators[] = {".", ",", " ", "'", "\u00A0", "\u202F", "\u2019"};
    size_t length = 0;
    for (size_t i = 0; i < ML_COUNT(separators) && !length && *at != mark; i++)
        length = starts_with(at, end, separators[i]);
    return length;
}

bool ml_number_parse_written(const char *text, size_t length, char mark, double *out)
{
    char plain[MOST_DIGITS], *to = plain;
    if (length == 0 || length > MOST_DIGITS)
        return false;
    const char *end = text + length, *at = text + starts_with(text, end, "\u2212");
    if (at > text)
        *to++ = '-';
    else if (*at == '-' || *at == '+')
        *to++ = *at++;
    for (bool leading = true; at < end; leading = false) {
        const char *group = at;
        while (at < end && is_digit(*at))
            *to++ = *at++;
        if (!leading && at - group != GROUP)
            return false;
        size_t separator = at > group && at < end ? separator_at(at, end, mark) : 0;
        if (!separator)
            break;
        if (at - group > GROUP || (leading && *group == '0') || at + separator == end)
            return false;
        at += separator;
    }
    memcpy(to, at, (size_t)(end - at));
    return ml_number_parse(plain, (size_t)(to - plain + (end - at)), mark, out);
}

/* Writes digits / 10^places. */
static size_t format_fixed(bool negative, uint64_t digits, int places, char *text)
{
    char backwards[ML_NUMBER_SIZE];
    size_t length = 0;
    for (int written = 0; digits > 0 || written <= places; written++, digits /= 10) {
        if (written == places && places > 0)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + digits % 10);
    }
    if (negative)
        backwards[length++] = '-';
    for (size_t i = 0; i < length; i++)
        text[i] = backwards[length - 1 - i];
    text[length] = '\0';
    return length;
}

size_t ml_number_format(double value, char text[ML_NUMBER_SIZE])
{
    enum { MOST_PLACES = 9 };
    double size = fabs(value), back;
    if (size < ML_MOST_EXACT && size == (double)(int64_t)size)
        return format_fixed(value < 0, (uint64_t)size, 0, text);
    for (int places = 1; places <= MOST_PLACES && size * POWERS[places] < 1e15; places++) {
        int64_t digits = (int64_t)(size * POWERS[places] + 0.5);
        if ((double)digits / POWERS[places] == size)
            return format_fixed(value < 0, (uint64_t)digits, places, text);
    }
    for (int precision = DBL_DIG;; precision++) {
        size_t length = (size_t)snprintf(text, ML_NUMBER_SIZE, "%.*g", precision, value);
        char *comma = strchr(text, ','); /* of a locale that a script has set */
        if (comma)
            *comma = '.';
        if (precision == DBL_DECIMAL_DIG ||
            (ml_number_parse(text, length, '.', &back) && back == value))
            return length;
    }
}

int ml_number_compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}
