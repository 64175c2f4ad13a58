/* What `is` and the comparisons evaluate. An integer never wraps round: overflow is an error. */
#include <float.h>
#include <math.h>
#include <time.h>

#include "logic/machine.h"

typedef ml_term_number number;

static double real_of(number x)
{
    return x.is_float ? x.real : (double)x.integer;
}

static number whole(int64_t value)
{
    return (number){.integer = value};
}

static _Noreturn void evaluation_error(ml_query *query, const char *name, const char *message)
{
    ml_query_throw(query, ML_BUILD(query, "evaluation_error", ML_ATOM(query, name)), "%s", message);
}

static number real(ml_query *query, double value)
{
    if (isnan(value))
        evaluation_error(query, "undefined", "the result is undefined.");
    if (isinf(value))
        evaluation_error(query, "float_overflow",
                         "the result is infinite, or too large for a float.");
    return (number){true, .real = value};
}

static void check_fits(ml_query *query, bool overflowed)
{
    if (overflowed)
        evaluation_error(query, "int_overflow",
                         "the result does not fit in a 64-bit integer. Use floats, as in 1.0.");
}

static void check_divisor(ml_query *query, number divisor)
{
    if (real_of(divisor) == 0)
        evaluation_error(query, "zero_divisor", "division by zero.");
}

int ml_term_number_compare(number a, number b)
{
    if (!a.is_float && !b.is_float)
        return (a.integer > b.integer) - (a.integer < b.integer);
    long double x = a.is_float ? a.real : (long double)a.integer;
    long double y = b.is_float ? b.real : (long double)b.integer;
    return (x > y) - (x < y);
}

static number narrowed(ml_query *query, __int128_t value)
{
    check_fits(query, value != (int64_t)value);
    return whole((int64_t)value);
}

static number rounded(ml_query *query, number x, double (*round_off)(double))
{
    if (!x.is_float)
        return x;
    check_fits(query, !(x.real >= -0x1p63 && x.real < 0x1p63));
    return whole((int64_t)round_off(x.real));
}

static number power(ml_query *query, int64_t base, int64_t exponent)
{
    int64_t result = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2)
            check_fits(query, __builtin_mul_overflow(result, base, &result));
        if (exponent / 2)
            check_fits(query, __builtin_mul_overflow(base, base, &base));
    }
    return whole(result);
}

static number shifted(ml_query *query, int64_t x, __int128_t left)
{
    if (left <= 0 || x == 0)
        return whole(x >> (int)ML_MIN(left < 0 ? -left : 0, 63));
    check_fits(query, left > 63);
    return narrowed(query, x * ((__int128_t)1 << (int)left));
}

static number divided(ml_query *query, uint32_t id, int64_t x, int64_t y)
{
    check_divisor(query, whole(y));
    int64_t rest = y == -1 ? 0 : x % y;
    bool below = rest && (rest < 0) != (y < 0);
    if (id == ML_ID_REM || id == ML_ID_MOD)
        return whole(id == ML_ID_MOD && below ? rest + y : rest);
    return narrowed(query, y == -1 ? -(__int128_t)x : x / y - (id == ML_ID_DIV && below));
}

/* A draw counts as a change, so that the loop check lets a goal try its luck again. */
ml_random *ml_query_random(ml_query *query)
{
    query->kb->generation++;
    if (query->kb->has_random)
        return &query->kb->random;
    return query->options.random ? query->options.random : &query->random;
}

static int64_t positive(ml_query *query, int64_t x)
{
    if (x < 1)
        ml_query_type_error(query, "not_less_than_one", ml_term_from_number(query, whole(x)));
    return x;
}

