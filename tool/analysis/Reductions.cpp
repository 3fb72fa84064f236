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

/// Whether the integer is never below 0, or with `IsTruth`, never other than 0 or 1.
bool isNatural(const Expr *E, bool IsTruth) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Number = dyn_cast<IntegerLiteral>(E))
        return !IsTruth || Number->getValue().ule(1);
    return E->isKnownToHaveBooleanValue() || (!IsTruth && E->getType()->isUnsignedIntegerType());
}

class Recognizer {
public:
    Recognizer(const Program &P, const Directive &Mark) : P(P), U(P.U), Mark(Mark) {}

    std::vector<Reduction> run() {
        std::vector<Reduction> Result;
        for (const ReductionClause &Clause : Mark.Reductions) {
            const size_t Count = Clause.HasLocations ? 1 : Clause.Items.size();
            for (const Operand *Item : ArrayRef(Clause.Items).take_front(Count)) {
                Reduction R = describe(Item->Value);
                R.Op = Clause.Op;
                for (const Operand *Location : ArrayRef(Clause.Items).drop_front(Count))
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
    const Stmt *userOf(const Stmt *S) const { return U.userOf<ImplicitCastExpr>(S); }

    Reduction describe(const Expr *Item, bool IsLocation = false) {
        Reduction R;
        R.Item = Item = Item->IgnoreParens();
        QualType Type = Item->getType();
        bool Indexed = !IsLocation && (Type->isArrayType() || Type->isPointerType());
        R.Size.Depth = Indexed ? std::min(1 + tableDepth(Type), MaxRank) : 1;
        R.Element = U.Context.getBaseElementType(Indexed ? subscripted(Type, R.Size.Depth) : Type);
        if (Indexed)
            R.Storage = R.Size.Depth > 1 ? Reduction::Table
                        : Type->isPointerType() || Type->isIncompleteType() || P.Pointers.pointsToMapped(Item)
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
        const auto Flag = Flags.find(R.Item);
        if (Flag != Flags.end() && Flag->second != 0 && Flag->second != 1 &&
            llvm::any_of(R.Stores, [&](const Expr *Store) {
                return !constantOf(cast<BinaryOperator>(Store)->getRHS(), U.Context);
            }))
            hinder(R, R.Stores.front(), "the statements give " + U.quote(R.Item) + " different true values",
                   "set it to 1");
        if (R.Storage == Reduction::Table && isReproducibleSum(U, R))
            hinder(R, R.Item, "a sum into a table of rows cannot be made reproducible",
                   "sum into an array, or through a pointer to its first element");
        if (R.isLogical() && !R.hasDeclaredSize() && !R.Element->isBooleanType())
            hinder(R, R.Item,
                   "a copy of " + U.quote(R.Item) +
                       " cannot tell a false element from one that was not updated",
                   "update it with '|=' or '&=', or give it the type _Bool");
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
        ReductionOp Op = storeOp(R, Store);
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
        if (R.Element->isBooleanType() && !keepsTruth(Store, Op))
            hinder(R, Store, "each step converts " + U.quote(R.Item) + " to _Bool, so the order matters",
                   "give it the type int, or update it with a comparison");
        const auto *Update = dyn_cast<BinaryOperator>(Store);
        auto isFloatingStep = [&](const Stmt *S) {
            return isa<BinaryOperator>(S) && cast<Expr>(S)->getType()->isFloatingType() && loads(S, Target);
        };
        const bool Rounds = Update && R.Element->isIntegerType() &&
                            (Update->isCompoundAssignmentOp()
                                 ? Update->getRHS()->IgnoreParenImpCasts()->getType()->isFloatingType()
                                 : anyPart(Update->getRHS(), isFloatingStep));
        if (Rounds && (Op == ReductionOp::Add || Op == ReductionOp::Multiply))
            U.Report.error(Store->getSourceRange(),
                           "each step rounds the integer " + U.quote(R.Item) +
                               ", so the order matters; cast the operand to an integer");
    }

    static void hinder(Reduction &R, const Stmt *Where, const std::string &Cause, const std::string &Remedy) {
        if (!R.Unordered)
            R.Unordered = {Where->getSourceRange(), Cause, Remedy};
    }

    /// Whether it is all the same when the terms of an update are converted to `_Bool`.
    static bool keepsTruth(const Expr *Update, ReductionOp Op) {
        if (Op != ReductionOp::Add && Op != ReductionOp::BitXor)
            return true;
        if (const auto *Step = dyn_cast<UnaryOperator>(Update))
            return Step->isIncrementOp();
        const auto *Binary = dyn_cast<BinaryOperator>(Update->IgnoreParenCasts());
        if (!Binary || (!Binary->isAssignmentOp() && arithmeticOp(Binary->getOpcode()) != Op))
            return isNatural(Update, Op == ReductionOp::BitXor);
        auto keeps = [&](const Expr *Side) {
            return isa<BinaryOperator>(Side->IgnoreParenCasts()) ? keepsTruth(Side, Op)
                                                                 : isNatural(Side, Op == ReductionOp::BitXor);
        };
        return !asBinary(Binary, BO_Sub, BO_SubAssign) && keeps(Binary->getLHS()) && keeps(Binary->getRHS());
    }

    ReductionOp storeOp(Reduction &R, const Expr *Store) {
        const auto *Assignment = dyn_cast<BinaryOperator>(Store);
        if (!Assignment)
            return ReductionOp::Add;
        if (Assignment->isCompoundAssignmentOp())
            return arithmeticOp(BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode()));
        const Expr *Value = Assignment->getRHS()->IgnoreParenImpCasts();
        if (ReductionOp Op = guardedOp(R, Assignment); Op != NoOp || !R.Locations.empty())
            return Op;
        if (ReductionOp Op = combination(R, Value, Assignment); Op != NoOp)
            return Op;
        // A flag that is only ever set to one constant.
        std::optional<int64_t> Constant = constantOf(Value, U.Context);
        if (!Constant || Flags.try_emplace(R.Item, *Constant).first->second != *Constant)
            return NoOp;
        ReductionOp Op = *Constant ? ReductionOp::Or : ReductionOp::And;
        if (R.Stores.empty() && R.Op != ReductionOp::Add && R.Op != ReductionOp::Multiply)
            R.Op = Op;
        return Op;
    }

    /// The operator by which `Value` combines the store's target with other things, as in `a + s - b`.
    ReductionOp combination(Reduction &R, const Expr *Value, const BinaryOperator *Store) {
        const Expr *Target = storedBy(Store);
        Value = Value->IgnoreParenImpCasts();
        if (const auto *Cast = dyn_cast<CStyleCastExpr>(Value))
            return U.Context.hasSameUnqualifiedType(Cast->getType(), Target->getType())
                       ? combination(R, Cast->getSubExpr(), Store)
                       : NoOp;
        auto leadsToTarget = [&](const Expr *Operand, ReductionOp Op) {
            if (!sameExpression(Operand, Target))
                return combination(R, Operand, Store) == Op;
            explain(Operand, Target);
            return true;
        };
        if (const std::optional<Choice> Picks = choiceIn(U, Value)) {
            const bool HoldsFirst = leadsToTarget(Picks->First.Compared, Picks->Op);
            if (!HoldsFirst && !leadsToTarget(Picks->Second.Compared, Picks->Op))
                return NoOp;
            explain((HoldsFirst ? Picks->First : Picks->Second).Again, Target);
            checkSkipped(R, (HoldsFirst ? Picks->First : Picks->Second).Again, false);
            checkSkipped(R, (HoldsFirst ? Picks->Second : Picks->First).Again, false);
            addOffer(R, Store, *Picks, HoldsFirst);
            return Picks->Op;
        }
        if (const auto *Binary = dyn_cast<BinaryOperator>(Value)) {
            const ReductionOp Op = arithmeticOp(Binary->getOpcode());
            if (Op != NoOp && leadsToTarget(Binary->getLHS(), Op)) {
                checkSkipped(R, Binary->isLogicalOp() ? Binary->getRHS() : nullptr, true);
                return Op;
            }
            return Op != NoOp && Binary->getOpcode() != BO_Sub && leadsToTarget(Binary->getRHS(), Op) ? Op
                                                                                                      : NoOp;
        }
        // The clause may name any function of the program's, which then decides in the loop's own order.
        const auto *Call = dyn_cast<CallExpr>(Value);
        if (!Call || Call->getNumArgs() != 2 ||
            (Declared != ReductionOp::Min && Declared != ReductionOp::Max) || !calleeName(Call).empty() ||
            !(leadsToTarget(Call->getArg(0), Declared) || leadsToTarget(Call->getArg(1), Declared)))
            return NoOp;
        hinder(R, Call,
               U.quote(Call->getCallee()) + " is not known to pick one of its arguments by a comparison",
               "define it in this file as 'return a " +
                   std::string(Declared == ReductionOp::Max ? ">" : "<") +
                   " b ? a : b;', with one type throughout");
        return Declared;
    }

    bool mayTrap(const Stmt *S) const {
        const BinaryOperator *Binary = asBinary(S, BO_Div, BO_Rem);
        return Binary && Binary->getType()->isIntegerType() && !constantOf(Binary->getRHS(), U.Context);
    }

    /// For code that runs or not by the value that the reduction has so far. Accepts null. Unless it is
    /// guarded, a comparison has evaluated it already.
    void checkSkipped(Reduction &R, const Expr *Code, bool IsGuarded) {
        const std::string Text =
            "whether this runs depends on the order in which " + U.quote(R.Item) + " is reduced";
        forEachPart(Code, [&](const Stmt *S) {
            const auto *Call = dyn_cast<CallExpr>(S);
            const Effects Does = Call ? P.Calls.of(Call) : Effects();
            const VarDecl *Variable = variableOf(storedBy(S));
            if (storedBy(S) && !(Variable && U.isDeclaredWithin(Variable, Code)))
                U.Report.error(S->getSourceRange(), Text);
            else if (!Does.changesNothing() || Does.MayStop || (IsGuarded && mayTrap(S)))
                hinder(R, S, Text, "compute its value in a statement of its own");
        });
    }

    void addOffer(Reduction &R, const Expr *Store, const Choice &Picks, bool HoldsFirst) {
        const ASTContext &Context = U.Context;
        const Expr *Candidate = (HoldsFirst ? Picks.Second : Picks.First).Compared;
        const QualType Own = Candidate->IgnoreParenImpCasts()->getType();
        const bool IsFloating = R.Element->isFloatingType() && Picks.Type->isFloatingType();
        const QualType Foreign = holdsAllOf(Context, Picks.Type, R.Element)
                                     ? QualType()
                                     : Picks.Type.getCanonicalType().getUnqualifiedType();
        const Selection::NaNRule OnNaN = !IsFloating      ? Selection::KeepsHeld
                                         : Picks.SkipsNaN ? Selection::TakesNumber
                                         : HoldsFirst     ? Selection::TakesCandidate
                                                          : Selection::KeepsHeld;
        const bool LastWins = HoldsFirst == Picks.IsStrict;
        Selection &All = R.Picks;
        if (!R.Locations.empty() && !All.Offers.empty() && LastWins != All.LastWins)
            U.Report.error(Store->getSourceRange(),
                           "the statements that reduce " + U.quote(R.Item) + " break ties differently");
        All.IsOfMagnitudes &= isMagnitude(P, Mark, Candidate);
        if (!All.Offers.empty() &&
            (Foreign != All.Foreign || OnNaN != All.OnNaN ||
             (LastWins != All.LastWins && IsFloating && !Picks.SkipsNaN && !All.IsOfMagnitudes)))
            hinder(R, Store, "the statements that reduce " + U.quote(R.Item) + " compare in different ways",
                   "spell them alike");
        All.Offers.push_back(
            {Store, Candidate, (HoldsFirst ? Picks.First : Picks.Second).Compared, Picks.Type});
        All.Foreign = Foreign;
        All.OnNaN = OnNaN;
        All.LastWins = LastWins;
        const bool AreIntegers = R.Element->isIntegerType() && Picks.Type->isIntegerType();
        const bool Widens = AreIntegers && Context.getIntWidth(Picks.Type) >= Context.getIntWidth(R.Element);
        const std::optional<int64_t> Constant = constantOf(Candidate, Context);
        All.MayOverflow |= Widens && Context.getIntWidth(Picks.Type) > Context.getIntWidth(R.Element) &&
                           !holdsAllOf(Context, R.Element, Own) && Constant != 0 && Constant != 1;
        // The copies of an array start from an identity, which then no value stands for.
        if (!Foreign.isNull() && !Widens && R.Storage != Reduction::Scalar)
            hinder(R, Store, "the comparison cannot hold all values of " + U.quote(R.Item),
                   "compare in the type of its elements");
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
        for (const Expr *Test : conjunctsOf(If->getCond())) {
            const std::optional<Choice> Picks = choiceBy(Test, Assignment->getRHS(), Assignment->getLHS());
            if (!Picks)
                continue;
            explain(Picks->Second.Compared, Assignment->getLHS());
            addOffer(R, Assignment, *Picks, false);
            for (const Stmt *Part = Test; Part != If->getCond(); Part = U.parentOf(Part))
                if (const auto *And = dyn_cast<BinaryOperator>(U.parentOf(Part));
                    And && And->getLHS() == Part)
                    checkSkipped(R, And->getRHS(), true);
            const QualType Offered = Assignment->getRHS()->IgnoreParenImpCasts()->getType();
            if (!R.Locations.empty() && Offered->isFloatingType() &&
                !holdsAllOf(U.Context, R.Element, Offered))
                U.Report.error(Assignment->getSourceRange(),
                               "this rounds the candidate, so the location depends on the order; give " +
                                   U.quote(R.Item) + " the candidate's type");
            checkBranch(R, Branch, Assignment);
            return Picks->Op;
        }
        return NoOp;
    }

    /// Whether the branch runs depends on the order of iterations, so nothing else may happen there.
    void checkBranch(const Reduction &R, const Stmt *Branch, const Expr *Store) {
        forEachPart(Branch, [&](const Stmt *S) {
            const Expr *Target = storedBy(S);
            bool Locates = asBinary(S, BO_Assign) && llvm::any_of(R.Locations, [&](const Reduction &L) {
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
