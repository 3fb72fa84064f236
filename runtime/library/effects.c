/* Follows calls through the effects of all files. */
#include "base/hash.h"
#include "library/extrinsic.h"
#include <pthread.h>
#include <stdatomic.h>

/* `free` looks at every pointer that is taken for a block. */
enum { MOST_BLOCKS_IN_ARRAY = 64 };

typedef struct {
    const hpf_deeds *functions;
    const hpf_global_piece *const *first, *const *end; /* the same for all files of one library */
    bool calls_serial;
} file;

typedef struct {
    char *function;
    hpf_footprint footprint;
} answer;

static HPF_VECTOR(file) files; /* the latest first */
static HPF_VECTOR(answer *) answers;
static hpf_footprint blocks;
static atomic_bool knows_blocks;

static void forget_answers(void) {
    while (answers.count > 0) {
        answer *old = answers.items[--answers.count];
        free(old->function);
        HPF_FREE(&old->footprint);
        free(old->footprint.lost);
        free(old);
    }
    knows_blocks = false;
}

void hpf_globals_register(const hpf_deeds *functions, const hpf_global_piece *const *first,
                          const hpf_global_piece *const *end, int calls_serial) {
    *HPF_SPLICE(&files, 0, 0, 1) = (file){functions, first, end, calls_serial};
    forget_answers();
}

void hpf_globals_unregister(const hpf_deeds *functions) {
    size_t k = 0;
    while (k < files.count && files.items[k].functions != functions)
        k++;
    if (k < files.count)
        HPF_SPLICE(&files, k, 1, 0);
    forget_answers();
}

/* A set of effects, each as its sign and name, by their digests. */
typedef hpf_hash effect_set;

static bool contains(const effect_set *set, const char *effect, size_t length) {
    const uint64_t digest = hpf_digest(effect, length);
    HPF_EACH_MATCH(match, set, digest)
        if (strncmp(match->value, effect, length) == 0 && !((const char *)match->value)[length])
            return true;
    return false;
}

/* Returns whether it is new. */
static bool add(effect_set *set, const char *effect, size_t length) {
    const bool is_new = !contains(set, effect, length);
    if (is_new)
        hpf_hash_add(set, hpf_digest(effect, length), hpf_duplicate(effect, length));
    return is_new;
}

static void destroy(effect_set *set) {
    for (size_t slot = 0; slot < set->capacity; slot++)
        free(set->entries[slot].value);
    hpf_hash_clear(set);
}
#define LOCAL_SET __attribute__((cleanup(destroy))) effect_set

static bool has(effect_set set, char sign, const char *name, const char *member) {
    char effect[strlen(name) + strlen(member) + 3];
    snprintf(effect, sizeof effect, *member ? "%c%s.%s" : "%c%s", sign, name, member);
    return contains(&set, effect, strlen(effect));
}

static bool applies(effect_set set, char sign, const hpf_global_piece *piece) {
    return has(set, sign, piece->hpf_variable, "") || has(set, sign, piece->hpf_variable, piece->hpf_member);
}

#define FOR_EACH_FUNCTION(each)                                                                              \
    HPF_EACH(in, &files)                                                                                     \
        for (const hpf_deeds *each = in->functions; each->hpf_function_name; each++)

#define FOR_EACH_EFFECT(effect, function)                                                                    \
    for (const char *effect = (function)->hpf_list; *effect; effect = strchr(effect, ' ') + 1)

/* Adds the function's effects, and those of the functions that it names with one of these signs. A function
 * that no file defines adds "?". */
static void follow(effect_set *set, const char *name, size_t length, const char *signs) {
    bool is_defined = length == 0;
    FOR_EACH_FUNCTION(each) {
        if (strncmp(each->hpf_function_name, name, length) != 0 || each->hpf_function_name[length])
            continue;
        is_defined = true;
        FOR_EACH_EFFECT(effect, each) {
            const size_t size = strcspn(effect, " ");
            if (add(set, effect, size) && strchr(signs, *effect))
                follow(set, effect + 1, size - 1, signs);
        }
    }
    if (!is_defined)
        add(set, "?", 1);
}

/* Follows the functions that anything names with this sign. */
static void follow_all(effect_set *set, char sign, const char *signs) {
    FOR_EACH_FUNCTION(each)
    FOR_EACH_EFFECT(effect, each)
    if (*effect == sign && add(set, effect, strcspn(effect, " ")) && *signs)
        follow(set, effect + 1, strcspn(effect, " ") - 1, signs);
}

