/* A flag that packs the program's structs does not change those that generated code shares with the runtime.
 */
// CFLAGS: -fpack-struct=4
#include <stdio.h>
#include <stdlib.h>

struct sample {
    int tag;
    double value;
};

int main(void) {
    const int n = 100;
    struct sample *s = malloc(n * sizeof *s);
#pragma hpf distribute s[block]
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        s[i].tag = i % 9;
        s[i].value = i * 0.25;
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int i = 1; i < n; i++)
        check += i * (s[i - 1].value + s[i].tag);
    printf("%.2f in records of %zu bytes\n", check, sizeof *s);
    free(s);
    return 0;
}
