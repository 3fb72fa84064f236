/* Private arrays that are too large for a thread's stack. */
#include "process/process.h"
#include <hpf/loop.h>

void *hpf_scratch_create(hpf_bytes size) { return hpf_new(1, size); }
