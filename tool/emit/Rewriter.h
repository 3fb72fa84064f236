// Prints statements and expressions as sequential code needs them. Subclasses change that for loop bodies and
// for the expressions of directives.
#ifndef HPF_EMIT_REWRITER_H
#define HPF_EMIT_REWRITER_H

#include "emit/Code.h"
#include "passes/Chains.h"
#include "passes/Regions.h"
#include "program/Wrappers.h"
#include "source/Printer.h"

namespace hpf {

class Checks;

/// What all rewriters of one file share.
struct Output {
    Output(const Program &P, const Printer &Print, const Chains &Tiled, const Regions &Safe)
        : P(P), Print(Print), Tiled(Tiled), Safe(Safe), Wrapping(P.U, P.Maps) {}

    const Program &P;
    const Printer &Print;
    const Chains &Tiled;
    const Regions &Safe;
    const Wrappers Wrapping;
    std::map<const clang::Stmt *, Printer::LoopPragmas> MovedPragmas; ///< From before regions.
    llvm::DenseMap<const clang::Stmt *, const Construct *> Constructs;
    std::map<const clang::Stmt *, const Team *> Teams;
    /// The text of every directive, by its first token.
    std::map<unsigned, Replacement> Directives;
    /// The renamed library functions that each top-level declaration needs declared.
    std::vector<const clang::FunctionDecl *> Renamed;
    /// The functions of which it calls a copy for plain memory.
    std::vector<const clang::FunctionDecl *> Copied;
    Checks *Checking = nullptr; ///< With -fhpf-check.
    /// Declarations to go before it, and definitions to go after it.
    std::string Ahead, Behind;
    unsigned LinkCount = 0, LabelCount = 0;
    /// In a function that has none of the program's variables: expressions that have the types of these.
    std::map<const clang::Expr *, std::string> StandIns;
};

class Rewriter {
public:
    explicit Rewriter(Output &Out) : Out(Out), P(Out.P), U(Out.P.U), Processes(U.Opts.Model.Processes) {}
    virtual ~Rewriter() = default;

    /// A statement comes with its semicolon only if `asStatement` asks.
    std::string text(const clang::Stmt *S);
    std::string asStatement(const clang::Stmt *S);
    /// The value of an expression that may still be an lvalue.
    std::string value(const clang::Expr *E);
    /// Without any change, for operands that are not evaluated.
    std::string verbatim(const clang::Expr *E) const {
        auto StandIn = Out.StandIns.find(E);
        return StandIn != Out.StandIns.end() ? StandIn->second
                                             : Out.Print.print(U.Log.range(E->getSourceRange()));
    }
    /// `Target = Value`, whatever memory the target is in.
    std::string assignment(const clang::Expr *Target, const std::string &Value);
    /// Adds the replacements that `S` needs.
    void collect(const clang::Stmt *S, Replacements &Edits);

    Output &Out;
    const Program &P;
    const Unit &U;
    const bool Processes;
    bool IsInLoop = false;
    bool IsAsWritten = false; ///< No loop is parallel, waits, or has a second form.

protected:
    /// The new text of the whole node, if it has one.
    virtual std::optional<std::string> rewrite(const clang::Stmt *S);
    virtual bool needsAccessor(const clang::Expr *Lvalue) const;
    /// The first argument of HPF_SET and its kin; none for an ordinary store.
    virtual std::optional<std::string> storeMode(const clang::Expr *Store) const;

    /// The parallel loop whose body is being printed, if any.
    virtual const Construct *construct() const { return nullptr; }

    /// The node with its parts rewritten, but not itself.
    std::string withParts(const clang::Stmt *S);
    /// With the semicolon that ends it, which Clang leaves out.
    TokenRange tokensOf(const clang::Stmt *S) const;
    /// Adds the directives in the range to the edits.
    std::string print(TokenRange Range, Replacements Edits) const;

private:
    std::optional<std::string> loopForms(const clang::Stmt *S);
    /// `rewrite`, but for loops and for orders.
    std::optional<std::string> operation(const clang::Expr *E);
    /// `rewrite`, and the checks if they are on.
    std::optional<std::string> replacement(const clang::Stmt *S);
    std::string load(const clang::Expr *Lvalue);
    std::string store(const clang::Expr *Store, const std::string &Mode);
    std::string record(const clang::MemberExpr *Field);
    std::optional<std::string> name(const clang::DeclRefExpr *Name);
    std::optional<std::string> call(const clang::CallExpr *Call);
    std::optional<std::string> lend(const clang::CallExpr *Call, unsigned Number);
    const clang::Stmt *Chained = nullptr; ///< Its ordinary text is being made.
    bool IsStatic = false; ///< In the initializer of a static variable, which must stay constant.

    friend Replacements rewriteGlobal(Rewriter &R, const clang::VarDecl *Variable);
};

Replacements rewriteGlobal(Rewriter &R, const clang::VarDecl *Variable);

/// `{"file.c", line}`
std::string siteOf(const Unit &U, clang::SourceLocation Loc);

} // namespace hpf

#endif
