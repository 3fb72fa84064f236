// Induction variable substitution: a counter or a pointer that every trip advances by the same amount keeps
// its first value during the loop. Each use adds the distance so far, and a statement after the loop adds
// all.
#include "analysis/Rules.h"
#include "canonical/Parts.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {
namespace {

/// The trips of a loop, in terms of its header.
struct Counting {
    Poly Travel; ///< How far the index has come.
    Poly Span;   ///< How far it may come; negative if there are no trips.
    Poly Step;   ///< Positive.

    /// `Stride / Step`, if that leaves no remainder.
    std::optional<Poly> ratioOf(const Poly &Stride) const {
        if (Stride == Step)
            return 1;
        Poly Ratio;
        for (const auto &[Product, Factor] : Stride.Terms)
            Ratio = Ratio + Poly(Product, Factor / Step.constant().value_or(INT64_MAX));
        return Ratio * Step == Stride ? std::optional(Ratio) : std::nullopt;
    }
    Poly soFar(Atoms &Pool, const Poly &Stride) const {
        const std::optional<Poly> Ratio = ratioOf(Stride);
        return Ratio ? Travel * *Ratio : Pool.divide(Travel, Step) * Stride;
    }
    Poly inAll(Atoms &Pool, const Poly &Stride) const {
        return Pool.select(Atom::IfPositive, Span, (Pool.divide(Span, Step) + 1) * Stride, 0);
    }
};

/// Whether all trips are made, but for those that `continue` cuts short.
bool runsToItsEnd(const Unit &U, const ForStmt *For) {
    auto isEntry = [&](const Stmt *S) {
        const bool IsCase = isa<SwitchCase>(S);
        while (IsCase && !isa<SwitchStmt>(S))
            S = U.parentOf(S);
        return IsCase && !U.isWithin(S, For);
    };
    return !anyPart(For, [&](const Stmt *S) {
        return isa<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt>(S) || isEntry(S) ||
               (isa<BreakStmt>(S) && jumpTarget(U, S) == For);
    });
}

const Expr *unconverted(const Expr *E) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
    return Cast && !loadedBy(Cast) ? unconverted(Cast->getSubExpr()) : E;
}

/// None unless the index goes straight from its first value to its bound. The caller sees to it that those
/// two are steady.
std::optional<Counting> countingOf(const SubjectLoop &Whole, const ForStmt *For, Editor &Edit) {
    const ASTContext &Context = Whole.P.U.Context;
    Loop L;
    const Header &Head = L.Head = parseHeader(For);
    auto stores = [&](const Stmt *Within) {
        int Count = 0;
        forEachPart(Within, [&](const Stmt *S) { Count += variableOf(storedBy(S)) == Head.Index; });
        return Count;
    };
    if (!Head.Index || changes(For->getBody(), Head.Index) || stores(For->getInc()) != 1 ||
        stores(For->getInit()) > (Head.DeclaresIndex ? 0 : 1) || !Whole.owns(Head.Index) ||
        !runsToItsEnd(Whole.P.U, For) || !Editor::canCopy(Head.First) || !Editor::canCopy(Head.Bound) ||
        (Head.Step && !Whole.isSteady(Head.Step, Whole.For)))
        return std::nullopt;
    L.Step = (Head.Step ? Edit.polyOf(unconverted(Head.Step)) : 1) * (Head.Subtracts ? -1 : 1);
    L.First = Edit.polyOf(Head.First);
    L.Bound = Edit.polyOf(Head.Bound);
    const Poly Step = L.Step * L.direction();
    const bool IsUnsigned = Head.Index->getType()->isUnsignedIntegerType();
    const bool ComparesUnsigned = Head.Bound->getType()->isUnsignedIntegerType();
    const bool MayWrap = Context.getIntWidth(Head.Index->getType()) < 32 ||
                         (IsUnsigned && (Step != 1 || Head.Relation == BO_NE)) ||
                         (IsUnsigned && !L.First.constant() && (L.direction() > 0 || !ComparesUnsigned)) ||
                         (ComparesUnsigned && !IsUnsigned && !(L.First.constant() >= 0 && L.Step == 1));
    const bool IsPromised = Whole.P.Marks.count(For) || (Whole.IsClaimed && Head.Relation != BO_NE);
    if (Step.constant().value_or(1) <= 0 || (MayWrap && !IsPromised) ||
        (ComparesUnsigned && L.First.constant().value_or(0) < 0))
        return std::nullopt;
    return Counting{(Edit.polyOf(Head.Index) - L.First) * L.direction(),
                    (L.limit() - L.First) * L.direction(), Step};
}

