// Prints a sweep's tiles. Level k counts its trips within the tile in `hpf_tk`.
#include "emit/Sweeps.h"
#include "emit/Body.h"
#include "emit/Loops.h"
#include "passes/SweepPlan.h"

using namespace clang;

namespace hpf {

void emitProviso(Rewriter &Outside, const Variant &V, Code &Out) {
    const LoopPlan &First = V.Steps.front();
    const Nest &N = *First.N;
    const Proviso &Provided = *V.Provided;
    auto poly = [&](const Poly &Value) { return polyText(Outside, N, Value); };
    auto root = [&](const Access *A) { return rootText(Outside, N, A->Place.Base); };
    std::string Home = root(Provided.Home);
    std::vector<std::string> Tests{
        format("hpf_level_set(hpf_levels, {0}, &hpf_at)", levelArguments(Outside, N, First.Levels[0])),
        format("hpf_worth_dividing({0}, (double)hpf_levels[0].hpf_trips * (double)({1}){2})",
               Provided.Home->Place.IsTable ? "HPF_FIRST_ROW(" + Home + ")" : Home, poly(Provided.Accesses),
               Provided.Discount > 1 ? format(" / {0}", Provided.Discount) : "")};
    for (const Access *A : Provided.Mapped)
        Tests.push_back(format("hpf_distinct({0}, 0)", root(A)));
    for (const Poly &Value : Provided.NotNegative)
        Tests.push_back(poly(Value) + " >= 0");
    for (const Proviso::Room &R : Provided.Rooms) {
        std::string Pointer = grouped(Outside.verbatim(R.Of->Place.Base.Value));
        Tests.push_back(format("{0} < HPF_STRIDE({1}, {2})", poly(R.Span), dereferenced(R.Stars, Pointer),
                               dereferenced(R.Stars + 1, Pointer)));
    }
    for (const Proviso::Rows &R : Provided.Tables)
        Tests.push_back(format("hpf_rows_are_in_order({0}, {1}, {2}, {3}, sizeof **{4})", root(R.Of),
                               poly(R.Low), poly(R.High), poly(R.Span),
                               grouped(Outside.verbatim(R.Of->Place.Base.Value))));
    if (!V.Guards.empty())
        Tests.push_back(guardText(Outside, N, V.Guards));

    Out.open("");
    Out.line("static const hpf_site hpf_at = " + siteOf(Outside.U, N.Mark.Loop->getForLoc()) + ";");
    Out.line("hpf_level hpf_levels[1];");
    Out.line("hpf_fits = " + llvm::join(Tests, " &&\n" + std::string(Out.Indent + 11, ' ')) + ";");
    Out.close();
}

void describeSweep(const LoopPlan &Plan, Code &Out) {
    const SweepPlan &Sweep = *Plan.Sweep;
    std::vector<std::string> Trips;
    for (const Distance &D : Sweep.Distances)
        for (int64_t Part : D)
            Trips.push_back(std::to_string(Part));
    if (!Trips.empty())
        Out.line("static const int hpf_distances[] = " + braced(Trips) + ";");
    std::vector<std::string> Flags;
    if (Sweep.MayRemap)
        Flags.emplace_back("HPF_MAY_REMAP");
    if (!Plan.N->Carried.empty())
        Flags.emplace_back("HPF_RELAY");
    Out.line("static const hpf_sweep hpf_order = " +
             braced({Flags.empty() ? "0" : llvm::join(Flags, " | "), std::to_string(Sweep.Order.back()),
                     std::to_string(Sweep.Distances.size()), Trips.empty() ? "0" : "hpf_distances"}) +
             ";");
}

void emitRelay(ArrayRef<const VarDecl *> Variables, StringRef Function, Code &Out) {
    if (Variables.empty())
        return;
    auto each = [&](const char *Pattern) {
        for (const VarDecl *Variable : Variables)
            Out.line(format(Pattern, Variable->getName()));
    };
    Out.open("");
    Out.open("struct");
    each("__typeof__({0}) hpf_is_{0};");
    Out.close(" hpf_baton;");
    each("hpf_baton.hpf_is_{0} = {0};");
    Out.line(Function + "(&hpf_baton, sizeof hpf_baton);");
    each("{0} = hpf_baton.hpf_is_{0};");
    Out.close();
}

namespace {

class TileWriter {
public:
    TileWriter(Output &Out, const LoopPlan &Plan, const Partials &Private, Code &To)
        : Out(Out), Plan(Plan), Sweep(*Plan.Sweep), Private(Private), To(To), Column(Sweep.Order.back()),
          Row(Sweep.Order.size() > 1 ? Sweep.Order.end()[-2] : Column) {}

