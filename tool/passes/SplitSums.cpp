// Gives a marked sum a vectorized form for where it is too short to divide, and so runs as written.
//
// The terms go to a fixed number of partial sums. So the bits depend on neither the compiler's choices nor
// the addresses, and all processes get the same.
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

constexpr int Parts = 16;

static bool isPlainSum(const Reduction &R) {
    return R.Storage == Reduction::Scalar && R.Op == ReductionOp::Add && !R.Unordered &&
           (R.Element->isSpecificBuiltinType(BuiltinType::Float) ||
            R.Element->isSpecificBuiltinType(BuiltinType::Double));
}

void splitSums(const Prover &Prove, Kernel &Plan) {
    const Nest &N = Prove.N;
    const Loop &L = N.outermost();
    const Node &Whole = Plan.Body.body();
    if (!N.U.Opts.Transform || N.Implied || !Whole.Simd || N.Reductions.empty() ||
        !llvm::all_of(N.Reductions, isPlainSum) || !Plan.Refutations.empty() || !Plan.Omitted.empty() ||
        !L.Head.FitsOpenMP || L.Step != 1 || L.direction() < 0 || N.U.spells(L.Head.First, L.Head.Index) ||
        N.SetsErrno || !N.Initialized.empty())
        return;
    const std::string Type = indexType(L);
    Node Lanes =
        loop({"int", "hpf_lane", 0, Parts}, block({let("const " + Type, L.Head.Index->getName().str(),
                                                       phrase("({0})(hpf_lead + hpf_lane)", {Type})),
                                                   Whole.body()}));
    Lanes.Simd = Clauses{Whole.Simd->Privates, {}};
    std::vector<Node> Before, Starts, After;
    for (const auto &[Number, R] : llvm::enumerate(N.Reductions)) {
        const std::string Name = "hpf_parts" + std::to_string(Number), Own = Name + "[hpf_lane]";
        for (const Expr *Use : R.Uses)
            Lanes.Replaced[Use] = Own;
        Before.push_back(let(builtinName(R.Element), Name + "[" + std::to_string(Parts) + "]"));
        Starts.push_back(action(Own + " = -0.0"));
        After.push_back(
            loop({"int", "hpf_lane", 0, 4}, action(phrase("{0}[hpf_lane] = ({0}[hpf_lane] + {0}[hpf_lane + "
                                                          "4]) + ({0}[hpf_lane + 8] + {0}[hpf_lane + 12])",
                                                          {Name}))));
        After.push_back(
            action(phrase("{1} += ({0}[0] + {0}[1]) + ({0}[2] + {0}[3])", {Name, R.Uses.front()})));
    }
    Node Rest = Whole;
    Rest.Simd.reset();
    Plan.Alone = inGroups(std::move(Rest), "hpf_lead", Parts, Parts, std::move(Lanes));
    Node &Groups = Plan.Alone.Children[1];
    const Range Over = *Groups.Over;
    Before.push_back(loop({"int", "hpf_lane", 0, Parts}, block(std::move(Starts))));
    Before.push_back(Groups);
    llvm::append_range(Before, After);
    const StringRef Relation = BinaryOperator::getOpcodeStr(Over.Relation);
    Groups = copy(when(phrase("hpf_lead {0} {1} && (hpf_index)hpf_lead + {2} {0} (hpf_index){1}",
                              {Relation, Over.Bound, Parts - 1}),
                       block(std::move(Before))));
    Plan.Transformed.emplace_back(&L, "adds in " + std::to_string(Parts) +
                                          " partial sums where it is not divided");
}

} // namespace hpf
