// Recognizes reduction statements.
#include "analysis/Reductions.h"

using namespace clang;

namespace hpf {

const char *spelling(ReductionOp Op) {
    static const char *const Names[] = {"", "+", "*", "&", "|", "^", "&&", "||", "min", "max"};
    return Names[static_cast<int>(Op)];
}

namespace {

constexpr ReductionOp NoOp = ReductionOp::Inferred;

ReductionOp arithmeticOp(BinaryOperatorKind Kind) {
    static const std::map<BinaryOperatorKind, ReductionOp> Ops = {
        {BO_Add, ReductionOp::Add},    {BO_Sub, ReductionOp::Add},  {BO_Mul, ReductionOp::Multiply},
        {BO_And, ReductionOp::BitAnd}, {BO_Or, ReductionOp::BitOr}, {BO_Xor, ReductionOp::BitXor},
        {BO_LAnd, ReductionOp::And},   {BO_LOr, ReductionOp::Or}};
    auto Op = Ops.find(Kind);
    return Op == Ops.end() ? NoOp : Op->second;
}

/// What it computes to take `Taken` when `Test` holds, and `Other` when it does not.
ReductionOp selectionOp(const Expr *Test, const Expr *Taken, const Expr *Other) {
    const auto *Compare = dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts());
    if (!Compare || !Compare->isRelationalOp())
        return NoOp;
    bool Greater = Compare->getOpcode() == BO_GT || Compare->getOpcode() == BO_GE;
    if (sameExpression(Compare->getLHS(), Taken) && sameExpression(Compare->getRHS(), Other))
        return Greater ? ReductionOp::Max : ReductionOp::Min;
    if (sameExpression(Compare->getLHS(), Other) && sameExpression(Compare->getRHS(), Taken))
        return Greater ? ReductionOp::Min : ReductionOp::Max;
    return NoOp;
}

/// fmax and fmin, or a function of the program's that just returns the larger or smaller argument.
ReductionOp functionOp(const FunctionDecl *Function) {
    if (StringRef Name = libraryName(Function);
        Name.size() <= 5 && (Name.starts_with("fmax") || Name.starts_with("fmin")))
        return Name.starts_with("fmax") ? ReductionOp::Max : ReductionOp::Min;
    const auto *Body = Function ? dyn_cast_or_null<CompoundStmt>(Function->getBody()) : nullptr;
    const auto *Return = Body && Body->size() == 1 ? dyn_cast<ReturnStmt>(Body->body_front()) : nullptr;
    const auto *Choice = Return && Return->getRetValue()
                             ? dyn_cast<ConditionalOperator>(Return->getRetValue()->IgnoreParenImpCasts())
                             : nullptr;
    if (!Choice || !variableOf(Choice->getTrueExpr()) || !variableOf(Choice->getFalseExpr()))
        return NoOp;
    return selectionOp(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
}

class Recognizer {
public:
    Recognizer(const Program &P, const Directive &Mark) : P(P), U(P.U), Mark(Mark) {}

    std::vector<Reduction> run() {
        std::vector<Reduction> Result;
        for (const ReductionClause &Clause : Mark.Reductions) {
            for (const Operand *Item :
                 ArrayRef(Clause.Items).take_front(Clause.HasLocations ? 1 : Clause.Items.size())) {
                Reduction R = describe(Item->Value);
                R.Op = Clause.Op;
                for (const Operand *Location :
                     ArrayRef(Clause.Items).drop_front(Clause.HasLocations ? 1 : Clause.Items.size()))
                    R.Locations.push_back(describe(Location->Value, true));
                if (!R.Locations.empty() && R.Storage != Reduction::Scalar)
                    U.Report.error(R.Item->getSourceRange(), "'maxloc' and 'minloc' take a scalar");
                recognize(R);
                R.Op = R.Op == NoOp ? ReductionOp::Add : R.Op;
                Result.push_back(std::move(R));
            }
        }
        return Result;
    }

    Reduction imply(const Expr *Item, const std::vector<const Expr *> &Elements) {
        Reduction R;
        R.Item = Item;
        R.Storage = Reduction::Scatter;
        R.Element = Elements.front()->getType();
        R.Uses = Elements;
        R.IsImplied = true;
        recognize(R);
        return R;
    }

private:
    const Stmt *userOf(const Stmt *S) const {
        do
            S = U.parentOf(S);
        while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(S));
        return S;
    }

    Reduction describe(const Expr *Item, bool IsLocation = false) {
        Reduction R;
        R.Item = Item = Item->IgnoreParens();
        QualType Type = Item->getType();
        bool Indexed = !IsLocation && (Type->isArrayType() || Type->isPointerType());
        R.Element =
            U.Context.getBaseElementType(Indexed && Type->isPointerType() ? Type->getPointeeType() : Type);
        if (Indexed)
            R.Storage = Type->isPointerType() || Type->isIncompleteType() || P.Pointers.pointsToMapped(Item)
                            ? Reduction::Scatter
                            : Reduction::Array;
        if (!Item->isLValue() || Item->refersToBitField() || Item->HasSideEffects(U.Context))
            U.Report.error(Item->getSourceRange(), "a reduction needs a variable, a member or an array");
        else if (IsLocation ? holdsPointer(Type) || Type->isArrayType() : !R.Element->isArithmeticType())
            U.Report.error(Item->getSourceRange(),
                           "cannot reduce " + U.quote(Item) + ", which is not arithmetic");
        else if (llvm::any_of(Items, [&](const Expr *Other) { return sameExpression(Other, Item); }))
            U.Report.error(Item->getSourceRange(), U.quote(Item) + " is in two reductions");
        else
            forEachPart(Mark.Loop, [&](const Stmt *S) {
                if (isa<Expr>(S) && !isa<ParenExpr, ImplicitCastExpr>(S) &&
                    sameExpression(cast<Expr>(S), Item))
                    R.Uses.push_back(cast<Expr>(S));
            });
        Items.push_back(Item);
        return R;
    }

    /// Without the conversions that <tgmath.h> adds.
    const Expr *asWritten(const Expr *Argument) const {
        const auto *Cast = dyn_cast<CStyleCastExpr>(Argument->IgnoreParenImpCasts());
        return Cast && U.Context.getSourceManager().isInSystemMacro(Cast->getBeginLoc())
                   ? asWritten(Cast->getSubExpr())
                   : Argument->IgnoreParenImpCasts();
    }

    /// For a use of an array, the element around it.
    const Expr *elementAt(const Expr *Use) const {
        while (Use->getType()->isArrayType() || Use->getType()->isPointerType()) {
            const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(Use));
            if (!Element)
                break;
            Use = Element;
        }
        return Use;
    }

