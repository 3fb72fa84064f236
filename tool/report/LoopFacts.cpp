// How a marked loop runs: who computes, what moves, which temporaries it needs, and what is slow.
#include "ir/Triangle.h"
#include "passes/Planner.h"
#include "report/Remarks.h"
#include "report/Sets.h"
#include "report/Sketch.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

namespace {

class PassFinder {
public:
    PassFinder(Sketch &Guess, const Kernel &Plan, Subject &Out)
        : Plan(Plan), N(*Plan.N), U(N.U), Processes(U.Opts.Model.Processes), Out(Out),
          Trial(Plan.RunsAsWritten || U.Opts.Model.isSerial() ? std::nullopt : rehearse(Guess, Plan)) {}

    /// `Label` tells the pass from the construct's others, if there are any.
    void run(const std::string &Label) {
        // A sweep that does not suit its arrays remaps them, or runs in order.
        if (Plan.Sweep && Trial && Trial->FallsBack)
            Trial.reset();
        if (Plan.Sweep)
            alsoSends("the sweep's new values");
        add(Topic::Home, forKeyword(),
            (Label.empty() ? "" : Label + ": ") +
                describeHome(Plan, [&](const Expr *E) { return writtenText(U, E); }),
            Plan.RunsAsWritten || U.Opts.Model.isSerial() ? "" : iterationSet(Plan, homeElement()));
        if ((Plan.Flags & HPF_DEFERS) && !Plan.hasCountedBody())
            add(Topic::Temporary, forKeyword(),
                Plan.Kept.empty() ? "stores wait in a temporary until all indices have read"
                                  : "masks, declarations and stores wait in temporaries, since later "
                                    "statements change what they read");
        for (const View &V : Plan.Views)
            for (const Reference &Ref : V.isAccessed() ? ArrayRef(V.References) : ArrayRef<Reference>())
                viewed(V, Ref);
        if (Plan.Inspected)
            inspected(*Plan.Inspected);
        if (Processes)
            unviewed();
        if (Trial && Trial->FallsBack)
            add(Topic::SlowPath, forKeyword(),
                Twine("iterations reach all their elements one by one, since ") + whyGeneral() +
                    Trial->Outcome.proviso());
        if (!Plan.RunsAsWritten && !U.Opts.Model.isSerial())
            reductions();
        innerLoops();
        if (Trial) {
            Trial->Outcome.Label = Label;
            Out.Examples.push_back(std::move(Trial->Outcome));
        }
    }

private:
    SourceRange forKeyword() const { return N.Mark.Loop->getForLoc(); }

    void add(Topic About, SourceRange Where, const Twine &Text, const std::string &Set = "") {
        Out.Facts.push_back({About, Where, Text.str(), Set});
    }

    void add(Topic About, const Expr *E, const Twine &Predicate, const std::string &Set = "") {
        add(About, E->getSourceRange(), quoted(writtenText(U, E)) + " " + Predicate, Set);
    }

    void alsoSends(const char *What) {
        if (Trial)
            Trial->Outcome.Uncounted.insert(What);
    }

    std::string homeElement() const {
        if (Plan.Homes.empty())
            return "";
        if (!N.Home)
            return writtenText(U, Plan.Views[Plan.Homes[0]].References[0].Of->Source);
        const Directive *Opening = N.P.Homes.lookup(N.Mark.Loop);
        for (const Directive *D : {&N.Mark, Opening})
            if (D && D->OnHome)
                return subscriptedText(U, operandText(U, D->OnHome->Array), D->OnHome->Subscripts);
        return "the home";
    }

    /// The subscripts in dimensions that may be distributed.
    static std::vector<Poly> placeOf(const Reference &Ref) {
        std::vector<Poly> Values;
        for (auto [Bit, S] : llvm::enumerate(llvm::reverse(Ref.Subscripts)))
            if (Ref.Of->Hint.Distributed >> Bit & 1)
                Values.push_back(S.Value);
        return Values;
    }

    /// A rehearsal knows the layouts, but what it finds for a likely offset need not hold for others.
    bool isLocal(const Reference &Ref, std::optional<hpf_way> Way) const {
        if (Plan.Homes.empty() || Way.value_or(HPF_IN_SECTION) != HPF_IN_SECTION)
            return false;
        const Reference &Home = Plan.Views[Plan.Homes[0]].References[0];
        std::vector<Poly> Own = placeOf(Ref), Homes = placeOf(Home);
        if (!Way)
            return Own == Homes && Home.Of->Hint.Distributed == Ref.Of->Hint.Distributed &&
                   Home.Of->Hint.Scattered == Ref.Of->Hint.Scattered;
        return llvm::all_of(Own, [&](const Poly &Value) {
            return llvm::is_contained(Homes, Value) ||
                   !Value.any([](const Atom *A) { return A->Kind == Atom::Invariant; });
        });
    }

