/* What generated code and its host (../native) agree on. Every generated file begins with this
 * text. It includes no other header, so that the C compiler is done soon. */
#ifndef RT_ABI_H
#define RT_ABI_H

#define RT_INLINE static inline __attribute__((always_inline, unused))
#define RT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RT_RARELY(condition) __builtin_expect(!!(condition), 0)

/* These are different types to the C compiler, which then knows that one never overwrites another.
 */
typedef long rt_int;
typedef unsigned long long rt_bits;
typedef enum __attribute__((packed)) { RT_LAST_CODE = 255 } rt_code;

enum {
    RT_NIL,
    RT_FALSE,
    RT_TRUE,
    RT_INTEGER,
    RT_FLOAT,
    RT_STRING,
    RT_TABLE,
    RT_FUNCTION,
    RT_OPAQUE
};
#define RT_KIND(tag) (1U << (tag))

typedef struct {
    rt_bits bits; /* 0 for nil and the booleans */
    rt_bits tag;
} rt_value;

/* Up to 7 bytes stand in the word itself, above a low byte of 2 * length + 1. For a longer string
 * the word is the address of an rt_text. */
typedef rt_bits rt_string;
enum { RT_SHORT_STRING = 7 };

typedef struct {
    rt_bits length;
    char bytes[];
} rt_text;

typedef struct {
    int id;
} rt_closure;

typedef struct {
    rt_value key, value; /* a key stays when its value is cleared */
} rt_entry;

typedef struct {
    unsigned mask, used, live;
    rt_entry *entries;
} rt_map;

/* Its fields follow it. Item `count` is not nil, and key count + 1 is not in the map. */
typedef struct {
    struct rt_items *items; /* a whole number of RT_CHUNK bytes */
    unsigned count, capacity;
    rt_map *map;   /* what is neither an item nor a field; may be NULL */
    unsigned gaps; /* nil items, and positive integers in the map */
    unsigned short shape, metatable;
} rt_table;
enum { RT_CHUNK = 16, RT_NO_SHAPE = 0xFFFF /* of a constant that is only an address */ };

/* How an item or a field is held. Each but RT_AS_WIDE has a pattern for nil. */
typedef enum {
    RT_AS_CODE, /* the one byte of core/state.h: a small integer, a boolean or a letter */
    RT_AS_INT32,
    RT_AS_INT64,
    RT_AS_WIDE,
    RT_AS_FLOAT,
    RT_AS_WORD, /* a string, a table or a function */
    RT_AS_VALUE,
} rt_storage;

enum {
    RT_CODE_NEGATIVE = 0x60,
    RT_CODE_FALSE = 0x68,
    RT_CODE_LIST = 0x6D,
    RT_CODE_TABLE,
    RT_CODE_NIL,
    RT_CODE_SHORT_LIST = 0x80,
    RT_CODE_LETTER = 0xA0,
};
#define RT_NIL_INT32 (-__INT_MAX__ - 1)
#define RT_NIL_INT64 (-__LONG_MAX__ - 1)
#define RT_NIL_FLOAT 0x7FF0000000000BADULL /* a signalling NaN, which no arithmetic gives */

/* The values that may stand in one place. */
typedef struct {
    rt_storage storage;
    unsigned kinds, shape;
    rt_int low, high;
    const rt_string *strings; /* ends with 0; NULL for any */
    const int *functions;     /* their ids; ends with 0 */
} rt_slot;

typedef struct {
    rt_string name;
    unsigned offset;
    rt_slot slot;
} rt_field;

typedef struct {
    unsigned size;  /* of the table with its fields */
    unsigned fixed; /* the count of every such table, or 0 */
    int dense;      /* the code relies on the numeric keys being 1 to count */
    int from_zero;  /* but for 0, which each table has in its map, and again before its items */
    int dictionary; /* strings are keys of the map */
    int changes;    /* the code may write such a table of an earlier call */
    int is_state;
    int is_listed; /* a constructor may list nil among the items */
    int is_dated;  /* the table's head is followed by the number of the call that made it */
    rt_bits metatables;
    rt_field meta; /* a metatable that is no constant; its offset is 0 when there is none */
    rt_slot item, other, key;
    unsigned field_count;
    const rt_field *fields; /* sorted by name */
} rt_shape;

