#include <string.h>

#include "platform/alarm.h"
#include "platform/blocks.h"
#include "platform/library.h"
#include "platform/machine.h"
#include "unit.h"

START_TEST(blocks_know_their_size_and_keep_their_bytes)
{
    size_t size = (size_t)1 << _i;
    char *block = ml_block_zeroed(size);
    ck_assert_uint_ge(ml_block_size(block), size);
    ck_assert_int_eq(block[size - 1], 0);
    block[size - 1] = 'x';
    block = ml_block_resize(block, 3 * size);
    ck_assert_uint_ge(ml_block_size(block), 3 * size);
    ck_assert_int_eq(block[size - 1], 'x');
    ck_assert_uint_eq((uintptr_t)block % _Alignof(double), 0);
    ml_block_free(block);

    char *aligned = ml_block_aligned(size);
    ck_assert_uint_eq((uintptr_t)aligned % ML_CACHE_LINE, 0);
    memset(aligned, 1, size);
    ck_assert_uint_ge(ml_block_size(aligned), size);
    ml_block_free(aligned);
}
END_TEST

static void count_ring(void *count)
{
    ++*(atomic_int *)count;
}

static void await_rings(atomic_int *count, int wanted)
{
    while (*count < wanted)
        ml_sleep(0.01);
}

START_TEST(an_alarm_rings_on_when_another_stops)
{
    atomic_int outer_rings = 0, inner_rings = 0;
    ml_alarm outer = {count_ring, &outer_rings}, inner = {count_ring, &inner_rings};
    ml_alarm_start(&outer);
    ml_alarm_start(&inner);
    await_rings(&outer_rings, 1);
    await_rings(&inner_rings, 1);
    ml_alarm_stop(&outer);
    int at_the_stop = outer_rings;
    await_rings(&inner_rings, inner_rings + 2);
    ml_alarm_stop(&inner);
    ml_alarm_stop(&inner);
    ck_assert_int_eq(outer_rings, at_the_stop);
}
END_TEST

START_TEST(a_library_that_cannot_serve_is_named)
{
    static const char *const names[] = {"no_such_function"};
    void *table[1];
    ml_error error;
    ck_assert_int_eq(ml_library_load("unheard", names, 1, table, &error), ML_IO);
    ck_assert_ptr_nonnull(strstr(error.text, "built without unheard"));
    ck_assert_int_eq(ml_library_load("png", names, 1, table, &error), ML_IO);
    ck_assert_ptr_nonnull(strstr(error.text, "png"));
    ck_assert_ptr_nonnull(strstr(error.text, "Install"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, blocks_know_their_size_and_keep_their_bytes, 0, 23);
    tcase_add_test(tests, an_alarm_rings_on_when_another_stops);
    tcase_add_test(tests, a_library_that_cannot_serve_is_named);
}
