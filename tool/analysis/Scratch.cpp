// `new` for a pointer that the loop does not assign: what it points to is private.
#include "analysis/Rules.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

bool namesScratch(const Directive &D, const VarDecl *Variable) {

    return Variable->getType()->isObjectPointerType() && D.namesAsNew(Variable) && !changes(D.Loop, Variable);
}

/// How many subscripts or stars lead from the variable to the lvalue; 0 if they do not.
static unsigned levelOf(const Expr *Lvalue, const VarDecl *Variable) {
    const Expr *Start = pointerOf(Lvalue) ? startOf(pointerOf(Lvalue)) : nullptr;
    if (!Start || variableOf(Start))
        return Start && variableOf(Start) == Variable;
    const unsigned Above = isa<MemberExpr>(Start) ? 0 : levelOf(Start, Variable);
    return Above ? Above + 1 : 0;
}

namespace {

/// Follows the memory forwards from each of its names, to a place that may read what the loop leaves there.
class ReadFinder {
public:
    explicit ReadFinder(const Nest &N) : N(N), U(N.U) {}

    void run(const VarDecl *Variable, Scratch &Result) {
        IsUnseen = subscripted(Variable->getType(), 1)->isPointerType();
        addNames(cast<Expr>(U.namesOf(Variable).front()));
        std::vector<const VarDecl *> Names(Seen.begin(), Seen.end());
        llvm::sort(Names,
                   [](const VarDecl *X, const VarDecl *Y) { return X->getLocation() < Y->getLocation(); });
        for (const VarDecl *Each : Names) {
            IsUnseen |= Each->isExternallyVisible();
            follow(Each);
        }
        Result.Read = Read;
        Result.MayBeRead = Read || IsUnseen;
    }

private:
    /// Also by way of the calls in this file of functions that other files may call too.
    void addNames(const Expr *Pointer) {
        const Objects Behind = N.P.Calls.objectsBehind(Pointer);
        IsUnseen |= !Behind.AreAll;
        Seen.insert(Behind.Variables.begin(), Behind.Variables.end());
        for (const VarDecl *Holder : Behind.Holders)
            if (Seen.insert(Holder).second && isa<ParmVarDecl>(Holder))
                for (const Binding &Each : U.bindingsOf(Holder))
                    if (Each.Value)
                        addNames(Each.Value);
    }

    /// Whether the place is in our loop, or in one that fills its own copies before it reads them.
    bool isInOwnLoop(const Stmt *Place, const VarDecl *Variable) const {
        return U.isWithin(Place, N.Mark.Loop) || llvm::any_of(N.P.All, [&](const Directive &D) {
                   if (!D.marksLoop() || !U.isWithin(Place, D.Loop) || !namesScratch(D, Variable))
                       return false;
                   const Stmt *First = findPart(D.Loop, [&](const Stmt *S) {
                       return accessedBy(S) ? levelOf(accessedBy(S), Variable) > 0
                                            : isa<CallExpr>(S) && mentions(S, Variable);
                   });
                   return !loadedBy(First);
               });
    }

    /// Whether the use of one of the function's own variables cannot come after the loop.
    bool comesBefore(const PointerUse &Use, const VarDecl *Variable) const {
        return Variable->hasLocalStorage() && U.functionAround(Use.User) == N.Mark.Function &&
               !N.P.Live.useAfter(N.Mark.Function, N.Mark.Loop, Variable,
                                  [&](const Stmt *Name) { return U.isWithin(Name, Use.Operand); });
    }

    void follow(const VarDecl *Variable) {
        forEachUse(U, Variable, [&](const PointerUse &Use) {
            if (!isInOwnLoop(Use.User, Variable))
                visit(Use, comesBefore(Use, Variable));
        });
    }

    void visit(const PointerUse &Use, bool IsEarlier) {
        const StringRef Callee = calleeName(Use.User);
        const bool Overwrites = Use.Number == 0 && llvm::is_contained({"free", "memset", "memcpy"}, Callee);
        const bool Passes = Use.Kind == PointerUse::Passes;
        if (Use.Kind == PointerUse::Loads && Use.Operand->getType()->isPointerType()) {
            forEachUse(U, cast<Expr>(Use.User), [&](const PointerUse &Row) { visit(Row, IsEarlier); });
        } else if (Use.Copy) {
            IsUnseen |= Passes && IsEarlier;
            if (!(Passes && IsEarlier) && Seen.insert(Use.Copy).second)
                follow(Use.Copy);
        } else if (Use.Kind == PointerUse::Loads || (Passes && !Overwrites) ||
                   (Use.Kind == PointerUse::Stores && !asBinary(Use.User, BO_Assign))) {
            IsUnseen |= Passes && (!libraryFunction(calleeOf(Use.User)) || Callee == "realloc");
            Read = Read || IsEarlier || Callee == "realloc" ? Read : Use.Operand;
        } else {
            IsUnseen |= Use.Kind == PointerUse::Escapes || Use.Kind == PointerUse::Returns;
        }
    }

