// Solves the condition of a loop for its index.
#include "canonical/Parts.h"
#include <hpf/bounds.h>

using namespace clang;

namespace hpf {
namespace {

class Solver {
public:
    Solver(const SubjectLoop &Loop, Editor &Edit, const BinaryOperator *Test, const VarDecl *Index)
        : Loop(Loop), Edit(Edit), Context(Loop.P.U.Context), Test(Test), Index(Index),
          Unknown(Edit.polyOf(Index)) {}

    void run(Surroundings *Around) {
        const bool IsReversed = !mentions(Test->getLHS(), Index);
        const Expr *Side = IsReversed ? Test->getRHS() : Test->getLHS();
        const Expr *Other = IsReversed ? Test->getLHS() : Test->getRHS();
        Relation = IsReversed ? BinaryOperator::reverseComparisonOp(Test->getOpcode()) : Test->getOpcode();
        std::vector<Stmt *> Before;
        std::optional<Poly> Right;
        if (Side->getType()->isRealFloatingType())
            Right = integerBound(Side, Other, Around ? &Before : nullptr);
        else if (Side->getType()->isIntegerType())
            Right = linear(Other);
        const std::optional<Poly> Left = Right ? linear(Side) : std::nullopt;
        Expr *New = Left ? solved(*Left, *Right, Side) : nullptr;
        if (!New)
            return;
        Edit.replace(Loop.For, Loop.For->getCond(), Edit.bare(New, Edit.tokensOf(Loop.For->getCond())));
        if (Around)
            llvm::append_range(Around->Before, Before);
    }

private:
    /// Notes whether C computes it in a type that wraps around.
    std::optional<Poly> linear(const Expr *E) {
        E = E->IgnoreParens();
        if (!E->getType()->isIntegerType() || Context.getIntWidth(E->getType()) > 64)
            return std::nullopt;
        if (!mentions(E, Index))
            return Edit.polyOf(E);
        if (variableOf(loadedBy(E)) == Index)
            return Unknown;
        MayWrap |= E->getType()->isUnsignedIntegerType();
        if (const auto *Cast = dyn_cast<CastExpr>(E)) {
            const Expr *From = Cast->getSubExpr();
            const bool Widens = From->getType()->isIntegerType() &&
                                Context.getIntWidth(E->getType()) >= Context.getIntWidth(From->getType());
            // The value of a counter fits its type.
            const bool IsCounter = Loop.P.U.MadeUp.count(E) && Context.getIntWidth(E->getType()) >= 32;
            return Widens || IsCounter ? linear(From) : std::nullopt;
        }
        if (const Expr *Negated = operandOf(E, UO_Minus)) {
            const std::optional<Poly> Value = linear(Negated);
            return Value ? std::optional(*Value * -1) : std::nullopt;
        }
        const BinaryOperator *Binary = asBinary(E, BO_Add, BO_Sub, BO_Mul);
        const std::optional<Poly> Left = Binary ? linear(Binary->getLHS()) : std::nullopt;
        const std::optional<Poly> Right = Left ? linear(Binary->getRHS()) : std::nullopt;
        if (!Right)
            return std::nullopt;
        return asBinary(E, BO_Add) ? *Left + *Right : asBinary(E, BO_Sub) ? *Left - *Right : *Left * *Right;
    }

    /// The integer with which `Side` compares as it does with a floating `Bound`. Strips the conversion from
    /// the former, and adjusts the relation.
    std::optional<Poly> integerBound(const Expr *&Side, const Expr *Bound, std::vector<Stmt *> *Before) {
        const auto *Cast = dyn_cast<CastExpr>(Side->IgnoreParens());
        if (Cast && isa<ImplicitCastExpr>(Cast) && Cast->getCastKind() == CK_FloatingCast)
            Cast = dyn_cast<CastExpr>(Cast->getSubExpr()->IgnoreParens());
        if (!Cast || Cast->getCastKind() != CK_IntegralToFloating || mentions(Bound, Index) ||
            typeCode(Context, Bound->getType()) == "HPF_BYTES" ||
            Context.getTypeSize(Cast->getSubExpr()->getType()) > 64)
            return std::nullopt;
        Side = Cast->getSubExpr();
        const bool IsUnsigned = Side->getType()->isUnsignedIntegerType();
        const unsigned Width = std::max(Context.getIntWidth(Side->getType()), 32U);
        const int64_t Most = Width == 64 ? INT64_MAX : IsUnsigned ? UINT32_MAX : INT32_MAX;
        const int64_t Least = IsUnsigned ? 0 : -Most;
        const int Size = static_cast<int>(Context.getTypeSizeInChars(Cast->getType()).getQuantity());
        llvm::APFloat Value(0.0);
        bool IsRounded = true;
        if (Bound->EvaluateAsFloat(Value, Context))
            Value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &IsRounded);
        auto constant = [&](int How) {
            return hpf_integer_bound(Value.convertToDouble(), Size, How, Least, Most);
        };
        if (Relation == BO_NE) {
            const bool IsMetOnce = !IsRounded && constant(HPF_AT_MOST) - 1 == constant(HPF_BELOW);
            return IsMetOnce ? std::optional<Poly>(constant(HPF_BELOW)) : std::nullopt;
        }
        const int How = Relation == BO_LT   ? HPF_BELOW
                        : Relation == BO_LE ? HPF_AT_MOST
                        : Relation == BO_GT ? HPF_ABOVE
                                            : HPF_AT_LEAST;
        Relation = How == HPF_BELOW || How == HPF_AT_MOST ? BO_LT : BO_GE;
        if (!IsRounded)
            return constant(How);
        if (!Before || !Loop.isSteady(Bound, Loop.For))
            return std::nullopt;
        std::vector<Expr *> Arguments{Edit.converted(Edit.copy(Bound), Bound->getType())};
        for (const int64_t Each : {int64_t{Size}, int64_t{How}, Least, Most})
            Arguments.push_back(Edit.exprOf(Each, Context.LongTy));
        return Edit.polyOf(Edit.declare("hpf_bound_of_" + Index->getName(),
                                        Edit.call("hpf_integer_bound", Context.LongTy, Arguments), *Before));
    }

