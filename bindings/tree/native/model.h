/* What the parts of moonlab.native.tree share. Trees, nodes and columns count from 1 in arguments
 * and results, and from 0 in events. */
#ifndef MLB_TREE_MODEL_H
#define MLB_TREE_MODEL_H
#include "data/schema.h"
#include "support/native/support.h"
#include "tree/forest.h"

/* Pushes a model of `count` empty trees over the schema at `schema`, which it keeps alive. */
ml_forest *mlb_new_forest(lua_State *L, int schema, size_t count, bool share_missing);
const ml_forest *mlb_check_forest(lua_State *L, int index);
/* The model at `index`, and the tree that the next argument names. */
const ml_tree *mlb_check_tree(lua_State *L, int index);
size_t mlb_check_node(lua_State *L, int index, const ml_tree *tree);

/* The inputs of a matched dataset. Pushes scratch memory: leave it on the stack. */
ml_tree_column *mlb_tree_columns(lua_State *L, const ml_match *match);

/* The `criterion` in the table at `options`. */
ml_tree_criterion mlb_tree_criterion(lua_State *L, int options);

int mlb_tree_grow(lua_State *L);
int mlb_tree_survey(lua_State *L);
int mlb_tree_predict(lua_State *L);
int mlb_tree_probabilities(lua_State *L);

#endif
