// With processes on, a thread that the program started may not use a mapped array.
// MODES: mpi hybrid
// CFLAGS: -pthread
// TRAP: a thread that the program started uses the mapped array 'counts'
#include <pthread.h>

static int counts[20];
#pragma hpf distribute counts[block]

static void *count(void *unused) {
    counts[3]++;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, count, NULL);
    pthread_join(thread, NULL);
    return 0;
}
