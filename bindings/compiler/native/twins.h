/* What importing.c and exporting.c share. A table that has crossed has a twin on the other side. */
#ifndef MLB_TWINS_H
#define MLB_TWINS_H
#include "compiler/native/machine.h"

/* Each is a Lua table on the stack. It maps a Lua value to its address in compiled code, as a light
 * userdata, and back. A constant that has no address maps to false. */
typedef struct {
    rt_run *run;
    lua_State *L;
    int constants, twins;
    size_t filled; /* of machine->crossed: the others are still to be filled */
} mlb_crossing;

/* Pushes the two tables, which the list of objects keeps. */
mlb_crossing mlb_begin_crossing(rt_run *run);
/* As that, with twins that last only until machine->crossed_count is put back. */
mlb_crossing mlb_begin_copying(rt_run *run);
/* Makes twins of a table or a closure and the Lua value on top of the stack, which stays there. */
void mlb_add_twins(const mlb_crossing *crossing, rt_value value);
/* Parts all twins but the first so many, before their memory is used for other tables. */
void mlb_forget_twins(rt_run *run, size_t lasting);

#endif
