#include "learn/native/learn.h"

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

MLB_MODULE(learn)
{
    static const luaL_Reg functions[] = {
        {"linear", mlb_learn_linear},       {"neighbours", mlb_learn_neighbours},
        {"bayes", mlb_learn_bayes},         {"kmeans", mlb_learn_kmeans},
        {"predict", mlb_learn_predict},     {"probabilities", mlb_learn_probabilities},
        {"distances", mlb_learn_distances}, {"nearest", mlb_learn_nearest},
        {"sums", mlb_learn_sums},           {NULL, NULL},
    };
    luaL_newlib(L, functions);
    mlb_set_integer(L, "most_terms", ML_MOST_TERMS);
    return 1;
}
