// A read past the end of a mapped array names the array.
// MODES: mpi hybrid
// TRAP: out of bounds.*byte 84 of the nearest one, 'counts'
int main(int argc, char **argv) {
    static int counts[20];
#pragma hpf distribute counts[block]
    (void)argv;
    return counts[20 + argc];
}