bool isNothing(const Unit &U, const Expr *E) { return U.MadeUp.count(E) && E->getType()->isVoidType(); }

/// Follows one variable through the loop in the order in which that runs: once to measure how far each loop
/// moves it, and once to replace it.
class Follower {
public:
    Follower(const SubjectLoop &Whole, Editor &Edit, const VarDecl *Variable)
        : Variable(Variable), Whole(Whole), U(Whole.P.U), Edit(Edit),
          Type(Variable->getType().getUnqualifiedType()),
          Working(Type->isUnsignedIntegerType() && U.Context.getIntWidth(Type) >= 32
                      ? Type.getCanonicalType()
                      : QualType(U.Context.LongTy)) {}

    /// Whether it advances evenly.
    bool measure() {
        trips(Whole.For, nullptr);
        int Names = 0;
        for (const Stmt *Part : {Whole.For->getBody(), static_cast<const Stmt *>(Whole.For->getInc())})
            forEachPart(Part, [&](const Stmt *S) { Names += variableAt(S) == Variable; });
        return IsEven && Names == Visited;
    }

    /// `Start` is its value before the loop, if that is known.
    bool replace(const Counting &Count, std::optional<int64_t> Start) {
        Base = Type->isPointerType() ? 0 : Start ? Poly(*Start) : Edit.polyOf(Variable);
        Offset = 0;
        trips(Whole.For, &Count);
        return IsEven;
    }

    Stmt *lastUpdate(const Counting &Count) {
        return Edit.assignment(Variable, valueAt(Count.inAll(Edit.Pool, Strides[Whole.For]), false));
    }

    const Poly &stride() const { return Strides.at(Whole.For); }

    const VarDecl *const Variable;
    bool IsRead = false;

private:
    /// How a node's value is used.
    enum Use { Discarded, InSubscript, Otherwise };

    /// With `Count`, the uses are replaced.
    void trips(const ForStmt *For, const Counting *Count) {
        llvm::SaveAndRestore Mode(Replaces, Count != nullptr);
        llvm::SaveAndRestore Own(Skips, {});
        llvm::SaveAndRestore Inside(Open, For);
        llvm::SaveAndRestore Around(Entered);
        if (Count) {
            Offset = Offset + Count->soFar(Edit.Pool, Strides[For]);
            Entered.push_back(Count->Span);
            homes(For);
            if (For == Whole.For)
                walk(For, For->getCond(), Otherwise);
        }
        const Poly Start = Offset;
        walk(For, For->getBody(), Discarded);
        if (std::exchange(IsUnreached, false) && !Skips.empty())
            Offset = Skips.front();
        IsEven &= llvm::all_of(Skips, [&](const Poly &Each) { return Each == Offset; });
        // What the third clause reads is gone when the counter's steps are.
        const bool WasRead = std::exchange(IsRead, false);
        walk(For, For->getInc(), Discarded);
        IsEven &= !IsRead;
        IsRead |= WasRead;
        Strides[For] = Offset - Start;
    }

    void homes(const ForStmt *For) {
        for (const Directive *D : {Whole.P.Marks.lookup(For), Whole.P.Homes.lookup(For)})
            for (const Dimension &Dim :
                 D && D->OnHome ? ArrayRef(D->OnHome->Subscripts) : ArrayRef<Dimension>()) {
                if (!Dim.Value || !mentions(Dim.Value->Value, Variable))
                    continue;
                const Expr *&Value = const_cast<Operand *>(Dim.Value)->Value;
                if (variableOf(Value))
                    Value = valueAt(Offset, true);
                else
                    walk(nullptr, Value, InSubscript);
            }
    }