    void recognize(Reduction &R) {
        std::vector<const Expr *> Elements;
        for (const Expr *Use : R.Uses)
            Elements.push_back(elementAt(Use));
        if (R.Storage == Reduction::Scatter)
            R.Uses = Elements;
        Explained.clear();
        Declared = R.Op;
        unsigned Errors = U.Report.errorCount();
        for (const Expr *Element : Elements)
            if (storedBy(userOf(Element)) == Element)
                recognizeStore(R, cast<Expr>(userOf(Element)));
        for (const Reduction &Location : R.Locations)
            llvm::append_range(Elements, Location.Uses);
        for (const Expr *Element : Elements)
            if (!Explained.count(Element) && Errors == U.Report.errorCount())
                U.Report.error(Element->getSourceRange(),
                               U.quote(Element) +
                                   " is being reduced, so only its reduction statements may use it");
    }

    void recognizeStore(Reduction &R, const Expr *Store) {
        const Expr *Target = storedBy(Store);
        Explained.insert(Target);
        ReductionOp Op = storeOp(R, Store, Target);
        if (Op == NoOp || !U.isDiscarded(Store))
            return U.Report.error(Store->getSourceRange(),
                                  "this is not a reduction statement for " + U.quote(R.Item));
        if (R.Op != NoOp && R.Op != Op)
            return U.Report.error(Store->getSourceRange(), "the reduction of " + U.quote(R.Item) +
                                                               " uses operator " + quoted(spelling(R.Op)) +
                                                               ", but this statement uses " +
                                                               quoted(spelling(Op)));
        R.Op = Op;
        R.Stores.push_back(Store);
        const auto *Update = dyn_cast<BinaryOperator>(Store);
        bool Rounds = Update && R.Element->isIntegerType() &&
                      (Update->isCompoundAssignmentOp() ? Update->getRHS()->IgnoreParenImpCasts()
                                                        : Update->getRHS()->IgnoreParenCasts())
                          ->getType()
                          ->isFloatingType();
        if (Rounds && (Op == ReductionOp::Add || Op == ReductionOp::Multiply))
            U.Report.error(Store->getSourceRange(),
                           "each step rounds the integer " + U.quote(R.Item) +
                               ", so the order matters; cast the operand to an integer");
    }

