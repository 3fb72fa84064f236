/* Bringing each process's part of a report to process 0, one at a time. */
#include "diagnostics/tally.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>

static void pass_to_zero(int process, void *data, size_t size) {
    const bool is_zero = hpf_process_rank() == 0;
    hpf_send_receive(HPF_CHANNEL_MERGE, is_zero ? -1 : 0, data, size, is_zero ? process : -1, data, size);
}

void hpf_collect(void (*write)(FILE *out), void (*take)(const char *bytes, size_t size, void *context),
                 void *context) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        hpf_fail_alone(NULL, "no memory for the profile");
    write(out);
    fclose(out);
    if (hpf_process_rank() == 0) {
        take(bytes, size, context);
        for (int process = 1; process < hpf_process_count(); process++) {
            pass_to_zero(process, &size, sizeof size);
            bytes = hpf_resize(bytes, size, 1);
            pass_to_zero(process, bytes, size);
            take(bytes, size, context);
        }
    } else {
        pass_to_zero(0, &size, sizeof size);
        pass_to_zero(0, bytes, size);
    }
    free(bytes);
}
