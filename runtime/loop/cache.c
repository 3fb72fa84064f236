/* Each site keeps its few most recent plans. Those with buffers also share one budget. */
#include "loop/traffic.h"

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

typedef struct site_plans {
    LIST_ENTRY(site_plans) in_all;
    const hpf_loop_site *site;
    struct entry_list entries; /* the most recently used first */
    int count;
} site_plans;

static struct entry_list with_buffers = TAILQ_HEAD_INITIALIZER(with_buffers);
static size_t spent;
static entry *latest;
static LIST_HEAD(, site_plans) sites;

/* The key of the nest that is being looked up. */
static HPF_VECTOR(hpf_index) key;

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
    hpf_index *word = HPF_RESERVE(&key, most);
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
    key.count = (size_t)(word - key.items);
}

static bool has_key(const entry *e) {
    return e->key_length == key.count && e->key[0] == key.items[0] &&
           memcmp(e->key, key.items, key.count * sizeof *key.items) == 0;
}

static void take_buffers(entry *e) {
    if (!e->has_buffers)
        return;
    e->has_buffers = false;
    TAILQ_REMOVE(&with_buffers, e, in_budget);
    spent -= e->plan->weight;
    hpf_traffic_forget(e->plan);
    HPF_EACH_USE(use, e->plan)
        hpf_use_release(use);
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
        HPF_EACH_USE(use, e->plan)
            hpf_use_allocate(use);
    }
    e->has_buffers = true;
    TAILQ_INSERT_HEAD(&with_buffers, e, in_budget);
}

static void drop_oldest(site_plans *s) {
    entry *e = TAILQ_LAST(&s->entries, entry_list);
    TAILQ_REMOVE(&s->entries, e, in_site);
    s->count--;
    take_buffers(e);
    hpf_traffic_destroy(e->plan);
    hpf_plan_destroy(e->plan);
    free(e);
}

static entry *add_entry(site_plans *s, const hpf_nest *nest, const hpf_target targets[], int home) {
    entry *e = hpf_new(1, sizeof *e + key.count * sizeof *key.items);
    e->key_length = key.count;
    memcpy(e->key, key.items, key.count * sizeof *key.items);
    e->plan = hpf_plan_create(nest, targets, home, hpf_owner_count(), HPF_PROCESSES);
    hpf_plan_share(e->plan, hpf_process_rank(), hpf_nest_threads(nest), 0);
    TAILQ_INSERT_HEAD(&s->entries, e, in_site);
    if (++s->count > PLANS_PER_SITE)
        drop_oldest(s);
    return e;
}

static site_plans *plans_of(hpf_loop_site *site) {
    if (!site->hpf_plans) {
        site_plans *s = site->hpf_plans = hpf_new(1, sizeof *s);
        s->site = site;
        TAILQ_INIT(&s->entries);
        LIST_INSERT_HEAD(&sites, s, in_all);
    }
    return site->hpf_plans;
}

int hpf_nest_threads(const hpf_nest *nest) {
    return nest->hpf_flags & HPF_WHOLE_TILES ? 1 : hpf_thread_count();
}

hpf_plan *hpf_plans_find(const hpf_nest *nest, const hpf_target targets[], int home) {
    site_plans *s = plans_of(nest->hpf_site);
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

void hpf_plans_trim(void) {
    if (!latest->reused && latest->plan->weight > budget)
        take_buffers(latest);
}

void hpf_plans_unload(hpf_module library) {
    if (!hpf_in_step())
        return;
    for (site_plans *s = LIST_FIRST(&sites), *next; s; s = next) {
        next = LIST_NEXT(s, in_all);
        if (!hpf_module_holds(library, s->site))
            continue;
        while (s->count > 0)
            drop_oldest(s);
        LIST_REMOVE(s, in_all);
        free(s);
    }
}
