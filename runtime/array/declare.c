/* Declared arrays and templates, and what a scope undoes when it ends. */
#include "array/record.h"
#include "check/trace.h"
#include "copy/hold.h"
#include "process/unload.h"
#include <stdlib.h>
#include <string.h>

/* Names an array that may be gone by the time it is wanted. */
typedef struct {
    const void *address;
    uint64_t id;
} weak_reference;

static weak_reference refer_to(const hpf_record *record) {
    return record ? (weak_reference){record->array.address, record->array.id} : (weak_reference){0};
}

static hpf_record *resolve(weak_reference reference) {
    hpf_record *record = hpf_record_at(reference.address);
    return record && record->array.id == reference.id ? record : NULL;
}

/* An array to destroy, or, if it has a layout, a mapping to restore. */
typedef struct scope {
    const void *handle;
    weak_reference array, target;
    const hpf_layout *layout;
    hpf_mapping how;
    struct scope *outer;
} scope;

static scope *innermost;

/* The memory of an automatic array without an image, in a thread that is alone. */
typedef struct plain_array {
    struct plain_array *outer;
    const void *handle;
    void *memory;
} plain_array;

static _Thread_local plain_array *innermost_plain;

/* Its declaration may ask for any alignment up to a page. */
static void *plain_memory(const hpf_mapping *how) {
    enum { PAGE = 4096 };
    const size_t size = hpf_shape_size(how);
    void *memory = NULL;
    if (posix_memalign(&memory, PAGE, size) != 0)
        hpf_fail_alone(&how->hpf_at, "out of memory: '%s' needs %zu bytes", how->hpf_name, size);
    return memset(memory, 0, size);
}

static void leave_plain_scope(const void *handle) {
    plain_array **link = &innermost_plain;
    while (*link && (*link)->handle != handle)
        link = &(*link)->outer;
    plain_array *ended = *link;
    if (!ended)
        return;
    *link = ended->outer;
    hpf_trace_release(ended->memory);
    free(ended->memory);
    free(ended);
}

static void *enter_plain_scope(const hpf_mapping *how, const void *handle) {
    leave_plain_scope(handle);
    plain_array *entered = hpf_new(1, sizeof *entered);
    *entered = (plain_array){innermost_plain, handle, plain_memory(how)};
    innermost_plain = entered;
    return entered->memory;
}

static void restore(hpf_record *record, const scope *ended) {
    hpf_index extents[HPF_MAX_RANK];
    hpf_layout_extents(ended->layout, extents);
    record->how = ended->how;
    hpf_record_attach(record, resolve(ended->target));
    hpf_record_move(record, record->target
                                ? hpf_directive_layout(&record->how, extents, record->target, false)
                                : hpf_layout_retain(ended->layout));
}

void hpf_leave_scope(const void *handle) {
    if (!hpf_in_step()) {
        leave_plain_scope(handle);
        return;
    }
    HPF_LOCK_ARRAYS(error);
    scope **link = &innermost;
    while (*link && (*link)->handle != handle)
        link = &(*link)->outer;
    scope *ended = *link;
    if (!ended)
        return;
    *link = ended->outer;
    hpf_record *record = resolve(ended->array);
    if (record && ended->layout)
        restore(record, ended);
    else if (record)
        hpf_record_destroy(record);
    hpf_layout_release(ended->layout);
    free(ended);
}

static scope *enter_scope(const void *handle, const hpf_record *record) {
    scope *entered = hpf_new(1, sizeof *entered);
    entered->handle = handle;
    entered->array = refer_to(record);
    entered->outer = innermost;
    innermost = entered;
    return entered;
}

/* `handle` is NULL for a static array. */
static void *declare(const hpf_mapping *how, const void *memory, int state, const void *handle) {
    size_t size = hpf_shape_size(how);
    if (!HPF_PROCESSES && size == 0) /* its address may be that of another object */
        return (void *)memory;
    hpf_record *record = hpf_record_describe(how, size, true);
    if (HPF_PROCESSES) {
        hpf_record_place(record, 1, false);
        if (state == HPF_INITIALIZED) {
            hpf_sections_take();
            hpf_section_load(record, memory);
            record->array.version++;
            hpf_sections_leave();
        }
    } else {
        hpf_record_adopt(record, memory);
    }
    if (handle)
        enter_scope(handle, record);
    return record->array.address;
}

void hpf_declare_static(const hpf_mapping *how, const void *memory, int state, void **address) {
    HPF_LOCK_ARRAYS(error);
    /* Several files may define an external array tentatively, and several threads may reach a local one. */
    if (*address)
        return;
    if (!hpf_in_step())
        *address = memory ? (void *)memory : plain_memory(how);
    else
        *address = declare(how, memory, state, NULL);
    if (!HPF_PROCESSES)
        hpf_memory_advise(memory, hpf_shape_size(how));
    hpf_relocations_resume();
}

/* Arrays that the library has allocated may live on. */
void hpf_arrays_unload(hpf_library library) {
    HPF_LOCK_ARRAYS(error);
    for (hpf_record *record = hpf_record_first(), *next; record; record = next) {
        next = record->next;
        const bool ends =
            hpf_library_holds(library, record->array.name) && !record->allocated && !record->doomed;
        hpf_library_keep_text(library, &record->array.name);
        hpf_library_keep_text(library, &record->array.site.hpf_file);
        hpf_library_keep_text(library, &record->how.hpf_name);
        hpf_library_keep_text(library, &record->how.hpf_at.hpf_file);
        if (ends && hpf_in_step())
            hpf_record_destroy(record);
    }
}

/* A handle that is still known was left by a jump, so each of these first ends its scope. */

void *hpf_declare_automatic(const hpf_mapping *how, void *memory, int state, void *handle) {
    if (!hpf_in_step())
        return memory ? memory : enter_plain_scope(how, handle);
    HPF_LOCK_ARRAYS(error);
    hpf_leave_scope(handle);
    return declare(how, memory, state, handle);
}

void *hpf_declare_template(const hpf_mapping *how, void *handle) {
    if (!hpf_in_step())
        return NULL;
    HPF_LOCK_ARRAYS(error);
    hpf_leave_scope(handle);
    hpf_record *record = hpf_record_describe(how, hpf_shape_size(how), true);
    record->array.is_template = true;
    hpf_arena_reserve(record, record->array.size, 1);
    hpf_section_require(record);
    if (handle)
        enter_scope(handle, record);
    return record->array.address;
}

/* Extents that the parameter does not know are not positive. */
static bool is_whole_array(const hpf_record *record, const hpf_mapping *how) {
    bool same = record->how.hpf_rank == how->hpf_rank && record->array.element == how->hpf_element;
    for (int dim = 0; same && dim < how->hpf_rank; dim++)
        same = how->hpf_extents[dim] <= 0 || how->hpf_extents[dim] == record->how.hpf_extents[dim];
    return same;
}

void *hpf_remap_argument(const hpf_mapping *how, const void *address, void *handle) {
    if (!hpf_in_step())
        return NULL;
    HPF_LOCK_ARRAYS(error);
    hpf_leave_scope(handle);
    hpf_record *record = hpf_record_at(address);
    if (!record || record->array.loans > 0 || !is_whole_array(record, how))
        return NULL;
    scope *entered = enter_scope(handle, record);
    entered->target = refer_to(record->target);
    entered->layout = hpf_layout_retain(record->array.layout);
    entered->how = record->how;
    hpf_record_remap(record, how);
    return NULL;
}
