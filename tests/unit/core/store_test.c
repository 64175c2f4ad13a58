#include "core/store.h"
#include "unit.h"

enum { STATES = 5000, ROOM = 256 }; /* less, and the compiler warns of reads in the inlined hash */

static ml_state number_state(uint8_t *bytes, int64_t number)
{
    return (ml_state){bytes, (uint32_t)(ml_put_integer(bytes, number) - bytes), 0};
}

START_TEST(states_keep_their_first_number)
{
    ml_store store = {.alloc = &test_alloc};
    for (int round = 0; round < 2; round++) {
        for (int64_t i = 0; i < STATES; i++) {
            uint8_t bytes[ROOM];
            ml_state state = number_state(bytes, (i - 20) * (i % 2 ? 1 : 100003));
            /* The second run of the test makes hashes collide. */
            uint64_t hash = _i ? ml_state_hash(state) % 64 : ml_state_hash(state);
            uint32_t id;
            bool added;
            ck_assert(ml_store_find(&store, state, hash) == (round ? i : ML_NO_STATE));
            ck_assert(ml_store_add(&store, state, hash, &id, &added) == ML_OK && id == i);
            ck_assert(added == !round && ml_state_equal(ml_store_get(&store, id), state));
        }
    }
    ml_store_free(&store);
}
END_TEST

START_TEST(the_ceiling_refuses_and_loses_nothing)
{
    test_alloc.ceiling = 4096;
    ml_store store = {.alloc = &test_alloc};
    uint8_t bytes[ROOM];
    ml_status status = ML_OK;
    for (int64_t i = 0; status == ML_OK; i++) {
        ml_state state = number_state(bytes, i);
        status = ml_store_add(&store, state, ml_state_hash(state), &(uint32_t){0}, &(bool){false});
    }
    ck_assert_int_eq(status, ML_NO_MEMORY);
    ml_state last = number_state(bytes, store.count - 1);
    ck_assert_uint_eq(ml_store_find(&store, last, ml_state_hash(last)), store.count - 1);
    ml_store_free(&store);
    ck_assert_ptr_null(ml_calloc(&test_alloc, SIZE_MAX / 2, 4));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, states_keep_their_first_number, 0, 2);
    tcase_add_test(tests, the_ceiling_refuses_and_loses_nothing);
}
