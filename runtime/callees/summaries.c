/* Keeps summaries by name, by type and by address.
 *
 * Constructors register them, so like the program's own calls into a library, questions must not overlap with
 * its loading. */
#include "callees/summaries.h"
#include "base/hash.h"
#include <limits.h>

typedef struct entry {
    struct entry *next; /* with the same hash */
    const char *name;   /* empty once its library is unloaded */
    const hpf_known *known;
} entry;

static hpf_hash by_name, by_address;
static unsigned generation;

static void enter(const char *name, const hpf_known *known) {
    if (!*name)
        return;
    const uint64_t hash = hpf_digest(name, strlen(name));
    const entry added = {hpf_hash_find(&by_name, hash), name, known};
    hpf_hash_set(&by_name, hash, hpf_duplicate(&added, sizeof added));
}

void hpf_summaries_register(const hpf_summary *summaries, int count, const hpf_reach_span *spans) {
    for (int k = 0; k < count; spans += summaries[k++].hpf_span_count) {
        hpf_known *known = hpf_new(1, sizeof *known);
        hpf_summary *own = &known->summary;
        *own = summaries[k];
        const char **texts[] = {&own->hpf_name, &own->hpf_type, &own->hpf_uses, &own->hpf_calls};
        for (size_t t = 0; t < sizeof texts / sizeof *texts; t++)
            *texts[t] = hpf_duplicate(*texts[t], strlen(*texts[t]));
        known->origin = summaries;
        known->spans = hpf_duplicate(spans, (size_t)own->hpf_span_count * sizeof *spans);
        enter(own->hpf_name, known);
        enter(own->hpf_type, known);
        if (own->hpf_address && (*own->hpf_name || !hpf_summary_at(own->hpf_address)))
            hpf_hash_set(&by_address, (uintptr_t)own->hpf_address, known);
    }
    generation++;
}

void hpf_summaries_unload(hpf_module library) {
    for (size_t k = 0; k < by_name.capacity; k++)
        for (entry *each = by_name.entries[k].value; each; each = each->next)
            if (hpf_module_holds(library, each->known->origin))
                each->name = "";
    hpf_hash_remove(&by_address, library.begin, library.end);
    generation++;
}

unsigned hpf_summaries_generation(void) { return generation; }

const hpf_known *hpf_summary_at(hpf_function address) {
    return hpf_hash_find(&by_address, (uintptr_t)address);
}

int hpf_function_is_known(hpf_function callee) {
    const hpf_known *known = hpf_summary_at(callee);
    return known && *known->summary.hpf_name;
}

void hpf_summaries_add(hpf_known_list *list, const hpf_known *known) {
    for (size_t k = 0; k < list->count; k++)
        if (list->items[k] == known)
            return;
    HPF_PUSH(list, known);
}

bool hpf_summaries_add_named(hpf_known_list *list, const char *name, size_t length) {
    bool is_found = false;
    for (const entry *each = hpf_hash_find(&by_name, hpf_digest(name, length)); each; each = each->next)
        if (strncmp(each->name, name, length) == 0 && !each->name[length]) {
            hpf_summaries_add(list, each->known);
            is_found = true;
        }
    return is_found;
}

const char *hpf_summaries_add_callees(hpf_known_list *list) {
    const char *unknown = NULL;
    for (size_t k = 0; k < list->count; k++)
        for (const char *name = list->items[k]->summary.hpf_calls; *name; name = strchr(name, ' ') + 1) {
            const bool is_trusted = *name == '?';
            name += is_trusted;
            if (!hpf_summaries_add_named(list, name, strcspn(name, " ")) && !is_trusted)
                unknown = name;
        }
    return unknown;
}

int hpf_function_divides(hpf_function callee) {
    static __thread struct {
        hpf_function callee;
        unsigned generation;
        bool divides;
    } answers[16];
    const hpf_known *known = hpf_summary_at(callee);
    if (!known || !*known->summary.hpf_calls)
        return known && known->summary.hpf_does & HPF_DOES_DIVIDE;
    __auto_type answer = &answers[(uintptr_t)callee / 16 % (sizeof answers / sizeof *answers)];
    if (answer->callee == callee && answer->generation == generation)
        return answer->divides;
    HPF_AUTO hpf_known_list all = {0};
    hpf_summaries_add(&all, known);
    hpf_summaries_add_callees(&all);
    *answer = (__typeof__(*answer)){callee, generation, false};
    for (size_t k = 0; k < all.count; k++)
        answer->divides |= (all.items[k]->summary.hpf_does & HPF_DOES_DIVIDE) != 0;
    return answer->divides;
}

bool hpf_summary_accepts(const hpf_known *known, int parameter) {
    return known && (size_t)parameter < CHAR_BIT * sizeof known->summary.hpf_accepts &&
           (known->summary.hpf_accepts >> parameter & 1);
}

bool hpf_summary_accepts_in_loop(const hpf_known *known, int parameter) {
    if (!hpf_summary_accepts(known, parameter))
        return false;
    for (int k = 0; k < known->summary.hpf_span_count; k++)
        if (known->spans[k].hpf_parameter == parameter && known->spans[k].hpf_flags & HPF_SPAN_PREFERS_SHARE)
            return false;
    return true;
}

bool hpf_summary_reaches(const hpf_known *known, int parameter, hpf_index *low, hpf_index *high) {
    if (!known || known->summary.hpf_does & HPF_DOES_REACH_ANYWHERE)
        return false;
    *low = 0;
    *high = 1;
    for (const hpf_reach_span *span = known->spans; span < known->spans + known->summary.hpf_span_count;
         span++) {
        if (span->hpf_parameter != parameter)
            continue;
        if (span->hpf_flags & HPF_SPAN_UNBOUNDED || span->hpf_counter >= 0)
            return false;
        *low = span->hpf_low < *low ? span->hpf_low : *low;
        *high = span->hpf_high > *high ? span->hpf_high : *high;
    }
    return true;
}
