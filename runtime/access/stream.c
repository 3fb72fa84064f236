/* The values that one nest of a forall keeps for later ones: a queue for each thread and stream. */
#include "base/vector.h"
#include "process/process.h"
#include <hpf/forall.h>

typedef struct {
    hpf_buffer values;
    size_t taken;
} stream;

struct hpf_streams {
    size_t count, stride;
    stream streams[];
};

/* Unused streams between those of two threads keep them off each other's cache lines. */
enum { GAP = 64 / sizeof(stream) };

hpf_streams *hpf_streams_create(int count) {
    const size_t stride = (size_t)count + GAP, total = stride * (size_t)hpf_thread_count();
    hpf_streams *kept = hpf_new(1, sizeof *kept + total * sizeof(stream));
    kept->count = total;
    kept->stride = stride;
    return kept;
}

void hpf_streams_rewind(hpf_streams *kept) {
    for (size_t i = 0; i < kept->count; i++)
        kept->streams[i].taken = 0;
}

void hpf_streams_destroy(hpf_streams *kept) {
    for (size_t i = 0; i < kept->count; i++)
        HPF_FREE(&kept->streams[i].values);
    free(kept);
}

static stream *own_stream(hpf_streams *kept, int number) {
    return &kept->streams[(size_t)hpf_thread_number() * kept->stride + (size_t)number];
}

void hpf_stream_put(hpf_streams *kept, int number, const void *value, size_t size) {
    memcpy(HPF_EXTEND(&own_stream(kept, number)->values, size), value, size);
}

void hpf_stream_get(hpf_streams *kept, int number, void *value, size_t size) {
    stream *own = own_stream(kept, number);
    if (size > own->values.count - own->taken)
        hpf_fail_alone(NULL, "internal error: the statements of a forall were divided differently");
    memcpy(value, own->values.items + own->taken, size);
    own->taken += size;
}
