/* Standard error on the processes other than 0. In a parallel loop or an extrinsic function a message is this
 * process's own. Elsewhere process 0 prints the same, so it is withheld; the last line is kept, in case that
 * proves wrong. */
#include "comm/comm.h"
#include "io/io.h"
#include <pthread.h>
#include <unistd.h>

static char line[1024];
static size_t length;
static bool is_complete;

static void withhold(const char *text, size_t size) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    for (size_t k = 0; k < size; k++) {
        if (is_complete && text[k] != '\n')
            length = 0;
        is_complete = text[k] == '\n';
        if (!is_complete && length < sizeof line)
            line[length++] = text[k];
    }
    pthread_mutex_unlock(&lock);
}

void hpf_errors_write(const char *text, size_t size) {
    if (hpf_thread_state() == HPF_IN_LOOP || hpf_is_apart())
        hpf_descriptor_write_all(STDERR_FILENO, text, size);
    else
        withhold(text, size);
}

void hpf_files_show_withheld(void) {
    char text[sizeof line + 128];
    const int size =
        snprintf(text, sizeof text, "process %d stopped while others went on%s%.*s\n", hpf_process_rank(),
                 length > 0 ? "; its last message was: " : "", (int)length, line);
    hpf_descriptor_write_all(STDERR_FILENO, text, (size_t)size);
}
