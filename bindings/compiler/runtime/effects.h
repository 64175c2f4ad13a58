/* What generated code does to the world outside it. */

OPERATION(rt_value, variable, rt_int place)
{
    return run->variables[place];
}

OPERATION(void, set_variable, rt_int place, rt_value value)
{
    run->variables[place] = value;
}

OPERATION(rt_value, call_out, rt_int call, rt_int count, const rt_value *arguments)
{
    return run->host->call_out(run, call, count, arguments);
}

/* One of the script's userdata, as an argument of such a call. */
OPERATION(rt_value, object, rt_int number)
{
    return rt_tag(RT_OPAQUE, number);
}

OPERATION(rt_value, thrown)
{
    return run->thrown;
}

static __attribute__((noreturn, noinline)) void raise_error(rt_run *run, rt_value thrown)
{
    run->thrown = thrown;
    run->host->raise(run);
}

OPERATION(void, set_result_count, rt_int count)
{
    run->results = count;
}

OPERATION(rt_int, result_count)
{
    return run->results;
}

/* math.random, as in support/core/native/random.c. core/random.h stands before this text. */

OPERATION(double, random_float)
{
    return ml_random_unit(run->random);
}

OPERATION(rt_int, random_integer, rt_int low, rt_int high)
{
    return low + ml_random_below(run->random, (rt_bits)high - low + 1);
}
