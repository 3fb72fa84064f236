// Looks at each place that sets a mapped pointer or one of its rows.
#include "program/Flow.h"

using namespace clang;

namespace hpf {
namespace {

constexpr StringRef Group = "hpf-unmapped";

struct Setting {
    enum KindType { Pointer, Row, Address } Kind;
    const Expr *Value; ///< For `Address`, the `&` operator.

    const CallExpr *call() const { return dyn_cast<CallExpr>(Value->IgnoreParenCasts()); }
};

/// `a` for `a[i][j]`.
const Expr *firstTable(const Expr *Table) {
    const Expr *Bare = Table->IgnoreParenImpCasts();
    return !isa<MemberExpr>(Bare) && pointerOf(Bare) ? firstTable(pointerOf(Bare)) : Table;
}

class Checker {
public:
    Checker(const Unit &U, const Mappings &Maps, const Allocations &Sites, const Flow &Pointers)
        : U(U), Maps(Maps), Sites(Sites), Pointers(Pointers) {}

    void run() {

        for (const auto &[To, Value, At] : U.Bindings) {
            const Expr *Table = storedBy(At) ? pointerOf(storedBy(At)) : nullptr;
            if (To && !calleeOf(At))
                add(To, {Setting::Pointer, Value});
            else if (Table && storedBy(At)->getType()->isPointerType())
                add(variableOrMemberOf(firstTable(Table)), {Setting::Row, Value});
        }
        U.forEachPartOfProgram([&](const Stmt *S) {
            if (const Expr *Lvalue = operandOf(S, UO_AddrOf))
                add(variableOrMemberOf(Lvalue), {Setting::Address, cast<Expr>(S)});
        });
        for (const Mapping &M : Maps.all())
            if (!Warned.count(&M) && Settings.count(&M) && !mayGetMappedArray(M))
                warnOfIdle(M);
    }

private:
    void add(const ValueDecl *Target, Setting Set) {
        const Mapping *M = Maps.of(Target);
        if (!M || !M->Layout || M->Form == Mapping::Array || !Set.Value ||
            isa<ImplicitValueInitExpr>(Set.Value) || U.isNull(Set.Value))
            return;
        auto follows = [&](const Setting &Other) {
            return U.Log.position(Other.Value->getBeginLoc()) > U.Log.position(Set.Value->getBeginLoc());
        };
        Settings[M].insert(llvm::find_if(Settings[M], follows), Set);
        if (Set.Kind == Setting::Pointer && M->Form != Mapping::Rows && warnOfPlain(*M, Set))
            Warned.insert(M);
    }

    void explainCall(const CallExpr *Call) const {
        const FunctionDecl *Callee = Call->getDirectCallee();
        U.Report.note(Call->getSourceRange(),
                      !Callee ? "a call through a pointer takes no mapping; call the function by its name"
                              : quoted(Callee->getName()) +
                                    " does not take the elements straight from a block of their own; in it, "
                                    "call 'malloc' or 'aligned_alloc' for them alone");
    }

    /// For a value that is plain whatever else the pointer is given. Returns whether it warned.
    bool warnOfPlain(const Mapping &M, const Setting &Set) const {
        const Expr *Value = Set.Value->IgnoreParenCasts();
        if (Pointers.pointsToMapped(Value))
            return false;
        if (const VarDecl *From = variableOf(Value); From && !isa<ParmVarDecl>(From)) {
            U.Report.warning(Group, Set.Value->getSourceRange(),
                             quoted(M.Name) + " is not distributed, since " + quoted(From->getName()) +
                                 " is not; map that too, or allocate " + quoted(M.Name) + " here");
            return true;
        }
        if (!Set.call())
            return false;
        U.Report.warning(Group, Value->getSourceRange(),
                         quoted(M.Name) + " is not distributed unless this call returns a mapped array");
        explainCall(Set.call());
        return true;
    }

    /// Whether other files are likely to see the directive too, and so to allocate the array.
    bool isShared(const Mapping &M) const {
        const VarDecl *Variable = M.variable();
        if (Variable && !Variable->isExternallyVisible())
            return false;
        return U.Log[M.Layout.D->Tokens.Begin].File != U.Context.getSourceManager().getMainFileID() ||
               (Variable && Variable->hasDefinition() == VarDecl::DeclarationOnly);
    }

    bool mayGetMappedArray(const Mapping &M) const {
        return llvm::any_of(Pointers.arraysAt(M), [&](const Mapping *Source) {
            return Sites.isAllocated(*Source) || Source->Form == Mapping::Array || Source->isParameter() ||
                   !Source->Layout || (isShared(*Source) && !findTelling(*Source));
        });
    }

    /// Whether the setting takes memory from a function, rather than, say, exchanging two pointers.
    bool obtainsMemory(const Setting &Set) const {
        return Set.call() && !isHeapCall(Set.call()) && !Set.call()->getType()->isVoidPointerType();
    }

    /// The last setting that obtains memory, or null.
    const Setting *findTelling(const Mapping &M) const {
        if (auto All = Settings.find(&M); All != Settings.end())
            for (const Setting &Set : llvm::reverse(All->second))
                if (obtainsMemory(Set))
                    return &Set;
        return nullptr;
    }

    /// For a pointer that is set, but never to an allocation or to a mapped array of this file.
    void warnOfIdle(const Mapping &M) const {
        const Setting *Telling = findTelling(M);
        const Setting &Set = Telling ? *Telling : Settings.at(&M).back();
        const bool HasRows = M.Form == Mapping::Rows;
        const std::string Target = quoted(HasRows ? M.Name + "[i]" : M.Name);
        U.Report.warning(Group, M.Layout.E->Id.Loc,
                         "this directive cannot take effect, since no allocation is assigned to " +
                             Twine(HasRows ? "the rows of " : "") + quoted(M.Name));
        const SourceRange Where = Set.Value->getSourceRange();
        if (Set.call() && !isHeapCall(Set.call()))
            explainCall(Set.call());
        else
            U.Report.note(Where, quoted(M.Name) + " is set " +
                                     (Set.Kind == Setting::Address ? "through its address" : "here") +
                                     "; give " + Target +
                                     " memory from a 'malloc' of its own, or map the pointer that has it");
    }

    const Unit &U;
    const Mappings &Maps;
    const Allocations &Sites;
    const Flow &Pointers;
    std::set<const Mapping *> Warned;
    std::map<const Mapping *, std::vector<Setting>> Settings;
};

} // namespace

void warnOfUnmapped(const Unit &U, const Mappings &Maps, const Allocations &Sites, const Flow &Pointers) {
    Checker(U, Maps, Sites, Pointers).run();
}

} // namespace hpf
