/* Names iterations and elements, and prints false claims. */
#include "array/array.h"
#include "check/trace.h"

/* "i = 3" or "(i = 3, j = 0)", from the indices of some levels. */
static hpf_phrase name_iteration(const char *names, const hpf_index indices[], hpf_range levels) {
    hpf_phrase phrase = {""};
    const bool is_list = levels.end - levels.begin > 1;
    for (int level = 0; level < levels.end; level++) {
        const int length = (int)strcspn(names, " ");
        if (level >= levels.begin)
            hpf_say(&phrase, "%s%.*s = %td",
                    level > levels.begin ? ", "
                    : is_list            ? "("
                                         : "",
                    length, names, indices[level]);
        names += length + (names[length] != 0);
    }
    if (is_list)
        hpf_say(&phrase, ")");
    return phrase;
}

static hpf_phrase name_iteration_of(hpf_touch touch, const char *names, hpf_range levels) {
    hpf_index indices[UINT8_MAX];
    for (int level = 0; level < levels.end; level++)
        indices[level] = hpf_walk_index(touch.walk, touch.k, level);
    return name_iteration(names, indices, levels);
}

hpf_phrase hpf_phrase_of_running_iteration(void) {
    hpf_phrase phrase = {""};
    for (const hpf_trace *trace = hpf_trace_current(); trace; trace = trace->outer) {
        const char *names = trace->claim->hpf_indices;
        int named = 0;
        for (const char *space = names; named < trace->depth && (space = strchr(space, ' ')); space++)
            named++;
        hpf_say(&phrase, ", in iteration %s",
                name_iteration(names, trace->indices, (hpf_range){0, named}).chars);
    }
    return phrase;
}

static bool name_plain_element(hpf_phrase *phrase, hpf_touch touch, uintptr_t address) {
    const hpf_reference *by = touch.walk->reference;
    if (touch.process != hpf_process_rank() || !by->hpf_array || by->hpf_element == 0)
        return false;
    const hpf_index number =
        hpf_floor_div((hpf_index)(address - touch.walk->origin), (hpf_index)by->hpf_element);
    if (by->hpf_rank == 1)
        hpf_say(phrase, "'%s[%td]'", by->hpf_array, number);
    else
        hpf_say(phrase, "element %td of '%s' (in row-major order)", number, by->hpf_array);
    return true;
}

static hpf_phrase name_element(const hpf_overlap *overlap) {
    hpf_phrase phrase = {""};
    if (!hpf_phrase_add_element(&phrase, overlap->address) &&
        !name_plain_element(&phrase, overlap->sides[0], overlap->address) &&
        !name_plain_element(&phrase, overlap->sides[1], overlap->address))
        hpf_say(&phrase, "the same place");
    return phrase;
}

static const char *verb_of(const hpf_walk *walk) { return walk->kind == HPF_WALK_WRITE ? "writes" : "reads"; }

/* Returns the name of the iteration. */
static hpf_phrase add_side(hpf_verdict *verdict, const char *names, hpf_touch touch, hpf_range levels) {
    const hpf_walk *walk = touch.walk;
    const hpf_phrase iteration = name_iteration_of(touch, names, levels);
    const int side = verdict->side_count++;
    verdict->sides[side].process = touch.process;
    verdict->sides[side].reference = walk->reference;
    hpf_say(&verdict->sides[side].action, "iteration %s %s it", iteration.chars, verb_of(walk));
    return iteration;
}

void hpf_verdict_of_overlap(hpf_verdict *verdict, const hpf_claim *claim, const hpf_overlap *overlap) {
    const hpf_touch *sides = overlap->sides;
    const hpf_reference *own = sides[sides[0].process != hpf_process_rank()].walk->reference;
    const bool is_forall = claim->hpf_flags & HPF_CLAIM_FORALL;
    const char *names = is_forall ? own->hpf_indices : claim->hpf_indices;
    *verdict = (hpf_verdict){.line = is_forall ? own->hpf_at.hpf_line : claim->hpf_lines[overlap->level]};
    const hpf_range levels =
        is_forall ? (hpf_range){0, own->hpf_depth} : (hpf_range){overlap->level, overlap->level + 1};
    const hpf_phrase first = add_side(verdict, names, sides[0], levels),
                     second = add_side(verdict, names, sides[1], levels), element = name_element(overlap);
    if (is_forall) {
        hpf_say(&verdict->message,
                "this statement of a 'forall' stores to %s more than once: for %s and for %s", element.chars,
                first.chars, second.chars);
        verdict->side_count = 0;
    } else {
        hpf_say(&verdict->message, "the loop is not independent: iteration %s %s %s, which iteration %s %s",
                first.chars, verb_of(sides[0].walk), element.chars, second.chars, verb_of(sides[1].walk));
    }
    if (levels.begin > 0)
        hpf_say(&verdict->message, ", in iteration %s",
                name_iteration_of(sides[0], names, (hpf_range){0, levels.begin}).chars);
    hpf_say(&verdict->message, "%s", hpf_phrase_of_running_iteration().chars);
}

void hpf_verdict_of_stray(hpf_verdict *verdict, const hpf_claim *claim, const hpf_walk *stray,
                          int processor) {
    *verdict = (hpf_verdict){.line = claim->hpf_resident_line};
    const hpf_phrase iteration = add_side(
        verdict, claim->hpf_indices, (hpf_touch){stray, 0, hpf_process_rank()}, (hpf_range){0, stray->depth});
    hpf_phrase element = {""};
    hpf_phrase_add_element(&element, stray->address);
    hpf_say(&verdict->message, "the loop is not resident: iteration %s runs on %s %d, and %s %s of another",
            iteration.chars, HPF_PROCESSES ? "process" : "thread", processor, verb_of(stray), element.chars);
}

void hpf_verdict_announce(const hpf_verdict *verdict, const hpf_claim *claim, bool is_shared) {
    hpf_phrase notes[2] = {{""}, {""}};
    for (int side = 0; side < verdict->side_count; side++) {
        const hpf_reference *by = verdict->sides[side].reference;
        if (verdict->sides[side].process == hpf_process_rank())
            hpf_say(&notes[side], "\n%s:%d: note: %s as '%s'", by->hpf_at.hpf_file, by->hpf_at.hpf_line,
                    verdict->sides[side].action.chars, by->hpf_text);
        if (is_shared)
            hpf_broadcast(&notes[side], sizeof notes[side], verdict->sides[side].process);
    }
    hpf_fail(&(hpf_site){claim->hpf_at.hpf_file, verdict->line}, "%s%s%s", verdict->message.chars,
             notes[0].chars, notes[1].chars);
}
