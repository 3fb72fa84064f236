/* Creating, remapping and releasing mapped arrays.
 *
 * An array is named by its address: with processes on, a reserved range that holds no memory; with processes
 * off, the array itself. Every function here is collective. Called by a thread that is alone (in a loop
 * body, say), those that create give plain memory, and those that remap do nothing. */
#ifndef HPF_MAPPING_H
#define HPF_MAPPING_H

#include "base.h"

enum { HPF_WHOLE, HPF_BLOCK, HPF_CYCLIC, HPF_GEN_BLOCK, HPF_INDIRECT };

typedef struct {
    int hpf_kind;
    int hpf_sized;         /* block(k) or cyclic(k), with k in hpf_length */
    hpf_index hpf_length;  /* k, or the number of table entries */
    const void *hpf_table; /* may itself be mapped; copied */
    int hpf_entry;         /* bytes in a table entry; negative if entries are signed */
} hpf_format;

enum { HPF_AT_CONSTANT = -1, HPF_AT_EVERY = -2 };

/* One subscript of an align target: hpf_scale * (index in dimension hpf_dim) + hpf_offset. */
typedef struct {
    int hpf_dim; /* or HPF_AT_CONSTANT, or HPF_AT_EVERY for `*` */
    hpf_index hpf_scale, hpf_offset;
} hpf_alignment;

/* A `processors` arrangement, by value. Rank 0 stands for the default. */
typedef struct {
    int hpf_rank;
    hpf_index hpf_extents[HPF_MAX_RANK];
} hpf_arrangement;

/* An extent that follows from the size of the allocation, or that the runtime chooses in an arrangement. */
#define HPF_DERIVED HPF_INDEX_MIN

enum {
    HPF_DISTRIBUTED, /* by hpf_formats and hpf_onto */
    HPF_ALIGNED,     /* by hpf_target and hpf_alignments */
    HPF_PENDING /* until hpf_map or hpf_complete, by the kinds of hpf_formats, or else in blocks of dimension
                   0 */
};

/* A mapping directive with its expressions evaluated. */
typedef struct {
    const char *hpf_name;
    hpf_site hpf_at;
    int hpf_kind;
    hpf_bytes hpf_element;
    int hpf_rank;
    int hpf_tables; /* the first dimensions, which are tables of pointers */
    hpf_index hpf_extents[HPF_MAX_RANK];

    hpf_format hpf_formats[HPF_MAX_RANK];
    hpf_arrangement hpf_onto;
    /* If this is not the start of a mapped array or template of rank hpf_target_rank, the dimensions that the
     * alignments name are distributed in blocks. */
    const void *hpf_target;
    int hpf_target_rank;
    hpf_alignment hpf_alignments[HPF_MAX_RANK];
    hpf_index hpf_shadow[HPF_MAX_RANK][2];
} hpf_mapping;

#define HPF_MAPPING(...) (__extension__(&(const hpf_mapping){__VA_ARGS__}))
#define HPF_CONSTANT_MAPPING(...)                                                                            \
    (__extension__({                                                                                         \
        static const hpf_mapping hpf_constant = {__VA_ARGS__};                                               \
        &hpf_constant;                                                                                       \
    }))
/* The first extent of an array. Rows of no size give 0. */
#define HPF_EXTENT(...)                                                                                      \
    ((hpf_index)(sizeof(__VA_ARGS__) / (sizeof *(__VA_ARGS__) + (sizeof *(__VA_ARGS__) == 0))))
#define HPF_TABLE_OF(...)                                                                                    \
    .hpf_length = HPF_EXTENT(__VA_ARGS__), .hpf_table = (__VA_ARGS__),                                       \
    .hpf_entry = (int)sizeof *(__VA_ARGS__) * ((__typeof__(*(__VA_ARGS__)))-1 < 1 ? -1 : 1)

/* Declared arrays. `hpf_image` is the array as C declared it. With processes on, it is read if it is
 * HPF_INITIALIZED; otherwise it may be null, and the array holds zeros. Sets *hpf_address, unless that is
 * done. */
enum { HPF_UNINITIALIZED, HPF_INITIALIZED };
void hpf_declare_static(const hpf_mapping *hpf_how, const void *hpf_image, int hpf_state, void **hpf_address);

/* Returns the address, which lasts until hpf_leave_scope(hpf_handle), the cleanup of the variable that takes
 * it. Handles are known by their address and never read, since a jump may skip the declaration or the
 * cleanup. */
void *hpf_declare_automatic(const hpf_mapping *hpf_how, void *hpf_image, int hpf_state, void *hpf_handle);
void hpf_leave_scope(const void *hpf_handle);
#define HPF_SCOPED __attribute__((__cleanup__(hpf_leave_scope), __unused__))

/* For a declared array, `a` is its image or else a null pointer to its type; `hpf_a_a` holds its address. The
 * first macro is a declarator to follow the array's own, and the second a declaration to follow it. */
