// A nest with all the ways to run it.
#ifndef HPF_IR_CONSTRUCT_H
#define HPF_IR_CONSTRUCT_H

#include "ir/Assumptions.h"

namespace hpf {

/// One way to run a marked loop, valid if its guards hold.
struct Version {
    std::vector<Guard> Guards;
    std::vector<Kernel> Steps;
    unsigned Streams = 0;
    /// Further conditions. If the last version has any, the sequential loop stands behind it.
    std::shared_ptr<const Proviso> Provided = nullptr;

    bool isStatic() const {
        return llvm::all_of(Steps, [](const Kernel &Step) { return Step.Schedule == Kernel::Static; });
    }
};

/// A sequential loop around nests that one parallel region spans.
struct Team {
    const clang::Stmt *Loop;
    std::vector<const clang::VarDecl *> Variables; ///< Declared outside and assigned: each thread has a copy.
};

/// A marked loop that is not inside another, or an unmarked one, whose sequential form may hold marked ones.
/// The first valid version runs.
struct Construct {
    std::unique_ptr<Nest> N;
    std::vector<Version> Versions;
    std::shared_ptr<const Team> Spanned = nullptr;
    /// If set, no version is safe, and the loop always runs as written.
    std::optional<Obstacle> Undivided = std::nullopt;
    /// What the run must confirm before any version is safe.
    std::shared_ptr<const CalleeCheck> Callees = nullptr;
    std::shared_ptr<const CollisionCheck> Collisions = nullptr;
    std::shared_ptr<const AliasCheck> Aliases = nullptr;
    /// If set, the divided loop watches for values that make the order of a reduction matter. After one, it
    /// leaves the reductions' variables alone, and the loop runs again as written.
    std::optional<Obstacle> Repeated = std::nullopt;

    bool isInDoubt() const { return Undivided || Callees || Collisions || Aliases || Repeated; }
    /// A forall means its text only where the guards of its first version hold.
    std::vector<Guard> guardsOfText() const {
        return N->isForall() ? Versions.front().Guards : std::vector<Guard>();
    }
    /// Whether the run decides how the nest is divided, if at all. Its first version may then be a sweep.
    bool isProvisional() const { return Versions.front().Provided != nullptr; }
    bool staysAsWritten() const {
        return Versions.size() == 1 && Versions[0].Steps.size() == 1 && Versions[0].Steps[0].RunsAsWritten;
    }
};

} // namespace hpf

#endif
