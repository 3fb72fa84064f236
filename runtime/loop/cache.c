/* Each site keeps its few most recent plans. Those with buffers also share one budget. */
#include "base/hash.h"
#include "loop/traffic.h"

/* Enough for the levels of a multigrid cycle that share a function. A site gets room for one more whenever it
 * needs a plan again that it has dropped, as a loop does that takes the planes of a grid in turn. */
enum { PLANS_PER_SITE = 32, DROPPED_KEYS = 1024 };
/* Bytes in such further plans, of all sites. */
static const size_t budget_for_more = (size_t)16 << 20;
/* Bytes in buffers. A plan that needs more keeps them only while it is the latest, and if it is used again.
 */
static const size_t budget = (size_t)16 << 20;

typedef struct entry {
    TAILQ_ENTRY(entry) in_site, in_budget;
    hpf_plan *plan;
    bool reused, has_buffers;
    uint64_t hash; /* of the key */
    size_t key_length;
    hpf_index key[];
} entry;

TAILQ_HEAD(entry_list, entry);

typedef struct site_plans {
    LIST_ENTRY(site_plans) in_all;
    const hpf_loop_site *site;
    struct entry_list entries; /* the most recently used first */
    int count, room;
    uint32_t *dropped; /* hashes, each at the place that its other bits give */
    size_t spent_on_more;
} site_plans;

static struct entry_list with_buffers = TAILQ_HEAD_INITIALIZER(with_buffers);
static size_t spent, spent_on_more;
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
    for (int k = 0; k < hpf_subscript_count(view); k++)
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
    return e && e->key_length == key.count && e->key[0] == key.items[0] &&
           memcmp(e->key, key.items, key.count * sizeof *key.items) == 0;
}

/* The products do not wait for each other. */
static uint64_t hash_of_key(void) {
    uint64_t sum = 0, factor = 0x9e3779b97f4a7c15;
    for (size_t k = 0; k < key.count; k++, factor += 0xd6e8feb86659fd92)
        sum += (uint64_t)key.items[k] * (factor ^ factor >> 29);
    return hpf_mix(sum, key.count);
}

/* A site mostly wants its last plan again, or goes round in a cycle. Sets the hash if there is no entry. */
static entry *find_entry(const site_plans *s, uint64_t *hash) {
    entry *newest = TAILQ_FIRST(&s->entries), *oldest = TAILQ_LAST(&s->entries, entry_list), *e;
    if (has_key(newest))
        return newest;
    if (has_key(oldest))
        return oldest;
    *hash = hash_of_key();
    TAILQ_FOREACH(e, &s->entries, in_site)
    if (e->hash == *hash && has_key(e))
        break;
    return e;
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

static void make_room(site_plans *s, const entry *added) {
    if (!s->dropped)
        s->dropped = hpf_new(DROPPED_KEYS, sizeof *s->dropped);
    const hpf_plan *plan = added->plan;
    const size_t size =
        sizeof *plan + added->key_length * sizeof *added->key +
        (size_t)plan->part_count * (sizeof(hpf_part) + (size_t)plan->view_count * sizeof(hpf_use));
    if (s->dropped[added->hash % DROPPED_KEYS] == added->hash >> 32 &&
        spent_on_more + size <= budget_for_more) {
        s->room++;
        s->spent_on_more += size;
        spent_on_more += size;
        return;
    }
    const uint64_t hash = TAILQ_LAST(&s->entries, entry_list)->hash;
    s->dropped[hash % DROPPED_KEYS] = (uint32_t)(hash >> 32);
    drop_oldest(s);
}

static entry *add_entry(site_plans *s, uint64_t hash, const hpf_nest *nest, const hpf_target targets[],
                        int home) {
    entry *e = hpf_new(1, sizeof *e + key.count * sizeof *key.items);
    e->hash = hash;
    e->key_length = key.count;
    memcpy(e->key, key.items, key.count * sizeof *key.items);
    e->plan = hpf_plan_create(nest, targets, home, hpf_owner_count(), HPF_PROCESSES);
    hpf_plan_share(e->plan, hpf_process_rank(), hpf_nest_threads(nest), 0);
    TAILQ_INSERT_HEAD(&s->entries, e, in_site);
    if (++s->count > s->room)
        make_room(s, e);
    return e;
}

static site_plans *plans_of(hpf_loop_site *site) {
    if (!site->hpf_plans) {
        site_plans *s = site->hpf_plans = hpf_new(1, sizeof *s);
        s->site = site;
        s->room = PLANS_PER_SITE;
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
    uint64_t hash = 0;
    entry *e = find_entry(s, &hash);
    if (e) {
        e->reused = true;
        TAILQ_REMOVE(&s->entries, e, in_site);
        TAILQ_INSERT_HEAD(&s->entries, e, in_site);
    } else {
        e = add_entry(s, hash, nest, targets, home);
    }
    give_buffers(e);
    latest = e;
    return e->plan;
}

void hpf_plans_trim(void) {
    if (!latest->reused && latest->plan->weight > budget)
        take_buffers(latest);
}

void hpf_plans_release(void) { take_buffers(latest); }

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
        spent_on_more -= s->spent_on_more;
        free(s->dropped);
        free(s);
    }
}
