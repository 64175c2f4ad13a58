#include "compiler/native/whole.h"

#include "compiler/native/machine.h"
#include "platform/machine.h"

enum { BUILD = 1, OBJECTS, TO_SKIP };

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_machine_close(payload);
}

/* After Ctrl-C or a time limit, what was done so far stays done, as in the interpreter. */
static void keep_work_so_far(lua_State *L, void *payload)
{
    mlb_machine *machine = payload;
    if (!machine->is_interrupted)
        return;
    lua_getiuservalue(L, 1, 1);
    mlb_check(L, mlb_write_back(machine, L, lua_gettop(L)));
}

static const mlb_type MACHINE = {"moonlab.Machine", sizeof(mlb_machine), 1, release, true,
                                 keep_work_so_far};

static __attribute__((noinline)) void run_to_end(lua_State *L, mlb_machine *machine)
{
    rt_run *run = &machine->run;
    mlb_import_variables(run);
    mlb_begin_call(machine);
    double started = ml_clock();
    rt_value results = machine->build->module->whole(run);
    mlb_set_number(L, "seconds", ml_clock() - started);
    machine->has_written = true;
    mlb_export_variables(run);
    mlb_export(run, results);
    mlb_set_integer(L, "n", run->results);
    lua_setfield(L, -2, "results");
}

int mlb_run_whole(lua_State *L)
{
    mlb_build *build = mlb_object(L, BUILD, &MLB_BUILD);
    luaL_argcheck(L, build->module->whole, BUILD, "it is not of a whole function");
    luaL_checktype(L, OBJECTS, LUA_TTABLE);
    lua_Integer to_skip = luaL_checkinteger(L, TO_SKIP);
    mlb_machine *machine = mlb_new_scoped(L, &MACHINE);
    lua_pushvalue(L, OBJECTS);
    lua_setiuservalue(L, -2, 1);
    mlb_check(L, mlb_machine_open(machine, L, build));
    machine->run.stack_floor = (char *)__builtin_frame_address(0) - ml_stack_size() / 2;
    machine->objects = OBJECTS;
    machine->record.to_skip = to_skip;
    lua_createtable(L, 0, 3);
    int outcome = lua_gettop(L);
    MLB_ON_FAILURE(machine) {
        /* Once the script's data has changed, the interpreter cannot start again. */
        mlb_check(L, machine->has_written ? ML_NO_MEMORY : mlb_undo_call(machine));
        lua_settop(L, outcome);
        mlb_set_string(L, "failure", mlb_failure_name(machine->failure));
        lua_pushstring(L, machine->why);
        lua_setfield(L, -2, "why");
        mlb_set_integer(L, "outputs", ML_MAX(machine->record.outputs, to_skip));
        return 1;
    }
    run_to_end(L, machine);
    return 1;
}
