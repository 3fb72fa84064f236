/* The inquiry functions of <hpf.h>. */
#define __HPF__ 1 /* selects the names that link */
#include "io/io.h"
#include "library/extrinsic.h"
#include "mapping/mapping.h"
#include <hpf.h>

int hpf_number_of_processors(void) { return hpf_process_count() * hpf_thread_count(); }

int hpf_my_processor(void) {
    const bool is_own = hpf_thread_state() == HPF_IN_LOOP || hpf_is_apart();
    return is_own ? hpf_process_rank() * hpf_thread_count() + hpf_thread_number() : 0;
}

double hpf_wtime(void) { return hpf_clock_seconds(); }

/* The mapped array that an argument is the whole of, or NULL for any other C array. `size` is that of a C
 * array, which tells an array from its first row. */
static const hpf_array *whole_array(const volatile void *address, bool is_array, size_t size,
                                    const char *function, const hpf_site *site) {
    const hpf_array *array = hpf_array_find(address);
    if (array && hpf_piece_number(array, address) >= 0 && (!is_array || size == hpf_shape_size(&array->how)))
        return array;
    if (is_array)
        return NULL;
    if (array)
        hpf_fail(site, "'%s' needs a whole array, but got a pointer into '%s'", function, array->name);
    hpf_fail(site, "'%s' got a pointer that does not point to a mapped array, so its shape is unknown",
             function);
}

long hpf_inquire_size(const volatile void *address, long dim, int declared_rank, const unsigned long sizes[],
                      const char *file, int line) {
    hpf_site site = {file, line};
    const hpf_field *passed = declared_rank == 0 ? hpf_extrinsic_whole(address) : NULL;
    const hpf_array *array =
        passed ? passed->array : whole_array(address, declared_rank > 0, sizes[0], "hpf_size", &site);
    int rank = array ? array->how.hpf_rank - array->piece_rank : passed ? passed->rank : declared_rank;
    if (dim < 0 || dim >= rank)
        hpf_fail(&site, "'hpf_size' got dimension %ld of an array of rank %d", dim, rank);
    if (array)
        return array->how.hpf_extents[array->piece_rank + dim];
    if (passed)
        return passed->dims[dim].extent;
    return sizes[dim + 1] ? (long)(sizes[dim] / sizes[dim + 1]) : 0;
}

int hpf_inquire_owner(const volatile void *address, int is_array, unsigned long size, const long index[],
                      const char *file, int line) {
    hpf_site site = {file, line};
    const bool is_whole = whole_array(address, is_array, size, "hpf_owner", &site);
    const hpf_array *array = hpf_array_find(address);
    if (!array)
        return 0;
    if (!is_whole)
        hpf_fail(&site, "'hpf_owner' needs a whole array, but got a part of '%s'", array->name);
    const hpf_layout *layout = hpf_declared_layout(array);
    int count = 0;
    while (index[count] != HPF_END_OF_INDICES)
        count++;
    const int first = array->piece_rank;
    if (count != layout->rank - first)
        hpf_fail(&site, "'hpf_owner' got %d indices for '%s', which has rank %d", count, array->name,
                 layout->rank - first);
    hpf_index element[HPF_MAX_RANK] = {0};
    for (int dim = 0; dim < count; dim++) {
        element[first + dim] = index[dim];
        if (index[dim] < 0 || index[dim] >= layout->dims[first + dim].extent)
            hpf_fail(&site, "'hpf_owner' got index %ld for dimension %d of '%s' (extent %td)", index[dim],
                     dim, array->name, array->how.hpf_extents[first + dim]);
    }
    return hpf_layout_owner(layout, element) * (HPF_PROCESSES ? hpf_thread_count() : 1);
}

/* MPI as extrinsic functions see it. The runtime's own messages use another communicator. */
int hpf_comm_handle(void) {
    if (!HPF_PROCESSES)
        hpf_fail(NULL, "'hpf_comm' needs -mode=mpi or -mode=hybrid");
    return hpf_world_program_handle(hpf_extrinsic_is_serial("hpf_comm"));
}
