/* Reading and writing single elements by address: sequential code, and the general body of a parallel loop.
 *
 * The accessors take any address. They pass values and never leave a pointer into a cache with the program,
 * so whatever else an expression does cannot invalidate them. */
#ifndef HPF_ACCESS_H
#define HPF_ACCESS_H

#include "base.h"

/* With processes on, the addresses of all mapped arrays lie in this range, the same in every process. It is
 * reserved, so nothing else lies there, and it grows with the arrays to at most HPF_ARENA_SIZE bytes. */
extern hpf_bytes hpf_arena_begin, hpf_arena_size;
#define HPF_ARENA_SIZE ((hpf_bytes)1 << 46)
#define HPF_IN_ARENA(hpf_p) ((hpf_bytes)(hpf_p) - hpf_arena_begin < hpf_arena_size)

/* A thread's way from the mapped addresses [hpf_begin, hpf_end) to memory: add hpf_shift. A store also goes
 * to the address plus hpf_mirror, which keeps a cached copy up to date. */
typedef struct {
    hpf_bytes hpf_begin, hpf_end, hpf_shift, hpf_mirror;
} hpf_shortcut;

/* Direct-mapped. The slot is a hash of the address without its low bits, so that arrays which are walked side
 * by side do not keep meeting in one slot. */
enum { HPF_SLOT_BITS = 8, HPF_GRAIN_BITS = 9 };
typedef struct {
    hpf_shortcut hpf_loads[1 << HPF_SLOT_BITS], hpf_stores[1 << HPF_SLOT_BITS];
} hpf_shortcuts;

HPF_INLINE unsigned hpf_shortcut_slot(hpf_bytes hpf_address) {
    return (unsigned)(hpf_address >> HPF_GRAIN_BITS) * 0x9e3779b1u >> (32 - HPF_SLOT_BITS);
}

/* The plain addresses [hpf_begin, hpf_end), which a thread's latest stores through one root have filled. */
typedef struct {
    hpf_bytes hpf_begin, hpf_end;
} hpf_note;

extern __thread const hpf_shortcuts *hpf_thread_shortcuts __attribute__((__tls_model__("initial-exec")));
/* One for each root; null unless other processes must learn of this thread's stores to plain memory. */
extern __thread hpf_note *hpf_thread_notes __attribute__((__tls_model__("initial-exec")));

void *hpf_load_slowly(const volatile void *hpf_address, hpf_bytes hpf_size, const char *hpf_file,
                      int hpf_line);

/* Returns where the bytes at `hpf_address` can be read, until this thread's next call of the runtime. The
 * profile charges a miss to the line. */
HPF_INLINE void *hpf_load(const volatile void *hpf_address, hpf_bytes hpf_size, const char *hpf_file,
                          int hpf_line) {
    const hpf_bytes hpf_at = (hpf_bytes)hpf_address;
    const hpf_shortcut *hpf_way;
    if (!HPF_IN_ARENA(hpf_at))
        return (void *)hpf_at;
    hpf_way = &hpf_thread_shortcuts->hpf_loads[hpf_shortcut_slot(hpf_at)];
    if (__builtin_expect(hpf_at >= hpf_way->hpf_begin && hpf_at + hpf_size <= hpf_way->hpf_end, 1))
        return (void *)(hpf_at + hpf_way->hpf_shift);
    return hpf_load_slowly(hpf_address, hpf_size, hpf_file, hpf_line);
}

/* How a store is made. HPF_ROOT(k): if the address is plain memory, it lies in the object that root k of the
 * running loop points into, and the other processes must learn of the store. HPF_DEFERRED: the store takes
 * effect when all processors have run all iterations (forall); also with processes off. */
#define HPF_DIRECT 0
#define HPF_ROOT(hpf_k) ((hpf_k) + 1)
#define HPF_DEFERRED 0x10000

/* Whether the caller should now make an ordinary store. It has then been noted, if it has to be. */
HPF_INLINE int hpf_store_is_plain(int hpf_how, const volatile void *hpf_address, hpf_bytes hpf_size) {
    const hpf_bytes hpf_at = (hpf_bytes)hpf_address;
    hpf_note *hpf_latest;
    if ((hpf_how & HPF_DEFERRED) || HPF_IN_ARENA(hpf_at))
        return 0;
    if (hpf_how == HPF_DIRECT || !hpf_thread_notes)
        return 1;
    hpf_latest = &hpf_thread_notes[hpf_how - 1];
    if (hpf_at < hpf_latest->hpf_begin || hpf_at > hpf_latest->hpf_end)
        return 0;
    if (hpf_at + hpf_size > hpf_latest->hpf_end)
        hpf_latest->hpf_end = hpf_at + hpf_size;
    return 1;
}

/* Notes many ordinary stores at once, for a thread that has hpf_thread_notes: so many bytes at this offset
 * from the root. If that is an HPF_TABLE, they count from the row that the subscripts `hpf_rows` lead to. */
