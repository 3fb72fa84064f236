// Follows a pointer backwards, along the bindings of the variables that hold it.
#include "program/PointsTo.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

/// The lvalue of `&x`, or an array itself; or null.
static const Expr *objectNamedBy(const Expr *E) {
    return E->getType()->isArrayType() ? E : operandOf(E, UO_AddrOf);
}

static const Expr *pointerIn(const BinaryOperator *Sum) {
    return Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS() : Sum->getRHS();
}

static void addLeaves(const Expr *E, Leaves &To) {
    E = E->IgnoreParens();
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    const Expr *Object = objectNamedBy(E);
    To.IsAtStart &= !Object || variableOf(Object);
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
        if (Cast->getCastKind() != CK_NullToPointer)
            addLeaves(Cast->getSubExpr(), To);
    } else if (Object && pointerOf(Object)) {
        addLeaves(pointerOf(Object), To);
    } else if (asBinary(E, BO_Assign, BO_Comma)) {
        addLeaves(Binary->getRHS(), To);
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
        addLeaves(Choice->getTrueExpr(), To);
        addLeaves(Choice->getFalseExpr(), To);
    } else if ((Binary || storedBy(E)) && E->getType()->isPointerType()) {
        To.IsAtStart = false;
        addLeaves(Binary ? pointerIn(Binary) : storedBy(E), To);
    } else if (llvm::is_contained({"memset", "memcpy", "assume_aligned"}, calleeName(E)) &&
               cast<CallExpr>(E)->getNumArgs() > 0) {
        addLeaves(cast<CallExpr>(E)->getArg(0), To);
    } else {
        To.All.push_back(E);
        // Either operand of integer arithmetic may be an address.
        if (Binary) {
            addLeaves(Binary->getLHS(), To);
            addLeaves(Binary->getRHS(), To);
        }
    }
}

Leaves leavesOf(const Expr *Pointer) {
    Leaves Found;
    addLeaves(Pointer, Found);
    return Found;
}

const Expr *startOf(const Expr *Pointer) {
    const Expr *E = Pointer->IgnoreParenCasts(), *Object = objectNamedBy(E);
    if (const BinaryOperator *Sum = asBinary(E, BO_Add, BO_Sub))
        return startOf(pointerIn(Sum));
    return Object && !isa<MemberExpr>(Object) && pointerOf(Object) ? startOf(pointerOf(Object)) : E;
}

const CallExpr *memalignOf(const Unit &U, const Stmt *Address) {
    const Stmt *User = U.userOf<CastExpr>(Address);
    return calleeName(User) == "posix_memalign" && cast<CallExpr>(User)->getNumArgs() == 3 &&
                   cast<CallExpr>(User)->getArg(0)->IgnoreParenCasts() == Address
               ? cast<CallExpr>(User)
               : nullptr;
}

static void trace(const Unit &U, const Expr *Pointer, Through Scope, Objects &Found);

static void traceHolder(const Unit &U, const VarDecl *Holder, Through Scope, Objects &Found) {
    for (const Stmt *Address : U.addressesOf(Holder)) {
        if (const CallExpr *Call = memalignOf(U, Address))
            Found.Calls.insert(Call);
        else
            Found.HasAddressedHolder = true;
    }
    const auto *Function = isa<ParmVarDecl>(Holder) ? cast<FunctionDecl>(Holder->getDeclContext()) : nullptr;
    const bool FollowsArguments = Function && Scope == Through::File && !Function->hasExternalFormalLinkage();
    Found.AreAll &= !Found.HasAddressedHolder && !Holder->hasExternalFormalLinkage() &&
                    (!Function || (FollowsArguments && !U.isAddressTaken(Function)));
    for (const Binding &Each : U.bindingsOf(Holder)) {
        Found.IsAtStart &= Each.Value != nullptr;
        if (Each.Value && (FollowsArguments || !isa_and_nonnull<CallExpr>(Each.At)))
            trace(U, Each.Value, Scope, Found);
    }
}

static void trace(const Unit &U, const Expr *Pointer, Through Scope, Objects &Found) {
    const Leaves Sources = leavesOf(Pointer);
    Found.IsAtStart &= Sources.IsAtStart;
    for (const Expr *Leaf : Sources.All) {
        const Expr *Object = objectNamedBy(Leaf);
        const bool IsPointer = Leaf->getType()->isPointerType();
        const VarDecl *Holder = Object ? nullptr : variableOf(Leaf);
        const bool Follows = Holder && (Scope == Through::File ? IsPointer : Holder->hasLocalStorage());
        if (Follows && Found.Holders.insert(Holder).second)
            traceHolder(U, Holder, Scope, Found);
        if (Object && objectOf(Object)) {
            Found.Variables.insert(objectOf(Object));
        } else if (IsPointer && isa<CallExpr>(Leaf)) {
            Found.Calls.insert(cast<CallExpr>(Leaf));
        } else if (!Follows || !IsPointer) {
            Found.Untraced.push_back(Object ? Object : Leaf);
            Found.AreAll = false;
        }
    }
}

