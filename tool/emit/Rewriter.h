// Prints the program's statements and expressions, with accessors where they need them, and its loops in
// their new forms. Subclasses change that for the bodies of kernels, and for the expressions of directives.
#ifndef HPF_EMIT_REWRITER_H
#define HPF_EMIT_REWRITER_H

#include "emit/Code.h"
#include "ir/Module.h"
#include "source/Printer.h"

namespace hpf {

class Rewriter;

/// What the passes over sequential code have to say about each node; see instrument/.
class Instrumentation {
public:
    using Change = std::optional<std::string>;

    virtual ~Instrumentation() = default;
    virtual bool mayBeMapped(const clang::Expr *Lvalue) const = 0;
    /// Of names and calls. `Accessor` gives the text of a load or a store, if that is new.
    virtual Change expression(Rewriter &R, const clang::Expr *E, llvm::function_ref<Change()> Accessor) = 0;
    /// Adds checks and signal points to a node's text, which is `New` or else its parts'.
    virtual Change around(Rewriter &R, const clang::Stmt *S, Change New) = 0;
    /// The node with its parts rewritten, if that takes more than printing each in its place.
    virtual Change parts(Rewriter &R, const clang::Stmt *S) = 0;
    /// What must be inserted between a node's parts.
    virtual void insert(Rewriter &R, const clang::Stmt *S, Replacements &Edits) = 0;
    /// With -fhpf-check, for a kernel whose body is printed next.
    virtual void declareChecks(const Kernel &Plan, Code &Out) = 0;
    /// Statements that point `hpf_hindered` to an hpf_obstacle if a callee keeps the nest from being divided.
    virtual void testCallees(Rewriter &Outside, const Construct &C, Code &Out) = 0;
};

/// What all rewriters of one file share.
struct Output {
    const Program &P;
    const Unit &U;
    const Module &M;
    const Printer &Print;
    Instrumentation &Instrument;
    std::map<const clang::Stmt *, Printer::LoopPragmas> MovedPragmas = {}; ///< From before regions.
    std::map<const clang::Stmt *, const Construct *> Constructs = {};      ///< Those that change the text.
    std::map<const clang::Stmt *, const Team *> Teams = {};
    /// The text of every directive, by its first token.
    std::map<unsigned, Replacement> Directives = {};
    /// For the top-level declaration that is being printed: the library functions whose stand-ins it needs
    /// declared, the functions of which it calls a copy for plain memory, declarations to go before it, and
    /// definitions to go after it.
    std::vector<const clang::FunctionDecl *> Renamed = {}, Copied = {};
    std::string Ahead = {}, Behind = {};
    /// Definitions to go after other functions, which that declaration calls.
    std::vector<std::pair<const clang::FunctionDecl *, std::string>> Elsewhere = {};
    unsigned OutlinedCount = 0, LabelCount = 0;
    /// In a function that has none of the program's variables: expressions that have the types of these.
    std::map<const clang::Expr *, std::string> StandIns = {};
};

class Rewriter {
public:
    explicit Rewriter(Output &Out) : Out(Out), P(Out.P), U(Out.U), Processes(U.Opts.Model.Processes) {}
    virtual ~Rewriter() = default;

    /// A statement comes with its semicolon only if `asStatement` asks.
    std::string text(const clang::Stmt *S);
    std::string asStatement(const clang::Stmt *S);
    /// The value of an expression that may still be an lvalue.
    std::string value(const clang::Expr *E);
    /// Without any change, for operands that are not evaluated.
    std::string verbatim(const clang::Expr *E) const;
    /// `Target = Value`, whatever memory the target is in.
    std::string assignment(const clang::Expr *Target, const std::string &Value);
    /// The node with its parts rewritten, but not itself. `Edits` prevail over those of the parts.
    std::string withParts(const clang::Stmt *S, Replacements Edits = {});
    /// The call with other names for the function, or other arguments before the program's.
    std::string callOf(const clang::CallExpr *Call, const std::string &Name,
                       std::vector<std::string> Arguments = {});
    /// Calls the copy of the function that takes its pointers for plain memory, and asks for that copy.
    std::string callPlainCopy(const clang::CallExpr *Call);
    /// Adds the replacements that `S` needs.
    void collect(const clang::Stmt *S, Replacements &Edits);
    TokenRange tokensOf(const clang::Stmt *S) const { return U.tokensOf(S); }
    /// Adds the directives in the range to the edits.
    std::string print(TokenRange Range, Replacements Edits) const;
    /// The parallel loop whose body is being printed, if any.
    virtual const Construct *construct() const { return nullptr; }

    Output &Out;
    const Program &P;
    const Unit &U;
    const bool Processes;
    bool IsInLoop = false;
    bool IsAsWritten = false; ///< No loop is parallel, is deferred, or has a second form.
    bool IsPlain = false;     ///< All memory is plain, or has a plain copy at its own addresses.
    bool IsStatic = false;    ///< In the initializer of a static variable, which must stay constant.

protected:
    /// The new text of the whole node, if it has one.
    virtual std::optional<std::string> rewrite(const clang::Stmt *S);
    virtual bool needsAccessor(const clang::Expr *Lvalue) const;
    /// The first argument of HPF_SET and its kin; none for an ordinary store.
    virtual std::optional<std::string> storeMode(const clang::Expr *Store) const;

private:
    std::optional<std::string> loopForms(const clang::Stmt *S);
    std::optional<std::string> accessor(const clang::Expr *E);
    std::optional<std::string> replacement(const clang::Stmt *S);
    void collectParts(const clang::Stmt *S, Replacements &Edits);
    std::string load(const clang::Expr *Lvalue);
    std::string store(const clang::Expr *Store, const std::string &Mode);
    std::string record(const clang::MemberExpr *Field);

    const clang::Stmt *Chained = nullptr; ///< Its ordinary text is being made.
};

/// `"file.c", line`
std::string fileAndLine(const Unit &U, clang::SourceLocation Loc);
inline std::string siteOf(const Unit &U, clang::SourceLocation Loc) {
    return "{" + fileAndLine(U, Loc) + "}";
}
/// `#pragma omp ...`, safe from the program's macros.
std::string ompPragma(const Unit &U, const std::string &Text);

} // namespace hpf

#endif