    const char *wayWords(const Access &A, std::optional<hpf_way> Way) const {
        if (Plan.Sweep && !A.Store)
            return "comes from its owner: old values before the sweep, and new ones as it advances";
        if (Trial && Trial->FallsBack)
            return "may lie on another process";
        if (A.Store)
            return "is sent to its owner by a schedule, where it is not local";
        if (Way == HPF_IN_SHADOW)
            return "is fetched by a schedule into a shadow, unless that is still valid";
        if (Way == HPF_IN_BUFFER)
            return "is fetched by a schedule into a buffer, unless that is still valid";
        if (Way == HPF_BY_COLLECTIVE)
            return "is fetched by a broadcast or an all-gather into a buffer, unless that is still valid";
        return "is fetched by a schedule, where it is not local";
    }

    void viewed(const View &V, const Reference &Ref) {
        const Access &A = *Ref.Of;
        if (V.Flags & HPF_OLD)
            add(Topic::Temporary, A.Source,
                Plan.Schedule == Kernel::InOrder ? "reads old values, while the new ones wait in a temporary"
                                                 : "reads a copy of the rows that the statement overwrites");
        std::optional<hpf_way> Way;
        if (Trial && Trial->Ways.count(&A))
            Way = Trial->Ways.at(&A);
        if (!Processes || !A.Hint.Mapped || isLocal(Ref, Way))
            return;
        add(Topic::Communication, A.Source, wayWords(A, Way), communicationSet(Plan, A));
    }

    void inspected(const Inspection &I) {
        std::vector<std::string> Names;
        for (const Input &In : I.Inputs)
            if (In.Base && !llvm::is_contained(Names, U.quote(In.Base.Value)))
                Names.push_back(U.quote(In.Base.Value));
        for (const VarDecl *Variable : I.Settings)
            Names.push_back(quoted(Variable->getName()));
        const std::string Reuse =
            ", which is reused" + (Names.empty() ? "" : " until " + llvm::join(Names, " or ") + " changes");
        for (const Lookup &L : I.Lookups)
            for (const Expr *Use : L.References)
                if (L.Flags & HPF_REPLICATED)
                    add(Topic::SlowPath, Use,
                        "reads a copy of its whole array, or on demand if that is large");
                else
                    add(Topic::Communication, Use,
                        Twine(L.Flags & HPF_ACCUMULATES ? "is updated in place or in a halo"
                              : L.Flags & HPF_RANGES    ? "is held as ranges in a window"
                              : L.Flags & HPF_WRITES    ? "is sent to its owner"
                                                        : "is gathered") +
                            " by an inspector's schedule" + Reuse);
        alsoSends("references through index arrays");
    }

    const char *whyGeneral() const {
        if (llvm::is_contained(llvm::make_second_range(Trial->Ways), HPF_ON_DEMAND))
            return "a subscript does not keep to one dimension of its array";
        if (Plan.Flags & (HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES))
            return "what a schedule moves might also be reached element by element";
        return "an element that is stored might be in two places at once";
    }

    const char *whyIrregular(const Access &A) const {
        if (auto Why = Plan.WhyIrregular.find(&A); Why != Plan.WhyIrregular.end())
            return Why->second;
        if (!Plan.hasCountedBody())
            return "the statement must hold its stores back";
        if (A.Escapes)
            return "what the function touches through it cannot be bounded";
        if (!A.Place.Base)
            return "its array is not known before the loop";
        return "its subscripts are not known before the loop";
    }

    void unviewed() {
        for (const Access *A : Plan.Irregular)
            add(Topic::SlowPath, A->Source,
                Twine("is reached element by element, and on demand where it is not local: ") +
                    whyIrregular(*A),
                communicationSet(Plan, *A));
        for (const Access &A : N.Accesses)
            if (Plan.RootOfStore.count(A.Store) && !A.Hint.Mapped && Plan.includes(A.Source)) {
                add(Topic::Communication, A.Source,
                    Twine("is not mapped, so what is stored is sent to every process") +
                        (Plan.BulkStores.count(A.Store) ? ", in bulk" : ""));
                alsoSends("stores to unmapped arrays");
            }
        for (const CallUse &Use : N.Calls)
            if (Plan.includes(Use.Call) && Use.Does.ReadsMapped && !Plan.LocalCalls.count(Use.Call))
                add(Topic::SlowPath, Use.Call->getCallee(), "reaches mapped arrays element by element");
        if (const Expr *Store = unfollowedStore(Plan)) {
            add(Topic::SlowPath, Store, "stores to unmapped memory, so every process runs the whole loop");
            Trial.reset();
        }
    }

