/* Chooses two iterations, of which one stores. */
#include "array/array.h"
#include "collision/marks.h"

bool hpf_witnesses_add(hpf_witnesses *to, const hpf_collision_test *test, hpf_witness witness) {
    if (!to->first.exists)
        to->first = witness;
    else if (!to->second.exists && witness.iteration != to->first.iteration)
        to->second = witness;
    if (!to->store.exists && test->hpf_references[witness.reference].hpf_kind == HPF_PROBED_STORE)
        to->store = witness;
    return to->second.exists && to->store.exists;
}

void hpf_witnesses_append(hpf_witnesses *to, const hpf_collision_test *test, const hpf_witnesses *later) {
    const hpf_witness all[] = {later->first, later->second, later->store};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++)
        if (all[k].exists)
            hpf_witnesses_add(to, test, all[k]);
}

void hpf_witnesses_report(const hpf_witnesses *own, const hpf_collision_test *test, uintptr_t address) {
    HPF_AUTO hpf_witnesses *each = hpf_all_gather_each(own, sizeof *own);
    hpf_witnesses all = {0};
    for (int p = 0; p < hpf_process_count(); p++)
        hpf_witnesses_append(&all, test, &each[p]);
    const bool stores_first = all.store.iteration == all.first.iteration;
    const hpf_witness one = stores_first ? all.store : all.first,
                      other = stores_first ? all.second : all.store;
    const hpf_site *at = &test->hpf_site->hpf_loop.hpf_at;
    const char *index = test->hpf_index_name, *action = test->hpf_references[one.reference].hpf_action;
    hpf_phrase element = {""};
    const char *place = hpf_phrase_add_element(&element, address) ? element.chars : "one place";
    char cause[1000];
    if (other.exists)
        snprintf(cause, sizeof cause, "two iterations meet at %s: %s = %td %s, and %s = %td %s", place, index,
                 one.iteration, action, index, other.iteration,
                 test->hpf_references[other.reference].hpf_action);
    else
        snprintf(cause, sizeof cause, "iteration %s = %td %s, on which its own subscripts may depend", index,
                 one.iteration, action);
    hpf_warn(at, "this loop runs as written, since %s\n%s:%d: note: %s", cause, at->hpf_file, at->hpf_line,
             test->hpf_remedy);
}

void hpf_refute(const hpf_site *at, const char *store, const char *other) {
    if (hpf_in_step())
        hpf_fail(at, "the loop is not independent in this run: %s writes what %s names in another iteration",
                 store, other);
}
