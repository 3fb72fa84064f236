// Makes the loops of the levels run over one tile, `hpf_now`. Level k counts its trips in `hpf_tk`, unless
// its index can simply step through the tile.
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

using namespace rt;

bool indexesByTrip(const Kernel &Plan, int Number) {
    return llvm::any_of(Plan.Views, [&](const View &V) {
        return V.isAccessed() && llvm::any_of(V.Subscripts, [&](const SubscriptPlan &S) {
                   return (S.Flags & HPF_BY_TRIP) && S.Level == Number;
               });
    });
}

namespace {

class Tiler {
public:
    Tiler(const Kernel &Plan, bool IsCounted)
        : Plan(Plan), Context(Plan.N->U.Context), IsCounted(IsCounted) {}

    void run(Node &Root) {
        Root.rewrite([&](Node &N) {
            if (const int Number = N.Kind == Node::For ? Plan.levelOf(N.Of) : -1; Number >= 0)
                countsTrips(Number) ? overTrips(N, Number) : overIndices(N, Number);
        });
        Root.Children.insert(Root.Children.begin(), Ahead.begin(), Ahead.end());
    }

private:
    /// Later passes take a loop around others in groups, for which its counter must rise by 1.
    bool countsTrips(int Number) const {
        const Level &Of = Plan.Levels[Number];
        const Loop &L = *Of.L;
        const QualType Type = L.Head.Index->getType();
        return Plan.Sweep || !Of.IsDense || Of.Hull || !L.Step.constant() || Context.getTypeSize(Type) < 32 ||
               (L.Step.constantTerm() < 0 && !Type->isSignedIntegerType()) ||
               (L.HasInnerLoop && L.Step != 1) || (IsCounted && indexesByTrip(Plan, Number));
    }

    /// A name for a value that stays the same throughout the tile.
    std::string constant(const std::string &Type, StringRef Noun, int Number, const Phrase &Value) {
        Ahead.push_back(
            let("const " + Type, ("hpf_" + Noun + Twine(Number)).str(), phrase("({0}){1}", {Type, Value})));
        return Ahead.back().Name;
    }

    void overIndices(Node &N, int Number) {
        const std::string Type = indexType(*N.Of);
        const int64_t Step = N.Of->Step.constantTerm();
        const Phrase End = phrase("HPF_END({0}, {1})", {Number, Step});
        Range Over = N.range();
        Over.First = phrase("({0})HPF_FIRST({1})", {Type, Number});
        // A compiler vectorizes by itself only if it can tell that no store changes the bound.
        Over.Bound = IsCounted && !N.Simd && N.body().Children.empty() ? constant(Type, "end", Number, End)
                                                                       : phrase("({0}){1}", {Type, End});
        Over.Relation = Step > 0 ? BO_LT : BO_GT;
        if (Over.Type.empty())
            Ahead.push_back(let(Type, Over.Counter));
        N.Over = Over;
    }

    void overTrips(Node &N, int Number) {
        const Level &Of = Plan.Levels[Number];
        const Loop &L = *Of.L;
        const std::string Type = indexType(L), Counter = "hpf_t" + std::to_string(Number);
        // Tiles are short enough for an int, which keeps the index in its own width. A sweep's need not be.
        const bool IsWide = Plan.Sweep ? Type != "int" : Context.getTypeSize(L.Head.Index->getType()) > 32;
        const std::string Trip = IsWide ? "hpf_index" : "int";
        const bool IsKnown = Of.IsDense && L.Step.constant() && std::abs(L.Step.constantTerm()) < (1 << 30);
        const int64_t Known = Of.Hull ? L.direction() : L.Step.constantTerm();
        const std::string First = constant(Type, "first", Number, phrase("HPF_FIRST({0})", {Number}));
        const Phrase Step =
            IsKnown ? Phrase(Known) : constant(Trip, "step", Number, phrase("HPF_STEP({0})", {Number}));
        const Phrase Index = phrase(Step.is("1") ? "({0})({1} + {2})" : "({0})({1} + {2} * {3})",
                                    {Type, First, Counter, Step});
        N.body() = block({let("const " + Type, L.Head.Index->getName().str(), Index), N.body()});
        if (!Of.Hull) {
            N.Over = {Trip, Counter, 0, constant(Trip, "trips", Number, phrase("HPF_TRIPS({0})", {Number}))};
            return;
        }
        const std::string Span = "hpf_span" + std::to_string(Number);
        auto field = [&](StringRef Name) { return phrase("({0}){1}.hpf_{2}", {Trip, Span, Name}); };
        N.Over = {Trip, Counter, field("begin"), field("end"),
                  IsKnown ? Phrase(std::abs(L.Step.constantTerm())) : field("stride")};
        const Phrase Clipped = phrase("HPF_CLIP({0}, ({1}){2}, {3}, {4}, {5})",
                                      {Number, Type, L.Head.First, L.Head.Bound, L.Step, relationFlags(L)});
        N.become(block({let("const hpf_span", Span, Clipped), N}));
    }

    const Kernel &Plan;
    const ASTContext &Context;
    const bool IsCounted;
    std::vector<Node> Ahead;
};

} // namespace

/// The general body is kept even if nothing needs it yet, since later passes may add guards.
void tile(const Prover &, Kernel &Plan) {
    if (Plan.Schedule == Kernel::InOrder || Plan.Sweep || !Plan.hasCountedBody())
        Plan.Fallback = {};
    else
        Tiler(Plan, false).run(Plan.Fallback);
    if (Plan.Schedule != Kernel::InOrder)
        Tiler(Plan, Plan.hasCountedBody()).run(Plan.Body);
}

} // namespace hpf
