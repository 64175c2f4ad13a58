#include "data/join.h"

#include "data/groups.h"

/* The groups of equal keys. One more group, which stays out of every pair, has the missing keys. */
static ml_status group_keys(ml_groups *groups, const ml_dataset *data)
{
    ml_key *keys = ml_calloc(groups->alloc, data->column_count, sizeof *keys);
    if (!keys)
        return ML_NO_MEMORY;
    for (size_t c = 0; c < data->column_count; c++)
        keys[c].column = c;
    ml_status status = ml_groups_find(groups, data, keys, data->column_count);
    ml_free(groups->alloc, keys);
    ML_TRY(status);
    for (size_t c = 0; c < data->column_count; c++)
        for (size_t row = 0; row < data->rows; row++)
            if (isnan(ml_dataset_value(data, row, c)))
                groups->of_row[row] = groups->count;
    groups->count++;
    return ML_OK;
}

typedef struct {
    ml_groups both, right; /* `right` borrows its `of_row` */
    size_t left_rows;
    bool keeps_left, keeps_right;
    bool *has_left; /* for each group */
} sides;

static uint32_t partners_of(const sides *self, uint32_t group)
{
    const uint32_t *starts = self->right.starts;
    return group + 1 == self->right.count ? 0 : starts[group + 1] - starts[group];
}

static uint64_t count_pairs(const sides *self)
{
    uint64_t count = 0;
    for (size_t row = 0; row < self->left_rows; row++) {
        uint32_t group = self->both.of_row[row], partners = partners_of(self, group);
        self->has_left[group] = partners > 0;
        count += partners > 0 ? partners : self->keeps_left;
    }
    for (size_t row = 0; self->keeps_right && row < self->right.rows; row++)
        count += !self->has_left[self->right.of_row[row]];
    return count;
}

static void add_pair(ml_join *join, uint32_t left, uint32_t right)
{
    join->left[join->count] = left;
    join->right[join->count++] = right;
}

static void list_pairs(const sides *self, ml_join *join)
{
    for (uint32_t row = 0; row < self->left_rows; row++) {
        uint32_t group = self->both.of_row[row], partners = partners_of(self, group);
        for (uint32_t i = 0; i < partners; i++)
            add_pair(join, row, self->right.order[self->right.starts[group] + i]);
        if (partners == 0 && self->keeps_left)
            add_pair(join, row, ML_NO_ROW);
    }
    for (uint32_t row = 0; self->keeps_right && row < self->right.rows; row++)
        if (!self->has_left[self->right.of_row[row]])
            add_pair(join, ML_NO_ROW, row);
}

static ml_status pair_rows(sides *self, const ml_dataset *keys, ml_join *join, ml_error *error)
{
    ML_TRY(group_keys(&self->both, keys));
    self->right.rows = keys->rows - self->left_rows;
    self->right.count = self->both.count;
    self->right.of_row = self->both.of_row + self->left_rows;
    ML_TRY(ml_groups_list(&self->right));
    self->has_left = ml_calloc(join->alloc, self->both.count, sizeof *self->has_left);
    if (!self->has_left)
        return ML_NO_MEMORY;
    uint64_t count = count_pairs(self);
    if (count > ML_MOST_ROWS)
        return ml_fail(error, ML_LIMIT,
                       "that would give %.0f rows, since keys repeat in both datasets. A dataset "
                       "has at most %d.",
                       (double)count, ML_MOST_ROWS);
    join->left = ml_malloc(join->alloc, (size_t)count, sizeof *join->left);
    join->right = ml_malloc(join->alloc, (size_t)count, sizeof *join->right);
    if (!join->left || !join->right)
        return ML_NO_MEMORY;
    list_pairs(self, join);
    return ML_OK;
}

ml_status ml_join_rows(ml_join *join, const ml_dataset *keys, size_t left_rows, bool keeps_left,
                       bool keeps_right, ml_error *error)
{
    sides self = {{join->alloc}, {join->alloc}, left_rows, keeps_left, keeps_right};
    ml_status status = pair_rows(&self, keys, join, error);
    self.right.of_row = NULL;
    ml_groups_free(&self.right);
    ml_groups_free(&self.both);
    ml_free(join->alloc, self.has_left);
    return status;
}

void ml_join_free(ml_join *join)
{
    ml_free(join->alloc, join->left);
    ml_free(join->alloc, join->right);
    *join = (ml_join){.alloc = join->alloc};
}
