/* Process 0 copies what the function may change, compares afterwards, and broadcasts a list of changes. */
#include "library/extrinsic.h"
#include <hpf/access.h>
#include <link.h>
#include <malloc.h>
#include <sys/auxv.h>

enum { PAGE = 4096 };

/* What process 0 knows of one piece of one element from before the call. */
typedef struct {
    char *pointer;
    size_t size, copy; /* of the bytes or the block, and where the copy is among all */
    bool is_released;
} before;

typedef struct {
    enum { IN_PIECE, IN_BLOCK, NEW_BLOCK, NEW_POINTER, FAILURE } kind;
    bool releases; /* the old block */
    int object;    /* NEW_POINTER: the program or library that it points into, from 1; or 0 */
    size_t piece, element;
    uintptr_t offset; /* NEW_BLOCK: its alignment */
    size_t size;      /* of the bytes that follow */
} change;

static const hpf_footprint *footprint; /* of the function that is running */
static HPF_VECTOR(before) befores;
static hpf_buffer copies;

/* In a packed struct, a pointer may lie at any address. */
typedef char *packed_pointer __attribute__((aligned(1), may_alias));
#define POINTER_AT(place) (*(packed_pointer *)(place))

static size_t size_of_block(char *pointer) { return HPF_IN_ARENA(pointer) ? 0 : malloc_usable_size(pointer); }

static void remember(const hpf_changeable *what, char *place) {
    before old = {.size = what->piece->hpf_size, .copy = copies.count};
    if (what->piece->hpf_kind != HPF_PIECE_BYTES) {
        place = old.pointer = POINTER_AT(place);
        old.size = what->is_block ? size_of_block(old.pointer) : 0;
    }
    if (what->piece->hpf_kind == HPF_PIECE_BYTES || what->is_stored_through)
        hpf_buffer_append(&copies, place, old.size);
    HPF_PUSH(&befores, old);
}

void hpf_globals_remember(const hpf_work *work, const char *function_symbol) {
    if (work->processes == 1)
        return;
    footprint = hpf_footprint_of_function(function_symbol);
    if (footprint->lost)
        hpf_fail(&work->site,
                 "'%s' runs on one process, and what it stores in or through '%s' cannot reach the others; "
                 "pass the data as an argument, or keep it in a global array or in one block from 'malloc'",
                 work->routine, footprint->lost);
    for (size_t k = 0; k < footprint->count && work->process == 0; k++)
        for (size_t element = 0; element < footprint->items[k].piece->hpf_count; element++)
            remember(&footprint->items[k], hpf_piece_at(footprint->items[k].piece, element));
}

void hpf_globals_release(const void *block, bool frees) {
    if (!HPF_PROCESSES || !block || hpf_process_count() == 1)
        return;
    HPF_EACH(old, &befores)
        if (old->pointer == block)
            old->is_released = true;
    const hpf_footprint *all = hpf_all_blocks();
    for (size_t k = 0; k < all->count && frees; k++)
        for (size_t element = 0; element < all->items[k].piece->hpf_count; element++) {
            char *place = hpf_piece_at(all->items[k].piece, element);
            if (POINTER_AT(place) == block)
                POINTER_AT(place) = NULL;
        }
}

/* The same program or library lies at another address on each process. */
typedef struct {
    int number, wanted;
    uintptr_t address;
} object_search;

static int make_relative(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    object_search *search = context;
    search->number++;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && search->address - object->dlpi_addr - part->p_vaddr <= part->p_memsz) {
            search->address -= object->dlpi_addr;
            return true;
        }
    return false;
}

static int make_absolute(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    object_search *search = context;
    if (++search->number < search->wanted)
        return false;
    search->address += object->dlpi_addr;
    return true;
}

/* The arguments and the first environment lie in a row, before the name of the program's file. */
static bool is_program_argument(const char *pointer) {
    return (uintptr_t)pointer >= (uintptr_t)program_invocation_name &&
           (uintptr_t)pointer < getauxval(AT_EXECFN);
}

static void list_difference(hpf_buffer *list, change found, const char *now, const before *old) {
    const char *copy = copies.items + old->copy;
    if (old->size == 0 || memcmp(now, copy, old->size) == 0)
        return;
    size_t end = old->size;
    while (now[found.offset] == copy[found.offset])
        found.offset++;
    while (now[end - 1] == copy[end - 1])
        end--;
    found.size = end - found.offset;
    hpf_buffer_append(list, &found, sizeof found);
    hpf_buffer_append(list, now + found.offset, found.size);
}

