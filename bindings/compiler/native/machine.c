#include "compiler/native/machine.h"

#include <locale.h>

#include "ga/program.h"

enum { FUEL = 1 << 14, STACK_ROOM = 1 << 20 };
/* Lua nests fewer than 200 calls of pcall. */
enum { PROTECTION_DEPTH = RT_DEEPEST / 100 };

const char *mlb_failure_name(mlb_failure failure)
{
    static const char *const names[] = {
        [MLB_DECLINED] = "declined",   [MLB_ARENA_FULL] = "arena full",
        [MLB_HAS_GAPS] = "gaps",       [MLB_STATE_MISMATCH] = "state mismatch",
        [MLB_NEEDS_LOG] = "needs log", [MLB_DATA_MISMATCH] = "data mismatch",
        [MLB_STARVED] = "memory"};
    return names[failure];
}

void mlb_fail(rt_run *run, mlb_failure failure, const char *why)
{
    mlb_machine *machine = mlb_machine_of(run);
    machine->failure = failure;
    machine->why = why;
    machine->pair_count = 0;
    machine->protection = NULL;
    machine->is_interrupted = false;
    run->depth = 0;
    MLB_ESCAPE(machine->escape);
}

static __attribute__((noreturn)) void needs_log(rt_run *run, const char *why)
{
    mlb_fail(run, MLB_NEEDS_LOG, why);
}

static int protect(rt_run *run, void (*body)(rt_run *, void *), void *frame)
{
    mlb_machine *machine = mlb_machine_of(run);
    mlb_escape here, *outer = machine->protection;
    int depth = run->depth;
    if ((run->depth += PROTECTION_DEPTH) > RT_DEEPEST)
        mlb_fail(run, MLB_DECLINED, "pcall is nested very deep");
    machine->protection = &here;
    if (MLB_MARK(here)) {
        machine->protection = outer;
        run->depth = depth;
        return false;
    }
    body(run, frame);
    machine->protection = outer;
    run->depth = depth;
    return true;
}

static __attribute__((noreturn)) void raise_error(rt_run *run)
{
    if (!mlb_machine_of(run)->protection)
        mlb_fail(run, MLB_DECLINED, NULL);
    MLB_ESCAPE(*mlb_machine_of(run)->protection);
}

static __attribute__((noreturn)) void give_up(rt_run *run, const char *why)
{
    mlb_fail(run, MLB_DECLINED, why);
}

static __attribute__((noreturn)) void out_of_room(rt_run *run)
{
    mlb_fail(run, MLB_ARENA_FULL,
             "the rules make more tables and strings than compiled code holds");
}

static void poll(rt_run *run)
{
    mlb_machine *machine = mlb_machine_of(run);
    run->fuel = FUEL;
    if (machine->poll) {
        machine->poll(machine);
        return;
    }
    machine->is_interrupted = true;
    mlb_poll(machine->L);
    machine->is_interrupted = false;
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
    .needs_log = needs_log,
    .allocate = mlb_allocate,
    .poll = poll,
    .save = mlb_save,
    .protect = protect,
    .raise = raise_error,
    .call_out = mlb_call_out,
    .look_up = mlb_look_up,
    .store = mlb_store,
    .store_in_map = mlb_store_in_map,
    .fill = mlb_fill,
    .extend = mlb_extend,
    .count_pairs = mlb_count_pairs,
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

static ml_status open_arena(mlb_machine *machine)
{
    size_t size = machine->build->arena_size;
    machine->arena = ml_malloc(machine->alloc, size + RT_CHUNK, 1);
    if (!machine->arena)
        return ML_NO_MEMORY;
    machine->run.top = machine->arena + (-(uintptr_t)machine->arena & (RT_CHUNK - 1));
    machine->run.fresh = machine->run.top;
    machine->run.limit = machine->run.top + size;
    return ML_OK;
}

ml_status mlb_machine_open(mlb_machine *machine, lua_State *L, mlb_build *build)
{
    mlb_machine_close(machine);
    const rt_outer *outer = machine->outer = &build->module->outer;
    machine->alloc = machine->bytes.alloc = machine->notes.alloc = mlb_alloc(L);
    machine->has_effects = outer->has_effects;
    machine->build = build;
    machine->shapes = build->module->shapes;
    machine->run.fuel = FUEL;
    machine->run.host = &HOST;
    machine->run.random = &mlb_context_of(L)->random;
    machine->run.collects = outer->collects;
    mlb_machine_enter(machine, L);
    if (outer->variable_count) {
        size_t count = outer->variable_count + outer->written_count;
        machine->run.variables = ml_calloc(machine->alloc, count, sizeof(rt_value));
        if (!machine->run.variables)
            return ML_NO_MEMORY;
        machine->undo.variables = machine->run.variables + outer->variable_count;
    }
    return outer->collects ? mlb_collector_new(machine->alloc, &machine->heap)
                           : open_arena(machine);
}

void mlb_machine_close(mlb_machine *machine)
{
    if (!machine->alloc)
        return;
    mlb_free_nets(machine);
    mlb_collector_free(machine->heap);
    ml_free(machine->alloc, machine->arena);
    ml_free(machine->alloc, machine->run.variables);
    ml_free(machine->alloc, machine->undo.changes);
    ml_free(machine->alloc, machine->crossed);
    ml_free(machine->alloc, machine->pairs);
    ml_free(machine->alloc, machine->keys);
    ml_free(machine->alloc, machine->remembered);
    ml_buffer_free(&machine->bytes);
    ml_buffer_free(&machine->notes);
    if (machine->own)
        lua_close(machine->own);
    *machine = (mlb_machine){0};
}