    ReductionOp storeOp(Reduction &R, const Expr *Store, const Expr *Target) {
        const auto *Assignment = dyn_cast<BinaryOperator>(Store);
        if (!Assignment)
            return ReductionOp::Add;
        if (Assignment->isCompoundAssignmentOp())
            return arithmeticOp(BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode()));
        const Expr *Value = Assignment->getRHS()->IgnoreParenImpCasts();
        if (ReductionOp Op = guardedOp(R, Assignment); Op != NoOp || !R.Locations.empty())
            return Op;
        if (ReductionOp Op = combination(Value, Target); Op != NoOp) {
            const auto *Call = dyn_cast<CallExpr>(Value);
            for (unsigned K = 0; Call && K < 2 && !libraryName(Call->getDirectCallee()).empty(); ++K)
                if (sameExpression(asWritten(Call->getArg(K)), Target) && R.Element->isRealFloatingType() &&
                    U.Context.getFloatingTypeOrder(Call->getType(), R.Element) >= 0)
                    R.Extremes[Store] = asWritten(Call->getArg(1 - K));
            return Op;
        }
        // A flag that is only ever set to one constant.
        std::optional<int64_t> Constant = constantOf(Value, U.Context);
        if (!Constant || R.Storage != Reduction::Scalar ||
            Flags.try_emplace(R.Item, *Constant).first->second != *Constant)
            return NoOp;
        ReductionOp Op = *Constant ? ReductionOp::Or : ReductionOp::And;
        if (R.Stores.empty() && R.Op != ReductionOp::Add && R.Op != ReductionOp::Multiply)
            R.Op = Op;
        return Op;
    }

    /// The operator by which `Value` combines `Target` with other things, as in `a + s - b`.
    ReductionOp combination(const Expr *Value, const Expr *Target) {
        Value = Value->IgnoreParenImpCasts();
        if (const auto *Cast = dyn_cast<CStyleCastExpr>(Value))
            return U.Context.hasSameUnqualifiedType(Cast->getType(), Target->getType())
                       ? combination(Cast->getSubExpr(), Target)
                       : NoOp;
        ReductionOp Op = NoOp;
        std::vector<const Expr *> Operands;
        if (const auto *Binary = dyn_cast<BinaryOperator>(Value)) {
            Op = arithmeticOp(Binary->getOpcode());
            Operands = {Binary->getLHS(), Binary->getRHS()};
            Operands.resize(Binary->getOpcode() == BO_Sub ? 1 : 2);
        } else if (const auto *Call = dyn_cast<CallExpr>(Value); Call && Call->getNumArgs() == 2) {
            Op = functionOp(Call->getDirectCallee());
            if (Op == NoOp && (Declared == ReductionOp::Min || Declared == ReductionOp::Max) &&
                libraryName(Call->getDirectCallee()).empty())
                Op = Declared;
            Operands = {asWritten(Call->getArg(0)), asWritten(Call->getArg(1))};
        } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Value)) {
            Op = selectionOp(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
            Operands = {Choice->getTrueExpr(), Choice->getFalseExpr()};
        } else if (const auto *Block = dyn_cast<StmtExpr>(Value)) {
            // ({ T x = m, y = e; x > y ? x : y; })
            const auto *Last = dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back());
            const auto *Pick = Last ? dyn_cast<ConditionalOperator>(Last->IgnoreParenImpCasts()) : nullptr;
            const VarDecl *One = Pick ? variableOf(Pick->getTrueExpr()) : nullptr,
                          *Other = Pick ? variableOf(Pick->getFalseExpr()) : nullptr;
            if (!One || !Other || !One->getInit() || !Other->getInit() ||
                anyPart(Block, [](const Stmt *S) { return storedBy(S); }))
                return NoOp;
            Op = selectionOp(Pick->getCond(), Pick->getTrueExpr(), Pick->getFalseExpr());
            Operands = {One->getInit(), Other->getInit()};
        }
        for (const Expr *Operand : Op == NoOp ? std::vector<const Expr *>() : Operands) {
            if (!sameExpression(Operand, Target) && combination(Operand, Target) != Op)
                continue;
            if (sameExpression(Operand, Target))
                explain(Operand, Target);
            if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
                explain(Choice->getCond(), Target);
            return Op;
        }
        return NoOp;
    }

    void explain(const Expr *Within, const Expr *Target) {
        forEachPart(Within, [&](const Stmt *S) {
            if (isa<Expr>(S) && sameExpression(cast<Expr>(S), Target))
                Explained.insert(S);
        });
    }

    /// if ([c &&] e > m) { m = e; [location = x;]... }
    ReductionOp guardedOp(Reduction &R, const BinaryOperator *Assignment) {
        const Stmt *Branch = Assignment;
        while (isa_and_nonnull<CompoundStmt, Expr>(U.parentOf(Branch)))
            Branch = U.parentOf(Branch);
        const auto *If = dyn_cast_or_null<IfStmt>(U.parentOf(Branch));
        if (!If || If->getElse())
            return NoOp;
        std::vector<const Expr *> Tests{If->getCond()};
        for (size_t K = 0; K < Tests.size(); ++K) {
            const auto *Test = dyn_cast<BinaryOperator>(Tests[K]->IgnoreParenImpCasts());
            if (Test && Test->getOpcode() == BO_LAnd)
                Tests.insert(Tests.end(), {Test->getLHS(), Test->getRHS()});
            ReductionOp Op = Test ? selectionOp(Test, Assignment->getRHS(), Assignment->getLHS()) : NoOp;
            if (Op == NoOp)
                continue;
            explain(Test, Assignment->getLHS());
            bool LastWins = Test->getOpcode() == BO_GE || Test->getOpcode() == BO_LE;
            if (!R.Locations.empty() && !R.Stores.empty() && LastWins != R.LastWins)
                U.Report.error(Test->getSourceRange(),
                               "the statements that reduce " + U.quote(R.Item) + " break ties differently");
            if (!R.Locations.empty() &&
                Assignment->getRHS()->IgnoreParenImpCasts()->getType()->isFloatingType() &&
                (!R.Element->isFloatingType() ||
                 U.Context.getFloatingTypeOrder(Assignment->getRHS()->IgnoreParenImpCasts()->getType(),
                                                R.Element) > 0))
                U.Report.error(Assignment->getSourceRange(),
                               "this rounds the candidate, so the location depends on the order; give " +
                                   U.quote(R.Item) + " the candidate's type");
            R.LastWins = LastWins;
            checkBranch(R, Branch, Assignment);
            return Op;
        }
        return NoOp;
    }

    /// Whether the branch runs depends on the order of iterations, so nothing else may happen there.
    void checkBranch(const Reduction &R, const Stmt *Branch, const Expr *Store) {
        forEachPart(Branch, [&](const Stmt *S) {
            const Expr *Target = storedBy(S);
            bool Locates = Target && isa<BinaryOperator>(S) && !isa<CompoundAssignOperator>(S) &&
                           llvm::any_of(R.Locations, [&](const Reduction &L) {
                               return llvm::is_contained(L.Uses, Target);
                           });
            const auto *Call = dyn_cast<CallExpr>(S);
            if (Locates) {
                Explained.insert(Target);
            } else if (S != Store && (Target || isa<BreakStmt, ContinueStmt, GotoStmt>(S) ||
                                      (Call && !P.Calls.of(Call).changesNothing()))) {
                U.Report.error(S->getSourceRange(), "whether this runs depends on the order in which " +
                                                        U.quote(R.Item) + " is reduced");
                if (Target)
                    U.Report.note(Mark.Loc, "list " + U.quote(Target) +
                                                " after it in a 'maxloc' or 'minloc' reduction");
            }
        });
    }

    const Program &P;
    const Unit &U;
    const Directive &Mark;
    std::vector<const Expr *> Items;
    std::set<const Stmt *> Explained;
    ReductionOp Declared = NoOp; ///< By the clause that is being recognized.
    std::map<const Expr *, int64_t> Flags;
};

} // namespace

std::vector<Reduction> findReductions(const Program &P, const Directive &Mark) {
    return Recognizer(P, Mark).run();
}

std::optional<Reduction> reductionOf(const Program &P, const Directive &Mark, const Expr *Item,
                                     const std::vector<const Expr *> &Elements) {
    Reduction R;
    const bool IsValid = P.U.Report.attempt([&] { R = Recognizer(P, Mark).imply(Item, Elements); });
    return IsValid ? std::optional(R) : std::nullopt;
}

} // namespace hpf
