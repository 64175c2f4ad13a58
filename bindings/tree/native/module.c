/* moonlab.native.tree: models, and what can be read from them. */
#include "data/native/dataset.h"
#include "tree/native/model.h"

static void release_forest(void *forest, ml_alloc *alloc)
{
    (void)alloc;
    ml_forest_free(forest);
}

static const mlb_type FOREST = {"moonlab.Trees", sizeof(ml_forest), 1, release_forest, false};

void mlb_check_tree_target(lua_State *L, const ml_schema *schema)
{
    if (!schema->target)
        mlb_error(L, "a tree needs a target");
    size_t classes = ml_schema_classes(schema);
    if (classes > ML_TREE_MOST_CLASSES)
        mlb_error(L, "a tree takes at most %d classes, and \"%s\" has %zu. Is it the right target?",
                  ML_TREE_MOST_CLASSES, schema->target->name, classes);
}

ml_forest *mlb_new_forest(lua_State *L, int schema_index, size_t count, bool share_missing)
{
    const ml_schema *schema = mlb_check_schema(L, schema_index);
    mlb_check_tree_target(L, schema);
    ml_forest *forest = mlb_new(L, &FOREST);
    lua_pushvalue(L, schema_index);
    lua_setiuservalue(L, -2, 1);
    uint32_t *levels = mlb_scratch(L, schema->input_count, sizeof *levels);
    /* A category with no level at all is still no number. */
    for (size_t i = 0; i < schema->input_count; i++)
        if (schema->inputs[i].type == ML_COLUMN_CATEGORY)
            levels[i] = (uint32_t)ML_MAX(schema->inputs[i].level_count, 1);
    ml_tree_shape shape = {schema->input_count, levels, ml_schema_classes(schema)};
    mlb_check(L, ml_forest_init(forest, mlb_alloc(L), &shape, count, share_missing));
    lua_pop(L, 1);
    return forest;
}

const ml_forest *mlb_check_forest(lua_State *L, int index)
{
    return mlb_object(L, index, &FOREST);
}

static size_t check_place(lua_State *L, int index, size_t count)
{
    lua_Integer place = luaL_checkinteger(L, index);
    luaL_argcheck(L, place >= 1 && (size_t)place <= count, index, "out of range");
    return (size_t)place - 1;
}

const ml_tree *mlb_check_tree(lua_State *L, int index)
{
    const ml_forest *forest = mlb_check_forest(L, index);
    return &forest->trees[check_place(L, index + 1, forest->count)];
}

size_t mlb_check_node(lua_State *L, int index, const ml_tree *tree)
{
    return check_place(L, index, tree->size);
}

ml_tree_criterion mlb_tree_criterion(lua_State *L, int options)
{
    static const char *const names[] = {[ML_TREE_ENTROPY] = "entropy",
                                        [ML_TREE_GINI] = "gini",
                                        [ML_TREE_VARIANCE] = "variance",
                                        NULL};
    luaL_checktype(L, options, LUA_TTABLE);
    return mlb_choice_field(L, options, "criterion", names, ML_TREE_ENTROPY);
}

ml_tree_column *mlb_tree_columns(lua_State *L, const ml_match *match)
{
    const ml_dataset *data = match->data;
    ml_tree_column *columns = mlb_scratch(L, match->schema->input_count, sizeof *columns);
    for (size_t i = 0; i < match->schema->input_count; i++) {
        const ml_link *link = &match->links[i];
        const ml_column *column = &data->columns[link->column];
        if (column->type == ML_COLUMN_CATEGORY)
            columns[i] = (ml_tree_column){.codes = column->codes, .recode = link->values};
        else if (link->values || column->type == ML_COLUMN_NUMBER)
            columns[i].numbers = link->values ? link->values : column->numbers;
        else
            columns[i] = (ml_tree_column){.pixels = data->pixels + link->column,
                                          .stride = data->height * data->width * data->channels};
    }
    return columns;
}

/* (model) -> trees */
static int count_trees(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)mlb_check_forest(L, 1)->count);
    return 1;
}

/* (model, tree) -> size, leaves, depth */
static int measure(lua_State *L)
{
    const ml_tree *tree = mlb_check_tree(L, 1);
    lua_pushinteger(L, (lua_Integer)tree->size);
    lua_pushinteger(L, (lua_Integer)tree->leaves);
    lua_pushinteger(L, (lua_Integer)tree->depth);
    return 3;
}

