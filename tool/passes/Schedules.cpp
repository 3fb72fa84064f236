// Finds the kernels that need no tiles from the runtime, or none for each thread, and gives them to OpenMP.
//
// A static schedule is the ownership where arrays lie in blocks. It is as good as any wherever all iterations
// cost the same, and the program cannot tell which thread runs one.
#include "analysis/Unmarked.h"
#include "passes/Duplicates.h"
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

using namespace rt;

/// Whether all iterations of the outermost loop take about the same time.
static bool isUniform(const Nest &N) {
    auto hasLoop = [](const FunctionDecl *F) { return anyPart(F->getBody(), isLoop); };
    return llvm::none_of(calleesOf(N.Mark.Loop), hasLoop) &&
           llvm::all_of(llvm::drop_begin(N.Loops),
                        [](const Loop &L) { return L.Head.Index && L.isRectangular() && !L.IsLeftEarly; });
}

/// Whether the trips of some inner loop rise or fall evenly with the outermost index.
static bool isTriangular(const Nest &N) {
    return llvm::any_of(llvm::drop_begin(N.Loops), [&](const Loop &L) {
        const Poly Span = L.Bound - L.First;
        return L.Head.Index && !Span.hasOpaque() &&
               Span.coefficient(N.outermost().Index.loneAtom()).value_or(0) != 0;
    });
}

/// Threads that take turns along a row share its cache lines, and cannot use vectors.
static bool scattersRows(const Kernel &Plan) {
    if (Plan.Homes.empty() || Plan.Levels.size() > 1 || Plan.Levels[0].IsDense)
        return false;
    const View &Home = Plan.Views[Plan.Homes[0]];
    return Home.Subscripts.size() > 1 && Home.Subscripts.back().Level == 0;
}

/// Lets threads share the work in other ways than the home says, where its cost is known.
static void balance(Kernel &Plan) {
    const Nest &N = *Plan.N;
    if (!N.U.Opts.Transform || Plan.Levels.empty() || Plan.Sweep || Plan.Triangle || N.isForall() ||
        (Plan.Flags & ~HPF_USES_VIEWS))
        return;
    Level &First = Plan.Levels[0];
    if (!N.U.Opts.Model.Processes && First.MayLeaveHome && !N.Implied && Plan.Flags == 0 &&
        scattersRows(Plan) && (isUniform(N) || isTriangular(N))) {
        Plan.Homes.clear();
        First.IsDense = true;
    }
    First.IsUneven = First.IsDense && isTriangular(N) && (First.MayLeaveHome || N.U.Opts.Model.Processes);
}

/// Whether the file knows all its arrays, and gives each processor one equal block.
static bool hasOnlyBlocks(const Program &P) {
    auto isEven = [](const Dimension &Dim) {
        return Dim.Kind == Format::Whole || (Dim.Kind == Format::Block && !Dim.Value);
    };
    return llvm::all_of(P.All, [&](const Directive &D) {
        return D.Kind != DirectiveKind::Inherit && D.Kind != DirectiveKind::Template &&
               llvm::all_of(D.Entities, [&](const Entity &E) { return llvm::all_of(E.Dims, isEven); });
    });
}

/// Whether OpenMP's clauses can name all that a thread has for itself.
static bool fitsClauses(const Kernel &Plan) {
    const Nest &N = *Plan.N;
    auto fits = [](const VarDecl *Variable) {
        return Variable && Variable->getTLSKind() == VarDecl::TLS_None;
    };
    auto isPlain = [&](const Reduction &R) {
        const bool MindsFarEnd =
            R.Picks.OnNaN == Selection::TakesNumber && !(R.Op == ReductionOp::Max && R.Picks.IsOfMagnitudes);
        return R.Storage == Reduction::Scalar && fits(variableOf(R.Item)) && R.hasPlainType() &&
               (R.Element->isFloatingType() || N.U.Context.getTypeSize(R.Element) <= 64) &&
               R.Locations.empty() && !R.isLogical() && !R.mindsOrder() && !MindsFarEnd &&
               R.Picks.Foreign.isNull() && !isReproducibleSum(N.U, R);
    };
    return Plan.LastValues.empty() && N.Scratches.empty() && N.Reductions.size() <= HPF_MOST_PARTS &&
           llvm::all_of(N.Reductions, isPlain) && llvm::all_of(N.Privates, [&](const VarDecl *V) {
               return fits(V) && !N.isOnHeap(V) && !V->getType()->isVariablyModifiedType();
           });
}

/// With processes on, only the main thread may use accessors, and its tiles must be few.
static bool fitsTiles(const Kernel &Plan) {
    const Nest &N = *Plan.N;
    return !(Plan.Flags & ~HPF_USES_VIEWS) && Plan.Irregular.empty() && !indexesByTrip(Plan, 0) &&
           hasOnlyBlocks(N.P) &&
           llvm::all_of(N.Accesses,
                        [](const Access &A) { return !A.Store || A.Place.IsPrivate || A.Hint.Mapped; }) &&
           llvm::all_of(N.Calls, [](const CallUse &Use) { return Use.Does.isPure() && !Use.Does.MayStop; });
}

