/* Bringing bytes from their owners' sections to all processes: by a broadcast if they have one owner, and
 * otherwise as the or of what each process has. */
#include "array/share.h"

enum { SEVERAL_OWNERS = -1, STAGE_SIZE = 1 << 20 };

static int sole_owner(const hpf_array *array, const size_t offsets[], size_t count, size_t size) {
    int owner = SEVERAL_OWNERS;
    for (size_t k = 0; k < count; k++) {
        const hpf_stretch stretch = hpf_share_locate(array, offsets[k]);
        if (stretch.after < hpf_least(size, array->size - offsets[k]) || (k > 0 && stretch.owner != owner))
            return SEVERAL_OWNERS;
        owner = stretch.owner;
    }
    return owner;
}

void hpf_shares_gather(const hpf_array *array, const size_t offsets[], size_t count, size_t size, char *image,
                       bool everywhere) {
    const int owner = sole_owner(array, offsets, count, size);
    if (owner == SEVERAL_OWNERS)
        memset(image, 0, count * size);
    for (size_t k = 0; k < count && (owner == SEVERAL_OWNERS || owner == hpf_process_rank()); k++)
        hpf_image_copy(array, offsets[k], HPF_FROM_SECTION, image + k * size,
                       hpf_least(size, array->size - offsets[k]));
    if (owner == SEVERAL_OWNERS)
        hpf_all_or(image, count * size);
    else if (everywhere)
        hpf_broadcast(image, count * size, owner);
    else
        hpf_pass(owner, 0, image, count * size);
}

void hpf_shares_read(const hpf_array *array, size_t offset, char *to, size_t size, bool everywhere) {
    static char stage[STAGE_SIZE];
    const bool is_wanted = everywhere || hpf_process_rank() == 0;
    for (size_t done = 0; done < size; done += STAGE_SIZE)
        hpf_shares_gather(array, &(size_t){offset + done}, 1, hpf_least(STAGE_SIZE, size - done),
                          is_wanted ? to + done : stage, everywhere);
}