typedef struct rt_run rt_run;

/* What is too rare or too long to be compiled with the rules. Any of these may give up the call. */
typedef struct {
    /* `why` is NULL when Lua will raise an error. */
    __attribute__((noreturn)) void (*give_up)(rt_run *, const char *why);
    __attribute__((noreturn)) void (*out_of_room)(rt_run *);
    __attribute__((noreturn)) void (*needs_log)(rt_run *, const char *why);
    void *(*allocate)(rt_run *, rt_bits size);
    void (*poll)(rt_run *);
    /* Comes before a change to a table of an earlier call. A nil key stands for all of it. */
    void (*save)(rt_run *, rt_table *, rt_value key);
    /* Gives whether `body` came back. `raise` ends the innermost such body, or else gives up. */
    int (*protect)(rt_run *, void (*body)(rt_run *, void *), void *frame);
    __attribute__((noreturn)) void (*raise)(rt_run *);
    rt_value (*call_out)(rt_run *, int call, int count, const rt_value *arguments);
    rt_value (*look_up)(rt_run *, const rt_table *, rt_value key);
    void (*store)(rt_run *, rt_table *, rt_value key, rt_value);
    void (*store_in_map)(rt_run *, rt_table *, rt_value key, rt_value);
    void (*fill)(rt_run *, rt_table *, rt_int filled, rt_int count, const rt_value *);
    void (*extend)(rt_run *, rt_table *, rt_int filled, const rt_table *source);
    unsigned long (*count_pairs)(rt_run *, const rt_table *);
    /* The first value holds their count, and as its tag how many of them are numbers. */
    const rt_value *(*sorted_keys)(rt_run *, const rt_table *);
    rt_table *(*copy)(rt_run *, const rt_table *);
    int (*same_content)(rt_run *, rt_value, rt_value);
    rt_string (*key)(rt_run *, rt_value);
    rt_string (*string)(rt_run *, const char *bytes, rt_int length);
    rt_string (*concat)(rt_run *, rt_int count, const rt_value *);
    rt_string (*join)(rt_run *, const rt_table *, rt_int count, rt_string separator);
    int (*compare_strings)(rt_run *, rt_string, rt_string);
    void (*library)(rt_run *, int function, int count, const rt_value *, int wanted, rt_value *);
    /* These two are for the program that genetic programming is scoring. */
    double (*run_program)(rt_run *, rt_int count, const rt_value *inputs);
    rt_int (*program_size)(rt_run *);
    /* These write an encoding at `at`, which may move, and give its end. */
    unsigned char *(*put)(rt_run *, unsigned char *at, rt_value);
    unsigned char *(*put_room)(rt_run *, unsigned char *at, rt_bits size);
    void (*note_table)(rt_run *, const rt_table *);
} rt_host;

/* Free blocks of one size, end to end. */
typedef struct {
    char *top, *limit;
} rt_range;
enum { RT_LARGEST_RANGED = 512, RT_DEEPEST = 800000, RT_LONGEST = 1 << 28 };

/* Tables, strings and closures are cut from an arena, and dropped together. Those of a build that
 * `collects` come from ranges instead, which the host refills from its garbage. */
struct rt_run {
    char *top, *limit;
    char *fresh;       /* the running rule made what lies from here on */
    int fuel;          /* work until the next look for Ctrl-C */
    int depth;         /* of recursion, in Lua's stack slots */
    char *stack_floor; /* of the C stack */
    unsigned char *bytes_end;
    const rt_host *host;
    rt_value *variables;
    void *random;    /* the program's generator */
    rt_bits call;    /* counts the calls that can be undone */
    rt_value thrown; /* the error that is being raised */
    int results;     /* how many a whole function gives */
    int collects;
    rt_range ranges[RT_LARGEST_RANGED / RT_CHUNK + 1];
};

