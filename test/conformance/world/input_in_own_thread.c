// A thread of the program's own cannot read input, since the other processes would not take part.
// MODES: mpi hybrid
// CFLAGS: -pthread
// STDIN: 5
// TRAP: reading input.*own threads
#include <pthread.h>
#include <stdio.h>

static void *ask(void *number) { return scanf("%d", (int *)number) == 1 ? number : NULL; }

int main(void) {
    int number = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, ask, &number);
    pthread_join(thread, NULL);
    printf("%d\n", number);
    return 0;
}
