// Small questions about Clang's syntax tree that every stage asks.
#ifndef HPF_SOURCE_SYNTAX_H
#define HPF_SOURCE_SYNTAX_H

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace hpf {

/// The parts of a statement that can run: no operand of sizeof, and only the chosen arm of a _Generic.
llvm::SmallVector<const clang::Stmt *, 4> evaluatedChildren(const clang::Stmt *S);

/// Visits `S` and all its evaluated parts, parents first. Accepts null.
void forEachPart(const clang::Stmt *S, llvm::function_ref<void(const clang::Stmt *)> Visit);
/// The first that passes the test, or null.
const clang::Stmt *findPart(const clang::Stmt *S, llvm::function_ref<bool(const clang::Stmt *)> Test);
inline bool anyPart(const clang::Stmt *S, llvm::function_ref<bool(const clang::Stmt *)> Test) {
    return findPart(S, Test) != nullptr;
}

/// The operator, if the node is one of these kinds. Like all that take a node apart, they accept null.
template <class... Kinds> const clang::BinaryOperator *asBinary(const clang::Stmt *S, Kinds... Wanted) {
    const auto *Binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(S);
    return Binary && ((Binary->getOpcode() == Wanted) || ...) ? Binary : nullptr;
}
const clang::Expr *operandOf(const clang::Stmt *S, clang::UnaryOperatorKind Kind);
/// The condition itself, and all that `&&` joins in it.
std::vector<const clang::Expr *> conjunctsOf(const clang::Expr *Condition);
llvm::SmallVector<const clang::VarDecl *, 2> variablesDeclaredBy(const clang::Stmt *S);

/// What this very node names; a variable by its first declaration.
const clang::VarDecl *variableAt(const clang::Stmt *S);
const clang::FunctionDecl *functionAt(const clang::Stmt *S);
bool anyVariable(const clang::Stmt *S, llvm::function_ref<bool(const clang::VarDecl *)> Test);
const clang::VarDecl *leftmostVariable(const clang::Expr *E);
/// The variable that the expression names, through parentheses and implicit casts; its first declaration.
const clang::VarDecl *variableOf(const clang::Expr *E);
const clang::ValueDecl *variableOrMemberOf(const clang::Expr *E);
bool mentions(const clang::Stmt *S, const clang::VarDecl *Variable);

/// What an assignment, increment or decrement changes, or null.
const clang::Expr *storedBy(const clang::Stmt *S);
/// Whether the statement assigns the variable or takes its address.
bool changes(const clang::Stmt *Within, const clang::VarDecl *Variable);
/// The lvalue whose value this node takes, or null.
const clang::Expr *loadedBy(const clang::Stmt *S);
inline const clang::Expr *accessedBy(const clang::Stmt *S) { return storedBy(S) ? storedBy(S) : loadedBy(S); }
/// Whether a part of the statement loads an lvalue that is spelt like this one.
bool loads(const clang::Stmt *Within, const clang::Expr *Lvalue);

/// Strips `.member`, but not `->member`: `a[i]` for `a[i].x.y`.
const clang::Expr *withoutMembers(const clang::Expr *Lvalue);
/// The pointer through which an lvalue is reached: `p` for `p->x.y`, `a[i]` for `a[i][j]`. Null if there is
/// none; then `objectOf` gives the variable that holds the lvalue, if one does.
const clang::Expr *pointerOf(const clang::Expr *Lvalue);
/// The variable that holds the lvalue: `s` for `s.v[i].x`, but none for `p[i]`.
const clang::VarDecl *objectOf(const clang::Expr *Lvalue);

/// Whether the lvalue is a member of a union, or a part of one, which may be stored under another type.
bool isInUnion(const clang::Expr *Lvalue);

/// Whether the two are spelt alike, apart from parentheses and implicit conversions.
bool sameExpression(const clang::Expr *A, const clang::Expr *B);
std::optional<int64_t> constantOf(const clang::Expr *E, const clang::ASTContext &Context);

/// The name of the library function that is called, without `__builtin_`; empty for the program's own.
llvm::StringRef libraryName(const clang::FunctionDecl *Function);
/// If the node calls a function by name: that function, its library name, and the program's definition of it.
const clang::FunctionDecl *calleeOf(const clang::Stmt *S);
inline llvm::StringRef calleeName(const clang::Stmt *S) { return libraryName(calleeOf(S)); }
const clang::FunctionDecl *definitionCalledBy(const clang::Stmt *S);

/// What an array or a pointer leads to, without any dimensions.
inline clang::QualType elementTypeOf(const clang::Expr *E) {
    return {E->getType()->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe(), 0};
}

/// The number of array dimensions of a type.
unsigned arrayRank(clang::QualType Type);
/// How many subscripts of an array or a pointer give further pointers: 2 for `double ***`.
unsigned tableDepth(clang::QualType Type);
/// What so many subscripts make of an array or a pointer.
clang::QualType subscripted(clang::QualType Type, unsigned Count);
/// The subscripts that lead through so many tables, and through a row to an element.
inline unsigned subscriptCount(clang::QualType Type, unsigned Tables) {
    return Tables + 1 + arrayRank(subscripted(Type, Tables + 1));
}
bool holdsPointer(clang::QualType Type);
/// Whether an argument, or what it points to, holds a pointer.
bool leadsFurther(const clang::Expr *Argument);
bool holdsArray(clang::QualType Type);
bool isLoop(const clang::Stmt *S);
const clang::Stmt *bodyOf(const clang::Stmt *LoopOrSwitch);
/// Whether a call that changes nothing may still divide by zero, fault or stop the program.
bool mayTrap(const clang::CallExpr *Call);
/// An arithmetic type by a name that needs no declaration.
std::string builtinName(clang::QualType Type);
/// The code of <hpf/library.h> for a type, by its name; "HPF_BYTES" if there is none.
llvm::StringRef typeCode(const clang::ASTContext &Context, clang::QualType Type);

/// The expression as C, for messages.
std::string describe(const clang::Expr *E, const clang::ASTContext &Context);

} // namespace hpf

#endif
