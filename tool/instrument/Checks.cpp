// Puts the checks around nodes, and prints the claims of marked loops.
#include "instrument/Checks.h"

using namespace clang;

namespace hpf {

Checks::Checks(const Program &P, const std::vector<Construct> &Constructs, Printer &Print) : P(P), U(P.U) {
    for (const Construct &C : Constructs)
        for (const Loop &L : C.N->Loops)
            if (L.For && L.Parent && (L.Mark || U.parentOf(L.For) == L.Parent->For))
                Print.dropLoopPragmas(L.For->getForLoc());
}

/// Not to the expressions of directives, nor to the parts of a nest that are evaluated ahead of it.
bool Checks::applies(const Rewriter &R, const Stmt *S) const {
    const Stmt *Outer = U.parentOf(S);
    if (!Outer)
        return false;
    for (; Outer; Outer = U.parentOf(Outer))
        if (isa<ConstantExpr>(Outer) || (!R.IsInLoop && R.Out.Constructs.count(Outer)))
            return false;
    return true;
}

std::optional<std::string> Checks::add(Rewriter &R, const Stmt *S, std::optional<std::string> New,
                                       llvm::function_ref<std::string()> Parts) {
    if (!applies(R, S))
        return New;
    if (!New)
        New = bounded(R, S);
    for (auto Check : {&Checks::markedPrivate, &Checks::traced, &Checks::tracedBytes, &Checks::placed,
                       &Checks::tracedArgument, &Checks::innerLoop, &Checks::iteration})
        if (Wrapping Around = (this->*Check)(R, S))
            New = Around->first + (New ? *New : Parts()) + Around->second;
    return New;
}

static unsigned lineOf(const Unit &U, const Stmt *S) {
    const SourceManager &SM = U.Context.getSourceManager();
    return SM.getPresumedLineNumber(SM.getExpansionLoc(S->getBeginLoc()));
}

static bool isResident(const Program &P, const Loop &L) {
    const Directive *Home = P.Homes.lookup(L.For);
    return (L.Mark && L.Mark->Resident) || (Home && Home->Resident);
}

/// The fields of an hpf_claim. Only a nest's levels are placed by ownership, so only they can be resident.
std::string Checks::claim(ArrayRef<const Loop *> Loops, StringRef Flags, unsigned Depth) const {
    std::string Names;
    std::vector<std::string> Lines;
    for (const Loop *L : Loops) {
        Names += L->Head.Index->getName().str() + " ";
        Lines.push_back(std::to_string(L->Mark ? lineOf(U, L->For) : 0));
    }
    const auto *Resident = llvm::find_if(Loops, [&](const Loop *L) { return isResident(P, *L); });
    bool HasResident = !Loops[0]->Parent && Resident != Loops.end();
    return format("{0}, {1}, {2}, {3}, {4}, {5}, {6}", siteOf(U, Loops[0]->For->getForLoc()), Flags, Depth,
                  stringLiteral(Names), braced(Lines), HasResident ? Resident - Loops.begin() + 1 : 0,
                  HasResident ? lineOf(U, (*Resident)->For) : 0);
}

void Checks::declare(const Kernel &Next, Code &Out) {
    Plan = &Next;
    const Nest &N = *Plan->N;
    std::vector<const Loop *> Named;
    for (const Level &L : Plan->Levels)
        Named.push_back(L.L);
    while (Named.size() > 1 && !N.isForall() && !Named.back()->Mark && !isResident(P, *Named.back()))
        Named.pop_back();
    NamedLevels = Named.size();
    unsigned Depth = NamedLevels;
    for (const Loop &L : N.Loops)
        Depth = N.isForall() ? std::max(Depth, L.Depth + 1) : Depth;
    bool Stores = llvm::any_of(N.Accesses, [](const Access &A) { return A.Store && !A.Place.IsPrivate; }) ||
                  llvm::any_of(N.Calls, [](const CallUse &Use) {
                      return Use.Does.PlainStore || Use.Does.WritesMapped || Use.Does.UnknownCall;
                  });
    const char *Flags = N.isForall() ? "HPF_CLAIM_FORALL" : Stores ? "0" : "HPF_CLAIM_READS";
    Out.line(format("HPF_CHECK_LOOP(0, &hpf_described, {0});", claim(Named, Flags, Depth)));
}

bool Checks::hasOwnClaim(const Loop &L) const {
    return L.Mark && L.Parent && !Plan->N->isForall() && Plan->levelOf(&L) < 0;
}

std::vector<const Loop *> Checks::claimsAround(const Rewriter &R, const Stmt *S) const {
    std::vector<const Loop *> Result;
    if (!R.IsInLoop)
        return Result;
    for (const Stmt *Outer; (Outer = U.parentOf(S)); S = Outer)
        if (const Loop *L = isa<ForStmt>(Outer) ? Plan->N->loopAt(Outer) : nullptr; L && hasOwnClaim(*L))
            Result.push_back(L);
    Result.push_back(&Plan->N->outermost());
    return Result;
}

Checks::Wrapping Checks::innerLoop(const Rewriter &R, const Stmt *S) {
    const Loop *L = R.IsInLoop && isa<ForStmt>(S) ? Plan->N->loopAt(S) : nullptr;
    if (!L || !hasOwnClaim(*L) || !Plan->includes(S))
        return std::nullopt;
    return std::pair(
        format("{{ HPF_CHECK_LOOP({0}, 0, {1}); HPF_CHECK_THREAD({0}); ", tagOf(S), claim(L, "0", 1)), " }");
}

Checks::Wrapping Checks::iteration(const Rewriter &R, const Stmt *S) {
    const auto *For = R.IsInLoop ? dyn_cast<ForStmt>(U.parentOf(S)) : nullptr;
    const Loop *L = For && For->getBody() == S ? Plan->N->loopAt(For) : nullptr;
    if (!L || !(Plan->N->isForall() || hasOwnClaim(*L) || (Plan->levelOf(L) >= 0 && L->Depth < NamedLevels)))
        return std::nullopt;
    std::string Call = format("hpf_check_iteration({0}, (hpf_index){1})", hasOwnClaim(*L) ? 1 : L->Depth + 1,
                              L->Head.Index->getName());
    return isa<Expr>(S) ? Wrapping({Call + ", (void)(", ")"})
                        : Wrapping({"if (" + Call + ", 0) (void)0; else ", ""});
}

} // namespace hpf
