// Recognizes counted loops.
#include "ir/Loop.h"
#include "source/Syntax.h"

using namespace clang;

namespace hpf {

std::vector<const Expr *> commaParts(const Expr *E) {
    const auto *Comma = E ? dyn_cast<BinaryOperator>(E->IgnoreParens()) : nullptr;
    if (!Comma || !Comma->isCommaOp())
        return E ? std::vector{E->IgnoreParens()} : std::vector<const Expr *>();
    std::vector<const Expr *> Parts = commaParts(Comma->getLHS());
    llvm::append_range(Parts, commaParts(Comma->getRHS()));
    return Parts;
}

/// step := i++ | i-- | ++i | --i | i += e | i -= e | i = i + e | i = e + i | i = i - e
bool parseStep(const Expr *E, const VarDecl *Index, Header &H) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
        H.Subtracts = Unary->isDecrementOp();
        return true;
    }
    const auto *Assignment = cast<BinaryOperator>(E);
    H.Step = Assignment->getRHS();
    H.Subtracts = Assignment->getOpcode() == BO_SubAssign;
    if (Assignment->getOpcode() != BO_Assign)
        return (H.Subtracts || Assignment->getOpcode() == BO_AddAssign) && H.Step->getType()->isIntegerType();
    const auto *Sum = dyn_cast<BinaryOperator>(H.Step->IgnoreParenImpCasts());
    if (!Sum || !Sum->isAdditiveOp())
        return false;
    H.Subtracts = Sum->getOpcode() == BO_Sub;
    H.FitsOpenMP = false;
    bool Left = variableOf(Sum->getLHS()) == Index;
    H.Step = Left ? Sum->getRHS() : Sum->getLHS();
    return (Left || (!H.Subtracts && variableOf(Sum->getRHS()) == Index)) &&
           H.Step->getType()->isIntegerType();
}

static void parseInit(const Stmt *Init, const VarDecl *Index, Header &H) {
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Init)) {
        H.DeclaresIndex = llvm::is_contained(Declaration->decls(), Index) && Index->getInit();
        H.DoesMore |= !H.DeclaresIndex || !Declaration->isSingleDecl();
        H.First = H.DeclaresIndex ? Index->getInit() : H.First;
        return;
    }
    H.FitsOpenMP &= isa_and_nonnull<BinaryOperator>(Init);
    for (const Expr *Part : commaParts(cast_or_null<Expr>(Init))) {
        const auto *Assignment = dyn_cast<BinaryOperator>(Part);
        if (Assignment && Assignment->getOpcode() == BO_Assign && variableOf(Assignment->getLHS()) == Index) {
            H.First = Assignment->getRHS();
            H.FitsOpenMP &= isa<DeclRefExpr>(Assignment->getLHS());
        } else {
            H.DoesMore = true;
        }
    }
}

/// Sees through casts that keep the index's value.
static const Expr *unwidened(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    const auto *Cast = dyn_cast<CStyleCastExpr>(E);
    const VarDecl *Inner = Cast ? variableOf(Cast->getSubExpr()) : nullptr;
    if (Inner && Cast->getType()->isIntegerType() && Inner->getType()->isIntegerType() &&
        Inner->getASTContext().getTypeSize(Cast->getType()) >= 32)
        return Cast->getSubExpr()->IgnoreParenImpCasts();
    return E;
}

Header parseHeader(const ForStmt *For) {
    Header H;
    auto fail = [&](const Stmt *Where, const char *Problem) {
        H.Problem = Problem;
        H.Where = Where ? Where->getSourceRange() : SourceRange(For->getForLoc());
        return H;
    };
    const auto *Test =
        For->getCond() ? dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts()) : nullptr;
    if (!Test || !Test->isComparisonOp() || Test->getOpcode() == BO_EQ)
        return fail(For->getCond(), "the condition of a parallel loop must compare its index with a bound");

    std::vector<const Expr *> Steps = commaParts(For->getInc());
    auto stepOf = [&](const Expr *Side) {
        const VarDecl *Variable = variableOf(unwidened(Side));
        auto Step = llvm::find_if(
            Steps, [&](const Expr *E) { return Variable && variableOf(storedBy(E)) == Variable; });
        return Step == Steps.end() ? nullptr : *Step;
    };
    bool Reversed = !stepOf(Test->getLHS());
    const Expr *Side = Reversed ? Test->getRHS() : Test->getLHS(), *Step = stepOf(Side);
    const VarDecl *Index = variableOf(unwidened(Side));
    if (!Step)
        return fail(Test, "the condition of a parallel loop must compare its index with a bound; solve it "
                          "for the index, as in 'i < n'");
    if (!Index->getType()->isIntegerType() || Index->getType()->isBooleanType() ||
        Index->getASTContext().getTypeSize(Index->getType()) > 64)
        return fail(Side, "the index of a parallel loop must be an integer; count with one, and step the "
                          "other variable beside it");
    H.Bound = Reversed ? Test->getLHS() : Test->getRHS();
    if (!H.Bound->getType()->isIntegerType())
        return fail(H.Bound, "the bound of a parallel loop must be an integer, or a real number that the "
                             "loop does not change; compute it before the loop");
    if (!parseStep(Step, Index, H))
        return fail(Step, "a parallel loop must add an integer step to its index, or subtract one");

    H.Relation = Reversed ? BinaryOperator::reverseComparisonOp(Test->getOpcode()) : Test->getOpcode();
    H.DoesMore = Steps.size() > 1;
    H.First = unwidened(Side);
    parseInit(For->getInit(), Index, H);
    if (const QualType Type = Index->getType();
        Type->isUnsignedIntegerType() && !isWide(Type) && H.Subtracts &&
        isa<CStyleCastExpr>(Side->IgnoreParenImpCasts()) &&
        Side->IgnoreParenImpCasts()->getType()->isSignedIntegerType() &&
        !constantOf(H.First, Index->getASTContext()))
        return fail(Side, "an index that counts down to a signed bound must be signed; declare it with the "
                          "type of its cast");
    H.FitsOpenMP &= !H.DoesMore && H.Relation != BO_NE && For->getCond() == Test && For->getInc() == Step &&
                    isa<DeclRefExpr>(Side->IgnoreImpCasts()) && isa<DeclRefExpr>(*Step->child_begin()) &&
                    !Index->getType()->isEnumeralType() &&
                    Index->getASTContext().getTypeSize(Index->getType()) >= 32;
    H.Index = Index;
    return H;
}

bool Header::startsFromVariable() const {
    const VarDecl *Variable = variableOf(First);
    return Variable && Variable != Index &&
           Index->getASTContext().hasSameUnqualifiedType(Variable->getType(), Index->getType()) &&
           !Variable->getType().isVolatileQualified();
}

bool isWide(QualType Type) {
    if (const auto *Enumeration = Type->getAs<EnumType>())
        Type = Enumeration->getDecl()->getIntegerType();
    return Type->isSpecificBuiltinType(BuiltinType::ULong) ||
           Type->isSpecificBuiltinType(BuiltinType::ULongLong);
}

int Loop::direction() const {
    if (Head.Relation != BO_NE)
        return Head.Relation == BO_LT || Head.Relation == BO_LE ? 1 : -1;
    int64_t Known = Step.constant().value_or(0);
    return static_cast<int>(Known > 0) - static_cast<int>(Known < 0);
}

Poly Loop::limit() const {
    return Head.Relation == BO_LE || Head.Relation == BO_GE ? Bound : Bound - direction();
}

std::string indexType(const Loop &L) { return builtinName(L.Head.Index->getType()); }

} // namespace hpf
