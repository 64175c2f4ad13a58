/* A search under way, as userdata. */
#ifndef MLB_SEARCH_RUN_H
#define MLB_SEARCH_RUN_H
#include "search/native/side.h"

typedef struct {
    ml_search *search;
    const ml_search_algorithm *algorithm;
    mlb_side sides[2];
    int side_count;
    bool traced;
    bool steppable; /* false while it steps, so that it stays false after an error */
    double seconds;
} mlb_search_run;

/* Pushes the result of a run that has ended with `status`. */
void mlb_search_push_result(lua_State *L, mlb_search_run *run, ml_status status);

#endif