    void innerLoop(const ForStmt *For) {
        walk(For, For->getInit(), Discarded);
        const std::optional<Counting> Count = countingOf(Whole, For, Edit);
        IsEven &= Count && !mentions(For->getCond(), Variable) && Whole.isSteady(Count->Span, Whole.For) &&
                  Whole.isSteady(parseHeader(For).First, For);
        if (!IsEven)
            return;
        const Poly Before = Offset;
        trips(For, Replaces ? &*Count : nullptr);
        Offset = Before + Count->inAll(Edit.Pool, Strides[For]);
    }

    void branch(const IfStmt *If) {
        walk(If, If->getCond(), Otherwise);
        const Poly Before = Offset;
        const bool WasUnreached = IsUnreached;
        walk(If, If->getThen(), Discarded);
        const Poly Then = std::exchange(Offset, Before);
        const bool ThenLeaves = std::exchange(IsUnreached, WasUnreached);
        walk(If, If->getElse(), Discarded);
        IsEven &= ThenLeaves || IsUnreached || Then == Offset;
        Offset = IsUnreached ? Then : Offset;
        IsUnreached &= ThenLeaves;
    }

    Use useOf(const Stmt *Parent, const Stmt *Child, Use Own) const {
        if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Parent))
            return Element->getIdx() == Child ? InSubscript : Otherwise;
        if (const BinaryOperator *Comma = asBinary(Parent, BO_Comma))
            return Comma->getLHS() == Child || Own == Discarded ? Discarded : Otherwise;
        if (isa<ParenExpr, CompoundStmt>(Parent))
            return Own;
        const bool IsExact = (asBinary(Parent, BO_Add, BO_Sub, BO_Mul) || isa<ImplicitCastExpr>(Parent)) &&
                             cast<Expr>(Parent)->getType()->isSignedIntegerType();
        return IsExact && Own == InSubscript ? InSubscript : Otherwise;
    }

    void walk(const Stmt *Parent, const Stmt *S, Use How) {
        if (!S)
            return;
        if (variableOf(storedBy(S)) == Variable)
            return step(Parent, cast<Expr>(S), How);
        if (variableOf(loadedBy(S)) == Variable)
            return read(Parent, cast<ImplicitCastExpr>(S), How);
        if (const auto *If = dyn_cast<IfStmt>(S))
            return branch(If);
        if (isa<ContinueStmt>(S) && jumpTarget(U, S) == Open) {
            Skips.push_back(Offset);
            IsUnreached = true;
        }
        llvm::SaveAndRestore Names(Scope);
        const auto *For = dyn_cast<ForStmt>(S);
        if (For && (changes(For->getBody(), Variable) || changes(For->getInc(), Variable))) {
            declare(For->getInit());
            return innerLoop(For);
        }
        const bool MaySkip = isLoop(S) || asBinary(S, BO_LAnd, BO_LOr) ||
                             isa<SwitchStmt, AbstractConditionalOperator, StmtExpr>(S);
        IsEven &= !MaySkip || !changes(S, Variable);
        const bool WasUnreached = IsUnreached;
        for (const Stmt *Child : evaluatedChildren(S)) {
            declare(Child);
            if (llvm::is_contained(S->children(), Child))
                walk(S, Child, useOf(S, Child, How));
        }
        IsUnreached = MaySkip ? WasUnreached : IsUnreached;
    }

    void declare(const Stmt *S) {
        if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(S))
            for (const Decl *Member : Declaration->decls())
                if (const auto *Named = dyn_cast<NamedDecl>(Member))
                    Scope.push_back(Named);
    }

    /// What a store adds, if that is all that it does.
    std::optional<Poly> amountOf(const Expr *Store) {
        Header Step;
        if (!parseStep(Store, Variable, Step) || (Step.Step && !Whole.isSteady(Step.Step, Whole.For)))
            return std::nullopt;
        forEachPart(Store, [&](const Stmt *S) { Visited += variableAt(S) == Variable; });
        const Expr *Amount = Step.Step;
        // An `int` takes an unsigned step modulo its own range.
        if (Amount && Type->isSpecificBuiltinType(BuiltinType::Int) &&
            Amount->getType()->isSpecificBuiltinType(BuiltinType::UInt))
            Amount = Edit.converted(Edit.copy(Amount), Type);
        return (Amount ? Edit.polyOf(Amount) : 1) * (Step.Subtracts ? -1 : 1);
    }

    void step(const Stmt *Parent, const Expr *Store, Use How) {
        const std::optional<Poly> Amount = amountOf(Store);
        const TokenRange Tokens = Edit.tokensOf(Store);
        IsEven &= Amount && Tokens.End > 0;
        IsRead |= How != Discarded;
        const Poly Before = std::exchange(Offset, Offset + Amount.value_or(0));
        if (!Replaces || !IsEven)
            return;
        const auto *Unary = dyn_cast<UnaryOperator>(Store);
        Expr *Value = How == Discarded
                          ? Edit.nothing()
                          : valueAt(Unary && Unary->isPostfix() ? Before : Offset, How == InSubscript);
        Edit.replace(Parent, Store, Edit.enclosed(Value, Tokens));
    }

    /// The parentheses around the name stay, since they may be a macro's own.
    Expr *inPlaceOf(const Expr *Name, Expr *Value) {
        if (const auto *Paren = dyn_cast<ParenExpr>(Name))
            return new (U.Context)
                ParenExpr(Paren->getLParen(), Paren->getRParen(), inPlaceOf(Paren->getSubExpr(), Value));
        return Edit.enclosed(Value, Edit.tokensOf(Name));
    }

    void read(const Stmt *Parent, const ImplicitCastExpr *Load, Use How) {
        ++Visited;
        IsRead = true;
        IsEven &= U.MadeUp.count(Load) || Edit.tokensOf(loadedBy(Load)).End > 0;
        if (!Replaces || !IsEven)
            return;
        Expr *Value = valueAt(Offset, How == InSubscript);
        Edit.replace(Parent, Load,
                     U.MadeUp.count(Load) ? Edit.enclosed(Value, Edit.tokensOf(Whole.For))
                                          : inPlaceOf(Load->getSubExpr(), Value));
    }

    /// Inside a loop, it is known to have trips.
    Poly knowingTrips(const Poly &Value) const {
        Poly Result;
        for (const auto &[Product, Factor] : Value.Terms) {
            Poly Term = Factor;
            for (const Atom *A : Product) {
                const bool IsKnown =
                    A->Kind == Atom::IfPositive && llvm::is_contained(Entered, A->Operands[0]);
                Term = Term * (IsKnown ? knowingTrips(A->Operands[1]) : Poly(A));
            }
            Result = Result + Term;
        }
        return Result;
    }

    bool isHidden(const Stmt *S) const {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        const auto Last = llvm::find_if(llvm::reverse(Scope), [&](const NamedDecl *D) {
            return Name && D->getDeclName() == Name->getDecl()->getDeclName();
        });
        return Last != Scope.rend() && *Last != Name->getDecl();
    }

    /// A subscript does without the conversion to `int`, which would hide from a compiler that it is linear.
    Expr *valueAt(const Poly &Distance, bool IsSubscript) {
        Expr *Value = Edit.exprOf(Base + knowingTrips(Distance), Working);
        IsEven &= !anyPart(Value, [&](const Stmt *S) { return isHidden(S); });
        if (Type->isPointerType())
            return Edit.binary(BO_Add, Edit.load(Variable), Value, Type);
        return IsSubscript && Type->isSpecificBuiltinType(BuiltinType::Int) ? Edit.promoted(Value, Type)
                                                                            : Edit.converted(Value, Type);
    }

    const SubjectLoop &Whole;
    const Unit &U;
    Editor &Edit;
    const QualType Type, Working;
    Poly Base;
    std::map<const ForStmt *, Poly> Strides;
    int Visited = 0; ///< Its names.
    bool IsEven = true, Replaces = false;

    // Where the walk is.
    Poly Offset;
    const ForStmt *Open = nullptr;
    std::vector<Poly> Skips;   ///< The offsets at the open loop's `continue` statements.
    std::vector<Poly> Entered; ///< The spans of the loops around.
    std::vector<const NamedDecl *> Scope;
    bool IsUnreached = false;
};

