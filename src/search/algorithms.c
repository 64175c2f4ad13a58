/* The searches by name. bindings/search/algorithms.lua declares their options. */
#include <string.h>

#include "search/engine.h"

static const ml_search_algorithm ALGORITHMS[] = {
    {"bfs", &ml_one_way_engine, .order = ML_BY_DEPTH},
    {"dfs", &ml_one_way_engine, &ml_depth_first_engine, .order = ML_BY_NEWEST},
    {"ids", &ml_depth_first_engine, .order = ML_BY_NEWEST, .deepens = true},
    {"ucs", &ml_one_way_engine, .order = ML_BY_COST},
    {"greedy", &ml_one_way_engine, .order = ML_BY_HEURISTIC},
    {"astar", &ml_one_way_engine, .order = ML_BY_F},
    {"idastar", &ml_depth_first_engine, .order = ML_BY_F},
    {"beam", &ml_one_way_engine, .order = ML_BY_LAYER},
    {"bidirectional", &ml_bidirectional_engine, .order = ML_BY_COST, .two_sided = true},
    {"explore", &ml_one_way_engine, .order = ML_BY_DEPTH, .explores = true},
    {"check_heuristic", &ml_audit_engine, .audits = true},
};

const ml_search_algorithm *ml_search_find(const char *name)
{
    for (size_t i = 0; i < ML_COUNT(ALGORITHMS); i++)
        if (strcmp(ALGORITHMS[i].name, name) == 0)
            return &ALGORITHMS[i];
    return NULL;
}
