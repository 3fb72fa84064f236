// Questions about a kernel.
#include "ir/Kernel.h"
#include "directive/Placement.h"

using namespace clang;

namespace hpf {

bool Kernel::includes(const Stmt *S) const {
    for (; S && !Omitted.empty(); S = N->U.parentOf(S))
        if (Omitted.count(S))
            return false;
    return true;
}

int Kernel::levelOf(const Loop *L) const {
    return L && L->Depth < Levels.size() && Levels[L->Depth].L == L ? static_cast<int>(L->Depth) : -1;
}

bool Kernel::mayPrecede(const Access &One, const Access &Other) const {
    const Loop *Common = One.In->commonWith(Other.In);
    return &One < &Other || Other.Escapes || levelOf(Common) < 0;
}

std::vector<const Stmt *> statementsOf(const Kernel &Plan, const Stmt *Body) {
    std::vector<const Stmt *> Result;
    if (const auto *Block = dyn_cast<CompoundStmt>(Body)) {
        for (const Stmt *Child : Block->body())
            if (!isFiller(Child) && !Plan.Omitted.count(Child))
                Result.push_back(Child);
    } else {
        Result.push_back(Body);
    }
    return Result.size() == 1 && isa<CompoundStmt>(Result[0]) ? statementsOf(Plan, Result[0]) : Result;
}

std::string describeHome(const Kernel &Plan, llvm::function_ref<std::string(const Expr *)> Spell) {
    if (Plan.RunsAsWritten)
        return "the loop runs as it is written";
    if (Plan.N->U.Opts.Model.isSerial())
        return "the statement reads old values";
    if (Plan.Homes.empty())
        return "the iterations are divided in blocks";
    const Access &Home = *Plan.Views[Plan.Homes[0]].References[0].Of;
    if (Plan.N->Home)
        return "the iterations run where 'on home' says";
    return "the owner of " + quoted(Spell(Home.Source)) + " computes";
}

std::string relationFlags(const Loop &L) {
    static const std::map<BinaryOperatorKind, const char *> Names = {{BO_LT, "HPF_LESS"},
                                                                     {BO_LE, "HPF_LESS_EQUAL"},
                                                                     {BO_GT, "HPF_GREATER"},
                                                                     {BO_GE, "HPF_GREATER_EQUAL"},
                                                                     {BO_NE, "HPF_NOT_EQUAL"}};
    return Names.at(L.Head.Relation) + std::string(comparesWide(L) ? " | HPF_UNSIGNED" : "");
}

} // namespace hpf