void hpf_note_stores(int hpf_root_number, const hpf_index *hpf_rows, hpf_index hpf_offset,
                     hpf_index hpf_size);

void hpf_store_slowly(int hpf_how, volatile void *hpf_address, const void *hpf_value, hpf_bytes hpf_size);

/* Makes any store. Those that are not plain are its purpose. */
HPF_INLINE void hpf_store(int hpf_how, volatile void *hpf_address, const void *hpf_value,
                          hpf_bytes hpf_size) {
    const hpf_bytes hpf_at = (hpf_bytes)hpf_address;
    const hpf_shortcut hpf_way = hpf_thread_shortcuts->hpf_stores[hpf_shortcut_slot(hpf_at)];
    if (!(hpf_how & HPF_DEFERRED) &&
        __builtin_expect(hpf_at >= hpf_way.hpf_begin && hpf_at + hpf_size <= hpf_way.hpf_end, 1)) {
        __builtin_memcpy((void *)(hpf_at + hpf_way.hpf_shift), hpf_value, hpf_size);
        __builtin_memcpy((void *)(hpf_at + hpf_way.hpf_mirror), hpf_value, hpf_size);
    } else
        hpf_store_slowly(hpf_how, hpf_address, hpf_value, hpf_size);
}

/* Stores the bytes in which `hpf_new` differs from `hpf_old`. */
void hpf_store_changes(int hpf_how, volatile void *hpf_address, const void *hpf_old, const void *hpf_new,
                       hpf_bytes hpf_size);

/* Code that rarely runs starts with HPF_COLD. Its accessors are calls, which take a tenth of the time to
 * compile. */
enum { hpf_is_cold = 0 };
#define HPF_COLD enum { hpf_is_cold = 1 }
void *hpf_load_coldly(const volatile void *hpf_address, hpf_bytes hpf_size);
/* A value that fits comes in the first bytes of `hpf_word`. Else that is its address. */
void hpf_store_coldly(int hpf_how, volatile void *hpf_address, hpf_bytes hpf_word, hpf_bytes hpf_size);
#define HPF_WORD(hpf_stored)                                                                                 \
    (sizeof hpf_stored > sizeof(hpf_bytes) ? (hpf_bytes) & hpf_stored : __extension__({                      \
        hpf_bytes hpf_word = 0;                                                                              \
        __builtin_memcpy(&hpf_word, &hpf_stored,                                                             \
                         sizeof hpf_stored > sizeof hpf_word ? 0 : sizeof hpf_stored);                       \
        hpf_word;                                                                                            \
    }))

#define HPF_VALUE_TYPE(...) __typeof__(((void)0, (__VA_ARGS__)))

/* Stores the variable `hpf_stored` through the pointer `hpf_to`. */
#define HPF_PUT(hpf_how, hpf_stored)                                                                         \
    (hpf_is_cold ? hpf_store_coldly(hpf_how, hpf_to, HPF_WORD(hpf_stored), sizeof hpf_stored)                \
     : hpf_store_is_plain(hpf_how, hpf_to, sizeof hpf_stored)                                                \
         ? (void)(*hpf_to = hpf_stored)                                                                      \
         : hpf_store(hpf_how, hpf_to, &hpf_stored, sizeof hpf_stored))

/* The value of an lvalue. */
#define HPF_GET(...)                                                                                         \
    (__extension__({                                                                                         \
        __auto_type hpf_from = &(__VA_ARGS__);                                                               \
        HPF_VALUE_TYPE(*hpf_from)                                                                            \
        hpf_got =                                                                                            \
            *(__typeof__(hpf_from))(hpf_is_cold ? hpf_load_coldly(hpf_from, sizeof *hpf_from)                \
                                                : hpf_load(hpf_from, sizeof *hpf_from, __FILE__, __LINE__)); \
        hpf_got;                                                                                             \
    }))

/* lvalue = value */
#define HPF_SET(hpf_how, hpf_lvalue, ...)                                                                    \
    (__extension__({                                                                                         \
        __auto_type hpf_to = &(hpf_lvalue);                                                                  \
        HPF_VALUE_TYPE(*hpf_to) hpf_value = (__VA_ARGS__);                                                   \
        HPF_PUT(hpf_how, hpf_value);                                                                         \
        hpf_value;                                                                                           \
    }))

/* lvalue op= operand */
#define HPF_UPDATE(hpf_how, hpf_lvalue, hpf_op, ...)                                                         \
    (__extension__({                                                                                         \
        __auto_type hpf_to = &(hpf_lvalue);                                                                  \
        __auto_type hpf_operand = +(__VA_ARGS__);                                                            \
        HPF_VALUE_TYPE(*hpf_to) hpf_value = HPF_GET(*hpf_to);                                                \
        hpf_value hpf_op hpf_operand;                                                                        \
        HPF_PUT(hpf_how, hpf_value);                                                                         \
        hpf_value;                                                                                           \
    }))

