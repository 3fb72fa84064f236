// The kinds of our diagnostics. A name serves as warning option, clang-tidy check and SARIF rule.
#ifndef HPF_SOURCE_GROUPS_H
#define HPF_SOURCE_GROUPS_H

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace hpf {

struct DiagnosticGroup {
    llvm::StringRef Name;
    /// A suggestion is a warning that the rewriter gives only when it is asked for by name.
    enum { Error, Warning, Suggestion } Kind;
    llvm::StringRef Summary;
};

/// The warning option that stands for every suggestion.
constexpr llvm::StringRef AllSuggestions = "hpf-suggestions";

llvm::ArrayRef<DiagnosticGroup> allGroups();
/// Null if there is none of this name.
const DiagnosticGroup *findGroup(llvm::StringRef Name);

} // namespace hpf

#endif
