#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "data/number.h"
#include "unit.h"

enum { DRAWS = 100000 };

static bool parses_as_strtod(const char *text)
{
    double ours, theirs = strtod(text, NULL);
    bool parsed = ml_number_parse(text, strlen(text), '.', &ours);
    return isfinite(theirs) ? parsed && ours == theirs : !parsed;
}

START_TEST(parsing_agrees_with_the_c_library)
{
    ml_random random = ml_random_seeded(1, 0);
    for (int draw = 0; draw < DRAWS; draw++) {
        char text[64], *at = text;
        int digits = 1 + (int)ml_random_below(&random, 23);
        int point = (int)ml_random_below(&random, (uint64_t)digits);
        for (int i = 0; i < digits; i++) {
            if (i == point)
                *at++ = '.';
            *at++ = (char)('0' + ml_random_below(&random, 10));
        }
        int range = draw % 10 ? 20 : 330;
        snprintf(at, 8, "e%d", (int)ml_random_below(&random, 2 * (uint64_t)range) - range);
        if (!parses_as_strtod(text))
            ck_abort_msg("%s", text);
    }
    ck_assert(parses_as_strtod("9007199254740993"));
    ck_assert(parses_as_strtod("0.000000000000000000000000000123"));
    ck_assert(parses_as_strtod("-4.9e-324"));
}
END_TEST

START_TEST(formatting_keeps_every_bit)
{
    ml_random random = ml_random_seeded(2, 0);
    for (int draw = 0; draw < DRAWS / 4; draw++) {
        uint64_t bits = ml_random_bits(&random);
        double value = (double)(int32_t)bits / 1000;
        if (draw % 2)
            memcpy(&value, &bits, sizeof value);
        char text[ML_NUMBER_SIZE];
        if (isfinite(value) && (!ml_number_format(value, text) || strtod(text, NULL) != value))
            ck_abort_msg("%a became %s", value, text);
    }
}
END_TEST

START_TEST(words_are_not_numbers)
{
    static const char *const words[] = {"",      "-",   ".",        "1e",    "e5",
                                        "0x10",  "inf", "1e999",    "1.2.3", "12,34",
                                        "0,123", "1,",  "1234,567", "1 2"};
    double value;
    ck_assert(!ml_number_parse_written(words[_i], strlen(words[_i]), '.', &value));
}
END_TEST

START_TEST(thousands_may_be_set_apart)
{
    static const char *const written[] = {"-1.234.567,5", "\u22121 234 567,5", "-1'234'567,50"};
    double value;
    ck_assert(ml_number_parse_written(written[_i], strlen(written[_i]), ',', &value));
    ck_assert_double_eq(value, -1234567.5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, parsing_agrees_with_the_c_library);
    tcase_add_test(tests, formatting_keeps_every_bit);
    tcase_add_loop_test(tests, words_are_not_numbers, 0, 14);
    tcase_add_loop_test(tests, thousands_may_be_set_apart, 0, 3);
}
