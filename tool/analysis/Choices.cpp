// Matches the spellings of a maximum or a minimum.
#include "analysis/Reductions.h"
#include "directive/Placement.h"

using namespace clang;

namespace hpf {

std::optional<Choice> choiceBy(const Expr *Test, const Expr *Taken, const Expr *Other) {
    const auto *Compare = dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts());
    if (!Compare || !Compare->isRelationalOp())
        return std::nullopt;
    const BinaryOperatorKind Kind = Compare->getOpcode();
    const Expr *Left = Compare->getLHS(), *Right = Compare->getRHS();
    bool IsGreater = Kind == BO_GT || Kind == BO_GE;
    if (!sameExpression(Left, Taken) || !sameExpression(Right, Other)) {
        std::swap(Left, Right);
        IsGreater = !IsGreater;
    }
    if (!sameExpression(Left, Taken) || !sameExpression(Right, Other))
        return std::nullopt;
    return Choice{IsGreater ? ReductionOp::Max : ReductionOp::Min,
                  {Left, Taken},
                  {Right, Other},
                  Left->getType(),
                  Kind == BO_GT || Kind == BO_LT};
}

/// Without the conversions that <tgmath.h> adds.
static const Expr *asWritten(const Unit &U, const Expr *Argument) {
    const auto *Cast = dyn_cast<CStyleCastExpr>(Argument->IgnoreParenImpCasts());
    return Cast && U.Context.getSourceManager().isInSystemMacro(Cast->getBeginLoc())
               ? asWritten(U, Cast->getSubExpr())
               : Argument;
}

static std::optional<Choice> choiceByLibrary(const Unit &U, const CallExpr *Call) {
    const StringRef Name = calleeName(Call);
    if (Call->getNumArgs() != 2 || !(Name.starts_with("fmax") || Name.starts_with("fmin")) ||
        !llvm::is_contained({"", "f", "l", "q", "f32", "f32x", "f64", "f64x", "f128"}, Name.drop_front(4)))
        return std::nullopt;
    return Choice{Name.starts_with("fmax") ? ReductionOp::Max : ReductionOp::Min,
                  {asWritten(U, Call->getArg(0))},
                  {asWritten(U, Call->getArg(1))},
                  Call->getType(),
                  true,
                  true};
}

/// Adds the statements of a block, without the braces inside it.
static void flatten(const Stmt *S, std::vector<const Stmt *> &Statements) {
    if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
        llvm::for_each(Block->body(), [&](const Stmt *Each) { flatten(Each, Statements); });
    else if (S && !isFiller(S))
        Statements.push_back(S);
}

static const Expr *returnedBy(const Stmt *S) {
    return isa<ReturnStmt>(S) ? cast<ReturnStmt>(S)->getRetValue() : nullptr;
}

/// `return a > b ? a : b;`, `if (a > b) return a; return b;`, or `if (b > a) a = b; return a;`
static std::optional<Choice> choiceInBody(const Unit &U, const Stmt *Body) {
    std::vector<const Stmt *> Outer, Branches;
    flatten(Body, Outer);
    if (const Expr *Value = Outer.size() == 1 ? returnedBy(Outer[0]) : nullptr) {
        const auto *Call = dyn_cast<CallExpr>(Value->IgnoreParenImpCasts());
        return Call ? choiceByLibrary(U, Call) : choiceIn(U, Value);
    }
    const auto *If = Outer.empty() ? nullptr : dyn_cast<IfStmt>(Outer[0]);
    if (!If)
        return std::nullopt;
    flatten(If->getThen(), Branches);
    if (Branches.size() != 1)
        return std::nullopt;
    flatten(If->getElse(), Branches);
    const bool HasElse = Branches.size() > 1;
    llvm::append_range(Branches, ArrayRef(Outer).drop_front());
    const Expr *Other = Branches.size() == 2 ? returnedBy(Branches[1]) : nullptr;
    const Expr *Taken = returnedBy(Branches[0]);
    if (const BinaryOperator *Store = asBinary(Branches[0], BO_Assign);
        Store && Other && !HasElse && sameExpression(Store->getLHS(), Other))
        Taken = Store->getRHS();
    return Taken && Other ? choiceBy(If->getCond(), Taken, Other) : std::nullopt;
}

/// The function must pick one of its two parameters, and convert nothing on the way.
static std::optional<Choice> choiceByFunction(const Unit &U, const CallExpr *Call) {
    const FunctionDecl *Callee = definitionCalledBy(Call);
    if (!Callee || Callee->getNumParams() != 2 || Callee->isWeak())
        return std::nullopt;
    std::optional<Choice> Picks = choiceInBody(U, Callee->getBody());
    const QualType Type = Callee->getReturnType();
    if (!Picks || !Type->isRealType() || !holdsAllOf(U.Context, Picks->Type, Type) ||
        variableOf(Picks->First.Compared) == variableOf(Picks->Second.Compared))
        return std::nullopt;
    for (Choice::Side *Side : {&Picks->First, &Picks->Second}) {
        const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Side->Compared));
        if (!Parameter || !U.Context.hasSameUnqualifiedType(Parameter->getType(), Type))
            return std::nullopt;
        *Side = {Call->getArg(Parameter->getFunctionScopeIndex())};
    }
    Picks->Type = Type;
    return Picks;
}

