/* The iterations that meet at one place, and the warning about them. */
#ifndef HPF_COLLISION_WITNESS_H
#define HPF_COLLISION_WITNESS_H

#include <hpf/collision.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool exists;
    int reference;
    hpf_index iteration;
} hpf_witness;

/* All zeros before the place is touched. */
typedef struct {
    hpf_witness first, second; /* of different iterations */
    hpf_witness store;         /* the first */
} hpf_witnesses;

/* Takes them in the order of the iterations. Returns whether the collision is now explained. */
bool hpf_witnesses_add(hpf_witnesses *to, const hpf_collision_test *test, hpf_witness witness);
/* The same for those of later iterations. */
void hpf_witnesses_append(hpf_witnesses *to, const hpf_collision_test *test, const hpf_witnesses *later);

/* Collective. Takes those of all processes together, and warns. */
void hpf_witnesses_report(const hpf_witnesses *own, const hpf_collision_test *test, uintptr_t address);

#endif
