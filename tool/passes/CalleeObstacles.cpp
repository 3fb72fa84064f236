// Finds what keeps a marked loop from being divided in the functions that the rewriter knows. Their
// subscripts are trusted as far as the loop's own are: where they are computed from the index, and nothing
// speaks against them.
#include "analysis/Rules.h"
#include "dependence/Overlaps.h"
#include "passes/CalleeCheck.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

std::set<const ValueDecl *> storedNames(const Nest &N, const CallExpr *Call) {
    std::set<const ValueDecl *> Names;
    auto addVariable = [&](const VarDecl *Variable) {
        if (Variable && Variable->hasGlobalStorage())
            Names.insert(Variable);
    };
    auto addPlace = [&](const Expr *Place) {
        const auto *Member = dyn_cast<MemberExpr>(Place->IgnoreParenCasts());
        const VarDecl *Start = leftmostVariable(Place);
        if (!Member)
            addVariable(Start);
        else if (Start && (Start->hasGlobalStorage() || mentions(Call, Start)))
            Names.insert(Member->getMemberDecl());
    };
    std::set<const Expr *> Arrays;
    auto addArray = [&](const Expr *Array) {
        if (!Arrays.insert(Array).second)
            return;
        addPlace(Array);
        for (const OtherName &Other : N.P.Copies.otherNamesOf(Array))
            if (!Other.Holder || Other.Holder->hasGlobalStorage() || mentions(Call, Other.Holder))
                Names.insert(Other.Name);
    };
    llvm::for_each(N.Privates, addVariable);
    addVariable(N.outermost().Head.Index);
    for (const Reduction &R : N.Reductions) {
        addArray(R.Item);
        for (const Reduction &Location : R.Locations)
            addPlace(Location.Item);
    }
    for (const Access &A : N.Accesses)
        if (A.Store && A.Place.Base)
            addArray(A.Place.Base.Value);
    for (const CallUse &Use : N.Calls)
        for (const VarDecl *Variable :
             Use.Call != Call && Use.Does.MappedStore ? Use.Does.Statics : std::set<const VarDecl *>())
            if (const FunctionDecl *Callee = definitionCalledBy(Use.Call);
                Callee && !Variable->getType()->isArithmeticType() && Callee != definitionCalledBy(Call) &&
                spansOf(N.P, Callee, Variable).writes())
                Names.insert(Variable);
    return Names;
}

bool needsOwnResult(const Nest &N, const CallExpr *Call) {
    auto Use = llvm::find_if(N.Calls, [&](const CallUse &Each) { return Each.Call == Call; });
    if (Use == N.Calls.end() || !Call->getType()->isObjectPointerType())
        return false;
    for (auto [Argument, Value] : llvm::zip(Call->arguments(), Use->Values))
        if (Argument->getType()->isIntegerType() && !Value.isInvariant())
            return false;
    return llvm::any_of(N.Accesses, [](const Access &A) {
        return A.Store && !A.Place.IsPrivate && !A.Place.Base && !A.Place.Candidates;
    });
}

bool mayReturnStatic(const FunctionDecl *Function, const Effects &Does) {
    const ASTContext &Context = Function->getASTContext();
    return Function->getReturnType()->isObjectPointerType() &&
           llvm::any_of(Does.Statics, [&](const VarDecl *V) {
               return !V->getType().isConstant(Context) &&
                      !Context.getSourceManager().isInSystemHeader(V->getLocation());
           });
}

/// Whether the function stores a whole struct, or a member that it also names in another struct.
static bool sharesStoredMember(const FunctionDecl *Function) {
    return anyPart(Function->getBody(), [&](const Stmt *Store) {
        const Expr *Target = storedBy(Store);
        if (!Target || objectOf(Target))
            return false;
        const auto *Stored = cast_or_null<MemberExpr>(findPart(Target, llvm::IsaPred<MemberExpr>));
        return !Stored ? Target->getType()->isRecordType() : anyPart(Function->getBody(), [&](const Stmt *S) {
            const auto *Named = dyn_cast<MemberExpr>(S);
            return Named && (Named->getMemberDecl() == Stored->getMemberDecl() || isInUnion(Named)) &&
                   !sameExpression(Named->getBase(), Stored->getBase());
        });
    });
}