/// `({ T x = m, y = e; x > y ? x : y; })`
static std::optional<Choice> choiceInBlock(const Unit &U, const StmtExpr *Block) {
    const auto *Last = dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back());
    std::optional<Choice> Picks =
        Last && isa<ConditionalOperator>(Last->IgnoreParenImpCasts()) ? choiceIn(U, Last) : std::nullopt;
    if (!Picks || anyPart(Block, storedBy))
        return std::nullopt;
    for (Choice::Side *Side : {&Picks->First, &Picks->Second}) {
        const VarDecl *Copy = variableOf(Side->Compared);
        if (!Copy || !Copy->getInit() || !U.isDeclaredWithin(Copy, Block))
            return std::nullopt;
        const QualType Type = Copy->getType();
        if (!U.Context.hasSameUnqualifiedType(Type, Picks->Type) &&
            !U.Context.hasSameUnqualifiedType(Type, Copy->getInit()->IgnoreParenImpCasts()->getType()))
            return std::nullopt;
        *Side = {Copy->getInit()};
    }
    return Picks;
}

std::optional<Choice> choiceIn(const Unit &U, const Expr *Value) {
    Value = Value->IgnoreParenImpCasts();
    if (const auto *Conditional = dyn_cast<ConditionalOperator>(Value))
        return choiceBy(Conditional->getCond(), Conditional->getTrueExpr(), Conditional->getFalseExpr());
    if (const auto *Block = dyn_cast<StmtExpr>(Value))
        return choiceInBlock(U, Block);
    const auto *Call = dyn_cast<CallExpr>(Value);
    if (!Call || Call->getNumArgs() != 2)
        return std::nullopt;
    return calleeName(Call).empty() ? choiceByFunction(U, Call) : choiceByLibrary(U, Call);
}

bool holdsAllOf(const ASTContext &Context, QualType Outer, QualType Inner) {
    if (!Outer->isRealType() || !Inner->isRealType())
        return false;
    if (Inner->isFloatingType())
        return Outer->isFloatingType() && Context.getFloatingTypeOrder(Outer, Inner) >= 0;
    auto digits = [&](QualType Type) {
        return Type->isFloatingType() ? llvm::APFloat::semanticsPrecision(Context.getFloatTypeSemantics(Type))
                                      : Context.getIntWidth(Type) - Type->isSignedIntegerOrEnumerationType();
    };
    return digits(Outer) >= digits(Inner) &&
           !(Inner->isSignedIntegerOrEnumerationType() && Outer->isUnsignedIntegerOrEnumerationType());
}

/// A variable of the loop that is only ever given magnitudes.
static bool holdsMagnitude(const Program &P, const Directive &Mark, const VarDecl *Variable,
                           llvm::function_ref<bool(const Expr *)> Test) {
    const ForStmt *For = Mark.Loop;
    const bool IsOwn = P.U.isDeclaredWithin(Variable, For);
    if (IsOwn ? Variable->getInit() && !Test(Variable->getInit())
              : !changes(For, Variable) || P.Live.readBeforeWritten(Mark.Function, For, Variable))
        return false;
    return !P.Live.addressTaken(Mark.Function, nullptr, Variable, true) &&
           llvm::all_of(P.U.bindingsOf(Variable), [&](const Binding &Each) {
               return !storedBy(Each.At) || !P.U.isWithin(Each.At, For) || (Each.Value && Test(Each.Value));
           });
}

bool isMagnitude(const Program &P, const Directive &Mark, const Expr *E, unsigned Depth) {
    constexpr unsigned Deepest = 6;
    auto test = [&](const Expr *Part) { return Depth < Deepest && isMagnitude(P, Mark, Part, Depth + 1); };
    E = E->IgnoreParenImpCasts();
    if (isa<FloatingLiteral, IntegerLiteral>(E) || E->getType()->isUnsignedIntegerType())
        return true;
    if (!E->getType()->isFloatingType())
        return false;
    if (const VarDecl *Variable = variableOf(E))
        return holdsMagnitude(P, Mark, Variable, test);
    if (const auto *Cast = dyn_cast<CStyleCastExpr>(E))
        return test(Cast->getSubExpr());
    if (const std::optional<Choice> Picks = choiceIn(P.U, E))
        return test(Picks->First.Compared) && test(Picks->Second.Compared);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
        return (Binary->getOpcode() == BO_Mul && sameExpression(Binary->getLHS(), Binary->getRHS()) &&
                !Binary->HasSideEffects(P.U.Context)) ||
               (asBinary(E, BO_Add, BO_Mul, BO_Div) && test(Binary->getLHS()) && test(Binary->getRHS()));
    const StringRef Name = calleeName(E);
    return Name.starts_with("fabs") || Name.starts_with("cabs") || Name.starts_with("hypot") ||
           (Name.starts_with("sqrt") && test(cast<CallExpr>(E)->getArg(0)));
}

} // namespace hpf