class Converter {
public:
    Converter(const SubjectLoop &Whole, Editor &Edit, Surroundings &Around)
        : Whole(Whole), U(Whole.P.U), For(Whole.For), Index(parseHeader(For).Index), Edit(Edit),
          Around(Around) {}

    bool run() {
        if (!Index && !countPointer())
            return true;
        if (Whole.Mark && setsMore())
            hoistStart(For->getInit());
        std::deque<Follower> Counters = findCounters();
        if (countTrips(Counters))
            Counters = findCounters();
        if (Former && llvm::none_of(Counters, [&](const Follower &Each) { return Each.Variable == Former; }))
            return false;
        if (Counters.empty())
            return true;
        const Header Head = parseHeader(For);
        // Only one may be part of the bound, and it is the last to get its final value.
        std::vector<Follower *> Live;
        for (Follower &Each : Counters)
            if (Whole.P.Live.isReadAfter(Whole.Function, For, Each.Variable))
                Live.insert(mentions(Head.Bound, Each.Variable) ? Live.end() : Live.begin(), &Each);
        if (llvm::count_if(Counters, [&](const Follower &F) { return mentions(Head.Bound, F.Variable); }) > 1)
            return false;
        if (setsMore() || !Whole.isSteady(Head.First, For))
            hoistStart(For);
        std::optional<Counting> Count = countingOf(Whole, For, Edit);
        for (Follower &Each : Counters)
            if (!Count || !Each.replace(*Count, startOf(Each.Variable)))
                return false;
        tidy(For);
        solveCondition(Whole, Edit, nullptr);
        if (!(Count = countingOf(Whole, For, Edit)) || !Whole.isSteady(parseHeader(For).Bound, For))
            return false;
        for (Follower *Each : Live)
            Around.After.push_back(Each->lastUpdate(*Count));
        return true;
    }

private:
    /// Whether a clause gives the variable another meaning.
    bool isInClause(const VarDecl *Variable) const {

        auto reduces = [&](const ReductionClause &Clause) {
            return llvm::any_of(Clause.Items, [&](const Operand *O) { return mentions(O->Value, Variable); });
        };
        return llvm::any_of(Whole.P.All, [&](const Directive &D) {
            return D.Loop && (U.isWithin(For, D.Loop) || U.isWithin(D.Loop, For)) &&
                   (llvm::any_of(D.Reductions, reduces) || (D.Loop == For && D.namesAsNew(Variable)));
        });
    }

