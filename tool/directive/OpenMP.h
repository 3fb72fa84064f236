// What the program's own OpenMP pragmas say about its variables.
//
// A loop directive replaces the pragma beside it, and so takes over its clauses. Clang is not asked to parse
// them, since it would change the loop's syntax tree.
#ifndef HPF_DIRECTIVE_OPENMP_H
#define HPF_DIRECTIVE_OPENMP_H

#include "directive/Directive.h"

namespace hpf {

class OpenMPPragmas {
public:
    using LookUp = std::function<const clang::NamedDecl *(llvm::StringRef)>;

    /// Listens to the preprocessor.
    OpenMPPragmas(const TokenLog &Log, LookUp Find);

    /// Once the directives are placed: adds clauses to them, and makes `threadprivate` variables
    /// thread-local.
    void apply(Directives &All) const;

private:
    friend class PragmaListener;

    struct Item {
        std::string Clause;
        ReductionOp Op; ///< An extreme, whose statements may not tell; or else inferred.
        Name Id;
    };

    void read(llvm::ArrayRef<clang::Token> Tokens, clang::SourceLocation Loc);

    const TokenLog &Log;
    LookUp Find;
    std::multimap<unsigned, Item> Items; ///< By the number of the token that follows the pragma.
};

} // namespace hpf

#endif
