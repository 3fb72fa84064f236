/* A tiled loop, and OpenBLAS. That is loaded only when a product needs it: it would slow the start of every
 * program, and start threads of its own. */
#include "numeric/product.h"
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TILE_DEPTH = 128, TILE_COLUMNS = 256 };

static hpf_index least(hpf_index a, hpf_index b) { return a < b ? a : b; }

/* One tile of b stays in the cache for all rows. Four of its rows at a time save loads and stores of c. */
#define TILE                                                                                                 \
    for (hpf_index i = 0; i < p.rows; i++) {                                                                 \
        T *restrict c = (T *)p.c + i * p.c_pitch;                                                            \
        const T *restrict a = (const T *)p.a + i * p.a_pitch, *restrict b = p.b;                             \
        hpf_index k = first_k;                                                                               \
        for (; k + 4 <= end_k; k += 4)                                                                       \
            for (hpf_index j = first_j; j < end_j; j++)                                                      \
                c[j] = c[j] + a[k] * b[k * p.b_pitch + j] + a[k + 1] * b[(k + 1) * p.b_pitch + j] +          \
                       a[k + 2] * b[(k + 2) * p.b_pitch + j] + a[k + 3] * b[(k + 3) * p.b_pitch + j];        \
        for (; k < end_k; k++)                                                                               \
            for (hpf_index j = first_j; j < end_j; j++)                                                      \
                c[j] += a[k] * b[k * p.b_pitch + j];                                                         \
    }

HPF_VECTORIZED void hpf_product_by_tiles(const hpf_matrices *product) {
    const hpf_matrices p = *product;
    for (hpf_index first_k = 0; first_k < p.depth; first_k += TILE_DEPTH)
        for (hpf_index first_j = 0; first_j < p.columns; first_j += TILE_COLUMNS) {
            const hpf_index end_k = least(first_k + TILE_DEPTH, p.depth);
            const hpf_index end_j = least(first_j + TILE_COLUMNS, p.columns);
            switch (p.type) { HPF_WIDE_TYPES(T, TILE) }
        }
}

/* The signature of cblas_?gemm, whose factors alpha and beta are values, or pointers to complex ones. */
#define GEMM(Factor)                                                                                         \
    void (*)(int, int, int, int, int, int, Factor, const void *, int, const void *, int, Factor, void *, int)
enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };

static void *gemms[HPF_LONG_DOUBLE_COMPLEX + 1];
static bool is_loaded, is_reentrant;

/* OpenBLAS starts its threads when it is loaded, unless the environment says otherwise. */
static void *open_without_threads(const char *path) {
    static const char name[] = "OPENBLAS_NUM_THREADS";
    const char *setting = getenv(name);
    char *kept = setting ? strdup(setting) : NULL;
    setenv(name, "1", 1);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (kept)
        setenv(name, kept, 1);
    else
        unsetenv(name);
    free(kept);
    return library;
}

static void load(void) {
    void *library = *HPF_OPENBLAS ? open_without_threads(HPF_OPENBLAS) : NULL;
    if (!library)
        return;
    gemms[HPF_FLOAT] = dlsym(library, "cblas_sgemm");
    gemms[HPF_DOUBLE] = dlsym(library, "cblas_dgemm");
    gemms[HPF_FLOAT_COMPLEX] = dlsym(library, "cblas_cgemm");
    gemms[HPF_DOUBLE_COMPLEX] = dlsym(library, "cblas_zgemm");
    /* A build without threads may also lack the locks around its buffers. */
    int (*has_threads)(void) = (int (*)(void))dlsym(library, "openblas_get_parallel");
    is_reentrant = has_threads && has_threads();
    is_loaded = true;
}

int hpf_blas_open(int threads) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_reentrant ? threads : is_loaded;
}

bool hpf_product_by_blas(const hpf_matrices *p) {
    if (!gemms[p->type] || (p->rows | p->columns | p->depth | p->a_pitch | p->b_pitch | p->c_pitch) > INT_MAX)
        return false;
#define CALL(Factor, one)                                                                                    \
    ((GEMM(Factor))gemms[p->type])(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, (int)p->rows, (int)p->columns, \
                                   (int)p->depth, one, p->a, (int)p->a_pitch, p->b, (int)p->b_pitch, one,    \
                                   p->c, (int)p->c_pitch)
    if (p->type == HPF_FLOAT)
        CALL(float, 1);
    else if (p->type == HPF_DOUBLE)
        CALL(double, 1);
    else if (p->type == HPF_FLOAT_COMPLEX)
        CALL(const void *, &(float _Complex){1});
    else
        CALL(const void *, &(double _Complex){1});
    return true;
}
