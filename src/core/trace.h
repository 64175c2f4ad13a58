/* The one way in which engines show their work: events, each a kind and some named fields. */
#ifndef ML_TRACE_H
#define ML_TRACE_H
#include "core/state.h"

typedef enum {
    ML_FIELD_ABSENT,
    ML_FIELD_BOOLEAN,
    ML_FIELD_INTEGER,
    ML_FIELD_NUMBER,
    ML_FIELD_TEXT,
    ML_FIELD_STATE, /* or an action */
    ML_FIELD_INTEGERS,
    ML_FIELD_NUMBERS,
} ml_field_type;

typedef struct {
    const char *name;
    ml_field_type type;
    union {
        int64_t integer;
        double number;
        const char *text;
        ml_state state;
        const int64_t *integers;
        const double *numbers;
    };
    size_t count; /* of a list */
} ml_field;

/* `emit` copies what it keeps. It may fail or longjmp, and is for the engine's own thread only. */
typedef struct {
    ml_status (*emit)(void *self, const char *kind, const ml_field *fields, size_t count);
    void *self;
} ml_trace;

#define ML_BOOLEAN(key, value) ((ml_field){key, ML_FIELD_BOOLEAN, .integer = (value)})
#define ML_INTEGER(key, value) ((ml_field){key, ML_FIELD_INTEGER, .integer = (int64_t)(value)})
#define ML_NUMBER(key, value) ((ml_field){key, ML_FIELD_NUMBER, .number = (value)})
#define ML_TEXT(key, value) ((ml_field){key, ML_FIELD_TEXT, .text = (value)})
#define ML_STATE(key, value) ((ml_field){key, ML_FIELD_STATE, .state = (value)})
#define ML_INTEGERS(key, list, n) ((ml_field){key, ML_FIELD_INTEGERS, .integers = (list), (n)})
#define ML_NUMBERS(key, list, n) ((ml_field){key, ML_FIELD_NUMBERS, .numbers = (list), (n)})
#define ML_WHEN(condition, field) ((condition) ? (field) : (ml_field){.type = ML_FIELD_ABSENT})

/* Gives a status. With a NULL trace the fields are not evaluated. */
#define ML_TRACE(trace, kind, ...)                                                                 \
    ((trace) ? (trace)->emit((trace)->self, kind, (const ml_field[]){__VA_ARGS__},                 \
                             sizeof((const ml_field[]){__VA_ARGS__}) / sizeof(ml_field))           \
             : ML_OK)

#endif
