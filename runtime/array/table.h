/* Tables of pointers, of any depth, that lead to the rows of mapped arrays.
 *
 * A table is the program's plain memory. Where the program may not use an entry, that may be unset or lie
 * beyond the table, and then differs between processes. So such entries are followed only into memory that
 * can be read, and count only if they hold just what the array's order predicts. */
#ifndef HPF_ARRAY_TABLE_H
#define HPF_ARRAY_TABLE_H

#include "array/array.h"

/* The entries table[i0]...[i(depth - 1)], with each subscript in its range of the box. */
typedef struct {
    const void *table;
    int depth;
    hpf_range box[HPF_MAX_RANK];
    bool is_sure;  /* the program reads them all */
    bool is_whole; /* all that can be read are visited, without asking where their tables end */
} hpf_entries;

/* All entries that a table may have. */
hpf_entries hpf_entries_of(const volatile void *table, int depth);

/* A row of a mapped array, if one of the first entries leads there, and the subscripts of that entry. */
const void *hpf_entries_probe(const hpf_entries *entries, hpf_index index[]);

/* Where the entries lead if they are an array's rows in order: to zero + i0 * strides[0] + ... */
typedef struct {
    hpf_array *array;
    uintptr_t zero;
    hpf_index strides[HPF_MAX_RANK]; /* in bytes */
    hpf_range rows[HPF_MAX_RANK];    /* the subscripts for which the array has rows */
    hpf_index probe[HPF_MAX_RANK];   /* the entry that this was learnt from */
} hpf_table_order;

/* A row has `row_rank` dimensions; 0 if the caller does not know. Returns false for plain rows. */
bool hpf_entries_locate(const hpf_entries *entries, int row_rank, hpf_table_order *order);
/* Collective. Leaves out the entries that tables of unknown length do not have. Returns false in doubt. */
bool hpf_entries_clip(hpf_entries *entries, const hpf_table_order *order);
/* In step. Whether all entries that are set follow the order. */
bool hpf_entries_follow(const hpf_entries *entries, const hpf_table_order *order);

/* In step. Visits what exists of each table of the last level, and stops with false if a visit fails or a
 * table cannot be read. `index` has the subscripts that lead to the table. */
typedef bool hpf_rows_visitor(const uintptr_t rows[], hpf_range range, const hpf_index index[],
                              void *context);
bool hpf_entries_each(const hpf_entries *entries, hpf_rows_visitor *visit, void *context);

bool hpf_table_is_readable(const void *table);
/* table[index], or NULL if that cannot be read. */
const void *hpf_table_entry(const void *table, hpf_index index);

/* The table of a mapped pointer. Only a thread that is in step adds or removes one. */
typedef struct {
    const void *const *begin;
    hpf_index length;
    bool is_allocated; /* by the runtime: the length is exact, and unset entries are null */
} hpf_known_table;

/* Borrows the record until it is removed. It must overlap no other. */
void hpf_known_table_add(hpf_known_table *table);
void hpf_known_table_remove(hpf_known_table *table);
/* A table that has one of so many entries, or NULL. With 2, that finds a table whose subscripts start at 1.
 */
hpf_known_table *hpf_known_table_overlapping(const volatile void *entry, hpf_index count);
static inline const hpf_known_table *hpf_allocated_table_at(const volatile void *entry, hpf_index count) {
    const hpf_known_table *table = hpf_known_table_overlapping(entry, count);
    return table && table->is_allocated ? table : NULL;
}

#endif
