/* net:forward and net:set_weights on a list of numbers, with no Lua between. */
#include <float.h>
#include <math.h>

#include "compiler/native/machine.h"
#include "neural/native/neural.h"

struct mlb_used_net {
    mlb_used_net *next;
    unsigned object;
    ml_net *net;
    ml_batch **room;
    struct {
        ml_net net;
        ml_batch *room;
    } own; /* on a thread, where the two above point. It may have `old_weights` as its weights. */
    bool has_saved;
    rt_bits saved_in; /* the call that first changed the weights, since they were saved */
    float *numbers;   /* room for the inputs, or for new weights */
    float old_weights[];
};

static mlb_used_net *add_net(mlb_machine *machine, unsigned object, ml_net *net, ml_batch **room)
{
    size_t weights = net->weight_count;
    size_t floats = weights + ML_MAX(weights, ml_shape_size(net->input));
    mlb_used_net *used = ml_malloc(machine->alloc, sizeof *used + floats * sizeof(float), 1);
    if (!used)
        return NULL;
    *used =
        (mlb_used_net){machine->nets, object, net, room, .numbers = used->old_weights + weights};
    return machine->nets = used;
}

static mlb_used_net *find_net(rt_run *run, unsigned object)
{
    mlb_machine *machine = mlb_machine_of(run);
    for (mlb_used_net *used = machine->nets; used; used = used->next)
        if (used->object == object)
            return used;
    if (machine->poll) /* a thread has only those that mlb_copy_nets gave it */
        mlb_fail(run, MLB_DECLINED, NULL);
    luaL_checkstack(machine->L, 2, NULL);
    lua_rawgeti(machine->L, machine->objects, object);
    mlb_net *box = mlb_test(machine->L, -1, &mlb_net_type);
    lua_pop(machine->L, 1);
    if (!box || !box->net)
        mlb_fail(run, MLB_DECLINED, NULL);
    mlb_used_net *used = add_net(machine, object, box->net, &box->single);
    if (!used)
        mlb_fail(run, MLB_STARVED, NULL);
    return used;
}

static bool sets_weights(const mlb_machine *machine, unsigned object)
{
    for (const rt_call_out *call = machine->outer->calls; call->object; call++)
        if (call->object == object && call->kind == RT_NET_WEIGHTS)
            return true;
    return false;
}

ml_status mlb_copy_nets(mlb_machine *copy, const mlb_machine *original)
{
    for (const mlb_used_net *from = original->nets; from; from = from->next) {
        mlb_used_net *used = add_net(copy, from->object, from->net, NULL);
        if (!used)
            return ML_NO_MEMORY;
        used->own.net = *from->net;
        used->net = &used->own.net;
        used->room = &used->own.room;
        if (sets_weights(copy, from->object))
            used->own.net.weights = used->old_weights;
    }
    return ML_OK;
}

/* A thread's own weights are those of another candidate until this call has set them. */
static bool has_stale_weights(const mlb_used_net *used, rt_bits call)
{
    return used->net->weights == used->old_weights && !(used->has_saved && used->saved_in == call);
}

bool mlb_has_set_its_nets(const mlb_machine *machine)
{
    for (const mlb_used_net *used = machine->nets; used; used = used->next)
        if (has_stale_weights(used, machine->run.call))
            return false;
    return true;
}

/* As mlb_read_exactly does, which explains whatever fails here. */
static void read_numbers(rt_run *run, const rt_table *list, float *to, size_t count)
{
    rt_slot item = mlb_shape_of(run, list)->item;
    bool fits = list->count == count && !list->gaps;
    for (size_t i = 0; fits && i < count; i++) {
        rt_value value = rt_read(&item, list->items, i, 0);
        double number = value.tag == RT_INTEGER ? (double)(rt_int)value.bits : rt_as_float(value);
        fits = fabs(number) <= FLT_MAX;
        to[i] = fits ? (float)number : 0;
    }
    if (!fits)
        mlb_fail(run, MLB_DECLINED, NULL);
}

rt_value mlb_net_forward(rt_run *run, const rt_call_out *call, rt_value inputs)
{
    mlb_used_net *used = find_net(run, call->object);
    const ml_net *net = used->net;
    if (has_stale_weights(used, run->call))
        mlb_fail(run, MLB_DECLINED, NULL);
    read_numbers(run, rt_as_table(inputs), used->numbers, ml_shape_size(net->input));
    const float *outputs = ml_net_forward(net, used->room, used->numbers);
    if (!outputs)
        mlb_fail(run, MLB_STARVED, NULL);
    rt_table *list = mlb_new_table(run, call->result.shape, net->outputs);
    for (size_t i = 0; i < net->outputs; i++)
        rt_write(&mlb_shape_of(run, list)->item, list->items, i, rt_float(outputs[i]));
    list->count = (unsigned)net->outputs;
    run->fuel -= (int)ML_MIN(net->weight_count / 8, 1 << 16);
    return mlb_table_value(list);
}

void mlb_net_set_weights(rt_run *run, const rt_call_out *call, rt_value weights)
{
    mlb_used_net *used = find_net(run, call->object);
    ml_net *net = used->net;
    size_t size = net->weight_count * sizeof(float);
    read_numbers(run, rt_as_table(weights), used->numbers, net->weight_count);
    if (net != &used->own.net && (!used->has_saved || used->saved_in != run->call))
        memcpy(used->old_weights, net->weights, size);
    used->has_saved = true;
    used->saved_in = run->call;
    memcpy(net->weights, used->numbers, size);
    net->edits++;
}

void mlb_restore_nets(mlb_machine *machine)
{
    for (mlb_used_net *used = machine->nets; used; used = used->next) {
        ml_net *net = used->net;
        if (used->has_saved && used->saved_in == machine->run.call)
            memcpy(net->weights, used->old_weights, net->weight_count * sizeof(float));
    }
}

void mlb_free_nets(mlb_machine *machine)
{
    while (machine->nets) {
        mlb_used_net *used = machine->nets;
        machine->nets = used->next;
        ml_batch_free(used->own.room);
        ml_free(machine->alloc, used);
    }
}
