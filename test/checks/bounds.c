// Subscripts that leave a dimension, for each form of array.
// RUN: %scratch
// RUN: for mode in serial mpi; do hpfcc -mode=$mode -fhpf-check -O1 "%s" -o $mode || exit; done
// RUN: stops() { for fault in $(seq $1); do not "${@:3}" $fault 2>> $2 || return; done; }
// RUN: stops 11 serial.log ./serial && FileCheck "%s" < serial.log
// RUN: stops 11 alone.log ./mpi && diff serial.log alone.log
// RUN: stops 3 mpi.log hpfrun --no-bind -n 3 ./mpi
// RUN: grep bounds.c mpi.log | diff <(head -3 serial.log) -
// RUN: ./serial 0 && hpfrun --no-bind -n 3 ./mpi 0
#include <stdlib.h>

static int fault;
static int past(int number) { return fault == number; }

static double last_of(const double *v, int n) { return v[n - 1 + past(11)]; }

int main(int argc, char **argv) {
    fault = atoi(argv[argc - 1]);
    int n = 6, m = 4, weights[3] = {1, 2, 3};
    double cube[5][4][3] = {{{0}}}, (*field)[m] = calloc(n, sizeof *field), *line = calloc(n, sizeof *line);
    double **rows = malloc(n * sizeof *rows);
    struct cell {
        int counts[2], tag;
    } cells[4] = {{{0}}};
#pragma hpf distribute cube[block][*][cyclic], field[*][block], line[block], cells[block], rows[block][*]
#pragma hpf shape rows[n][m]
    for (int i = 0; i < n; i++)
        rows[i] = calloc(m, sizeof **rows);

    // CHECK: bounds.c:[[@LINE+1]]: error: subscript 4 of 'cube[1]' is out of bounds: the range is 0 to 3{{$}}
    cube[1][3 + past(1)][0] = 1;
    // CHECK-NEXT: :[[@LINE+1]]: error: subscript -1 of 'field[2]' is out of bounds: the range is 0 to 3{{$}}
    field[2][-past(2)]++;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        // CHECK-NEXT: :[[@LINE+1]]: error: subscript 6 of 'field' is out of bounds: the range is 0 to 5, in iteration i = 5
        line[i] = field[i + past(3)][0];
    // CHECK-NEXT: :[[@LINE+1]]: error: subscript -1 of 'line' is out of bounds: the range is 0 to 5
    line[-past(4)] = 2;
    double *middle = line + 2;
    // CHECK-NEXT: :[[@LINE+1]]: error: subscript 4 of 'middle' is out of bounds: the range is -2 to 3
    *(middle + (3 + past(5))) = middle[-2];
    // CHECK-NEXT: :[[@LINE+1]]: error: subscript 4 of 'rows[1]' is out of bounds: the range is 0 to 3
    rows[1][m - 1 + past(6)] = 3;
    // CHECK-NEXT: :[[@LINE+1]]: error: subscript 6 of 'rows' is out of bounds: the range is 0 to 5
    rows[n - 1 + past(7)][0] = 4;
    // CHECK-NEXT: :[[@LINE+1]]: error: subscript 2 of 'cells[0].counts' is out of bounds: the range is 0 to 1
    cells[0].counts[1 + past(8)] = 5;
#pragma hpf forall
    for (int i = 0; i < 3; i++)
        // CHECK-NEXT: :[[@LINE+1]]: error: subscript 3 of 'weights' is out of bounds: the range is 0 to 2, in iteration i = 2
        line[i] = weights[i + past(9)];
    int total = 0;
#pragma hpf independent reduction(weights, total)
    for (int i = 0; i < n; i++) {
        // CHECK-NEXT: :[[@LINE+1]]: error: subscript 3 of 'weights' is out of bounds: the range is 0 to 2, in iteration i = 3
        weights[i % (3 + past(10))]++;
        total += line[i] > 0;
    }
    // CHECK-NEXT: error: subscript 6 of 'v' is out of bounds: the range is 0 to 5
    return last_of(line, n) + total > 0 ? 0 : 2;
}
