// A conditional sum through a pointer, written `*p = *p + e`, lacks its clause.
enum { N = 400 };
static double mass[N];
#pragma hpf distribute mass[block]

static void add_heavy(double *total) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        if (i % 3)
            *total = mass[i] + *total; // REFUSE: all update
}

int main(void) {
    double total = 0;
    add_heavy(&total);
    return total > 0;
}
