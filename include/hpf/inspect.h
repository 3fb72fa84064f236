/* References through index arrays. A nest with HPF_INSPECTED has an inspector and one or two executors in
 * place of the counted body.
 *
 * The inspector is the part of the loop that computes addresses. It names ranges of elements, or appends a
 * row to a loop's trace for each of its iterations, and fills in a slot for each lookup that the iteration
 * makes:
 *
 *     for (k = row[i]; k < row[i + 1]; k++) {
 *         int *slots = HPF_NEW_ROW(trace, 0, 1, ...);
 *         slots[0] = hpf_slot_of(indirection, 0, &x[col[k]], sizeof *x);
 *     }
 *
 * If the named elements lie close enough together, the runtime keeps no trace. It puts them into a window, at
 * the same distances from the process's own elements as in the array, and the direct executor is the plain
 * body on that window. Otherwise the other executor runs the inspector's iterations in the same order, and
 * reads the rows back:
 *
 *     for (k = row[i]; k < row[i + 1]; k++)
 *         sum += HPF_AT(own, halo, *slots++);
 *
 * The runtime asks for the inspector only when something that it read has changed. */
#ifndef HPF_INSPECT_H
#define HPF_INSPECT_H

#include "base.h"

/* References that name one element, or one row, in any one iteration. */
typedef struct {
    const volatile void *hpf_root; /* points into their array */
    hpf_bytes hpf_unit;            /* the size of what they name */
    int hpf_flags;             /* HPF_READS, HPF_WRITES, HPF_OLD, HPF_TABLE as for a view, and those below */
    int hpf_trace, hpf_column; /* of its slots */
    int hpf_reduction;         /* HPF_ACCUMULATES: the number of the nest's HPF_SCATTER root */
} hpf_lookup;

enum {
    HPF_ACCUMULATES = 256,
    /* The inspector also names elements that a mask skips, and these need not exist. */
    HPF_UNMASKED = 512,
    /* No slots: its elements lie in a window, for either executor. */
    HPF_RANGES = 1024,
    /* No slots and no inspector: every process reads a copy of the whole array. */
    HPF_REPLICATED = 2048,
    /* With HPF_RANGES: it is part of a reference with slots, so only the direct executor evaluates it. */
    HPF_ABSORBED = 4096,
    /* Its subscripts come from floating point. The compiler may contract that in one body and not in the
     * other, so a window also has the rows next to those that were named. */
    HPF_ROUNDED = 8192
};

/* Memory that the inspector reads: hpf_width bytes at hpf_offset in items of hpf_stride bytes, which count
 * from the root. With a stride of 0, any bytes; then hpf_width is the size of one load. */
typedef struct {
    const volatile void *hpf_root; /* null for plain memory that may lie in several objects */
    hpf_bytes hpf_stride, hpf_offset, hpf_width;
} hpf_input;

/* A variable that the inspector reads. */
typedef struct {
    const void *hpf_bytes_at;
    hpf_bytes hpf_size;
} hpf_setting;

typedef struct {
    int hpf_lookup_count;
    const hpf_lookup *hpf_lookups;
    int hpf_input_count; /* each after those that its addresses depend on */
    const hpf_input *hpf_inputs;
    int hpf_setting_count;
    const hpf_setting *hpf_settings;
    int hpf_trace_count;
    int hpf_has_direct_executor;
} hpf_inspector;

/* The least and the greatest of some addresses. If there were none, the least is greater. */
typedef struct {
    hpf_bytes hpf_least, hpf_greatest;
} hpf_extent;

#define HPF_NO_EXTENT {~(hpf_bytes)0, 0}

/* One thread's way to the elements of a lookup. */
typedef struct {
    /* For the inspector: hpf_size bytes from the address hpf_begin have consecutive slots, or need no room in
     * a window. */
    hpf_bytes hpf_begin, hpf_size;
    hpf_index hpf_first_slot;
    /* For the executor: slots from 0 up index hpf_own, and negative ones hpf_halo. */
    void *hpf_own, *hpf_halo;
    /* Without slots: what to add to an address. hpf_own then stands for the root. */
    hpf_bytes hpf_shift;
} hpf_port;

typedef struct {
    int *hpf_begin, *hpf_next, *hpf_end;
} hpf_slot_trace;

/* One thread's part of an inspection. */
typedef struct {
    int hpf_inspects;  /* its tiles are for the inspector */
    int hpf_is_direct; /* or else for that executor */
    hpf_port *hpf_ports;
    hpf_slot_trace *hpf_traces;
    hpf_extent *hpf_reads; /* for each input; mapped addresses may be left out */
} hpf_indirection;

