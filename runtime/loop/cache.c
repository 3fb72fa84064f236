/* Each site keeps its few most recent plans. Those with buffers also share one budget. */
#include "loop/cache.h"
#include "loop/traffic.h"
#include "process/process.h"
#include "process/unload.h"
#include "transport/transport.h"
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Enough for the levels of a multigrid cycle that share a function. */
enum { PLANS_PER_SITE = 32 };
/* Bytes in buffers. A plan that needs more keeps them only while it is the latest, and if it is used again.
 */
static const size_t budget = (size_t)16 << 20;

typedef struct entry {
    TAILQ_ENTRY(entry) in_site, in_budget;
    hpf_plan *plan;
    bool reused, has_buffers;
    size_t key_length;
    hpf_index key[];
} entry;

TAILQ_HEAD(entry_list, entry);

typedef struct shelf {
    struct shelf *next;
    const hpf_loop_site *site;
    struct entry_list entries; /* the most recently used first */
    int count;
} shelf;

static struct entry_list with_buffers = TAILQ_HEAD_INITIALIZER(with_buffers);
static size_t spent;
static entry *latest;
static shelf *shelves;

/* The key of the nest that is being looked up. */
static struct {
    hpf_index *words;
    size_t length, capacity;
} key;

static hpf_index *add_subscript(hpf_index *word, const hpf_subscript *subscript) {
    hpf_index flags = subscript->hpf_flags;
    *word++ = flags;
    *word++ = subscript->hpf_stride;
    *word++ = subscript->hpf_level;
    *word++ = subscript->hpf_scale;
    *word++ = subscript->hpf_low;
    *word++ = subscript->hpf_high;
    if (flags & (HPF_DIVIDE | HPF_MODULO | HPF_SELECT)) {
        const hpf_index rest[] = {subscript->hpf_divisor,    subscript->hpf_modulus,
                                  subscript->hpf_from,       subscript->hpf_to,
                                  subscript->hpf_else_scale, subscript->hpf_else_offset};
        memcpy(word, rest, sizeof rest);
        word += sizeof rest / sizeof *rest;
    }
    return word;
}

/* Addresses stay out of the key, except where the overlap of plain views decides the plan. */
static hpf_index *add_view(hpf_index *word, const hpf_nest *nest, const hpf_view *view,
                           const hpf_target *target) {
    bool by_address = !HPF_PROCESSES && nest->hpf_flags & HPF_DEFERS;
    *word++ = target->array ? (hpf_index)target->array->layout->id : -1;
    *word++ = target->array ? target->offset : by_address ? (hpf_index)target->root : view->hpf_root != NULL;
    *word++ = (hpf_index)target->twin << 32 | (hpf_index)view->hpf_flags << 1 | target->usable;
    *word++ = (hpf_index)view->hpf_element;
    for (int k = 0; k < view->hpf_rank; k++)
        word = add_subscript(word, &view->hpf_subscripts[k]);
    return word;
}

static void make_key(const hpf_nest *nest, const hpf_target targets[], int home) {
    size_t view_size = 4 * sizeof(hpf_index) + HPF_MAX_RANK * sizeof(hpf_subscript);
    size_t most =
        (HPF_MAX_RANK * sizeof(hpf_level) + (size_t)nest->hpf_view_count * view_size) / sizeof(hpf_index) + 2;
    if (most > key.capacity) {
        key.words = hpf_resize(key.words, most, sizeof *key.words);
        key.capacity = most;
    }
    hpf_index *word = key.words;
    for (const hpf_level *level = nest->hpf_levels; level < nest->hpf_levels + nest->hpf_depth; level++) {
        *word++ = level->hpf_trips;
        *word++ = level->hpf_first;
        *word++ = level->hpf_step;
        *word++ = level->hpf_flags;
    }
    *word++ = nest->hpf_flags;
    *word++ = home;
    int views = hpf_nest_counted_views(nest);
    for (int v = 0; v < views; v++)
        word = add_view(word, nest, &nest->hpf_views[v], &targets[v]);
    if (home >= views)
        word = add_view(word, nest, &nest->hpf_views[home], &targets[home]);
    key.length = (size_t)(word - key.words);
}

