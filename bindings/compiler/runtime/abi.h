/* What compiled rules and moonlab (bindings/rules) agree on. Every generated file begins with this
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
enum { RT_CHUNK = 16 };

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
    rt_bits metatables;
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
    void (*poll)(rt_run *);
    rt_value (*look_up)(rt_run *, const rt_table *, rt_value key);
    void (*store)(rt_run *, rt_table *, rt_value key, rt_value);
    void (*fill)(rt_run *, rt_table *, rt_int filled, rt_int count, const rt_value *);
    void (*extend)(rt_run *, rt_table *, rt_int filled, const rt_table *source);
    int (*is_empty)(rt_run *, const rt_table *);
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

/* Tables, strings and closures are cut from an arena, and dropped together. */
struct rt_run {
    char *top, *limit;
    char *fresh;       /* the running rule made what lies from here on */
    int fuel;          /* work until the next look for Ctrl-C */
    int depth;         /* of recursion, in Lua's stack slots */
    char *stack_floor; /* of the C stack */
    unsigned char *bytes_end;
    const rt_host *host;
};

typedef struct {
    rt_map *map;
    const rt_entry *pairs;
    unsigned count;
} rt_constant_map;

/* A slot of core/rules.h. */
typedef struct {
    rt_value state;
    const rt_table *list;  /* of actions or chances */
    char *state_end, *end; /* in the arena: after the state, and after the list too */
    enum { RT_UNLISTED, RT_ACTIONS, RT_CHANCES } listing;
} rt_node;

enum { RT_RULE_COUNT = 9 };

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
    unsigned char *(*put_state)(rt_run *, unsigned char *at, rt_value);
    int (*same_state)(rt_run *, rt_value, rt_value);
    const rt_constant_map *maps; /* to be filled once; ends with zeroes */
    const char *const *library;  /* the names of Lua's functions that it calls; ends with NULL */
} rt_module;

RT_INLINE rt_value rt_tag(rt_bits tag, rt_bits bits)
{
    return (rt_value){bits, tag};
}

#define RT_NO_VALUE rt_tag(RT_NIL, 0)

RT_INLINE rt_value rt_integer(rt_int value)
{
    return rt_tag(RT_INTEGER, (rt_bits)value);
}

RT_INLINE rt_value rt_boolean(int value)
{
    return rt_tag(value ? RT_TRUE : RT_FALSE, 0);
}

RT_INLINE rt_value rt_float(double value)
{
    rt_value tagged = {0, RT_FLOAT};
    __builtin_memcpy(&tagged.bits, &value, sizeof value);
    return tagged;
}

RT_INLINE rt_value rt_or_nil(rt_bits tag, rt_bits word)
{
    return word ? rt_tag(tag, word) : RT_NO_VALUE;
}

