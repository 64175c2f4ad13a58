#include <stdlib.h>

#include "compiler/native/machine.h"

enum {
    PAGE = 1 << 15,
    LARGEST_IN_A_PAGE = 1 << 12,
    COARSE_STEP = 128, /* between the sizes above those of the run's ranges */
    FINE_CLASSES = RT_LARGEST_RANGED / RT_CHUNK + 1,
    CLASSES = FINE_CLASSES + (LARGEST_IN_A_PAGE - RT_LARGEST_RANGED) / COARSE_STEP,
    LEAST_PAGES = 4,
    MOST_PAGES = 512,
    LEAST_BUDGET = 1 << 19, /* a small heap goes round inside the processor's cache */
    MOST_SPARE = 1 << 23,
    WORD_BITS = 64,
};

/* Holds blocks of one size. Those not marked by the last collection are free. */
typedef struct page {
    char *start;
    struct page *next;
    uint32_t size, count; /* of blocks; the size is 0 while the page is free */
    uint32_t reciprocal;  /* 2^32 / size, rounded up */
    uint32_t marked;
    uint64_t marks[PAGE / RT_CHUNK / WORD_BITS];
} page;

/* One allocation: pages, or one large block. */
typedef struct {
    char *start;
    size_t size;
    page *pages;
    bool is_plain, is_marked;
} region;

typedef struct {
    region *regions;
    size_t count, capacity;
} region_list;

typedef struct {
    page *unswept; /* the first is being gone through */
    uint32_t swept;
    rt_range range; /* of a coarse class */
} size_class;

typedef struct {
    const void *start;
    size_t size;
} span;

struct mlb_collector {
    ml_alloc *alloc;
    region_list paged, large;
    uintptr_t low, extent; /* of all regions, during a collection */
    page *free_pages;
    size_t page_count;
    size_class classes[CLASSES];
    size_t allocated, budget; /* bytes since the last collection, and until the next */
    span *unscanned;
    size_t unscanned_count, unscanned_capacity;
};

ml_status mlb_collector_new(ml_alloc *alloc, mlb_collector **out)
{
    *out = ml_calloc(alloc, 1, sizeof **out);
    if (!*out)
        return ML_NO_MEMORY;
    (*out)->alloc = alloc;
    (*out)->budget = LEAST_BUDGET;
    return ML_OK;
}

static void free_regions(ml_alloc *alloc, region_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        ml_free(alloc, list->regions[i].start);
        ml_free(alloc, list->regions[i].pages);
    }
    ml_free(alloc, list->regions);
}

void mlb_collector_free(mlb_collector *heap)
{
    if (!heap)
        return;
    free_regions(heap->alloc, &heap->paged);
    free_regions(heap->alloc, &heap->large);
    ml_free(heap->alloc, heap->unscanned);
    ml_free(heap->alloc, heap);
}

/* Marking. */

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const region *)a)->start, y = (uintptr_t)((const region *)b)->start;
    return (x > y) - (x < y);
}

static inline region *find_region(const region_list *list, uintptr_t address)
{
    if (!list->count)
        return NULL;
    region *at = list->regions;
    for (size_t count = list->count; count > 1; count -= count / 2)
        at += (uintptr_t)at[count / 2].start <= address ? count / 2 : 0;
    return address - (uintptr_t)at->start < at->size ? at : NULL;
}

/* Gives the block's words if they are still to be scanned. */
static inline span mark_block(mlb_collector *heap, uintptr_t address)
{
    region *home = find_region(&heap->paged, address);
    if (!home) {
        home = find_region(&heap->large, address);
        if (!home || home->is_marked)
            return (span){0};
        home->is_marked = true;
        return (span){home->start, home->is_plain ? 0 : home->size};
    }
    size_t offset = address - (uintptr_t)home->start;
    page *in = &home->pages[offset / PAGE];
    size_t block = (offset % PAGE) * (uint64_t)in->reciprocal >> 32;
    uint64_t bit = 1ULL << block % WORD_BITS;
    if (block >= in->count || in->marks[block / WORD_BITS] & bit)
        return (span){0};
    in->marks[block / WORD_BITS] |= bit;
    in->marked++;
    return (span){in->start + block * in->size, in->size};
}

/* It reads the C stack too, with the gaps between variables. */
__attribute__((no_sanitize("address", "thread"))) static void scan(rt_run *run, span words)
{
    typedef uintptr_t __attribute__((may_alias)) word;
    mlb_collector *heap = mlb_machine_of(run)->heap;
    const word *at = words.start, *end = at + words.size / sizeof *at;
    for (uintptr_t low = heap->low, extent = heap->extent; at < end; at++) {
        span found = *at - low < extent ? mark_block(heap, *at) : (span){0};
        if (found.size) {
            __builtin_prefetch(found.start);
            MLB_RESERVE(run, heap->unscanned, heap->unscanned_capacity, heap->unscanned_count + 1);
            heap->unscanned[heap->unscanned_count++] = found;
        }
    }
}

