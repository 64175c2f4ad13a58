/* A matched dataset as the rows that trees learn from. */
#include "data/native/dataset.h"
#include "tree/native/model.h"
#include "tree/weights.h"

void mlb_number_classes(const ml_match *match, mlb_class_order order, mlb_labels *out)
{
    size_t classes = ml_schema_classes(match->schema);
    bool is_seen[ML_TREE_MOST_CLASSES] = {0};
    int32_t numbered = 0;
    for (size_t row = 0; classes > 0 && row < match->data->rows; row++) {
        double target = ml_match_target(match, row);
        if (target >= 0 && !is_seen[(size_t)target]) {
            is_seen[(size_t)target] = true;
            if (order == MLB_AS_FIRST_SEEN)
                out->of_class[(size_t)target] = numbered++;
        }
    }
    for (size_t c = 0; order != MLB_AS_FIRST_SEEN && c < classes; c++) {
        is_seen[c] |= order == MLB_AS_LISTED;
        if (is_seen[c])
            out->of_class[c] = numbered++;
    }
    out->learned = (size_t)numbered;
    for (size_t c = 0; c < classes; c++)
        if (!is_seen[c])
            out->of_class[c] = numbered++;
}

void mlb_push_class_order(lua_State *L, const ml_schema *schema, const mlb_labels *labels)
{
    size_t classes = ml_schema_classes(schema);
    if (classes == 0) {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, (int)classes, 0);
    for (size_t c = 0; c < classes; c++) {
        lua_pushinteger(L, (lua_Integer)c + 1);
        lua_rawseti(L, -2, 1 + labels->of_class[c]);
    }
}

static const int32_t *read_labels(lua_State *L, const ml_match *match, const mlb_labels *numbering)
{
    int32_t *labels = mlb_scratch(L, match->data->rows, sizeof *labels);
    for (size_t row = 0; row < match->data->rows; row++) {
        double target = ml_match_target(match, row);
        labels[row] = target >= 0 ? numbering->of_class[(size_t)target] : -1;
    }
    return labels;
}

static const double *read_targets(lua_State *L, const ml_match *match)
{
    double *targets = mlb_scratch(L, match->data->rows, sizeof *targets);
    for (size_t row = 0; row < match->data->rows; row++)
        if (isinf(targets[row] = ml_match_target(match, row)))
            mlb_error(L, "a tree cannot average \"%s\": it is infinite in row %zu",
                      match->schema->target->name, row + 1);
    return targets;
}

ml_tree_examples mlb_tree_examples(lua_State *L, const ml_match *match, const mlb_labels *labels,
                                   int options)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    ml_tree_examples examples = {match->data->rows, mlb_tree_columns(L, match)};
    if (ml_schema_classes(match->schema))
        examples.labels = read_labels(L, match, labels);
    else
        examples.targets = read_targets(L, match);
    const double *weights = mlb_row_weights(L, options, examples.rows);
    if (weights) {
        int64_t *fixed = mlb_scratch(L, examples.rows, sizeof *fixed);
        ml_weights_fix(weights, examples.rows, fixed);
        examples.weights = fixed;
    }
    return examples;
}
