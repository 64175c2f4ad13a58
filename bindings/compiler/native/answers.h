/* Checks of what compiled rules return. Whatever the interpreted provider would report as a mistake
 * only makes the call fail here. The interpreter then makes it again, and words the message. */
#ifndef MLB_ANSWERS_H
#define MLB_ANSWERS_H
#include <math.h>

#include "compiler/native/machine.h"

static inline void mlb_expect(rt_run *run, bool is_allowed)
{
    if (RT_RARELY(!is_allowed))
        mlb_fail(run, MLB_DECLINED, NULL);
}

/* Fails for NaN, and for anything that is no number. */
static inline double mlb_expect_number(rt_run *run, rt_value value)
{
    if (value.tag == RT_INTEGER)
        return (double)(rt_int)value.bits;
    mlb_expect(run, value.tag == RT_FLOAT && !isnan(rt_as_float(value)));
    return rt_as_float(value);
}

/* Room for the `actions` of an rt_node. */
static inline rt_value *mlb_new_actions(rt_run *run, size_t count)
{
    return rt_allocate(run, (count + 1) * sizeof(rt_value));
}

#endif