namespace {

class Finder {
public:
    Finder(const Prover &Prove, const CallUse &Use)
        : Prove(Prove), N(Prove.N), U(N.U), Use(Use), Name(U.quote(Use.Call->getCallee())) {}

    std::optional<Obstacle> run() const {
        const Effects &Does = Use.Does;
        if (Does.InputOutput)
            return at(Does.InputOutput, Name + " does input or output", "do that in a loop of its own");
        if (Does.SharedScalar)
            return at(
                Does.SharedScalar, Name + " changes state that all iterations share",
                std::string(RandomRemedy) +
                    "; or give each iteration its own state, or count with a 'reduction' in the loop itself");
        if (const ValueDecl *Own = privateUsedBy(N, Use))
            return at(Use.Call, Name + " uses " + quoted(Own->getName()) + ", which the loop sets",
                      "pass its value as an argument, and update it only in the loop itself");
        for (const auto &[Callee, Call] : Does.Outside)
            if (const FunctionDecl *Function = functionOf(Callee);
                Function && isFromSystem(Function) && !N.P.Calls.isDeclaredPure(Function))
                return at(Callee, "it is not known what " + U.quote(Callee) + " does",
                          "if it has no side effects, declare it again after '#pragma hpf pure'");
        if (U.Opts.Model.Processes && Does.UnboundedCopyIn)
            return at(Does.UnboundedCopyIn,
                      "it is not known how much of the mapped array behind " + U.quote(Does.UnboundedCopyIn) +
                          " the call uses",
                      "pass it a copy of the elements, in an array that the loop's body declares");
        // The checks see what a function of this file does, and find out whether iterations collide.
        if (U.Opts.Check && Definition)
            return std::nullopt;
        if (Does.PlainStore)
            return at(Does.PlainStore, Name + " stores to memory that it is not given",
                      forState("store by a subscript in the loop itself, or pass the function a pointer to "
                               "the element"));
        if (Definition && mayReturnStatic(Definition, Does) && needsOwnResult(N, Use.Call) &&
            !N.P.Calls.returnsOwnMemory(Use.Call))
            return at(Use.Call, Name + " may give all iterations the same memory",
                      "declare the array in the loop's body");
        for (const Expr *Argument : Use.Call->arguments())
            if (const Access *A = accessFor(N, Argument); A && isStored(N, *A) && overreaches(*A))
                return at(Argument,
                          Name + " may use elements behind " + U.quote(Argument) +
                              " that another iteration stores to",
                          A->Store ? forState("give each iteration its own elements, or a 'new' copy")
                                   : "store the results in another array");
        for (const Access &Read : Use.SeenReads)
            if (!U.Opts.Trust && mayWrapOntoStore(Read))
                return at(
                    Read.Source,
                    U.quote(Read.Source) + " in " + Name +
                        " may be an element that another iteration stores to",
                    "read it in the loop itself, where the run can test that; or compile with -fhpf-trust");
        if (const ValueDecl *Shared = sharedName())
            return at(Use.Call,
                      Name + " may use elements of " + quoted(Shared->getName()) +
                          " that another iteration stores to",
                      "pass it the elements, and store by a subscript in the loop itself");
        return std::nullopt;
    }

private:
    static Obstacle at(const Expr *Place, std::string Cause, std::string Remedy) {
        return {Place->getSourceRange(), std::move(Cause), std::move(Remedy)};
    }

    std::string forState(const std::string &Remedy) const {
        return mayDrawNumber(U, Use.Call) ? Remedy + "; " + RandomRemedy : Remedy;
    }

    bool followsIndex(const Poly &Value) const {
        return Value.dependsOn(&N.outermost()) && !Value.hasOpaque();
    }

    /// Whether data decide where the function reads, which no probe can test.
    bool readsAtData(const Span &S) const {
        return !S.Writes && !U.Opts.Trust && !Use.Call->getType()->isPointerType() &&
               (S.Kind == Span::FromData || (static_cast<size_t>(S.Parameter) < Use.Values.size() &&
                                             Use.Values[S.Parameter].hasOpaque()));
    }

    bool namesStoredMember() const {
        return llvm::any_of(N.Accesses, [&](const Access &A) {
            return A.Store && !A.Place.IsPrivate && !A.Place.Path.empty() &&
                   llvm::all_of(A.Place.Path, [&](const Selector &S) {
                       return !S.Member || Use.Does.Members.count(S.Member);
                   });
        });
    }

