/* Tensors as Lua values, for moonlab.native.tensor and for other modules' bindings. */
#ifndef MLB_TENSOR_H
#define MLB_TENSOR_H
#include "support/native/support.h"
#include "tensor/tensor.h"

/* NULL for any other value. */
ml_tensor *mlb_test_tensor(lua_State *L, int index);
ml_tensor *mlb_check_tensor(lua_State *L, int index);

/* Pushes a tensor whose values are not set. */
ml_tensor *mlb_new_tensor(lua_State *L, const ml_tensor_shape *shape);

/* Pushes a tensor over values that another owns. If it raises, nothing is given back. */
ml_tensor *mlb_new_borrowed_tensor(lua_State *L, const ml_tensor_shape *shape, float *values,
                                   ml_lender lender);

/* Pushes the result. Raises with the operation's name when the inputs do not fit. */
ml_tensor *mlb_operate(lua_State *L, const ml_operation *operation, const ml_settings *settings,
                       ml_tensor *const *inputs, size_t input_count);

#endif
