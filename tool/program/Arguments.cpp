// Finds an argument's shape in its type, its parameter's declaration, or a directive.
#include "program/Arguments.h"

using namespace clang;

namespace hpf {

/// Whether an extent means the same anywhere in the function as at the token `Since`. Where it stands outside
/// the function, there is no such token, and its variables are the program's to keep right.
static bool keepsValue(const Unit &U, const Expr *E, const FunctionDecl *Function,
                       std::optional<unsigned> Since) {
    if (!E || !Function || E->HasSideEffects(U.Context))
        return false;
    return !anyVariable(E, [&](const VarDecl *Variable) {
        auto hides = [&](const Decl *Local) {
            return isa<VarDecl>(Local) && Local->getCanonicalDecl() != Variable &&
                   cast<VarDecl>(Local)->getDeclName() == Variable->getDeclName();
        };
        auto changesLater = [&](const Stmt *S) {
            return isa<Expr>(S) && U.Log.position(S->getBeginLoc()) > *Since && changes(S, Variable);
        };
        return llvm::any_of(Function->decls(), hides) ||
               (Since && anyPart(Function->getBody(), changesLater));
    });
}

static void addExtentsOfType(const Unit &U, QualType Type, unsigned Stars, ArrayArgument &Result) {
    while (const ArrayType *Array = U.Context.getAsArrayType(Type)) {
        const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
        Result.Extents.push_back(
            {Fixed ? std::optional(Fixed->getSExtSize()) : std::nullopt, nullptr, Stars++});
        Type = Array->getElementType();
    }
}

/// `double x[n][m]`, as long as `x` and `n` keep their values.
static void addExtentsOfParameter(const Unit &U, const ParmVarDecl *Parameter, ArrayArgument &Result) {
    const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
    const ArrayType *Declared = U.Context.getAsArrayType(Parameter->getOriginalType());
    if (!Declared || !Function || changes(Function->getBody(), Parameter))
        return;
    const auto *Varying = dyn_cast<VariableArrayType>(Declared);
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Declared))
        Result.Extents.push_back({Fixed->getSExtSize(), nullptr, 0});
    else if (Varying && keepsValue(U, Varying->getSizeExpr(), Function, 0))
        Result.Extents.push_back({std::nullopt, Varying->getSizeExpr(), 0});
    else
        return;
    addExtentsOfType(U, Declared->getElementType(), 1, Result);
}

static void addExtentsOfShape(const Unit &U, Clause Shape, ArrayArgument &Result) {
    const FunctionDecl *Function = U.functionAround(Result.Value);
    std::optional<unsigned> Since = Shape.D->Block ? std::optional(Shape.D->Tokens.Begin) : std::nullopt;
    for (const Dimension &Dim : Shape.E->Dims) {
        if (!Dim.Value || !keepsValue(U, Dim.Value->Value, Function, Since))
            return Result.Extents.clear();
        Result.Extents.push_back({constantOf(Dim.Value->Value, U.Context), Dim.Value->Value, 0});
    }
    Result.Shape = Shape.D;
}

ArrayArgument describeArgument(const Program &P, const Expr *Argument) {
    const Unit &U = P.U;
    ArrayArgument Result;
    const Expr *Value = Result.Value = Argument->IgnoreParenImpCasts();
    QualType Type = Value->getType();
    Result.Tables = tableDepth(Type);
    if (Type->isPointerType() || Result.Tables) {
        Type = subscripted(Type, Result.Tables + 1);
    } else if (!Type->isIncompleteType()) {
        addExtentsOfType(U, Type, 0, Result);
    }
    Result.Element = U.Context.getBaseElementType(Type);

    const ValueDecl *Named = variableOrMemberOf(Value);
    if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Named); Parameter && !Result.Tables)
        addExtentsOfParameter(U, Parameter, Result);
    const Mapping *M = P.Maps.find(Named);
    if (Result.Extents.empty() && M && M->Shape)
        addExtentsOfShape(U, M->Shape, Result);
    Result.Rank = !Result.Extents.empty() ? Result.Extents.size() : M && M->Layout ? M->Rank : 0;
    return Result;
}

} // namespace hpf
