/* Readers tell owners once what they want. After that only values travel, by a schedule of indexed pieces. */
#include "array/share.h"
#include "inspect/inspection.h"

static bool ends_in_stretch(const hpf_ranges *list) {
    return list->count > 0 && !hpf_range_is_empty(list->items[list->count - 1]);
}

static void append(hpf_ranges *list, hpf_index begin, size_t size) {
    if (ends_in_stretch(list) && list->items[list->count - 1].end == begin)
        list->items[list->count - 1].end += (hpf_index)size;
    else if (size > 0)
        HPF_PUSH(list, (hpf_range){begin, begin + (hpf_index)size});
}

void hpf_request_list_add(hpf_request_list *list, size_t position, size_t size) {
    append(&list->stretches, (hpf_index)position, size);
    list->size += size;
}

void hpf_request_list_place(hpf_request_list *list, size_t position, size_t size, hpf_index place) {
    append(&list->stretches, (hpf_index)position, size);
    append(&list->places, place, size);
}

void hpf_request_list_divide(hpf_request_list *list) {
    if (ends_in_stretch(&list->stretches))
        HPF_PUSH(&list->stretches, (hpf_range){0, 0});
}

static void add_sends(hpf_schedule *schedule, const hpf_array *array, int reader, const hpf_range wanted[],
                      size_t count) {
    hpf_piece piece = {.window = HPF_SECTION_WINDOW};
    for (size_t k = 0; k < count; k++) {
        if (hpf_range_is_empty(wanted[k]))
            hpf_schedule_send(schedule, reader, &piece);
        for (size_t at = (size_t)wanted[k].begin, part; at < (size_t)wanted[k].end; at += part) {
            const hpf_reach reach = hpf_share_reach(array, at);
            part = hpf_least(reach.after, (size_t)wanted[k].end - at);
            append(&piece.stretches, reach.memory - array->section.origin, part);
        }
    }
    hpf_schedule_send(schedule, reader, &piece);
}

void hpf_requests_schedule(hpf_schedule *schedule, const hpf_array *array, hpf_request_list lists[]) {
    hpf_all_to_all all = {0};
    for (int p = 0; p < hpf_process_count(); p++) {
        hpf_piece piece = {.window = HPF_HALO_WINDOW, .stretches = lists[p].places};
        append(&piece.stretches, (hpf_index)lists[p].begin, lists[p].size);
        hpf_schedule_receive(schedule, p, &piece);
        hpf_all_to_all_add(&all, lists[p].stretches.items, lists[p].stretches.count * sizeof(hpf_range));
    }
    hpf_all_to_all_start(&all);
    for (int p = 0; p < hpf_process_count(); p++)
        add_sends(schedule, array, p, hpf_all_to_all_take(&all, p, NULL),
                  all.in.items[p] / sizeof(hpf_range));
    hpf_all_to_all_end(&all);
    for (int p = 0; p < hpf_process_count(); p++)
        HPF_FREE(&lists[p].stretches);
}
