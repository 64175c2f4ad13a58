#include <string.h>

#include "learn/multinomial.h"
#include "text/letters.h"
#include "text/ngrams.h"
#include "unit.h"

START_TEST(bytes_that_are_not_utf8_are_one_bad_character_each)
{
    static const char *const bad[] = {"\x80", "\xC0\xAF", "\xE2\x82", "\xED\xA0\x80",
                                      "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < ML_COUNT(bad); i++) {
        ml_character found = ml_decode((const uint8_t *)bad[i], strlen(bad[i]));
        ck_assert(found.code == ML_BAD_CHARACTER && found.size == 1);
    }
    ck_assert_uint_eq(ml_decode((const uint8_t *)"\xF0\x9F\x99\x82", 4).code, 0x1F642);
}
END_TEST

START_TEST(a_bag_has_the_known_words_with_their_tfidf_weights)
{
    ml_vocabulary vocabulary;
    ml_vocabulary_begin(&vocabulary, &test_alloc, (ml_term_rules){1, 1, 2});
    ck_assert_ok(ml_vocabulary_count(&vocabulary, "Red fish, red", NULL));
    ck_assert_ok(ml_vocabulary_count(&vocabulary, "a fish", NULL));
    ml_vocabulary_weigh(&vocabulary, 2);
    ml_bag bag;
    ck_assert_ok(ml_vocabulary_bag(&vocabulary, "FISH blue fish red", &bag, NULL));
    ck_assert_uint_eq(bag.count, 2);
    ck_assert_uint_eq(bag.entries[0].term, 1);
    ck_assert_double_eq_tol(bag.entries[0].weight, 2 / hypot(2, log(1.5) + 1), 1e-15);
    ml_vocabulary_free(&vocabulary);
}
END_TEST

START_TEST(naive_bayes_adds_one_to_each_count)
{
    double table[6] = {0}, room[2];
    ml_multinomial_count(table, 2, (ml_bag){(ml_bag_entry[]){{0, 3}}, 1}, 0, 1);
    ml_multinomial_count(table, 2, (ml_bag){(ml_bag_entry[]){{1, 1}}, 1}, 1, 1);
    ml_multinomial_finish(table, 2, 2, 1, room);
    ck_assert_uint_eq(ml_multinomial_answer(table, 2, (ml_bag){(ml_bag_entry[]){{1, 1}}, 1}, room),
                      1);
    ck_assert_double_eq_tol(room[1], (2.0 / 3) / (2.0 / 3 + 1.0 / 5), 1e-15);
}
END_TEST

START_TEST(an_ngram_distribution_sums_to_one_and_agrees_with_each_step)
{
    enum { SYMBOLS = 5 };
    static const ml_smoothing smoothings[] = {{true}, {true, .discount = 1}, {false, 0.5}, {false}};
    ml_random random = ml_random_seeded((uint64_t)_i, 0);
    ml_ngrams *ngrams;
    ck_assert_ok(ml_ngrams_new(&test_alloc, 1 + (size_t)_i / 4, &ngrams));
    for (uint32_t i = 0; i < 400; i++)
        ck_assert_ok(
            ml_ngrams_count(ngrams, 1 + (i < SYMBOLS ? i : (uint32_t)ml_random_below(&random, 3))));
    ck_assert_ok(ml_ngrams_finish(ngrams, SYMBOLS, smoothings[_i % 4]));
    ml_context context = {0};
    for (int step = 0; step < 200; step++) {
        double probabilities[SYMBOLS + 1], sum = 0;
        ml_ngrams_distribution(ngrams, context, probabilities);
        for (uint32_t symbol = 0; symbol <= SYMBOLS; symbol++) {
            ml_context copy = context;
            ck_assert_double_eq_tol(ml_ngrams_advance(ngrams, &copy, symbol), probabilities[symbol],
                                    1e-15);
            ck_assert_double_le(probabilities[symbol],
                                probabilities[ml_ngrams_likeliest(ngrams, context)] + 1e-15);
            sum += probabilities[symbol];
        }
        ck_assert_double_eq_tol(sum, 1, 1e-12);
        ml_ngrams_advance(ngrams, &context, (uint32_t)ml_random_below(&random, SYMBOLS + 1));
    }
    ml_ngrams_free(ngrams);
}
END_TEST

START_TEST(saved_ngrams_must_follow_from_those_before)
{
    ml_ngrams *ngrams;
    ck_assert_ok(ml_ngrams_new(&test_alloc, 2, &ngrams));
    ck_assert_ok(ml_ngrams_add(ngrams, (ml_ngram){0, 1, 1}));
    ck_assert_ok(ml_ngrams_add(ngrams, (ml_ngram){1, 1, 1}));
    static const ml_ngram wrong[] = {{0, 1, 1}, {1, 2, 1}, {2, 1, 1}, {9, 1, 1}};
    for (size_t i = 0; i < ML_COUNT(wrong); i++)
        ck_assert_int_eq(ml_ngrams_add(ngrams, wrong[i]), ML_INVALID);
    ck_assert_int_eq(ml_ngrams_finish(ngrams, 2, (ml_smoothing){true}), ML_INVALID);
    ml_ngrams_free(ngrams);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bytes_that_are_not_utf8_are_one_bad_character_each);
    tcase_add_test(tests, a_bag_has_the_known_words_with_their_tfidf_weights);
    tcase_add_test(tests, naive_bayes_adds_one_to_each_count);
    tcase_add_loop_test(tests, an_ngram_distribution_sums_to_one_and_agrees_with_each_step, 0, 24);
    tcase_add_test(tests, saved_ngrams_must_follow_from_those_before);
}