RT_INLINE double rt_as_float(rt_value value)
{
    double number;
    __builtin_memcpy(&number, &value.bits, sizeof number);
    return number;
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
RT_INLINE rt_table *rt_as_table(rt_value value)
{
    return (rt_table *)value.bits;
}

RT_INLINE const rt_text *rt_as_text(rt_string string)
{
    return (const rt_text *)string;
}
/* NOLINTEND(performance-no-int-to-ptr) */

RT_INLINE rt_int rt_length(rt_string string)
{
    return (rt_int)(string & 1 ? (string & 0xFF) >> 1 : rt_as_text(string)->length);
}

RT_INLINE rt_string rt_letter(unsigned byte)
{
    return (rt_bits)byte << 8 | 3;
}

RT_INLINE int rt_same_string(rt_string a, rt_string b)
{
    return a == b || (!((a | b) & 1) && rt_length(a) == rt_length(b) &&
                      !__builtin_memcmp(rt_as_text(a)->bytes, rt_as_text(b)->bytes, rt_length(a)));
}

RT_INLINE int rt_is_whole(double value)
{
    return value >= -0x1p63 && value < 0x1p63 && (double)(rt_int)value == value;
}

/* Lua's rawequal. */
RT_INLINE int rt_equal(rt_value a, rt_value b)
{
    if (a.tag == b.tag)
        return a.tag == RT_FLOAT    ? rt_as_float(a) == rt_as_float(b)
               : a.tag == RT_STRING ? rt_same_string(a.bits, b.bits)
                                    : a.bits == b.bits;
    if ((RT_KIND(a.tag) | RT_KIND(b.tag)) != (RT_KIND(RT_INTEGER) | RT_KIND(RT_FLOAT)))
        return 0;
    double number = rt_as_float(a.tag == RT_FLOAT ? a : b);
    return rt_is_whole(number) && (rt_int)number == (rt_int)(a.tag == RT_FLOAT ? b : a).bits;
}

RT_INLINE rt_bits rt_chunks(rt_bits size)
{
    return (size + RT_CHUNK - 1) & -(rt_bits)RT_CHUNK;
}

/* `size` is a whole number of chunks. */
RT_INLINE void *rt_allocate(rt_run *run, rt_bits size)
{
    char *block = run->top;
    if (RT_RARELY(size > (rt_bits)(run->limit - block)))
        run->host->out_of_room(run);
    run->top = block + size;
    return block;
}

RT_INLINE unsigned rt_width(const rt_slot *slot)
{
    rt_storage storage = slot->storage;
    return storage == RT_AS_CODE ? 1 : storage == RT_AS_INT32 ? 4 : storage == RT_AS_VALUE ? 16 : 8;
}

RT_INLINE rt_value rt_from_code(const rt_slot *slot, unsigned code)
{
    unsigned kinds = slot->kinds, booleans = RT_KIND(RT_FALSE) | RT_KIND(RT_TRUE);
    if (kinds == RT_KIND(RT_INTEGER) || (kinds & RT_KIND(RT_INTEGER) && code < RT_CODE_FALSE))
        return rt_integer(
            slot->low < 0 ? (rt_int)code - (-(code >= RT_CODE_NEGATIVE) & RT_CODE_FALSE) : code);
    if (kinds & RT_KIND(RT_STRING) && (!(kinds & booleans) || code >= RT_CODE_LETTER))
        return rt_tag(RT_STRING, rt_letter(code - RT_CODE_LETTER + ' '));
    return rt_boolean(code != RT_CODE_FALSE);
}

RT_INLINE unsigned rt_to_code(const rt_slot *slot, rt_value value)
{
    if (value.tag == RT_INTEGER)
        return value.bits + (slot->low < 0 && (rt_int)value.bits < 0 ? RT_CODE_FALSE : 0);
    if (value.tag == RT_STRING)
        return (value.bits >> 8) + RT_CODE_LETTER - ' ';
    return value.tag == RT_NIL ? RT_CODE_NIL : RT_CODE_FALSE + (value.tag == RT_TRUE);
}

/* The value at `place` among `cells`. The C compiler folds this to one case, as slots are constant.
 */
RT_INLINE rt_value rt_read(const rt_slot *slot, const void *cells, rt_bits place, int may_be_nil)
{
    switch (slot->storage) {
    case RT_AS_CODE: {
        unsigned code = ((const rt_code *)cells)[place];
        return may_be_nil && code == RT_CODE_NIL ? RT_NO_VALUE : rt_from_code(slot, code);
    }
    case RT_AS_INT32: {
        int number = ((const int *)cells)[place];
        return may_be_nil && number == RT_NIL_INT32 ? RT_NO_VALUE : rt_integer(number);
    }
    case RT_AS_INT64:
    case RT_AS_WIDE: {
        rt_int number = ((const rt_int *)cells)[place];
        int is_nil = may_be_nil && slot->storage == RT_AS_INT64 && number == RT_NIL_INT64;
        return is_nil ? RT_NO_VALUE : rt_integer(number);
    }
    case RT_AS_FLOAT: {
        rt_value number = rt_float(((const double *)cells)[place]);
        return may_be_nil && number.bits == RT_NIL_FLOAT ? RT_NO_VALUE : number;
    }
    case RT_AS_WORD: {
        rt_bits word = ((const rt_bits *)cells)[place], tag = __builtin_ctz(slot->kinds);
        return may_be_nil ? rt_or_nil(tag, word) : rt_tag(tag, word);
    }
    default:
        return ((const rt_value *)cells)[place];
    }
}

RT_INLINE void rt_write(const rt_slot *slot, void *cells, rt_bits place, rt_value value)
{
    int is_nil = value.tag == RT_NIL;
    switch (slot->storage) {
    case RT_AS_CODE:
        ((rt_code *)cells)[place] = (rt_code)rt_to_code(slot, value);
        break;
    case RT_AS_INT32:
        ((int *)cells)[place] = is_nil ? RT_NIL_INT32 : (int)value.bits;
        break;
    case RT_AS_INT64:
    case RT_AS_WIDE:
        ((rt_int *)cells)[place] = is_nil ? RT_NIL_INT64 : (rt_int)value.bits;
        break;
    case RT_AS_FLOAT:
        ((double *)cells)[place] = rt_as_float(is_nil ? rt_tag(RT_FLOAT, RT_NIL_FLOAT) : value);
        break;
    case RT_AS_WORD:
        ((rt_bits *)cells)[place] = value.bits;
        break;
    default:
        ((rt_value *)cells)[place] = value;
    }
}

RT_INLINE rt_value rt_read_field(const rt_field *field, const rt_table *table)
{
    return rt_read(&field->slot, (const char *)table + field->offset, 0, 1);
}

RT_INLINE void rt_write_field(const rt_field *field, rt_table *table, rt_value value)
{
    rt_write(&field->slot, (char *)table + field->offset, 0, value);
}

/* With room for `items` or more. Its fields are not yet set. */
RT_INLINE rt_table *rt_new_table(rt_run *run, const rt_shape *shape, unsigned number, rt_bits items)
{
    rt_bits size = rt_chunks(items * rt_width(&shape->item));
    rt_table *table = rt_allocate(run, shape->size + size);
    *table = (rt_table){(struct rt_items *)((char *)table + shape->size),
                        0,
                        size >> __builtin_ctz(rt_width(&shape->item)),
                        0,
                        0,
                        number,
                        0};
    return table;
}

#endif
