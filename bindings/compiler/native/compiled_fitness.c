/* A fitness, as an optimiser calls it in compiled code. */
#include "compiler/native/answers.h"
#include "compiler/native/compiled.h"

/* A failed call reads only its unchanged arguments. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

static double objective(mlb_compiled *self, rt_value value)
{
    bool may_be_nan = self->allows_nan && value.tag == RT_FLOAT;
    return may_be_nan ? rt_as_float(value) : mlb_expect_number(&self->machine.run, value);
}

static void read_objectives(mlb_compiled *self, rt_value list, double *out)
{
    rt_run *run = &self->machine.run;
    mlb_expect(run, list.tag == RT_TABLE);
    size_t count = mlb_count_pairs(run, rt_as_table(list));
    mlb_expect(run, count >= 1 && count <= ML_MOST_OBJECTIVES);
    out[0] = (double)count;
    for (size_t i = 1; i <= count; i++)
        out[i] = objective(self, mlb_look_up(run, rt_as_table(list), rt_integer((rt_int)i)));
}

ml_status mlb_compiled_evaluate(void *provider, const void *genes, double *out)
{
    mlb_compiled *self = provider;
    rt_run *run = &self->machine.run;
    MLB_ON_FAILURE(&self->machine) {
        ml_fitness *next = self->fitness;
        ML_TRY(self->recover(self));
        return next->evaluate(next->self, genes, out);
    }
    run->top = run->fresh = self->start;
    self->machine.program = genes;
    mlb_begin_call(&self->machine);
    rt_value value = self->module.fitness(run, genes);
    mlb_count_call(self);
    if (self->has_objectives)
        read_objectives(self, value, out);
    else
        *out = objective(self, value);
    return ML_OK;
}
