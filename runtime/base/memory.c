/* Memory whose lack is an error. */
#include "base/vector.h"
#include <hpf/loop.h>
#include <stdarg.h>

/* Processors fetch cache lines in pairs. */
enum { LINE_PAIR = 128 };

static void *require_memory(void *memory, size_t count, size_t size) {
    if (!memory)
        hpf_fail_alone(NULL, "out of memory: cannot allocate %zu times %zu bytes", count, size);
    return memory;
}

void *hpf_new(size_t count, size_t size) {
    HPF_KEEP_ERRNO;
    return require_memory(count && size ? calloc(count, size) : malloc(1), count, size);
}

void *hpf_resize(void *old, size_t count, size_t size) {
    HPF_KEEP_ERRNO;
    return require_memory(count && size ? reallocarray(old, count, size) : realloc(old, 1), count, size);
}

void *hpf_duplicate(const void *bytes, size_t size) { return memcpy(hpf_new(size + 1, 1), bytes, size); }

void *hpf_aligned_memory(size_t size) {
    HPF_KEEP_ERRNO;
    return require_memory(aligned_alloc(LINE_PAIR, (size / LINE_PAIR + 1) * LINE_PAIR), 1, size);
}

void *hpf_new_aligned(size_t count, size_t size) {
    return memset(hpf_aligned_memory(count * size), 0, count * size);
}

void *hpf_vector_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    *capacity = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    return hpf_resize(items, *capacity, size);
}

static int compare_keys(const void *one, const void *other) {
    const int64_t a = *(const int64_t *)one, b = *(const int64_t *)other;
    return (a > b) - (a < b);
}

void hpf_vector_sort(void *items, size_t count, size_t size) {
    for (size_t k = 1; k < count; k++)
        if (compare_keys((char *)items + (k - 1) * size, (char *)items + k * size) > 0) {
            HPF_KEEP_ERRNO;
            qsort(items, count, size, compare_keys);
            return;
        }
}

char *hpf_buffer_print(hpf_buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    HPF_AUTO char *text = NULL;
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        hpf_fail_alone(NULL, "out of memory");
    hpf_buffer_append(buffer, text, (size_t)length + 1);
    buffer->count--;
    return buffer->items;
}

/* What is copied doubles, until it would no longer stay in the cache. */
void hpf_fill(void *to, size_t size, const void *item, size_t item_size) {
    enum { CACHED = 8192 };
    if (size > 0)
        memcpy(to, item, item_size);
    for (size_t done = item_size, part = item_size; done < size; done += part) {
        part = part < CACHED ? done : part;
        memcpy((char *)to + done, to, hpf_least(part, size - done));
    }
}

/* A thread's copy of a large `new` variable. Pages of zeros are left out, so that a copy takes no more memory
 * than the loop and the original use. */
void *hpf_scratch_create(hpf_bytes size, const volatile void *original) {
    enum { PAGE = 4096 };
    static const char zeros[PAGE];
    char *copy = hpf_new(1, size);
    for (size_t at = 0; original && at < size; at += PAGE) {
        const char *page = (const char *)original + at;
        const size_t length = hpf_least(size - at, PAGE);
        if (memcmp(page, zeros, length) != 0)
            memcpy(copy + at, page, length);
    }
    return copy;
}
