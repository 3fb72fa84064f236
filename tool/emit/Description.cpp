// Levels, views, roots, sweeps and provisos.
#include "emit/Parts.h"
#include "emit/RootedTable.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

namespace {

class Describer {
public:
    Describer(Rewriter &R, const Kernel &Plan, Code &Out)
        : R(R), Plan(Plan), N(*Plan.N), Out(Out), Views(Plan.Views.size()) {}

    void run(const std::string &PartialSize) {
        emitRefutations(R, Plan, Out);
        std::vector<std::string> Homes;
        RootedTable Roots(0);
        for (const View &V : Plan.Views)
            add(V);
        for (unsigned Number : Plan.Homes)
            Homes.push_back(std::to_string(Number));
        for (auto [Number, Each] : llvm::enumerate(Plan.Roots))
            Roots.addWhole(root(Number, Each));

        std::string Flags = flagsText(
            Plan.Flags, {HPF_FLAG(HPF_USES_VIEWS), HPF_FLAG(HPF_GENERAL_ONLY), HPF_FLAG(HPF_IRREGULAR_READS),
                         HPF_FLAG(HPF_IRREGULAR_WRITES), HPF_FLAG(HPF_DEFERS), HPF_FLAG(HPF_INSPECTED)});
        if (Plan.Schedule == Kernel::Static)
            Flags = (Flags == "0" ? "" : Flags + " | ") + "HPF_WHOLE_TILES";
        if (!Plan.Guards.empty())
            Flags = format("{0}({1} ? 0 : HPF_OUTER_ONLY)", Flags == "0" ? "" : Flags + " | ",
                           guardText(R, N, Plan.Guards));
        if (Plan.Inspected && !Plan.Inspected->Guards.empty())
            Flags += format(" | ({0} ? 0 : HPF_GENERAL_ONLY)", guardText(R, N, Plan.Inspected->Guards));
        if (!Plan.Wide.empty())
            Flags += format(" | ({0} ? HPF_GENERAL_ONLY : 0)", hugeText(R, N, Plan.Wide));
        Fields Nest;
        Nest.set("flags", Flags);
        Views.declare("view", Nest, Out);
        if (!Homes.empty())
            Nest.set("home_count", std::to_string(Homes.size()))
                .set("homes", "(const int[])" + braced(Homes));
        Roots.declare("root", Nest, Out);
        if (Plan.Inspected) {
            describeInspector(R, Plan, Out);
            Nest.set("inspection", "&hpf_inspected");
        }
        Nest.set("partial_size", PartialSize);
        Out.line("HPF_DESCRIBE(" + (Nest.text() == "0" ? ".hpf_flags = 0" : Nest.text()) + ");");
    }

private:
    std::string poly(const Poly &Value) const { return polyText(R, N, Value); }

    /// Views share the tables that are alike.
    std::string table(const std::string &Type, StringRef Noun, const std::vector<std::string> &Items) {
        const auto [Known, IsNew] = Tables.try_emplace(Items, format("hpf_{0}{1}", Noun, Tables.size()));
        if (IsNew)
            declareTable(Type + " " + Known->second, Items, Out);
        return Known->second;
    }

    static bool isConstant(const View &V) {
        return !V.Limit && (V.Template || !V.Base.Value->getType()->isVariablyModifiedType()) &&
               llvm::all_of(V.Subscripts, [](const SubscriptPlan &S) {
                   return llvm::all_of(ArrayRef<Poly>{S.Stride, S.Scale, S.Low, S.High, S.Operand,
                                                      S.From.value_or(0), S.To.value_or(0), S.ElseScale,
                                                      S.ElseOffset},
                                       [](const Poly &Value) { return Value.constant().has_value(); });
               });
    }

    /// What `Stars` stars make of the root, for `sizeof`.
    std::string item(const View &V, unsigned Stars) {
        return dereferenced(Stars, Views.like(V.Base.Value->getType(), grouped(R.verbatim(V.Base.Value))));
    }

    std::string stride(const View &V, size_t Number) {
        const SubscriptPlan &S = V.Subscripts[Number];
        if (V.IsPositional || Number < tablesIn(V.Flags))
            return "0";
        if (S.Stars == V.ElementStars)
            return poly(S.Stride);
        return format("HPF_STRIDE({0}, {1})", item(V, S.Stars), item(V, V.ElementStars));
    }

