/* A term is one tagged word. Words refer to the heap by index, so that the heap can move. */
#ifndef ML_LOGIC_TERM_H
#define ML_LOGIC_TERM_H
#include "core/core.h"

typedef uint64_t ml_term;

typedef enum {
    ML_TERM_VARIABLE, /* a heap index; unbound when that cell refers to itself */
    ML_TERM_COMPOUND, /* the heap index of a symbol, which the arguments follow */
    ML_TERM_SYMBOL,   /* a number and an arity; with arity 0, an atom */
    ML_TERM_SMALL,    /* an integer of 61 bits; other numbers are compounds of two halves */
    ML_TERM_SLOT,     /* in a stored term: a variable, by number */
} ml_term_tag;

/* Cell 0 of the heap is never used. */
#define ML_NO_TERM ((ml_term)0)
#define ML_TAGGED(tag, value) ((ml_term)(value) << 3 | (tag))
#define ML_SYMBOL(id, arity) ((ml_term)(id) << 32 | ML_TAGGED(ML_TERM_SYMBOL, arity))
#define ML_SMALL(value) ML_TAGGED(ML_TERM_SMALL, value)

enum { ML_MOST_ARGUMENTS = 1 << 24 };

static inline ml_term_tag ml_tag_of(ml_term term)
{
    return (ml_term_tag)(term & 7);
}

static inline size_t ml_index_of(ml_term term)
{
    return (size_t)(term >> 3);
}

static inline int64_t ml_small_of(ml_term term)
{
    return (int64_t)term >> 3;
}

static inline uint32_t ml_id_of(ml_term symbol)
{
    return (uint32_t)(symbol >> 32);
}

static inline uint32_t ml_arity_of(ml_term symbol)
{
    return (uint32_t)symbol >> 3;
}

/* Symbols that the engine knows by number. Control constructs come first, functions last.
 * Numbers in two halves count as control, so that one test tells a predicate from all else. */
/* clang-format off */
#define ML_KNOWN_SYMBOLS(X)                                                                        \
    X(AND, ",", 2) X(TRUE, "true", 0) X(CUT, "!", 0) X(OR, ";", 2) X(IF, "->", 2)                  \
    X(SOFT_IF, "*->", 2) X(SOFT_CUT, "$soft_cut", 1) X(CATCH, "$catch", 3)                         \
    X(END_CATCH, "$end_catch", 1) X(ANSWERED, "$answered", 2) X(HALT, "$halt", 0)                  \
    X(CALL, "call", 1) X(CUT_TO, "$cut", 1) X(EXIT, "$exit", 1) X(CONSULT, "$consult", 0)          \
    X(NOT, "\\+", 1) X(CLAUSE, "clause", 2) X(RETRACT, "$retract", 2)                              \
    X(FLOAT, "$float", 2) X(LARGE, "$large", 2)                                                    \
    X(FAIL, "fail", 0) X(NIL, "[]", 0) X(CONS, "[|]", 2) X(CURLY, "{}", 1) X(RULE, ":-", 2)        \
    X(DIRECTIVE, ":-", 1) X(QUESTION, "?-", 1) X(GRAMMAR, "-->", 2) X(EXPAND, "$expand", 1)        \
    X(FRAME, "$frame", 5) X(STEP, "$step", 5)                                                      \
    X(NAMED, "$VAR", 1) X(COMMA, ",", 0) X(DASH, "-", 0) X(SEMICOLON, ";", 0)                      \
    X(SUSPENDED, "$suspended", 2) X(WATCH, "$watch", 3) X(LOAD, "$load", 0) X(MODULE, ":", 2)      \
    X(PHRASE, "phrase", 0) X(UNIFY, "=", 2) X(CONSTRAINED, "$constrained", 2)                      \
    X(LESS, "<", 0) X(EQUAL, "=", 0) X(GREATER, ">", 0)                                            \
    X(ADD, "+", 2) X(SUBTRACT, "-", 2) X(MULTIPLY, "*", 2) X(DIVIDE, "/", 2) X(MIN, "min", 2)      \
    X(MAX, "max", 2) X(POWER, "**", 2) X(CARET, "^", 2) X(ATAN2, "atan2", 2) X(NEGATE, "-", 1)     \
    X(ATAN_OF_TWO, "atan", 2) X(LOG_TO_BASE, "log", 2) X(COPYSIGN, "copysign", 2)                  \
    X(PLUS, "+", 1) X(ABS, "abs", 1) X(SIGN, "sign", 1) X(INTEGER, "integer", 1)                   \
    X(ROUND, "round", 1) X(TRUNCATE, "truncate", 1) X(FLOOR, "floor", 1) X(CEILING, "ceiling", 1)  \
    X(TO_FLOAT, "float", 1) X(SQRT, "sqrt", 1) X(SIN, "sin", 1) X(COS, "cos", 1) X(TAN, "tan", 1)  \
    X(ASIN, "asin", 1) X(ACOS, "acos", 1) X(ATAN, "atan", 1) X(SINH, "sinh", 1) X(COSH, "cosh", 1) \
    X(TANH, "tanh", 1) X(EXP, "exp", 1) X(LOG2, "log2", 1) X(LOG10, "log10", 1) X(LOG, "log", 1)   \
    X(WHOLE_PART, "float_integer_part", 1) X(FRACTION, "float_fractional_part", 1)                 \
    X(PI, "pi", 0) X(E, "e", 0) X(EPSILON, "epsilon", 0) X(INF, "inf", 0)                          \
    X(MAX_INTEGER, "max_integer", 0) X(MIN_INTEGER, "min_integer", 0)                              \
    X(RANDOM_FLOAT, "random_float", 0) X(CPUTIME, "cputime", 0) X(RANDOM, "random", 1)             \
    X(QUOTIENT, "//", 2) X(DIV, "div", 2) X(MOD, "mod", 2) X(REM, "rem", 2) X(GCD, "gcd", 2)       \
    X(LEFT, "<<", 2) X(RIGHT, ">>", 2) X(BIT_AND, "/\\", 2) X(BIT_OR, "\\/", 2) X(XOR, "xor", 2)   \
    X(BIT_NOT, "\\", 1) X(MSB, "msb", 1)
/* clang-format on */

#define ML_KNOWN_ID(key, name, arity) ML_ID_##key,
#define ML_KNOWN_ARITY(key, name, arity) ML_ARITY_##key = (arity),
enum { ML_KNOWN_SYMBOLS(ML_KNOWN_ID) ML_KNOWN_COUNT };
enum { ML_KNOWN_SYMBOLS(ML_KNOWN_ARITY) };
enum {
    ML_LAST_CONTROL = ML_ID_LARGE,
    ML_FIRST_FUNCTION = ML_ID_ADD,
};
#define ML_KNOWN(key) ML_SYMBOL(ML_ID_##key, ML_ARITY_##key)

typedef struct {
    bool is_float;
    union {
        int64_t integer;
        double real;
    };
} ml_term_number;

#endif
