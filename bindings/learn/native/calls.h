/* The functions of moonlab.native.learn, and what those that train share. */
#ifndef MLB_LEARN_CALLS_H
#define MLB_LEARN_CALLS_H
#include "learn/native/learn.h"

/* The stack of a call that trains, and of one that answers. */
enum { ENCODER = 1, DATASET, OPTIONS, SCHEMA, SUBJECT = DATASET, PARTS = OPTIONS };
enum { MLB_ROWS_PER_POLL = 4096 };

/* training.c */

typedef enum {
    MLB_NEEDS_NO_TARGET,
    MLB_NEEDS_NUMBERS,
    MLB_NEEDS_CLASSES,
    MLB_NEEDS_EITHER
} mlb_need;

/* Checks (encoder, dataset, options), and pushes the schema and the match. */
const ml_match *mlb_begin_training(lua_State *L, mlb_need needed);

/* A subset keeps the classes that none of its rows has. Labels number just the others. */
typedef struct {
    const uint32_t *labels; /* of each row */
    const uint32_t *codes;  /* the schema's, for each label */
    size_t count;
} mlb_labels;

/* They last until the calling C function returns. */
mlb_labels mlb_push_labels(lua_State *L, const ml_match *training);

/* Runs a job within the options' `seconds`. When they are up, the result is true, and any `hurry`
 * tells the engine to finish with what it has. ML_INVALID is explained as an overflow. */
bool mlb_run_in_time(lua_State *L, mlb_job job, void (*hurry)(void *self));

/* Gives the options' `report` a value and some packed numbers. True when it asks to stop. */
bool mlb_report_round(lua_State *L, double value, const double *numbers, size_t count);

/* These set a field of the table on top of the stack: to a string, or to a list of places + 1. */
void mlb_set_array(lua_State *L, const char *name, const void *items, size_t bytes);
void mlb_set_places(lua_State *L, const char *name, const uint32_t *places, size_t count);

/* Each takes (encoder, dataset, options) and gives a table. */
int mlb_learn_linear(lua_State *L);
int mlb_learn_neighbours(lua_State *L);
int mlb_learn_bayes(lua_State *L);
int mlb_learn_kmeans(lua_State *L);
int mlb_learn_logistic(lua_State *L);
int mlb_learn_svm(lua_State *L);
int mlb_learn_pca(lua_State *L);
int mlb_learn_mixture(lua_State *L);
int mlb_learn_hierarchy(lua_State *L);

/* answer.c: each takes (encoder, row or dataset, parts). */
int mlb_learn_predict(lua_State *L);
int mlb_learn_probabilities(lua_State *L);
int mlb_learn_distances(lua_State *L);   /* the first detail: see answer.h */
int mlb_learn_scores(lua_State *L);      /* the outputs, by class */
int mlb_learn_outputs(lua_State *L);     /* the same, as a list */
int mlb_learn_coordinates(lua_State *L); /* those of components, as a dataset */
int mlb_learn_nearest(lua_State *L);
/* Ignores the row. Gives the part `index`, which only makes answers quicker, or nothing. It follows
 * from the other parts, and is not saved. */
int mlb_learn_index(lua_State *L);

#endif
