/* A constraint problem: variables, their domains, and constraints. Start from zeroes, set `alloc`,
 * add domains, variables and constraints in that order, and finish.
 *
 * A value is known by its key, a number that equal values share. Its place is its index in the
 * list that was given. The engines know it by its bit, and bits are in the order of places. */
#ifndef ML_CSP_MODEL_H
#define ML_CSP_MODEL_H
#include "core/core.h"

#define ML_CSP_NONE UINT32_MAX
/* Of variables, of constraints, and of the values in a domain. */
enum { ML_CSP_MOST = 100000000 };
/* Keys and offsets are no larger, so that whole ones add exactly. */
#define ML_CSP_LARGEST_KEY 0x1p52

typedef struct {
    uint32_t count;     /* of values */
    uint32_t bits;      /* more than `count` in a range with gaps */
    double *keys;       /* by bit */
    uint32_t *places;   /* by bit; ML_CSP_NONE in a gap */
    uint32_t *sorted;   /* the bits by rising key; NULL when that is their own order */
    double least, most; /* of the keys */
    bool is_whole;      /* every key is a whole number */
    bool is_range;      /* the key of a bit is `least` plus the bit */
} ml_csp_domain;

typedef enum { ML_CSP_DIFFERENT, ML_CSP_SUM, ML_CSP_TEST } ml_csp_kind;

/* A variable's part in a constraint. It repeats what inner loops need of the variable. */
typedef struct {
    uint32_t variable;
    uint32_t word, bits;
    int64_t origin; /* in all-different over ranges: the key of bit 0, plus the offset */
    double amount;  /* its offset in all-different, or its weight in a sum */
} ml_csp_member;

typedef struct {
    ml_csp_kind kind;
    uint32_t count;
    ml_csp_member *members;
    double least, most; /* what a sum may come to */
    uint32_t relation;  /* of a test */

    /* All-different numbers the values that its members can take, unless they are too many. */
    uint32_t slots;
    double first_key;  /* slot n is this plus n, */
    double *slot_keys; /* unless they are listed here, in rising order */
    bool has_ranges;   /* every member's domain is a range */
} ml_csp_constraint;

typedef struct {
    uint32_t constraint, position;
} ml_csp_use;

typedef struct {
    uint32_t domain;
    uint32_t word; /* where its bits begin among those of all variables */
    uint32_t first_use, use_count;
} ml_csp_variable;

/* One test function on certain domains. Its constraints share the answers that it has given. */
typedef struct {
    uint32_t constraint; /* the first of them */
    bool is_prepared;
    uint8_t *answers;  /* by tuple, unless the test has two variables */
    uint64_t *rows[2]; /* for each value on either side: the allowed partners, then the known */
} ml_csp_relation;

/* Runs the user's test on the values at `places`. It may fail, or longjmp and never return. */
typedef struct {
    ml_status (*call)(void *self, uint32_t relation, const uint32_t *places, bool *holds);
    void *self;
} ml_csp_tester;

typedef struct {
    ml_alloc *alloc;
    ml_csp_tester tester;

    ml_csp_domain *domains;
    ml_csp_variable *variables;
    ml_csp_constraint *constraints;
    ml_csp_member *members;
    ml_csp_relation *relations;
    ml_csp_use *uses;
    size_t domain_count, variable_count, constraint_count, member_count, relation_count;
    size_t domain_capacity, variable_capacity, constraint_capacity, member_capacity,
        relation_capacity;
    uint64_t word_count;
    uint32_t widest;     /* the most members of a constraint */
    uint32_t most_slots; /* of an all-different */
    uint32_t *places;    /* scratch for the tester */
    size_t remembered;   /* bytes of the tests' answers */
    uint64_t checks;     /* calls of the tester */
} ml_csp_model;

/* What is said of a new constraint. */
typedef struct {
    ml_csp_kind kind;
    size_t count;
    const uint32_t *variables;
    const double *amounts; /* may be NULL: offsets of 0, or weights of 1 */
    double least, most;
    uint32_t relation; /* one that an earlier test has on the same domains, or the next */
} ml_csp_statement;

/* Each copies what it is given. ML_INVALID is for a key or a variable that is there twice, and for
 * anything out of range. */
ml_status ml_csp_add_domain(ml_csp_model *model, const double *keys, size_t count);
ml_status ml_csp_add_variable(ml_csp_model *model, uint32_t domain);
ml_status ml_csp_add_constraint(ml_csp_model *model, const ml_csp_statement *statement);
ml_status ml_csp_finish(ml_csp_model *model);
void ml_csp_model_free(ml_csp_model *model);

static inline uint32_t ml_csp_words_for(uint32_t bits)
{
    return bits ? (bits + 63) / 64 : 1;
}

static inline const ml_csp_domain *ml_csp_domain_of(const ml_csp_model *model, uint32_t variable)
{
    return &model->domains[model->variables[variable].domain];
}

static inline const ml_csp_use *ml_csp_uses_of(const ml_csp_model *model, uint32_t variable)
{
    return model->uses + model->variables[variable].first_use;
}

/* The bit with the nth smallest key. */
static inline uint32_t ml_csp_nth(const ml_csp_domain *domain, uint32_t nth)
{
    return domain->sorted ? domain->sorted[nth] : nth;
}

/* How many bits have a smaller key. */
uint32_t ml_csp_rank(const ml_csp_domain *domain, double key);
/* The bit with this key, which may be a gap, or ML_CSP_NONE. */
uint32_t ml_csp_bit_of(const ml_csp_domain *domain, double key);
/* The slot of a key that a member of this all-different can take, offset included. */
uint32_t ml_csp_slot_of(const ml_csp_constraint *constraint, double key);

#endif