void mlb_mark(rt_run *run, const void *words, size_t size)
{
    if (size)
        scan(run, (span){words, size});
}

static __attribute__((noinline)) void mark_stack(rt_run *run)
{
    const char *here = __builtin_frame_address(0), *top = mlb_machine_of(run)->stack_top;
    mlb_mark(run, here, (size_t)(top - here));
}

static void mark_roots(rt_run *run)
{
    mlb_machine *machine = mlb_machine_of(run);
    size_t variables = machine->outer->variable_count + machine->outer->written_count;
    __builtin_unwind_init(); /* it puts the registers on the stack */
    mark_stack(run);
    mlb_mark(run, run->variables, variables * sizeof(rt_value));
    mlb_mark(run, &run->thrown, sizeof run->thrown);
    mlb_mark(run, machine->undo.changes, machine->undo.count * sizeof(mlb_change));
    mlb_mark(run, machine->crossed, machine->crossed_count * sizeof(rt_value));
    if (machine->mark_held)
        machine->mark_held(machine);
    while (machine->heap->unscanned_count)
        scan(run, machine->heap->unscanned[--machine->heap->unscanned_count]);
}

static void sort_regions(mlb_collector *heap)
{
    uintptr_t low = UINTPTR_MAX, high = 0;
    region_list *lists[] = {&heap->paged, &heap->large};
    for (size_t i = 0; i < ML_COUNT(lists); i++) {
        region *regions = lists[i]->regions;
        size_t count = lists[i]->count;
        if (count) {
            qsort(regions, count, sizeof *regions, by_address);
            low = ML_MIN(low, (uintptr_t)regions[0].start);
            high = ML_MAX(high, (uintptr_t)regions[count - 1].start + regions[count - 1].size);
        }
    }
    heap->low = low;
    heap->extent = high ? high - low : 0;
}

/* No block is given out until the marks are whole again. */
static void clear_marks(rt_run *run, mlb_collector *heap)
{
    memset(run->ranges, 0, sizeof run->ranges);
    memset(heap->classes, 0, sizeof heap->classes);
    heap->unscanned_count = 0;
    for (region *at = heap->paged.regions; at < heap->paged.regions + heap->paged.count; at++) {
        for (page *in = at->pages; in < at->pages + at->size / PAGE; in++) {
            if (in->marked)
                memset(in->marks, 0, sizeof in->marks);
            in->marked = 0;
        }
    }
    for (size_t i = 0; i < heap->large.count; i++)
        heap->large.regions[i].is_marked = false;
}

/* Sweeping. */

static size_t class_of(size_t size)
{
    return size <= RT_LARGEST_RANGED ? size / RT_CHUNK
                                     : FINE_CLASSES + (size - RT_LARGEST_RANGED - 1) / COARSE_STEP;
}

static void add_page(page **list, page *added)
{
    added->next = *list;
    *list = added;
}

/* Each gives the bytes that are kept. */

static size_t sort_out_pages(mlb_collector *heap)
{
    size_t kept = 0;
    heap->free_pages = NULL;
    for (size_t i = heap->paged.count; i-- > 0;) {
        const region *at = &heap->paged.regions[i];
        for (page *in = at->pages + at->size / PAGE; in-- > at->pages;) {
            kept += (size_t)in->marked * in->size;
            if (!in->marked) {
                in->size = in->count = 0;
                add_page(&heap->free_pages, in);
            } else if (in->marked < in->count) {
                add_page(&heap->classes[class_of(in->size)].unswept, in);
            }
        }
    }
    return kept;
}

static size_t free_large_blocks(mlb_collector *heap)
{
    size_t kept = 0, count = 0;
    for (size_t i = 0; i < heap->large.count; i++) {
        region block = heap->large.regions[i];
        if (block.is_marked) {
            kept += block.size;
            heap->large.regions[count++] = block;
        } else {
            ml_free(heap->alloc, block.start);
        }
    }
    heap->large.count = count;
    return kept;
}

static void collect(rt_run *run, mlb_collector *heap)
{
    mlb_forget_calls(mlb_machine_of(run));
    sort_regions(heap);
    clear_marks(run, heap);
    mark_roots(run);
    size_t kept = sort_out_pages(heap) + free_large_blocks(heap);
    heap->allocated = 0;
    heap->budget = LEAST_BUDGET + kept + ML_MIN(kept, MOST_SPARE);
}

