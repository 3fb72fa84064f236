/* Sharing the outcome of a call that process 0 has made. */
#include "io/once.h"
#include "comm/comm.h"
#include "io/io.h"
#include "signals/handlers.h"

bool hpf_once_begin(const char *what) {
    if (hpf_is_apart())
        return true;
    hpf_require_in_step(what);
    return hpf_process_rank() == 0;
}

bool hpf_once_begin_change(const char *what) {
    const bool acts = hpf_once_begin(what);
    if (!hpf_is_apart() && !hpf_job.has_ended)
        hpf_barrier();
    return acts;
}

/* The C library still positions its streams after the processes have parted; only process 0 matters then. */
void hpf_once_share(void *data, size_t size) {
    if (size > 0 && hpf_process_count() > 1 && !hpf_job.has_ended && !hpf_is_apart())
        hpf_broadcast(data, size, 0);
}

void hpf_once_end(void *result, size_t result_size, void *out, size_t out_size) {
    char message[256];
    /* A signal that the call has caused is handled before it returns, as in a plain program. */
    const bool is_point = hpf_handlers_may_run();
    bool has_signal = is_point && hpf_handlers_waiting();
    const struct {
        void *data;
        size_t size;
    } parts[] = {{&errno, sizeof errno},
                 {is_point ? &has_signal : NULL, sizeof has_signal},
                 {result, result_size},
                 {out, out_size}};
    enum { PARTS = sizeof parts / sizeof *parts };
    char *packed[PARTS] = {NULL};
    size_t used = 0;
    for (int k = 0; k < PARTS; k++)
        if (parts[k].data && parts[k].size <= sizeof message - used) {
            packed[k] = memcpy(message + used, parts[k].data, parts[k].size);
            used += parts[k].size;
        }
    hpf_once_share(message, used);
    for (int k = 0; k < PARTS; k++)
        if (packed[k])
            memcpy(parts[k].data, packed[k], parts[k].size);
        else if (parts[k].data)
            hpf_once_share(parts[k].data, parts[k].size);
    if (is_point)
        hpf_signals_pass_call(has_signal);
}

char *hpf_once_end_string(char *result, char *buffer) {
    size_t size = result ? strlen(result) + 1 : 0;
    hpf_once_end(&size, sizeof size, NULL, 0);
    if (size == 0)
        return NULL;
    if (!result)
        result = buffer ? buffer : hpf_new(size, 1);
    hpf_once_share(result, size);
    return result;
}

void hpf_environment_share(hpf_environment environment) {
    hpf_once_share(&environment.count, sizeof environment.count);
    hpf_once_share(HPF_RESERVE(&environment, environment.count), environment.count);
    hpf_environment_install(environment);
}
