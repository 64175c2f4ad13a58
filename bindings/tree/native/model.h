/* What the parts of moonlab.native.tree share. Trees, nodes and columns count from 1 in arguments
 * and results, and from 0 in events. */
#ifndef MLB_TREE_MODEL_H
#define MLB_TREE_MODEL_H
#include "data/schema.h"
#include "support/native/support.h"
#include "tree/forest.h"
#include "tree/predict.h"
#include "tree/settings.h"

/* Raises unless the schema has a target that trees can learn. */
void mlb_check_tree_target(lua_State *L, const ml_schema *schema);

/* Pushes a model of `count` empty trees over the schema at `schema`, which it keeps alive. */
ml_forest *mlb_new_forest(lua_State *L, int schema, size_t count, bool share_missing);
const ml_forest *mlb_check_forest(lua_State *L, int index);
/* The model at `index`, and the tree that the next argument names. */
const ml_tree *mlb_check_tree(lua_State *L, int index);
size_t mlb_check_node(lua_State *L, int index, const ml_tree *tree);

/* The inputs of a matched dataset. Pushes scratch memory: leave it on the stack. */
ml_tree_column *mlb_tree_columns(lua_State *L, const ml_match *match);

/* Trees number the classes in their own way, since of tied classes the first wins. */
typedef enum {
    MLB_AS_LISTED,
    MLB_AS_FIRST_SEEN,
    MLB_SEEN_FIRST, /* as listed, but those that no row has come last */
} mlb_class_order;

typedef struct {
    int32_t of_class[ML_TREE_MOST_CLASSES];
    size_t learned; /* no row has a label from here on, unless they are numbered as listed */
} mlb_labels;

void mlb_number_classes(const ml_match *match, mlb_class_order order, mlb_labels *out);
/* Pushes the schema's class for each label, or nil when it has none. */
void mlb_push_class_order(lua_State *L, const ml_schema *schema, const mlb_labels *labels);
/* With the `row_weights` in the table at `options`. Pushes scratch memory: leave it on the stack.
 */
ml_tree_examples mlb_tree_examples(lua_State *L, const ml_match *match, const mlb_labels *labels,
                                   int options);

/* The `votes` or `starts` in the table at `options`, with `learned`. Pushes likewise. */
ml_ensemble mlb_tree_ensemble(lua_State *L, const ml_forest *forest, int options);

ml_tree_settings mlb_tree_settings(lua_State *L, int options);

/* Runs a job for the `seconds` in the table at `options`, and then hurries it to its end. Says
 * whether it had to. */
bool mlb_run_trees(lua_State *L, mlb_job *job, int options, void (*hurry)(void *self));

/* The `criterion` in the table at `options`. */
ml_tree_criterion mlb_tree_criterion(lua_State *L, int options);

int mlb_tree_grow(lua_State *L);
int mlb_tree_adaboost(lua_State *L);
int mlb_tree_boost(lua_State *L);
int mlb_tree_survey(lua_State *L);
int mlb_tree_predict(lua_State *L);
int mlb_tree_probabilities(lua_State *L);
int mlb_tree_predictor(lua_State *L);

#endif
