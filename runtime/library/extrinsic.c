/* Calls of extrinsic functions. With processes on, the function runs alone, on plain memory: each process's
 * sections for a local one, and whole arrays on process 0 for a serial one. */
#include "library/extrinsic.h"
#include "array/acquire.h"
#include "io/io.h"
#include "library/arguments.h"
#include "mapping/mapping.h"
#include <fenv.h>
#include <hpf/profile.h>
#include <malloc.h>
#include <unistd.h>

/* An argument that is an array. */
typedef struct binding {
    struct binding *next;
    hpf_field whole;
    hpf_field given; /* what the function gets of it, which is dense */
    bool is_written;
    size_t shared; /* bytes of plain memory that process 0 hands to the others in the end */
    hpf_runs runs[HPF_MAX_RANK];
    hpf_index *indices[HPF_MAX_RANK]; /* by position, where the runs are too many to search */
} binding;

struct hpf_extrinsic {
    int kind;
    hpf_work work;
    binding *bindings;
    int span;
    hpf_environment environment; /* from before a serial function, with processes on */
};

/* What process 0 tells the others when a serial function ends. */
typedef struct {
    int error, exits, status;
    femode_t modes;
    int flags;
    int next_word, unknown_option; /* of getopt */
    bool has_new_environment;
} outcome;

static hpf_extrinsic *running;

hpf_extrinsic *hpf_extrinsic_open(int kind, const char *name, const char *file, int line) {
    if (running)
        return NULL;
    const hpf_site site = {file, line};
    if (!hpf_in_step())
        hpf_fail(&site, "'%s' is extrinsic, so only sequential code may call it", name);
    hpf_extrinsic *call = hpf_new(1, sizeof *call);
    call->span = hpf_profile_begin(file, line, name);
    call->kind = kind;
    call->work = hpf_work_open(name, site, true);
    return call;
}

static binding *add_binding(hpf_extrinsic *call, hpf_field whole) {
    binding *added = hpf_work_new(&call->work, 1, sizeof *added);
    *added = (binding){.next = call->bindings, .whole = whole, .given = whole};
    return call->bindings = added;
}

/* Arguments that name one array get the same memory. */
static binding *binding_of(const hpf_extrinsic *call, const hpf_array *array) {
    binding *known = call->bindings;
    while (known && known->whole.array != array)
        known = known->next;
    return known;
}

static void list_indices(hpf_work *work, binding *bound) {
    enum { FEW_RUNS = 4 };
    for (int dim = 0; dim < bound->whole.rank; dim++) {
        const hpf_runs runs = bound->runs[dim] = hpf_field_runs(&bound->given, dim, work->process);
        if (runs.count <= FEW_RUNS)
            continue;
        bound->indices[dim] = hpf_work_new(work, bound->given.dims[dim].count, sizeof(hpf_index));
        for (const hpf_run *run = runs.items; run < runs.items + runs.count; run++)
            for (hpf_index k = 0; k < run->count; k++)
                bound->indices[dim][run->local + k * run->local_step] = run->first + k * run->step;
    }
}

static bool is_replicated(const hpf_layout *layout) {
    for (int axis = 0; axis < layout->axis_count; axis++)
        if (layout->is_replicated[axis] && layout->grid[axis] > 1)
            return true;
    return false;
}

static binding *bind_section(hpf_extrinsic *call, const hpf_actual *argument, hpf_array *array) {
    hpf_work *work = &call->work;
    if (argument->hpf_address != array->address)
        hpf_fail(&work->site,
                 "'%s' gets the sections of whole arrays, but '%s' does not point to the start of '%s'",
                 work->routine, argument->hpf_name, array->name);
    if (array->copied_in > 0)
        hpf_fail(&work->site,
                 "'%s' cannot get a section of '%s' while another call has that array replicated",
                 work->routine, array->name);
    binding *bound = binding_of(call, array);
    if (bound)
        return bound;
    bound = add_binding(call, hpf_field_of_array(work, array, false));
    if (bound->whole.kind == HPF_BY_LAYOUT && is_replicated(array->layout)) {
        bound->given.has_copies = true;
        hpf_field_complete(work, &bound->given);
        bound->given = hpf_field_create(work, &bound->given, HPF_BYTES);
        hpf_field_move(work, &bound->given, &bound->whole, 0, 0);
    } else if (!bound->whole.is_dense) {
        bound->given = hpf_field_create(work, &bound->whole, HPF_BYTES);
        hpf_field_copy(work, &bound->given, &bound->whole);
    }
    list_indices(work, bound);
    return bound;
}

