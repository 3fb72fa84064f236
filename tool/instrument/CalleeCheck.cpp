// Prints the tables for hpf_callees_hinder.
#include "passes/CalleeCheck.h"
#include "emit/Parts.h"
#include "instrument/Parts.h"
#include "program/LibraryTable.h"
#include "program/Symbols.h"

using namespace clang;

namespace hpf {

static std::string slotText(Rewriter &R, const Nest &N, const Access &Passed) {
    const Slot Own = slotOf(N, Passed);
    const Root &Base = Passed.Place.Base;
    if (Own.IsTableRow)
        return "hpf_extent_row(" + arrayText(R, N, Passed) + ")";
    if (std::optional<int64_t> Bytes = Own.bytes(R.U.Context))
        return std::to_string(*Bytes);
    return format("{0} * (hpf_index)sizeof({1})", grouped(polyText(R, N, Own.Count)),
                  dereferenced(Own.Stars, grouped(R.verbatim(Base.Value))));
}

static std::string flagsText(const std::vector<const char *> &Flags) {
    return Flags.empty() ? "0" : llvm::join(std::vector<std::string>(Flags.begin(), Flags.end()), " | ");
}

void emitCalleeCheck(Rewriter &Outside, const Construct &C, Code &Out) {
    const Nest &N = *C.N;
    std::vector<std::string> Sites, Pointers, Arguments;
    for (const CalleeCheck::Call &Call : C.Callees->Calls) {
        std::vector<const char *> Allows;
        if (C.Callees->ServesReads)
            Allows.push_back("HPF_DOES_READ_MAPPED");
        if (C.Callees->ServesWrites)
            Allows.push_back("HPF_DOES_WRITE_MAPPED");
        if (!Call.NeedsOwnResult)
            Allows.push_back("HPF_DOES_RETURN_STATIC");
        Sites.push_back(
            braced({stringLiteral(Call.IsByAddress ? "" : calleeSymbol(N.P, Call.Callee)),
                    stringLiteral(describe(Call.Callee, N.U.Context)), stringLiteral(listOf(Call.Stored)),
                    flagsText(Allows), libraryFunction(functionOf(Call.Callee)) ? "1" : "0",
                    std::to_string(Call.Arguments.size()), "0"}));
        Pointers.push_back(Call.IsByAddress ? "(hpf_function)" + grouped(rootText(Outside, N, {Call.Callee}))
                                            : "0");
        for (const CalleeCheck::Argument &A : Call.Arguments)
            Arguments.push_back(braced({flagsText(A.Flags), std::to_string(A.Array),
                                        A.Passed ? slotText(Outside, N, *A.Passed) : "0",
                                        polyText(Outside, N, A.Least), polyText(Outside, N, A.Most)}));
    }
    if (Arguments.empty())
        Arguments.emplace_back("{0, 0, 0, 0, 0}");
    Out.line("static hpf_call_site hpf_callees[] = " + braced(Sites) + ";");
    Out.line("const hpf_function hpf_called[] = " + braced(Pointers) + ";");
    Out.line("hpf_passed_argument hpf_passed[] = " + braced(Arguments) + ";");
    Out.line(
        format("hpf_hindered = hpf_callees_hinder(hpf_callees, {0}, hpf_called, hpf_passed);", Sites.size()));
}

std::string checkedFootprint(const Construct &C, const Expr *Argument) {
    size_t Number = 0;
    for (const CalleeCheck::Call &Call :
         C.Callees ? ArrayRef(C.Callees->Calls) : ArrayRef<CalleeCheck::Call>())
        for (const CalleeCheck::Argument &A : Call.Arguments) {
            if (A.Source == Argument && A.Passed)
                return format("(hpf_bytes)hpf_passed[{0}].hpf_slot", Number);
            ++Number;
        }
    return "0";
}

} // namespace hpf
