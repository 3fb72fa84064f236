// An invalid mapping stops the run with one message that names the array and the directive's line.
// The test starts a job of its own for each case, with the case's number as the argument.
// LAYOUTS: serial mpi:1
#define __HPF__ 1
#include "sections.h"
#include <hpf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void *cells(const hpf_mapping *how) { return hpf_malloc(how, 20 * sizeof(long)); }

static void short_table(void) {
    int sizes[] = {6, 6, 7};
    cells(VECTOR("cells", 20, TABLE(HPF_GEN_BLOCK, sizes)));
}

static void negative_entry(void) {
    signed char owners[20] = {[13] = -1};
    cells(VECTOR("cells", 20, TABLE(HPF_INDIRECT, owners)));
}

static void zero_length(void) { cells(VECTOR("cells", 20, CYCLES(0))); }
static void negative_extent(void) { cells(MATRIX("cells", 4, -5, BLOCKS, WHOLE)); }
static void small_allocation(void) { cells(VECTOR("cells", 21, BLOCKS)); }

static void leaving_target(void) {
    void *target = hpf_declare_template(VECTOR("t", 40, BLOCKS), NULL);
    cells(ALIGNED_VECTOR("cells", 20, target, 2, 2));
}

static void inner_free(void) {
    if (HPF_PROCESSES)
        hpf_free((long *)cells(VECTOR("cells", 20, BLOCKS)) + 1);
}

static void few_addresses(void) {
    size_t limit = memory_figure("VmSize: %zu") + (600 << 20);
    if (HPF_PROCESSES && setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) == 0)
        hpf_malloc(VECTOR("cells", HPF_DERIVED, BLOCKS), 800 << 20);
}

static void owner_outside(void) {
    long *a = cells(VECTOR("cells", 20, BLOCKS));
    hpf_owner(a, 20);
}

static void size_of_pointer(void) {
    const char *text = "text";
    hpf_size(text, 0);
}

static const struct {
    void (*run)(void);
    bool needs_processes; /* or else the program goes on */
    const char *message;
} cases[] = {
    {short_table, true, "'cells' (extent 20): the sizes in the gen_block table add up to less"},
    {negative_entry, true, "'cells' (extent 20): an entry of the indirect table is negative"},
    {zero_length, false, "'cells' (extent 20): the block length is not positive"},
    {negative_extent, false, "extent 1 of 'cells' is negative (-5)"},
    {small_allocation, false, "the shape of 'cells' needs 168 bytes, but its allocation has 160"},
    {leaving_target, false, "the alignment of 'cells' leaves dimension 0 of 't' (extent 40)"},

    {inner_free, true, "'free' got a pointer into 'cells'"},
    {few_addresses, true,
     "for 'cells': every process needs addresses for the whole array; raise 'ulimit -v'"},
    {owner_outside, false, "'hpf_owner' got index 20 for dimension 0 of 'cells'"},
    {size_of_pointer, false, "'hpf_size' got a pointer that does not point to a mapped array"},
};

/* The launcher refuses to run inside a job. */
static void leave_job(void) {
    static const char *const kept[] = {"OMPI_MCA_oob_tcp", "OMPI_MCA_odls", "OMPI_MCA_mpi_yield"};
    for (size_t i = 0; environ[i];) {
        bool drop = strncmp(environ[i], "OMPI_", 5) == 0 || strncmp(environ[i], "PMI", 3) == 0;
        for (size_t k = 0; k < sizeof kept / sizeof *kept; k++)
            drop &= strncmp(environ[i], kept[k], strlen(kept[k])) != 0;
        char *name = strndup(environ[i], strcspn(environ[i], "="));
        if (!drop || unsetenv(name) != 0)
            i++;
        free(name);
    }
}

static bool check_case(size_t number) {
    char command[200], output[8192];
    snprintf(command, sizeof command, "%s \"$PROGRAM\" %zu 2>&1",
             HPF_PROCESSES ? "\"${PROGRAM%/*}/../../bin/hpfrun\" --no-bind -n 2" : "", number);
    FILE *job = popen(command, "r");
    output[fread(output, 1, sizeof output - 1, job)] = '\0';
    int status = pclose(job);
    const char *error = strstr(output, "error: ");
    bool right = status == 0 && !error;
    if (HPF_PROCESSES || !cases[number].needs_processes)
        right = WIFEXITED(status) && WEXITSTATUS(status) == 1 && error && !strstr(error + 1, "error: ") &&
                strstr(error, cases[number].message) && strstr(output, "mapping_errors.c:");
    if (!right)
        fprintf(stderr, "case %zu ended with status %d:\n%s\n", number, status, output);
    return right;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        test_start();
        cases[strtoul(argv[1], NULL, 10)].run();
        return 0;
    }
    leave_job();
    setenv("PROGRAM", argv[0], 1);
    bool right = true;
    for (size_t number = 0; number < sizeof cases / sizeof *cases; number++)
        right &= check_case(number);
    return !right;
}