static number apply_to_integers(ml_query *query, uint32_t id, int64_t x, int64_t y)
{
    switch (id) {
    case ML_ID_GCD:
        for (int64_t rest; y; x = y, y = rest)
            rest = y == -1 ? 0 : x % y;
        return narrowed(query, x < 0 ? -(__int128_t)x : x);
    case ML_ID_LEFT:
        return shifted(query, x, y);
    case ML_ID_RIGHT:
        return shifted(query, x, -(__int128_t)y);
    case ML_ID_BIT_AND:
        return whole(x & y);
    case ML_ID_BIT_OR:
        return whole(x | y);
    case ML_ID_XOR:
        return whole(x ^ y);
    case ML_ID_MSB:
        return whole(63 - __builtin_clzll((uint64_t)positive(query, x)));
    case ML_ID_RANDOM:
        return whole(
            (int64_t)ml_random_below(ml_query_random(query), (uint64_t)positive(query, x)));
    case ML_ID_BIT_NOT:
        return whole(~x);
    default:
        return divided(query, id, x, y);
    }
}

static number apply(ml_query *query, uint32_t id, number a, number b)
{
    static double (*const rounding[])(double) = {round, round, trunc, floor, ceil};
    static double (*const analytic[])(double) = {sqrt, sin,  cos,  tan, asin, acos,  atan,
                                                 sinh, cosh, tanh, exp, log2, log10, log};
    static const double constants[] = {M_PI, M_E, DBL_EPSILON, INFINITY};
    bool exact = !a.is_float && !b.is_float;
    __int128_t i = a.integer, j = b.integer;
    double x = real_of(a), y = real_of(b);
    switch (id) {
    case ML_ID_ADD:
        return exact ? narrowed(query, i + j) : real(query, x + y);
    case ML_ID_SUBTRACT:
        return exact ? narrowed(query, i - j) : real(query, x - y);
    case ML_ID_MULTIPLY:
        return exact ? narrowed(query, i * j) : real(query, x * y);
    case ML_ID_DIVIDE:
        if (x == 0 && y == 0)
            evaluation_error(query, "undefined", "division by zero.");
        check_divisor(query, b);
        return exact && i % j == 0 ? narrowed(query, i / j) : real(query, x / y);
    case ML_ID_MIN:
    case ML_ID_MAX:
        if (ml_term_number_compare(a, b) == 0)
            return a.is_float ? a : b;
        return (ml_term_number_compare(a, b) < 0) == (id == ML_ID_MIN) ? a : b;
    case ML_ID_POWER:
    case ML_ID_CARET:
        if (y < 0)
            check_divisor(query, a);
        return exact && (j >= 0 || i == 1 || i == -1) ? power(query, a.integer, b.integer)
                                                      : real(query, pow(x, y));
    case ML_ID_LOG_TO_BASE:
        return real(query, log(y) / log(x));
    case ML_ID_COPYSIGN:
        return real(query, copysign(x, y));
    case ML_ID_WHOLE_PART:
        return a.is_float ? real(query, trunc(x)) : a;
    case ML_ID_FRACTION:
        return a.is_float ? real(query, x - trunc(x)) : whole(0);
    case ML_ID_MAX_INTEGER:
        return whole(INT64_MAX);
    case ML_ID_MIN_INTEGER:
        return whole(INT64_MIN);
    case ML_ID_RANDOM_FLOAT:
        return real(query, ml_random_unit(ml_query_random(query)));
    case ML_ID_CPUTIME:
        query->kb->generation++;
        return real(query, (double)clock() / CLOCKS_PER_SEC);
    case ML_ID_ATAN2:
    case ML_ID_ATAN_OF_TWO:
        return real(query, atan2(x, y));
    case ML_ID_NEGATE:
        return exact ? narrowed(query, -i) : (number){true, .real = -x};
    case ML_ID_PLUS:
        return a;
    case ML_ID_ABS:
        return exact ? narrowed(query, i < 0 ? -i : i) : (number){true, .real = fabs(x)};
    case ML_ID_SIGN:
        return exact ? whole((i > 0) - (i < 0)) : real(query, (x > 0) - (x < 0));
    case ML_ID_INTEGER ... ML_ID_CEILING:
        return rounded(query, a, rounding[id - ML_ID_INTEGER]);
    case ML_ID_TO_FLOAT:
        return real(query, x);
    case ML_ID_SQRT ... ML_ID_LOG:
        return real(query, analytic[id - ML_ID_SQRT](x));
    case ML_ID_PI ... ML_ID_INF:
        return (number){true, .real = constants[id - ML_ID_PI]};
    default:
        if (!exact)
            ml_query_type_error(query, "integer", ml_term_from_number(query, a.is_float ? a : b));
        return apply_to_integers(query, id, a.integer, b.integer);
    }
}

