// Walks the body of a marked loop in the order in which it runs.
#include "analysis/Conditions.h"
#include "analysis/Evaluator.h"
#include "analysis/Reach.h"
#include "analysis/Rules.h"

using namespace clang;

namespace hpf {

namespace {

class Walker {
public:
    explicit Walker(Nest &N) : N(N), P(N.P), U(P.U), Values(N) {
        for (const Reduction &R : N.Reductions) {
            Reduced.insert(R.Uses.begin(), R.Uses.end());
            if (R.Storage == Reduction::Table)
                Tables.insert(R.Uses.begin(), R.Uses.end());
            for (const Reduction &Location : R.Locations)
                Reduced.insert(Location.Uses.begin(), Location.Uses.end());
        }
    }

    void run() {
        const Header Head = parseHeader(N.Mark.Loop);
        for (const Expr *Part : {Head.Bound, Head.Step})
            if (const Stmt *Varies = Part ? Values.varyingPart(Part, N.Mark.Loop) : nullptr)
                U.Report.error(Varies->getSourceRange(),
                               "the bound and the step of a parallel loop must not change while it runs");
        statement(N.Mark.Loop);
        for (const Loop &L : N.Loops)
            for (const Directive *D : {L.Mark, P.Homes.lookup(L.For)})
                if (D && D->OnHome && !N.Home)
                    home(*D);
        findBlocks(N);
    }

private:
    void statement(const Stmt *S) {
        if (!S)
            return;
        if (const auto *E = dyn_cast<Expr>(S))
            return expression(E);
        if (isLoop(S))
            return loop(S);
        if (const auto *If = dyn_cast<IfStmt>(S))
            return branch(If);
        if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
            expression(Switch->getCond());
            Switches.push_back(Switch);
            conditionally(Switch->getBody());
            return Switches.pop_back();
        }
        if (isa<SwitchCase>(S) && !Switches.empty())
            Values.forget(Switches.back());
        if (isa<LabelStmt>(S)) {
            N.HasLabels = true;
            Values.Known = {};
        }
        const auto Declared = variablesDeclaredBy(S);
        for (const Stmt *Child : evaluatedChildren(S))
            if (llvm::none_of(Declared, [&](const VarDecl *V) { return V->getInit() == Child; }))
                statement(Child);
        for (const VarDecl *Variable :
             llvm::make_filter_range(Declared, std::mem_fn(&VarDecl::hasLocalStorage))) {
            statement(Variable->getInit());
            Values.assign(Variable, Variable->getInit());
        }
    }

    void conditionally(const Stmt *S) {
        bool Before = std::exchange(Conditional, true);
        statement(S);
        Conditional = Before;
        Values.forget(S);
    }

    void branch(const IfStmt *If) {
        noteBranches(N, Values, If);
        expression(If->getCond());
        bool Before = std::exchange(Conditional, true);
        Evaluator::State Entry = Values.Known;
        statement(If->getThen());
        Evaluator::State Then = std::exchange(Values.Known, Entry);
        statement(If->getElse());
        Evaluator::State Else = std::exchange(Values.Known, Entry);
        Conditional = Before;

        std::map<const VarDecl *, Poly> Merged;
        forEachPart(If, [&](const Stmt *S) {
            const VarDecl *Variable = variableOf(storedBy(S));
            if (Then.Integers.count(Variable) && Else.Integers.count(Variable) &&
                !If->getCond()->HasSideEffects(U.Context))
                Merged[Variable] = Values.bounded(
                    Values.choose(If->getCond(), Then.Integers[Variable], Else.Integers[Variable]));
        });
        Values.forget(If);
        for (const auto &[Variable, Value] : Merged)
            Values.Known.Integers[Variable] = Value;
    }