static binding *bind_gathered(hpf_extrinsic *call, hpf_array *array) {
    hpf_work *work = &call->work;
    binding *bound = binding_of(call, array);
    if (bound)
        return bound;
    bound = add_binding(call, hpf_field_of_array(work, array, true));
    hpf_index *cuts = hpf_work_new(work, work->processes + 1, sizeof *cuts);
    for (int p = 1; p <= work->processes; p++)
        cuts[p] = hpf_field_size(&bound->whole);
    const hpf_field model = hpf_field_in_line(work, &bound->whole, cuts, 1);
    bound->given = hpf_field_fetch(work, &bound->whole, &model);
    return bound;
}

/* malloc may round a size up differently on each process, but all have at least what was asked for. */
static size_t least_block_size(const void *block) {
    int64_t negated = -(int64_t)malloc_usable_size((void *)block);
    hpf_all_max(&negated, 1);
    return (size_t)-negated;
}

static void bind_plain(hpf_extrinsic *call, const hpf_actual *argument, size_t size, bool is_written) {
    hpf_work *work = &call->work;
    char *address = (char *)argument->hpf_address;
    const bool comes_back = HPF_PROCESSES && call->kind == HPF_EXTRINSIC_SERIAL && is_written;
    if (comes_back && size == HPF_SIZE_UNKNOWN)
        hpf_fail(&work->site,
                 "'%s' may store to '%s', which is not mapped here and whose size is unknown; declare the "
                 "parameter as an array with its extents",
                 work->routine, argument->hpf_name);
    const bool has_shape = argument->hpf_rank > 0 && !hpf_array_find(address);
    binding *bound =
        add_binding(call, has_shape ? hpf_field_of(work, argument) : (hpf_field){.origin = address});
    list_indices(work, bound);
    if (comes_back)
        bound->shared = size == HPF_SIZE_OF_BLOCK ? least_block_size(address) : size;
}

void *hpf_extrinsic_pass(hpf_extrinsic *call, const hpf_actual *argument, size_t size, int is_written) {
    char *address = (char *)argument->hpf_address;
    if (!call || !address)
        return address;
    hpf_array *array = hpf_array_find(address);
    if (array && hpf_in_step())
        hpf_array_restore(array);
    const bool is_local = call->kind == HPF_EXTRINSIC_LOCAL;
    if (!array) {
        bind_plain(call, argument, size, is_written);
    } else if (!is_local && array->copied_in > 0) {
        bind_plain(call, &(hpf_actual){.hpf_address = array->address}, array->size, is_written);
    } else if (is_local || HPF_PROCESSES) {
        binding *bound = is_local ? bind_section(call, argument, array) : bind_gathered(call, array);
        bound->is_written |= is_written;
        return bound->given.origin + (address - array->address);
    }
    return address;
}

int hpf_extrinsic_enter(hpf_extrinsic *call, const char *symbol) {
    if (!call)
        return true;
    const bool is_local = call->kind == HPF_EXTRINSIC_LOCAL;
    if (HPF_PROCESSES) {
        if (is_local)
            hpf_world_open_to_program();
        else
            hpf_globals_remember(&call->work, symbol);
        call->environment = is_local ? (hpf_environment){0} : hpf_environment_take();
        hpf_revoke_bytes();
        hpf_apart_begin(is_local);
    }
    running = call;
    errno = call->work.kept_errno;
    return is_local || call->work.process == 0;
}

static outcome share_library_state(const hpf_extrinsic *call, outcome own) {
    const hpf_environment after = hpf_environment_take();
    own.has_new_environment = !hpf_buffers_are_equal(&call->environment, &after);
    own.next_word = optind;
    own.unknown_option = optopt;
    hpf_broadcast(&own, sizeof own, 0);
    optind = own.next_word;
    optopt = own.unknown_option;
    if (own.has_new_environment)
        hpf_environment_share(after);
    else
        free(after.items);
    hpf_generators_share();
    return own;
}

static outcome rejoin(hpf_extrinsic *call, outcome own) {
    running = NULL;
    fegetmode(&own.modes);
    own.flags = fetestexcept(FE_ALL_EXCEPT);
    if (HPF_PROCESSES)
        hpf_apart_end(&call->work.site, call->work.routine);
    if (call->kind == HPF_EXTRINSIC_LOCAL || hpf_process_count() == 1)
        return own;
    own = share_library_state(call, own);
    hpf_globals_share(&call->work);
    feclearexcept(FE_ALL_EXCEPT);
    fesetmode(&own.modes);
    fesetexcept(own.flags);
    return own;
}

