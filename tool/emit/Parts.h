// What the printers of a nest call of each other.
#ifndef HPF_EMIT_PARTS_H
#define HPF_EMIT_PARTS_H

#include "emit/Body.h"
#include "emit/Code.h"
#include "emit/Rewriter.h"
#include "ir/Nest.h"

namespace hpf {

// Callees.cpp: prints a copy of a function for one call, in which it reads mapped arrays through the loop's
// views.
/// How the function reaches one element.
struct PassedElement {
    const clang::Expr *Element;
    std::string Pointer; ///< Into the view, with the subscripts that the caller knows.
    /// The other subscripts, as the function spells them, each with its stride; an empty stride is 1.
    std::vector<std::pair<const clang::Expr *, std::string>> Rest;
};

/// Puts the copy ahead of the caller, and returns the call of it.
std::string callWithViews(Rewriter &Caller, const clang::CallExpr *Call,
                          const std::vector<PassedElement> &Passed);

// Chains.cpp: prints the calls of <hpf/chain.h>, and the bodies of nests that wait.
bool concernsChains(const Chains &All, const clang::Stmt *S);

/// Puts what chains need around the statement's ordinary text.
std::string emitInChain(Rewriter &R, const clang::Stmt *S, const std::string &Text);

/// Puts the counted body of a nest that may be deferred into a function, whose name it returns, and declares
/// `hpf_captured`.
std::string outline(Rewriter &R, const DeferredNest &L, Code &Out);
/// The call that defers the nest in `hpf_described`, and tells whether it has.
std::string deferral(const DeferredNest &L, const std::string &Function);
/// For a nest whose ordinary kernel is another: declares `hpf_waits`, which tells the same.
void emitDeferral(Rewriter &R, const DeferredNest &L, Code &Out);

// CollisionCheck.cpp: prints the test, before a marked loop, of the stores that it makes through index
// arrays.
/// Statements that point `hpf_hindered` to an hpf_obstacle, on all processes, if the loop must run as
/// written.
void emitCollisionCheck(Rewriter &Outside, const Construct &C, Code &Out);

// Construct.cpp: prints a nest with all its versions, and the parallel region of a team.
std::string emitConstruct(Rewriter &Outside, const Construct &C);

/// A parallel region around a sequential loop.
std::string emitTeam(Rewriter &Outside, const Team &T);

// Description.cpp: prints what the runtime is told about a kernel.
/// Declares the kernel's site and levels, and returns the test that sets the first `Count` of those.
std::string describeLevels(Rewriter &Outside, const Kernel &Plan, size_t Count, Code &Out);
/// Stops the run where a formula shows that the nest's claim is false.
void emitRefutations(Rewriter &Outside, const Kernel &Plan, Code &Out);
/// Declares `hpf_described`, the kernel's hpf_nest, and the tables that it points to.
void describeNest(Rewriter &Outside, const Kernel &Plan, const std::string &PartialSize, Code &Out);
/// Declares `hpf_order`, the kernel's hpf_sweep.
void describeSweep(const Kernel &Plan, Code &Out);
/// Returns the test of a version's guards and provisos, and declares what that needs.
std::string describeProviso(Rewriter &Outside, const Version &V, Code &Out);

// Inspector.cpp: prints the two bodies of a nest with lookups, and tells the runtime about them.
/// Declares `hpf_inspected`, the plan's hpf_inspector, and the tables that it points to.
void describeInspector(Rewriter &Outside, const Kernel &Plan, Code &Out);

/// The inspector and the executor, which together stand for the counted body.
void emitInspected(Output &Out, const Kernel &Plan, const Partials &Private, Code &To);

// Invariants.cpp: prints what is evaluated before a nest. The body might never get as far as such an
// expression, so the text first tests whatever could make it trap, and is 0 if a test fails.
/// A polynomial as an hpf_index expression, whose parts `R` prints.
std::string polyText(Rewriter &R, const Nest &N, const Poly &Value);
/// A root as a pointer expression that is safe before the nest.
std::string rootText(Rewriter &R, const Nest &N, const Root &Base, llvm::ArrayRef<Poly> Rows = {});
/// The same, but for a table of rows it is the array behind that.
std::string arrayText(Rewriter &R, const Nest &N, const Access &A);
std::string guardText(Rewriter &R, const Nest &N, const std::vector<Guard> &Guards);
/// The first value, bound, step and flags for hpf_level_set.
std::string levelArguments(Rewriter &R, const Nest &N, const Level &Level);
/// Nonzero if one of the values is huge.
std::string hugeText(Rewriter &R, const Nest &N, const WideValues &Values);

// Kernel.cpp: prints one pass over a nest: the calls of the runtime, the threads, and the bodies.
struct KernelForm {
    bool IsPrincipal = false; ///< It holds the copy of the statements that the compiler is to warn of.
    /// Set if the runtime may decline to divide it. It then sets `hpf_is_plain`, if its region has a text.
    const Region *Tried = nullptr;
    const DeferredNest *Shared = nullptr; ///< Its counted body is that function, and it may be deferred.
    /// A pass of a split nest that is gone through twice, as a sweep is. It runs only if all its tiles are
    /// counted.
    bool IsTested = false;
    const char *Costs = "0"; ///< The region whose work its traffic is weighed against.
};

/// Into a block that it has for its declarations.
void emitKernel(Rewriter &Outside, const Kernel &Plan, const KernelForm &Form, Code &Out);

/// Hands the variables, if there are any, to a function that may change them, such as hpf_relay_take.
void emitRelay(llvm::ArrayRef<const clang::VarDecl *> Variables, llvm::StringRef Function, Code &Out);

// Privates.cpp: prints a thread's copies of private variables.
/// Only declarations, which C89 allows among others. They hide the variable, unless its copy is on the heap.
void declarePrivate(const Nest &N, const clang::VarDecl *Variable, Code &Out);
void releasePrivate(const Nest &N, const clang::VarDecl *Variable, Code &Out);
/// Declares the table of hpf_box with this name, for what lies behind a pointer.
void declareBoxes(Rewriter &Outside, const Nest &N, const std::string &Name, const std::string &Pointer,
                  const Extent &Size, Code &Out);
/// Before the nest, and after the tile that ends it, and after the nest.
void beginScratches(Rewriter &Outside, const Nest &N, Code &Out);
void keepScratches(const Nest &N, Code &Out);
void leaveScratches(const Nest &N, Code &Out);
/// The copy as an lvalue.
std::string privateCopy(const Nest &N, const clang::VarDecl *Variable);

// Triangle.cpp: prints a triangular nest.

/// Clears `hpf_fits` unless it has run.
void emitTriangle(Rewriter &Outside, const Kernel &Plan, const KernelForm &Form, Code &Out);

} // namespace hpf

#endif
