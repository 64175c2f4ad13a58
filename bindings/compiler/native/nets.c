/* net:forward and net:set_weights on a list of numbers, with no Lua between. */
#include <float.h>
#include <math.h>

#include "compiler/native/machine.h"
#include "neural/native/neural.h"

struct mlb_used_net {
    mlb_used_net *next;
    unsigned object;
    mlb_net *box;
    bool has_saved;
    rt_bits saved_in; /* the call that first changed the weights, since they were saved */
    float *numbers;   /* room for the inputs, or for new weights */
    float old_weights[];
};

static mlb_used_net *find_net(rt_run *run, unsigned object)
{
    mlb_machine *machine = mlb_machine_of(run);
    for (mlb_used_net *used = machine->nets; used; used = used->next)
        if (used->object == object)
            return used;
    luaL_checkstack(machine->L, 2, NULL);
    lua_rawgeti(machine->L, machine->objects, object);
    mlb_net *box = mlb_test(machine->L, -1, &mlb_net_type);
    lua_pop(machine->L, 1);
    if (!box || !box->net)
        mlb_fail(run, MLB_DECLINED, NULL);
    size_t weights = box->net->weight_count;
    size_t floats = weights + ML_MAX(weights, ml_shape_size(box->net->input));
    mlb_used_net *used = ml_malloc(machine->alloc, sizeof *used + floats * sizeof(float), 1);
    if (!used)
        mlb_fail(run, MLB_STARVED, NULL);
    *used = (mlb_used_net){machine->nets, object, box, .numbers = used->old_weights + weights};
    return machine->nets = used;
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
    const ml_net *net = used->box->net;
    read_numbers(run, rt_as_table(inputs), used->numbers, ml_shape_size(net->input));
    const float *outputs = ml_net_forward(net, &used->box->single, used->numbers);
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
    ml_net *net = used->box->net;
    size_t size = net->weight_count * sizeof(float);
    read_numbers(run, rt_as_table(weights), used->numbers, net->weight_count);
    if (!used->has_saved || used->saved_in != run->call)
        memcpy(used->old_weights, net->weights, size);
    used->has_saved = true;
    used->saved_in = run->call;
    memcpy(net->weights, used->numbers, size);
    net->edits++;
}

void mlb_restore_nets(mlb_machine *machine)
{
    for (mlb_used_net *used = machine->nets; used; used = used->next) {
        ml_net *net = used->box->net;
        if (used->has_saved && used->saved_in == machine->run.call)
            memcpy(net->weights, used->old_weights, net->weight_count * sizeof(float));
    }
}

void mlb_free_nets(mlb_machine *machine)
{
    while (machine->nets) {
        mlb_used_net *used = machine->nets;
        machine->nets = used->next;
        ml_free(machine->alloc, used);
    }
}
