/* Variables of static storage, which a serial extrinsic function changes on process 0 alone. With processes
 * on, each file says where they lie and what its functions do to them. Names are those of callees.h. */
#ifndef HPF_GLOBALS_H
#define HPF_GLOBALS_H

#include "base.h"

/* A list of what one function does itself. Each item is a sign and a name:
 *
 *     (f  calls f                                  <v    names v
 *     ^f  calls f, which is extrinsic(serial)      =v    may store to v
 *     &f  takes the address of f                   >v.m  may store through the pointers m of v
 *     *   calls through a pointer                  !v.m  may set them to other than a block of their own
 *
 * Without `.m`, it is all the pointers in v. The empty function stands for initializers and constructors. */
typedef struct {
    const char *hpf_function_name, *hpf_list;
} hpf_deeds;

enum {
    HPF_PIECE_BYTES,
    HPF_PIECE_BLOCK,   /* a pointer to data without pointers; unless `!` applies, null or from malloc */
    HPF_PIECE_POINTER, /* to other data */
    HPF_PIECE_HANDLE   /* a pointer that the program cannot store through */
};

/* A part of a variable, or of each of its `hpf_count` elements. */
typedef struct {
    const char *hpf_variable, *hpf_member;
    const volatile void *hpf_address;
    int hpf_kind;
    hpf_bytes hpf_offset, hpf_size, hpf_count, hpf_stride;
} hpf_global_piece;

/* The linker lists the pieces of each program or shared library, since a constructor cannot name the static
 * variables of a function. */
#if __has_attribute(__retain__)
#define HPF_IN_LIST_OF_PIECES __attribute__((__section__("hpf_pieces"), __used__, __retain__))
#else
#define HPF_IN_LIST_OF_PIECES __attribute__((__section__("hpf_pieces"), __used__))
#endif
#define HPF_GLOBAL_PIECE(hpf_tag, ...)                                                                       \
    static const hpf_global_piece hpf_piece_##hpf_tag = {__VA_ARGS__},                                       \
                                  *hpf_listed_##hpf_tag HPF_IN_LIST_OF_PIECES = &hpf_piece_##hpf_tag
extern const hpf_global_piece *hpf_first_piece[] __asm__("__start_hpf_pieces")
    __attribute__((__weak__, __visibility__("hidden")));
extern const hpf_global_piece *hpf_end_of_pieces[] __asm__("__stop_hpf_pieces")
    __attribute__((__weak__, __visibility__("hidden")));

/* Borrows the tables until the second call. The deeds end with a null name. */
void hpf_globals_register(const hpf_deeds *hpf_functions, const hpf_global_piece *const *hpf_first,
                          const hpf_global_piece *const *hpf_end, int hpf_calls_serial);
void hpf_globals_unregister(const hpf_deeds *hpf_functions);
#define HPF_DEEDS(...)                                                                                       \
    HPF_BEGIN_SUMMARIES static const hpf_deeds hpf_file_deeds[] = {__VA_ARGS__};                             \
    HPF_END_SUMMARIES                                                                                        \
    static __attribute__((__destructor__(101))) void hpf_end_globals(void) {                                 \
        hpf_globals_unregister(hpf_file_deeds);                                                              \
    }
#define HPF_GLOBALS_REGISTER(hpf_functions, hpf_calls_serial)                                                \
    hpf_globals_register(hpf_functions, hpf_first_piece, hpf_end_of_pieces, hpf_calls_serial)

#endif