    bool mayCount(const VarDecl *Variable) const {
        const QualType Type = Variable->getType();
        const bool IsNumber = Type->isBuiltinType() && Type->isIntegerType() && !Type->isBooleanType() &&
                              U.Context.getIntWidth(Type) <= 64;
        return Variable != Index && !U.isDeclaredWithin(Variable, For->getBody()) &&
               (IsNumber || (Type->isPointerType() && !Type->getPointeeType()->isIncompleteType())) &&
               Whole.owns(Variable) && !isInClause(Variable);
    }

    std::deque<Follower> findCounters() {
        std::deque<Follower> Result;
        std::set<const VarDecl *> Seen;
        forEachPart(For, [&](const Stmt *S) {
            const VarDecl *Variable = variableOf(storedBy(S));
            if (!Variable || (!changes(For->getBody(), Variable) && !changes(For->getInc(), Variable)) ||
                !Seen.insert(Variable).second || !mayCount(Variable))
                return;
            // One that only counts is a reduction, which needs no help unless a directive leaves it out.
            Follower &New = Result.emplace_back(Whole, Edit, Variable);
            if (changes(For->getCond(), Variable) || !New.measure() ||
                !(New.IsRead || Whole.Mark || changes(For->getInc(), Variable)))
                Result.pop_back();
        });
        return Result;
    }

    /// Gives the loop a new index that counts its trips, so that the former one is a counter like the others.
    /// The header's first clause has been moved out.
    void renumber(const VarDecl *Old, const Poly &Trips, TokenRange Start) {
        const QualType Long = U.Context.LongTy;
        Expr *Bound = Edit.converted(Edit.exprOf(Trips, Long), Long);
        if (!Whole.isSteady(Trips, For))
            Bound = Edit.load(Edit.declare("hpf_trips_of_" + Old->getName(), Bound, Around.Before));
        Former = Old;
        Index = Edit.declare("hpf_trip_of_" + Old->getName(), Edit.promoted(Edit.exprOf(0, Long), Long),
                             Around.Before);
        auto *Steps = const_cast<Expr *>(For->getInc());
        Edit.replaceStart(
            For, Edit.bare(Edit.assignment(Index, Edit.promoted(Edit.exprOf(0, Long), Long)), Start));
        Edit.replace(For, For->getCond(),
                     Edit.bare(Edit.binary(BO_LT, Edit.load(Index), Bound, U.Context.IntTy),
                               Edit.tokensOf(For->getCond())));
        Edit.replace(For, Steps,
                     Edit.bare(Edit.binary(BO_Comma, Edit.increment(Index), Steps, Steps->getType()),
                               Edit.tokensOf(Steps)));
    }

