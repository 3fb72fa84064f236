/* A program with a handler keeps a hash table of addresses, which differ between processes. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#define N 300
static double u[N];
#pragma hpf distribute u[block]

static void advance(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        u[i] += 1;
}
static volatile sig_atomic_t stop;
static void on_signal(int number) { stop = number; }

static void *table[4096];

static void remember(void *block) {
    size_t k = (uintptr_t)block * 0x9E3779B97F4A7C15u >> 52;
    while (table[k])
        k = (k + 1) % 4096;
    table[k] = block;
}

int main(void) {
    signal(SIGINT, on_signal);
    for (int i = 0; i < 3500; i++)
        remember(malloc(16 + rand() % 300));
    advance();
    printf("%g\n", u[N - 1]);
    return 0;
}