static bool has_key(const entry *e) {
    return e->key_length == key.length && e->key[0] == key.words[0] &&
           memcmp(e->key, key.words, key.length * sizeof *key.words) == 0;
}

static void take_buffers(entry *e) {
    if (!e->has_buffers)
        return;
    e->has_buffers = false;
    TAILQ_REMOVE(&with_buffers, e, in_budget);
    spent -= e->plan->weight;
    hpf_traffic_forget(e->plan);
    for (int n = 0; n < hpf_plan_use_count(e->plan); n++)
        hpf_use_release(hpf_plan_use(e->plan, n));
}

static void give_buffers(entry *e) {
    if (e->plan->weight == 0)
        return;
    if (e->has_buffers) {
        TAILQ_REMOVE(&with_buffers, e, in_budget);
    } else {
        spent += e->plan->weight;
        while (spent > budget && !TAILQ_EMPTY(&with_buffers))
            take_buffers(TAILQ_LAST(&with_buffers, entry_list));
        for (int n = 0; n < hpf_plan_use_count(e->plan); n++)
            hpf_use_allocate(hpf_plan_use(e->plan, n));
    }
    e->has_buffers = true;
    TAILQ_INSERT_HEAD(&with_buffers, e, in_budget);
}

static void drop_oldest(shelf *s) {
    entry *e = TAILQ_LAST(&s->entries, entry_list);
    TAILQ_REMOVE(&s->entries, e, in_site);
    s->count--;
    take_buffers(e);
    hpf_traffic_destroy(e->plan);
    hpf_plan_destroy(e->plan);
    free(e);
}

static entry *add_entry(shelf *s, const hpf_nest *nest, const hpf_target targets[], int home) {
    entry *e = hpf_new(1, sizeof *e + key.length * sizeof *key.words);
    e->key_length = key.length;
    memcpy(e->key, key.words, key.length * sizeof *key.words);
    int processors = HPF_PROCESSES ? hpf_process_count() : hpf_thread_count();
    e->plan = hpf_plan_create(nest, targets, home, processors, HPF_PROCESSES);
    hpf_plan_share(e->plan, hpf_process_rank(), hpf_thread_count(), 0);
    TAILQ_INSERT_HEAD(&s->entries, e, in_site);
    if (++s->count > PLANS_PER_SITE)
        drop_oldest(s);
    return e;
}

static shelf *shelf_of(hpf_loop_site *site) {
    if (!site->hpf_plans) {
        shelf *s = site->hpf_plans = hpf_new(1, sizeof *s);
        *s = (shelf){.next = shelves, .site = site};
        TAILQ_INIT(&s->entries);
        shelves = s;
    }
    return site->hpf_plans;
}

hpf_plan *hpf_cache_find(const hpf_nest *nest, const hpf_target targets[], int home) {
    shelf *s = shelf_of(nest->hpf_site);
    make_key(nest, targets, home);
    entry *e = TAILQ_FIRST(&s->entries);
    while (e && !has_key(e))
        e = TAILQ_NEXT(e, in_site);
    if (e) {
        e->reused = true;
        TAILQ_REMOVE(&s->entries, e, in_site);
        TAILQ_INSERT_HEAD(&s->entries, e, in_site);
    } else {
        e = add_entry(s, nest, targets, home);
    }
    give_buffers(e);
    latest = e;
    return e->plan;
}

void hpf_cache_trim(void) {
    if (!latest->reused && latest->plan->weight > budget)
        take_buffers(latest);
}

void hpf_cache_unload(hpf_library library) {
    if (hpf_thread_state() != HPF_IN_STEP)
        return;
    for (shelf **link = &shelves, *s; (s = *link);) {
        if (!hpf_library_holds(library, s->site)) {
            link = &s->next;
            continue;
        }
        while (s->count > 0)
            drop_oldest(s);
        *link = s->next;
        free(s);
    }
}