    /// A home names the index, so that must stay.
    bool mayRenumber() const {
        return Whole.Mark && llvm::none_of(Whole.P.All, [&](const Directive &D) {
                   return D.OnHome && D.Loop && (U.isWithin(D.Loop, For) || U.isWithin(For, D.Loop));
               });
    }

    /// For `i += 2, k++`, where `k` would be a quotient of the index.
    bool countTrips(const std::deque<Follower> &Counters) {
        const std::optional<Counting> Count = countingOf(Whole, For, Edit);
        const Header Head = parseHeader(For);
        if (!Count || !mayRenumber() || isInClause(Index) || !Index->getType()->isBuiltinType() ||
            !Whole.isSteady(Head.Bound, For) ||
            llvm::all_of(Counters, [&](const Follower &Each) { return Count->ratioOf(Each.stride()); }))
            return false;
        // Once the first clause has run, the index is at its start.
        Counting Rest = *Count;
        if (!Whole.isSteady(Head.First, For))
            Rest.Span = Rest.Span - Rest.Travel;
        renumber(Index, Rest.inAll(Edit.Pool, 1), moveStart());
        return true;
    }

    /// For `p < end; p++`.
    bool countPointer() {
        const BinaryOperator *Test = asBinary(For->getCond() ? For->getCond()->IgnoreParens() : nullptr,
                                              BO_LT, BO_LE, BO_GT, BO_GE, BO_NE);
        if (!Test || !mayRenumber() || !runsToItsEnd(U, For) || !Test->getLHS()->getType()->isPointerType())
            return false;
        const bool IsReversed =
            !changes(For->getInc(), variableOf(Test->getLHS())) || !variableOf(Test->getLHS());
        const VarDecl *Pointer = variableOf(IsReversed ? Test->getRHS() : Test->getLHS());
        const Expr *End = IsReversed ? Test->getLHS() : Test->getRHS();
        if (!Pointer || !mayCount(Pointer) || !changes(For->getInc(), Pointer) ||
            !Whole.isSteady(End, For->getBody()) || !Whole.isSteady(End, For->getInc()) ||
            !U.Context.hasSameUnqualifiedType(Pointer->getType()->getPointeeType(),
                                              End->IgnoreImpCasts()
                                                  ->getType()
                                                  ->getPointeeOrArrayElementType()
                                                  ->getCanonicalTypeUnqualified()))
            return false;
        Follower Moves(Whole, Edit, Pointer);
        Loop L;
        L.Head.Relation =
            IsReversed ? BinaryOperator::reverseComparisonOp(Test->getOpcode()) : Test->getOpcode();
        L.Step = Moves.measure() ? Moves.stride() : 0;
        L.Bound =
            Edit.Pool.invariant(Edit.binary(BO_Sub, Edit.copy(End), Edit.load(Pointer), U.Context.LongTy));
        const Counting Count{0, L.limit() * L.direction(), L.Step * L.direction()};
        if (Count.Step.constant().value_or(1) <= 0)
            return false;
        renumber(Pointer, Count.inAll(Edit.Pool, 1), moveStart());
        return true;
    }

    /// Puts the header's first clause before the loop, and returns the tokens for another.
    TokenRange moveStart() {
        auto *Init = const_cast<Stmt *>(For->getInit());
        const unsigned Begin = U.Log.position(For->getLParenLoc()) + 1;
        TokenRange Tokens = Init ? Edit.tokensOf(Init) : TokenRange{Begin, Begin};
        Tokens.End -= isa_and_nonnull<DeclStmt>(Init) ? 1 : 0;
        if (Init)
            Around.Before.push_back(Init);
        return Tokens;
    }

