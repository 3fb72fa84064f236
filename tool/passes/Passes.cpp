// The order of the passes.
#include "passes/Passes.h"
#include "analysis/Unmarked.h"
#include "dependence/Overlaps.h"
#include "passes/BulkStores.h"
#include "passes/Limits.h"
#include "passes/Remapping.h"
#include "passes/Triangles.h"
#include "program/ThreadState.h"

using namespace clang;

namespace hpf {

/// Whether the root starts an object, or the nest reaches nothing before it.
static bool pointsInward(const Nest &N, const Access &Through) {
    auto mayBeNegative = [&](const Poly &Value) {
        return !(extreme(N, Value, false).value_or(-1).constant() >= 0);
    };
    auto mayLookBack = [&](const Access &A) {
        return A.Place.Base == Through.Place.Base &&
               (A.Escapes || A.Place.Subscripts.empty() || A.Place.anyIndex(mayBeNegative));
    };
    const QualType Element = elementTypeOf(Through.Place.Base.Value);
    return !Element->isIncompleteType() && N.U.Context.getTypeSizeInChars(Element).getQuantity() > 1 &&
           (llvm::none_of(N.Accesses, mayLookBack) || startsObject(N, Through.Place));
}

/// Writes into the IR what the emitter needs to know, and may not ask the analyses.
static void annotate(const Program &P, Module &M) {
    for (Construct &C : M.Constructs) {
        Nest &N = *C.N;
        const ErrnoEffect Effect = effectOnErrno(P, N.Mark.Loop);
        N.SetsErrno = Effect != ErrnoEffect::None;
        N.ResetsErrno = Effect == ErrnoEffect::Resets;
        for (Loop &L : N.Loops)
            L.Entered = entryOf(N, L);
        // With processes on, there are gaps between the arrays.
        std::vector<Root> Seen;
        for (const Access &A : P.U.Opts.Model.Processes ? ArrayRef<Access>() : ArrayRef(N.Accesses)) {
            const Root &Base = A.Place.Base;
            if (!Base || Base.TakesAddress || A.Place.Tables || llvm::is_contained(Seen, Base))
                continue;
            Seen.push_back(Base);
            if (pointsInward(N, A))
                N.Inward.push_back(Base);
        }
        forEachPart(N.Mark.Loop, [&](const Stmt *S) {
            if (isa<CallExpr>(S))
                N.Callees[S] = calleesOf(S);
        });
    }
}

static void discover(const Program &P, Module &M) {
    const Options &Opts = P.U.Opts;
    if (Opts.Transform && !Opts.Model.isSerial() && !P.U.Report.failed())
        planUnmarked(P, M.Constructs);
    llvm::stable_sort(M.Constructs, [&](const Construct &X, const Construct &Y) {
        return P.U.Log.position(X.N->Mark.Loop->getForLoc()) < P.U.Log.position(Y.N->Mark.Loop->getForLoc());
    });
    annotate(P, M);
}

namespace {

struct Pass {
    StringRef Name;
    void (*OnModule)(const Program &, Module &);
    void (*OnKernel)(const Prover &, Kernel &);
};

const Pass Passes[] = {
    {"parallelize", planMarked,
     nullptr},                       // versions, kernels, levels, views, homes, inspectors, tests of claims
    {"discover", discover, nullptr}, // the same for nests without a directive
    {"schedule", planSchedules, nullptr},
    {"team", planTeams, nullptr},
    {"as-written", planRegions, nullptr},
    {"defer", planChains, nullptr},
    {"remap", planRemapping, nullptr},
    {"bands", buildBands, nullptr},
    {"build", nullptr, buildTrees},
    {"limit", nullptr, limitViews},
    {"fix-strides", nullptr, fixStrides},
    {"feed", nullptr, clipFeeders},
    {"interchange", nullptr, interchange},
    {"vectorize", nullptr, vectorize},
    {"split-sums", nullptr, splitSums},
    {"unroll-and-jam", nullptr, unrollAndJam},
    {"tile", nullptr, tile},
    {"vectorize-outer", nullptr, vectorizeOuter},
    {"pivot", nullptr, splitAtPivots},
    {"stride", nullptr, stride},
    {"hoist", nullptr, hoist},
    {"pipeline", nullptr, pipeline},
    {"strip-mine", nullptr, stripMineSums},
    {"thread", nullptr, thread},
    {"temporary", nullptr, saveInTemporary},
    {"note-stores", nullptr, noteBulkStores},
};

} // namespace

std::vector<StringRef> passNames() {
    std::vector<StringRef> Names;
    for (const Pass &Each : Passes)
        Names.push_back(Each.Name);
    return Names;
}

Module runPasses(const Program &P) {
    Module M;
    std::map<const Nest *, Prover> Provers;
    for (const Pass &Each : Passes) {
        if (Each.OnModule)
            Each.OnModule(P, M);
        else
            M.forEachKernel([&](Kernel &Plan) {
                if (Plan.Triangle)
                    return;
                Each.OnKernel(Provers.try_emplace(Plan.N, *Plan.N).first->second, Plan);
                if (const char *Fault = verify(Plan))
                    P.U.Report.error(Plan.N->Mark.Loop->getForLoc(),
                                     "internal error: after the pass " + quoted(Each.Name) + ", " + Fault);
            });
        if (P.U.Opts.DumpAfter == Each.Name)
            break;
    }
    return M;
}

} // namespace hpf