typedef struct {
    rt_map *map;
    const rt_entry *pairs;
    unsigned count;
} rt_constant_map;

/* A slot of core/rules.h. */
typedef struct {
    rt_value state;
    const rt_table *list;    /* of actions or chances */
    const rt_value *actions; /* stands in for `list` when that could change, or was made in Lua */
    rt_bits action_count;
    char *state_end, *end; /* in the arena: after the state, and after the list too */
    enum { RT_UNLISTED, RT_ACTIONS, RT_CHANCES } listing;
} rt_node;

enum { RT_RULE_COUNT = 9 };

/* An object is one of the script's tables or functions, by its number in the build's facts. */

/* Something outside the code that it does not take for constant: an object's upvalue, its field,
 * or with neither the object itself. */
typedef struct {
    unsigned object, upvalue;
    rt_value key;
    unsigned only; /* the one object that it can be, if it is a table; or 0 */
    rt_slot slot;
} rt_variable;

typedef struct {
    unsigned object;
    const void *address; /* NULL when the code has only been told what it holds */
} rt_constant;

/* A function that stays in Lua. */
typedef struct {
    unsigned object;
    enum { RT_PURE, RT_OUTPUT, RT_CLOCK, RT_PREDICT, RT_NET_FORWARD, RT_NET_WEIGHTS } kind;
    rt_slot result;
} rt_call_out;

/* With an object, it is that closure's own upvalue. */
typedef struct {
    unsigned object, index;
    int is_cell;
} rt_upvalue;

/* What it takes to make in Lua a closure that compiled code has made. */
typedef struct {
    int id;
    const char *chunk;
    rt_bits size;
    rt_value (*captured)(rt_run *, const rt_closure *, unsigned place);
    unsigned upvalue_count;
    const rt_upvalue *upvalues;
} rt_maker;

/* How the code meets the script's own data. */
typedef struct {
    int collects;    /* what a call makes may outlive it */
    int has_effects; /* a call may change a variable, a table in one, or the generator */
    unsigned variable_count, written_count; /* those that are written come first */
    const rt_variable *variables;
    const rt_constant *constants; /* ends with zeroes; empty where nothing crosses */
    const unsigned *metatables;   /* objects, from the metatable numbered 1; ends with 0 */
    const rt_call_out *calls;     /* ends with zeroes */
    const rt_maker *makers;       /* ends with zeroes */
    const rt_slot *action;
} rt_outer;

/* A GA's own operators, as moonlab.compiler.operators wraps them. Any of the three may be NULL. */
typedef struct {
    rt_value (*selection)(rt_run *, rt_value fitnesses, rt_value unused);
    rt_value (*crossover)(rt_run *, rt_value first, rt_value second);
    rt_value (*mutation)(rt_run *, rt_value genes, rt_value unused);
    rt_value (*list_genes)(rt_run *, const void *genes);
    const rt_table *alphabet; /* NULL unless the genes are symbols */
    unsigned fitnesses_shape;
} rt_operators;

typedef struct {
    const rt_shape *shapes;
    const rt_slot *state;
    int irregular; /* a result must be encoded and decoded, to check it and to make floats whole */
    /* In the order of mlb_rule. Some read one of the node's actions, and the node after it. */
    rt_value (*rules[RT_RULE_COUNT])(rt_run *, const rt_node *, rt_bits action);
    rt_value (*action)(rt_run *, const rt_node *, rt_bits action);
    rt_value (*fitness)(rt_run *, const void *genes);
    rt_operators operators;
    rt_value (*whole)(rt_run *); /* of moonlab.compile: gives a table of the results */
    rt_outer outer;
    unsigned char *(*put_state)(rt_run *, unsigned char *at, rt_value);
    int (*same_state)(rt_run *, rt_value, rt_value);
    const rt_constant_map *maps; /* to be filled once; ends with zeroes */
    const char *const *library;  /* the names of Lua's functions that it calls; ends with NULL */
} rt_module;

#endif
