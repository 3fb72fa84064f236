// Calls that the runtime makes on the program's behalf: the library's routines, and extrinsic functions.
#ifndef HPF_PROGRAM_CALLEES_H
#define HPF_PROGRAM_CALLEES_H

#include <clang/AST/Expr.h>

namespace hpf {

/// For what a macro of <hpf/routines.h> expands to, the routine's name without `hpf_`, and the initializer
/// that holds that name and the arguments. Empty or null for any other call.
llvm::StringRef routineName(const clang::CallExpr *Call);
const clang::InitListExpr *routineArguments(const clang::CallExpr *Call);
bool isRoutineArguments(clang::QualType Type);

enum class Extrinsic { No, Local, Serial };

/// Accepts null.
Extrinsic extrinsicKind(const clang::FunctionDecl *Function);

/// The name of the routine or extrinsic function that `E` calls, which needs all processors; or empty.
std::string collectiveName(const clang::Expr *E);

} // namespace hpf

#endif
