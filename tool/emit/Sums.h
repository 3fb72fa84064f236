// Prints the reproducible sums of a nest. Each statement computes its term from zero and hands it to the
// runtime's bins: through a buffer for a scalar, and through a tally for the elements of an array.
#ifndef HPF_EMIT_SUMS_H
#define HPF_EMIT_SUMS_H

#include "emit/Rewriter.h"

namespace hpf {

/// The functions are in the order in which their text appears; Partials calls them.
class Sums {
public:
    using PartsPrinter = llvm::function_ref<std::string(const clang::Expr *)>;

    explicit Sums(Rewriter &Outside) : Outside(Outside) {}
    /// `Type` names the type of an element.
    void add(const Reduction &R, const std::string &Type);
    bool hasScalars() const { return !Scalars.empty(); }

    void declareTallies(Code &Out) const;
    void declareFields(Code &Out) const;
    void declareInThread(Code &Out) const;
    void beginThread(Code &Out) const;
    /// What the body says in place of a reduction statement or its target. It `HasRoom` after `makeRoom`.
    std::optional<std::string> rewrite(const clang::Expr *E, bool HasRoom, PartsPrinter WithParts) const;
    void makeRoom(const std::string &Trips, Code &Out) const;
    void endThread(Code &Out) const;
    void merge(Code &Out) const;
    /// After the loop's end.
    void finish(Code &Out) const;

private:
    struct Sum {
        const Reduction *Of;
        std::string Name, Type, Code;
    };

    Rewriter &Outside;
    std::vector<Sum> Scalars, Arrays;
    std::set<const clang::Stmt *> Targets;
};

} // namespace hpf

#endif
