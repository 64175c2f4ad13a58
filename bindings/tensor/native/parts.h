/* What the files of moonlab.native.tensor share. A `caller` begins each message. */
#ifndef MLB_TENSOR_PARTS_H
#define MLB_TENSOR_PARTS_H
#include "tensor/native/tensor.h"

/* objects.c */

extern const mlb_type mlb_tensor_type;

/* Pushes the weak table whose keys are the coroutines in which no result is tracked. */
void mlb_push_paused(lua_State *L);
/* Pushes a new tensor with these values; NULL stands for zeroes. */
ml_tensor *mlb_push_copy(lua_State *L, const ml_tensor_shape *shape, const float *values);
/* The first argument of a method. */
ml_tensor *mlb_self(lua_State *L, const char *caller);
/* Raises unless the status is ML_OK. */
void mlb_check_for(lua_State *L, const char *caller, ml_status status, const ml_error *error);

/* lists.c */

/* The tensor at `index`. A number, or lists of numbers, are replaced there by a new one. */
ml_tensor *mlb_operand(lua_State *L, int index, const char *caller);
/* A whole number, or an error that says what `noun` must be. */
lua_Integer mlb_whole(lua_State *L, int index, const char *caller, const char *noun);
/* From a list of sizes, or from one size. With `may_be_open`, one may be -1, which becomes 0. */
ml_tensor_shape mlb_read_shape(lua_State *L, int index, const char *caller, bool may_be_open);
/* An axis or a place along one, from 0. Scripts count them from 1, or back from -1. */
int mlb_read_axis(lua_State *L, int index, const char *caller, const ml_tensor_shape *shape);
uint32_t mlb_read_place(lua_State *L, int index, const char *caller, const ml_tensor_shape *shape,
                        int axis);
void mlb_push_float(lua_State *L, float value);

/* Each of these adds to the table on top of the stack. */
void mlb_open_operations(lua_State *L);
void mlb_open_members(lua_State *L);
extern const luaL_Reg mlb_list_functions[], mlb_source_functions[], mlb_learning_functions[];

#endif
