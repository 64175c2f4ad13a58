#include "rules/native/threads.h"

#include "platform/blocks.h"
#include "rules/native/switching.h"

/* A fitness that fails this often on threads does something that only one thread can do. */
enum { MOST_FAILURES = 8 };
static const unsigned OF_NETS = 1U << RT_NET_FORWARD | 1U << RT_NET_WEIGHTS;

typedef struct {
    const mlb_batch *batch;
    mlb_thread_machine *machines;
    atomic_size_t first_failure; /* the batch's count while none has failed */
} work;

struct mlb_thread_machine {
    _Alignas(ML_CACHE_LINE) mlb_compiled compiled; /* first, so that its poll finds the rest */
    const work *work;
    size_t candidate;
    ml_random random;
};

/* No thread may raise. So a call is given up when Ctrl-C or a time limit has set a hook, and when
 * it comes after a failure, where a single thread would never have begun it. */
static void give_up_if_unwanted(mlb_machine *machine)
{
    const mlb_thread_machine *self = (mlb_thread_machine *)machine;
    if (self->candidate > self->work->first_failure || lua_gethook(machine->L))
        mlb_fail(&machine->run, MLB_DECLINED, NULL);
}

static ml_status leave_to_main_thread(mlb_compiled *compiled)
{
    (void)compiled;
    return ML_LIMIT;
}

static void note_failure(work *shared, size_t candidate)
{
    size_t known = shared->first_failure;
    while (candidate < known &&
           !atomic_compare_exchange_weak(&shared->first_failure, &known, candidate))
        continue;
}

static void evaluate_share(void *user, size_t task, int thread)
{
    work *shared = user;
    const mlb_batch *batch = shared->batch;
    mlb_thread_machine *self = &shared->machines[thread];
    size_t end = ML_MIN((task + 1) * batch->share, batch->count);
    mlb_machine *machine = &self->compiled.machine;
    mlb_machine_use_this_stack(machine);
    self->work = shared;
    for (size_t i = task * batch->share; i < end && i < shared->first_failure; i++) {
        self->candidate = i;
        if (machine->has_effects)
            self->random = ml_random_seeded(batch->seed, batch->first_stream + i);
        if (mlb_compiled_evaluate(&self->compiled, batch->genes + i * batch->size,
                                  batch->values + i * batch->width) != ML_OK ||
            !mlb_has_set_its_nets(machine))
            note_failure(shared, i);
    }
}

void mlb_close_threads(mlb_provider *provider)
{
    if (!provider->threads.machines)
        return;
    for (int i = 0; i < provider->threads.count; i++)
        mlb_compiled_close(&provider->threads.machines[i].compiled);
    ml_free(provider->threads.alloc, provider->threads.machines);
    provider->threads.machines = NULL;
}

static ml_status open_threads(mlb_provider *provider, int count)
{
    const mlb_compiled *original = &provider->compiled;
    ml_alloc *alloc = original->machine.alloc;
    mlb_thread_machine *machines = ml_calloc_aligned(alloc, (size_t)count, sizeof *machines);
    if (!machines)
        return ML_NO_MEMORY;
    provider->threads = (mlb_threads){machines, count, provider->threads.failures, alloc};
    for (int i = 0; i < count; i++) {
        mlb_compiled *copy = &machines[i].compiled;
        ML_TRY(mlb_compiled_open_copy(copy, original));
        ML_TRY(mlb_copy_nets(&copy->machine, &original->machine));
        copy->machine.run.random = &machines[i].random;
        copy->recover = leave_to_main_thread;
        copy->machine.poll = give_up_if_unwanted;
    }
    return ML_OK;
}

static bool calls_out(const mlb_provider *provider, unsigned kinds)
{
    for (const rt_call_out *call = provider->compiled.module.outer.calls; call->object; call++)
        if (kinds >> call->kind & 1)
            return true;
    return false;
}

bool mlb_provider_suits_threads(const mlb_provider *provider)
{
    return !mlb_provider_writes(provider) && !provider->compiled.module.outer.collects &&
           !calls_out(provider, ~OF_NETS) && provider->threads.failures < MOST_FAILURES &&
           !provider->forced.first && !provider->compiled.failing_call && !lua_gethook(provider->L);
}

size_t mlb_provider_evaluate_batch(mlb_provider *provider, ml_pool *pool, const mlb_batch *batch)
{
    mlb_settle_doubt(provider);
    if (!mlb_provider_suits_threads(provider))
        return 0;
    if (calls_out(provider, OF_NETS) && !provider->compiled.machine.nets)
        return 0; /* only a call on the main thread can find them */
    if (!provider->threads.machines && open_threads(provider, ml_pool_threads(pool)) != ML_OK) {
        mlb_close_threads(provider);
        return 0;
    }
    work shared = {batch, provider->threads.machines, batch->count};
    ml_pool_run(pool, (batch->count + batch->share - 1) / batch->share, evaluate_share, &shared);
    size_t done = shared.first_failure;
    if (done < batch->count) {
        provider->threads.failures++;
        mlb_close_threads(provider); /* they may lack a net that the next call finds */
    }
    /* The last is evaluated again in the usual way, which leaves its weights in the script's nets.
     */
    done -= done > 0 && calls_out(provider, 1U << RT_NET_WEIGHTS);
    provider->compiled.calls += done;
    return done;
}