    void run() {
        To.open("");
        for (unsigned K : Sweep.Order) {
            To.line(format("const {0} hpf_first{1} = ({0})hpf_now->hpf_first[{1}];", indexType(loop(K)), K));
            To.line(format("const {0} hpf_trips{1} = ({0})hpf_now->hpf_trips[{1}];", tripType(K), K));
            To.line(format("{0} hpf_t{1};", tripType(K), K));
        }
        if (Sweep.Rows > 1)
            inBands();
        else if (Sweep.isInterchanged())
            interchanged();
        else
            inOrder();
        To.close();
    }

private:
    const Loop &loop(size_t Number) const { return *Plan.Levels[Number].L; }

    /// Counting in the index's own width keeps the loops fast.
    const char *tripType(size_t Number) const {
        return indexType(loop(Number)) == "int" ? "int" : "hpf_index";
    }

    std::string declareIndex(size_t Number) const {
        const Loop &L = loop(Number);
        return format("const {0} {1} = ({0})(hpf_first{2} {3} hpf_t{2});", indexType(L),
                      L.Head.Index->getName(), Number, L.direction() > 0 ? "+" : "-");
    }

    std::string lineOf(size_t Number) const { return Out.Print.lineDirective(loop(Number).For->getForLoc()); }

    static std::string overTrips(size_t Number) {
        return format("for (hpf_t{0} = 0; hpf_t{0} < hpf_trips{0}; hpf_t{0}++) ", Number);
    }

    /// A block that runs the trips of the innermost level in `Span`.
    std::string overSpan(const std::string &Span, const std::string &Pragma, const std::string &Body) const {
        return format("{{ const {0} hpf_start = ({0}){1}.hpf_begin, hpf_stop = ({0}){1}.hpf_end;{2}{3}"
                      "for (hpf_t{4} = hpf_start; hpf_t{4} < hpf_stop; hpf_t{4}++) {5} }",
                      tripType(Column), Span, Pragma, lineOf(Column), Column, Body);
    }

    std::string overRow(const std::string &Pragma, const std::string &Body) const {
        return format("{{ const hpf_span hpf_row = hpf_strip_row(&hpf_lean, {0}); {1} }",
                      Row == Column ? "0" : format("hpf_t{0}", Row), overSpan("hpf_row", Pragma, Body));
    }

    void inOrder() {
        BodyForm Form;
        Form.Level = [&](size_t Number, const std::string &Pragma, const std::string &Body) {
            std::string Block = "{ " + declareIndex(Number) + Body + " }";
            return Number == Column ? overRow(Pragma, Block)
                                    : "{" + lineOf(Number) + overTrips(Number) + Block + " }";
        };
        emitBody(Out, Plan, Private, true, To, Form);
    }

    /// Prints the whole nest as one iteration, around which `Loops` puts the loops.
    void hoisted(BodyForm Form,
                 llvm::function_ref<std::string(const std::string &, const std::string &)> Loops) {
        std::string Simd;
        Form.Level = [&](size_t Number, const std::string &Pragma, const std::string &Body) {
            Simd += Pragma;
            std::string Block = "{ " + declareIndex(Number) + lineOf(Number) + "do" +
                                (llvm::isSpace(Body.front()) ? "" : " ") + Body + " while (0); }";
            return Number == 0 ? Loops(Simd, Block) : Block;
        };
        To.open("");
        emitBody(Out, Plan, Private, true, To, Form);
        To.close();
    }

    void interchanged() {
        hoisted({}, [&](const std::string &Pragma, const std::string &Body) {
            std::string Text;
            for (unsigned K : ArrayRef(Sweep.Order).drop_back())
                Text += overTrips(K);
            return Text + overRow(Pragma, Body);
        });
    }

    BodyForm forwarding(bool Reads) const {
        BodyForm Form;
        for (auto [Number, F] : llvm::enumerate(Sweep.Forwards)) {
            std::string Variable = format("hpf_left{0}[hpf_r]", Number);
            Form.CopiedTo[F.Writer->Store] = Variable;
            for (const Access *Reader : Reads ? ArrayRef(F.Readers) : ArrayRef<const Access *>())
                Form.Replaced[Reader->Source] = Variable;
        }
        return Form;
    }

