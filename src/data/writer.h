/* CSV whose text stays text: no cell that is written can become a spreadsheet's formula. */
#ifndef ML_WRITER_H
#define ML_WRITER_H
#include "data/dataset.h"

/* Start from {.text.alloc = alloc, .separator = ','}, and end with ml_buffer_free(&text). */
typedef struct {
    ml_buffer text;
    char separator;
    size_t cells; /* in this row so far */
    bool filled;  /* whether any of them has something in it */
} ml_writer;

ml_status ml_write_text(ml_writer *writer, const char *text, size_t length);
/* NaN is an empty cell. */
ml_status ml_write_number(ml_writer *writer, double number);
ml_status ml_write_integer(ml_writer *writer, int64_t number);
ml_status ml_write_row_end(ml_writer *writer);

ml_status ml_write_header(ml_writer *writer, const ml_dataset *data);
ml_status ml_write_row(ml_writer *writer, const ml_dataset *data, size_t row);

/* 1 when the text begins with the apostrophe that the writer puts before a formula, and else 0. */
size_t ml_formula_guard(const char *text, size_t length);

#endif
