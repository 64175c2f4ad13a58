/* Built-in predicates on the text of atoms and numbers. The library builds the other modes. */
#include "logic/builtins.h"
#include "logic/tokens.h"

static const char *text_of(const ml_query *query)
{
    return (const char *)query->text.bytes;
}

static void clear_text(ml_query *query)
{
    query->text.size = 0;
    ml_query_add_text(query, "", 0);
}

ml_term ml_query_text_atom(ml_query *query)
{
    return ml_term_atom(query, text_of(query), query->text.size);
}

void ml_query_add_character(ml_query *query, ml_term code)
{
    char bytes[4];
    size_t size = ml_tag_of(code) == ML_TERM_SMALL ? ml_token_encode(ml_small_of(code), bytes) : 0;
    if (size == 0)
        ml_query_type_error(query, "character_code", code);
    ml_query_add_text(query, bytes, size);
}

static void add_atomic(ml_query *query, ml_term term)
{
    if (ml_is_variable(term) || ml_is_compound(query, term))
        ml_query_type_error(query, "text", term);
    if (ml_tag_of(term) != ML_TERM_SYMBOL) {
        ml_term_write(query, term, (ml_write_style){0});
        return;
    }
    size_t size;
    const char *name = ml_term_name(query, term, &size);
    ml_query_add_text(query, name, size);
}

void ml_query_add_text_of(ml_query *query, ml_term term)
{
    ml_query_add_text(query, "", 0);
    if (term != ML_KNOWN(NIL) && ml_head(query, term) != ML_KNOWN(CONS)) {
        add_atomic(query, term);
        return;
    }
    size_t base = ml_query_spread_list(query, term);
    for (size_t i = base; i < query->stack.count; i++) {
        ml_term item = query->stack.items[i];
        if (ml_tag_of(item) != ML_TERM_SYMBOL)
            ml_query_add_character(query, item);
        else if (ml_entry(query, item)->characters == 1)
            add_atomic(query, item);
        else
            ml_query_type_error(query, "character_code", item);
    }
    query->stack.count = base;
}

/* The atom that is spelt as an atom or a number is. */
static ml_term atom_of(ml_query *query, ml_term term)
{
    if (ml_tag_of(term) == ML_TERM_SYMBOL)
        return term;
    clear_text(query);
    add_atomic(query, term);
    return ml_query_text_atom(query);
}

static ml_term atom_of_text(ml_query *query, ml_term term)
{
    if (ml_tag_of(term) == ML_TERM_SYMBOL && term != ML_KNOWN(NIL))
        return term;
    clear_text(query);
    ml_query_add_text_of(query, term);
    return ml_query_text_atom(query);
}

/* '$text'(Text, Atom, Goal), where an error is to name Goal. */
static bool text_to_atom(ml_query *query, ml_term goal)
{
    query->now.goal = ARGUMENT(3);
    return ml_term_unify(query, ARGUMENT(2), atom_of_text(query, ARGUMENT(1)));
}

/* '$atom'(Atomic, Atom, Goal) */
static bool atomic_to_atom(ml_query *query, ml_term goal)
{
    query->now.goal = ARGUMENT(3);
    return ml_term_unify(query, ARGUMENT(2), atom_of(query, ARGUMENT(1)));
}

/* Whether the term is a whole list of codes, or of characters, or else an atom. */
static bool is_text(ml_query *query, ml_term term)
{
    size_t base = query->stack.count;
    ml_term tail = ml_term_spread(query, term);
    bool fits = tail == ML_KNOWN(NIL) || (tail == term && ml_tag_of(term) == ML_TERM_SYMBOL);
    for (size_t i = base; fits && i < query->stack.count; i++) {
        ml_term item = query->stack.items[i];
        if (ml_tag_of(item) == ML_TERM_SMALL)
            fits = ml_token_encode(ml_small_of(item), (char[4]){0}) > 0;
        else
            fits = ml_tag_of(item) == ML_TERM_SYMBOL && ml_entry(query, item)->characters == 1;
    }
    query->stack.count = base;
    return fits;
}

/* A list that is given may hold codes or characters, whichever the predicate would give. */
static bool spell(ml_query *query, ml_term goal, ml_text_form form)
{
    if (ml_is_variable(ARGUMENT(1)))
        return ml_term_unify(query, ARGUMENT(1), atom_of_text(query, ARGUMENT(2)));
    ml_term atom = atom_of(query, ARGUMENT(1));
    if (is_text(query, ARGUMENT(2)))
        return atom == atom_of_text(query, ARGUMENT(2));
    return ml_term_unify(query, ARGUMENT(2), ml_term_text_as(query, atom, form));
}

static bool atom_codes(ml_query *query, ml_term goal)
{
    return spell(query, goal, ML_TEXT_CODES);
}

static bool atom_chars(ml_query *query, ml_term goal)
{
    return spell(query, goal, ML_TEXT_CHARS);
}

static bool atom_length(ml_query *query, ml_term goal)
{
    ml_term atom = atom_of(query, ARGUMENT(1));
    size_t length = ml_entry(query, atom)->characters;
    if (!ml_is_variable(ARGUMENT(2)))
        return ml_query_count(query, ARGUMENT(2)) == length;
    return ml_term_unify(query, ARGUMENT(2), ML_SMALL(length));
}

