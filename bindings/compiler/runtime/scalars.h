/* Lua's operations on numbers and strings, for generated code: see lvm.c, lmathlib.c, lstrlib.c. */

/* Generated code names every result and every block, needed or not. */
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-label"
#pragma GCC diagnostic ignored "-Wunused-variable"

static __attribute__((noreturn, cold, noinline)) void give_up(rt_run *run, const char *why)
{
    run->host->give_up(run, why);
}

#define FAIL() give_up(run, 0)
#define OPERATION(result, name, ...) RT_INLINE result name(rt_run *run, ##__VA_ARGS__)

/* The C library's own, which the C compiler must not work out in its own way. */
#define FROM_LIBM(name, ...) double name(__VA_ARGS__) __attribute__((const))
#define MATH(name)                                                                                 \
    FROM_LIBM(name, double);                                                                       \
    OPERATION(double, math_##name, double x)                                                       \
    {                                                                                              \
        return name(x);                                                                            \
    }
MATH(sin);
MATH(cos);
MATH(tan);
MATH(asin);
MATH(acos);
MATH(exp);
MATH(log);
MATH(log2);
MATH(log10);
FROM_LIBM(pow, double, double);
FROM_LIBM(fmod, double, double);
FROM_LIBM(atan2, double, double);

#define WRAPPING(name, SIGN)                                                                       \
    OPERATION(rt_int, name##_integers, rt_int x, rt_int y)                                         \
    {                                                                                              \
        return (rt_bits)x SIGN(rt_bits) y;                                                         \
    }
WRAPPING(add, +);
WRAPPING(sub, -);
WRAPPING(mul, *);
WRAPPING(band, &);
WRAPPING(bor, |);
WRAPPING(bxor, ^);
WRAPPING(mod_natural, %);
WRAPPING(idiv_natural, /);

#define FLOATING(name, SIGN)                                                                       \
    OPERATION(double, name##_floats, double x, double y)                                           \
    {                                                                                              \
        return x SIGN y;                                                                           \
    }
FLOATING(add, +);
FLOATING(sub, -);
FLOATING(mul, *);
FLOATING(div, /);

/* A long double holds every integer and every float. */
#define EXACT(v) ((v).tag == RT_INTEGER ? (long double)(rt_int)(v).bits : rt_as_float(v))
#define IS_MODEST(v) ((v).tag != RT_INTEGER || (v).bits + (1ULL << 53) <= 1ULL << 54)
#define ORDER(name, SIGN)                                                                          \
    OPERATION(int, name##_integers, rt_int x, rt_int y)                                            \
    {                                                                                              \
        return x SIGN y;                                                                           \
    }                                                                                              \
    OPERATION(int, name##_floats, double x, double y)                                              \
    {                                                                                              \
        return x SIGN y;                                                                           \
    }                                                                                              \
    OPERATION(int, name##_strings, rt_string x, rt_string y)                                       \
    {                                                                                              \
        return run->host->compare_strings(run, x, y) SIGN 0;                                       \
    }                                                                                              \
    OPERATION(int, name##_numbers, rt_value x, rt_value y)                                         \
    {                                                                                              \
        if (x.tag == RT_INTEGER && y.tag == RT_INTEGER)                                            \
            return (rt_int)x.bits SIGN(rt_int) y.bits;                                             \
        if (RT_LIKELY(IS_MODEST(x) && IS_MODEST(y)))                                               \
            return to_float(run, x) SIGN to_float(run, y);                                         \
        return EXACT(x) SIGN EXACT(y);                                                             \
    }

OPERATION(double, to_float, rt_value x)
{
    return x.tag == RT_INTEGER ? (double)(rt_int)x.bits : rt_as_float(x);
}

ORDER(lt, <);
ORDER(le, <=);
ORDER(eq, ==);

OPERATION(rt_int, to_integer, rt_value x)
{
    if (x.tag != RT_INTEGER && RT_RARELY(!rt_is_whole(rt_as_float(x))))
        FAIL();
    return x.tag == RT_INTEGER ? (rt_int)x.bits : (rt_int)rt_as_float(x);
}

OPERATION(rt_int, mod_integers, rt_int x, rt_int y)
{
    if (RT_RARELY(y == 0))
        FAIL();
    if (__builtin_constant_p(y) && y > 0 && !(y & (y - 1)))
        return x & (y - 1);
    if (!__builtin_constant_p(y) && RT_LIKELY(!((rt_bits)(x | y) >> 32)))
        return (unsigned)x % (unsigned)y;
    rt_int rest = y == -1 ? 0 : x % y;
    return rest != 0 && (rest ^ y) < 0 ? rest + y : rest;
}

/* For an x from 0 to below 2 y, as in going round a ring. */
OPERATION(rt_int, mod_once_integers, rt_int x, rt_int y)
{
    return x - (y & -(rt_int)(x >= y));
}

OPERATION(rt_int, idiv_integers, rt_int x, rt_int y)
{
    if (RT_RARELY(y == 0))
        FAIL();
    if (__builtin_constant_p(y) && y > 0 && !(y & (y - 1)))
        return x >> __builtin_ctzl(y);
    if (RT_LIKELY(!((rt_bits)(x | y) >> 32)))
        return (unsigned)x / (unsigned)y;
    return y == -1 ? (rt_int)(0 - (rt_bits)x) : x / y - ((x ^ y) < 0 && x % y != 0);
}

OPERATION(rt_int, shl_integers, rt_int x, rt_int y)
{
    return y <= -64 || y >= 64 ? 0 : y < 0 ? (rt_bits)x >> -y : (rt_bits)x << y;
}

OPERATION(rt_int, shr_integers, rt_int x, rt_int y)
{
    return shl_integers(run, x, 0 - (rt_bits)y);
}
OPERATION(rt_int, abs_integer, rt_int x)
{
    return x < 0 ? 0 - (rt_bits)x : (rt_bits)x;
}
OPERATION(rt_int, max_integers, rt_int x, rt_int y)
{
    return x < y ? y : x;
}
OPERATION(rt_int, min_integers, rt_int x, rt_int y)
{
    return y < x ? y : x;
}
OPERATION(double, negate_float, double x)
{
    return -x;
}
OPERATION(double, abs_float, double x)
{
    return __builtin_fabs(x);
}
OPERATION(double, idiv_floats, double x, double y)
{
    return __builtin_floor(x / y);
}
OPERATION(double, pow_floats, double x, double y)
{
    return y == 2 ? x * x : pow(x, y);
}
OPERATION(double, math_sqrt, double x)
{
    return __builtin_sqrt(x);
}
OPERATION(double, math_atan2, double y, double x)
{
    return atan2(y, x);
}

OPERATION(double, mod_floats, double x, double y)
{
    double rest = fmod(x, y);
    return (rest > 0 ? y < 0 : rest < 0 && y > 0) ? rest + y : rest;
}

OPERATION(double, math_log_base, double x, double base)
{
    return base == 2 ? log2(x) : base == 10 ? log10(x) : log(x) / log(base);
}

OPERATION(rt_int, rounded, double x, const char *why)
{
    if (RT_RARELY(!(x >= -0x1p63 && x < 0x1p63)))
        give_up(run, why);
    return (rt_int)x;
}

OPERATION(rt_int, math_floor, double x, const char *why)
{
    return rounded(run, __builtin_floor(x), why);
}
OPERATION(rt_int, math_ceil, double x, const char *why)
{
    return rounded(run, __builtin_ceil(x), why);
}

/* Loops. */

OPERATION(void, charge, rt_int work)
{
    if (RT_RARELY((run->fuel -= work) < 0))
        run->host->poll(run);
}

OPERATION(void, charge_between, rt_int first, rt_int last)
{
    charge(run, first < last ? last - first : first - last);
}

OPERATION(void, charge_for, const rt_table *table)
{
    charge(run, table->count);
}

OPERATION(void, charge_below, rt_int index, rt_int end)
{
    if (RT_RARELY(index >= end))
        give_up(run, "ipairs goes on for too long");
    charge(run, 1);
}

/* Well inside Lua's own limit, so that a recursion that overflows there is left to it. */
OPERATION(void, descend, rt_int slots, const char *why)
{
    if (RT_RARELY((run->depth += slots) > RT_DEEPEST ||
                  (char *)__builtin_frame_address(0) < run->stack_floor))
        give_up(run, why);
    charge(run, 1);
}

OPERATION(rt_int, same_integer, rt_int x)
{
    return x;
}
OPERATION(rt_int, next_integer, rt_int x, rt_int step)
{
    return x + step;
}

OPERATION(rt_int, integer_limit, rt_value limit, rt_int step)
{
    double x = rt_as_float(limit);
    if (limit.tag == RT_INTEGER)
        return limit.bits;
    if (step > 0 ? x >= 0x1p63 : x < -0x1p63)
        return step > 0 ? __LONG_MAX__ : RT_NIL_INT64;
    return rounded(run, step < 0 ? __builtin_ceil(x) : __builtin_floor(x),
                   "a loop has no sound limit");
}

OPERATION(int, integers_go_on, rt_int x, rt_int limit, rt_int step)
{
    if (step == 1 || step == -1)
        return step > 0 ? x < limit : x > limit;
    return step > 0 ? (rt_bits)limit - x >= (rt_bits)step : (rt_bits)x - limit >= 0 - (rt_bits)step;
}

OPERATION(int, floats_begin, double x, double limit, double step)
{
    if (step == 0)
        FAIL();
    return !(step > 0 ? limit < x : x < limit);
}

OPERATION(int, floats_go_on, double x, double limit, double step)
{
    return step > 0 ? x <= limit : limit <= x;
}

/* Any values. */

OPERATION(int, identical, rt_value x, rt_value y)
{
    return x.tag == y.tag && x.bits == y.bits;
}
OPERATION(int, equal, rt_value x, rt_value y)
{
    return rt_equal(x, y);
}
OPERATION(int, is_function_up_to, const rt_closure *closure, rt_int id)
{
    return closure->id <= id;
}
OPERATION(rt_value, opaque)
{
    return rt_tag(RT_OPAQUE, 0);
}

/* Strings. */

OPERATION(rt_int, string_length, rt_string text)
{
    return rt_length(text);
}
/* The digits of a number below 10,000, and its sign, as the word of a short string. */
RT_INLINE rt_string few_digits(rt_int number)
{
    rt_bits rest = number < 0 ? -number : number, bytes = '0' + rest % 10, length = 1;
    for (rest /= 10; rest; rest /= 10, length++)
        bytes = bytes << 8 | ('0' + rest % 10);
    return number < 0 ? (bytes << 8 | '-') << 8 | (2 * length + 3) : bytes << 8 | (2 * length + 1);
}

/* Keys such as x .. "," .. y fit a word. This gives 0 for any text that does not. */
static __attribute__((noinline, unused)) rt_string concat_short(rt_int count, const rt_value *parts)
{
    rt_bits bytes = 0, length = 0;
    for (const rt_value *part = parts; part < parts + count; part++) {
        rt_string word = part->tag == RT_STRING ? part->bits : 0;
        if (part->tag == RT_INTEGER && part->bits + 9999 <= 2 * 9999)
            word = few_digits(part->bits);
        if (!(word & 1) || length + rt_length(word) > RT_SHORT_STRING)
            return 0;
        bytes |= word >> 8 << 8 * length;
        length += rt_length(word);
    }
    return bytes << 8 | (2 * length + 1);
}

OPERATION(rt_string, concat, rt_int count, const rt_value *parts)
{
    rt_string word = concat_short(count, parts);
    if (word)
        return word;
    return run->host->concat(run, count, parts);
}

RT_INLINE unsigned byte_at(rt_string text, rt_int place)
{
    return (unsigned char)(text & 1 ? text >> 8 * place
                                    : (rt_bits)rt_as_text(text)->bytes[place - 1]);
}

OPERATION(rt_value, byte, rt_string text, rt_int place)
{
    place += place < 0 ? rt_length(text) + 1 : 0;
    return place >= 1 && place <= rt_length(text) ? rt_integer(byte_at(text, place)) : RT_NO_VALUE;
}

OPERATION(rt_string, substring, rt_string text, rt_int first, rt_int last)
{
    rt_int length = rt_length(text);
    if (RT_LIKELY(first == last && first >= 1 && first <= length))
        return rt_letter(byte_at(text, first));
    first = first > 0 ? first : first == 0 || first < -length ? 1 : length + first + 1;
    last = last > length ? length : last >= 0 ? last : last < -length ? 0 : length + last + 1;
    if (first > last)
        return 1;
    rt_int size = last - first + 1;
    if (text & 1)
        return (text >> 8 * first & ((1ULL << 8 * size) - 1)) << 8 | (2 * size + 1);
    return run->host->string(run, rt_as_text(text)->bytes + first - 1, size);
}
