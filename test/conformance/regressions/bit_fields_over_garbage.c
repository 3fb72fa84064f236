// A loop stores to bit-fields of unmapped structs whose earlier bytes differ between processes.
#include <stdio.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
#endif

enum { N = 2000 };
struct flags {
    unsigned low : 8;
    _Bool on : 1;
};
static struct flags all[N];
static int key[N];
#pragma hpf distribute key[block]

// Stands for memory that was never initialized.
#pragma hpf extrinsic(local)
static void soil(void) {
#ifdef __HPF__
    memset(all, hpf_my_processor() % 2 ? 0xff : 0, sizeof all);
#endif
}

int main(void) {
    soil();
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        all[i].low = i % 3 ? 255 : 0;
        all[i].on = i % 2;
        key[i] = i;
    }
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (all[i].low + all[i].on) * i;
    printf("%ld %d\n", sum, key[N - 1]);
}