static void take_back(hpf_work *work, binding *bound) {
    if (bound->shared)
        hpf_broadcast(bound->given.origin, bound->shared, 0);
    if (bound->is_written) {
        /* Of a replicated array, the owner's copy counts. */
        bound->given.has_copies = false;
        hpf_field_complete(work, &bound->given);
        hpf_field_deliver(work, &bound->whole, &bound->given);
        hpf_commit(bound->whole.array);
    }
    hpf_runs_destroy(bound->runs, HPF_MAX_RANK);
}

static void finish(hpf_extrinsic *call, int error) {
    for (binding *bound = call->bindings; bound; bound = bound->next)
        take_back(&call->work, bound);
    hpf_profile_end(&call->span);
    call->work.kept_errno = error;
    hpf_work_close(&call->work);
    HPF_FREE(&call->environment);
    free(call);
}

void hpf_extrinsic_close(hpf_extrinsic *call, void *result, size_t size) {
    if (!call)
        return;
    const outcome ended = rejoin(call, (outcome){.error = errno});
    if (call->kind == HPF_EXTRINSIC_SERIAL && size > 0 && !ended.exits)
        hpf_broadcast(result, size, 0);
    finish(call, ended.error);
    if (ended.exits)
        exit(ended.status);
}

void hpf_extrinsic_exit(int status) {
    hpf_extrinsic *call = running;
    if (call && call->kind == HPF_EXTRINSIC_SERIAL && hpf_thread_stands_apart())
        finish(call, rejoin(call, (outcome){.error = errno, .exits = true, .status = status}).error);
}

void hpf_extrinsic_require(const char *name, const char *file, int line) {
    if (!running)
        hpf_fail(&(hpf_site){file, line},
                 "'%s' is extrinsic, but its caller does not know; put the directive before "
                 "the declaration that the caller sees",
                 name);
}

bool hpf_extrinsic_is_serial(const char *asker) {
    if (!running)
        hpf_fail(NULL, "'%s' is for extrinsic functions, and none is running", asker);
    return running->kind == HPF_EXTRINSIC_SERIAL;
}

static const binding *binding_at(const volatile void *address) {
    const binding *bound = running ? running->bindings : NULL;
    while (bound && (bound->given.origin != address || bound->whole.rank == 0))
        bound = bound->next;
    return bound;
}

bool hpf_extrinsic_field(const volatile void *address, hpf_field *field) {
    const binding *bound = binding_at(address);
    if (!bound)
        return false;
    *field = (hpf_field){
        .element = bound->given.element, .rank = bound->given.rank, .origin = bound->given.origin};
    for (int dim = 0; dim < field->rank; dim++) {
        const hpf_field_dim *given = &bound->given.dims[dim];
        field->dims[dim] = (hpf_field_dim){.extent = given->count, .follows = -1, .stride = given->stride};
    }
    return true;
}

const hpf_field *hpf_extrinsic_whole(const volatile void *address) {
    const binding *bound = binding_at(address);
    return bound ? &bound->whole : NULL;
}

static const binding *section_at(const volatile void *address, long dim, const char *asker,
                                 const hpf_site *site) {
    const binding *bound = binding_at(address);
    if (!bound || running->kind != HPF_EXTRINSIC_LOCAL)
        hpf_fail(site, "'%s' needs an array as an extrinsic(local) function got it", asker);
    if (dim < 0 || dim >= bound->whole.rank)
        hpf_fail(site, "'%s' got dimension %ld of an array of rank %d", asker, dim, bound->whole.rank);
    return bound;
}

long hpf_inquire_local_size(const volatile void *address, long dim, const char *file, int line) {
    return section_at(address, dim, "hpf_local_size", &(hpf_site){file, line})->given.dims[dim].count;
}

long hpf_inquire_global_index(const volatile void *address, long dim, long local, const char *file,
                              int line) {
    const hpf_site site = {file, line};
    const binding *bound = section_at(address, dim, "hpf_global_index", &site);
    const hpf_index count = bound->given.dims[dim].count;
    if (local < 0 || local >= count)
        hpf_fail_alone(&site,
                       "'hpf_global_index' got position %ld, but process %d has %td in dimension %ld of '%s'",
                       local, hpf_process_rank(), count, dim, bound->whole.name);
    return bound->indices[dim] ? bound->indices[dim][local] : hpf_runs_index(&bound->runs[dim], local);
}
