// Follows a value through private variables, arithmetic, roundings and clamps. Floating-point operations are
// monotone as they are rounded, so they need no margin.
#include "passes/Trends.h"
#include "passes/Common.h"
#include "passes/Slice.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hpf {

static const Stmt *onlyStatement(const Stmt *S) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
    return Block && Block->size() == 1 ? Block->body_front() : S;
}

static std::optional<double> numberOf(const Unit &U, const Expr *E) {
    if (const auto *Literal = dyn_cast<FloatingLiteral>(E->IgnoreParenImpCasts()))
        return Literal->getValueAsApproximateDouble();
    const std::optional<int64_t> Value = constantOf(E->IgnoreParenImpCasts(), U.Context);
    return Value ? std::optional(static_cast<double>(*Value)) : std::nullopt;
}

/// `One - Other`, if they differ by a constant.
static std::optional<double> distance(const Unit &U, const Expr *One, const Expr *Other) {
    auto split = [&](const Expr *E) -> std::pair<const Expr *, double> {
        if (const std::optional<double> Number = numberOf(U, E))
            return {nullptr, *Number};
        const BinaryOperator *Sum = asBinary(E->IgnoreParenImpCasts(), BO_Add, BO_Sub);
        if (const std::optional<double> Term = Sum ? numberOf(U, Sum->getRHS()) : std::nullopt)
            return {Sum->getLHS(), Sum->getOpcode() == BO_Add ? *Term : -*Term};
        return {E, 0};
    };
    const auto [First, Ahead] = split(One);
    const auto [Second, Behind] = split(Other);
    const bool AreAlike = First && Second ? sameExpression(First, Second) : First == Second;
    return AreAlike ? std::optional(Ahead - Behind) : std::nullopt;
}

/// The operand of a comparison for which `Limit` can stand in on one side of it without a step back, as `n -
/// 1` can for `v` in `v >= n`. Null if there is none.
static const Expr *clampedBy(const Unit &U, const Expr *Condition, const Expr *Limit) {
    const BinaryOperator *Test = asBinary(Condition->IgnoreParenImpCasts(), BO_LT, BO_LE, BO_GT, BO_GE);
    if (!Test || Test->getLHS()->getType()->isUnsignedIntegerType())
        return nullptr;
    for (const bool IsLeft : {true, false}) {
        const std::optional<double> Gap = distance(U, Limit, IsLeft ? Test->getRHS() : Test->getLHS());
        const double Across = (asBinary(Test, BO_LT, BO_GE) != nullptr) == IsLeft ? -1 : 1;
        if (Gap == 0.0 || (Gap == Across && Test->getLHS()->getType()->isIntegerType()))
            return IsLeft ? Test->getLHS() : Test->getRHS();
    }
    return nullptr;
}

/// The assignment in `if (v > top) v = top`, or null.
static const BinaryOperator *clampIn(const Unit &U, const Stmt *S) {
    const auto *If = dyn_cast_or_null<IfStmt>(S);
    const BinaryOperator *Store = If ? asBinary(onlyStatement(If->getThen()), BO_Assign) : nullptr;
    const Expr *Tested = Store ? clampedBy(U, If->getCond(), Store->getRHS()) : nullptr;
    return Tested && variableOf(Tested) && variableOf(Tested) == variableOf(Store->getLHS()) ? Store
                                                                                             : nullptr;
}

bool isClamp(const Unit &U, const Stmt *S) {
    const BinaryOperator *First = clampIn(U, S);
    const Stmt *Else = First ? cast<IfStmt>(S)->getElse() : nullptr;
    const BinaryOperator *Second = clampIn(U, Else);
    return First && (!Else || (Second && !cast<IfStmt>(Else)->getElse() &&
                               sameExpression(First->getLHS(), Second->getLHS())));
}

bool isRounded(const Nest &N, const Expr *Element) {
    return anyOrigin(N, Element, [](const Stmt *S) {
        return isa<BinaryOperator, CallExpr>(S) && llvm::any_of(evaluatedChildren(S), [](const Stmt *Part) {
                   return cast<Expr>(Part)->getType()->isFloatingType();
               });
    });
}

bool magnifiesRounding(const Nest &N, const Expr *Element, bool HasRows) {
    return anyOrigin(N, Element, [&](const Stmt *S) {
        if (const Expr *Loaded = loadedBy(S); Loaded && !variableOf(Loaded))
            return isRounded(N, Loaded);
        const BinaryOperator *Step = asBinary(S, BO_Mul, BO_Shl, BO_Rem, BO_And);
        const bool IsStride =
            HasRows && asBinary(S, BO_Mul) && !isa<IntegerLiteral>(Step->getLHS()->IgnoreParenImpCasts());
        return Step && !IsStride && Step->getType()->isIntegerType() && isRounded(N, Step);
    });
}

