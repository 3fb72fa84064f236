/* Products of matrices in local memory. */
#ifndef HPF_NUMERIC_PRODUCT_H
#define HPF_NUMERIC_PRODUCT_H

#include "numeric/types.h"

/* c[rows][columns] += a[rows][depth] b[depth][columns], for a wide type. Rows lie a pitch of elements apart.
 */
typedef struct {
    int type;
    hpf_index rows, columns, depth;
    void *c;
    const void *a, *b;
    hpf_index c_pitch, a_pitch, b_pitch;
} hpf_matrices;

/* Each element gets its terms in order. */
void hpf_product_by_tiles(const hpf_matrices *product);

static inline bool hpf_blas_takes(int type) {
    return hpf_type_part(type) == HPF_FLOAT || hpf_type_part(type) == HPF_DOUBLE;
}

/* Loads the BLAS that the build found, at the first call. Returns how many threads may be in it at a time, up
 * to `threads`: 0 if there is none. */
int hpf_blas_open(int threads);
/* After hpf_blas_open. Returns false, having done nothing, for types and sizes that the BLAS does not take.
 */
bool hpf_product_by_blas(const hpf_matrices *product);

#endif
