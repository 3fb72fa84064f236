// Orders the iterations of a sweep's tile, which leans as `hpf_lean` says. Its levels count their trips.
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

namespace {

class Pipeliner {
public:
    explicit Pipeliner(Kernel &Plan)
        : Plan(Plan), Sweep(*Plan.Sweep), Root(Plan.Body.Children.back()), Column(Sweep.Order.back()),
          Row(Sweep.Order.size() > 1 ? Sweep.Order.end()[-2] : Column), Levels(Plan.Levels.size()) {}

    void run() {
        const Phrase Span = phrase("hpf_strip_row(&hpf_lean, {0})", {Row == Column ? "0" : counter(Row)});
        if (Sweep.Rows == 1 && !Sweep.isInterchanged()) {
            Root.rewrite([&](Node &N) {
                if (N.Of == Plan.Levels[Column].L)
                    N.become(overSpan(N, Span));
            });
            return;
        }
        takeLevelsOut();
        Node Nested = Sweep.Rows > 2    ? inBands()
                      : Sweep.Rows == 2 ? inPairs()
                                        : around(Row, overSpan(around(Column, Root), Span));
        for (const unsigned Number : llvm::reverse(ArrayRef(Sweep.Order).drop_back(2)))
            Nested = around(Number, std::move(Nested));
        Root = std::move(Nested);
    }

private:
    static std::string counter(unsigned Number) { return "hpf_t" + std::to_string(Number); }
    const std::string &tripType(unsigned Number) const { return Levels[Number].Over->Type; }

    /// Leaves one iteration of the whole nest, so what precedes an inner level is repeated for each of its
    /// trips.
    void takeLevelsOut() {
        Root.rewrite([&](Node &N) {
            if (const int Number = Plan.levelOf(N.Of); Number >= 0) {
                Levels[Number] = N;
                N.become(N.body());
            }
        });
        std::swap(Levels.back().Simd, Levels[Column].Simd);
        if (std::optional<Clauses> &Simd = Levels[Column].Simd)
            llvm::erase_if(Simd->Privates, [&](const VarDecl *V) {
                return Plan.N->U.isDeclaredWithin(V, Plan.N->Mark.Loop);
            });
    }

    Node around(unsigned Number, Node Body) const {
        Node Result = Levels[Number];
        Result.body() = std::move(Body);
        return Result;
    }

    /// The innermost level, for the trips in a span.
    static Node overSpan(Node Innermost, const Phrase &Span) {
        Range &Over = *Innermost.Over;
        Over.First = phrase("({0})hpf_row.hpf_begin", {Over.Type});
        Over.Bound = "hpf_stop";
        return block({let("const hpf_span", "hpf_row", Span),
                      let("const " + Over.Type, "hpf_stop", phrase("({0})hpf_row.hpf_end", {Over.Type})),
                      Innermost});
    }

    /// Each row keeps in a variable what one trip stores and the next reads.
    Node forwarding(bool Reads) const {
        Node Result = Root;
        for (const auto &[Number, F] : llvm::enumerate(Sweep.Forwards)) {
            const Phrase Variable = phrase("hpf_left{0}[hpf_r]", {Number});
            Result.Replaced[F.Writer->Store] = phrase("({0} = {1})", {Variable, F.Writer->Store});
            for (const Access *Reader : Reads ? ArrayRef(F.Readers) : ArrayRef<const Access *>())
                Result.Replaced[Reader->Source] = Variable;
        }
        return Result;
    }

    Node trip(unsigned Number, const Phrase &Value) const {
        return let("const " + tripType(Number), counter(Number), Value);
    }

