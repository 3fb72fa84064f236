// Chooses the subjects and the writer.
#include "report/Remarks.h"
#include "report/Sketch.h"
#include "report/Writers.h"

namespace hpf {

std::string explain(const Program &P, const std::vector<Construct> &Constructs) {
    std::vector<Subject> All = findAll(P, Constructs);
    if (P.U.Opts.Explain == ExplainFormat::Json)
        return asJson(P.U, All);
    return P.U.Opts.Explain == ExplainFormat::Html ? asHtml(P.U, All) : asText(P.U, All);
}

std::string describeArray(const Program &P, const Mapping &M) {
    if (M.Form == Mapping::Processors)
        return "arrangement " + quoted(M.Name) + " of rank " + std::to_string(M.Rank) + "\n";
    Sketch Guess(P);
    return asText(P.U, findArray(Guess, M.Layout, &M));
}

std::string describeLoop(const Construct &C) {
    Sketch Guess(C.N->P);
    return asText(C.N->U, findLoop(Guess, C));
}

} // namespace hpf
