// Turns comparisons into conditions on polynomials, and tests of remainders into congruences. A condition
// may say less than its test, but never more.
#include "analysis/Conditions.h"

using namespace clang;

namespace hpf {

/// Arithmetic with such factors may be meant to wrap around.
static bool hasLargeFactor(const Poly &Value) {
    constexpr int64_t Large = 65536;
    return llvm::any_of(Value.Terms, [](const auto &Term) {
        auto isLarge = [](const Atom *A) { return llvm::any_of(A->Operands, hasLargeFactor); };
        return (!Term.first.empty() && (Term.second >= Large || Term.second <= -Large)) ||
               llvm::any_of(Term.first, isLarge);
    });
}

/// A residue's dividend may have wrapped around, which keeps it only modulo a power of two.
static int64_t modulusOf(const Poly::Monomial &Product) {
    const Atom *A = Product.size() == 1 && Product[0]->wraps() ? Product[0] : nullptr;
    const int64_t Modulus = A ? A->Operands[1].constant().value_or(0) : 0;
    return Modulus > 1 && (A->Kind == Atom::Remainder || llvm::isPowerOf2_64(Modulus)) ? Modulus : 0;
}

/// If `a % m - b` is 0, then `a - b` is a multiple of `m`.
static Condition whereZero(const Poly &Value) {
    Condition Result{0, Condition::Zero};
    for (const auto &[Product, Factor] : Value.Terms) {
        const int64_t Modulus = modulusOf(Product);
        if (Modulus && (!Result.Modulus || Result.Modulus == Modulus))
            Result = {Result.Value + Product[0]->Operands[0] * Factor, Condition::Multiple, Modulus};
        else
            Result.Value = Result.Value + Poly(Product, Factor);
    }
    return Result;
}

/// Whether it is 0 or 1.
static bool isBit(const Poly &Value) {
    const Atom *A = Value.constantTerm() == 0 ? Value.loneAtom() : nullptr;
    if (A && A->Kind == Atom::Index)
        return A->Of->First == 0 && A->Of->Step == 1 && A->Of->limit() == 1;
    return Value == 0 || Value == 1 ||
           (A && modulusOf({A}) == 2 && (A->Kind == Atom::Residue || cannotWrap(A->Operands[0], false)));
}

/// A parity that is not one of 0 and 1 is the other.
static Condition whereNotZero(const Poly &Value) {
    for (const auto &[Product, Factor] : Value.Terms) {
        const Poly Parity(Product, 1), Other = Parity - Value * Factor;
        if (modulusOf(Product) == 2 && std::abs(Factor) == 1 &&
            (Other == 0 || (isBit(Parity) && isBit(Other)))) {
            Condition Result = whereZero(Value);
            Result.Value = Result.Value + 1;
            if (Result.Modulus == 2)
                return Result;
        }
    }
    return {Value, Condition::NotZero};
}

/// Whether unsigned arithmetic may give the test another outcome than its polynomial has, for some values of
/// the invariants: as in `(unsigned)shift < n`, `i < n - 1` and `(seed + i) % 3`.
static bool mayWrap(const Evaluator &Values, const Expr *Test, const Poly &Value) {
    auto isSigned = [](const Atom *A) { return A->Source && A->Source->getType()->isSignedIntegerType(); };
    if (const auto *Compare = dyn_cast<BinaryOperator>(Test);
        Compare && Compare->isComparisonOp() && Compare->getLHS()->getType()->isUnsignedIntegerType())
        for (const Poly &Side : {Values.integer(Compare->getLHS()), Values.integer(Compare->getRHS())})
            if (Side.any(isSigned) || (Compare->isRelationalOp() && !cannotWrap(Side, true)))
                return true;
    auto isUnsigned = [](const Atom *A) {
        const VarDecl *Index = A->Kind == Atom::Index ? A->Of->Head.Index : nullptr;
        return Index ? Index->getType()->isUnsignedIntegerType()
                     : A->Source && A->Source->getType()->isUnsignedIntegerType();
    };
    auto isInvariant = [](const Atom *A) { return A->Kind == Atom::Invariant; };
    const bool DividesUnsigned = anyPart(Test, [](const Stmt *S) {
        return asBinary(S, BO_Rem) && cast<Expr>(S)->getType()->isUnsignedIntegerType();
    });
    return Value.any([&](const Atom *A) {
        return A->wraps() && !llvm::isPowerOf2_64(A->Operands[1].constant().value_or(1)) &&
               A->Operands[0].any(isInvariant) && (DividesUnsigned || A->Operands[0].any(isUnsigned));
    });
}

static void addConditions(const Evaluator &Values, const Expr *Test, bool Holds, std::vector<Condition> &To) {
    const Expr *Bare = Test->IgnoreParenImpCasts();
    if (const Expr *Negated = operandOf(Bare, UO_LNot))
        return addConditions(Values, Negated, !Holds, To);
    if (const BinaryOperator *Both = asBinary(Bare, Holds ? BO_LAnd : BO_LOr)) {
        addConditions(Values, Both->getLHS(), Holds, To);
        return addConditions(Values, Both->getRHS(), Holds, To);
    }
    const Poly Truth = Values.choose(Test, 1, 0);
    const Atom *Choice = Truth.loneAtom();
    if (!Choice || hasLargeFactor(Choice->Operands[0]) || mayWrap(Values, Bare, Choice->Operands[0]))
        return;
    const Poly &Value = Choice->Operands[0];
    const bool IsFirstArm = (Choice->Operands[1] == 1) == Holds;
    if (Choice->Kind == Atom::IfPositive)
        To.push_back({IsFirstArm ? Value : Poly(-1) - Value, Condition::NotNegative});
    else
        To.push_back(IsFirstArm ? whereZero(Value) : whereNotZero(Value));
}

void noteBranches(Nest &N, const Evaluator &Values, const IfStmt *If) {
    // A `case` leads into a branch past its test.
    const bool HasCase = anyPart(N.U.parentOf(If), [](const Stmt *S) { return isa<SwitchCase>(S); });
    if (HasCase || If->getCond()->HasSideEffects(N.U.Context))
        return;
    for (const bool Holds : {true, false})
        addConditions(Values, If->getCond(), Holds, N.Branches[{If, Holds}]);
}

bool endsInJump(const Stmt *S) {
    const auto *Block = dyn_cast<CompoundStmt>(S);
    return Block ? !Block->body_empty() && endsInJump(Block->body_back())
                 : isa<ContinueStmt, BreakStmt, ReturnStmt>(S);
}

std::vector<Condition> conditionsAt(const Nest &N, const Stmt *Part) {
    std::vector<Condition> Result;
    auto add = [&](const Stmt *If, bool Holds) {
        if (const auto Found = N.Branches.find({If, Holds}); Found != N.Branches.end())
            llvm::append_range(Result, Found->second);
    };
    for (; Part && Part != N.Mark.Loop && !N.HasLabels && !N.Branches.empty(); Part = N.U.parentOf(Part)) {
        const Stmt *Around = N.U.parentOf(Part);
        if (const auto *If = dyn_cast_or_null<IfStmt>(Around); If && Part != If->getCond())
            add(If, Part == If->getThen());
        if (!isa_and_nonnull<CompoundStmt>(Around))
            continue;
        for (auto Earlier = Around->child_begin(); Earlier != Around->child_end() && *Earlier != Part;
             ++Earlier)
            if (const auto *If = dyn_cast<IfStmt>(*Earlier); If && endsInJump(If->getThen()))
                add(If, false);
    }
    return Result;
}

} // namespace hpf