static void list_change(hpf_buffer *list, change found, const before *old) {
    const hpf_changeable *what = &footprint->items[found.piece];
    char *place = hpf_piece_at(what->piece, found.element);
    if (what->piece->hpf_kind == HPF_PIECE_BYTES) {
        list_difference(list, found, place, old);
        return;
    }
    char *pointer = POINTER_AT(place);
    found.releases = what->is_block && old->is_released;
    if (pointer == old->pointer && !found.releases) {
        found.kind = IN_BLOCK;
        if (what->is_stored_through)
            list_difference(list, found, pointer, old);
        return;
    }
    object_search search = {.address = (uintptr_t)pointer};
    if (!pointer || HPF_IN_ARENA(pointer) || dl_iterate_phdr(make_relative, &search)) {
        found.kind = NEW_POINTER;
        found.object = search.number;
        found.offset = search.address;
    } else if (what->is_block) {
        found.kind = NEW_BLOCK;
        found.offset = (search.address | PAGE) & -(search.address | PAGE);
        found.size = size_of_block(pointer);
    } else if (is_program_argument(pointer)) {
        found.kind = NEW_BLOCK;
        found.offset = sizeof(void *);
        found.size = strlen(pointer) + 1;
    } else if (what->is_seen) {
        found.kind = FAILURE;
    } else {
        return;
    }
    hpf_buffer_append(list, &found, sizeof found);
    hpf_buffer_append(list, pointer, found.size);
}

static void apply(const hpf_work *work, const change *found, const char *bytes) {
    char *place = hpf_piece_at(footprint->items[found->piece].piece, found->element);
    if (found->releases)
        free(POINTER_AT(place));
    if (found->kind == IN_PIECE) {
        memcpy(place + found->offset, bytes, found->size);
    } else if (found->kind == IN_BLOCK) {
        /* malloc may round a size up differently on each process, but all have what was asked for. */
        const size_t size = size_of_block(POINTER_AT(place)),
                     room = size > found->offset ? size - found->offset : 0;
        memcpy(POINTER_AT(place) + found->offset, bytes, found->size < room ? found->size : room);
    } else if (found->kind == NEW_BLOCK) {
        void *block;
        if (posix_memalign(&block, found->offset, found->size) != 0)
            hpf_fail_alone(&work->site, "out of memory: '%s' has allocated %zu bytes", work->routine,
                           found->size);
        POINTER_AT(place) = memcpy(block, bytes, found->size);
    } else {
        object_search search = {.wanted = found->object, .address = found->offset};
        if (found->object > 0)
            dl_iterate_phdr(make_absolute, &search);
        POINTER_AT(place) = (char *)search.address;
    }
}

static hpf_buffer list_changes(void) {
    hpf_buffer list = {0};
    const before *old = befores.items;
    for (size_t k = 0; k < footprint->count; k++)
        for (size_t element = 0; element < footprint->items[k].piece->hpf_count; element++) {
            change found;
            memset(&found, 0, sizeof found);
            found.piece = k;
            found.element = element;
            list_change(&list, found, old++);
        }
    HPF_FREE(&befores);
    HPF_FREE(&copies);
    return list;
}

void hpf_globals_share(const hpf_work *work) {
    if (work->processes == 1 || footprint->count == 0)
        return;
    HPF_AUTO hpf_buffer list = work->process == 0 ? list_changes() : (hpf_buffer){0};
    size_t size = list.count;
    hpf_broadcast(&size, sizeof size, 0);
    if (size == 0)
        return;
    hpf_broadcast(work->process == 0 ? list.items : HPF_EXTEND(&list, size), size, 0);
    change found;
    for (size_t at = 0; at < size; at += sizeof found + found.size) {
        memcpy(&found, list.items + at, sizeof found);
        const char *variable = footprint->items[found.piece].piece->hpf_variable;
        if (found.kind == FAILURE)
            hpf_fail(
                &work->site,
                "'%s' runs on one process, and has set '%.*s' to an address that the others do not have; "
                "set it before the call, or use it only in extrinsic functions",
                work->routine, (int)strcspn(variable, "@:"), variable);
        if (work->process != 0)
            apply(work, &found, list.items + at + sizeof found);
    }
}
