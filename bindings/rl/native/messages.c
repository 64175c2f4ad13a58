#include "rl/native/messages.h"

#include "rl/reader.h"

void mlb_messages_open(mlb_messages *self, ml_alloc *alloc)
{
    self->content.alloc = self->notes.alloc = alloc;
}

void mlb_messages_close(mlb_messages *self)
{
    ml_buffer_free(&self->content);
    ml_buffer_free(&self->notes);
}

/* Writing. The fields of a record stand in the order of their names. */

static ml_status add_name(mlb_messages *self, const char *name)
{
    uint8_t code[ML_SHORT_STRING_END];
    const uint8_t *end = ml_put_string(code, name, strlen(name));
    return ml_buffer_add(&self->content, code, (size_t)(end - code));
}

static ml_status begin_table(mlb_messages *self, size_t items, size_t fields)
{
    uint8_t code[2 * ML_CODE_MAX_SIZE], *end = ml_put_table(code, items, fields > 0);
    if (fields > 0)
        end = ml_put_varint(end, fields);
    return ml_buffer_add(&self->content, code, (size_t)(end - code));
}

/* `tables` counts those that the question holds so far. */
static ml_status add_value(mlb_messages *self, ml_state value, uint64_t *tables)
{
    ML_TRY(ml_move_notes(value, 0, UINT64_MAX, *tables, &self->notes));
    ml_reader whole = {value.bytes, *tables};
    ml_read_value(&whole);
    *tables = whole.tables;
    return ml_buffer_add(&self->content, value.bytes, value.size);
}

static ml_status finish_value(mlb_messages *self, ml_state *out)
{
    size_t size = self->content.size;
    if (self->notes.size)
        ML_TRY(ml_buffer_add(&self->content, self->notes.bytes, self->notes.size));
    *out = (ml_state){self->content.bytes, (uint32_t)size, (uint32_t)self->notes.size};
    return ML_OK;
}

ml_status mlb_write_question(mlb_messages *self, const ml_world *world, uint32_t state,
                             bool with_actions, ml_state *out)
{
    self->content.size = self->notes.size = 0;
    ML_TRY(begin_table(self, 0, state == ML_NO_STATE ? 0 : 1 + with_actions));
    if (state == ML_NO_STATE)
        return finish_value(self, out);
    uint64_t tables = 1 + with_actions;
    if (with_actions) {
        const ml_place *place = &world->places[state];
        ML_TRY(add_name(self, "actions"));
        ML_TRY(begin_table(self, place->choice_count, 0));
        for (size_t i = 0; i < place->choice_count; i++)
            ML_TRY(add_value(self, ml_world_action(world, place->first_choice + i), &tables));
    }
    ML_TRY(add_name(self, "state"));
    ML_TRY(add_value(self, ml_store_get(&world->states, state), &tables));
    return finish_value(self, out);
}

/* Reading. */

/* Gives the number of its fields. */
static inline size_t begin_record(ml_reader *from)
{
    ml_table_head record = {0};
    ml_read_table(from, &record);
    return ml_read_pair_count(from, record);
}

static inline void skip_name(ml_reader *from)
{
    from->at += 1 + *from->at - ML_CODE_SHORT_STRING;
}

static inline double read_number_field(ml_reader *from)
{
    double number = 0;
    skip_name(from);
    ml_read_number(from, &number);
    return number;
}

/* Gives the length of the list that is an answer's only field. */
static size_t begin_only_list(ml_reader *from)
{
    ml_table_head list = {0};
    begin_record(from);
    skip_name(from);
    ml_read_table(from, &list);
    return list.items;
}

/* Lends the next value, with the notes about its own metatables. */
static ml_status read_part(mlb_messages *self, ml_state answer, ml_reader *from, ml_state *out)
{
    uint64_t first_table = from->tables;
    *out = ml_read_value(from);
    if (!answer.notes)
        return ML_OK;
    self->content.size = self->notes.size = 0;
    ML_TRY(ml_buffer_add(&self->content, out->bytes, out->size));
    ML_TRY(ml_move_notes(answer, first_table, from->tables, 0, &self->notes));
    return finish_value(self, out);
}

/* The state is an answer's last field, so its end need not be looked for. */
static inline ml_state last_state(ml_state answer, ml_reader from)
{
    skip_name(&from);
    return (ml_state){from.at, (uint32_t)(answer.bytes + answer.size - from.at), 0};
}

static inline ml_status read_last_state(mlb_messages *self, ml_world *world, ml_state answer,
                                        ml_reader from, uint32_t *id)
{
    ml_state state = last_state(answer, from);
    skip_name(&from);
    if (answer.notes)
        ML_TRY(read_part(self, answer, &from, &state));
    return ml_world_state(world, state, id);
}

ml_status mlb_read_start(mlb_messages *self, ml_world *world, ml_state answer, uint32_t *state)
{
    ml_reader from = {answer.bytes};
    begin_record(&from);
    return read_last_state(self, world, answer, from, state);
}

ml_status mlb_read_actions(mlb_messages *self, ml_world *world, ml_state answer)
{
    ml_reader from = {answer.bytes};
    for (size_t left = begin_only_list(&from); left > 0; left--) {
        ml_state action;
        ML_TRY(read_part(self, answer, &from, &action));
        ML_TRY(ml_world_add_choice(world, action));
    }
    return ML_OK;
}

ml_status mlb_read_step(mlb_messages *self, ml_world *world, size_t choice, ml_state answer,
                        ml_outcome *out)
{
    ml_reader from = {answer.bytes};
    bool has_state = begin_record(&from) > 1;
    out->reward = read_number_field(&from);
    out->next = ML_NO_STATE;
    if (!has_state)
        return ML_OK;
    /* A choice often leads where it did before, and that saves looking the state up. */
    out->next = world->choices[choice].last_next;
    if (ml_state_equal(last_state(answer, from), ml_store_get(&world->states, out->next)))
        return ML_OK;
    ML_TRY(read_last_state(self, world, answer, from, &out->next));
    world->choices[choice].last_next = out->next;
    return ML_OK;
}

ml_status mlb_read_transitions(mlb_messages *self, ml_world *world, ml_state answer)
{
    ml_reader from = {answer.bytes};
    for (size_t left = begin_only_list(&from); left > 0; left--) {
        ml_outcome outcome;
        ml_state state;
        begin_record(&from);
        outcome.probability = read_number_field(&from);
        outcome.reward = read_number_field(&from);
        skip_name(&from);
        ML_TRY(read_part(self, answer, &from, &state));
        ML_TRY(ml_world_state(world, state, &outcome.next));
        ML_TRY(ml_world_add_outcome(world, outcome));
    }
    return ML_OK;
}