/* The first block from `block` on whose mark is as wanted, or the page's count. */
static uint32_t find_block(const page *in, uint32_t block, bool marked)
{
    for (; block < in->count; block = (block / WORD_BITS + 1) * WORD_BITS) {
        uint64_t marks = in->marks[block / WORD_BITS];
        uint64_t rest = (marked ? marks : ~marks) >> block % WORD_BITS;
        if (rest)
            return ML_MIN(block + (uint32_t)__builtin_ctzll(rest), in->count);
    }
    return in->count;
}

static rt_range next_free_range(size_class *sized)
{
    for (; sized->unswept; sized->unswept = sized->unswept->next, sized->swept = 0) {
        const page *in = sized->unswept;
        uint32_t first = find_block(in, sized->swept, false);
        sized->swept = find_block(in, first, true);
        if (first < sized->swept)
            return (rt_range){in->start + (size_t)first * in->size,
                              in->start + (size_t)sized->swept * in->size};
    }
    return (rt_range){0};
}

/* Allocating. Each gives NULL when there is no memory. */

static region *add_region(mlb_collector *heap, region_list *list, size_t size)
{
    if (ML_RESERVE(heap->alloc, list->regions, list->capacity, list->count + 1) != ML_OK)
        return NULL;
    list->regions[list->count] = (region){.start = ml_malloc(heap->alloc, size, 1), .size = size};
    return list->regions[list->count].start ? &list->regions[list->count++] : NULL;
}

static page *take_page(mlb_collector *heap)
{
    if (!heap->free_pages) {
        size_t count = ML_MIN(ML_MAX(heap->page_count / 2, LEAST_PAGES), MOST_PAGES);
        page *pages = ml_calloc(heap->alloc, count, sizeof *pages);
        region *added = pages ? add_region(heap, &heap->paged, count * PAGE) : NULL;
        if (!added) {
            ml_free(heap->alloc, pages);
            return NULL;
        }
        added->pages = pages;
        heap->page_count += count;
        while (count-- > 0) {
            pages[count].start = added->start + count * PAGE;
            add_page(&heap->free_pages, &pages[count]);
        }
    }
    page *taken = heap->free_pages;
    heap->free_pages = taken->next;
    return taken;
}

static void *allocate_in_page(rt_run *run, mlb_collector *heap, size_t size)
{
    size_t number = class_of(size);
    size_class *sized = &heap->classes[number];
    rt_range *range = number < FINE_CLASSES ? &run->ranges[number] : &sized->range;
    size += number < FINE_CLASSES ? 0 : -size % COARSE_STEP;
    if (range->top == range->limit) {
        *range = next_free_range(sized);
        if (!range->top) {
            page *fresh = take_page(heap);
            if (!fresh)
                return NULL;
            fresh->size = (uint32_t)size;
            fresh->count = PAGE / size;
            fresh->reciprocal = UINT32_MAX / size + 1;
            *range = (rt_range){fresh->start, fresh->start + fresh->count * size};
        }
        memset(range->top, 0, (size_t)(range->limit - range->top));
        heap->allocated += (size_t)(range->limit - range->top);
    }
    range->top += size;
    return range->top - size;
}

static void *try_to_allocate(rt_run *run, mlb_collector *heap, size_t size, bool is_plain)
{
    if (size <= LARGEST_IN_A_PAGE)
        return allocate_in_page(run, heap, size);
    region *block = add_region(heap, &heap->large, size);
    if (!block)
        return NULL;
    block->is_plain = is_plain;
    heap->allocated += size;
    return is_plain ? block->start : memset(block->start, 0, size);
}

static void *allocate(rt_run *run, size_t size, bool is_plain)
{
    mlb_collector *heap = mlb_machine_of(run)->heap;
    if (size > (size_t)RT_LONGEST * sizeof(rt_entry) / 2)
        mlb_fail(run, MLB_DECLINED, "a table is larger than compiled code holds");
    void *block =
        heap->allocated < heap->budget ? try_to_allocate(run, heap, size, is_plain) : NULL;
    if (!block) {
        collect(run, heap);
        block = try_to_allocate(run, heap, size, is_plain);
    }
    if (!block)
        mlb_fail(run, MLB_STARVED, NULL);
    return block;
}

void *mlb_allocate(rt_run *run, rt_bits size)
{
    return allocate(run, size, false);
}

void *mlb_allocate_plain(rt_run *run, rt_bits size)
{
    return run->collects && size > LARGEST_IN_A_PAGE ? allocate(run, size, true)
                                                     : rt_allocate(run, size);
}
