/* Follows calls through the deeds of all files. */
#include "library/deeds.h"
#include "process/process.h"
#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `free` looks at every pointer that is taken for a block. */
enum { MOST_BLOCKS_IN_ARRAY = 64 };

typedef struct file {
    struct file *next;
    const hpf_deeds *functions;
    const hpf_global_piece *const *first, *const *end; /* the same for all files of one library */
    bool calls_serial;
} file;

typedef struct answer {
    struct answer *next;
    char *function;
    hpf_footprint footprint;
} answer;

static file *files;
static answer *answers;
static hpf_footprint blocks;
static atomic_bool knows_blocks;

static void forget_answers(void) {
    while (answers) {
        answer *old = answers;
        answers = old->next;
        free(old->function);
        free(old->footprint.pieces);
        free(old->footprint.lost);
        free(old);
    }
    knows_blocks = false;
}

void hpf_globals_register(const hpf_deeds *functions, const hpf_global_piece *const *first,
                          const hpf_global_piece *const *end, int calls_serial) {
    const file added = {files, functions, first, end, calls_serial};
    files = memcpy(hpf_new(1, sizeof added), &added, sizeof added);
    forget_answers();
}

void hpf_globals_unregister(const hpf_deeds *functions) {
    file **link = &files;
    while (*link && (*link)->functions != functions)
        link = &(*link)->next;
    file *old = *link;
    if (old)
        *link = old->next;
    free(old);
    forget_answers();
}

/* A set of deeds, each as its sign and name: a tree of <search.h>. */
typedef void *deed_set;

static int compare(const void *a, const void *b) { return strcmp(a, b); }

/* Returns whether it is new. */
static bool add(deed_set *set, const char *deed, size_t length) {
    char *copy = memcpy(hpf_new(length + 1, 1), deed, length);
    char **entry = (char **)tsearch(copy, set, compare);
    if (!entry)
        hpf_fail_alone(NULL, "out of memory");
    if (*entry == copy)
        return true;
    free(copy);
    return false;
}

static bool has(deed_set set, char sign, const char *name, const char *member) {
    char deed[strlen(name) + strlen(member) + 3];
    snprintf(deed, sizeof deed, *member ? "%c%s.%s" : "%c%s", sign, name, member);
    return tfind(deed, &set, compare);
}

static bool applies(deed_set set, char sign, const hpf_global_piece *piece) {
    return has(set, sign, piece->hpf_variable, "") || has(set, sign, piece->hpf_variable, piece->hpf_member);
}

#define FOR_EACH_FUNCTION(each)                                                                              \
    for (const file *in = files; in; in = in->next)                                                          \
        for (const hpf_deeds *each = in->functions; each->hpf_function_name; each++)

#define FOR_EACH_DEED(deed, function)                                                                        \
    for (const char *deed = (function)->hpf_list; *deed; deed = strchr(deed, ' ') + 1)

/* Adds the function's deeds, and those of the functions that it names with one of these signs. A function
 * that no file defines adds "?". */
static void follow(deed_set *set, const char *name, size_t length, const char *signs) {
    bool is_defined = length == 0;
    FOR_EACH_FUNCTION(each) {
        if (strncmp(each->hpf_function_name, name, length) != 0 || each->hpf_function_name[length])
            continue;
        is_defined = true;
        FOR_EACH_DEED(deed, each) {
            const size_t size = strcspn(deed, " ");
            if (add(set, deed, size) && strchr(signs, *deed))
                follow(set, deed + 1, size - 1, signs);
        }
    }
    if (!is_defined)
        add(set, "?", 1);
}

/* Follows the functions that anything names with this sign. */
static void follow_all(deed_set *set, char sign, const char *signs) {
    FOR_EACH_FUNCTION(each)
    FOR_EACH_DEED(deed, each)
    if (*deed == sign && add(set, deed, strcspn(deed, " ")) && *signs)
        follow(set, deed + 1, strcspn(deed, " ") - 1, signs);
}

/* If `main` is in a file of another compiler, it may call any function. */
static deed_set deeds_in_step(void) {
    deed_set set = NULL;
    bool has_main = false;
    FOR_EACH_FUNCTION(each)
    has_main |= strcmp(each->hpf_function_name, "main") == 0;
    FOR_EACH_FUNCTION(each) {
        const char *name = each->hpf_function_name;
        if (has_main ? !*name || strcmp(name, "main") == 0 : !strchr(name, '@'))
            follow(&set, name, strlen(name), "(&");
    }
    return set;
}

static bool is_block(const hpf_global_piece *piece, deed_set everywhere) {
    return piece->hpf_kind == HPF_PIECE_BLOCK && piece->hpf_count <= MOST_BLOCKS_IN_ARRAY &&
           !applies(everywhere, '!', piece);
}

