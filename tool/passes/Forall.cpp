// Turns a forall into passes over its indices. There are three ways, and the first that is valid runs:
//
//  - fused: one pass, if no index touches what another stores;
//  - stepwise: a pass for each statement, which evaluates its masks and declarations anew, if no earlier
//    statement has changed what they read;
//  - replayed: the same, but masks and declarations are computed once and kept.
//
// Within a pass, a read that the pass's own stores might reach takes the old value.
#include "directive/Placement.h"
#include "passes/Doubts.h"
#include "passes/Planner.h"

using namespace clang;

namespace hpf {
namespace {

class ForallPlanner {
public:
    explicit ForallPlanner(const Prover &Prove) : Prove(Prove), N(Prove.N), U(N.U) {
        std::vector<const Expr *> Context;
        collect(N.Mark.Loop, Context);
    }

    std::vector<Version> run() {
        std::vector<Version> Result;
        auto isFinal = [&](std::optional<Version> V) {
            if (V)
                Result.push_back(std::move(*V));
            return !Result.empty() && Result.back().Guards.empty();
        };
        if (!isFinal(fused()) && !isFinal(stepwise()))
            Result.push_back(replayed());
        if (Steps.size() > 1 && mentions(N.outermost().Head.First, N.outermost().Head.Index))
            U.Report.error(N.Mark.Loop->getForLoc(),
                           "a 'forall' with several statements must set its index in its header");
        // One pass over views tells for itself whether two pointers name one array. Only the fused one is
        // tested for collisions.
        if (Steps.size() == 1 && Result.size() == 2 && Result[1].Steps[0].hasCountedBody() &&
            U.Opts.Model.Processes && Prove.doubts().about(N.outermost()).empty())
            Result.erase(Result.begin());
        return Result;
    }

private:
    /// An assignment, with the conditions around it and the initializers that precede it.
    struct Step {
        const Expr *Assignment;
        std::vector<const Expr *> Context;
    };

    void collect(const Stmt *S, std::vector<const Expr *> &Context) {
        size_t Outer = Context.size();
        for (const VarDecl *Variable : variablesDeclaredBy(S))
            Context.push_back(Variable->getInit());
        if (isa<DeclStmt>(S))
            return;
        if (const auto *If = dyn_cast<IfStmt>(S))
            Context.push_back(If->getCond());
        if (const auto *Assignment = dyn_cast<Expr>(S))
            Steps.push_back({Assignment, Context});
        for (const Stmt *Child : statementsIn(S))
            collect(Child, Context);
        Context.resize(Outer);
    }

    static std::vector<const Stmt *> statementsIn(const Stmt *S) {
        if (const auto *For = dyn_cast<ForStmt>(S))
            return {For->getBody()};
        if (const auto *If = dyn_cast<IfStmt>(S))
            return If->getElse() ? std::vector{If->getThen(), If->getElse()} : std::vector{If->getThen()};
        const auto *Block = dyn_cast<CompoundStmt>(S);
        return Block ? std::vector<const Stmt *>(Block->body_begin(), Block->body_end())
                     : std::vector<const Stmt *>();
    }

    /// Everything but the way to the assignment and the declarations before it; unless `KeepsAll`, only those
    /// that it needs.
    std::set<const Stmt *> omittedFor(const Step &S, bool KeepsAll) const {
        std::set<const Stmt *> Omitted;
        std::vector<const Stmt *> Needed{S.Assignment};
        auto isNeeded = [&](const VarDecl *Variable) {
            return KeepsAll ||
                   llvm::any_of(Needed, [&](const Stmt *User) { return U.spells(User, Variable); });
        };
        for (const Stmt *Inner = S.Assignment; Inner != N.Mark.Loop; Inner = U.parentOf(Inner)) {
            const Stmt *Outer = U.parentOf(Inner);
            if (const auto *If = dyn_cast<IfStmt>(Outer))
                Needed.push_back(If->getCond());
            if (const auto *For = dyn_cast<ForStmt>(Outer))
                llvm::copy_if(std::vector<const Stmt *>{For->getInit(), For->getCond(), For->getInc()},
                              std::back_inserter(Needed), [](const Stmt *P) { return P; });
            bool Precedes = false;
            std::vector<const Stmt *> Siblings = statementsIn(Outer);
            for (const Stmt *Sibling : llvm::reverse(Siblings)) {
                if (Precedes && llvm::any_of(variablesDeclaredBy(Sibling), isNeeded))
                    Needed.push_back(Sibling);
                else if (Sibling != Inner && !isFiller(Sibling))
                    Omitted.insert(Sibling);
                Precedes |= Sibling == Inner;
            }
        }
        return Omitted;
    }