    const Nest &N;
    const Unit &U;
    std::set<const VarDecl *> Seen;
    const Stmt *Read = nullptr;
    bool IsUnseen = false;
};

} // namespace

void addScratch(Nest &N, const Name &Id, const VarDecl *Variable) {
    const Unit &U = N.U;
    Scratch New{{std::min(1 + tableDepth(Variable->getType()), MaxRank)}, Id.Loc};
    // Pointers that the loop stores are its elements.
    forEachPart(N.Mark.Loop, [&](const Stmt *S) {
        if (const unsigned Level = storedBy(S) ? levelOf(storedBy(S), Variable) : 0)
            New.Size.Depth = std::min(New.Size.Depth, Level);
    });
    bool MayChange = false;
    forEachUse(
        U, Variable,
        [&](const PointerUse &Use) {
            MayChange |=
                Use.Kind != PointerUse::Tests && (Use.Kind != PointerUse::Loads || New.Size.Depth > 1);
        },
        N.Mark.Loop);
    if (!MayChange || N.Scratches.count(Variable) ||
        subscripted(Variable->getType(), New.Size.Depth).isConstant(U.Context))
        return;
    if (const Mapping *M = N.P.Maps.of(Variable); M && M->Layout)
        return U.Report.error(Id.Loc, quoted(Id.Text) + " cannot be 'new', since it is mapped or reduced");
    ReadFinder(N).run(Variable, New);
    N.Privates.push_back(Variable);
    N.New.insert(Variable);
    N.Initialized.insert(Variable);
    N.Scratches[Variable] = New;
}

/// A pointer from before the loop, such as `end = w + m`, says nothing about a place in the private copy.
static void checkComparisons(const Nest &N, const VarDecl *Variable) {
    auto isDerived = [&](const Expr *E) {
        return E->getType()->isPointerType() && N.P.Calls.objectsBehind(E).Holders.count(Variable);
    };
    auto isOlder = [&](const Expr *E) {
        const VarDecl *Other = variableOf(startOf(E));
        return Other && Other != Variable && !N.U.isDeclaredWithin(Other, N.Mark.Loop) &&
               !changes(N.Mark.Loop, Other);
    };
    const auto *Mixed = cast_or_null<Expr>(findPart(N.Mark.Loop, [&](const Stmt *S) {
        const BinaryOperator *Pair = asBinary(S, BO_LT, BO_LE, BO_GT, BO_GE, BO_EQ, BO_NE, BO_Sub);
        return Pair && isDerived(Pair->getLHS()) && isDerived(Pair->getRHS()) &&
               isOlder(Pair->getLHS()) != isOlder(Pair->getRHS());
    }));
    if (Mixed)
        N.U.Report.error(Mixed->getSourceRange(),
                         N.U.quote(Mixed) + " compares a pointer into the private copy of " +
                             quoted(Variable->getName()) +
                             " with one from before the loop; set both inside the loop");
}

void checkScratch(const Nest &N, const VarDecl *Variable) {
    const Unit &U = N.U;
    checkComparisons(N, Variable);
    const Objects Own = N.P.Calls.objectsBehind(cast<Expr>(U.namesOf(Variable).front()));
    for (const Access &A : N.Accesses) {
        if (A.Place.IsPrivate)
            continue;
        if (A.Store && !A.Place.Base && leftmostVariable(A.Source) == Variable)
            return U.Report.error(
                A.Source->getSourceRange(),
                U.quote(A.Source) + " is not part of the private copy of " + quoted(Variable->getName()) +
                    "; copy its pointer to a variable before the loop, and name that in 'new'");
        const Objects Other = A.Place.Base && !A.Place.Base.TakesAddress
                                  ? N.P.Calls.objectsBehind(A.Place.Base.Value)
                                  : Objects();
        // Arguments differ from call to call, and two pointers that are swapped have several sources.
        if (Own.AreAll && Own.IsAtStart && Other.AreAll && Other.IsAtStart && Own.Calls == Other.Calls &&
            Own.Variables == Other.Variables && Own.Calls.size() + Own.Variables.size() == 1 &&
            (Own.Calls.empty() || Other.Holders.count(Variable)))
            return U.Report.error(A.Source->getSourceRange(),
                                  U.quote(A.Source) + " may name what " + quoted(Variable->getName()) +
                                      " points to, of which the loop has a private copy; reach it through " +
                                      quoted(Variable->getName()));
    }
}

} // namespace hpf