/* lvalue++ or lvalue-- */
#define HPF_POSTFIX(hpf_how, hpf_lvalue, hpf_op)                                                             \
    (__extension__({                                                                                         \
        __auto_type hpf_to = &(hpf_lvalue);                                                                  \
        HPF_VALUE_TYPE(*hpf_to) hpf_before = HPF_GET(*hpf_to), hpf_value = hpf_before;                       \
        hpf_value hpf_op;                                                                                    \
        HPF_PUT(hpf_how, hpf_value);                                                                         \
        hpf_before;                                                                                          \
    }))

/* A change to a bit-field, which has no address: the last argument makes it in `hpf_record`, a copy of the
 * struct, and may use `hpf_operand`. `hpf_invert` inverts the field in another, which shows its bytes. They
 * are stored even if they stay the same, since what was never initialized differs between processes. */
#define HPF_CHANGE_FIELD(hpf_how, hpf_struct, hpf_right, hpf_invert, ...)                                    \
    (__extension__({                                                                                         \
        __auto_type hpf_to = &(hpf_struct);                                                                  \
        __auto_type hpf_operand __attribute__((__unused__)) = +(hpf_right);                                  \
        HPF_VALUE_TYPE(*hpf_to) hpf_record = HPF_GET(*hpf_to), hpf_inverse;                                  \
        __auto_type hpf_result = +(__VA_ARGS__);                                                             \
        __builtin_memcpy(&hpf_inverse, &hpf_record, sizeof hpf_record);                                      \
        hpf_invert;                                                                                          \
        hpf_store_changes(hpf_how, hpf_to, &hpf_inverse, &hpf_record, sizeof hpf_record);                    \
        hpf_result;                                                                                          \
    }))

/* Calls of functions that may not know about mapped arrays (processes on).
 *
 * The summaries of <hpf/callees.h> say which parameters do. Any other gets a copy-in, which lasts until
 * hpf_copy_in_end. In step, it is a copy at the array's own address, of the footprint or else of the whole
 * array. In a loop, it is the bytes that the callee's summary names, else the footprint, else the whole
 * array. */
typedef void (*hpf_function)(void);

/* HPF_UNCHANGING: the running loop stores nothing to the array, so one copy can serve many calls. */
enum { HPF_READ_ONLY = 1, HPF_UNCHANGING = 2 };
int hpf_copy_in_begin(void);
void *hpf_copy_in(const volatile void *hpf_address, hpf_function hpf_callee /* may be null */,
                  int hpf_parameter, hpf_bytes hpf_footprint /* 0: unknown */, int hpf_flags,
                  const char *hpf_file, int hpf_line);
void hpf_copy_in_end(const int *hpf_mark);

#define HPF_CALL(...)                                                                                        \
    (__extension__({                                                                                         \
        const int hpf_copies __attribute__((__cleanup__(hpf_copy_in_end), __unused__)) =                     \
            hpf_copy_in_begin();                                                                             \
        __VA_ARGS__;                                                                                         \
    }))

#define HPF_COPY_IN(hpf_callee, hpf_parameter, hpf_footprint, hpf_flags, ...)                                \
    (__extension__({                                                                                         \
        __auto_type hpf_lent = (__VA_ARGS__);                                                                \
        (__typeof__(hpf_lent))hpf_copy_in(hpf_lent, (hpf_function)(hpf_callee), hpf_parameter,               \
                                          hpf_footprint, hpf_flags, __FILE__, __LINE__);                     \
    }))

/* A table of row pointers is plain memory; its rows are copied in. */
void hpf_copy_in_rows(const volatile void *hpf_table, int hpf_depth, hpf_function hpf_callee,
                      int hpf_parameter, const char *hpf_file, int hpf_line);
#define HPF_COPY_IN_ROWS(hpf_callee, hpf_parameter, hpf_depth, ...)                                          \
    (hpf_copy_in_rows((__VA_ARGS__), hpf_depth, (hpf_function)(hpf_callee), hpf_parameter, __FILE__,         \
                      __LINE__),                                                                             \
     (__VA_ARGS__))

/* The C functions of the same names, on any mix of mapped and plain memory, in step or in a loop. */
void *hpf_memcpy(void *hpf_to, const void *hpf_from, hpf_bytes hpf_size);
void *hpf_memmove(void *hpf_to, const void *hpf_from, hpf_bytes hpf_size);
void *hpf_memset(void *hpf_to, int hpf_byte, hpf_bytes hpf_size);
int hpf_memcmp(const void *hpf_one, const void *hpf_other, hpf_bytes hpf_size);

/* In every mode. A mapped array keeps its formats. */
void *hpf_realloc(void *hpf_old, hpf_bytes hpf_size);
void hpf_free(void *hpf_address);

#endif
