// The words of directives, with what an editor shows about each.
#ifndef HPF_LSP_VOCABULARY_H
#define HPF_LSP_VOCABULARY_H

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace hpf {

struct Keyword {
    enum KindType { Directive, Clause, Format, Operator, Extrinsic, DeferredNest } Kind;
    llvm::StringRef Text, Example, Meaning;
};

llvm::ArrayRef<Keyword> allKeywords();

/// If the offset lies in a `#pragma hpf` or `_Pragma("hpf`: the text between that and the offset.
std::optional<llvm::StringRef> directiveBefore(llvm::StringRef Text, size_t Offset);

} // namespace hpf

#endif
