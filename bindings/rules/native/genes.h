/* Genes as Lua sees them, and the provider that calls a Lua fitness function. */
#ifndef MLB_GENES_H
#define MLB_GENES_H
#include "rules/native/provider.h"

/* Pushes a fresh list, or a program. `alphabet` is the absolute stack index of what provider.h
 * calls so. */
void mlb_push_genes(lua_State *L, const mlb_genes *shape, int alphabet, const void *genes);

typedef struct {
    lua_State *L;
    mlb_genes shape;
    int function, alphabet; /* on the stack */
    uint64_t calls;
} mlb_lua_fitness;

/* For ml_fitness, with an mlb_lua_fitness as `self`. */
ml_status mlb_lua_fitness_evaluate(void *self, const void *genes, double *out);

#endif
