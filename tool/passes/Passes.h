// The passes. Passes.cpp has their order.
#ifndef HPF_PASSES_PASSES_H
#define HPF_PASSES_PASSES_H

#include "passes/Prover.h"

namespace hpf {

/// Stops after the pass that `--dump-ir` names, if any.
Module runPasses(const Program &P);
std::vector<llvm::StringRef> passNames();

// These choose the kernels of each nest, and how they run.
void planMarked(const Program &P, Module &M);
/// Adds the nests that have no directive, and says why the others stay sequential.
void planUnmarked(const Program &P, std::vector<Construct> &Constructs);
void planSchedules(const Program &P, Module &M);
void planTeams(const Program &P, Module &M);
void planRegions(const Program &P, Module &M);
void planChains(const Program &P, Module &M);

// These make and rewrite the trees of a kernel. A proof may add to the kernel's guards.
void fixStrides(const Prover &Prove, Kernel &Plan);
void buildTrees(const Prover &Prove, Kernel &Plan);
void interchange(const Prover &Prove, Kernel &Plan);
void vectorize(const Prover &Prove, Kernel &Plan);
void splitSums(const Prover &Prove, Kernel &Plan);
void unrollAndJam(const Prover &Prove, Kernel &Plan);
void tile(const Prover &Prove, Kernel &Plan);
void clipFeeders(const Prover &Prove, Kernel &Plan);
void vectorizeOuter(const Prover &Prove, Kernel &Plan);
void splitAtPivots(const Prover &Prove, Kernel &Plan);
void stride(const Prover &Prove, Kernel &Plan);
void hoist(const Prover &Prove, Kernel &Plan);
void pipeline(const Prover &Prove, Kernel &Plan);
void stripMineSums(const Prover &Prove, Kernel &Plan);
void thread(const Prover &Prove, Kernel &Plan);
void saveInTemporary(const Prover &Prove, Kernel &Plan);

// What several of them share.

/// Whether successive iterations of the loop reach places that may be far apart, as down a column.
bool jumps(const Access &A, const Loop &L);
/// Whether the loop is known to have fewer trips than a vector has lanes.
bool isShort(const Loop &L);
/// Whether nothing reads the index after the loop.
bool isIndexDead(const Nest &N, const Loop &L);
/// Whether the counted body numbers a level's trips from the tile's start, to index a view.
bool indexesByTrip(const Kernel &Plan, int Number);
/// Whether the one store of a forall's step can wait in a temporary whose size is known beforehand.
bool fitsTemporary(const Kernel &Plan);
bool isSquareRoot(const clang::Stmt *S);
/// Has the square roots in a vectorized loop leave errno alone, without which GCC keeps them scalar.
void noteVectorRoots(Kernel &Plan, const clang::Stmt *Within);
/// Strip-mines a loop that rises by 1. `Group` runs `Step` iterations from `Lead` on, as long as `Fewest` are
/// left, and then the loop itself runs the rest.
Node inGroups(Node Whole, const std::string &Lead, int Fewest, const Phrase &Step, Node Group);

} // namespace hpf

#endif
