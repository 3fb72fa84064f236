/* Prints the number of processors and its arguments, and exits with the number of arguments. */
#include <hpf.h>
#include <stdio.h>

int main(int argc, char **argv) {
    printf("%d processors", (int)hpf_number_of_processors());
    for (int k = 1; k < argc; k++)
        printf(" <%s>", argv[k]);
    printf("\n");
    return argc - 1;
}
