/* Whether the functions that a loop calls let it run in parallel.
 *
 * What they do is looked up once for each call. How far they reach depends on the arguments, and is compared
 * each time that the loop starts. */
#include "callees/summaries.h"

/* A call site keeps a list of these, to which any thread may add. */
typedef struct verdict {
    struct verdict *next;
    hpf_function pointer;
    unsigned generation;
    hpf_known_list callees; /* the functions that the call itself may enter; none for a trusted one */
    hpf_obstacle effect;    /* without a cause if there is none */
    hpf_obstacle reach;     /* for when the arguments do not suit */
} verdict;

/* A string that lasts for the run. */
#define TEXT(...) hpf_buffer_print(&(hpf_buffer){0}, __VA_ARGS__)

/* Of a name in a list, as the user knows it. */
static int visible_length(const char *name) { return (int)strcspn(name, "@ "); }

static const char *first_in_both(const char *one, const char *other) {
    for (; *one; one = strchr(one, ' ') + 1)
        for (const char *name = other; *name; name = strchr(name, ' ') + 1)
            if (strncmp(one, name, strcspn(one, " ") + 1) == 0)
                return one;
    return NULL;
}

static hpf_obstacle effect_of(const hpf_call_site *call, const hpf_summary *summary) {
    static const struct {
        int does;
        const char *cause, *remedy;
    } effects[] = {
        {HPF_DOES_OUTPUT, "does input or output, or needs all processors", "make that call outside the loop"},
        {HPF_DOES_KEEP_STATE, "changes a variable that all iterations share",
         "pass each iteration its own state, or return the value and reduce it in the loop; for random "
         "numbers, call 'hpf_random_uniform(seed, i, n)' of <hpf.h>"},
        {HPF_DOES_STORE, "stores to memory that it is not given",
         "return the value, and store it by a subscript in the loop itself"},
        {HPF_DOES_RETURN_STATIC | HPF_DOES_NOT_ALLOCATE, "may give all iterations the same memory",
         "declare the array in the loop's body"},
        {HPF_DOES_COPY_IN, "passes a mapped array on to a function that may touch any of it",
         "call that function from the loop itself"},
        {HPF_DOES_READ_MAPPED | HPF_DOES_WRITE_MAPPED, "uses a mapped array that it is not given",
         "pass it the elements, or define it in the loop's file"},
    };
    const bool is_named = *summary->hpf_name;
    const char *name = is_named ? summary->hpf_name : call->hpf_spelling;
    const int length = is_named ? visible_length(name) : (int)strlen(name);
    for (size_t k = 0; k < sizeof effects / sizeof *effects; k++)
        if (summary->hpf_does & ~call->hpf_allows & effects[k].does)
            return (hpf_obstacle){TEXT("'%.*s' %s", length, name, effects[k].cause), effects[k].remedy};
    const char *used = first_in_both(summary->hpf_uses, call->hpf_stored);
    if (!used)
        return (hpf_obstacle){0};
    const char *how = *used == '<' ? "the array that was given to " : "";
    used += *used == '.' || *used == '<';
    return (hpf_obstacle){TEXT("'%.*s' reads %s'%.*s', which the loop stores to", length, name, how,
                               visible_length(used), used),
                          "pass it the value as an argument, or store the results in another array"};
}

static hpf_obstacle unknown_callee(const char *name, int length) {
    if (*name == '(')
        return (hpf_obstacle){"it is not known what a call through a pointer leads to",
                              "compile the function's file with hpfcc"};
    return (hpf_obstacle){
        TEXT("it is not known what '%.*s' does", length, name),
        "compile its file with hpfcc, or put '#pragma hpf pure' before its declaration if it "
        "has no side effects"};
}

static void judge(const hpf_call_site *call, verdict *result) {
    const bool is_trusted = *call->hpf_callee == '?';
    const char *name = call->hpf_callee + is_trusted;
    const hpf_known *pointed = hpf_summary_at(result->pointer);
    if (*name)
        hpf_summaries_add_named(&result->callees, name, strlen(name));
    else if (pointed)
        hpf_summaries_add(&result->callees, pointed);
    result->reach = (hpf_obstacle){
        TEXT("'%s' may reach beyond the element or row that it is given", call->hpf_spelling),
        "define it in the loop's file, or pass it a copy of the elements in an array of the loop's body"};
    if (result->callees.count == 0 && !is_trusted && (*name || result->pointer)) {
        result->effect = unknown_callee(*name ? name : "(", (int)strlen(name));
        return;
    }
    HPF_AUTO hpf_known_list all = {0};
    for (size_t k = 0; k < result->callees.count; k++)
        hpf_summaries_add(&all, result->callees.items[k]);
    const char *unknown = hpf_summaries_add_callees(&all);
    for (size_t k = 0; k < all.count && !result->effect.hpf_cause; k++)
        result->effect = effect_of(call, &all.items[k]->summary);
    if (unknown && !result->effect.hpf_cause)
        result->effect = unknown_callee(unknown, visible_length(unknown));
}

static const verdict *verdict_for(hpf_call_site *call, hpf_function pointer) {
    const unsigned generation = hpf_summaries_generation();
    void *first = __atomic_load_n(&call->hpf_memory, __ATOMIC_ACQUIRE);
    for (const verdict *known = first; known && known->generation == generation; known = known->next)
        if (known->pointer == pointer)
            return known;
    HPF_KEEP_ERRNO;
    verdict *made = hpf_new(1, sizeof *made);
    *made = (verdict){.pointer = pointer, .generation = generation};
    judge(call, made);
    do
        made->next = first;
    while (!__atomic_compare_exchange_n(&call->hpf_memory, &first, made, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE));
    return made;
}

