// How a marked loop will run. The emitter and the reports read this, and decide nothing.
#ifndef HPF_PASSES_LOOPPLAN_H
#define HPF_PASSES_LOOPPLAN_H

#include "analysis/Nest.h"

namespace hpf {

/// The runtime's flags, which plans use as they are.
namespace rt {
#include <hpf/region.h>
}

/// A loop whose iterations the runtime divides.
struct Level {
    const Loop *L = nullptr;
    bool IsDense = true;
    /// For bounds that depend on outer indices: the first and the last value of any iteration.
    std::optional<std::pair<Poly, Poly>> Hull;
    bool IsIndexLive = false;
    bool MovesInnermost = false; ///< HPF_INNERMOST
    bool MayLeaveHome = false;   ///< HPF_MOVABLE
};

/// One hpf_subscript.
struct SubscriptPlan {
    int Flags = 0;
    int Level = -1;
    Poly Scale, Low, High;
    Poly Operand; ///< The divisor or the modulus.
    std::optional<Poly> From, To;
    Poly ElseScale, ElseOffset;
    /// The stride is `Stride` times the size of what this many stars make of the root.
    unsigned Stars = 0;
    Poly Stride = 1;

    bool isExact() const { return Low == High && !(Flags & (rt::HPF_ANY | rt::HPF_DIVIDE)); }
};

struct Reference {
    const Access *Of = nullptr;
    std::vector<Subscript> Subscripts;
    std::vector<int64_t> Offsets;
};

/// One hpf_view.
struct View {
    Root Base;
    std::optional<Poly> Row; ///< The root is this entry of the table `Base`.
    const Mapping *Template = nullptr;
    unsigned ElementStars = 0;
    bool IsPositional = false;
    int Flags = 0;
    std::vector<SubscriptPlan> Subscripts;
    std::vector<Reference> References;

    bool isAccessed() const { return Flags & (rt::HPF_READS | rt::HPF_WRITES); }
};

/// One hpf_root. Without a base, it stands for plain memory that no root reaches.
struct RootPlan {
    Root Base;
    std::optional<Poly> Row;
    int Flags = 0;
    const Reduction *Scatter = nullptr;
    const Access *Cause = nullptr;
    /// For a scatter that a vectorized loop updates: the first and the last value of each subscript, for each
    /// of its updates.
    std::vector<std::vector<std::pair<Poly, Poly>>> Bounds = {};
};

/// A proof took these two for different arrays, or for one and the same pointer if `MayBeEqual`.
struct Guard {
    const Access *One, *Other;
    bool MayBeEqual;
};

struct SimdPlan {
    std::vector<const clang::VarDecl *> Privates;
    std::vector<Reduction> Reductions; ///< Scalars, and scatters whose cells the lanes do not share.
    bool UpdatesScatter = false;       ///< Then it holds only for a thread with dense copies of all `Bounds`.
};

/// A loop around a vectorized one that only updates an element, as k in `c[i][j] += a[i][k] * b[k][j]`. Each
/// pass of the inner loop takes several of its iterations, in order, with the element in a register.
struct JamPlan {
    static constexpr int Factor = 4;
    const Loop *Inner;
    const clang::Expr *Update;
    std::vector<const clang::Expr *> Uses; ///< Of the element.
};

/// A mask or a declaration of a forall, which one step computes and later ones read back.
struct KeptValue {
    unsigned Stream;
    bool IsComputed;
};

struct LanePlan;
struct Inspection;
struct SweepPlan;
struct Proviso;

/// A formula which shows that two iterations meet; see Refutations.h.
struct Refutation {
    const Access *Writer, *Other;
    /// They do if this is not 0 and the roots are equal. With `Slope`, it is the difference of two subscripts
    /// that both grow by so much with the index, and the roots may lie anywhere.
    Poly Value;
    std::optional<Poly> Slope = std::nullopt;
};

/// One pass over the iterations: an `independent` loop, or a step of a forall.
struct LoopPlan {
    const Nest *N = nullptr;
    std::set<const clang::Stmt *> Omitted; ///< The statements of other steps.
    bool RunsAsWritten = false;            ///< Without the runtime; nothing below applies.

