// Plans triangular nests: each trip of the outer loop stores to a row of its own, and reads earlier rows at
// any distance. <hpf/triangle.h> says how they run.
#ifndef HPF_PASSES_TRIANGLES_H
#define HPF_PASSES_TRIANGLES_H

#include "dependence/Instances.h"
#include "ir/Triangle.h"
#include "passes/DependenceList.h"

namespace hpf {

/// For a nest without a directive, whose dependences are these. None if it is not triangular.
std::optional<Version> planTriangle(const Prover &Prove, const std::vector<Dependence> &DependenceList,
                                    Assumptions Assumed);
/// Whether the loops inside it could be divided instead, at no greater cost.
bool isBetterByColumns(const Prover &Prove, const TrianglePlan &Plan);

/// The pass that makes their trees.
void buildBands(const Program &P, Module &M);

// What the parts of the planner share.

struct TriangleFacts {
    const Prover &Prove;
    const Nest &N;
    const std::vector<Dependence> &DependenceList;
    Solver Solve = {};

    bool excludes(const Instances &Case) { return Solve.isEmpty(Case.System); }
};

/// Whether the loop has an index that counts by 1 or -1, and that nothing reads afterwards.
bool countsEachTrip(const Nest &N, const Loop &L);
/// The type of a variable that can be saved and declared anew, or an empty string.
std::string typeOfCopy(const Nest &N, const clang::VarDecl *Variable);
const Segment &segmentOf(const TrianglePlan &Plan, const Nest &N, const Access &A);
Poly positionOf(const TrianglePlan &Plan, const Nest &N, const Access &A);

/// TriangleJams.cpp. None if no loop of the segment gains from it, or may have it.
std::optional<Jam> planJam(TriangleFacts &Facts, const TrianglePlan &Plan, const Loop &Columns);

/// TriangleRows.cpp. How iterations use the array of these accesses, if each keeps to a row of its own.
std::optional<RowUse> rowUseOf(const Nest &N, std::vector<const Access *> Accesses);
/// Sets `Scale` and `Near`, if the items follow the positions.
void followPositions(const TrianglePlan &Plan, const Nest &N, RowUse &Use);
/// Finds the matrices that may stay in their sections, and adds what that rests on.
void findResidents(TrianglePlan &Plan, const Nest &N, Assumptions &Assumed);
/// Replaces the guards between two pointers to plain memory, which would never hold, by comparing their
/// hulls.
void findPlainUses(TrianglePlan &Plan, const Nest &N, std::vector<Guard> &Guards);
/// The accesses to memory that iterations share which pass the test, by their roots.
std::vector<std::vector<const Access *>> accessesByRoot(const Nest &N,
                                                        llvm::function_ref<bool(const Access &)> Test);

} // namespace hpf

#endif