    void inLockstep() {
        hoisted(forwarding(true), [&](const std::string &, const std::string &Body) {
            Code Loops(To.Indent);
            Loops.raw(
                format("{{ const {0} hpf_stop = ({0})hpf_common.hpf_end; {0} hpf_lead;", tripType(Column)));
            Loops.line(format("for (hpf_lead = ({0})hpf_common.hpf_begin; hpf_lead < hpf_stop; hpf_lead++)",
                              tripType(Column)));
            Loops.directive("#pragma GCC unroll " + Twine(Sweep.Rows));
            Loops.line(
                format("for (hpf_r = 0; hpf_r < {0}; hpf_r++) {{ hpf_t{1} = hpf_band + hpf_r; hpf_t{2} = "
                       "hpf_lead - {3} * hpf_r; {4} } }",
                       Sweep.Rows, Row, Column, Sweep.Lag, Body));
            return Loops.Text;
        });
    }

    /// Each band has up to three parts: the starts of its rows, all rows in lockstep, and their ends.
    void inBands() {
        To.line(format("{0} hpf_band;", tripType(Row)));
        for (unsigned K : ArrayRef(Sweep.Order).drop_back(2))
            To.line(StringRef(overTrips(K)).rtrim());
        To.open(format("for (hpf_band = 0; hpf_band < hpf_trips{0}; hpf_band += {1})", Row, Sweep.Rows));
        for (auto [Number, F] : llvm::enumerate(Sweep.Forwards))
            To.line(format("{0} hpf_left{1}[{2}];",
                           F.Writer->Source->getType().getCanonicalType().getUnqualifiedType().getAsString(
                               Out.P.U.Context.getPrintingPolicy()),
                           Number, Sweep.Rows));
        To.line(format("const hpf_span hpf_common = hpf_strip_band(&hpf_lean, hpf_band, {0}, {1});",
                       Sweep.Rows, Sweep.Lag));
        To.line(format("const int hpf_locks = hpf_trips{0} - hpf_band >= {1} && hpf_common.hpf_begin < "
                       "hpf_common.hpf_end;",
                       Row, Sweep.Rows));
        To.line("int hpf_ends, hpf_r;");
        To.open("for (hpf_ends = 0; hpf_ends <= hpf_locks; hpf_ends++)");
        To.line("if (hpf_ends)");
        inLockstep();
        To.open(format("for (hpf_r = 0; hpf_r < {0} && hpf_r < hpf_trips{1} - hpf_band; hpf_r++)", Sweep.Rows,
                       Row));
        To.line("hpf_span hpf_row = hpf_strip_row(&hpf_lean, hpf_band + hpf_r);");
        To.line(format("hpf_t{0} = hpf_band + hpf_r;", Row));
        To.line("if (hpf_ends)");
        To.line(format("    hpf_row.hpf_begin = hpf_common.hpf_end - {0} * hpf_r;", Sweep.Lag));
        To.line("else if (hpf_locks)");
        To.line(format("    hpf_row.hpf_end = hpf_common.hpf_begin - {0} * hpf_r;", Sweep.Lag));
        hoisted(forwarding(false),
                [&](const std::string &, const std::string &Body) { return overSpan("hpf_row", "", Body); });
        To.close();
        To.close();
        To.close();
    }

    Output &Out;
    const LoopPlan &Plan;
    const SweepPlan &Sweep;
    const Partials &Private;
    Code &To;
    unsigned Column, Row; ///< The innermost level and the one around it, if there is one.
};

} // namespace

void emitSweepTile(Output &Out, const LoopPlan &Plan, const Partials &Private, Code &To) {
    LoopPlan Printed = Plan;
    for (auto [Number, Written] : Plan.Sweep->SharedWindows) {
        llvm::append_range(Printed.Views[Written].References, Plan.Views[Number].References);
        Printed.Views[Number].Flags = 0;
    }
    // An interchange moves all declarations of the nest into its innermost loop.
    if (Plan.Sweep->isInterchanged())
        for (auto &[For, Simd] : Printed.Simd)
            llvm::erase_if(Simd.Privates, [&](const VarDecl *Variable) {
                return Out.P.U.isDeclaredWithin(Variable, Plan.N->Mark.Loop);
            });
    TileWriter(Out, Printed, Private, To).run();
}

} // namespace hpf
