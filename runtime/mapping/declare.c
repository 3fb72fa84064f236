/* Declared arrays and templates, and what a scope undoes when it ends. */
#include "array/acquire.h"
#include "base/hooks.h"
#include "mapping/mapping.h"

/* An array to destroy, or, if it has a layout, a mapping to restore. In a thread that is alone, it is the
 * memory of an automatic array without an image. */
typedef struct scope {
    const void *handle;
    hpf_stamp array, target;
    const hpf_layout *layout;
    hpf_mapping how;
    void *memory;
    struct scope *outer;
} scope;

static scope *innermost;
static _Thread_local scope *innermost_plain;

static scope *enter_scope(scope **list, const void *handle, const hpf_array *array) {
    const scope entered = {.handle = handle, .array = hpf_stamp_of(array), .outer = *list};
    return *list = hpf_duplicate(&entered, sizeof entered);
}

/* Takes the handle's scope out of the list. Returns NULL if it has none. */
static scope *take_scope(scope **link, const void *handle) {
    while (*link && (*link)->handle != handle)
        link = &(*link)->outer;
    scope *ended = *link;
    if (ended)
        *link = ended->outer;
    return ended;
}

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
    scope *ended = take_scope(&innermost_plain, handle);
    if (!ended)
        return;
    HPF_HOOK(release_block, ended->memory, false);
    free(ended->memory);
    free(ended);
}

static void *enter_plain_scope(const hpf_mapping *how, const void *handle) {
    leave_plain_scope(handle);
    return enter_scope(&innermost_plain, handle, NULL)->memory = plain_memory(how);
}

static void restore(hpf_array *array, const scope *ended) {
    array->how = ended->how;
    hpf_array_attach(array, hpf_stamp_find(ended->target));
    hpf_array_move(
        array, array->target ? hpf_directive_layout(&array->how, ended->layout->extents, array->target, false)
                             : hpf_layout_retain(ended->layout));
}

void hpf_leave_scope(const void *handle) {
    if (!hpf_in_step()) {
        leave_plain_scope(handle);
        return;
    }
    HPF_LOCK_ARRAYS(error);
    scope *ended = take_scope(&innermost, handle);
    if (!ended)
        return;
    hpf_array *array = hpf_stamp_find(ended->array);
    if (array && ended->layout)
        restore(array, ended);
    else if (array)
        hpf_array_destroy(array);
    hpf_layout_release(ended->layout);
    free(ended);
}

/* `handle` is NULL for a static array. */
static void *declare(const hpf_mapping *how, const void *memory, int state, const void *handle) {
    size_t size = hpf_shape_size(how);
    if (!HPF_PROCESSES && size == 0) /* its address may be that of another object */
        return (void *)memory;
    hpf_array *array = hpf_array_describe(how, size, true);
    if (HPF_PROCESSES) {
        hpf_array_place(array, 1, false);
        if (state == HPF_INITIALIZED) {
            hpf_acquire_all();
            hpf_section_load(array, memory);
            hpf_commit(array);
            hpf_commit_all();
        }
    } else {
        hpf_array_adopt(array, memory);
    }
    if (handle)
        enter_scope(&innermost, handle, array);
    return array->address;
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
void hpf_arrays_unload(hpf_module library) {
    HPF_LOCK_ARRAYS(error);
    for (hpf_array *array = hpf_array_next(NULL), *next; array; array = next) {
        next = hpf_array_next(array);
        const bool ends = hpf_module_holds(library, array->name) && !array->allocated && !array->doomed;
        hpf_module_keep_text(library, &array->name);
        hpf_module_keep_text(library, &array->site.hpf_file);
        hpf_module_keep_text(library, &array->how.hpf_name);
        hpf_module_keep_text(library, &array->how.hpf_at.hpf_file);
        if (ends && hpf_in_step())
            hpf_array_destroy(array);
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
    hpf_array *array = hpf_array_describe(how, hpf_shape_size(how), true);
    array->is_template = true;
    hpf_arena_reserve(array, array->size, 1);
    hpf_section_require(array);
    if (handle)
        enter_scope(&innermost, handle, array);
    return array->address;
}

/* Extents that the parameter does not know are not positive. */
static bool is_whole_array(const hpf_array *array, const hpf_mapping *how) {
    bool same = array->how.hpf_rank == how->hpf_rank && array->element == how->hpf_element;
    for (int dim = 0; same && dim < how->hpf_rank; dim++)
        same = how->hpf_extents[dim] <= 0 || how->hpf_extents[dim] == array->how.hpf_extents[dim];
    return same;
}

void *hpf_remap_argument(const hpf_mapping *how, const void *address, void *handle) {
    if (!hpf_in_step())
        return NULL;
    HPF_LOCK_ARRAYS(error);
    hpf_leave_scope(handle);
    hpf_array *array = hpf_array_at(address);
    if (!array || array->copied_in > 0 || !is_whole_array(array, how))
        return NULL;
    scope *entered = enter_scope(&innermost, handle, array);
    entered->target = hpf_stamp_of(array->target);
    entered->layout = hpf_layout_retain(hpf_declared_layout(array));
    entered->how = array->how;
    hpf_array_remap(array, how);
    return NULL;
}
