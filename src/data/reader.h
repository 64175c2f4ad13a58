/* Fills a dataset's columns from records. It settles nothing that is in doubt: it keeps evidence,
 * on which the caller accepts the result, explains, or reads again with more said. */
#ifndef ML_READER_H
#define ML_READER_H
#include "data/levels.h"
#include "data/records.h"

typedef enum {
    ML_READ_EITHER, /* numbers or words; with both, the column's cells are not to be used */
    ML_READ_NUMBER, /* also with a currency or percent sign; words are counted and left missing */
    ML_READ_CATEGORY,
    ML_READ_DECLARED, /* only the levels given beforehand; other words are counted */
    ML_READ_NOTHING,
} ml_reading;

typedef enum {
    ML_SIGHT_WORD,
    ML_SIGHT_POINT,       /* a number only if the decimal mark is a point: 1.5 or 1,234,567 */
    ML_SIGHT_COMMA,       /* 1,5 */
    ML_SIGHT_MAYBE_POINT, /* 1.234, read as a fraction */
    ML_SIGHT_MAYBE_COMMA, /* 1,234, read as a fraction */
    ML_SIGHT_CODE,        /* digits that a number would not keep: 00123, or 12345678901234567 */
    ML_SIGHTS,
} ml_sight;

/* The first cell of its kind; `line` is 0 until there is one. */
typedef struct {
    size_t line;
    char text[64];
} ml_sighting;

typedef struct {
    ml_reading reading;
    ml_levels levels;
    char unit[16];       /* may follow the numbers of an ML_READ_NUMBER column */
    bool may_label_rows; /* it does if it has another word in each row */
    bool has_quoted_word;
    size_t numbers, words;
    ml_sighting first[ML_SIGHTS];
} ml_column_reader;

/* Start from zeroes, and set the fields down to `missing`. */
typedef struct {
    ml_records records;
    ml_dataset *data;  /* with its columns begun and named */
    char mark;         /* the decimal mark, or 0 to take either */
    ml_levels missing; /* the cells that stand for a missing value */
    ml_column_reader *columns;
    size_t column_count, room;
    /* Whether any of `missing` begins with this byte, which spares most cells the look-up. */
    bool starts_missing[UINT8_MAX + 1];
    bool missing_numbers; /* whether a number, such as -999, stands for a missing value */
    ml_cell *spread;      /* a sparse ARFF row, written out */
    ml_sighting last;     /* the first cell of the last row */
} ml_reader;

/* 1 when the cell begins with the apostrophe that the writer of CSV put there, and else 0. */
size_t ml_cell_guard(const ml_records *records, ml_cell cell);

/* Makes `columns`, whose readings and declared levels the caller then sets. */
ml_status ml_reader_begin(ml_reader *reader);

/* Reads about `budget` cells. ML_OK when the dataset is whole. */
ml_status ml_reader_step(ml_reader *reader, size_t budget, ml_error *error);

/* Frees all but the dataset. */
void ml_reader_free(ml_reader *reader);

#endif