    void loop(const Stmt *S) {
        Loop &L = N.Loops.emplace_back();
        Loop *Parent = Open;
        L.Statement = S;
        L.For = dyn_cast<ForStmt>(S);
        L.Parent = Parent;
        L.Depth = Parent ? Parent->Depth + 1 : 0;
        L.Mark = P.Marks.lookup(L.For);
        if (Parent)
            Parent->HasInnerLoop = true;
        if (L.For)
            header(L);

        bool Jumps = false;
        forEachPart(S, [&](const Stmt *Part) {
            const Stmt *Target = jumpTarget(U, Part);
            Jumps |= isa<GotoStmt, IndirectGotoStmt>(Part) || Target == S;
            L.IsLeftEarly |= isa<GotoStmt, IndirectGotoStmt>(Part) || (Target == S && isa<BreakStmt>(Part));
        });
        bool Before = std::exchange(Conditional, Conditional || Jumps || !L.Head.Index);
        Values.Current = Open = &L;
        Values.forget(S);
        if (L.Head.Index)
            Values.Known.Integers[L.Head.Index] = L.Index;
        if (!L.For) {
            for (const Stmt *Part : evaluatedChildren(S))
                statement(Part);
        } else {
            statement(Parent ? L.For->getCond() : nullptr);
            statement(L.For->getBody());
            Values.forget(S);
            statement(Parent && (!L.Head.Index || L.Head.DoesMore) ? L.For->getInc() : nullptr);
        }
        Conditional = Before;
        Values.Current = Open = Parent;
        Values.forget(S);
    }

    void header(Loop &L) {
        Header Head = parseHeader(L.For);
        if (L.Parent)
            statement(L.For->getInit());

        if (!Head.Index ||
            (L.Parent && (changes(L.For->getBody(), Head.Index) || Values.varyingPart(Head.Bound, L.For) ||
                          (Head.Step && Values.varyingPart(Head.Step, L.For)))))
            return;
        L.Head = Head;
        L.Index = N.Pool.index(&L);
        auto Assigned = Values.Known.Integers.find(Head.Index);
        if (!L.Parent)
            L.First = mentions(Head.First, Head.Index) || !Values.isInvariant(Head.First)
                          ? N.Pool.invariant(Head.First)
                          : Values.integer(Head.First);
        else
            L.First = Assigned == Values.Known.Integers.end() ? N.Pool.opaque(L.Parent) : Assigned->second;
        L.Bound = Values.integer(Head.Bound);
        L.Step = (Head.Step ? Values.integer(Head.Step->IgnoreImpCasts()) : 1) * (Head.Subtracts ? -1 : 1);
        // A header that relies on wrapping around does not count as it seems to.
        auto wraps = [](const Poly &End) {
            return (!End.isInvariant() || End.constant()) && !End.hasOpaque() && !cannotWrap(End, true);
        };
        if ((Head.Bound->getType()->isUnsignedIntegerType() && Head.Relation != BO_NE &&
             (wraps(L.First) || wraps(L.Bound)) && !L.Mark && !N.isForall()) ||
            L.Step.constant().value_or(0) * L.direction() < 0 ||
            (!L.Mark && !N.isForall() && Head.Relation == BO_NE &&
             (U.Context.getIntWidth(Head.Index->getType()) < 32 ||
              (L.direction() < 0 && L.Bound.constant() > INT32_MAX))))
            L.Head = {};
        if (!L.Parent && Head.Bound->getType()->isUnsignedIntegerType() && L.First.constant() < 0 &&
            L.First.constant())
            U.Report.error(Head.First->getSourceRange(),
                           "this negative start is compared with an unsigned bound");
        if (!L.Parent)
            forEachPart(Head.Bound, [&](const Stmt *S) { noteLoad(loadedBy(S)); });
        else
            statement(Head.Step);
    }

    void noteLoad(const Expr *Lvalue) {
        if (Lvalue && !Conditional && pointerOf(Lvalue))
            N.SureLoads.push_back(Lvalue);
    }

