/* Chooses the type in which terms are combined, and reads them. */
#include "library/arguments.h"
#include "numeric/operators.h"

hpf_terms hpf_terms_for(const hpf_call *call, int result_type) {
    hpf_terms terms = {.op = call->request->hpf_op, .on_truth = hpf_call_has(call, HPF_ON_TRUTH)};
    const int own_type = terms.on_truth ? HPF_BOOL : call->source.type;
    const bool grows = !terms.on_truth && (terms.op == HPF_SUM || terms.op == HPF_PRODUCT);
    terms.type = hpf_type_common(own_type, grows ? result_type : own_type);
    terms.size = hpf_type_size(terms.type);
    const hpf_number identity = hpf_identity(terms.op, own_type);
    hpf_convert(terms.type, &terms.identity, own_type, &identity, 1);
    return terms;
}

const void *hpf_terms_read(const hpf_terms *terms, hpf_index position, hpf_index count, hpf_chunk *buffer) {
    hpf_chunk second;
    const void *values = buffer;
    if (terms->on_truth)
        hpf_convert(terms->type, buffer, HPF_BOOL,
                    hpf_field_read(&terms->source, position, count, HPF_BOOL, &second), count);
    else
        values = hpf_field_read(&terms->source, position, count, terms->type, buffer);
    if (terms->factor.name)
        hpf_multiply(terms->type, buffer, values,
                     hpf_field_read(&terms->factor, position, count, terms->type, &second), count);
    else if (terms->mask.name)
        hpf_select(terms->size, buffer, hpf_field_read(&terms->mask, position, count, HPF_BOOL, &second),
                   values, &terms->identity, 0, count);
    else
        return values;
    return buffer;
}

bool hpf_terms_are_reproducible(const hpf_call *call, const hpf_terms *terms) {
    return hpf_call_has(call, HPF_REPRODUCIBLE) && terms->op == HPF_SUM && hpf_type_is_floating(terms->type);
}
