#include "compiler/native/machine.h"

#include <locale.h>

#include "ga/program.h"

enum { FUEL = 1 << 14, STACK_ROOM = 1 << 20 };

void mlb_fail(rt_run *run, mlb_failure failure, const char *why)
{
    mlb_machine *machine = mlb_machine_of(run);
    machine->failure = failure;
    machine->why = why;
    machine->pair_count = 0;
    run->depth = 0;
    MLB_THROW(machine);
}

static __attribute__((noreturn)) void give_up(rt_run *run, const char *why)
{
    mlb_fail(run, MLB_DECLINED, why);
}

static __attribute__((noreturn)) void out_of_room(rt_run *run)
{
    mlb_fail(run, MLB_OUT_OF_ROOM,
             "the rules make more tables and strings than compiled code holds");
}

static void poll(rt_run *run)
{
    mlb_machine *machine = mlb_machine_of(run);
    run->fuel = FUEL;
    if (machine->poll)
        machine->poll(machine);
    else
        mlb_poll(machine->L);
}

static double run_program(rt_run *run, rt_int count, const rt_value *inputs)
{
    double numbers[ML_MOST_INPUTS], value;
    count = ML_MIN(count, ML_MOST_INPUTS);
    for (rt_int i = 0; i < count; i++)
        numbers[i] = rt_as_float(inputs[i]);
    if (!ml_program_run(mlb_machine_of(run)->program, numbers, (size_t)count, &value))
        mlb_fail(run, MLB_DECLINED, NULL);
    return value;
}

static rt_int program_size(rt_run *run)
{
    return (rt_int)ml_program_size(mlb_machine_of(run)->program);
}

static const rt_host HOST = {
    .give_up = give_up,
    .out_of_room = out_of_room,
    .poll = poll,
    .look_up = mlb_look_up,
    .store = mlb_store,
    .fill = mlb_fill,
    .extend = mlb_extend,
    .is_empty = mlb_is_empty,
    .sorted_keys = mlb_sorted_keys,
    .copy = mlb_copy_table,
    .same_content = mlb_same_content,
    .run_program = run_program,
    .program_size = program_size,
    .key = mlb_content_key,
    .string = mlb_string,
    .concat = mlb_concat,
    .join = mlb_join,
    .compare_strings = mlb_compare_strings,
    .library = mlb_call_library,
    .put = mlb_put,
    .put_room = mlb_put_room,
    .note_table = mlb_note_table,
};

void mlb_machine_use_this_stack(mlb_machine *machine)
{
    machine->run.stack_floor = (char *)__builtin_frame_address(0) - STACK_ROOM;
}

void mlb_machine_enter(mlb_machine *machine, lua_State *L)
{
    const char *collation = setlocale(LC_COLLATE, NULL);
    machine->L = L;
    machine->collates = collation && strcmp(collation, "C") != 0 && strcmp(collation, "POSIX") != 0;
    mlb_machine_use_this_stack(machine);
}

ml_status mlb_machine_open(mlb_machine *machine, lua_State *L, mlb_build *build)
{
    mlb_machine_close(machine);
    machine->alloc = machine->bytes.alloc = machine->notes.alloc = mlb_alloc(L);
    machine->arena = ml_malloc(machine->alloc, build->arena_size + RT_CHUNK, 1);
    if (!machine->arena)
        return ML_NO_MEMORY;
    char *start = machine->arena + (-(uintptr_t)machine->arena & (RT_CHUNK - 1));
    machine->run = (rt_run){.top = start,
                            .limit = start + build->arena_size,
                            .fresh = start,
                            .fuel = FUEL,
                            .host = &HOST};
    machine->build = build;
    machine->shapes = build->module->shapes;
    mlb_machine_enter(machine, L);
    return ML_OK;
}

void mlb_machine_close(mlb_machine *machine)
{
    ml_free(machine->alloc, machine->arena);
    ml_free(machine->alloc, machine->pairs);
    ml_free(machine->alloc, machine->keys);
    ml_free(machine->alloc, machine->remembered);
    ml_buffer_free(&machine->bytes);
    ml_buffer_free(&machine->notes);
    if (machine->own)
        lua_close(machine->own);
    *machine = (mlb_machine){0};
}