hpf_slot_trace hpf_trace_grow(hpf_indirection *hpf_mine, int hpf_number, int hpf_columns);
int hpf_slot_slowly(hpf_indirection *hpf_mine, int hpf_number, hpf_bytes hpf_address);
void hpf_name_slowly(hpf_indirection *hpf_mine, int hpf_number, hpf_bytes hpf_least, hpf_bytes hpf_greatest);
/* Notes a load for an input that has no root. */
void hpf_input_note(hpf_indirection *hpf_mine, int hpf_number, const volatile void *hpf_address);

/* A new row, of zeros. `hpf_copy` is the inspector's own copy of the trace, which can stay in registers; so
 * are its extents, and `hpf_save` stores them all. */
#define HPF_NEW_ROW(hpf_copy, hpf_number, hpf_columns, hpf_save)                                             \
    (__builtin_expect(hpf_copy.hpf_end - hpf_copy.hpf_next < hpf_columns, 0)                                 \
         ? (void)(hpf_save, hpf_copy = hpf_trace_grow(hpf_way, hpf_number, hpf_columns))                     \
         : (void)0,                                                                                          \
     (hpf_copy.hpf_next += hpf_columns) - hpf_columns)

HPF_INLINE int hpf_slot_of(hpf_indirection *hpf_mine, int hpf_number, const volatile void *hpf_address,
                           hpf_bytes hpf_unit) {
    const hpf_port *const hpf_way = &hpf_mine->hpf_ports[hpf_number];
    const hpf_bytes hpf_distance = (hpf_bytes)hpf_address - hpf_way->hpf_begin;
    if (__builtin_expect(hpf_distance < hpf_way->hpf_size, 1))
        return (int)(hpf_way->hpf_first_slot + (hpf_index)(hpf_distance / hpf_unit));
    return hpf_slot_slowly(hpf_mine, hpf_number, (hpf_bytes)hpf_address);
}

/* Asks for the units at these two addresses, and all between, to be in the lookup's window. */
HPF_INLINE void hpf_name_range(hpf_indirection *hpf_mine, int hpf_number, hpf_bytes hpf_least,
                               hpf_bytes hpf_greatest) {
    const hpf_port *const hpf_way = &hpf_mine->hpf_ports[hpf_number];
    if (hpf_least - hpf_way->hpf_begin >= hpf_way->hpf_size ||
        hpf_greatest - hpf_way->hpf_begin >= hpf_way->hpf_size)
        hpf_name_slowly(hpf_mine, hpf_number, hpf_least, hpf_greatest);
}

HPF_INLINE void hpf_name_unit(hpf_indirection *hpf_mine, int hpf_number, const volatile void *hpf_address) {
    hpf_name_range(hpf_mine, hpf_number, (hpf_bytes)hpf_address, (hpf_bytes)hpf_address);
}

HPF_INLINE void hpf_extent_add(hpf_extent *hpf_to, const volatile void *hpf_address) {
    const hpf_bytes hpf_at = (hpf_bytes)hpf_address;
    hpf_to->hpf_least = hpf_at < hpf_to->hpf_least ? hpf_at : hpf_to->hpf_least;
    hpf_to->hpf_greatest = hpf_at > hpf_to->hpf_greatest ? hpf_at : hpf_to->hpf_greatest;
}

/* An lvalue that the inspector loads, after `hpf_note` has seen its address, `hpf_seen`. */
#define HPF_WATCHED(hpf_note, ...)                                                                           \
    (*__extension__({                                                                                        \
        __auto_type hpf_seen = &(__VA_ARGS__);                                                               \
        hpf_note;                                                                                            \
        hpf_seen;                                                                                            \
    }))

/* What a slot stands for. Choosing the base takes no branch. */
#define HPF_AT(hpf_own, hpf_halo, hpf_slot) ((hpf_slot) < 0 ? hpf_halo : hpf_own)[hpf_slot]

/* The pointer's counterpart in a copy that lies `hpf_shift` bytes away. */
#define HPF_MOVED(hpf_shift, ...)                                                                            \
    (__extension__({                                                                                         \
        __auto_type hpf_global = (__VA_ARGS__);                                                              \
        (__typeof__(hpf_global))((hpf_bytes)hpf_global + hpf_shift);                                         \
    }))

#endif