    Node inLockstep() const {
        const std::string &Type = tripType(Column);
        Node Rows =
            loop({"int", "hpf_r", 0, Sweep.Rows},
                 block({trip(Row, "hpf_band + hpf_r"),
                        trip(Column, phrase("hpf_lead - {0} * hpf_r", {Sweep.Lag})), forwarding(true)}));
        Rows.Unrolled = Sweep.Rows;
        return block({let("const " + Type, "hpf_stop", phrase("({0})hpf_common.hpf_end", {Type})),
                      loop({Type, "hpf_lead", phrase("({0})hpf_common.hpf_begin", {Type}), "hpf_stop"},
                           std::move(Rows))});
    }

    /// Two rows take turns. Their iterations are long, so each tests whether it exists, and is printed once.
    Node inPairs() const {
        const std::string &Type = tripType(Column);
        const Phrase Count = phrase("HPF_AT_MOST(2, {0} - hpf_band)", {Levels[Row].Over->Bound});
        const Phrase Exists = phrase("hpf_row.hpf_begin <= {0} && {0} < hpf_row.hpf_end", {counter(Column)});
        Node Rows = loop(
            {"int", "hpf_r", 0, Count},
            block({trip(Row, "hpf_band + hpf_r"),
                   trip(Column, phrase("({0})(hpf_lead - {1} * hpf_r)", {Type, Sweep.Lag})),
                   let("const hpf_span", "hpf_row", phrase("hpf_strip_row(&hpf_lean, {0})", {counter(Row)})),
                   when(Exists, Root)}));
        Node Result =
            around(Row, block({let("const hpf_span", "hpf_upper", "hpf_strip_row(&hpf_lean, hpf_band)"),
                               loop({"hpf_index", "hpf_lead", "hpf_upper.hpf_begin",
                                     phrase("hpf_upper.hpf_end + {0}", {Sweep.Lag})},
                                    std::move(Rows))}));
        Result.Over->Counter = "hpf_band";
        Result.Over->Step = 2;
        return Result;
    }

    /// Each band has up to three parts: the starts of its rows, all rows in lockstep, and their ends.
    Node inBands() const {
        const Phrase Left = phrase("{0} - hpf_band", {Levels[Row].Over->Bound});
        const Phrase Span =
            phrase("hpf_strip_rest(&hpf_lean, {0}, hpf_common, {1} * hpf_r, hpf_locks + hpf_ends)",
                   {counter(Row), Sweep.Lag});
        Node Rows =
            loop({"int", "hpf_r", 0, phrase("HPF_AT_MOST({0}, {1})", {Sweep.Rows, Left})},
                 block({trip(Row, "hpf_band + hpf_r"), overSpan(around(Column, forwarding(false)), Span)}));
        std::vector<Node> Band;
        for (const auto &[Number, F] : llvm::enumerate(Sweep.Forwards))
            Band.push_back(let(builtinName(F.Writer->Source->getType()),
                               "hpf_left" + std::to_string(Number) + "[" + std::to_string(Sweep.Rows) + "]"));
        Band.push_back(let("const hpf_span", "hpf_common",
                           phrase("hpf_strip_band(&hpf_lean, hpf_band, {0}, {1})", {Sweep.Rows, Sweep.Lag})));
        Band.push_back(
            let("const int", "hpf_locks",
                phrase("{0} >= {1} && hpf_common.hpf_begin < hpf_common.hpf_end", {Left, Sweep.Rows})));
        Band.push_back(loop({"int", "hpf_ends", 0, "hpf_locks", 1, BO_LE},
                            block({copy(when("hpf_ends", inLockstep())), std::move(Rows)})));
        Node Result = around(Row, block(std::move(Band)));
        Result.Over->Counter = "hpf_band";
        Result.Over->Step = Sweep.Rows;
        return Result;
    }

    Kernel &Plan;
    const SweepPlan &Sweep;
    Node &Root;
    const unsigned Column, Row; ///< The innermost level and the one around it, if there is one.
    std::vector<Node> Levels;
};

} // namespace

void pipeline(const Prover &, Kernel &Plan) {
    if (Plan.Sweep)
        Pipeliner(Plan).run();
}

} // namespace hpf
