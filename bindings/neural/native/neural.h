/* What the parts of moonlab.native.neural share. Arrays of floats cross as strings. */
#ifndef MLB_NEURAL_H
#define MLB_NEURAL_H
#include "neural/batch.h"
#include "support/native/support.h"

typedef struct {
    ml_net *net;
    /* For one example at a time; made on first use. */
    ml_batch *single;
    float *input;
    uint32_t *places; /* of the inputs, when they are sparse */
} mlb_net;

extern const mlb_type mlb_net_type;
extern const char *const mlb_optimizers[];

/* net.c */
mlb_net *mlb_check_net(lua_State *L, int index);
extern const luaL_Reg mlb_net_functions[];

/* floats.c */

/* Reads up to `room` numbers from lists within lists, and gives how many there are.
 * Raises about anything else, which it calls `name`. */
size_t mlb_read_floats(lua_State *L, int index, const char *name, float *to, size_t room);
/* As that, for exactly `count` numbers. */
void mlb_read_exactly(lua_State *L, int index, const char *name, float *to, size_t count);
/* Lends the floats in a string. */
const float *mlb_check_floats(lua_State *L, int index, size_t *count);
void mlb_push_floats(lua_State *L, const float *floats, size_t count);
extern const luaL_Reg mlb_float_functions[];

/* examples.c */

/* Opens { stream }, { inputs, targets } or { encoder, dataset, center, spread, symbols }.
 * Any may have a `judge`, as for mlb_open_loss. It pushes what the examples need, which must stay
 * on the stack. */
const ml_examples *mlb_open_examples(lua_State *L, int index, const ml_net *net, bool with_targets);

/* A loss of the user's own, or NULL for a nil. The function at `index`, which must stay there,
 * takes (outputs, targets, rows, width) and gives the mean loss and its slopes. This pushes one
 * value. */
const ml_own_loss *mlb_open_loss(lua_State *L, int index, const ml_net *net);

extern const luaL_Reg mlb_tensor_functions[];
extern const luaL_Reg mlb_training_functions[], mlb_running_functions[], mlb_inside_functions[];

#endif
