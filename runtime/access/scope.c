/* The accessors' part in a nest, from its beginning to its end. */
#include "access/access.h"
#include "access/accessor.h"
#include "access/reduction.h"
#include "array/acquire.h"
#include "meter/meter.h"
#include "process/flags.h"

typedef struct {
    const hpf_nest *nest;
    hpf_scope *scopes; /* one for each thread that runs it */
    int scope_count;
    hpf_scatter *scatter; /* under way */
    double combining;     /* the effort of its scatters so far */
} running_nest;

/* What the calling thread is running. */
typedef struct {
    running_nest *running;
    hpf_scope *scope;
} position;

typedef struct {
    running_nest running; /* first, so that a pointer to it leads here */
    hpf_scope scope;
    position outer;
    hpf_note *outer_notes;
} undivided_nest;

static running_nest divided;
static __thread position innermost;

void hpf_scope_defer(int how, uintptr_t address, const void *value, size_t size) {
    if (!innermost.scope)
        hpf_fail_alone(NULL, "internal error: a store is deferred outside any parallel loop");
    hpf_log_append(&innermost.scope->deferred, how, address, value, size);
}

static void make_deferred_stores(const running_nest *running) {
    for (int t = 0; t < running->scope_count; t++) {
        hpf_buffer *stores = &running->scopes[t].deferred.buffer;
        for (const hpf_log_entry *store = NULL; (store = hpf_log_next(stores, store));)
            hpf_store_slowly(store->tag, (void *)store->place, store->bytes, store->size);
        HPF_FREE(stores);
    }
}

static void clear_partials(const running_nest *running) {
    for (int t = 0; t < running->scope_count && running->nest->hpf_root_count > 0; t++)
        HPF_EACH(partial, &running->scopes[t].partials)
            if (partial->form != HPF_PARTIAL_UNUSED)
                hpf_partial_clear(partial);
}

void hpf_access_begin(const hpf_nest *nest, bool serves) {
    if (!divided.scopes) {
        divided.scope_count = hpf_thread_count();
        divided.scopes = hpf_new((size_t)divided.scope_count, sizeof *divided.scopes);
    }
    divided.nest = nest;
    if (!HPF_PROCESSES)
        return;
    hpf_accessor_of(0); /* creates the team's, before its threads ask */
    hpf_revoke_bytes();
    hpf_notes_begin(nest);
    if (serves && hpf_process_count() > 1)
        hpf_service_begin();
}

static void attach(int thread) {
    innermost = (position){&divided, &divided.scopes[thread]};
    if (HPF_PROCESSES) {
        hpf_accessor_attach(hpf_accessor_of(thread));
        hpf_notes_attach(thread);
    }
}

static void detach(void) {
    innermost = (position){0};
    if (HPF_PROCESSES) {
        hpf_temporaries_drop();
        hpf_accessor_detach();
        hpf_thread_notes = NULL;
    }
}

void hpf_access_enter(int thread) {
    hpf_thread_enter_loop(thread);
    HPF_IF_PROFILING(hpf_profile_enter(thread));
    attach(thread);
}

void hpf_access_leave(void) {
    detach();
    HPF_IF_PROFILING(hpf_profile_leave(hpf_thread_number()));
    hpf_thread_leave_loop();
}

static bool has_deferred_stores(void) {
    for (int t = 0; t < divided.scope_count; t++)
        if (divided.scopes[t].deferred.buffer.count > 0)
            return true;
    return false;
}

/* What a loop may have written, for processes that do not tell each other. */
static uint64_t bits_of_roots(void) {
    uint64_t bits = 0;
    for (int root = 0; root < divided.nest->hpf_root_count; root++) {
        const hpf_array *array = hpf_array_near(divided.nest->hpf_roots[root].hpf_pointer);
        if (array)
            bits |= hpf_array_bit(array);
    }
    return bits;
}

static void deliver_stores(void) {
    uint64_t written = 0;
    for (int t = 0; t < divided.scope_count; t++) {
        hpf_accessor *accessor = hpf_accessor_of(t);
        if (!accessor->written && accessor->remote.count == 0)
            continue;
        hpf_remote_flush(accessor);
        written |= accessor->written;
        accessor->written = 0;
    }
    if (hpf_service_is_on()) {
        written = hpf_service_agree(written);
        hpf_service_end();
    } else if (hpf_process_count() > 1)
        written = bits_of_roots();
    if (!written)
        return;
    HPF_LOCK_ARRAYS(error);
    HPF_EACH_ARRAY(array)
        if (written & hpf_array_bit(array))
            hpf_commit(array);
}