static bool isStatic(const Kernel &Plan, const Duplicates::Traits &Has) {
    const Nest &N = *Plan.N;
    if (Plan.Levels.size() != 1 || !Plan.Levels[0].IsDense || Plan.Sweep || Plan.Triangle || N.Home ||
        N.HasLabels || Has.AsksWhere || Has.CallsUnseen || Has.Collects || !fitsClauses(Plan))
        return false;
    if (N.U.Opts.Model.Processes)
        return fitsTiles(Plan);
    // OpenMP would give the first thread the last rows, which are in the cache of the last.
    if (!Plan.Homes.empty() && N.Loops.size() > 1 && N.outermost().direction() < 0)
        return false;

    return Plan.Flags == 0 && (Plan.Homes.empty() || isUniform(N) || hasOnlyBlocks(N.P));
}

void planSchedules(const Program &P, Module &M) {
    const Options &Opts = P.U.Opts;
    const Duplicates Text(P, M.Constructs);
    for (Construct &C : M.Constructs)
        for (Version &V : C.Versions) {
            // Steps that keep values for each other must meet the iterations in one order.
            const bool AllFit = !V.Streams || llvm::all_of(V.Steps, fitsTemporary);
            if (Opts.Model.Threads && !V.Streams)
                llvm::for_each(V.Steps, balance);
            for (Kernel &Plan : V.Steps)
                if (Opts.Model.isSerial() && !Opts.Check && (Plan.Flags & HPF_DEFERS) && AllFit &&
                    fitsTemporary(Plan))
                    Plan.Schedule = Kernel::InOrder;
                else if (Opts.Model.Threads && isStatic(Plan, Text.of(C.N->Mark.Loop)))
                    Plan.Schedule = Kernel::Static;
        }
}

/// Whether OpenMP can divide the header as it is written. It counts the trips in the type of the index, and
/// each thread evaluates the header anew, with its own variables, while the others are already storing.
static bool fitsParallelFor(const Nest &N, const Loop &L) {
    const Poly &Least = L.direction() > 0 ? L.First : L.Bound;
    auto isInHeader = [&](const VarDecl *V) {
        return N.U.spells(L.Head.First, V) || N.U.spells(L.Head.Bound, V);
    };
    auto mayChange = [](const Stmt *S) {
        return storedBy(S) || isa<CallExpr>(S) || (loadedBy(S) && !variableOf(loadedBy(S)));
    };
    return L.Head.FitsOpenMP && L.Step == L.direction() && !anyPart(L.Head.First, mayChange) &&
           !isInHeader(L.Head.Index) && llvm::none_of(N.Privates, isInHeader) &&
           llvm::none_of(N.Reductions, [&](const Reduction &R) { return isInHeader(variableOf(R.Item)); }) &&
           (Least.constant() >= 0 || N.U.Context.getTypeSize(L.Head.Index->getType()) > 32);
}

/// A loop takes the pragma itself, unless its threads need code of their own around it: to keep
/// floating-point results in a fixed order, to run groups of iterations, to hand in errno, or to tell the
/// profile how long they took.
static void thread(const Kernel &Plan, Node &Root) {
    const Nest &N = *Plan.N;
    const Loop &L = N.outermost();
    const bool Processes = N.U.Opts.Model.Processes;
    Clauses Own{N.Privates, N.Reductions};
    llvm::erase(Own.Privates, L.Head.Index);
    Node &Last = Root.Children.back();
    const bool IsOverIndex = Last.Of == &L && Last.Over->Counter == L.Head.Index->getName();
    if (Last.Of != &L || !isUniform(N) || !N.Initialized.empty() || N.SetsErrno ||
        !(Processes ? IsOverIndex : fitsParallelFor(N, L)) ||
        llvm::any_of(N.Reductions, [](const Reduction &R) { return R.Element->isFloatingType(); })) {
        Node Blocks{Node::Blocks, nullptr, nullptr, {std::move(Root)}};
        Blocks.Threads = Own;
        Root = block({std::move(Blocks)});
        return;
    }
    Last.Threads = Own;
    if (Processes)
        return;
    Last.Over.reset();
    if (!IsOverIndex)
        Last.body() = Node(Last.body().Children.back());
    Root.Children.erase(Root.Children.begin(), Root.Children.end() - 1);
}

void thread(const Prover &, Kernel &Plan) {
    if (Plan.Schedule != Kernel::Static)
        return;
    thread(Plan, Plan.Body);
    if (!Plan.Fallback.Children.empty() && !Plan.N->U.Opts.Model.Processes)
        thread(Plan, Plan.Fallback);
}

} // namespace hpf