    /// For a function that gets a whole array. The members of a struct count separately, which spans do not
    /// show.
    bool leavesOwnElements(const Spans &Used, QualType Type) const {
        const bool IsRecord =
            Type->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe()->isRecordType();
        const bool HasIndex =
            llvm::any_of(Use.Values, [&](const Poly &Value) { return followsIndex(Value); });
        return llvm::any_of(Used.All, [&](const Span &S) {
            if (S.Writes && (S.isConstant() || S.Kind == Span::FromData || !HasIndex))
                return true;
            if (readsAtData(S) && (!IsRecord || namesStoredMember()))
                return true;
            if (S.Kind != Span::Bounded || S.isConstant() || (IsRecord && !S.Writes))
                return false;
            if (S.Low.Scale != S.High.Scale || static_cast<size_t>(S.Parameter) >= Use.Values.size())
                return true;
            const Poly &Value = Use.Values[S.Parameter];
            if (!followsIndex(Value))
                return S.Writes;
            // Where the reads are known one by one, they have been compared with the loop's stores.
            return Use.Reads.empty() && (S.Low.Constant < 0 || S.High.Constant > std::abs(S.High.Scale));
        });
    }

    /// A function is taken to use the start of a block, and the library the start of its bytes.
    Access atStart(Access A) const {
        if (A.Reach && (A.BlockRank > 0 || !definitionCalledBy(U.parentOf(A.Source)))) {
            A.Place = withoutReach(A);
            A.Reach.reset();
        }
        return A;
    }

    /// Whether the claim is false for one element that a function gets or reads.
    bool surelyDependsOnStore(const Access &Element) const {
        Access Used = atStart(Element);
        Used.Escapes = Used.IsConditional = false;
        return llvm::any_of(N.Accesses, [&](const Access &Each) {
            Access Writer = atStart(Each);
            Writer.Escapes &= Writer.Reach && Writer.Reach->back() != 0;
            return Writer.Store && !Writer.Place.IsPrivate &&
                   Prove.Test.mustConflict(Writer, Used, N.outermost());
        });
    }

    /// A subscript that wraps around or divides can be neither proved nor disproved. In the loop itself, a
    /// probe would test it.
    bool mayWrapOntoStore(const Access &Read) const {
        return divides(Read) && llvm::any_of(N.Accesses, [&](const Access &Writer) {
                   return Writer.Store && aliasing(Writer, Read) == Aliasing::Same &&
                          Prove.Test.mayConflict(Writer, Read, N.outermost());
               });
    }

    bool overreaches(const Access &A) const {
        const unsigned Number = llvm::find(Use.Call->arguments(), A.Source) - Use.Call->arg_begin();
        const Slot Own = slotOf(N, A);
        const bool IsWhole = Own.IsFixed && A.Place.Base &&
                             A.Source->IgnoreParenCasts() == A.Place.Base.Value->IgnoreParenCasts();
        const std::optional<int64_t> Room = Own.IsTight ? Own.bytes(U.Context) : std::nullopt;
        if (libraryFunction(Use.Call->getDirectCallee())) {
            const std::optional<int64_t> Extent = constantExtent(Use.Call, Number);
            return (Own.IsFixed && A.Store) ||
                   (Extent ? Room && Extent > Room : Own.isOneNumber() || IsWhole) ||
                   (!Own.Type->isRecordType() && surelyDependsOnStore(A));
        }
        if (!Definition || Number >= Definition->getNumParams())
            return false;
        const Spans Used = spansOf(N.P, Definition, Definition->getParamDecl(Number));
        if (Own.IsFixed)
            return (A.Store || IsWhole) && leavesOwnElements(Used, A.Source->getType());
        // The loop's own store is taken to be at the pointer.
        int64_t Low = A.Store ? INT64_MAX : 0, High = A.Store ? INT64_MIN : 1;
        for (const Span &S : Used.All) {
            const std::optional<int64_t> Count = S.Parameter < 0 ? 0 : Use.Values[S.Parameter].constant();
            if (S.Kind != Span::Bounded || !Count || std::abs(*Count) > INT32_MAX)
                continue;
            Low = std::min(Low, S.Low.Constant + S.Low.Scale * *Count);
            High = std::max(High, S.High.Constant + S.High.Scale * *Count);
        }
        if (Room && Own.Type->isRecordType())
            return (Low < 0 || High > *Room) &&
                   (namesStoredMember() || (A.Store && sharesStoredMember(Definition)));
        return Room && Low < High && (High - Low > *Room || (Low == 0 && surelyDependsOnStore(A)));
    }