/* If `main` is in a file of another compiler, it may call any function. */
static effect_set effects_in_step(void) {
    effect_set set = {0};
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

static bool is_block(const hpf_global_piece *piece, effect_set everywhere) {
    return piece->hpf_kind == HPF_PIECE_BLOCK && piece->hpf_count <= MOST_BLOCKS_IN_ARRAY &&
           !applies(everywhere, '!', piece);
}

/* Several files may describe one variable, and the one that defines it knows best. */
static void add_piece(hpf_footprint *to, hpf_changeable added) {
    HPF_EACH(old, to)
        if (hpf_piece_at(old->piece, 0) == hpf_piece_at(added.piece, 0)) {
            if (added.is_block)
                *old = added;
            return;
        }
    HPF_PUSH(to, added);
}

static bool opens_library(const file *in) {
    return in + 1 == files.items + files.count || in[1].first != in->first;
}

#define FOR_EACH_PIECE(each)                                                                                 \
    HPF_EACH(in, &files)                                                                                     \
        for (const hpf_global_piece *const *each = in->first; each != in->end && opens_library(in); each++)

static void lose(hpf_footprint *result, const char *variable) {
    if (!result->lost)
        result->lost = strndup(variable, strcspn(variable, "@.: "));
}

/* A variable without pieces is thread-local, or hides its pointers in a union. */
static void find_undescribed(hpf_footprint *result, effect_set direct, effect_set in_step,
                             effect_set described) {
    FOR_EACH_FUNCTION(each)
    FOR_EACH_EFFECT(effect, each) {
        if (*effect != '<')
            continue;
        const size_t length = strcspn(effect + 1, " ");
        char name[length + 1];
        snprintf(name, sizeof name, "%s", effect + 1);
        if (has(direct, '=', name, "") && has(in_step, '<', name, "") && !has(described, '<', name, ""))
            lose(result, name);
    }
}

/* What only a callback might do is looked for after the call, but is no reason to stop the run. */
static hpf_footprint find_footprint(const char *function) {
    LOCAL_SET direct = {0}, possible = {0}, everywhere = {0}, described = {0}, in_step = effects_in_step();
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
        char effect[strlen(name) + 2];
        add(&described, effect, (size_t)snprintf(effect, sizeof effect, "<%s", name));
        const bool is_open = calls_outside && !strchr(name, '@');
        const bool leads_to_data = piece->hpf_kind == HPF_PIECE_BLOCK || piece->hpf_kind == HPF_PIECE_POINTER;
        const hpf_changeable found = {piece, is_block(piece, everywhere),
                                      leads_to_data && (is_open || applies(possible, '>', piece)),
                                      has(in_step, '<', name, "")};
        if (is_open || found.is_stored_through || has(possible, '=', name, ""))
            add_piece(&result, found);
    }
    HPF_EACH(each, &result)
        if (each->is_stored_through && !each->is_block && each->is_seen && applies(direct, '>', each->piece))
            lose(&result, each->piece->hpf_variable);
    find_undescribed(&result, direct, in_step, described);
    return result;
}

const hpf_footprint *hpf_footprint_of_function(const char *symbol) {
    HPF_EACH(known, &answers)
        if (strcmp((*known)->function, symbol) == 0)
            return &(*known)->footprint;
    const answer added = {hpf_duplicate(symbol, strlen(symbol)), find_footprint(symbol)};
    return &(*HPF_PUSH(&answers, hpf_duplicate(&added, sizeof added)))->footprint;
}

static void find_blocks(void) {
    bool calls_serial = false;
    HPF_EACH(in, &files)
        calls_serial |= in->calls_serial;
    blocks.count = 0;
    if (!calls_serial)
        return;
    LOCAL_SET everywhere = {0};
    follow_all(&everywhere, '!', "");
    FOR_EACH_PIECE(each)
    if (is_block(*each, everywhere))
        add_piece(&blocks, (hpf_changeable){.piece = *each, .is_block = true});
}

const hpf_footprint *hpf_all_blocks(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!knows_blocks) {
        HPF_KEEP_ERRNO;
        pthread_mutex_lock(&lock);
        if (!knows_blocks)
            find_blocks();
        knows_blocks = true;
        pthread_mutex_unlock(&lock);
    }
    return &blocks;
}