    void expression(const Expr *E) {
        const auto *Binary = dyn_cast<BinaryOperator>(E);
        if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
            expression(Choice->getCond());
            conditionally(Choice->getTrueExpr());
            conditionally(Choice->getFalseExpr());
        } else if (Binary && Binary->isLogicalOp()) {
            expression(Binary->getLHS());
            conditionally(Binary->getRHS());
        } else if (isa<BinaryConditionalOperator>(E)) {
            for (const Stmt *Part : evaluatedChildren(E))
                conditionally(Part);
        } else if (const Expr *Target = storedBy(E)) {
            store(E, Target);
        } else if (const Expr *Loaded = loadedBy(E)) {
            noteLoad(Loaded);
            access(Loaded, nullptr, true);
        } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
            call(Call);
        } else {
            for (const Stmt *Part : evaluatedChildren(E))
                statement(Part);
        }
    }

    void store(const Expr *Store, const Expr *Target) {
        const auto *Assignment = dyn_cast<BinaryOperator>(Store);
        const bool Replaces = asBinary(Store, BO_Assign);
        if (Assignment)
            expression(Assignment->getRHS());
        const VarDecl *Variable = variableOf(Target);
        if (!Variable)
            return access(Target, Store, !Replaces);
        if (Reduced.count(Target))
            return;
        N.ScalarStores.push_back({Variable, Store, Open});
        auto Old = Values.Known.Integers.find(Variable);
        const bool Adds = asBinary(Store, BO_AddAssign, BO_SubAssign);
        if (Replaces)
            Values.assign(Variable, Assignment->getRHS());
        else if (Adds && Old != Values.Known.Integers.end() &&
                 U.Context.getIntWidth(Variable->getType()) >= 32)
            Old->second = Old->second + Values.integer(Assignment->getRHS()) *
                                            (Assignment->getOpcode() == BO_SubAssign ? -1 : 1);
        else
            Values.forget(Store);
    }

    void access(const Expr *Lvalue, const Expr *Store, bool Reads) {
        if (isa<DeclRefExpr>(Lvalue))
            return;
        if (Tables.count(useBehind(Lvalue, Tables)))
            return tableAccess(Lvalue, Store, Reads);
        Address Place = Values.lvalue(Lvalue);
        expression(Lvalue);
        if (Reduced.count(Lvalue))
            return N.Updates.push_back(
                {Lvalue, Store, std::move(Place), {}, Open, Reads, false, Conditional});
        if ((Place.Object && N.isReduced(Place.Object)) || Reduced.count(arrayOf(Lvalue)))
            return;
        LayoutHint Hint = P.Pointers.mayBeMapped(Lvalue) && !Place.IsPrivate
                              ? P.Pointers.hint(pointerOf(Lvalue))
                              : LayoutHint();
        N.Accesses.push_back({Lvalue, Store, std::move(Place), Hint, Open, Reads, false, Conditional});
    }

    /// An element of a reduced table has only its subscripts for an address.
    void tableAccess(const Expr *Lvalue, const Expr *Store, bool Reads) {
        Address Place;
        for (const Expr *Part = Lvalue; !Tables.count(Part);) {
            const auto *Element = cast<ArraySubscriptExpr>(Part);
            Place.Subscripts.insert(Place.Subscripts.begin(), {Values.integer(Element->getIdx())});
            expression(Element->getIdx());
            Part = Element->getBase()->IgnoreParenImpCasts();
        }
        N.Updates.push_back({Lvalue, Store, std::move(Place), {}, Open, Reads, false, Conditional});
    }

    static const Expr *arrayOf(const Expr *Lvalue) {
        const auto *Element = dyn_cast<ArraySubscriptExpr>(Lvalue);
        return Element && Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
                   ? arrayOf(Element->getBase()->IgnoreParenImpCasts())
                   : Lvalue;
    }

    /// As in `lap(u, i, j)`.
    static bool subscriptsWholeArray(const Access &A) {
        return A.BlockRank > 0 && llvm::any_of(*A.Reach, [](const Poly &Offset) {
                   return Offset.any([](const Atom *Part) { return Part->Kind == Atom::Index; });
               });
    }

    void call(const CallExpr *Call) {
        Effects Does = P.Calls.of(Call);
        // A forall has no sequential form to fall back on, so it is ready for whatever a pure function reads.
        Does.ReadsMapped |= N.isForall() && !Does.Outside.empty() && Does.ReadsMemory;
        std::vector<Access> Seen = Does.ReadsMapped ? Values.readsOf(Call) : std::vector<Access>();
        const bool IsCopied = !Seen.empty() && Values.canCopy(definitionCalledBy(Call));
        std::vector<Access> Passed;
        for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
            if (!Argument->getType()->isPointerType() || Argument->getType()->isFunctionPointerType() ||
                calleeName(Call).starts_with("hpf_"))
                continue;
            Address Place = Values.pointer(Argument);
            Place.Element = nullptr;
            const Access Pointer{Argument, Does.WrittenParameters.count(Number) ? Call : nullptr,
                                 Place,    Place.IsPrivate ? LayoutHint() : P.Pointers.hint(Argument),
                                 Open,     true,
                                 true,     Conditional};
            Access &A = Passed.emplace_back(Pointer);
            if (A.Hint.Mapped)
                addReach(N, Values, Call, Number, A);
            // A view for each of its reads suits any layout.
            if (IsCopied && !N.Implied && subscriptsWholeArray(A))
                A = Pointer;
        }
        std::vector<Poly> Numbers;
        for (const Expr *Argument : Call->arguments())
            Numbers.push_back(Argument->getType()->isIntegerType() ? Values.integer(Argument)
                                                                   : N.Pool.opaque(Open));
        for (const Stmt *Part : evaluatedChildren(Call))
            statement(Part);
        llvm::append_range(N.Accesses, Passed);
        N.Calls.push_back(
            {Call, std::move(Does), Open, IsCopied ? Seen : std::vector<Access>(), Seen, std::move(Numbers)});
    }

    void home(const Directive &D) {
        const Home &H = *D.OnHome;
        Values.Known = {};
        Values.HomeOf = &D;
        Values.Current = &N.Loops.front();
        Access A;
        A.Source = H.Array->Value;
        A.In = Values.Current;
        QualType Type = A.Source->getType();
        N.HomeName = H.Name;
        N.HomeTemplate = P.Maps.named(D, H.Name, Mapping::Template);
        if (N.HomeTemplate) {
            A.Hint = P.Pointers.hint(*N.HomeTemplate);
            A.Place.Subscripts.emplace_back();
        } else if ((Type->isArrayType() || Type->isPointerType()) && Values.isInvariant(A.Source)) {
            A.Place = Values.pointer(A.Source);
            A.Place.Tables = tableDepth(Type);
            A.Hint = A.Place.Tables ? P.Pointers.rowHint(A.Source) : P.Pointers.hint(A.Source);
        }
        if (!A.Hint.Mapped)
            return U.Report.error(A.Source->getSourceRange(),
                                  "the home of a loop must be a mapped array or a template");
        size_t Rank = N.HomeTemplate ? N.HomeTemplate->Rank : subscriptCount(Type, A.Place.Tables);
        if (H.Subscripts.size() != Rank &&
            (Rank != 1 || N.HomeTemplate || H.Subscripts.size() != A.Hint.Rank))
            return U.Report.error(A.Source->getSourceRange(),
                                  "the home needs one subscript for each dimension, and has " + Twine(Rank) +
                                      " of those");
        for (const Dimension &Dim : H.Subscripts) {
            if (&Dim != &H.Subscripts.front())
                A.Place = Evaluator::decay(A.Place);
            bool Given = Dim.Value && checkInteger(U, *Dim.Value);
            A.Place = Evaluator::offset(
                A.Place, Given ? Values.integer(Dim.Value->Value) : N.Pool.opaque(A.In), nullptr);
        }
        N.Home = A;
    }

    Nest &N;
    const Program &P;
    const Unit &U;
    Evaluator Values;
    std::set<const Expr *> Reduced, Tables;
    std::vector<const SwitchStmt *> Switches;
    Loop *Open = nullptr;
    bool Conditional = false;
};

} // namespace

void walkNest(Nest &N) { Walker(N).run(); }

} // namespace hpf
