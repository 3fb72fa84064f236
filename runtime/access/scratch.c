/* The copies of `new` memory behind a pointer. Its stretches, those of tables too, are merged into segments
 * where they touch, and a copy is the segments one after another. */
#include "access/access.h"
#include "comm/comm.h"
#include "process/process.h"
#include <hpf/access.h>
#include <hpf/scratch.h>
#include <sys/uio.h>
#include <unistd.h>

/* A byte of a copy is aligned as its original is, up to this. */
enum { ALIGNMENT = 64 };

typedef struct {
    hpf_index begin, end; /* addresses */
    size_t place;         /* in a copy */
    char *values;         /* if they cannot simply be read where they are */
} segment;

/* A pointer of the table, or the first one. Those of one level are in the same order on all processes. */
typedef struct {
    uintptr_t cell, value;
    int level;    /* of what it points to */
    size_t above; /* the link whose stretch holds the cell */
} link_to;

typedef struct {
    hpf_scratch head;
    int depth, count;
    const hpf_box *boxes;
    hpf_box all;
    HPF_VECTOR(link_to) links;
    HPF_VECTOR(segment) segments;
    char *last;
} scratch;

/* What a message says before the bytes that go to a row. */
typedef struct {
    size_t link;
    hpf_index begin, end;
} change;

static bool is_mapped(uintptr_t address) { return HPF_PROCESSES && HPF_IN_ARENA(address); }

/* Leaves alone what it cannot read. */
static void read_carefully(char *to, uintptr_t address, size_t size) {
    HPF_KEEP_ERRNO;
    for (size_t done = 0; done < size;) {
        const struct iovec local = {to + done, size - done}, remote = {(void *)(address + done), size - done};
        const ssize_t got = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
        if (got < 0 && errno != EFAULT) {
            memcpy(local.iov_base, remote.iov_base, size - done);
            return;
        }
        done += got > 0 ? (size_t)got : hpf_page_size() - (address + done) % hpf_page_size();
    }
}

static bool all_exists(const scratch *s) {
    bool has_begin = false, has_end = false;
    const int last = s->depth - 1;
    for (const hpf_box *box = s->boxes; box < s->boxes + s->count; box++) {
        const hpf_index *row = box->hpf_bytes_of[last], *hull = s->all.hpf_bytes_of[last];
        if (box->hpf_flags & HPF_EXISTS && row[0] < row[1] &&
            memcmp(box->hpf_bytes_of, s->all.hpf_bytes_of, (size_t)last * sizeof box->hpf_bytes_of[0]) == 0) {
            has_begin |= row[0] == hull[0];
            has_end |= row[1] == hull[1];
        }
    }
    return has_begin && has_end;
}

static void find_links(scratch *s, bool exists) {
    for (size_t k = 0; k < s->links.count; k++) {
        const link_to own = s->links.items[k];
        const hpf_index *bytes = s->all.hpf_bytes_of[own.level];
        const size_t size = (size_t)(bytes[1] - bytes[0]);
        const uintptr_t first = own.value + (uintptr_t)bytes[0];
        if (own.value && first < (uintptr_t)HPF_INDEX_MAX - size)
            HPF_PUSH(&s->segments, (segment){(hpf_index)first, (hpf_index)(first + size), 0, NULL});
        else
            s->links.items[k].value = 0;
        if (own.level == s->depth - 1)
            continue;
        HPF_AUTO uintptr_t *entries = hpf_new(1, size + 1);
        if (s->links.items[k].value && exists)
            memcpy(entries, (void *)first, size);
        else if (s->links.items[k].value)
            read_carefully((char *)entries, first, size);
        for (size_t n = 0; n < size / sizeof *entries; n++)
            HPF_PUSH(&s->links, (link_to){first + n * sizeof *entries, entries[n], own.level + 1, k});
    }
}

static void merge_segments(scratch *s, bool exists) {
    HPF_SORT(&s->segments);
    size_t count = 0;
    HPF_EACH(each, &s->segments) {
        segment *before = count > 0 ? &s->segments.items[count - 1] : NULL;
        if (before && each->begin < before->end + !is_mapped((uintptr_t)each->begin))
            before->end = each->end > before->end ? each->end : before->end;
        else
            s->segments.items[count++] = *each;
    }
    s->segments.count = count;
    HPF_EACH(each, &s->segments) {
        const size_t size = (size_t)(each->end - each->begin);
        each->place = s->head.hpf_size + ((size_t)each->begin - s->head.hpf_size) % ALIGNMENT;
        s->head.hpf_size = each->place + size + 1;
        if (is_mapped((uintptr_t)each->begin))
            hpf_range_read(each->values = hpf_new(1, size + 1), (void *)each->begin, size);
        else if (!exists)
            read_carefully(each->values = hpf_new(1, size + 1), (uintptr_t)each->begin, size);
    }
}

static const segment *segment_at(const scratch *s, uintptr_t address) {
    const segment *all = s->segments.items;
    return &all[HPF_FIRST_WITHOUT(k, s->segments.count, all[k].begin <= (hpf_index)address) - 1];
}

static const char *values_of(const segment *each) {
    return each->values ? each->values : (char *)each->begin;
}

/* Where in a copy the link's pointer points. */
static hpf_index place_of(const scratch *s, const link_to *link) {
    const segment *own = segment_at(s, link->value + (uintptr_t)s->all.hpf_bytes_of[link->level][0]);
    return (hpf_index)own->place + ((hpf_index)link->value - own->begin);
}

