// The table of diagnostic groups. docs/editors.md describes each.
#include "source/Groups.h"

namespace hpf {

llvm::ArrayRef<DiagnosticGroup> allGroups() {
    static const DiagnosticGroup Groups[] = {
        {"hpf-invalid-directive", DiagnosticGroup::Error,
         "A directive is misspelt or misplaced, or does not fit its array or loop"},
        {"hpf-invalid-loop", DiagnosticGroup::Error,
         "A parallel loop has a header, a jump, a call or a statement that it may not have"},
        {"hpf-false-independent", DiagnosticGroup::Error,
         "One iteration of a parallel loop stores what another one reads or stores"},
        {"hpf-missing-clause", DiagnosticGroup::Error,
         "Iterations share a variable that needs a 'new' or 'reduction' clause"},
        {"hpf-invalid-call", DiagnosticGroup::Error,
         "An argument does not suit a routine of the library, or an extrinsic function"},
        {"hpf-unsupported", DiagnosticGroup::Error, "The rewriter cannot translate a construct in this mode"},
        {"hpf-replicate", DiagnosticGroup::Warning, "Every process gets a whole array, or runs a whole loop"},
        {"hpf-undivided", DiagnosticGroup::Warning,
         "A marked loop cannot be divided safely, and runs as written"},
        {"hpf-shared", DiagnosticGroup::Warning, "Several iterations may store to one element"},
        {"hpf-unmapped", DiagnosticGroup::Warning,
         "A mapping does not reach the memory that it is meant for"},
        {"hpf-costly-communication", DiagnosticGroup::Suggestion,
         "A loop fetches elements one by one, or sends what it stores to every process"},
        {"hpf-forall-meaning", DiagnosticGroup::Suggestion,
         "A 'forall' computes something else when a plain compiler ignores the directive"},
        {"hpf-suggest-independent", DiagnosticGroup::Suggestion, "A loop could be marked 'independent'"},
        {"hpf-suggest-shape", DiagnosticGroup::Suggestion,
         "A flat array is indexed in several dimensions, but has no 'shape'"},
        {"hpf-suggest-distribute", DiagnosticGroup::Suggestion,
         "A parallel loop stores to an array that is not distributed"},
    };
    return Groups;
}

const DiagnosticGroup *findGroup(llvm::StringRef Name) {
    for (const DiagnosticGroup &Group : allGroups())
        if (Group.Name == Name)
            return &Group;
    return nullptr;
}

} // namespace hpf