    /// Whether an unsigned side with the index stays what it is in whole numbers. A directive says so,
    /// unless the first value shows otherwise.
    bool staysNatural(const Poly &Side, const Poly &Other) {
        std::optional<int64_t> First;
        forEachPart(Loop.For->getInit(), [&](const Stmt *S) {
            if (llvm::is_contained(variablesDeclaredBy(S), Index) && Index->getInit())
                First = constantOf(Index->getInit(), Context);
            else if (asBinary(S, BO_Assign) && variableOf(storedBy(S)) == Index)
                First = constantOf(cast<BinaryOperator>(S)->getRHS(), Context);
        });
        const Poly Factor = Side.coefficient(Unknown.loneAtom()).value_or(0);
        const Poly Start = Side + Factor * (Poly(First.value_or(0)) - Unknown);
        if (Loop.Mark)
            return !First || Start.constant().value_or(0) >= 0;
        auto isSigned = [](const Atom *A) { return !A->Source->getType()->isUnsignedIntegerType(); };
        int Rising = 0, Stores = 0;
        forEachPart(Loop.For->getInc(), [&](const Stmt *S) {
            if (variableOf(storedBy(S)) != Index)
                return;
            Header Head;
            ++Stores;
            Rising += parseStep(cast<Expr>(S), Index, Head) && !Head.Subtracts &&
                      (!Head.Step || constantOf(Head.Step, Context) > 0);
        });
        return First >= 0 && First <= INT32_MAX && Stores == 1 && Rising == 1 && Factor.constant() > 0 &&
               Other.coefficient(Unknown.loneAtom()) == Poly() && !Start.any(isSigned) &&
               llvm::all_of(Start.Terms, [](const auto &Term) { return Term.second > 0; });
    }

    /// Null unless the index has a constant factor.
    Expr *solved(const Poly &Left, const Poly &Right, const Expr *Side) {
        const std::optional<Poly> Coefficient = (Left - Right).coefficient(Unknown.loneAtom());
        int64_t Factor = Coefficient ? Coefficient->constant().value_or(0) : 0;
        Poly Bound = Right - Left + Unknown * Factor;
        if (Factor < 0) {
            Factor = -Factor;
            Bound = Bound * -1;
            Relation = BinaryOperator::reverseComparisonOp(Relation);
        }
        const bool Rises = Relation == BO_LT || Relation == BO_LE, IsPlain = variableOf(Side) == Index;
        const bool IsUnsigned = Index->getType()->isUnsignedIntegerType();
        if (Factor <= 0 || (Relation == BO_NE && Factor != 1) ||
            (MayWrap && !(Rises && staysNatural(Left, Right))) || (IsUnsigned && !Rises && !IsPlain))
            return nullptr;
        Atoms &Pool = Edit.Pool;
        if (Factor > 1 || (IsUnsigned && Rises)) {
            // `Factor * i < Bound`, or its opposite.
            Bound = Bound + (Relation == BO_LE || Relation == BO_GT ? 1 : 0);
            Relation = Rises ? BO_LT : BO_GE;
            Bound = Pool.select(Atom::IfPositive, Bound, Pool.divide(Bound + (Factor - 1), Factor),
                                IsUnsigned ? 0 : Pool.divide(Bound, Factor));
        }
        Expr *Limit = Edit.exprOf(Bound, Context.LongTy);
        QualType Common = Index->getType().getUnqualifiedType();
        if (Context.getIntWidth(Common) == 64)
            Limit = Bound.constant() >= 0 ? Limit : Edit.converted(Limit, Common);
        else if (!IsUnsigned || !(Bound.constant() >= 0) || Bound.constant() > INT32_MAX)
            Common = Limit->getType();
        return Edit.binary(Relation, Edit.promoted(Edit.load(Index), Common), Edit.promoted(Limit, Common),
                           Context.IntTy);
    }

    const SubjectLoop &Loop;
    Editor &Edit;
    const ASTContext &Context;
    const BinaryOperator *Test;
    const VarDecl *Index;
    const Poly Unknown;
    BinaryOperatorKind Relation = BO_LT;
    bool MayWrap = false;
};

} // namespace

void solveCondition(const SubjectLoop &Loop, Editor &Edit, Surroundings *Around) {
    const ForStmt *For = Loop.For;
    const Header Head = parseHeader(For);
    const auto *Test =
        For->getCond() ? dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts()) : nullptr;
    if ((Head.Index && !mentions(Head.Bound, Head.Index)) || !Test || !Test->isComparisonOp() ||
        Test->getOpcode() == BO_EQ || !Editor::canCopy(Test) || Test->HasSideEffects(Loop.P.U.Context, false))
        return;
    if (anyPart(Test, [&](const Stmt *S) { return isa<CallExpr>(S) && !Loop.isSteady(cast<Expr>(S), For); }))
        return;
    for (const Expr *Step : commaParts(For->getInc())) {
        const VarDecl *Index = variableOf(storedBy(Step));
        if (Index && mentions(Test, Index) && Index->getType()->isBuiltinType() &&
            Index->getType()->isIntegerType() && !changes(For->getBody(), Index))
            return Solver(Loop, Edit, Test, Index).run(Around);
    }
}

} // namespace hpf