/* Several files may describe one variable, and the one that defines it knows best. */
static void add_piece(hpf_footprint *to, hpf_changeable added) {
    for (hpf_changeable *old = to->pieces; old < to->pieces + to->count; old++)
        if (hpf_piece_at(old->piece, 0) == hpf_piece_at(added.piece, 0)) {
            if (added.is_block)
                *old = added;
            return;
        }
    to->pieces = hpf_resize(to->pieces, to->count + 1, sizeof added);
    to->pieces[to->count++] = added;
}

static bool opens_library(const file *in) { return !in->next || in->next->first != in->first; }

#define FOR_EACH_PIECE(each)                                                                                 \
    for (const file *in = files; in; in = in->next)                                                          \
        for (const hpf_global_piece *const *each = in->first; each != in->end && opens_library(in); each++)

static void lose(hpf_footprint *result, const char *variable) {
    if (!result->lost)
        result->lost = strndup(variable, strcspn(variable, "@.: "));
}

/* A variable without pieces is thread-local, or hides its pointers in a union. */
static void find_undescribed(hpf_footprint *result, deed_set direct, deed_set in_step, deed_set described) {
    FOR_EACH_FUNCTION(each)
    FOR_EACH_DEED(deed, each) {
        if (*deed != '<')
            continue;
        const size_t length = strcspn(deed + 1, " ");
        char name[length + 1];
        snprintf(name, sizeof name, "%s", deed + 1);
        if (has(direct, '=', name, "") && has(in_step, '<', name, "") && !has(described, '<', name, ""))
            lose(result, name);
    }
}

/* What only a callback might do is looked for after the call, but is no reason to stop the run. */
static hpf_footprint find_footprint(const char *function) {
    deed_set direct = NULL, possible = NULL, everywhere = NULL, described = NULL, in_step = deeds_in_step();
    follow(&direct, function, strlen(function), "(^&");
    follow(&possible, function, strlen(function), "(^&");
    const bool calls_outside = has(possible, '?', "", "");
    if (calls_outside || has(possible, '*', "", ""))
        follow_all(&possible, '&', "(^&");
    follow_all(&everywhere, '!', "");

    hpf_footprint result = {0};
    FOR_EACH_PIECE(each) {
        const hpf_global_piece *piece = *each;
        const char *name = piece->hpf_variable;
        char deed[strlen(name) + 2];
        add(&described, deed, (size_t)snprintf(deed, sizeof deed, "<%s", name));
        const bool is_open = calls_outside && !strchr(name, '@');
        const bool leads_to_data = piece->hpf_kind == HPF_PIECE_BLOCK || piece->hpf_kind == HPF_PIECE_POINTER;
        const hpf_changeable found = {piece, is_block(piece, everywhere),
                                      leads_to_data && (is_open || applies(possible, '>', piece)),
                                      has(in_step, '<', name, "")};
        if (is_open || found.is_stored_through || has(possible, '=', name, ""))
            add_piece(&result, found);
    }
    for (hpf_changeable *each = result.pieces; each < result.pieces + result.count; each++)
        if (each->is_stored_through && !each->is_block && each->is_seen && applies(direct, '>', each->piece))
            lose(&result, each->piece->hpf_variable);
    find_undescribed(&result, direct, in_step, described);
    const deed_set sets[] = {direct, possible, everywhere, described, in_step};
    for (size_t k = 0; k < sizeof sets / sizeof *sets; k++)
        tdestroy(sets[k], free);
    return result;
}

const hpf_footprint *hpf_footprint_of_function(const char *symbol) {
    for (const answer *known = answers; known; known = known->next)
        if (strcmp(known->function, symbol) == 0)
            return &known->footprint;
    const answer added = {answers, strcpy(hpf_new(strlen(symbol) + 1, 1), symbol), find_footprint(symbol)};
    answers = memcpy(hpf_new(1, sizeof added), &added, sizeof added);
    return &answers->footprint;
}

static void find_blocks(void) {
    bool calls_serial = false;
    for (const file *in = files; in; in = in->next)
        calls_serial |= in->calls_serial;
    blocks.count = 0;
    if (!calls_serial)
        return;
    deed_set everywhere = NULL;
    follow_all(&everywhere, '!', "");
    FOR_EACH_PIECE(each)
    if (is_block(*each, everywhere))
        add_piece(&blocks, (hpf_changeable){.piece = *each, .is_block = true});
    tdestroy(everywhere, free);
}

const hpf_footprint *hpf_all_blocks(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!knows_blocks) {
        const int saved = errno;
        pthread_mutex_lock(&lock);
        if (!knows_blocks)
            find_blocks();
        knows_blocks = true;
        pthread_mutex_unlock(&lock);
        errno = saved;
    }
    return &blocks;
}