/* '$to_number'(Atom, Number) fails when the atom spells none. */
static bool to_number(ml_query *query, ml_term goal)
{
    clear_text(query);
    add_atomic(query, ARGUMENT(1));
    const char *text = text_of(query);
    size_t sign = *text == '-' || *text == '+';
    ml_term_number number;
    size_t size = ml_token_number(text + sign, &number);
    if (size == 0 && text[sign] && sign + strspn(text + sign, "0123456789") == query->text.size)
        ml_query_throw(query, ML_BUILD(query, "evaluation_error", ML_ATOM(query, "int_overflow")),
                       "the number %.40s does not fit in 64 bits.", text);
    if (size == 0 || sign + size != query->text.size)
        return false;
    if (*text == '-')
        number = ml_token_negated(number);
    return ml_term_unify(query, ARGUMENT(2), ml_term_from_number(query, number));
}

/* '$join'(Parts, Separator, Atom, Goal) */
static bool join(ml_query *query, ml_term goal)
{
    query->now.goal = ARGUMENT(4);
    size_t base = ml_query_spread_list(query, ARGUMENT(1));
    clear_text(query);
    for (size_t i = base; i < query->stack.count; i++) {
        if (i > base)
            add_atomic(query, ARGUMENT(2));
        add_atomic(query, query->stack.items[i]);
    }
    query->stack.count = base;
    return ml_term_unify(query, ARGUMENT(3), ml_query_text_atom(query));
}

/* Where a character of an atom begins. It may be the one past the last. */
static size_t offset_of(ml_query *query, ml_term atom, size_t character)
{
    size_t size;
    const char *name = ml_term_name(query, atom, &size);
    if (size == ml_entry(query, atom)->characters)
        return character;
    if (query->last_offset.atom != atom || query->last_offset.character > character) {
        query->last_offset.atom = atom;
        query->last_offset.character = query->last_offset.byte = 0;
    }
    for (; query->last_offset.character < character; query->last_offset.character++)
        query->last_offset.byte += ml_token_decode(name + query->last_offset.byte, &(int64_t){0});
    return query->last_offset.byte;
}

/* '$slice'(Atom, Before, Length, Part) fails when that lies outside the atom. */
static bool slice(ml_query *query, ml_term goal)
{
    ml_term atom = atom_of(query, ARGUMENT(1));
    int64_t before = ml_query_integer(query, ARGUMENT(2)),
            length = ml_query_integer(query, ARGUMENT(3));
    if (before < 0 || length < 0 || length > (int64_t)ml_entry(query, atom)->characters - before)
        return false;
    const char *start = ml_term_name(query, atom, NULL) + offset_of(query, atom, (size_t)before);
    size_t size = 0;
    for (; length > 0; length--)
        size += ml_token_decode(start + size, &(int64_t){0});
    return ml_term_unify(query, ARGUMENT(4), ml_term_atom(query, start, size));
}

/* '$find'(Atom, Part, From, Before) finds the first Part that has From characters before it or
 * more. */
static bool find(ml_query *query, ml_term goal)
{
    ml_term atom = atom_of(query, ARGUMENT(1)), part = atom_of(query, ARGUMENT(2));
    size_t before = ml_query_count(query, ARGUMENT(3)), size, part_size;
    if (before > ml_entry(query, atom)->characters)
        return false;
    const char *name = ml_term_name(query, atom, &size),
               *wanted = ml_term_name(query, part, &part_size);
    for (size_t at = offset_of(query, atom, before); at + part_size <= size; before++) {
        if (!memcmp(name + at, wanted, part_size))
            return ml_term_unify(query, ARGUMENT(4), ML_SMALL(before));
        at += ml_token_decode(name + at, &(int64_t){0});
    }
    return false;
}

static bool change_case(ml_query *query, ml_term goal, bool upper)
{
    size_t size;
    const char *name = ml_term_name(query, atom_of(query, ARGUMENT(1)), &size);
    clear_text(query);
    for (size_t at = 0; at < size;) {
        int64_t code;
        at += ml_token_decode(name + at, &code);
        ml_query_add_character(query, ML_SMALL(ml_character_in_case(code, upper)));
    }
    ml_term changed = ml_query_text_atom(query);
    if (!ml_is_variable(ARGUMENT(2)))
        return changed == atom_of(query, ARGUMENT(2));
    return ml_term_unify(query, ARGUMENT(2), changed);
}

static bool upcase_atom(ml_query *query, ml_term goal)
{
    return change_case(query, goal, true);
}

static bool downcase_atom(ml_query *query, ml_term goal)
{
    return change_case(query, goal, false);
}

/* '$in_word'(Code) holds for a letter, a digit or an underscore. */
static bool in_word(ml_query *query, ml_term goal)
{
    clear_text(query);
    ml_query_add_character(query, ARGUMENT(1));
    return ml_token_word_size(text_of(query)) > 0;
}

/* '$read'(Text, Term, Variables) */
static bool read_text(ml_query *query, ml_term goal)
{
    clear_text(query);
    ml_query_add_text_of(query, ARGUMENT(1));
    ml_term variables, term = ml_query_read_text(query, &variables);
    return ml_term_unify(query, ARGUMENT(2), term) && ml_term_unify(query, ARGUMENT(3), variables);
}

const ml_builtin_row ml_text_builtins[] = {
    {"$text", 3, text_to_atom},
    {"$atom", 3, atomic_to_atom},
    {"atom_codes", 2, atom_codes},
    {"atom_chars", 2, atom_chars},
    {"atom_length", 2, atom_length},
    {"$to_number", 2, to_number},
    {"$join", 4, join},
    {"$slice", 4, slice},
    {"$find", 4, find},
    {"upcase_atom", 2, upcase_atom},
    {"downcase_atom", 2, downcase_atom},
    {"$in_word", 1, in_word},
    {"$read", 3, read_text},
    {NULL},
};
