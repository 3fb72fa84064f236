// Prints an hpf_mapping.
#ifndef HPF_EMIT_MAPPINGTEXT_H
#define HPF_EMIT_MAPPINGTEXT_H

#include "emit/Rewriter.h"

namespace hpf {

struct MappingRequest {
    const Mapping *Of = nullptr; ///< Null for `redistribute` and `realign`, which need no shape.
    Clause Layout;               ///< Empty if the array is pending.
    bool KnowsShape = true;
    std::string Subject; ///< An expression with the type of the array or pointer.
    std::string Self;    ///< What precedes a sibling member: `p->`.
};

std::string mappingText(Output &Out, const MappingRequest &Request);
std::string arrangementText(Output &Out, const Mapping &Processors);

/// The address of the array or template that a directive names.
std::string addressText(const Output &Out, const Directive &D, const Name &Id, const std::string &Self = "");

} // namespace hpf

#endif
