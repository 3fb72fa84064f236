/* Transformations that only move elements: each is a view of its argument and a move. */
#include "library/arguments.h"

void hpf_library_transpose(const hpf_request *request) {
    HPF_OPEN_CALL(request, true);
    hpf_require_rank(&call, &call.source, 2);
    hpf_field turned = hpf_field_rotated(work, &call.source, 0);
    hpf_require_shape(&call, &call.result, &turned);
    if (call.result.origin == call.source.origin) { /* the one copy that this needs also turns it */
        const hpf_field copy = hpf_field_create(work, &turned, turned.type);
        hpf_field_copy(work, &copy, &turned);
        turned = copy;
    }
    hpf_field_assign(work, &call.result, &turned);
}

void hpf_library_shift(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    const int dim = hpf_require_dim(&call, &call.source);
    hpf_require_shape(&call, &call.result, &call.source);
    const hpf_field source = hpf_field_as(work, &call.source, call.result.type);
    const hpf_index extent = source.dims[dim].extent;
    if (hpf_call_has(&call, HPF_END_OFF)) {
        /* The boundary, as an array of the same shape on either side of the source. */
        hpf_number value = {0};
        if (request->hpf_scalar)
            hpf_convert(source.type, &value, request->hpf_scalar_type, request->hpf_scalar, 1);
        hpf_field boundary = {.type = source.type, .element = source.element, .origin = value.bytes};
        for (int d = 0; d < source.rank; d++)
            boundary = hpf_field_with(work, &boundary, d, source.dims[d].extent);
        const hpf_index shift = hpf_max(-extent, hpf_min(request->hpf_shift, extent));
        hpf_field_move(work, &call.result, &source, dim, shift);
        hpf_field_move(work, &call.result, &boundary, dim, shift < 0 ? shift + extent : shift - extent);
    } else if (extent > 0) {
        const hpf_index shift = (request->hpf_shift % extent + extent) % extent;
        hpf_field_move(work, &call.result, &source, dim, shift);
        hpf_field_move(work, &call.result, &source, dim, shift - extent);
    }
}

/* Each process fetches one copy of the elements that its part of the result repeats. */
void hpf_library_spread(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    hpf_require_rank(&call, &call.result, call.source.rank + 1);
    const int dim = hpf_require_dim(&call, &call.result);
    const hpf_field model = hpf_field_without(work, &call.result, dim);
    hpf_require_shape(&call, &call.source, &model);
    const hpf_field slice = hpf_field_create(work, &model, call.result.type);
    hpf_field_assign(work, &slice, &call.source);
    hpf_field repeated = hpf_field_with(work, &slice, dim, call.result.dims[dim].extent);
    repeated.dims[dim].follows = call.result.dims[dim].follows;
    hpf_field_complete(work, &repeated);
    hpf_field_copy(work, &call.result, &repeated);
}

void hpf_library_reshape(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    if (hpf_field_size(&call.result) != hpf_field_size(&call.source))
        hpf_fail(&work->site, "'%s' needs arrays of one size, but '%s' has %td elements and '%s' has %td",
                 work->routine, call.result.name, hpf_field_size(&call.result), call.source.name,
                 hpf_field_size(&call.source));
    const hpf_field from =
        hpf_field_in_line(work, &call.source, call.result.cuts ? call.result.cuts : call.source.cuts, 1);
    const hpf_field source = hpf_field_fetch(work, &call.source, &from);
    const hpf_field model = hpf_field_in_line(work, &call.result, from.cuts, 1);
    const hpf_field reshaped = hpf_field_over(&model, source.type, source.origin);
    hpf_field_assign(work, &call.result, &reshaped);
}
