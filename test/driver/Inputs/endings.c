/* endings WHERE HOW: ends in step, in one iteration of a loop, or in a thread, with output still buffered. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *end(void *how) {
    assert(strcmp(how, "assert") != 0);
    fprintf(stderr, "giving up\n");
    if (strcmp(how, "crash") == 0)
        exit(*(volatile int *)sizeof how);
    exit(3);
}

int main(int argc, char **argv) {
    int cells[12];
#pragma hpf distribute cells[block]
    printf("so far");
    if (argc != 3)
        return 1;
    if (strcmp(argv[1], "step") == 0)
        end(argv[2]);
    if (strcmp(argv[1], "thread") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, end, argv[2]);
        pthread_join(thread, NULL);
    }
#pragma hpf independent
    for (int i = 0; i < 12; i++) {
        if (i == 11)
            end(argv[2]);
        cells[i] = i;
    }
    printf(" %d\n", cells[11]);
    return 0;
}
