/* CSV whose text stays text: no cell that is written can become a spreadsheet's formula. */
#ifndef ML_WRITER_H
#define ML_WRITER_H
#include "data/dataset.h"

/* The cells that stand for a missing value by default. The list ends with NULL. */
extern const char *const ml_missing_markers[];

/* Start from {.text.alloc = alloc, .separator = ','}, and end with ml_buffer_free(&text). */
typedef struct {
    ml_buffer text;
    char separator;
    bool keeps_markers; /* text such as NA is no missing value, and gets an apostrophe too */
    size_t cells;       /* in this row so far */
    bool filled;        /* whether any of them has something in it */
} ml_writer;

ml_status ml_write_text(ml_writer *writer, const char *text, size_t length);
/* These two leave it to the caller whether the text is safe. */
ml_status ml_write_plain(ml_writer *writer, const char *text, size_t length);
ml_status ml_write_quoted(ml_writer *writer, const char *text, size_t length, bool guarded);
/* NaN is an empty cell. */
ml_status ml_write_number(ml_writer *writer, double number);
ml_status ml_write_integer(ml_writer *writer, int64_t number);
ml_status ml_write_row_end(ml_writer *writer);

ml_status ml_write_header(ml_writer *writer, const ml_dataset *data);
ml_status ml_write_row(ml_writer *writer, const ml_dataset *data, size_t row);

/* 1 when the text begins with the apostrophe that the writer puts before a formula or a marker,
 * and else 0. */
size_t ml_text_guard(const char *text, size_t length);

#endif