#define HPF_AUTOMATIC(hpf_array, hpf_state, hpf_how)                                                         \
    *hpf_a_##hpf_array HPF_SCOPED =                                                                          \
        hpf_declare_automatic(hpf_how, (void *)(hpf_array), hpf_state, (void *)&hpf_a_##hpf_array)
#define HPF_STATIC(hpf_array, hpf_state, hpf_how)                                                            \
    static void *hpf_a_##hpf_array;                                                                          \
    HPF_DO(hpf_array, hpf_a_##hpf_array                                                                      \
                          ? (void)0                                                                          \
                          : hpf_declare_static(hpf_how, hpf_array, hpf_state, &hpf_a_##hpf_array))
/* The address of an array that other files may name. */
#define HPF_HANDLE(hpf_array)                                                                                \
    extern void *hpf_a_##hpf_array;                                                                          \
    void *hpf_a_##hpf_array
#define HPF_ARRAY(hpf_array) (*(__typeof__(hpf_array))hpf_a_##hpf_array)
#define HPF_ARRAY_WITH_IMAGE(hpf_array) (*(__typeof__(hpf_array) *)hpf_a_##hpf_array)

/* A template is an array of one-byte elements with an address and no storage, in every mode. The handle is
 * null at file scope. Arrays that are aligned with a template or array may outlive it. */
void *hpf_declare_template(const hpf_mapping *hpf_how, void *hpf_handle);

/* An address that no memory has, which stands for one of a file's static arrays in constant initializers. */
#define HPF_PLACEHOLDER(hpf_number) (((hpf_bytes)0xa500 + (hpf_number)) << 48 | (hpf_bytes)0x3c97 << 32)
/* Redirects a static object's pointers from the placeholder to the array, as soon as that has its address. */
void hpf_relocate(const void *hpf_object, hpf_bytes hpf_size, hpf_bytes hpf_placeholder,
                  void *const *hpf_address);

/* Allocated arrays. A failure on any process gives null and ENOMEM on all. An allocation may be larger than
 * its shape, or not a whole number of rows; all of it is usable. One that is smaller stops the run. */
void *hpf_malloc(const hpf_mapping *hpf_how, hpf_bytes hpf_size) __attribute__((__malloc__));
void *hpf_calloc(const hpf_mapping *hpf_how, hpf_bytes hpf_count, hpf_bytes hpf_size)
    __attribute__((__malloc__));
void *hpf_aligned_alloc(const hpf_mapping *hpf_how, hpf_bytes hpf_align, hpf_bytes hpf_size);
int hpf_posix_memalign(const hpf_mapping *hpf_how, void **hpf_result, hpf_bytes hpf_align,
                       hpf_bytes hpf_size);
void *hpf_realloc_as(const hpf_mapping *hpf_how, void *hpf_old, hpf_bytes hpf_size);

/* Frees an allocated mapped array or row and returns 1; returns 0 for any other pointer. */
int hpf_release(const void *hpf_address);

/* The mapping of a pointer at file scope, for wherever it is allocated. */
#define HPF_DECLARE_MAPPING(hpf_name)                                                                        \
    static __attribute__((__unused__)) const hpf_mapping *hpf_mapping_of_##hpf_name(void)
#define HPF_DEFINE_MAPPING(hpf_name, hpf_how)                                                                \
    static const hpf_mapping *hpf_mapping_of_##hpf_name(void) {                                              \
        static __thread hpf_mapping hpf_latest;                                                              \
        hpf_latest = *hpf_how;                                                                               \
        return &hpf_latest;                                                                                  \
    }

/* Local. A pointer into the array behind so many levels of tables: their first row, or the second if only
 * that is mapped. Null if there is none. */
const void *hpf_first_row(const volatile void *hpf_table, int hpf_depth);

/* Gives its mapping, and perhaps another rank and shape, to an array that is still HPF_PENDING. Does nothing
 * for any other pointer. */
void hpf_map(const hpf_mapping *hpf_how, const void *hpf_address);

/* Follows the code that has allocated a pointer's array under an order, or has built its tables. The array
 * gets its mapping, with the extents that the shape or else the tables tell. `hpf_pointer` lies `hpf_depth`
 * tables below the mapped one. If it leads to a later part of a block, that block is cut into equal arrays.
 */
void hpf_complete(const hpf_mapping *hpf_how, const volatile void *hpf_pointer, int hpf_depth);

/* `redistribute` and `realign`: the array keeps its shape, so only the rank and the mapping are read. Does
 * nothing for plain memory. */
void hpf_remap(const hpf_mapping *hpf_how, const void *hpf_address);

/* A parameter's own mapping, until hpf_leave_scope(hpf_handle). An argument that is plain, or is not a whole
 * array of this rank, stays as it is. Returns null. */
void *hpf_remap_argument(const hpf_mapping *hpf_how, const void *hpf_address, void *hpf_handle);

/* Local. Whether the two pointers are known to point into different objects: at least one is in a mapped
 * array, and the other is not in that one. */
int hpf_distinct(const volatile void *hpf_one, const volatile void *hpf_other);
/* With processes off, arrays may lie back to back, and a pointer to the start of one is also just past the
 * end of another. This is for one that is known not to be meant so, and whose elements have several bytes. */
#define HPF_INWARD(hpf_pointer) ((const volatile void *)((hpf_bytes)(hpf_pointer) + 1))
/* Local. The same for many. Row k has a character for each pointer before the k-th: `!` if the two must be
 * distinct, `=` if they may be equal instead, and `.` if it does not matter. */
int hpf_all_distinct(const char *const *hpf_rows, const volatile void *const *hpf_pointers, int hpf_count);
#define HPF_LIST(...) __VA_ARGS__
#define HPF_ALL_DISTINCT(hpf_relations, ...)                                                                 \
    (__extension__({                                                                                         \
        static const char *const hpf_rows[] = {HPF_LIST hpf_relations};                                      \
        const volatile void *const hpf_pointers[] = {__VA_ARGS__};                                           \
        hpf_all_distinct(hpf_rows, hpf_pointers, (int)(sizeof hpf_rows / sizeof *hpf_rows));                 \
    }))
/* Local. As hpf_distinct, but it also takes two pointers to plain memory for distinct if they differ. */
int hpf_seem_distinct(const volatile void *hpf_one, const volatile void *hpf_other);

#endif
