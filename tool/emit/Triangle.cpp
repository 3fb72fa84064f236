// Prints a triangular nest; see <hpf/triangle.h>.
#include "ir/Triangle.h"
#include "emit/Parts.h"
#include "emit/Tables.h"
#include "emit/Tree.h"

using namespace clang;

namespace hpf {
namespace {

/// All memory is plain, or has a copy at its own addresses.
class BandPrinter : public TreePrinter {
public:
    BandPrinter(Output &Out, const Partials &Private) : TreePrinter(Out, Private, false, false) {
        IsAsWritten = IsPlain = true;
    }

private:
    std::optional<std::string> rewrite(const Stmt *S) override {
        std::optional<std::string> New = inPlaceOf(S);
        return New ? New : Rewriter::rewrite(S);
    }
    const Construct *construct() const override { return Out.Constructs.at(Private.nest().Mark.Loop); }
};

class TriangleWriter {
public:
    TriangleWriter(Rewriter &Outside, const Kernel &Whole, Code &Out)
        : R(Outside), Whole(Whole), Plan(*Whole.Triangle), N(*Whole.N), Outer(N.outermost()), Out(Out) {}

    void run(const KernelForm &Form) {
        const bool HasRegion = R.Out.M.regionAt(Outer.For);
        describe();
        Out.line(format("hpf_fits = hpf_triangle_fits(&hpf_described, {0}){1};",
                        HasRegion ? "&hpf_text" : "0",
                        Form.Tried ? " && !(hpf_is_plain = hpf_triangle_declines(&hpf_text))" : ""));
        Out.open("if (HPF_USUALLY(hpf_fits != 0))");
        Out.line("const int hpf_threads = hpf_triangle_begin();");
        if (R.U.Opts.Model.Threads)
            Out.directive(ompPragma(R.U, "parallel num_threads(hpf_threads)"));
        Out.open();
        for (const VarDecl *Variable : N.Privates)
            declarePrivate(N, Variable, Out);
        Out.line("const hpf_band_tile *hpf_band;");
        Out.open("while (HPF_USUALLY((hpf_band = hpf_triangle_next()) != 0))");
        const Partials Private(R, Whole);
        BandPrinter(R.Out, Private).print(Whole.Body, Out, true);
        Out.close();
        Out.close();
        Out.line("hpf_triangle_end();");
        if (Whole.Levels[0].IsIndexLive)
            Out.line(format("{0} = ({1})HPF_AFTER_LEVEL(0);", Outer.Head.Index->getName(), indexType(Outer)));
        Out.close();
    }

private:
    std::string poly(const Poly &Value) const { return polyText(R, N, Value); }
    std::string pair(const std::pair<Poly, Poly> &Ends) const {
        return braced({poly(Ends.first), poly(Ends.second)});
    }
    /// Its value where the outer index is 0, and its slope.
    std::string linear(const Poly &Value) const {
        const int64_t Slope = slopeOf(Value, Outer).value_or(0);
        return pair({Value - Outer.Index * Slope, Slope});
    }
    std::string sizeOf(const Root &Base, unsigned Stars) const {
        return "(hpf_index)sizeof " + dereferenced(Stars, grouped(R.verbatim(Base.Value)));
    }

    std::string rows(const RowUse &Use) const {
        const Address &Place = Use.Of[0]->Place;
        const unsigned Stars = Use.Fixed.size() + 1;
        const std::string Item = sizeOf(Place.Base, Use.HasItems && !Use.FlatStride ? Stars + 1 : Stars);
        const std::string Row = Use.hasTable()   ? "0"
                                : Use.FlatStride ? grouped(poly(*Use.FlatStride)) + " * " + Item
                                                 : sizeOf(Place.Base, Stars);
        return braced({rootText(R, N, Place.Base, Use.Fixed),
                       Use.hasTable()  ? "HPF_TABLE"
                       : Use.isNoted() ? "HPF_NOTED"
                                       : "0",
                       linear(Use.Row), Row, Item, pair(Use.Items), std::to_string(Use.Scale),
                       pair(Use.Near)});
    }

    std::string plain(const PlainUse &Use) const {
        auto bytes = [&](const Poly &Count) { return grouped(poly(Count)) + " * " + sizeOf(Use.Base, 1); };
        return braced({rootText(R, N, Use.Base), Use.Writes ? "1" : "0", bytes(Use.Hull.first),
                       bytes(Use.Hull.second + 1)});
    }

    template <class Range, class Function>
    void table(const std::string &Type, const std::string &Noun, const Range &All, Function Text,
               Fields &To) {
        if (All.empty())
            return;
        std::vector<std::string> Items;
        llvm::transform(All, std::back_inserter(Items), Text);
        declareTable("const " + Type + " hpf_" + Noun + "_list", Items, Out);
        To.set(Noun + "_count", std::to_string(Items.size())).set(Noun + "s", "hpf_" + Noun + "_list");
    }

    void describe() {
        std::vector<std::string> Flags;
        for (auto [Holds, Name] : {std::pair(Plan.ReadsFinished, "HPF_READS_FINISHED"),
                                   {Plan.isInTurn(), "HPF_IN_TURN"},
                                   {N.SetsErrno, "HPF_MAY_SET_ERRNO"}})
            if (Holds)
                Flags.emplace_back(Name);
        Fields All;
        All.set("at", "&hpf_here.hpf_at")
            .set("outer", "hpf_levels")
            .set("flags", Flags.empty() ? "0" : llvm::join(Flags, " | "))
            .set("jammed_rows", std::to_string(Plan.jammedRows()))
            .set("kept_count", std::to_string(Plan.Kept.size()))
            .set("accesses", format("(double)({0})",
                                    poly(R.Out.Constructs.at(Outer.For)->Versions[0].Provided->Accesses)));
        auto segment = [&](const Segment &S) {
            return braced({linear(S.First), linear(S.End), std::to_string(S.Jammed ? S.Jammed->Columns : 0)});
        };
        table("hpf_segment", "segment", Plan.Segments, segment, All);
        table("hpf_plain_use", "plain", Plan.Plains, [&](const PlainUse &Use) { return plain(Use); }, All);
        table("hpf_row_use", "output", Plan.Stored, [&](const RowUse &Use) { return rows(Use); }, All);
        table("hpf_row_use", "resident", Plan.Residents, [&](const RowUse &Use) { return rows(Use); }, All);
        Out.line("const hpf_triangle hpf_described = {" + All.text() + "};");
    }

    Rewriter &R;
    const Kernel &Whole;
    const TrianglePlan &Plan;
    const Nest &N;
    const Loop &Outer;
    Code &Out;
};

} // namespace

void emitTriangle(Rewriter &Outside, const Kernel &Plan, const KernelForm &Form, Code &Out) {
    TriangleWriter(Outside, Plan, Out).run(Form);
}

} // namespace hpf
