// The iterations of independent loops touch different memory, so their statements may be cut anywhere, as
// long as each iteration runs its own in order. Only what is private to an iteration could tell. A statement
// that just computes scalars is repeated in each pass that needs them; any other flow joins two groups.
#include "passes/Groups.h"
#include "analysis/Rules.h"
#include "passes/Passes.h"
#include "passes/Privatize.h"
#include "passes/Views.h"
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace hpf {
namespace {

enum class Use { None, Reads, Sets };

/// What the statement does first with a scalar. It `Sets` it only if it is sure to.
Use firstUse(const Stmt *S, const VarDecl *Variable) {
    if (!mentions(S, Variable))
        return Use::None;
    if (const BinaryOperator *Store = asBinary(S, BO_Assign);
        Store && variableOf(Store->getLHS()) == Variable)
        return mentions(Store->getRHS(), Variable) ? Use::Reads : Use::Sets;
    const bool IsSequence = isa<CompoundStmt>(S) || asBinary(S, BO_Comma);
    if (!IsSequence && isa<Expr, SwitchStmt>(S))
        return Use::Reads;
    for (const Stmt *Part : evaluatedChildren(S)) {
        const Use Own = firstUse(Part, Variable);
        const bool IsSure = IsSequence || (isa<ForStmt>(S) && Part == cast<ForStmt>(S)->getInit());
        if (Own == Use::Reads || (Own == Use::Sets && IsSure))
            return Own;
    }
    return Use::None;
}

/// A statement in the outermost loop, or in an inner one that is being split too.
struct Item {
    enum KindType {
        Work,
        Repeatable, ///< It only declares variables, or computes scalars from what the nest does not change.
        Opening     ///< The header of such an inner loop.
    } Kind;
    const Stmt *S;
    const Loop *In;
    bool Cuts = false; ///< A group starts here.
};

class Grouper {
public:
    Grouper(const Prover &Prove, bool AroundLoops, std::vector<Guard> &Guards)
        : Prove(Prove), N(Prove.N), U(N.U), AroundLoops(AroundLoops), Guards(Guards) {
        Whole.N = &N;
    }

    Grouping run() {
        addItems(N.outermost());
        findCuts(Items);
        if (llvm::none_of(Items, std::mem_fn(&Item::Cuts)))
            return {{{{}, isOneLoop(Items)}}};
        if (!findVariables())
            return {};
        Grouping Result;
        while (!addGroups(Result.Groups))
            Result.Groups.clear();
        // What no pass needs may still set errno.
        for (const Item &Each : Items)
            if (anyPart(Each.S, llvm::IsaPred<CallExpr>) &&
                llvm::all_of(Result.Groups, [&](const Group &G) { return G.Omitted.count(Each.S); }))
                return {};
        Result.PartsHomes =
            llvm::any_of(Items, [&](const Item &Each) { return Each.Cuts && Distant.count(Each.S); });
        return Result;
    }

private:
    static bool isOneLoop(ArrayRef<Item> Members) {
        auto Work =
            llvm::make_filter_range(Members, [](const Item &Each) { return Each.Kind == Item::Work; });
        return llvm::hasSingleElement(Work) && isa<ForStmt>(Work.begin()->S);
    }

    static std::array<const Stmt *, 3> headerOf(const Stmt *Loop) {
        const auto *For = cast<ForStmt>(Loop);
        return {For->getInit(), For->getCond(), For->getInc()};
    }

    bool isRepeatable(const Stmt *S) {
        auto hinders = [&](const Stmt *Part) {
            if (const Expr *Target = storedBy(Part))
                return !variableOf(Target) || !Target->getType()->isScalarType() ||
                       N.isReduced(variableOf(Target));
            if (const auto *Call = dyn_cast<CallExpr>(Part))
                return !N.P.Calls.of(Call).onlyComputes();
            return !isa<Expr, DeclStmt, IfStmt, CompoundStmt>(Part) ||
                   isa<StmtExpr, CompoundLiteralExpr>(Part) ||
                   llvm::any_of(variablesDeclaredBy(Part),
                                [](const VarDecl *V) { return !V->hasLocalStorage(); });
        };
        if (anyPart(S, hinders))
            return false;
        std::vector<Guard> Wider = Guards;
        for (const Access &Read : N.Accesses)
            for (const Access &Writer :
                 S &&U.isWithin(Read.Source, S) ? ArrayRef(N.Accesses) : ArrayRef<Access>())
                if (Writer.Store && !staysApart(Writer, Read, Wider))
                    return false;
        Guards = std::move(Wider);
        return true;
    }

    bool staysApart(const Access &Writer, const Access &Read, std::vector<Guard> &Wider) const {
        // The run can tell only mapped arrays from other memory.
        return (aliasing(Writer, Read) != Aliasing::IfNotApart || Writer.Hint.Mapped || Read.Hint.Mapped) &&
               Prove.areApart(Writer, Read, Wider,
                              [&] { return Prove.Test.mayOverlap(Writer, Read, &N.outermost()); });
    }

    /// Whether the loop is left only at its end, and leaves no scalar that is read later.
    bool isClosed(const Loop &L) const {
        return !anyPart(L.For->getBody(), [&](const Stmt *S) {
            const VarDecl *Variable = variableOf(storedBy(S));
            return jumpTarget(U, S) == L.For ||
                   (Variable && !U.isDeclaredWithin(Variable, L.For) && !N.isReduced(Variable) &&
                    (L.Parent || !N.New.count(Variable)) &&
                    N.P.Live.isReadAfter(N.Mark.Function, L.For, Variable));
        });
    }

    /// Adds the statements of an inner loop, if they have several homes and it may be split.
    bool open(const Loop &L) {
        const size_t Before = Items.size();
        const std::vector<Guard> Known = Guards;
        Items.push_back({Item::Opening, L.For, L.Parent});
        addItems(L);
        if (findCuts(MutableArrayRef(Items).drop_front(Before)) && isClosed(L) &&
            !mentions(L.Head.First, L.Head.Index) &&
            llvm::all_of(headerOf(L.For), [&](const Stmt *Part) { return isRepeatable(Part); }) &&
            Prove.isIndependent(L, Guards, true))
            return true;
        Items.resize(Before);
        Guards = Known;
        return false;
    }

    void addItems(const Loop &L) {
        for (const Stmt *S : statementsOf(Whole, L.For->getBody())) {
            const Loop *Inner = N.loopAt(S);
            if (!(U.Opts.Model.Processes && Inner && Inner->Head.Index && open(*Inner)))
                Items.push_back({isRepeatable(S) ? Item::Repeatable : Item::Work, S, &L});
        }
    }

    /// The subscripts that may choose the owner of the statement's first store to a mapped array.
    std::optional<std::vector<Poly>> homeOf(const Stmt *S) const {
        const auto Store = llvm::find_if(
            N.Accesses, [&](const Access &A) { return A.Store && A.Hint.Mapped && U.isWithin(A.Source, S); });
        const std::optional<View> V =
            U.Opts.Model.Processes && Store != N.Accesses.end() ? shapeOf(N, *Store) : std::nullopt;
        if (!V)
            return std::nullopt;
        std::vector<Poly> All = V->Rows, Values;
        for (const Subscript &Each : V->References[0].Subscripts)
            All.push_back(Each.Value);
        for (const auto &[Bit, Each] : llvm::enumerate(llvm::reverse(All)))
            if (Store->Hint.Distributed >> Bit & 1)
                Values.push_back(Each);
        return Values;
    }

    /// Whether a loop in the statement leads from one owner to another.
    bool crosses(const Stmt *S, ArrayRef<Poly> Home) const {
        return llvm::any_of(N.Loops, [&](const Loop &L) {
            return U.isWithin(L.Statement, S) && !(L.Head.Index && isShort(L)) &&
                   llvm::any_of(Home, [&](const Poly &Value) { return Value.dependsOn(&L); });
        });
    }

    /// As `[i]` and `[2 * i + 1]`, but not `[i]` and `[j]`, `[i]` and `[n - i]`, or `[0]` and `[n - 1]`.
    bool areNear(const Poly &One, const Poly &Other) const {
        constexpr int64_t Near = 4;
        if (One.isInvariant() && Other.isInvariant())
            return std::abs((One - Other).constant().value_or(Near + 1)) <= Near;
        return llvm::all_of(N.Loops, [&](const Loop &L) {
            auto direction = [&](const Poly &Value) {
                const std::optional<Poly> Factor =
                    L.Head.Index && !isShort(L) ? Value.coefficient(L.Index.loneAtom()) : std::nullopt;
                return Factor && Factor->constant() < 0 && Factor->constant()
                           ? -1
                           : int{Factor && Value.dependsOn(&L)};
            };
            return direction(One) == direction(Other);
        });
    }

    /// Returns whether there are any.
    bool findCuts(MutableArrayRef<Item> Range) {
        std::optional<std::vector<Poly>> Home;
        const Loop *Previous = nullptr;
        bool WasAlone = false, Any = false;
        for (Item &Each : Range) {
            if (Each.Kind != Item::Work)
                continue;
            const std::optional<std::vector<Poly>> Own = homeOf(Each.S);
            const bool Crosses = Own && crosses(Each.S, *Own);
            const bool IsAlone = Crosses || (AroundLoops && isa<ForStmt>(Each.S) && !Each.In->Parent);
            const bool IsFar =
                Home && Own && !Crosses && Home->size() == Own->size() &&
                !llvm::equal(*Home, *Own, [&](const Poly &X, const Poly &Y) { return areNear(X, Y); });
            if (IsFar)
                Distant.insert(Each.S);
            Any |= Each.Cuts = Previous && (Previous != Each.In || IsAlone || WasAlone || IsFar);
            if (Each.Cuts || !Home)
                Home = Crosses ? std::nullopt : Own;
            Previous = Each.In;
            WasAlone = IsAlone;
        }
        return Any;
    }

    /// Each pass evaluates the start of the outermost loop anew.
    bool mayChangeStart() const {
        const Header &Head = N.outermost().Head;
        return anyPart(Head.First, [&](const Stmt *S) {
            if (const VarDecl *Variable = variableAt(S))
                return Variable == Head.Index || N.isReduced(Variable) || Variables.count(Variable) > 0;
            const Expr *Loaded = loadedBy(S);
            return Loaded && !variableOf(Loaded) && llvm::any_of(N.Accesses, [&](const Access &A) {
                       return A.Store && !A.Place.IsPrivate &&
                              (A.Hint.Mapped ? N.P.Pointers.mayBeMapped(Loaded)
                                             : !A.Place.Object || !objectOf(Loaded) ||
                                                   objectOf(Loaded) == A.Place.Object);
                   });
        });
    }

    /// Returns false if not all that is private has a name, or a value outlives the nest.
    bool findVariables() {
        const Loop &Outermost = N.outermost();
        forEachPart(Outermost.For->getBody(), [&](const Stmt *S) {
            if (const VarDecl *Variable = variableOf(storedBy(S)); Variable && !N.isReduced(Variable))
                Variables.insert(Variable);
            for (const VarDecl *Variable : variablesDeclaredBy(S))
                Variables.insert(Variable);
        });
        for (const Access &A : N.Accesses) {
            if (!A.Place.Base && !A.Place.Object)
                return false;
            if (A.Place.IsPrivate)
                Variables.insert(A.Place.Object);
        }
        auto declaresType = [](const Item &Each) {
            return isa<DeclStmt>(Each.S) &&
                   !llvm::all_of(cast<DeclStmt>(Each.S)->decls(), llvm::IsaPred<VarDecl>);
        };
        return isClosed(Outermost) && !mayChangeStart() && !Variables.count(nullptr) &&
               llvm::none_of(Items, declaresType);
    }

    bool touches(const Item &Each, const VarDecl *Variable, bool Stores) const {
        return Each.Kind != Item::Opening && llvm::any_of(N.Accesses, [&](const Access &A) {
                   return A.Place.Object == Variable && (A.Store || !Stores) && U.isWithin(A.Source, Each.S);
               });
    }

    Use firstUseBy(const Item &Each, const VarDecl *Variable) const {
        if (Each.Kind == Item::Opening) {
            const auto [Start, Test, Step] = headerOf(Each.S);
            const Use First = firstUse(Start, Variable);
            return First == Use::None && (mentions(Test, Variable) || mentions(Step, Variable)) ? Use::Reads
                                                                                                : First;
        }
        if (!touches(Each, Variable, false))
            return firstUse(Each.S, Variable);
        const Loop *L = N.loopAt(Each.S);
        auto isInStart = [&](const Access &A) {
            return A.Place.Object == Variable && U.isWithin(A.Source, Each.S) && !A.In->isWithin(L);
        };
        return L && llvm::none_of(N.Accesses, isInStart) && isFilledFirst(N, Variable, *L) ? Use::None
                                                                                           : Use::Reads;
    }

    bool mayChange(const Item &Each, const VarDecl *Variable) const {
        if (Each.Kind == Item::Opening)
            return N.loopAt(Each.S)->Head.Index == Variable;
        return changes(Each.S, Variable) || touches(Each, Variable, true);
    }

    /// Goes back from the end of the group, and keeps what it needs. Returns the number of an earlier group's
    /// item if it needs that.
    std::optional<size_t> slice(size_t Begin, size_t End, Group &Result) const {
        std::set<const VarDecl *> Live;
        std::vector<const Item *> Kept;
        for (size_t Number = Items.size(); Number-- > 0;) {
            const Item &Each = Items[Number];
            auto isNamed = [&](const VarDecl *V) {
                return llvm::any_of(Kept, [&](const Item *Later) {
                    if (!U.isWithin(Later->S, U.parentOf(Each.S)))
                        return false;
                    return Later->Kind == Item::Opening
                               ? llvm::any_of(headerOf(Later->S),
                                              [&](const Stmt *Part) { return Part && U.spells(Part, V); })
                               : U.spells(Later->S, V);
                });
            };
            const bool IsOwn = Each.Kind == Item::Work ? Begin <= Number && Number < End
                                                       : Each.Kind == Item::Opening && !Kept.empty() &&
                                                             U.isWithin(Kept.back()->S, Each.S);
            const bool IsNeeded =
                !IsOwn && (llvm::any_of(Live, [&](const VarDecl *V) { return mayChange(Each, V); }) ||
                           llvm::any_of(variablesDeclaredBy(Each.S), isNamed));
            if (IsNeeded && Each.Kind != Item::Repeatable && Number < Begin)
                return Number;
            if (!IsOwn && !IsNeeded) {
                Result.Omitted.insert(Each.S);
                continue;
            }
            Kept.push_back(&Each);
            for (const VarDecl *Variable : Variables)
                if (const Use First = firstUseBy(Each, Variable); First == Use::Reads)
                    Live.insert(Variable);
                else if (First == Use::Sets)
                    Live.erase(Variable);
        }
        return std::nullopt;
    }

    /// Returns false, with fewer cuts, if something private crosses one.
    bool addGroups(std::vector<Group> &To) {
        for (size_t Begin = 0, End = 0; Begin < Items.size(); Begin = End) {
            for (End = Begin + 1; End < Items.size() && !Items[End].Cuts;)
                ++End;
            Group &New = To.emplace_back(Group{{}, isOneLoop(ArrayRef(Items).slice(Begin, End - Begin))});
            if (const std::optional<size_t> Needed = slice(Begin, End, New)) {
                for (size_t Number = *Needed + 1; Number <= Begin; ++Number)
                    Items[Number].Cuts = false;
                return false;
            }
        }
        return true;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const bool AroundLoops;
    std::vector<Guard> &Guards;
    Kernel Whole;
    std::vector<Item> Items;                    ///< In the order of the source.
    std::set<const Stmt *> Distant;             ///< Their homes lie far from that of the group before them.
    llvm::SetVector<const VarDecl *> Variables; ///< That an iteration has for itself.
};

} // namespace

Grouping findGroups(const Prover &Prove, bool AroundLoops, std::vector<Guard> &Guards) {
    return Grouper(Prove, AroundLoops, Guards).run();
}

} // namespace hpf