static bool is_function(ml_term symbol)
{
    return ml_tag_of(symbol) == ML_TERM_SYMBOL && ml_id_of(symbol) >= ML_FIRST_FUNCTION &&
           ml_id_of(symbol) < ML_KNOWN_COUNT;
}

static _Noreturn void refuse_operand(ml_query *query, ml_term term)
{
    if (ml_is_variable(term))
        ml_query_type_error(query, "number", term);
    ml_term culprit = ml_head(query, term) == ML_KNOWN(CONS)
                          ? term
                          : ml_term_indicator(query, ml_head(query, term));
    ml_term formal = ML_BUILD(query, "type_error", ML_ATOM(query, "evaluable"), culprit);
    ml_query_throw(query, formal, "expected a number, got %s.", ml_term_brief(query, term));
}

static number pop_number(ml_query *query)
{
    bool is_float = ml_terms_pop(&query->pending);
    return (number){is_float, .integer = (int64_t)ml_terms_pop(&query->pending)};
}

/* A bare symbol on the stack is a function whose operands are now on query->pending. */
static number evaluate_nested(ml_query *query, ml_term root)
{
    size_t base = query->stack.count, steps = 0;
    ml_terms_push(query, &query->stack, root);
    while (query->stack.count > base) {
        ml_term term = ml_terms_pop(&query->stack), symbol = ml_head(query, term);
        number value;
        /* [X] stands for X, as it does where "a" is a list of one code. */
        if (symbol == ML_KNOWN(CONS) && ml_argument(query, term, 2) == ML_KNOWN(NIL) &&
            ml_tag_of(ml_argument(query, term, 1)) == ML_TERM_SMALL)
            term = symbol = ml_argument(query, term, 1);
        if (!is_function(symbol)) {
            if (!ml_term_to_number(query, term, &value))
                refuse_operand(query, term);
        } else if (term == symbol) {
            number b = ml_arity_of(symbol) > 1 ? pop_number(query) : whole(0);
            number a = ml_arity_of(symbol) > 0 ? pop_number(query) : whole(0);
            value = apply(query, ml_id_of(symbol), a, b);
        } else {
            ml_term_count_step(query, &steps, root, root);
            ml_terms_push(query, &query->stack, symbol);
            for (size_t place = ml_arity_of(symbol); place > 0; place--)
                ml_terms_push(query, &query->stack, ml_argument(query, term, place));
            continue;
        }
        ml_terms_push(query, &query->pending, (ml_term)value.integer);
        ml_terms_push(query, &query->pending, value.is_float);
    }
    return pop_number(query);
}

/* Most expressions are a small integer, or one operation on two of them. */
number ml_term_evaluate(ml_query *query, ml_term term)
{
    if (ml_tag_of(term) == ML_TERM_SMALL)
        return whole(ml_small_of(term));
    ml_term symbol = ml_head(query, term);
    if (is_function(symbol) && ml_arity_of(symbol) == 2) {
        ml_term a = ml_argument(query, term, 1), b = ml_argument(query, term, 2);
        if (ml_tag_of(a) == ML_TERM_SMALL && ml_tag_of(b) == ML_TERM_SMALL)
            return apply(query, ml_id_of(symbol), whole(ml_small_of(a)), whole(ml_small_of(b)));
    }
    return evaluate_nested(query, term);
}