    bool isReadByCall(const Access &Writer, llvm::function_ref<bool(const Stmt *)> Counts) const {
        return llvm::any_of(
            N.Calls, [&](const CallUse &Use) { return Counts(Use.Call) && Prove.mayRead(Use, Writer); });
    }

    std::optional<Version> fused() const {
        // Run in order, one statement can overwrite what only earlier indices read.
        bool Ordered = U.Opts.Model.isSerial() && Steps.size() == 1;
        Version V;
        for (const Access &Writer : N.Accesses) {
            if (!Writer.Store)
                continue;
            if (isReadByCall(Writer, [](const Stmt *) { return true; }))
                return std::nullopt;
            for (const Access &Other : N.Accesses)
                if (&Other != &Writer && !Prove.areApart(Writer, Other, V.Guards, [&] {
                        return Prove.carriesDependence(Writer, Other, Ordered);
                    }))
                    return std::nullopt;
        }
        V.Steps.push_back(planStep(Prove, {}));
        return V;
    }

    StepRequest requestFor(const Step &S) const {
        StepRequest Request{omittedFor(S, false), {}, false, false};
        Kernel Part;
        Part.N = &N;
        Part.Omitted = Request.Omitted;
        for (const Access &Writer : N.Accesses) {
            if (!Writer.Store || !Part.includes(Writer.Source))
                continue;
            Request.GeneralOnly |=
                isReadByCall(Writer, [&](const Stmt *Call) { return Part.includes(Call); });
            for (const Access &Other : N.Accesses) {
                Aliasing Relation = Other.Reads && &Other != &Writer && Part.includes(Other.Source)
                                        ? aliasing(Writer, Other)
                                        : Aliasing::None;
                if (Relation == Aliasing::None ||
                    (Relation == Aliasing::Same && !Prove.carriesDependence(Writer, Other, false)))
                    continue;
                Request.Old.insert(&Other);
                Request.GeneralOnly |= Other.Store != nullptr;
                Request.Defers |= Relation != Aliasing::Same || !U.Opts.Model.isSerial() ||
                                  Prove.carriesDependence(Writer, Other, true);
            }
        }
        Request.Defers |= Request.GeneralOnly;
        return Request;
    }

    std::optional<Version> stepwise() const {
        Version V;
        for (auto [Number, S] : llvm::enumerate(Steps)) {
            V.Steps.push_back(planStep(Prove, requestFor(S)));
            for (const Step &Earlier : ArrayRef(Steps).take_front(Number))
                for (const Expr *Value : S.Context)
                    if (V.Steps.back().includes(Value) && llvm::is_contained(Earlier.Context, Value) &&
                        !survives(Value, Earlier, V.Guards))
                        return std::nullopt;
        }
        return V;
    }

    /// Whether a mask or an initializer has the same value after a step as before it.
    bool survives(const Expr *Value, const Step &S, std::vector<Guard> &Guards) const {
        for (const Access &Writer : N.Accesses) {
            if (!Writer.Store || !U.isWithin(Writer.Source, S.Assignment))
                continue;
            if (isReadByCall(Writer, [&](const Stmt *Call) { return U.isWithin(Call, Value); }))
                return false;
            for (const Access &Read : N.Accesses)
                if (U.isWithin(Read.Source, Value) && !Prove.areApart(Writer, Read, Guards, [&] {
                        return Prove.Test.mayOverlap(Writer, Read);
                    }))
                    return false;
        }
        return true;
    }

    /// All steps have the same levels and home, so each thread meets the same indices in the same order.
    Version replayed() const {
        Version V;
        const Kernel Whole = planStep(Prove, {{}, {}, true, true});
        std::map<const Expr *, unsigned> Streams;
        for (const Step &S : Steps) {
            Kernel &Plan = V.Steps.emplace_back(Whole);
            Plan.Omitted = omittedFor(S, true);
            for (const Expr *Value : S.Context) {
                auto [Stream, IsNew] = Streams.try_emplace(Value, Streams.size());
                Plan.Kept[Value] = {Stream->second, IsNew};
            }
        }
        V.Streams = Streams.size();
        return V;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    std::vector<Step> Steps;
};

} // namespace

std::vector<Version> planForall(const Prover &Prove) { return ForallPlanner(Prove).run(); }

} // namespace hpf
