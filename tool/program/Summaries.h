// The summary of a function: what calling it may do, and which bytes it may touch behind a pointer.
#ifndef HPF_PROGRAM_SUMMARIES_H
#define HPF_PROGRAM_SUMMARIES_H

#include "ir/Effects.h"
#include "ir/Loop.h"
#include "program/Flow.h"
#include "program/PointsTo.h"

namespace hpf {

struct Program;

class FunctionSummaries {
public:
    FunctionSummaries(const Unit &U, const Directives &All, const Mappings &Maps, const Flow &Pointers);

    /// Parameters are the call's arguments.
    Effects of(const clang::CallExpr *Call) const;
    /// Of calling the function that is named, with any arguments.
    Effects ofNamed(const clang::Expr *Name) const { return ofCallee(Name, nullptr); }
    const Effects &summary(const clang::FunctionDecl *Definition) const;

    /// By `#pragma hpf pure`. Accepts null.
    bool isDeclaredPure(const clang::FunctionDecl *Function) const {
        return Function && DeclaredPure.count(Function->getCanonicalDecl());
    }

    /// Whether nothing but expressions stands between the statement and a call that ends the program.
    bool precedesStop(const clang::Stmt *S) const;

    /// Whether this is a call that gives memory which no other thread has: an allocation, or errno.
    bool returnsOwnMemory(const clang::Expr *E) const {
        return returnsOwnMemory(calleeOf(E->IgnoreParenCasts()));
    }
    bool returnsOwnMemory(const clang::FunctionDecl *Callee, unsigned Depth = 0) const;
    /// Whether other files take the function's result for such memory, which the run then has to confirm.
    bool mayBeAllocator(const clang::FunctionDecl *Function) const;

    /// Throughout the file, for a pointer or for where an lvalue lies. They are all only if each of the calls
    /// gives memory of its own.
    Objects objectsBehind(const clang::Expr *Pointer) const;
    Objects objectsAround(const clang::Expr *Lvalue) const;

private:
    class Summarizer;

    Effects ofCallee(const clang::Expr *Callee, const clang::CallExpr *Call) const;
    Effects ofFunction(const clang::FunctionDecl *Function, const clang::Expr *Callee,
                       const clang::CallExpr *Call) const;
    void addArguments(const clang::CallExpr *Call, bool IsPure, Effects &Result) const;

    const Unit &U;
    const Mappings &Maps;
    const Flow &Pointers;
    std::set<const clang::FunctionDecl *> DeclaredPure;
    mutable std::map<const clang::FunctionDecl *, Effects> Summaries;
    /// The summaries that are being made, callees first, and whether one of them has needed itself.
    mutable std::vector<const clang::FunctionDecl *> Unsettled;
    mutable std::set<const clang::FunctionDecl *> InProgress;
    mutable bool IsRecursive = false;
    bool ReadsSignOfGamma = false;
};

/// The function that an expression names, as `f` and `&f` do, or null.
const clang::FunctionDecl *functionOf(const clang::Expr *E);
/// The functions that the statement names, or that those of this file do in turn.
std::set<const clang::FunctionDecl *> calleesOf(const clang::Stmt *S);

/// Constant + Scale * the value of the span's parameter.
struct Bound {
    int64_t Constant = 0, Scale = 0;

    bool operator==(const Bound &Other) const { return Constant == Other.Constant && Scale == Other.Scale; }
};

/// The bytes [Low, High) from the pointer.
struct Span {
    /// The later two have no bounds. The last rests on values from memory.
    enum KindType { Bounded, Unbounded, FromData } Kind = Bounded;
    Bound Low = {}, High = {};
    int Parameter = -1; ///< Of the function, if a bound has a scale.
    bool Writes = false;

    bool isConstant() const { return Kind == Bounded && Parameter < 0; }
};

struct Spans {
    std::vector<Span> All;
    bool LoadsPointers = false; ///< So it may reach other memory through them.

    bool writes() const { return llvm::any_of(All, std::mem_fn(&Span::Writes)); }
};

/// `Root` is a parameter of the function, or a global array or pointer. The functions that it calls count.
Spans spansOf(const Program &P, const clang::FunctionDecl *Function, const clang::VarDecl *Root);

/// The loop, with an index only if that is a local variable which constant steps take from its first value
/// towards its bound.
Loop countedLoop(const Unit &U, const clang::Stmt *S);

} // namespace hpf

#endif
