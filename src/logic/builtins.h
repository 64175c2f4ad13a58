/* What the files of built-in predicates share. Each such predicate has at most one answer. */
#ifndef ML_LOGIC_BUILTINS_H
#define ML_LOGIC_BUILTINS_H
#include "logic/machine.h"

#define ARGUMENT(place) ml_argument(query, goal, place)

typedef struct {
    const char *name;
    uint32_t arity;
    ml_builtin *run;
} ml_builtin_row;

/* Each list ends with a NULL name. */
extern const ml_builtin_row ml_term_builtins[], ml_test_builtins[], ml_list_builtins[],
    ml_text_builtins[], ml_output_builtins[], ml_program_builtins[], ml_error_builtins[],
    ml_waiting_builtins[];

/* builtins.c */
int64_t ml_query_integer(ml_query *query, ml_term term);
/* An integer that is not negative. One too large for a size_t becomes the largest. */
size_t ml_query_count(ml_query *query, ml_term term);
/* As ml_term_spread, for a list that must be whole. Gives the stack's count before. */
size_t ml_query_spread_list(ml_query *query, ml_term list);

/* list_builtins.c */
/* Abandons the findalls that began since query->bag was `kept`. */
void ml_query_drop_bags(ml_query *query, size_t kept);

/* text_builtins.c */
/* Adds to query->text an atom, a number, or a list of codes or of characters. */
void ml_query_add_text_of(ml_query *query, ml_term term);
void ml_query_add_character(ml_query *query, ml_term code);
/* The atom for all that query->text holds. */
ml_term ml_query_text_atom(ml_query *query);

/* output.c */
/* Prints query->text. */
void ml_query_output(ml_query *query);
/* The column that is reached from `column` by printing the text. */
size_t ml_column_after(size_t column, const char *text, size_t size);
/* Abandons the with_output_tos that began since query->captures had `kept` items. */
void ml_query_drop_captures(ml_query *query, size_t kept);

/* waiting.c */
/* As ml_term_store and ml_term_load_all, but the goals that wait on the term are copied with it. */
void ml_term_store_with_goals(ml_query *query, ml_term term, size_t *slots);
ml_term ml_term_load_with_goals(ml_query *query, const ml_term *cells, size_t size, size_t slots);

/* format.c */
ml_builtin ml_builtin_format;

#endif
