// Follows the pointers on a route to all their uses. A function that only tests, stores and frees them can
// allocate mapped arrays without accessors.
#include "program/PointsTo.h"
#include "program/Routes.h"

using namespace clang;

namespace hpf {
namespace {

class Handling {
public:
    Handling(const Routes &All, Route &Own, DepthOf Depth) : All(All), U(All.U), Own(Own), Depth(Depth) {}

    void run() {
        const Routes::Steps &Steps = All.stepsOf(Own.Function);
        for (const Expr *Load : Steps.Loads)
            if (cast<CastExpr>(Load)->getCastKind() != CK_NoOp && Depth(Load))
                follow(Load);
        for (const Source &Each : Own.Sources)
            if (Each.Outlet == 0)
                follow(Each.Call);
        for (const CallExpr *Call : Steps.Calls)
            for (auto [Number, Argument] : llvm::enumerate(Call->arguments()))
                if (const Expr *Object = operandOf(Argument->IgnoreParenCasts(), UO_AddrOf);
                    Object && Object->getType()->isPointerType() && Depth(Object) &&
                    !isSource(Call, Number + 1))
                    Own.Keeps.push_back(Object);
        Own.IsFresh &= Own.Keeps.empty();
    }

private:
    void follow(const Expr *Pointer) {
        forEachUse(U, Pointer, [&](const PointerUse &Use) { add(Pointer, Use); });
    }

    bool isSource(const CallExpr *Call, size_t Outlet) const {
        return llvm::any_of(Own.Sources,
                            [&](const Source &Each) { return Each.Call == Call && Each.Outlet == Outlet; });
    }

    bool isEntry(const Expr *Target) const { return Target && !variableOrMemberOf(Target) && Depth(Target); }

    void add(const Expr *Pointer, const PointerUse &Use) {
        switch (Use.Kind) {
        case PointerUse::Tests:
            return;
        case PointerUse::Loads:
        case PointerUse::Stores:
            if (!Use.Operand->getType()->isPointerType())
                Own.Touches.push_back(Pointer);
            return;
        case PointerUse::Passes:
            return pass(Pointer, cast<CallExpr>(Use.User), Use);
        case PointerUse::Copies:
            if (All.Maps.of(Use.Copy))
                Own.Keeps.push_back(Pointer);
            return;
        case PointerUse::Returns:
        case PointerUse::Escapes:
            // Nothing follows an address that is made from a number.
            if (isa_and_nonnull<CastExpr>(Use.User))
                for (Source &Each : Own.Sources)
                    Each.Levels = MaxRank;
            if (Use.Kind == PointerUse::Returns ? !isa<FunctionDecl>(Own.End.Decl)
                                                : !isEntry(storedBy(Use.User)))
                Own.Keeps.push_back(Pointer);
        }
    }

    /// A loop may run as written, where `memset` stays what it is; but then its allocations are plain too.
    bool mayFill(const CallExpr *Call) const {
        const std::vector<const Stmt *> Loops = loopsAround(U, Call);
        return !Own.Sources.empty() && (Loops.empty() || llvm::any_of(Own.Sources, [&](const Source &Each) {
                                            return U.isWithin(Each.Call, Loops.front());
                                        }));
    }

    void pass(const Expr *Pointer, const CallExpr *Call, const PointerUse &Use) {
        const StringRef Name = calleeName(Call);
        const bool IsBuiltin = !Name.empty() && calleeOf(Call)->getBuiltinID();
        const bool Prints = IsBuiltin && Name.contains("printf") && Use.Number > 0 &&
                            Use.Operand->getType()->isVoidPointerType();
        if (Name == "free" || Prints || isSource(Call, Use.Number + 1) ||
            (Name == "realloc" && isSource(Call, 0)))
            return;
        if (const Route *Inner = All.toOutlet(Call->getDirectCallee(), Use.Number + 1);
            Inner && !Inner->Function->isWeak()) {
            if (!Inner->Keeps.empty())
                Own.Keeps.push_back(Pointer);
            else if (!Inner->Touches.empty() || !Inner->Fills.empty())
                Own.Touches.push_back(Pointer);
            return;
        }
        const bool Borrows =
            (IsBuiltin && !Name.starts_with("strto")) ||
            llvm::is_contained({"memset", "memcpy", "memmove", "explicit_bzero", "read", "pread", "fread",
                                "qsort", "madvise", "posix_madvise", "mlock"},
                               Name);
        if (!Borrows || Name.contains("atomic") || Name.starts_with("__sync"))
            Own.Keeps.push_back(Pointer);
        else if (Name == "memset" && mayFill(Call))
            Own.Fills.insert(Call);
        else if (Name != "realloc")
            Own.Touches.push_back(Pointer);
        if (Borrows && Call->getType()->isPointerType())
            follow(Call);
    }

    const Routes &All;
    const Unit &U;
    Route &Own;
    DepthOf Depth;
};

} // namespace

void findHandling(const Routes &All, Route &Own, DepthOf Depth) { Handling(All, Own, Depth).run(); }

} // namespace hpf
