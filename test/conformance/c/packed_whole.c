/* The flags that change how types are laid out, all at once. */
/* CFLAGS: -fpack-struct -fshort-enums -funsigned-char */
/* HPFFLAGS: -fhpf-reproducible */
#include <stdio.h>

enum tone { DARK, LIGHT };
struct sample {
    char tag;
    double value;
    enum tone tone;
};

enum { N = 1000 };
static struct sample s[N], plain[N];
#pragma hpf distribute s[cyclic(3)]

static double doubled(const struct sample *one) { return 2 * one->value; }

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        s[i].tag = (char)i;
        s[i].value = i * 0.25;
        s[i].tone = i % 3 ? DARK : LIGHT;
    }
    char largest = 0;
    double sum = 0;
#pragma hpf independent reduction(largest, sum)
    for (int i = 1; i < N; i++) {
        if (s[i].tag > largest)
            largest = s[i].tag;
        sum += doubled(&s[i - 1]) + s[i].tone;
        plain[i] = s[N - i];
    }
    printf("%d %.2f %.2f in records of %zu bytes\n", largest, sum, plain[N - 2].value, sizeof *s);
    return 0;
}
#pragma pack(2)