    std::string subscript(const View &V, size_t Number) {
        const SubscriptPlan &S = V.Subscripts[Number];
        Fields F;
        F.set("stride", stride(V, Number));
        F.set("flags", flagsText(S.Flags, {HPF_FLAG(HPF_ANY), HPF_FLAG(HPF_DIVIDE), HPF_FLAG(HPF_MODULO),
                                           HPF_FLAG(HPF_SELECT), HPF_FLAG(HPF_BY_TRIP), HPF_FLAG(HPF_UNIT),
                                           HPF_FLAG(HPF_AS_DECLARED)}));
        F.set("level", std::to_string(S.Level))
            .set("scale", poly(S.Scale))
            .set("low", poly(S.Low))
            .set("high", poly(S.High));
        F.set(S.Flags & HPF_DIVIDE ? "divisor" : "modulus", poly(S.Operand));
        if (S.Flags & HPF_SELECT)
            F.set("from", S.From ? poly(*S.From) : "-HPF_INDEX_MAX / 4")
                .set("to", S.To ? poly(*S.To) : "HPF_INDEX_MAX / 4");
        return braced({F.set("else_scale", poly(S.ElseScale)).set("else_offset", poly(S.ElseOffset)).text()});
    }

    void add(const View &V) {
        std::vector<std::string> Subscripts, Offsets;
        std::set<std::vector<int64_t>> Distinct;
        for (size_t Dim = 0; Dim < V.Subscripts.size(); ++Dim)
            Subscripts.push_back(subscript(V, Dim));
        if (V.Limit)
            Subscripts.push_back(braced({Fields()
                                             .set("level", std::to_string(V.Limit->Level))
                                             .set("low", poly(V.Limit->Low))
                                             .set("high", poly(V.Limit->High))
                                             .text()}));
        for (const Reference &Ref : V.References)
            if (Distinct.insert(Ref.Offsets).second)
                llvm::transform(Ref.Offsets, std::back_inserter(Offsets),
                                [](int64_t Offset) { return std::to_string(Offset); });
        const bool HasOffsets =
            llvm::any_of(Offsets, [](const std::string &Offset) { return Offset != "0"; });
        std::string Flags =
            flagsText(V.Flags | (V.Limit ? HPF_LIMITED : 0),
                      {HPF_FLAG(HPF_READS), HPF_FLAG(HPF_WRITES), HPF_FLAG(HPF_GUARDED), HPF_FLAG(HPF_FLAT),
                       HPF_FLAG(HPF_AFTER_STORE), HPF_FLAG(HPF_OLD), HPF_FLAG(HPF_TABLE),
                       HPF_FLAG(HPF_OVERWRITES), HPF_FLAG(HPF_LIMITED)}) +
            depthText(tablesIn(V.Flags));
        const std::vector<std::string> Rest{
            V.Template ? "1" : "sizeof " + item(V, V.ElementStars),
            Flags,
            std::to_string(V.Subscripts.size()),
            table(isConstant(V) ? "static const hpf_subscript" : "const hpf_subscript", "subscripts",
                  Subscripts),
            std::to_string(Distinct.size()),
            HasOffsets ? table("static const hpf_index", "offsets", Offsets) : "0"};
        Views.add(V.Template ? "hpf_t_" + N.HomeName : rootText(R, N, V.Base, V.Rows),
                  llvm::join(Rest, ", "));
    }

    std::string root(size_t Number, const RootPlan &Each) const {
        Fields F;
        F.set("pointer", Each.Base ? rootText(R, N, Each.Base, Each.Rows) : "&hpf_here");
        F.set("flags",
              flagsText(Each.Flags, {HPF_FLAG(HPF_OPAQUE), HPF_FLAG(HPF_SCATTER), HPF_FLAG(HPF_TABLE)}) +
                  depthText(tablesIn(Each.Flags)));
        if (Each.Scatter)
            F.set("element", format("sizeof hpf_identity{0}", Number))
                .set("identity", format("&hpf_identity{0}", Number));
        return braced({F.text()});
    }

    Rewriter &R;
    const Kernel &Plan;
    const Nest &N;
    Code &Out;
    RootedTable Views;
    std::map<std::vector<std::string>, std::string> Tables;
};

} // namespace