    void reductions() {
        for (const Reduction &R : N.Reductions) {
            const char *How =
                R.Storage == Reduction::Scatter
                    ? N.P.Pointers.pointsToMapped(R.Item)
                          ? "each thread keeps the elements that it touches, and their owners combine them"
                          : "each thread has a copy of the part that it touches, and the copies are combined "
                            "in a fixed order"
                    : "each thread has a copy, and the copies are combined in a fixed tree";
            if (R.IsImplied)
                add(Topic::Reduction, storedBy(R.Stores.front()),
                    "may be updated by several iterations, which implies a reduction by " +
                        quoted(spelling(R.Op)));
            add(Topic::Reduction, forKeyword(),
                U.quote(R.Item) + " is reduced by " + quoted(spelling(R.Op)) + ": " + How);
            alsoSends("reductions");
        }
        for (const VarDecl *Variable : Plan.LastValues) {
            add(Topic::Reduction, forKeyword(),
                quoted(Variable->getName()) +
                    " is used later, so its last value is sought on all processors");
            alsoSends("last values");
        }
    }

    void innerLoops() {
        for (const Loop &L : N.Loops)
            for (const auto &[Of, What] : Plan.Transformed)
                if (Of == &L)
                    add(Topic::Optimization, L.For->getForLoc(),
                        "the loop over " + quoted(L.Head.Index->getName()) + " " + What);
    }

    const Kernel &Plan;
    const Nest &N;
    const Unit &U;
    bool Processes;
    Subject &Out;
    std::optional<Rehearsal> Trial;
};

} // namespace

/// Adds what earlier stages have said about a part of the loop, and drops what is said twice of a line.
static void addRemarks(const Unit &U, Subject &Loop) {
    const SourceManager &Sources = U.Context.getSourceManager();
    SourceLocation Begin = Sources.getExpansionLoc(Loop.Where.getBegin()),
                   End = Sources.getExpansionLoc(Loop.Where.getEnd());
    for (const auto &[Where, Text] : U.Report.remarks())
        if (Sources.isPointWithin(Sources.getExpansionLoc(Where.getBegin()), Begin, End))
            Loop.Facts.push_back({Topic::Note, Where, Text});
    std::set<std::pair<unsigned, std::string>> Said;
    llvm::erase_if(Loop.Facts, [&](const Fact &F) {
        return !Said.emplace(Sources.getExpansionLineNumber(F.Where.getBegin()), F.Text).second;
    });
}

static void findTriangle(const Nest &N, const TrianglePlan &Plan, Subject &Result) {
    auto name = [&](const RowUse &Use) { return N.U.quote(Use.Of[0]->Place.Base.Value); };
    Result.Facts.push_back({Topic::Home, N.Mark.Loop->getForLoc(),
                            Plan.Residents.empty()
                                ? "bands of rows are dealt to all processors in turn"
                                : "the owners of the rows of " + name(Plan.Residents[0]) + " compute"});
    for (const RowUse &Use : Plan.Stored)
        Result.Facts.push_back({Topic::Communication, Use.Of[0]->Source->getSourceRange(),
                                "every process has a copy of " + name(Use) + ", and gets each band once"});
}

Subject findLoop(Sketch &Guess, const Construct &C) {
    const Unit &U = Guess.P.U;
    const Nest &N = *C.N;
    Subject Result{Subject::Loop,
                   (N.isForall() ? "forall over " : "loop over ") +
                       quoted(N.outermost().Head.Index->getName()),
                   N.Mark.Loop->getSourceRange()};
    if (C.Undivided && !U.Opts.Model.isSerial()) {
        Result.Facts.push_back(
            {Topic::SlowPath, N.Mark.Loop->getForLoc(), "the loop is not divided: " + C.Undivided->Cause});
        return Result;
    }
    const Version &Best = C.Versions.front();
    std::vector<Guard> Guards = Best.Guards;
    for (auto [Number, Plan] : llvm::enumerate(Best.Steps)) {
        if (Plan.Triangle)
            findTriangle(N, *Plan.Triangle, Result);
        else
            PassFinder(Guess, Plan, Result)
                .run(Best.Steps.size() > 1 ? "pass " + std::to_string(Number + 1) : "");
        llvm::append_range(Guards, Plan.Guards);
        if (Plan.Inspected)
            llvm::append_range(Guards, Plan.Inspected->Guards);
    }
    if (C.Spanned)
        Result.Facts.push_back(
            {Topic::Optimization, C.Spanned->Loop->getBeginLoc(), "one parallel region spans this loop"});
    for (const Guard &G : Guards)
        Result.Facts.push_back({Topic::Condition, N.Mark.Loop->getForLoc(),
                                "a slower form runs unless " + U.quote(G.One->Place.Base.Value) + " and " +
                                    U.quote(G.Other->Place.Base.Value) +
                                    " are known to be different arrays when the loop starts"});
    addRemarks(U, Result);
    return Result;
}

} // namespace hpf
