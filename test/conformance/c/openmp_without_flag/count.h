#pragma once

static int members(void) {
    int count = 0;
#pragma omp parallel num_threads(3) reduction(+ : count)
    count++;
#ifdef _OPENMP
    count += 100;
#endif
    return count;
}
