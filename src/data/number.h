/* Numbers to text and back, exactly, and whatever the locale. */
#ifndef ML_NUMBER_H
#define ML_NUMBER_H
#include "core/core.h"

enum { ML_NUMBER_SIZE = 32 };

/* From here on, a double cannot hold every whole number. */
#define ML_MOST_EXACT 0x1p53

/* The nearest double to all of the text: a sign, digits with the decimal `mark`, an exponent.
 * False for anything else, for over 400 digits, and for a number too large to be finite. */
bool ml_number_parse(const char *text, size_t length, char mark, double *out);

/* The same for a number as people write it: also with its thousands set apart (by the other mark,
 * a space or an apostrophe), and with a typographic minus. */
bool ml_number_parse_written(const char *text, size_t length, char mark, double *out);

/* Short text that parses to the same finite number. Returns its length. */
size_t ml_number_format(double value, char text[ML_NUMBER_SIZE]);

/* For qsort and bsearch, on doubles that are not NaN. */
int ml_number_compare(const void *a, const void *b);

#endif
