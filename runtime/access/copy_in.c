/* Copy-in/copy-out: giving mapped data, as ordinary memory, to functions that know nothing of mappings. In
 * step, that is a hold on the array's plain copy. */
#include "access/accessor.h"
#include "array/acquire.h"
#include "array/copy.h"
#include "meter/slow.h"
#include <hpf/chain.h>
#include <hpf/profile.h>

/* The outermost call that is being timed, and the holds that were open before it. */
static int ticket, timed_from;

static const hpf_obstacle unaware = {
    "the function does not know how the array is distributed",
    "use a routine of <hpf.h> or a marked loop in its place, or compile it with an 'inherit' directive"};

static hpf_hold hold_for(hpf_array *array, size_t offset, size_t footprint, int flags) {
    if (footprint == 0)
        return (hpf_hold){array, hpf_copy_pages(array, HPF_ALL_BYTES), true, true};
    const hpf_index end = (hpf_index)(offset + hpf_least(footprint, array->size - offset));
    const hpf_range pages = hpf_copy_pages_around(array, (hpf_range){(hpf_index)offset, end});
    return (hpf_hold){array, pages, !(flags & HPF_READ_ONLY), false};
}

static void time_call(const hpf_hold *hold, hpf_site site) {
    if (ticket)
        return;
    hpf_slow_line *line = hpf_slow_line_at(site);
    hpf_slow_describe(line, HPF_SLOW_CALL, &unaware, hold->array->name, (size_t)hpf_range_size(hold->pages));
    ticket = hpf_slow_begin(line);
    timed_from = hpf_hold_count();
}

static void copy_in(const char *address, size_t footprint, int flags, hpf_site site) {
    hpf_array *array = hpf_array_near(address);
    if (array && address < array->address) {
        address = array->address;
        footprint = 0;
    }
    array = hpf_accessor_find(hpf_accessor_for((uintptr_t)address), (uintptr_t)address, 0)->array;
    if (array->copied_in > 0 || array->size == 0)
        return;
    const hpf_hold hold = hold_for(array, (size_t)(address - array->address), footprint, flags);
    const hpf_index size = hpf_range_size(hold.pages);
    if (size > HPF_COPY_POOL && !hpf_holds_fit(&hold, 1))
        hpf_fail(&site,
                 "this call needs a copy of '%s' (%td MiB) on every process, but copies may take %td MiB; "
                 "raise HPF_COPY_LIMIT, or use a routine of <hpf.h> or a marked loop in its place",
                 array->name, size >> 20, hpf_copy_budget() >> 20);
    if (footprint == 0 || footprint > sizeof(long double))
        time_call(&hold, site);
    hpf_holds_open(&hold, 1);
}

void *hpf_copy_in(const volatile void *address, hpf_function callee, int parameter, size_t footprint,
                  int flags, const char *file, int line) {
    if (!HPF_PROCESSES || !HPF_IN_ARENA(address))
        return (void *)address;
    const hpf_known *known = hpf_summary_at(callee);
    if (hpf_in_step() ? hpf_summary_accepts(known, parameter) : hpf_summary_accepts_in_loop(known, parameter))
        return (void *)address;
    if (!hpf_in_step())
        return hpf_temporary_copy_in((char *)address, known, parameter, footprint, flags);
    hpf_acquire_memory(HPF_ELEMENTS);
    HPF_PROFILE_BLOCK(file, line, "loan");
    copy_in((const char *)address, footprint, flags, (hpf_site){file, line});
    return (void *)address;
}

void hpf_copy_in_rows(const volatile void *table, int depth, hpf_function callee, int parameter,
                      const char *file, int line) {
    const void *row = hpf_first_row(table, depth);
    hpf_copy_in(row, callee, parameter, 0, 0, file, line);
    const hpf_array *first = hpf_in_step() ? hpf_array_near(row) : NULL;
    if (!first || !first->family || depth + first->row_rank < first->layout->rank)
        return;
    HPF_LOCK_ARRAYS(error);
    HPF_EACH_ARRAY(array)
        if (array->family == first->family)
            hpf_copy_in(array->address, callee, parameter, 0, 0, file, line);
}

int hpf_copy_in_begin(void) { return hpf_in_step() ? hpf_hold_count() : hpf_temporary_count(); }

void hpf_copy_in_end(const int *mark) {
    if (!hpf_in_step()) {
        hpf_temporaries_return(*mark);
        return;
    }
    if (hpf_hold_count() <= *mark)
        return;
    hpf_acquire_memory(HPF_SCALARS); /* the callee's deferred loops may still have to read the copy */
    hpf_holds_close(*mark);
    if (ticket && timed_from >= *mark) {
        hpf_slow_end(ticket);
        ticket = 0;
    }
}
