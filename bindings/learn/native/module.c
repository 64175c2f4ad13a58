#include "learn/hierarchy.h"
#include "learn/mixture.h"
#include "learn/native/calls.h"
#include "learn/pca.h"
#include "learn/svm.h"

const void *mlb_array_field(lua_State *L, int table, const char *name, size_t size, size_t *count)
{
    size_t bytes = 0;
    luaL_checktype(L, table, LUA_TTABLE);
    lua_pushstring(L, name);
    const char *array = lua_rawget(L, table) == LUA_TSTRING ? lua_tolstring(L, -1, &bytes) : NULL;
    if (!array || !size || bytes % size != 0)
        mlb_error(L, "the model's %s do not fit its columns", name);
    *count = bytes / size;
    return array;
}

const double *mlb_numbers_field(lua_State *L, int table, const char *name, size_t count)
{
    size_t found;
    const double *numbers = mlb_array_field(L, table, name, sizeof *numbers, &found);
    if (found != count)
        mlb_error(L, "the model's %s do not fit its columns", name);
    return numbers;
}

void mlb_push_list(lua_State *L, const double *numbers, size_t count)
{
    lua_createtable(L, (int)ML_MIN(count, INT32_MAX), 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void mlb_push_by_class(lua_State *L, const ml_schema *schema, const double *numbers)
{
    size_t classes = ml_schema_classes(schema);
    lua_createtable(L, 0, (int)classes);
    for (size_t code = 0; code < classes; code++) {
        mlb_push_cell(L, schema->target, (double)code);
        lua_pushnumber(L, numbers[code]);
        lua_rawset(L, -3);
    }
}

const ml_term *mlb_terms_field(lua_State *L, int table, size_t features, size_t *count)
{
    const ml_term *terms = mlb_array_field(L, table, "terms", sizeof *terms, count);
    bool sound = *count >= 1 && *count <= ML_MOST_TERMS;
    for (size_t i = 1; sound && i < *count; i++)
        sound = terms[i].parent < i && terms[i].feature < features;
    if (!sound)
        mlb_error(L, "the model's terms do not fit its columns");
    return terms;
}

/* unpack(bytes) gives the doubles in a part as a list. */
static int unpack(lua_State *L)
{
    size_t size;
    const void *bytes = luaL_checklstring(L, 1, &size);
    mlb_push_list(L, bytes, size / sizeof(double));
    return 1;
}

MLB_MODULE(learn)
{
    static const luaL_Reg functions[] = {
        {"linear", mlb_learn_linear},
        {"neighbours", mlb_learn_neighbours},
        {"bayes", mlb_learn_bayes},
        {"kmeans", mlb_learn_kmeans},
        {"predict", mlb_learn_predict},
        {"probabilities", mlb_learn_probabilities},
        {"distances", mlb_learn_distances},
        {"nearest", mlb_learn_nearest},
        {"index", mlb_learn_index},
        {"logistic", mlb_learn_logistic},
        {"svm", mlb_learn_svm},
        {"pca", mlb_learn_pca},
        {"mixture", mlb_learn_mixture},
        {"hierarchy", mlb_learn_hierarchy},
        {"scores", mlb_learn_scores},
        {"outputs", mlb_learn_outputs},
        {"coordinates", mlb_learn_coordinates},
        {"unpack", unpack},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    mlb_set_integer(L, "most_terms", ML_MOST_TERMS);
    mlb_set_integer(L, "most_svm_classes", ML_SVM_MOST_CLASSES);
    mlb_set_integer(L, "largest_pca_side", ML_PCA_LARGEST_SIDE);
    mlb_set_integer(L, "widest_covariance", ML_WIDEST_COVARIANCE);
    mlb_set_integer(L, "most_hierarchy_rows", ML_HIERARCHY_MOST_ROWS);
    return 1;
}
