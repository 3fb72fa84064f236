// Suggestions: warnings that are given only on request, as clang-tidy and the language server make it.
#ifndef HPF_ADVICE_ADVICE_H
#define HPF_ADVICE_ADVICE_H

#include "advice/Origins.h"
#include "passes/LoopPlan.h"

namespace hpf {

/// Gives all that are asked for. The file has no errors.
void advise(const Program &P, const std::vector<Construct> &Constructs);

/// An unmarked loop, analyzed as if it were marked.
struct Candidate {
    std::unique_ptr<Directive> Mark;
    std::unique_ptr<Nest> N;
    std::string Proviso; ///< What the proof of its independence takes on trust, if anything.
};

std::vector<Candidate> findCandidates(const Program &P, llvm::ArrayRef<const Nest *> Marked,
                                      const Origins &Pointers);
void suggestIndependent(const Candidate &C);

/// Suggests `shape` and `distribute` for the arrays that these nests run over.
void suggestMappings(const Program &P, llvm::ArrayRef<const Nest *> Nests, const Origins &Pointers);

} // namespace hpf

#endif