Objects pointsTo(const Unit &U, const Expr *Pointer, Through Scope) {
    Objects Found;
    trace(U, Pointer, Scope, Found);
    return Found;
}

bool Objects::areApartFrom(const Objects &Other) const {
    return AreAll && Other.AreAll &&
           llvm::none_of(Variables, [&](const VarDecl *V) { return Other.Variables.count(V); }) &&
           llvm::none_of(Calls, [&](const CallExpr *Call) { return Other.Calls.count(Call); });
}

static bool operator==(const OtherName &A, const OtherName &B) {
    return A.Name == B.Name && A.Holder == B.Holder;
}

/// Both are null unless the expression is a variable, or a member of one.
static OtherName nameOf(const Expr *E) {
    const Expr *Whole = E = E->IgnoreParenCasts();
    while (const auto *Member = dyn_cast<MemberExpr>(Whole))
        Whole = Member->getBase()->IgnoreParenCasts();
    const VarDecl *Holder = variableOf(Whole);
    return {Holder && Whole != E ? cast<MemberExpr>(E)->getMemberDecl() : Holder, Holder};
}

/// `a` for the row pointer `a[k]`.
static const Expr *tableOf(const Expr *Pointer) {
    const auto *Row = dyn_cast<ArraySubscriptExpr>(Pointer);
    return Row && Row->getBase()->IgnoreParenImpCasts()->getType()->isPointerType() ? startOf(Row->getBase())
                                                                                    : Pointer;
}

PointerCopies::PointerCopies(const Unit &U) {
    auto add = [&](OtherName To, const Expr *Value) {
        if (To.Name && Value && Value->getType()->isObjectPointerType() &&
            !isa<ImplicitValueInitExpr>(Value) && !U.isNull(Value))
            Copies.push_back({To, nameOf(tableOf(startOf(Value)))});
    };
    for (const auto &[To, Value, At] : U.Bindings) {
        const auto *Variable = dyn_cast_or_null<VarDecl>(To);
        if (const FunctionDecl *Callee = calleeOf(At)) {
            if (!libraryFunction(Callee) && !isFromSystem(Callee))
                add({To, Callee->isDefined() ? Variable : nullptr}, Value);
        } else if (storedBy(At)) {
            add(nameOf(storedBy(At)), Value);
        } else if (const auto *List = dyn_cast<InitListExpr>(Value);
                   Variable && List && To->getType()->isRecordType()) {
            forEachInitializedField(
                List, [&](const FieldDecl *Field, const Expr *E) { add({Field, Variable}, E); });
        } else {
            add({Variable, Variable}, Value);
        }
    }
}

std::vector<OtherName> PointerCopies::otherNamesOf(const Expr *Array) const {
    std::vector<OtherName> Names{nameOf(Array)};
    if (!Names[0].Name || !(Array->getType()->isPointerType() || Array->getType()->isArrayType()))
        return {};
    auto hasOneSource = [&](const OtherName &Name) {
        const auto First = llvm::find_if(Copies, [&](const Copy &C) { return C.To == Name; });
        return std::all_of(First, Copies.end(),
                           [&](const Copy &C) { return !(C.To == Name) || C.From == First->From; });
    };
    for (size_t Done = 0; Done < Names.size(); ++Done) {
        const OtherName Known = Names[Done];
        // Another file or function may swap what lies in a member, so nothing is followed beyond one.
        if (!hasOneSource(Known) || (Done > 0 && isa<FieldDecl>(Known.Name)))
            continue;
        for (const Copy &C : Copies) {
            const bool IsSource = C.To == Known;
            const OtherName &Next = IsSource ? C.From : C.To;
            if (Next.Name && !llvm::is_contained(Names, Next) &&
                (IsSource || (C.From == Known && hasOneSource(C.To))))
                Names.push_back(Next);
        }
    }
    Names.erase(Names.begin());
    llvm::erase_if(Names, [](const OtherName &Each) {
        return Each.Name == Each.Holder && Each.Holder->hasLocalStorage();
    });
    return Names;
}

} // namespace hpf