namespace {

class TrendFinder {
public:
    TrendFinder(const Nest &N, const Loop &L) : N(N), U(N.U), L(L) {}

    Trend run(const Expr *E, bool IsAddress) {
        bool IsMasked = anyPart(L.Statement, llvm::IsaPred<ContinueStmt>);
        for (const Stmt *S = E; S != L.Statement; S = U.parentOf(S)) {
            if (const Loop *Inner = N.loopAt(S); Inner && !hasFixedBounds(*Inner))
                return Trend::Unknown;
            IsMasked |= isa<IfStmt, AbstractConditionalOperator>(S) || asBinary(S, BO_LAnd, BO_LOr);
        }
        const Trend Result = IsAddress && E->isLValue() ? address(E) : value(E);
        // An affine subscript cannot wrap around between two elements that exist.
        const bool MayJump = (Wraps && IsMasked) || ((Wraps || WrapsWide) && Bends);
        return Result == Trend::Monotone && MayJump ? Trend::Unknown : Result;
    }

private:
    bool hasFixedBounds(const Loop &Inner) {
        const Header &Head = Inner.Head;
        return Head.Index && !Head.DoesMore && !Inner.IsLeftEarly && !mentions(Head.First, Head.Index) &&
               isFixed(Head.First) && isFixed(Head.Bound) && (!Head.Step || isFixed(Head.Step));
    }

    bool isFixed(const Expr *E) { return value(E) == Trend::Fixed; }

    /// Of a function that is monotone in each operand.
    static Trend both(Trend One, Trend Other) {
        return One == Trend::Fixed ? Other : Other == Trend::Fixed ? One : Trend::Unknown;
    }

    Trend bent(Trend Operand) {
        Bends |= Operand == Trend::Monotone;
        return Operand;
    }

    Trend ofAnyOther(const Expr *E) {
        const bool AreFixed =
            !isa<StmtExpr, OpaqueValueExpr>(E) &&
            llvm::all_of(evaluatedChildren(E), [&](const Stmt *Part) { return isFixed(cast<Expr>(Part)); });
        return AreFixed ? Trend::Fixed : Trend::Unknown;
    }

    Trend address(const Expr *E) {
        E = E->IgnoreParens();
        if (const VarDecl *Variable = variableAt(E))
            return definitionsWithin(Variable).empty() ? Trend::Fixed : Trend::Unknown;
        if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
            return both(value(Element->getBase()), value(Element->getIdx()));
        if (const auto *Member = dyn_cast<MemberExpr>(E))
            return value(Member->getBase());
        const Expr *Pointer = operandOf(E, UO_Deref);
        return Pointer ? value(Pointer) : ofAnyOther(E);
    }

    Trend value(const Expr *E) {
        constexpr int MostSteps = 2000;
        if (++Steps > MostSteps)
            return Trend::Unknown;
        const Trend Result = operation(E->IgnoreParens());
        if (Result == Trend::Monotone && E->getType()->isUnsignedIntegerType())
            (U.Context.getIntWidth(E->getType()) < 64 ? Wraps : WrapsWide) = true;
        return Result;
    }

    Trend operation(const Expr *E) {
        if (const Expr *Loaded = loadedBy(E); Loaded && variableOf(Loaded))
            return variable(Loaded);
        if (loadedBy(E))
            return ofAnyOther(E);
        if (E->isLValue())
            return address(E);
        if (const auto *Cast = dyn_cast<CastExpr>(E))
            return converted(Cast);
        if (const auto *Binary = dyn_cast<BinaryOperator>(E); Binary && !storedBy(E))
            return arithmetic(Binary->getOpcode(), value(Binary->getLHS()), value(Binary->getRHS()));
        if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
            return clamped(Choice);
        if (const auto *Call = dyn_cast<CallExpr>(E))
            return called(Call);
        for (const UnaryOperatorKind Kind : {UO_AddrOf, UO_Minus, UO_Plus})
            if (const Expr *Operand = operandOf(E, Kind))
                return value(Operand);
        return storedBy(E) ? Trend::Unknown : ofAnyOther(E);
    }

