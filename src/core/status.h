/* How an engine call ends. */
#ifndef ML_STATUS_H
#define ML_STATUS_H

typedef enum {
    ML_OK,
    ML_PAUSED,      /* the budget is spent: call again */
    ML_NO_MEMORY,   /* the allocator's ceiling, or the system's */
    ML_INVALID,     /* bad input; an ml_error says what, where the call takes one */
    ML_LIMIT,       /* past a stated limit of size or nesting */
    ML_IO,          /* the system refused a file */
    ML_TIMEOUT,     /* the caller's time is up */
    ML_INTERRUPTED, /* Ctrl-C */
} ml_status;

/* A failure in the user's terms. */
typedef struct {
    char text[1024];
} ml_error;

/* Fills `error`, which may be NULL, and returns `status`. */
ml_status ml_fail(ml_error *error, ml_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

const char *ml_status_text(ml_status status);

#define ML_TRY(call)                                                                               \
    do {                                                                                           \
        ml_status ml_tried = (call);                                                               \
        if (__builtin_expect(ml_tried != ML_OK, 0))                                                \
            return ml_tried;                                                                       \
    } while (0)

#endif
