/* moonlab.native.classic. What has been learned is kept in Lua, so nothing here needs an owner. */
#ifndef MLB_CLASSIC_H
#define MLB_CLASSIC_H
#include "data/native/dataset.h"
#include "learn/points.h"
#include "support/native/tracer.h"

/* The arguments of each function that learns. */
enum { MLB_CLASSIC_ENCODER = 1, MLB_CLASSIC_ROWS, MLB_CLASSIC_OPTIONS, MLB_CLASSIC_SCHEMA };
enum { MLB_MOST_EPOCHS = 10000000 };

/* These push what they lend. Leave it on the stack. */
ml_points mlb_classic_points(lua_State *L, const ml_match **match, bool with_target);
uint32_t *mlb_classic_order(lua_State *L, size_t count);
/* For the list in the options' `trace`, or NULL when there is none. */
const ml_trace *mlb_classic_trace(lua_State *L, int options, mlb_tracer *tracer);

/* Sets a list in the table on top of the stack. */
void mlb_classic_set_list(lua_State *L, const char *name, const double *numbers, size_t count);

int mlb_classic_margin(lua_State *L);
int mlb_classic_answers(lua_State *L);
int mlb_classic_perceptron(lua_State *L);
int mlb_classic_separate(lua_State *L);
int mlb_classic_compete(lua_State *L);
int mlb_classic_recall(lua_State *L);

#endif