    bool isOtherName(const ValueDecl *Name, const Access &Stored) const {
        return Stored.Store && Stored.Place.Base &&
               llvm::any_of(N.P.Copies.otherNamesOf(Stored.Place.Base.Value),
                            [&](const OtherName &Other) { return Other.Name == Name; });
    }

    /// Whether the loop stores only members of the array's elements, and the function names none of them.
    bool usesOtherMembers(const ValueDecl *Array) const {
        auto isApart = [&](const Access &A) {
            const Expr *Base = A.Store && A.Place.Base ? A.Place.Base.Value->IgnoreParenCasts() : nullptr;
            if (!Base || (variableOrMemberOf(Base) != Array && !isOtherName(Array, A)))
                return true;
            return !isInUnion(A.Source) && llvm::any_of(A.Place.Path, [&](const Selector &S) {
                return S.Member && !Use.Does.Members.count(S.Member);
            });
        };
        return llvm::all_of(N.Accesses, isApart) && !Use.Does.MappedStore &&
               llvm::none_of(N.Calls, [](const CallUse &Other) { return Other.Does.MappedStore; });
    }

    /// An array that the function reaches by its name, or null.
    const ValueDecl *sharedName() const {
        for (const Access &Read : Use.SeenReads)
            if (surelyDependsOnStore(Read) && Read.Place.Base)
                if (const VarDecl *Array = variableOf(Read.Place.Base.Value))
                    return Array;
        std::vector<const ValueDecl *> Found;
        const std::set<const ValueDecl *> Names = storedNames(N, Use.Call);
        for (const ValueDecl *Stored : Names)
            if (Use.Does.names(Stored) &&
                (Use.Reads.empty() ||
                 llvm::any_of(N.Accesses, [&](const Access &A) { return isOtherName(Stored, A); })) &&
                !usesOtherMembers(Stored))
                Found.push_back(Stored);
        for (const VarDecl *Variable : Definition ? Use.Does.Statics : std::set<const VarDecl *>()) {
            if (!Variable->getType()->isArrayType() && !Variable->getType()->isPointerType())
                continue;
            const Spans Used = spansOf(N.P, Definition, Variable);
            if (((Use.Does.MappedStore && Used.writes()) || Names.count(Variable)) &&
                leavesOwnElements(Used, Variable->getType()))
                Found.push_back(Variable);
        }
        auto isEarlier = [](const ValueDecl *X, const ValueDecl *Y) {
            return X->getLocation() < Y->getLocation();
        };
        return Found.empty() ? nullptr : *llvm::min_element(Found, isEarlier);
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const CallUse &Use;
    const std::string Name;
    const FunctionDecl *Definition = definitionCalledBy(Use.Call);
};

} // namespace

/// A column's elements lie between those of other iterations, so each call would copy most of the array.
static std::optional<Obstacle> obstacleInCopies(const Nest &N, const CallUse &Use) {
    const LibraryFunction *Entry = libraryFunction(Use.Call->getDirectCallee());
    if (!N.U.Opts.Model.Processes || !Entry || Entry->Element == 0)
        return std::nullopt;
    for (auto [Number, Argument] : llvm::enumerate(Use.Call->arguments())) {
        const Access *A = accessFor(N, Argument);
        if (!A || !A->Hint.Mapped || constantExtent(Use.Call, Number) || Number + 1 == Use.Values.size() ||
            Use.Values[Number + 1] == 1)
            continue;
        if (slotOf(N, *A).isOneNumber())
            return Obstacle{Argument->getSourceRange(),
                            N.U.quote(Argument) + " starts a column of a mapped array",
                            "write the call as a loop with subscripts"};
    }
    return std::nullopt;
}

std::optional<Obstacle> obstacleInCall(const Prover &Prove, const CallUse &Use) {
    std::optional<Obstacle> Found = Finder(Prove, Use).run();
    return Found ? Found : obstacleInCopies(Prove.N, Use);
}

} // namespace hpf
