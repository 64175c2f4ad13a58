/* Cuts UTF-8 text into records of cells: CSV and its kin, words between spaces, or ARFF. */
#ifndef ML_RECORDS_H
#define ML_RECORDS_H
#include "core/core.h"

enum {
    ML_SPACES = ' ', /* as a separator: any run of spaces and tabs */
    ML_ARFF = '@',   /* commas or spaces, both kinds of quote, escapes, comments and braces */
    ML_SHEET = 0x1E, /* between a worksheet's cells: its text is quoted, and a row is one line */
    ML_LONGEST_RECORD = 64 << 20,
};

/* Without the blanks around it, except inside ARFF's quotes. */
typedef struct {
    const char *text;
    size_t length;
    bool quoted;
    bool literal; /* it stood in ARFF's quotes, which tell '?' from ? */
} ml_cell;

typedef struct {
    char separator;
    size_t above;          /* lines to leave out at the top */
    const double *skipped; /* the numbers of other lines to leave out, ascending */
    size_t skipped_count;
    bool comments; /* leave out the lines that ml_is_comment accepts */
    size_t width;  /* fill up shorter records with empty cells */
} ml_dialect;

/* Read `cells`, `count` and `line`; the rest is private. */
typedef struct {
    ml_cell *cells;
    size_t count, line;
    ml_alloc *alloc;
    ml_dialect dialect;
    const char *at, *end, *next_feed;
    size_t lines_read, capacity;
    ml_buffer unquoted;
} ml_records;

/* The text and the skipped lines must outlive it. */
void ml_records_begin(ml_records *records, const ml_buffer *text, ml_dialect dialect);

/* Lends the next record that has something in it. At the end, `count` is 0. */
ml_status ml_records_next(ml_records *records, ml_error *error);

/* No more records than this are still to come. */
size_t ml_records_most(const ml_records *records);

/* Accepts one that is zeroed. */
void ml_records_free(ml_records *records);

/* Whether a line is # alone, or begins with # and then a blank or another #. "#1" may be data. */
bool ml_is_comment(const char *text, size_t length);

/* Blanks what is not ASCII in the comments of ARFF, which old files have in any encoding. */
void ml_arff_clean_comments(ml_buffer *text);

/* The cell without any of these texts at its two ends. `texts` ends with NULL. */
ml_cell ml_cell_strip(ml_cell cell, const char *const *texts);

#endif
