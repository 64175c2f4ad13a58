#include "search/queue.h"
#include "unit.h"

enum { ITEMS = 1500 };

typedef struct {
    ml_rank ranks[ITEMS];
    bool waiting[ITEMS];
    uint32_t count;
    bool last_first;
} model;

static uint32_t take_least(model *self)
{
    uint32_t best = ITEMS;
    for (uint32_t item = 0; item < self->count; item++) {
        if (!self->waiting[item])
            continue;
        ml_rank a = self->ranks[item], b = self->ranks[best == ITEMS ? item : best];
        bool wins_tie = a.tie < b.tie || (a.tie == b.tie && self->last_first);
        if (best == ITEMS || a.key < b.key || (a.key == b.key && wins_tie))
            best = item;
    }
    if (best < ITEMS)
        self->waiting[best] = false;
    return best;
}

static bool expect_least(void *copy, uint32_t item)
{
    ck_assert_uint_eq(item, take_least(copy));
    return true;
}

/* With many keys, ranks push each other out of the table of recent runs. */
START_TEST(items_leave_as_a_linear_scan_would_take_them)
{
    ml_random random = ml_random_seeded(1, _i);
    model expected = {.last_first = _i % 2};
    ml_queue queue = {.alloc = &test_alloc, .last_first = expected.last_first};
    while (expected.count < ITEMS) {
        if (ml_random_below(&random, 4) > 0 || ml_queue_is_empty(&queue)) {
            ml_rank rank = {(double)ml_random_below(&random, _i < 2 ? 3 : 300) / 2,
                            (double)ml_random_below(&random, 2)};
            ck_assert_ok(ml_queue_push(&queue, rank, expected.count));
            expected.ranks[expected.count] = rank;
            expected.waiting[expected.count++] = true;
        } else {
            expect_least(&expected, ml_queue_first(&queue));
            ml_queue_pop(&queue);
        }
    }
    model copy = expected;
    ck_assert_ok(ml_queue_visit(&queue, expect_least, &copy));
    ck_assert_uint_eq(take_least(&copy), ITEMS);
    for (; !ml_queue_is_empty(&queue); ml_queue_pop(&queue))
        expect_least(&expected, ml_queue_first(&queue));
    ck_assert_uint_eq(take_least(&expected), ITEMS);
    ml_queue_free(&queue);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, items_leave_as_a_linear_scan_would_take_them, 0, 4);
}