    int Flags = 0;
    std::vector<Level> Levels;
    std::vector<View> Views;
    std::vector<unsigned> Homes;
    std::vector<const Access *> Loose;               ///< Mapped, and in no view or lookup.
    std::map<const Access *, const char *> WhyLoose; ///< For those that an inspector was tried on.
    std::shared_ptr<const Inspection> Inspected;     ///< With HPF_INSPECTED.
    /// Calls that get their mapped arguments from views, so the counted body calls a copy without accessors.
    std::set<const clang::CallExpr *> LocalCalls;
    /// Those of them whose own reads are references of views.
    std::set<const clang::CallExpr *> ViewedCalls;
    std::vector<RootPlan> Roots;
    std::map<const clang::Expr *, unsigned> RootOfStore;
    std::vector<Guard> Guards; ///< Unless they hold, only the outer loop is independent.
    std::vector<Refutation> Refutations;
    std::map<const clang::ForStmt *, SimdPlan> Simd;
    std::map<const clang::ForStmt *, JamPlan> Jams;
    std::map<const clang::ForStmt *, std::shared_ptr<const LanePlan>> Lanes;
    std::vector<const clang::VarDecl *> LastValues;
    std::map<const clang::Expr *, KeptValue> Kept;
    std::shared_ptr<const SweepPlan> Sweep; ///< If set, the levels are not independent.

    bool includes(const clang::Stmt *S) const;
    int levelOf(const Loop *L) const;
    /// Whether an iteration of the levels may make the one access before the other.
    bool mayPrecede(const Access &One, const Access &Other) const;
    /// Whether there is a counted body, and whether it differs from the general one.
    bool hasCountedBody() const { return !(Flags & rt::HPF_GENERAL_ONLY); }
    bool hasGeneralBody() const {
        return !hasCountedBody() || (Flags & (rt::HPF_USES_VIEWS | rt::HPF_INSPECTED)) || !Guards.empty();
    }
};

/// One way to run a marked loop, valid if its guards hold.
struct Variant {
    std::vector<Guard> Guards;
    std::vector<LoopPlan> Steps;
    unsigned Streams = 0;
    /// Further conditions. If the last variant has any, the sequential loop stands behind it.
    std::shared_ptr<const Proviso> Provided = nullptr;
};

/// A sequential loop around nests that one parallel region spans.
struct Team {
    const clang::Stmt *Loop;
    std::vector<const clang::VarDecl *> Variables; ///< Declared outside and assigned: each thread has a copy.
};

struct AliasCheck;
struct CalleeCheck;
struct CollisionCheck;

/// A marked loop that is not inside another, or an unmarked one, whose sequential form may hold marked ones.
/// The first valid variant runs.
struct Construct {
    std::unique_ptr<Nest> N;
    std::vector<Variant> Variants;
    std::shared_ptr<const Team> Spanned = nullptr;
    /// If set, no variant is safe, and the loop always runs as written.
    std::optional<Obstacle> Undivided = std::nullopt;
    /// What the run must confirm before any variant is safe.
    std::shared_ptr<const CalleeCheck> Callees = nullptr;
    std::shared_ptr<const CollisionCheck> Collisions = nullptr;
    std::shared_ptr<const AliasCheck> Aliases = nullptr;
    /// If set, the divided loop watches for values that make the order of a reduction matter. After one, it
    /// leaves the reductions' variables alone, and the loop runs again as written.
    std::optional<Obstacle> Repeated = std::nullopt;

    bool isInDoubt() const { return Undivided || Callees || Collisions || Aliases || Repeated; }
    /// A forall means its text only where the guards of its first variant hold.
    std::vector<Guard> guardsOfText() const {
        return N->isForall() ? Variants.front().Guards : std::vector<Guard>();
    }
    /// Whether the run decides how the nest is divided, if at all. Its first variant may then be a sweep.
    bool isProvisional() const { return Variants.front().Provided != nullptr; }
    bool staysAsWritten() const {
        return Variants.size() == 1 && Variants[0].Steps.size() == 1 && Variants[0].Steps[0].RunsAsWritten;
    }
};

std::vector<Construct> planLoops(const Program &P);

} // namespace hpf

#endif
