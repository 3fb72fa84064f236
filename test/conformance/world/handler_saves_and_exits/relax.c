#include <math.h>

/* Never ends, and leaves the field as it is. */
void relax(double *field, long n) {
#pragma hpf inherit field
    for (unsigned step = 0;; step++) {
#pragma hpf independent
        for (long i = 0; i < n; i++)
            field[i] = fmin(field[i], 7.0 + step);
    }
}