hpf_scratch *hpf_scratch_begin(const volatile void *pointer, int depth, int count, const hpf_box *boxes) {
    HPF_KEEP_ERRNO;
    scratch *s = hpf_new(1, sizeof *s);
    *s =
        (scratch){.depth = depth, .count = count, .boxes = boxes, .all = hpf_box_around(depth, count, boxes)};
    const bool exists = all_exists(s);
    HPF_PUSH(&s->links, (link_to){.value = (uintptr_t)pointer});
    find_links(s, exists);
    merge_segments(s, exists);
    s->head.hpf_origin = s->head.hpf_size ? place_of(s, s->links.items) : 0;
    return &s->head;
}

void *hpf_scratch_copy(const hpf_scratch *of) {
    HPF_KEEP_ERRNO;
    const scratch *s = (const scratch *)of;
    char *copy = hpf_aligned_memory(of->hpf_size + ALIGNMENT);
    HPF_EACH(each, &s->segments)
        memcpy(copy + each->place, values_of(each), (size_t)(each->end - each->begin));
    return copy;
}

void hpf_scratch_link(const hpf_scratch *of, void *copy) {
    const scratch *s = (const scratch *)of;
    HPF_EACH(link, &s->links) {
        if (link->level == 0 || !link->value)
            continue;
        const segment *table = segment_at(s, link->cell);
        const uintptr_t row = (uintptr_t)copy + (uintptr_t)place_of(s, link);
        memcpy((char *)copy + table->place + ((hpf_index)link->cell - table->begin), &row, sizeof row);
    }
}

void *hpf_scratch_last(hpf_scratch *of) {
    HPF_KEEP_ERRNO;
    scratch *s = (scratch *)of;
    return s->last = hpf_resize(s->last, of->hpf_size + 1, 1);
}

static bool holds_row(const scratch *s, const hpf_box *box, const link_to *link) {
    for (; link->level > 0; link = &s->links.items[link->above]) {
        const hpf_index at = (hpf_index)(link->cell - s->links.items[link->above].value);
        const hpf_index *bytes = box->hpf_bytes_of[link->level - 1];
        if (at < bytes[0] || at >= bytes[1])
            return false;
    }
    return true;
}

/* The hull of a row's parts of the boxes that have this flag. */
static change part_of(const scratch *s, const link_to *row, int flag) {
    change part = {(size_t)(row - s->links.items), HPF_INDEX_MAX, HPF_INDEX_MIN};
    for (const hpf_box *box = s->boxes; box < s->boxes + s->count; box++) {
        const hpf_index *bytes = box->hpf_bytes_of[row->level];
        if (box->hpf_flags & flag && bytes[0] < bytes[1] && holds_row(s, box, row)) {
            part.begin = bytes[0] < part.begin ? bytes[0] : part.begin;
            part.end = bytes[1] > part.end ? bytes[1] : part.end;
        }
    }
    return part;
}

/* Memory that was never set differs between processes. So a row gets all that was surely stored, and all
 * from its first changed byte to its last, in whole words as far as those exist. */
static void note_changes(const scratch *s, const link_to *row, hpf_buffer *message) {
    const hpf_index *room = s->all.hpf_bytes_of[row->level];
    const segment *own = segment_at(s, row->value + (uintptr_t)room[0]);
    const hpf_index shift = (hpf_index)row->value - own->begin;
    const char *now = s->last + own->place, *before = values_of(own);
    const change sure = part_of(s, row, HPF_EXISTS);
    /* Beyond the end of a row, each process has other memory. */
    const bool is_confined = s->depth > 1 && hpf_process_count() > 1;
    hpf_index begin = is_confined ? sure.begin : room[0], end = is_confined ? sure.end : room[1];
    while (begin < end && now[shift + begin] == before[shift + begin])
        begin++;
    while (begin < end && now[shift + end - 1] == before[shift + end - 1])
        end--;
    change part = part_of(s, row, HPF_STORED);
    if (begin < end) {
        while (begin % (hpf_index)sizeof(double) != 0 && begin > sure.begin)
            begin--;
        while (end % (hpf_index)sizeof(double) != 0 && end < sure.end)
            end++;
        part.begin = begin < part.begin ? begin : part.begin;
        part.end = end > part.end ? end : part.end;
    }
    if (part.begin >= part.end)
        return;
    hpf_buffer_append(message, &part, sizeof part);
    hpf_buffer_append(message, now + (shift + part.begin), (size_t)(part.end - part.begin));
}

void hpf_scratch_leave(hpf_scratch *of) {
    HPF_KEEP_ERRNO;
    const scratch *s = (scratch *)of;
    HPF_AUTO hpf_buffer message = {0};
    HPF_EACH(link, &s->links)
        if (s->last && link->level == s->depth - 1 && link->value)
            note_changes(s, link, &message);
    if (hpf_process_count() > 1 && hpf_in_step()) {
        const int64_t processes = hpf_process_count();
        int64_t offer = (int64_t)message.count * processes + hpf_process_rank();
        hpf_all_max(&offer, 1);
        message.count = (size_t)(offer / processes);
        if (message.count > 0)
            hpf_broadcast(HPF_RESERVE(&message, message.count), message.count, (int)(offer % processes));
    }
    for (size_t at = 0; at < message.count;) {
        change part;
        memcpy(&part, message.items + at, sizeof part);
        const size_t size = (size_t)(part.end - part.begin);
        hpf_range_write((char *)s->links.items[part.link].value + part.begin,
                        message.items + at + sizeof part, size);
        at += sizeof part + size;
    }
}

void hpf_scratch_end(hpf_scratch *const *of) {
    scratch *s = (scratch *)*of;
    HPF_EACH(each, &s->segments)
        free(each->values);
    HPF_FREE(&s->segments);
    HPF_FREE(&s->links);
    free(s->last);
    free(s);
}