    Trend converted(const CastExpr *Cast) {
        const Expr *From = Cast->getSubExpr();
        const Trend Operand = value(From);
        if (Operand != Trend::Monotone)
            return Operand;
        switch (Cast->getCastKind()) {
        case CK_IntegralCast:
            Wraps |= U.Context.getIntWidth(Cast->getType()) < U.Context.getIntWidth(From->getType());
            [[fallthrough]];
        case CK_FloatingToIntegral:
            return U.Context.getIntWidth(Cast->getType()) >= 32 ? Operand : Trend::Unknown;
        case CK_IntegralToFloating:
            return bent(Operand);
        case CK_FloatingCast:
        case CK_ArrayToPointerDecay:
        case CK_BitCast:
        case CK_NoOp:
            return Operand;
        default:
            return Trend::Unknown;
        }
    }

    Trend arithmetic(BinaryOperatorKind Kind, Trend Left, Trend Right) {
        if (Kind == BO_Add || Kind == BO_Sub || Kind == BO_Mul)
            return both(Left, Right);
        if (Right == Trend::Fixed && (Kind == BO_Div || Kind == BO_Shr))
            return bent(Left);
        return Left == Trend::Fixed && Right == Trend::Fixed ? Trend::Fixed : Trend::Unknown;
    }

    /// The value that one or two nested choices keep between limits that are fixed, or null.
    const Expr *subjectOf(const ConditionalOperator *Choice, bool IsOuter) {
        for (auto [Limit, Rest] : {std::pair(Choice->getTrueExpr(), Choice->getFalseExpr()),
                                   {Choice->getFalseExpr(), Choice->getTrueExpr()}}) {
            const Expr *Tested = clampedBy(U, Choice->getCond(), Limit), *Kept = Rest;
            if (const auto *Inner = dyn_cast<ConditionalOperator>(Rest->IgnoreParenImpCasts());
                Inner && IsOuter && Tested && !sameExpression(Tested, Rest))
                Kept = subjectOf(Inner, false);
            if (Tested && Kept && sameExpression(Tested, Kept) && isFixed(Limit))
                return Tested;
        }
        return nullptr;
    }

    Trend clamped(const ConditionalOperator *Choice) {
        const Expr *Subject = subjectOf(Choice, true);
        return Subject ? bent(value(Subject)) : ofAnyOther(Choice);
    }

    /// Of a body that is one `return`, behind at most two that clamp what it returns.
    Trend returned(const CompoundStmt *Body) {
        const auto *Last =
            Body->body_empty() || Body->size() > 3 ? nullptr : dyn_cast<ReturnStmt>(Body->body_back());
        if (!Last || !Last->getRetValue())
            return Trend::Unknown;
        for (const Stmt *S : llvm::drop_end(Body->body())) {
            const auto *If = dyn_cast<IfStmt>(S);
            const auto *Early =
                If && !If->getElse() ? dyn_cast<ReturnStmt>(onlyStatement(If->getThen())) : nullptr;
            const Expr *Tested =
                Early && Early->getRetValue() ? clampedBy(U, If->getCond(), Early->getRetValue()) : nullptr;
            if (!Tested || !sameExpression(Tested, Last->getRetValue()) || !isFixed(Early->getRetValue()))
                return Trend::Unknown;
        }
        const Trend Result = value(Last->getRetValue());
        return Body->size() > 1 ? bent(Result) : Result;
    }

