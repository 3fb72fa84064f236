/* Mapped arrays that are members of structs. A struct keeps its size and its offsets.
 *
 * With processes on, the member as declared, its image, is not used but for its first two words: the array's
 * address, and a seal that ties it to this place. Without that seal the image is the array, in plain memory.
 * So a struct that came into being unseen, or in a parallel loop, is right too. */
#ifndef HPF_MEMBERS_H
#define HPF_MEMBERS_H

#include "callees.h"
#include "mapping.h"

#define HPF_SEAL(hpf_image, hpf_address)                                                                     \
    ((hpf_bytes)(hpf_image) ^ (hpf_bytes)(hpf_address) ^ (hpf_bytes)0x5ea1ed << 40)

HPF_INLINE void *hpf_member_address(const volatile void *hpf_image) {
    hpf_bytes hpf_words[2];
    __builtin_memcpy(hpf_words, (const void *)(hpf_bytes)hpf_image, sizeof hpf_words);
    return (void *)(hpf_words[1] == HPF_SEAL(hpf_image, hpf_words[0]) ? hpf_words[0] : (hpf_bytes)hpf_image);
}

#define HPF_MEMBER(...) (*(__typeof__(__VA_ARGS__) *)hpf_member_address(&(__VA_ARGS__)))

/* Collective. The array lasts until its owner ends: a block that is freed, or a handle that leaves its scope.
 * A static struct's owner is null. `hpf_state` is as for a declared array. */
void hpf_member_create(const hpf_mapping *hpf_how, void *hpf_image, int hpf_state, void *hpf_owner);
void hpf_members_end(void *hpf_owner);
#define HPF_OWNS_MEMBERS __attribute__((__cleanup__(hpf_members_end), __unused__))

/* Runs the statements for each struct in so many bytes, which they name `hpf_self`. Gives the first, or null.
 */
#define HPF_EACH_STRUCT(hpf_type, hpf_first, hpf_size, ...)                                                  \
    (__extension__({                                                                                         \
        hpf_type *const hpf_structs = (hpf_type *)(hpf_first);                                               \
        hpf_type *hpf_self = hpf_structs;                                                                    \
        hpf_bytes hpf_left = hpf_structs ? (hpf_bytes)(hpf_size) / sizeof *hpf_self : 0;                     \
        for (; hpf_left > 0; hpf_left--, hpf_self++) {                                                       \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
        (void *)hpf_structs;                                                                                 \
    }))

/* `memset` over whole structs. */
void *hpf_structs_set(void *hpf_first, int hpf_byte, hpf_bytes hpf_size);

/* Stops the run unless hpfcc has compiled the function, which is about to get such a struct. */
void hpf_require_members_known(hpf_function hpf_callee, const char *hpf_member, const char *hpf_file,
                               int hpf_line);

#endif