    /// Whether the header's first clause does more than set the index.
    bool setsMore() const {
        const Stmt *Init = For->getInit();
        const std::vector<const Expr *> Parts = commaParts(dyn_cast_or_null<Expr>(Init));
        const auto Declared = variablesDeclaredBy(Init);
        return Parts.size() + Declared.size() > 1 || (!Declared.empty() && Declared[0] != Index) ||
               (!Parts.empty() &&
                !(asBinary(Parts[0], BO_Assign) && variableOf(storedBy(Parts[0])) == Index));
    }

    /// Leaves only `index = first` there, with a value that stays the same throughout `Within`.
    void hoistStart(const Stmt *Within) {
        const Expr *First = parseHeader(For).First;
        auto isHidden = [&](const VarDecl *Named) {
            return llvm::any_of(variablesDeclaredBy(For->getInit()), [&](const VarDecl *Declared) {
                return Declared != Named && Declared->getName() == Named->getName();
            });
        };
        const bool IsSteady =
            !mentions(First, Index) && !anyVariable(First, isHidden) && Whole.isSteady(First, Within);
        const TokenRange Tokens = moveStart();
        Expr *Value = IsSteady ? Edit.copy(First)
                               : Edit.load(Edit.declare("hpf_first_of_" + Index->getName(), Edit.load(Index),
                                                        Around.Before));
        Edit.replaceStart(For, Edit.bare(Edit.assignment(Index, Value), Tokens));
    }

    /// The constant that the statements right before the loop give the variable. Inside a nest, the analysis
    /// follows that by itself.
    std::optional<int64_t> startOf(const VarDecl *Variable) {
        if (!Whole.IsOutermost || !Variable->hasLocalStorage() || Variable->getType()->isPointerType())
            return std::nullopt;
        std::vector<const Stmt *> Earlier;
        if (const auto *Block = dyn_cast<CompoundStmt>(U.parentOf(For)))
            Earlier.assign(Block->body_begin(), llvm::find(Block->body(), For));
        llvm::append_range(Earlier, Around.Before);
        std::optional<int64_t> Start;
        for (const Stmt *S : Earlier) {
            if (anyPart(S, llvm::IsaPred<LabelStmt, SwitchCase>))
                Start.reset();
            if (llvm::is_contained(variablesDeclaredBy(S), Variable) && Variable->getInit())
                Start = constantOf(Variable->getInit(), U.Context);
            if (!isa<Expr>(S) && changes(S, Variable))
                Start.reset();
            for (const Expr *Part : commaParts(dyn_cast<Expr>(S))) {
                const BinaryOperator *Assignment = asBinary(Part, BO_Assign);
                if (Assignment && variableOf(storedBy(Part)) == Variable)
                    Start = constantOf(Assignment->getRHS(), U.Context);
                else if (changes(Part, Variable))
                    Start.reset();
            }
        }
        if (Start)
            Around.Before.push_back(Edit.nothing(Variable));
        return Start;
    }

    /// Takes what is left of the steps out of blocks and headers.
    void tidy(const Stmt *S) {
        const auto *Inner = dyn_cast<ForStmt>(S);
        for (const Stmt *Child : evaluatedChildren(S)) {
            std::vector<const Expr *> Parts = commaParts(dyn_cast<Expr>(Child));
            const size_t Count = Parts.size();
            llvm::erase_if(Parts, [&](const Expr *E) { return isNothing(U, E); });
            const TokenRange Tokens = Edit.tokensOf(Child);
            if (Parts.size() == Count || Tokens.End == 0)
                tidy(Child);
            else if (Parts.empty() && isa<CompoundStmt>(S))
                Edit.replace(S, Child, Edit.emptyStatement({Tokens.Begin, Tokens.End + 1}));
            else if (Parts.size() == 1 && Inner && Child == Inner->getInc() && storedBy(Parts[0]))
                Edit.replace(S, Child, Edit.bare(const_cast<Expr *>(Parts[0]), Tokens));
        }
    }

    const SubjectLoop &Whole;
    const Unit &U;
    const ForStmt *For;
    const VarDecl *Index, *Former = nullptr;
    Editor &Edit;
    Surroundings &Around;
};

} // namespace

bool replaceCounters(const SubjectLoop &Loop, Editor &Edit, Surroundings &Around) {
    return Converter(Loop, Edit, Around).run();
}

} // namespace hpf
