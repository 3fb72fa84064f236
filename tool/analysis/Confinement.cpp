// A pointer may move only within an array that is a member of the element, which C does not let it leave.
#include "analysis/Confinement.h"
#include "program/LibraryTable.h"
#include "program/PointsTo.h"

using namespace clang;

namespace hpf {

static bool changesType(const Expr *Pointer) {
    const auto *Cast = dyn_cast<CastExpr>(Pointer->IgnoreParens());
    return Cast && Cast->getCastKind() == CK_BitCast;
}

int64_t elementsUsedByLibrary(const ASTContext &Context, const CallExpr *Call, unsigned Number) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const QualType Element = Call->getArg(Number)->getType()->getPointeeType();
    if (!hasEffect(Callee, LibraryFunction::Computes) || !isFromSystem(Callee) ||
        Call->getType()->isPointerType() || Element.isNull() || !Element->isArithmeticType() ||
        changesType(Call->getArg(Number)))
        return 0;
    const int64_t Size = Context.getTypeSizeInChars(Element).getQuantity();
    return (std::max<int64_t>(constantExtent(Call, Number).value_or(0), 0) + Size - 1) / Size;
}

namespace {

class Confiner {
public:
    explicit Confiner(const Unit &U) : U(U) {}

    bool holds(const VarDecl *Pointer, bool MayMove) {
        if (!Seen.emplace(Pointer, MayMove).second)
            return true;
        const bool IsUpdated =
            llvm::any_of(U.bindingsOf(Pointer), [](const Binding &Each) { return !Each.Value; });
        return (MayMove || !IsUpdated) &&
               !anyUse(U, Pointer, [&](const PointerUse &Use) { return !holds(Use, MayMove); });
    }

private:
    bool holds(const PointerUse &Use, bool MayMove) {
        for (const Expr *Step : Use.Path) {
            if (isa<MemberExpr>(Step))
                MayMove = Step->getType()->isConstantArrayType() &&
                          !Step->isFlexibleArrayMemberLike(
                              U.Context, LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete);
            else if (isa<CastExpr>(Step) || (!MayMove && isa<BinaryOperator, ArraySubscriptExpr>(Step)))
                return false;
        }
        if (Use.accesses())
            return true;
        if (Use.Kind == PointerUse::Tests)
            return ignoresAddress(Use);
        if (Use.Copy)
            return !changesType(Use.Operand) && holds(Use.Copy, MayMove);
        const auto *Call = Use.Kind == PointerUse::Passes ? cast<CallExpr>(Use.User) : nullptr;
        const int64_t Count = Call ? elementsUsedByLibrary(U.Context, Call, Use.Number) : 0;
        return Count == 1 || (Count > 1 && MayMove);
    }

    bool ignoresAddress(const PointerUse &Use) const {
        const BinaryOperator *Comparison = asBinary(Use.User, BO_EQ, BO_NE);
        return U.isDiscarded(Use.Operand) || isa<IfStmt>(Use.User) || operandOf(Use.User, UO_LNot) ||
               (Comparison && (U.isNull(Comparison->getLHS()) || U.isNull(Comparison->getRHS())));
    }

    const Unit &U;
    std::set<std::pair<const VarDecl *, bool>> Seen;
};

} // namespace

bool staysInElement(const Unit &U, const VarDecl *Parameter) { return Confiner(U).holds(Parameter, false); }
bool staysInArray(const Unit &U, const VarDecl *Parameter) { return Confiner(U).holds(Parameter, true); }

} // namespace hpf
