// The program's arrays as they would lie on Options::Processors processors, with likely sizes.
#ifndef HPF_REPORT_SKETCH_H
#define HPF_REPORT_SKETCH_H

#include "report/Facts.h"
#include "report/Values.h"

namespace hpf {

namespace rt {
extern "C" {
#include "forecast/forecast.h"
}
} // namespace rt

struct SketchedArray {
    const Mapping *Of;
    std::shared_ptr<const rt::hpf_layout> Layout;
    std::vector<int64_t> Extents;
    int64_t Element;
};

class Sketch {
public:
    explicit Sketch(const Program &P) : P(P), Likely(P) {}

    /// An array with a directive that the name or the pointer leads to the start of, or null.
    const Mapping *mappingNamed(const Directive &D, const Name &Id);
    const Mapping *mappingOf(const clang::Expr *Pointer);

    /// After the remappings that precede `At` in its function. None if it depends on a table that the program
    /// computes.
    std::optional<SketchedArray> array(const Mapping &M, const Directive &At);

    const Program &P;
    Values Likely;

private:
    const Mapping *follow(const clang::ValueDecl *D, std::set<const clang::Decl *> &Seen) const;
    std::optional<int64_t> allocatedBytes(const Mapping &M);
    bool measure(SketchedArray &A, const Directive &At);
    void distribute(Clause C, rt::hpf_mapping &How, std::vector<std::vector<int64_t>> &Tables);
    bool align(Clause C, rt::hpf_mapping &How);

    std::set<const Mapping *> Open; ///< Alignments and arguments may go in circles.
};

Share shareOf(const rt::hpf_portion &Portion, size_t Rank);

/// A pass of a loop as the runtime would plan it for the arrays of a sketch.
struct Rehearsal {
    Example Outcome;
    std::map<const Access *, rt::hpf_way> Ways; ///< With processes on: for each reference to a mapped view.
    bool FallsBack; ///< Some iterations take the general body although there is a counted one.
};

/// None if an array or a bound is not known, or if the loop has no iterations with the likely values.
std::optional<Rehearsal> rehearse(Sketch &Guess, const Kernel &Plan);

} // namespace hpf

#endif