std::string describeLevels(Rewriter &Outside, const Kernel &Plan, size_t Count, Code &Out) {
    Out.line(format("HPF_NEST({0}, {1});", fileAndLine(Outside.U, Plan.N->Mark.Loop->getForLoc()),
                    Plan.Levels.size()));
    std::vector<std::string> Tests;
    for (const auto &[Number, Each] : llvm::enumerate(ArrayRef(Plan.Levels).take_front(Count)))
        Tests.push_back(format("HPF_LEVEL({0}, {1})", Number, levelArguments(Outside, *Plan.N, Each)));
    return llvm::join(Tests, " && ");
}

void emitRefutations(Rewriter &R, const Kernel &Plan, Code &Out) {
    const Nest &N = *Plan.N;
    auto poly = [&](const Poly &Value) { return polyText(R, N, Value); };
    for (const Refutation &Each : Plan.Refutations) {
        const Root &One = Each.Writer->Place.Base, &Other = Each.Other->Place.Base;
        auto address = [&](const Root &Base) { return "(hpf_bytes)" + rootText(R, N, Base); };
        auto size = [&](const Root &Base) { return "sizeof *" + grouped(R.verbatim(Base.Value)); };
        std::string Test = poly(Each.Value);
        if (Each.Slope)
            Test = format("hpf_walks_meet({0} - {1}, {2}, {3}, {4}, hpf_levels)", address(One),
                          address(Other), Test, poly(*Each.Slope), size(One));
        else if (!(One == Other))
            Test = format("{0} == {1} && {2} == {3} && {4}", address(One), address(Other), size(One),
                          size(Other), grouped(Test));
        Out.line("if (" + Test + ")");
        Out.body(format("hpf_refute(&hpf_here.hpf_at, {0}, {1});",
                        stringLiteral(R.U.quote(Each.Writer->Source)),
                        stringLiteral(R.U.quote(Each.Other->Source))));
    }
}

/// One test for all that is used of each table.
static std::vector<std::string> rowTests(Rewriter &R, const Nest &N, ArrayRef<Proviso::Rows> All) {
    std::vector<std::string> Tests;
    for (const Proviso::Rows &First : All) {
        const Address &Place = First.Of->Place;
        auto isAlike = [&](const Proviso::Rows &Other) {
            return Other.Of->Place.Base == Place.Base && Other.Of->Place.Tables == Place.Tables;
        };
        if (llvm::find_if(All, isAlike) != &First)
            continue;
        std::vector<std::string> Used;
        for (const Proviso::Rows &Each : llvm::make_filter_range(All, isAlike)) {
            std::vector<std::string> Box;
            for (const auto &[Low, High] : Each.Box)
                Box.push_back(braced({polyText(R, N, Low), polyText(R, N, High)}));
            Used.push_back(braced(
                {std::to_string(Each.Of->arrayRows().size()), polyText(R, N, Each.Span), braced(Box)}));
        }
        Tests.push_back(format("hpf_rows_are_in_order({0}, {1}, sizeof {2}, {3}, (const hpf_used_rows[]){4})",
                               rootText(R, N, Place.Base), Place.Tables,
                               dereferenced(Place.Tables + 1, grouped(R.verbatim(Place.Base.Value))),
                               Used.size(), braced(Used)));
    }
    return Tests;
}

std::string describeProviso(Rewriter &Outside, const Version &V, Code &Out) {
    const Kernel &First = V.Steps.front();
    const Nest &N = *First.N;
    const Proviso &Provided = *V.Provided;
    auto poly = [&](const Poly &Value) { return polyText(Outside, N, Value); };
    auto root = [&](const Access *A) { return rootText(Outside, N, A->Place.Base); };
    std::vector<std::string> Tests{
        describeLevels(Outside, First, 1, Out),
        format("hpf_worth_dividing({0}, (double)hpf_levels[0].hpf_trips * (double)({1}){2})",
               arrayText(Outside, N, *Provided.Home), poly(Provided.Accesses),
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
    llvm::append_range(Tests, rowTests(Outside, N, Provided.Tables));
    if (!V.Guards.empty())
        Tests.push_back(guardText(Outside, N, V.Guards));

    return llvm::join(Tests, " && ");
}

void describeSweep(const Kernel &Plan, Code &Out) {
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
                     std::to_string(Sweep.Weight), std::to_string(Sweep.Distances.size()),
                     Trips.empty() ? "0" : "hpf_distances"}) +
             ";");
}

void describeNest(Rewriter &Outside, const Kernel &Plan, const std::string &PartialSize, Code &Out) {
    Describer(Outside, Plan, Out).run(PartialSize);
}

} // namespace hpf
