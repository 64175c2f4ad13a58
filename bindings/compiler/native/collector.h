/* The memory of builds whose tables outlive a call: a collector that marks and sweeps, and moves
 * nothing. It is conservative: any word that points into a block keeps it, so generated code has
 * nothing to tell it. */
#ifndef MLB_COLLECTOR_H
#define MLB_COLLECTOR_H
#include "compiler/runtime/abi.h"
#include "core/memory.h"

typedef struct mlb_collector mlb_collector;

ml_status mlb_collector_new(ml_alloc *alloc, mlb_collector **out);
/* Accepts NULL. */
void mlb_collector_free(mlb_collector *heap);

/* For rt_host. Gives zeroes. Call rt_allocate, which tries the run's ranges first. */
void *mlb_allocate(rt_run *run, rt_bits size);
/* As rt_allocate, for a block that will hold no pointers. */
void *mlb_allocate_plain(rt_run *run, rt_bits size);

/* During a collection: keeps what these words point to. */
void mlb_mark(rt_run *run, const void *words, size_t size);

#endif