void hpf_access_finish(void) {
    /* Until every process gets here, some may still ask for old values. */
    if (hpf_service_is_on() && (divided.nest->hpf_flags & HPF_DEFERS))
        hpf_service_agree(0);
    if (has_deferred_stores()) {
        attach(0);
        make_deferred_stores(&divided);
        detach();
    }
    if (HPF_PROCESSES) {
        deliver_stores();
        hpf_notes_end();
    }
}

double hpf_access_combining(void) { return divided.combining; }

void hpf_access_end(void) {
    clear_partials(&divided);
    if (divided.combining > 0) /* a store would take the line from the other threads' caches */
        divided.combining = 0;
}

void hpf_access_begin_undivided(const hpf_nest *nest) {
    undivided_nest *own = hpf_new(1, sizeof *own);
    own->running = (running_nest){.nest = nest, .scopes = &own->scope, .scope_count = 1};
    own->outer = innermost;
    own->outer_notes = hpf_thread_notes;
    innermost = (position){&own->running, &own->scope};
    hpf_thread_notes = NULL;
}

void hpf_access_finish_undivided(void) { make_deferred_stores(innermost.running); }

void hpf_access_end_undivided(void) {
    undivided_nest *own = (undivided_nest *)innermost.running;
    clear_partials(&own->running);
    HPF_FREE(&own->scope.partials);
    innermost = own->outer;
    hpf_thread_notes = own->outer_notes;
    free(own);
}

/* One thread may update plain memory itself, unless other processes or an executor's threads do so too. The
 * elements around those that an undivided nest updates may be another thread's, so it has no dense copy. */
static void choose_form(hpf_partial_array *partial, const hpf_root *root) {
    const hpf_nest *nest = innermost.running->nest;
    const bool is_plain = !HPF_PROCESSES || !HPF_IN_ARENA(root->hpf_pointer);
    if (innermost.running != &divided) {
        partial->form = is_plain ? HPF_PARTIAL_IN_PLACE : HPF_PARTIAL_SPARSE;
        return;
    }
    const bool is_first = innermost.scope == divided.scopes && hpf_process_count() == 1;
    if (is_plain && is_first && !(nest->hpf_flags & HPF_INSPECTED))
        partial->form = HPF_PARTIAL_IN_PLACE;
    else
        hpf_partial_start_copy(partial,
                               hpf_levels_volume(nest->hpf_levels, nest->hpf_depth) / hpf_process_count() /
                                   hpf_thread_count(),
                               is_plain);
}

static hpf_partial_array *own_partial(int root) {
    const hpf_nest *nest = innermost.running->nest;
    hpf_partial_array *partial = hpf_scope_partial(innermost.scope, nest, root);
    if (partial->form == HPF_PARTIAL_UNUSED)
        choose_form(partial, &nest->hpf_roots[root]);
    return partial;
}

void *hpf_accumulator(int root, const volatile void *address, hpf_dense *known) {
    HPF_HIDE_FLAGS;
    return hpf_partial_find(own_partial(root), &innermost.running->nest->hpf_roots[root], (uintptr_t)address,
                            known);
}

int hpf_dense_open(int root_number, hpf_index first, hpf_index last, hpf_index width, hpf_dense *known) {
    HPF_HIDE_FLAGS;
    const hpf_root *root = &innermost.running->nest->hpf_roots[root_number];
    /* Farther offsets are too much for any copy, and could overflow. */
    const hpf_range near = hpf_range_meet((hpf_range){first, last}, (hpf_range){-HPF_FAR, HPF_FAR});
    const hpf_index base = (hpf_index)root->hpf_pointer;
    const hpf_range range = {base + near.begin, base + near.end + (hpf_index)root->hpf_element};
    return hpf_partial_open(own_partial(root_number), root, range, (double)width, known);
}

hpf_index hpf_access_scatter(int root, void **into, void **from) {
    running_nest *running = innermost.running ? innermost.running : &divided;
    if (!running->scatter)
        running->scatter = hpf_scatter_create(running->nest, root, running->scopes, running->scope_count,
                                              running == &divided);
    const hpf_index count = hpf_scatter_next(running->scatter, into, from);
    if (count == 0) {
        running->combining += hpf_scatter_destroy(running->scatter);
        running->scatter = NULL;
    }
    return count;
}