    Trend called(const CallExpr *Call) {
        static const std::set<StringRef> Monotone{"floor", "ceil",  "round",     "lround", "trunc",
                                                  "rint",  "lrint", "nearbyint", "fmin",   "fmax"};
        constexpr int Deepest = 4;
        std::vector<Trend> Arguments;
        Trend All = Trend::Fixed;
        for (const Expr *Argument : Call->arguments())
            All = both(All, Arguments.emplace_back(value(Argument)));
        const StringRef Name = calleeName(Call);
        if (!calleeOf(Call))
            return Trend::Unknown;
        if (All == Trend::Fixed || Monotone.count(Name) ||
            (Name.ends_with("f") && Monotone.count(Name.drop_back())))
            return bent(All);
        const FunctionDecl *Callee = definitionCalledBy(Call);
        if (!Callee || Callee->getNumParams() != Arguments.size() || Depth == Deepest ||
            anyPart(Callee->getBody(), storedBy))
            return Trend::Unknown;
        llvm::SaveAndRestore Frame(Assumed, Assumed);
        llvm::SaveAndRestore Deeper(Depth, Depth + 1);
        for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Arguments))
            Assumed[Parameter] = Argument;
        return returned(cast<CompoundStmt>(Callee->getBody()));
    }

    std::vector<const Expr *> definitionsWithin(const VarDecl *Variable) const {
        std::vector<const Expr *> All = definitionsOf(N, Variable);
        llvm::erase_if(All, [&](const Expr *E) { return !U.isWithin(E, L.Statement); });
        return All;
    }

    /// The block that makes a definition whenever it runs, be it as a clamp; or null.
    const Stmt *blockOf(const Expr *Definition) const {
        const Stmt *S = U.parentOf(Definition);
        if (isa<CompoundStmt>(S) && clampIn(U, U.parentOf(S)) == Definition)
            S = U.parentOf(S);
        for (; !isa<CompoundStmt>(S); S = U.parentOf(S))
            if (!isa<DeclStmt, ParenExpr>(S) && !asBinary(S, BO_Comma) && !isClamp(U, S))
                return nullptr;
        return S;
    }

    /// Whether each run of one block gives the variable its value anew, and in the same way, for this use.
    bool isSetAlike(const VarDecl *Variable, ArrayRef<const Expr *> Definitions, const Expr *Use) const {
        const Stmt *Block = blockOf(Definitions.front()), *Around = Block;
        if (!Block || !U.isWithin(Use, Block) ||
            llvm::any_of(Definitions, [&](const Expr *E) { return blockOf(E) != Block; }))
            return false;
        while (!isLoop(Around))
            Around = U.parentOf(Around);
        return U.isDeclaredWithin(Variable, bodyOf(Around)) ||
               (isa<ForStmt>(Around) &&
                !N.P.Live.readBeforeWritten(N.Mark.Function, cast<ForStmt>(Around), Variable));
    }

    Trend defined(const VarDecl *Variable, const Expr *Definition) {
        const Trend Before = Assumed.at(Variable);
        if (Definition == Variable->getInit())
            return value(Definition);
        const auto *Store = dyn_cast<BinaryOperator>(Definition);
        if (!Store || !variableOf(Store->getLHS()))
            return Trend::Unknown;
        if (Store->isCompoundAssignmentOp()) {
            const Trend Result = arithmetic(BinaryOperator::getOpForCompoundAssignment(Store->getOpcode()),
                                            Before, value(Store->getRHS()));
            return U.Context.getTypeSize(Variable->getType()) >= 32 ? Result : Trend::Unknown;
        }
        if (U.parentOf(Store) == blockOf(Store) || !isa<IfStmt, CompoundStmt>(U.parentOf(Store)))
            return value(Store->getRHS());
        return isFixed(Store->getRHS()) ? bent(Before) : Trend::Unknown;
    }

    Trend variable(const Expr *Use) {
        const VarDecl *Variable = variableOf(Use);
        if (isa<ParmVarDecl>(Variable) && Depth > 0)
            return Assumed.count(Variable) ? Assumed.at(Variable) : Trend::Unknown;
        for (const Loop &Each : N.Loops)
            if (Each.Head.Index == Variable && Each.isWithin(&L) && U.isWithin(Use, Each.For->getBody()))
                return &Each == &L ? Trend::Monotone : hasFixedBounds(Each) ? Trend::Fixed : Trend::Unknown;
        const std::vector<const Expr *> Definitions = definitionsWithin(Variable);
        if (Definitions.empty())
            return changes(L.Statement, Variable) ? Trend::Unknown : Trend::Fixed;
        if (!isSetAlike(Variable, Definitions, Use))
            return Trend::Unknown;
        if (const auto Known = Assumed.find(Variable); Known != Assumed.end())
            return Known->second;
        // One definition may use what another has given it.
        llvm::SaveAndRestore Before(Assumed, Assumed);
        for (const Trend Guess : {Trend::Fixed, Trend::Monotone}) {
            Assumed[Variable] = Guess;
            if (llvm::all_of(Definitions, [&](const Expr *E) { return defined(Variable, E) <= Guess; }))
                return Guess;
        }
        return Trend::Unknown;
    }

    const Nest &N;
    const Unit &U;
    const Loop &L;
    std::map<const VarDecl *, Trend>
        Assumed; ///< Parameters, and variables whose definitions are being followed.
    int Steps = 0, Depth = 0;
    /// What has happened to a monotone value: arithmetic modulo 2^32, modulo 2^64, and any that is not
    /// affine.
    bool Wraps = false, WrapsWide = false, Bends = false;
};

} // namespace

Trend trendOfValue(const Nest &N, const Expr *E, const Loop &L) { return TrendFinder(N, L).run(E, false); }

Trend trendOfAddress(const Nest &N, const Expr *E, const Loop &L) { return TrendFinder(N, L).run(E, true); }

} // namespace hpf