/* (model, tree, node, options) -> the node, with the fields of the grower's events */
static int describe_node(lua_State *L)
{
    const ml_tree *tree = mlb_check_tree(L, 1);
    size_t index = mlb_check_node(L, 3, tree);
    ml_tree_criterion criterion = mlb_tree_criterion(L, 4);
    const ml_tree_node *node = &tree->nodes[index];
    lua_newtable(L);
    const ml_tree_entry *entries = ml_tree_entries(tree, index);
    lua_createtable(L, (int)node->entry_count, 0);
    lua_createtable(L, (int)node->entry_count, 0);
    for (size_t i = 0; i < node->entry_count; i++) {
        lua_pushinteger(L, entries[i].index);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        lua_pushnumber(L, entries[i].value);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -3, "values");
    lua_setfield(L, -2, "indexes");
    mlb_set_number(L, "impurity", ml_tree_impurity(tree, index, criterion));
    if (node->branches == 0)
        return 1;
    mlb_set_integer(L, "column", node->column);
    mlb_set_integer(L, "first_child", node->first_child);
    mlb_set_number(L, "gain", ml_tree_gain(tree, index, criterion));
    if (node->missing_branch)
        mlb_set_integer(L, "missing_branch", node->missing_branch);
    if (!tree->shape->levels[node->column])
        mlb_set_number(L, "threshold", node->threshold);
    if (node->group_count) {
        lua_newtable(L);
        for (uint32_t i = 0; i < node->group_count; i++) {
            lua_pushinteger(L, tree->groups[node->first_group + i]);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_setfield(L, -2, "groups");
    }
    return 1;
}

/* (summary) -> the index of the class that wins */
static int majority(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luaL_argcheck(L, count <= ML_TREE_MOST_CLASSES, 1, "too many classes");
    double weights[ML_TREE_MOST_CLASSES];
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        weights[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    lua_pushinteger(L, (lua_Integer)ml_tree_majority(weights, count) + 1);
    return 1;
}

/* What a tree's gains are multiplied by. In AdaBoost they share out its vote. In gradient boosting
 * they are shares of its root's variance, which is measured against the first tree's. */
static double importance_factor(const ml_forest *forest, const ml_ensemble *ensemble, size_t index,
                                ml_tree_criterion criterion)
{
    const ml_tree *tree = &forest->trees[index];
    if (ensemble->starts) {
        double first = ml_tree_moment(forest->trees, 0, ML_TREE_DEVIATION);
        return pow(ml_tree_moment(tree, 0, ML_TREE_DEVIATION) / (first > 0 ? first : 1), 2);
    }
    if (!ensemble->votes)
        return 1;
    double total = 0;
    for (size_t i = 0; i < tree->size; i++)
        total += tree->nodes[i].weight / tree->nodes[0].weight * ml_tree_gain(tree, i, criterion);
    return total > 0 ? ensemble->votes[index] / total : 0;
}

/* (model, tree or nil for all, options) -> the weighted gains of each column */
static int sum_gains(lua_State *L)
{
    const ml_forest *forest = mlb_check_forest(L, 1);
    const ml_tree *only = lua_isnil(L, 2) ? NULL : mlb_check_tree(L, 1);
    ml_tree_criterion criterion = mlb_tree_criterion(L, 3);
    ml_ensemble ensemble = only ? (ml_ensemble){0} : mlb_tree_ensemble(L, forest, 3);
    double *gains = mlb_scratch(L, forest->shape.columns, sizeof *gains);
    for (size_t i = 0; i < (only ? 1 : forest->count); i++) {
        mlb_poll(L);
        const ml_tree *tree = only ? only : &forest->trees[i];
        ml_tree_add_gains(tree, criterion, importance_factor(forest, &ensemble, i, criterion),
                          gains);
    }
    lua_createtable(L, (int)forest->shape.columns, 0);
    for (size_t i = 0; i < forest->shape.columns; i++) {
        lua_pushnumber(L, gains[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void release_buffer(void *buffer, ml_alloc *alloc)
{
    ((ml_buffer *)buffer)->alloc = alloc;
    ml_buffer_free(buffer);
}

/* (model, tree, sparse) -> bytes */
static int write_tree(lua_State *L)
{
    static const mlb_type type = {"moonlab.TreeBytes", sizeof(ml_buffer), 0, release_buffer, true};
    const ml_tree *tree = mlb_check_tree(L, 1);
    bool sparse = lua_toboolean(L, 3);
    ml_buffer *buffer = mlb_new_scoped(L, &type);
    buffer->alloc = mlb_alloc(L);
    mlb_check(L, ml_tree_write(tree, sparse, buffer));
    lua_pushlstring(L, (const char *)buffer->bytes, buffer->size);
    return 1;
}

/* (schema, list of bytes, share_missing, sparse) -> model, or nil and the damage */
static int read_trees(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    bool sparse = lua_toboolean(L, 4);
    ml_forest *forest = mlb_new_forest(L, 1, lua_rawlen(L, 2), lua_toboolean(L, 3));
    for (size_t i = 0; i < forest->count; i++) {
        mlb_poll(L);
        size_t size;
        luaL_argcheck(L, lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TSTRING, 2, "not bytes");
        const char *bytes = lua_tolstring(L, -1, &size);
        ml_error error = {0};
        ml_status status =
            ml_tree_read(&forest->trees[i], (const uint8_t *)bytes, size, sparse, &error);
        if (status == ML_INVALID) {
            lua_pushnil(L);
            lua_pushstring(L, error.text);
            return 2;
        }
        mlb_check(L, status);
        lua_pop(L, 1);
    }
    return 1;
}

MLB_MODULE(tree)
{
    static const luaL_Reg functions[] = {
        {"grow", mlb_tree_grow},
        {"survey", mlb_tree_survey},
        {"predict", mlb_tree_predict},
        {"probabilities", mlb_tree_probabilities},
        {"count", count_trees},
        {"measure", measure},
        {"node", describe_node},
        {"majority", majority},
        {"sum_gains", sum_gains},
        {"write", write_tree},
        {"read", read_trees},
        {"adaboost", mlb_tree_adaboost},
        {"boost", mlb_tree_boost},
        {"predictor", mlb_tree_predictor},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    mlb_set_integer(L, "MOST_TREES", ML_FOREST_MOST_TREES);
    return 1;
}
