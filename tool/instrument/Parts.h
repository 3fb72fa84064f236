// What the instrumenter and the file writer are made of.
#ifndef HPF_INSTRUMENT_PARTS_H
#define HPF_INSTRUMENT_PARTS_H

#include "emit/Code.h"
#include "emit/Rewriter.h"
#include "program/Globals.h"
#include "program/Program.h"
#include "source/Printer.h"

namespace hpf {

// CalleeCheck.cpp: prints the test, before a marked loop, of the functions that it calls.
/// Statements that point `hpf_hindered` to an hpf_obstacle, on all processes, if the loop must run as
/// written.
void emitCalleeCheck(Rewriter &Outside, const Construct &C, Code &Out);

/// In the loop's body, the footprint that the test has confirmed for an argument; "0" if there is none.
std::string checkedFootprint(const Construct &C, const clang::Expr *Argument);

// Calls.cpp: rewrites names and calls: mapped arrays, allocations, the outside world, and functions that we
// cannot see.
/// Each gives the new text, if there is any.
std::optional<std::string> rewriteName(Rewriter &R, const clang::DeclRefExpr *Name);
std::optional<std::string> rewriteCall(Rewriter &R, const clang::CallExpr *Call);

// Globals.cpp: prints the tables of <hpf/globals.h>.
/// The pieces of a function's static variables follow their declarations.
Replacements describeStaticLocals(const Unit &U, const GlobalUses &Uses);

/// Prints the rest after the program, and returns the call that registers it all.
std::string emitGlobals(const Unit &U, const GlobalUses &Uses, Code &End);

// Images.cpp: declared arrays that take no memory of their own.
//
// With processes on, the elements of a mapped array lie in sections. The array as declared, its image, is
// needed only to hold an initializer. Any other is declared as a null pointer to its type, so that it may be
// larger than the stack or the machine's memory.
bool hasImage(const Program &P, const Mapping &Array);

/// An expression with the array's type, which must not be evaluated.
std::string declaredText(const Program &P, const Mapping &Array);

/// The array at its address, with processes on. A constant initializer gets a placeholder for hpf_relocate.
std::string arrayText(const Program &P, const Mapping &Array, bool IsConstant);
std::string placeholderText(const Program &P, const Mapping &Array);

/// Makes the printer turn `a` into `(*a)` in declarators and wherever it is not evaluated.
void dropImages(const Program &P, Printer &Print);

// Library.cpp: prints calls of the library's routines and of extrinsic functions, as <hpf/library.h> has
// them.
std::string emitRoutine(Rewriter &R, const clang::CallExpr *Call);
std::string emitExtrinsicCall(Rewriter &R, const clang::CallExpr *Call);

/// If the function is extrinsic, makes its body check that it was called as such.
void guardExtrinsic(const Program &P, const clang::FunctionDecl *Definition, Replacements &Edits);

// MappingText.cpp: prints an hpf_mapping.
struct MappingRequest {
    const Mapping *Of = nullptr; ///< Null for `redistribute` and `realign`, which need no shape.
    Clause Layout;               ///< Empty if the array is pending.
    bool KnowsShape = true;
    std::string Subject; ///< An expression with the type of the array or pointer.
    std::string Self;    ///< What precedes a sibling member: `p->`.
};

std::string mappingText(Output &Out, const MappingRequest &Request);
/// A pending mapping that names nothing of the program's.
std::string pendingText(const Unit &U, const Mapping &M);
std::string arrangementText(Output &Out, const Mapping &Processors);

/// The address of the array or template that a directive names.
std::string addressText(const Output &Out, const Directive &D, const Name &Id, const std::string &Self = "");

// Members.cpp: prints what creates and names the mapped arrays in structs; see <hpf/members.h>.
/// The expression's text, if it names such an array, or allocates, sets or passes such a struct.
std::optional<std::string> emitWithMembers(Rewriter &R, const clang::Expr *E,
                                           llvm::function_ref<std::string()> Usual);
/// An expression that creates the arrays in a variable, if it has any.
std::optional<std::string> createMembers(Output &Out, const clang::VarDecl *Variable,
                                         const std::string &Owner);

// Orders.cpp: prints the calls that allocate for mapped pointers, and those of named deallocators; see
// <hpf/orders.h>.
/// The expression's text, if it has a part in an order. `Usual` gives the text that it has otherwise.
std::optional<std::string> emitInOrder(Rewriter &R, const clang::Expr *E,
                                       llvm::function_ref<std::string()> Usual);
/// If the statement is the body of a function that allocates for its callers, adds the declaration that takes
/// their orders.
void takeOrder(const Rewriter &R, const clang::Stmt *S, Replacements &Edits);
/// Adds the calls of hpf_complete that follow a node, whose text is `New` if that has changed.
std::optional<std::string> withCompletions(Rewriter &R, const clang::Stmt *S, std::optional<std::string> New);

// Outside.cpp: what the outside world asks of sequential code, with processes on.
/// The runtime's function that takes the place of a function of <hpf/calls.def>, if one does.
std::optional<std::string> standIn(Rewriter &R, const clang::DeclRefExpr *Name, bool IsConstant);

/// Adds to a node a point at which signal handlers may run, or the sharing of a counter that assembly has
/// read. `New` is its text so far, if that has changed, and `Plain` gives the text otherwise.
std::optional<std::string> withOutsideWorld(Rewriter &R, const clang::Stmt *S, std::optional<std::string> New,
                                            llvm::function_ref<std::string()> Plain);

// Profile.cpp: tells the run-time profile which line makes a call.
/// Whether the call goes to a part of the runtime that communicates without knowing the line.
bool isProfiled(const Rewriter &R, const clang::CallExpr *Call);

/// `Text`, which is the rewritten call, as a span of the profile.
std::string profiled(const clang::CallExpr *Call, const std::string &Text);

// SignalPoints.cpp: the trips of sequential loops at which the program's signal handlers may run; see
// <hpf/outside.h>.
/// The call to put before the body of a loop, or before the condition of a `while` whose body is empty. Empty
/// for any other node, and for a loop that needs none.
std::string signalPointBefore(const Rewriter &R, const clang::Stmt *S);
/// The call to become the body of a `for` whose body is empty; or nothing, likewise.
std::string signalPointAsBody(const Rewriter &R, const clang::Stmt *S);

// Summaries.cpp: prints the summaries by which other files, and calls through pointers, learn what this
// file's functions do.
/// Returns the statement that registers them, if there are any. Undefines the macros that would be in its
/// way.
std::optional<std::string> emitSummaries(const Output &Out, Code &End);

} // namespace hpf

#endif
