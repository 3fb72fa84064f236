// Prints a comparison for each pair of roots.
#include "emit/AliasCheck.h"
#include "emit/Loops.h"
#include "emit/Regions.h"
#include "emit/Tables.h"
#include "passes/ImpliedReductions.h"

namespace hpf {

void emitAliasCheck(Rewriter &Outside, const Construct &C, Code &Out) {
    for (const AliasCheck::Pair &Each : C.Aliases->Pairs) {
        const std::string Other = rootText(Outside, *C.N, Each.Other->Place.Base);
        Out.open(format("if (!{0}({1}, {2}))", Each.NeedsProof ? "hpf_distinct" : "hpf_seem_distinct",
                        rootText(Outside, *C.N, Each.Update->Place.Base),
                        Each.Other->Place.IsTable ? "HPF_FIRST_ROW(" + Other + ")" : Other));
        Out.line("static const hpf_obstacle hpf_alias = " + obstacleText(Each.Failure) + ";");
        Out.line("hpf_hindered = &hpf_alias;");
        Out.close();
    }
}

} // namespace hpf