/* One argument of one call, and a function that may get it. */
typedef struct {
    const hpf_known *callee;
    const hpf_passed_argument *all; /* of the call */
    int count, number;
} passing;

/* The flags of all its spans. */
static int uses_of(passing p) {
    const bool is_writable = p.all[p.number].hpf_flags & HPF_PASSES_WRITABLE;
    if (p.callee->summary.hpf_does & HPF_DOES_REACH_ANYWHERE)
        return HPF_SPAN_UNBOUNDED | HPF_SPAN_LOADS_POINTERS | (is_writable ? HPF_SPAN_WRITES : 0);
    int flags = 0;
    for (int k = 0; k < p.callee->summary.hpf_span_count; k++)
        flags |= p.callee->spans[k].hpf_parameter == p.number ? p.callee->spans[k].hpf_flags : 0;
    return flags;
}

static bool stays_in_slot(passing p) {
    if (uses_of(p) & HPF_SPAN_UNBOUNDED)
        return false;
    for (int k = 0; k < p.callee->summary.hpf_span_count; k++) {
        const hpf_reach_span *span = &p.callee->spans[k];
        if (span->hpf_parameter != p.number)
            continue;
        double least = 0, most = 0;
        if (span->hpf_counter >= 0) {
            if (span->hpf_counter >= p.count || !(p.all[span->hpf_counter].hpf_flags & HPF_PASSES_VALUE))
                return false;
            least = (double)p.all[span->hpf_counter].hpf_least;
            most = (double)p.all[span->hpf_counter].hpf_most;
        }
        if (span->hpf_low + span->hpf_low_scale * (span->hpf_low_scale > 0 ? least : most) < 0 ||
            span->hpf_high + span->hpf_high_scale * (span->hpf_high_scale > 0 ? most : least) >
                (double)p.all[p.number].hpf_slot)
            return false;
    }
    return true;
}

static uint64_t bit_of(const hpf_passed_argument *argument) {
    return argument->hpf_array ? (uint64_t)1 << argument->hpf_array % 64 : 0;
}

/* `written` has the bits of the arrays that any of the loop's callees stores to. */
static bool suits(passing p, uint64_t written) {
    const hpf_passed_argument *argument = &p.all[p.number];
    const int flags = argument->hpf_flags, uses = uses_of(p);
    if (uses & HPF_SPAN_WRITES && (!(flags & HPF_PASSES_WRITABLE) || flags & HPF_PASSES_FIXED))
        return false;
    if ((flags & HPF_PASSES_STORED || written & bit_of(argument)) &&
        (!stays_in_slot(p) || flags & HPF_PASSES_SHARED ||
         (flags & HPF_PASSES_FIXED && uses & HPF_SPAN_LOADS_POINTERS)))
        return false;
    if (hpf_summary_accepts_in_loop(p.callee, p.number))
        return true;
    if (flags & HPF_PASSES_MAPPED_ROWS)
        return !(uses & HPF_SPAN_LOADS_POINTERS);
    hpf_index low, high;
    return !(flags & HPF_PASSES_MAPPED) || hpf_summary_reaches(p.callee, p.number, &low, &high) ||
           stays_in_slot(p);
}

/* A function that is only said to be pure may read anywhere, so it gets a whole array that nothing changes.
 */
static bool suits_trusted(hpf_passed_argument *argument, uint64_t written) {
    argument->hpf_slot = 0;
    return !(argument->hpf_flags & (HPF_PASSES_STORED | HPF_PASSES_MAPPED_ROWS)) &&
           !(written & bit_of(argument)) &&
           (argument->hpf_array || !(argument->hpf_flags & HPF_PASSES_MAPPED));
}

const hpf_obstacle *hpf_callees_hinder(hpf_call_site *calls, int count, const hpf_function *pointers,
                                       hpf_passed_argument *arguments) {
    uint64_t written = 0;
    hpf_passed_argument *own = arguments;
    for (int c = 0; c < count; own += calls[c++].hpf_argument_count) {
        const verdict *known = verdict_for(&calls[c], pointers[c]);
        if (known->effect.hpf_cause)
            return &known->effect;
        for (size_t k = 0; k < known->callees.count; k++)
            for (passing p = {known->callees.items[k], own, calls[c].hpf_argument_count, 0};
                 p.number < p.count; p.number++)
                written |= uses_of(p) & HPF_SPAN_WRITES ? bit_of(&own[p.number]) : 0;
    }
    own = arguments;
    for (int c = 0; c < count; own += calls[c++].hpf_argument_count) {
        const verdict *known = verdict_for(&calls[c], pointers[c]);
        for (int number = 0; number < calls[c].hpf_argument_count; number++) {
            if (known->callees.count == 0 && !calls[c].hpf_is_in_table &&
                !suits_trusted(&own[number], written))
                return &known->reach;
            for (size_t k = 0; k < known->callees.count; k++)
                if (!suits((passing){known->callees.items[k], own, calls[c].hpf_argument_count, number},
                           written))
                    return &known->reach;
        }
    }
    return NULL;
}
