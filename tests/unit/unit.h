/* What each Check program shares. */
#ifndef UNIT_H
#define UNIT_H
#include <check.h>

#include "core/core.h"

/* Fresh for each test, which fails if it leaves memory in use. */
extern ml_alloc test_alloc;

/* Each NAME_test.c defines this. */
void add_tests(TCase *tests);

#define ck_assert_ok(call) ck_assert_int_eq(call, ML_OK)

#endif
