/* Opening and closing the compiled provider, and handing it what the interpreter had. */
#include "compiler/native/compiled.h"

#include "compiler/native/answers.h"
#include "compiler/native/twins.h"

/* A failed call reads only its unchanged arguments. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

static void mark_slots(mlb_machine *machine)
{
    const mlb_compiled *self = (mlb_compiled *)machine;
    mlb_mark(&machine->run, self->slots, self->filled * sizeof *self->slots);
    mlb_mark(&machine->run, &self->goal, sizeof self->goal);
}

ml_status mlb_compiled_open(mlb_compiled *self, lua_State *L, mlb_build *build)
{
    mlb_compiled_close(self);
    ML_TRY(mlb_machine_open(&self->machine, L, build));
    self->machine.mark_held = mark_slots;
    self->module = *build->module;
    self->start = self->machine.run.top;
    return ML_OK;
}

ml_status mlb_compiled_import(mlb_compiled *self, int objects)
{
    self->machine.objects = objects;
    MLB_ON_FAILURE(&self->machine)
        return ML_INVALID;
    if (self->module.outer.variable_count)
        mlb_import_variables(&self->machine.run);
    self->start = self->machine.run.fresh = self->machine.run.top;
    return ML_OK;
}

ml_status mlb_compiled_take_actions(mlb_compiled *self, size_t slot, ml_listing listing, int table,
                                    size_t first, size_t count)
{
    rt_run *run = &self->machine.run;
    MLB_ON_FAILURE(&self->machine)
        return ML_INVALID;
    size_t lasting = self->machine.crossed_count;
    rt_value *actions = mlb_new_actions(run, count);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(self->machine.L, table, (lua_Integer)first + (lua_Integer)i);
        actions[i] = mlb_import(run, self->module.outer.action);
    }
    if (!run->collects)
        mlb_forget_twins(run, lasting);
    rt_node *at = &self->slots[slot];
    *at = (rt_node){at->state, NULL, actions, count, at->state_end, run->top, (int)listing};
    return ML_OK;
}

ml_status mlb_compiled_push_actions(mlb_compiled *self, size_t slot)
{
    rt_run *run = &self->machine.run;
    const rt_node *at = &self->slots[slot];
    MLB_ON_FAILURE(&self->machine)
        return ML_NO_MEMORY;
    size_t count = at->actions ? at->action_count : at->list->count;
    lua_createtable(self->machine.L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        mlb_export(run, self->module.action(run, at, i));
        lua_rawseti(self->machine.L, -2, (lua_Integer)i + 1);
    }
    return ML_OK;
}

ml_status mlb_compiled_open_copy(mlb_compiled *self, const mlb_compiled *original)
{
    self->has_objectives = original->has_objectives;
    self->allows_nan = original->allows_nan;
    ML_TRY(mlb_compiled_open(self, original->machine.L, original->machine.build));
    for (unsigned i = 0; i < self->module.outer.variable_count; i++)
        self->machine.run.variables[i] = original->machine.run.variables[i];
    return ML_OK;
}

ml_status mlb_compiled_set_goal(mlb_compiled *self, ml_state goal)
{
    self->loaded = goal;
    MLB_ON_FAILURE(&self->machine)
        return ML_INVALID;
    self->goal = mlb_get_state(&self->machine.run, goal);
    self->start = self->machine.run.top;
    return ML_OK;
}

void mlb_compiled_close(mlb_compiled *self)
{
    ml_free(self->machine.alloc, self->slots);
    ml_free(self->machine.alloc, self->probabilities);
    mlb_machine_close(&self->machine);
    *self = (mlb_compiled){.calls = self->calls,
                           .failing_call = self->failing_call,
                           .recover = self->recover,
                           .rules = self->rules,
                           .fitness = self->fitness,
                           .has_objectives = self->has_objectives,
                           .allows_nan = self->allows_nan};
}
