// False `independent` claims that only a run can disprove. Each is found with the same words on any layout.
// RUN: %scratch
// RUN: for mode in serial openmp hybrid; do hpfcc -mode=$mode -fhpf-check -O1 "%s" -o $mode || exit; done
// RUN: stops() { for fault in $(seq $1); do not "${@:3}" $fault 2>> $2 || return; done; }
// RUN: stops 11 serial.log ./serial && FileCheck "%s" < serial.log
// RUN: stops 11 openmp.log hpfrun --no-bind -t 3 ./openmp && diff serial.log openmp.log
// RUN: stops 11 hybrid.log hpfrun --no-bind -n 3 -t 2 ./hybrid
// RUN: grep independent.c hybrid.log | diff serial.log -
// RUN: hpfrun --no-bind -n 2 -t 2 ./hybrid 0
#include <stdlib.h>
#include <string.h>

enum { N = 12, LONG = 300000 };

struct particle {
    double mass;
    int hits;
} particles[N];
double line[N], grid[N][N], big[LONG];
#pragma hpf distribute particles[cyclic], line[block], grid[block][block], big[cyclic(1000)]

static int fault;

/* `value`, or `wrong` for one fault. */
static int choose(int number, int value, int wrong) { return fault == number ? wrong : value; }

static void read_ahead(void) {
    int far = choose(1, 0, N - 1);
    // CHECK: independent.c:[[@LINE+4]]: error: the loop is not independent: iteration i = 0 reads 'line[11]', which iteration i = 11 writes
    // CHECK-NEXT: :[[@LINE+4]]: note: iteration i = 0 reads it as 'line[i ? i : far]'
    // CHECK-NEXT: :[[@LINE+3]]: note: iteration i = 11 writes it as 'line[i]'
#pragma hpf independent
    for (int i = N - 1; i >= 0; i--)
        line[i] = line[i ? i : far] + 1;
}

static void unmapped(void) {
    int *slots = calloc(N, sizeof *slots), from = choose(2, 10, 1);
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration i = 1 writes 'slots[1]', which iteration i = 10 reads
    // CHECK-COUNT-2: note:
#pragma hpf independent on home(line[i])
    for (int i = 0; i < N; i++)
        slots[i] = i == 10 ? slots[from] : i;
    free(slots);
}

static void inner_level(void) {
    int from = choose(3, 9, 2);
#pragma hpf independent
    for (int i = 0; i < N; i++)
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration j = 2 writes 'grid[7][2]', which iteration j = 9 reads, in iteration i = 7
    // CHECK-COUNT-2: note:
#pragma hpf independent
        for (int j = 0; j < N; j++)
            grid[i][j] = grid[i][i == 7 && j == 9 ? from : j] + 1;
}

static void inner_loop(void) {
    int from = choose(4, 3, 1);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double work[4] = {0};
        // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration k = 1 writes 'work[1]', which iteration k = 3 reads, in iteration i = 9
        // CHECK-COUNT-2: note:
#pragma hpf independent
        for (int k = 0; k < 4; k++)
            work[k] = work[i == 9 && k == 3 ? from : k] + k;
        line[i] = work[3];
    }
}

static void hit(struct particle *p) { p->hits++; }

static void in_callee(void) {
    int last = choose(5, N - 1, 4);
    // CHECK-NEXT: :[[@LINE+4]]: error: {{.*}} iteration i = 4 writes 'particles[4]', which iteration i = 11 writes
    // CHECK-NEXT: :[[@LINE-5]]: note: iteration i = 4 writes it as 'p->hits'
    // CHECK-NEXT: note:
#pragma hpf independent on home(particles[i])
    for (int i = 0; i < N; i++)
        hit(&particles[i == N - 1 ? last : i]);
}

static void add_neighbor(double *to, const double *from) {
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration i = 0 reads 'line[1]', which iteration i = 1 writes
    // CHECK-COUNT-2: note:
#pragma hpf independent
    for (int i = 0; i < N - 1; i++)
        to[i] += from[i + 1];
}

static void copied_rows(void) {
    int width = choose(7, N, N + 1);
    double zeros[N + 1] = {0};
    // CHECK-NEXT: :[[@LINE+4]]: error: {{.*}} iteration i = 3 writes 'grid[4][0]', which iteration i = 4 writes
    // CHECK-NEXT: note: iteration i = 3 writes it as 'memcpy(grid[i],
    // CHECK-NEXT: note:
#pragma hpf independent
    for (int i = 0; i < N; i++)
        memcpy(grid[i], zeros, (i == 3 ? width : N) * sizeof(double));
}

static void shared_scratch(void) {
    double scratch[2][3];
    int second = choose(8, 1, 0);
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration i = 0 writes element 2 of 'scratch' (in row-major order), which iteration i = 1 writes
    // CHECK-COUNT-2: note:
#pragma hpf independent
    for (int i = 0; i < 2; i++)
        scratch[i ? second : 0][2] = i;
    line[0] = scratch[0][2];
}

static void one_byte(void) {
    int byte = choose(9, 0, 8 * 5 + 3);
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration i = 0 reads 'line[5]', which iteration i = 5 writes
    // CHECK-COUNT-2: note:
#pragma hpf independent
    for (int i = 0; i < N; i++)
        line[i] = i ? 1 : ((unsigned char *)line)[byte];
}

/* So many scattered stores that the processes compare them in several turns. */
static void among_many(void) {
    long odd = choose(10, 287654, 5);
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration i = 5 writes 'big[45305]', which iteration i = 287654 writes
    // CHECK-COUNT-2: note:
#pragma hpf independent
    for (long i = 0; i < LONG; i++) {
        long k = i == 287654 ? odd : i;
        big[(k * 9001 + k * k % 2 * 300) % 150000 + k / 150000 * 150000] = 1;
    }
}

static void reverse(int *v, int n, int last) {
    // CHECK-NEXT: :[[@LINE+3]]: error: {{.*}} iteration k = 0 {{.*}} 'v[0]', which iteration k = 2 {{.*}}, in iteration i = 6
    // CHECK-COUNT-2: note:
#pragma hpf independent
    for (int k = 0; k < n; k++)
        v[k == 2 ? last : k] = n - k;
}

static void loop_in_callee(void) {
    int last = choose(11, 2, 0);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        int v[3];
        reverse(v, 3, i == 6 ? last : 2);
        line[i] = v[0];
    }
}

int main(int argc, char **argv) {
    fault = atoi(argv[argc - 1]);
    read_ahead();
    unmapped();
    inner_level();
    inner_loop();
    in_callee();
    add_neighbor(line, fault == 6 ? line : big);
    copied_rows();
    shared_scratch();
    one_byte();
    loop_in_callee();
    among_many();
    return 0;
}
