// Prints what the runtime is told about a nest.
#include "emit/Inspector.h"
#include "emit/Invariants.h"
#include "emit/Loops.h"
#include "emit/Tables.h"
#include "passes/Inspection.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

std::string guardText(Rewriter &R, const Nest &N, const std::vector<Guard> &Guards) {
    std::vector<std::string> Tests;
    for (const Guard &G : Guards) {
        std::string One = rootText(R, N, G.One->Place.Base), Other = rootText(R, N, G.Other->Place.Base);
        auto array = [](const Access *A, const std::string &Pointer) {
            return A->Place.IsTable ? "HPF_FIRST_ROW(" + Pointer + ")" : Pointer;
        };
        std::string Apart = format("hpf_distinct({0}, {1})", array(G.One, One), array(G.Other, Other));
        Tests.push_back(G.MayBeEqual ? format("({0} || (hpf_bytes){1} == (hpf_bytes){2})", Apart, One, Other)
                                     : Apart);
    }
    return llvm::join(Tests, " && ");
}

std::string relationText(const Loop &L) {
    static const std::map<BinaryOperatorKind, const char *> Names = {{BO_LT, "HPF_LESS"},
                                                                     {BO_LE, "HPF_LESS_EQUAL"},
                                                                     {BO_GT, "HPF_GREATER"},
                                                                     {BO_GE, "HPF_GREATER_EQUAL"},
                                                                     {BO_NE, "HPF_NOT_EQUAL"}};
    return Names.at(L.Head.Relation) + std::string(comparesWide(L) ? " | HPF_UNSIGNED" : "");
}

std::string indexType(const Loop &L) {
    QualType Type = L.Head.Index->getType().getCanonicalType().getUnqualifiedType();
    const auto *Enumeration = Type->getAs<EnumType>();
    return (Enumeration ? Enumeration->getDecl()->getIntegerType().getCanonicalType() : Type).getAsString();
}

std::string elementType(const Rewriter &R, const View &V) {
    return "__typeof__(" + dereferenced(V.ElementStars, grouped(R.verbatim(V.Base.Value))) + ")";
}

std::string ompPragma(const Unit &U, const std::string &Text) {
    std::string Before, After;
    for (const char *Word : {"parallel", "num_threads", "simd", "private", "reduction", "declare",
                             "initializer", "min", "max"}) {
        if (!StringRef(Text).contains(Word) || !U.Log.PP.getIdentifierInfo(Word)->hadMacroDefinition())
            continue;
        Before += format("#pragma push_macro(\"{0}\")\n#undef {0}\n", Word);
        After += format("\n#pragma pop_macro(\"{0}\")", Word);
    }
    return Before + "#pragma omp " + Text + After;
}

namespace {

/// A designated initializer that leaves out zeros.
class Fields {
public:
    Fields &set(StringRef Name, const std::string &Value) {
        if (Value != "0")
            Items.push_back(format(".hpf_{0} = {1}", Name, Value));
        return *this;
    }
    std::string text() const { return braced(Items); }

private:
    std::vector<std::string> Items;
};

class Describer {
public:
    Describer(Rewriter &R, const LoopPlan &Plan, Code &Out) : R(R), Plan(Plan), N(*Plan.N), Out(Out) {}

    void run(const std::string &PartialSize) {
        for (const Refutation &Each : Plan.Refutations)
            refutation(Each);
        std::vector<std::string> Views, Homes, Roots;
        for (auto [Number, V] : llvm::enumerate(Plan.Views))
            Views.push_back(view(Number, V));
        for (unsigned Number : Plan.Homes)
            Homes.push_back(std::to_string(Number));
        for (auto [Number, Each] : llvm::enumerate(Plan.Roots))
            Roots.push_back(root(Number, Each));

        std::string Flags = flagsText(Plan.Flags, {HPF_FLAG(HPF_USES_VIEWS), HPF_FLAG(HPF_GENERAL_ONLY),
                                                   HPF_FLAG(HPF_LOOSE_READS), HPF_FLAG(HPF_LOOSE_WRITES),
                                                   HPF_FLAG(HPF_DEFERS), HPF_FLAG(HPF_INSPECTED)});
        if (!Plan.Guards.empty())
            Flags = format("{0}({1} ? 0 : HPF_OUTER_ONLY)", Flags == "0" ? "" : Flags + " | ",
                           guardText(R, N, Plan.Guards));
        if (Plan.Inspected && !Plan.Inspected->Guards.empty())
            Flags += format(" | ({0} ? 0 : HPF_GENERAL_ONLY)", guardText(R, N, Plan.Inspected->Guards));
        if (const WideValues Wide = wideValues(); !Wide.empty())
            Flags += format(" | ({0} ? HPF_GENERAL_ONLY : 0)", hugeText(R, N, Wide));
        Fields Nest;
        Nest.set("site", "&hpf_here")
            .set("flags", Flags)
            .set("depth", std::to_string(Plan.Levels.size()))
            .set("levels", "hpf_levels");
        list(Nest, "const hpf_view", "view", Views);
        list(Nest, "static const int", "home", Homes);
        list(Nest, "const hpf_root", "root", Roots);
        if (Plan.Inspected) {
            describeInspector(R, Plan, Out);
            Nest.set("inspection", "&hpf_inspected");
        }
        Out.line("const hpf_nest hpf_described = " + Nest.set("partial_size", PartialSize).text() + ";");
    }

private:
    std::string poly(const Poly &Value) const { return polyText(R, N, Value); }

    void refutation(const Refutation &Each) {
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
        Out.line(format("    hpf_refute(&hpf_here.hpf_at, {0}, {1});",
                        stringLiteral(R.U.quote(Each.Writer->Source)),
                        stringLiteral(R.U.quote(Each.Other->Source))));
    }

    WideValues wideValues() const {
        WideValues Found;
        for (const View &V : Plan.Views)
            for (const Reference &Ref : V.isAccessed() ? ArrayRef(V.References) : ArrayRef<Reference>())
                addWideValues(N, *Ref.Of, Found);
        return Found;
    }

    void list(Fields &Nest, StringRef Type, const std::string &Noun, const std::vector<std::string> &Items) {
        if (Items.empty())
            return;
        declareTable(format("{0} hpf_{1}s", Type, Noun), Items, Out);
        Nest.set(Noun + "_count", std::to_string(Items.size())).set(Noun + "s", "hpf_" + Noun + "s");
    }

    std::string stride(const View &V, size_t Number) const {
        const SubscriptPlan &S = V.Subscripts[Number];
        if (V.IsPositional || (Number == 0 && (V.Flags & HPF_TABLE)))
            return "0";
        if (S.Stars == V.ElementStars)
            return poly(S.Stride);
        std::string Pointer = grouped(R.verbatim(V.Base.Value));
        return format("HPF_STRIDE({0}, {1})", dereferenced(S.Stars, Pointer),
                      dereferenced(V.ElementStars, Pointer));
    }

    std::string subscript(const View &V, size_t Number) const {
        const SubscriptPlan &S = V.Subscripts[Number];
        Fields F;
        F.set("stride", stride(V, Number));
        F.set("flags", flagsText(S.Flags, {HPF_FLAG(HPF_ANY), HPF_FLAG(HPF_DIVIDE), HPF_FLAG(HPF_MODULO),
                                           HPF_FLAG(HPF_SELECT), HPF_FLAG(HPF_BY_TRIP), HPF_FLAG(HPF_UNIT)}));
        F.set("level", std::to_string(S.Level))
            .set("scale", poly(S.Scale))
            .set("low", poly(S.Low))
            .set("high", poly(S.High));
        F.set(S.Flags & HPF_DIVIDE ? "divisor" : "modulus", poly(S.Operand));
        if (S.Flags & HPF_SELECT)
            F.set("from", S.From ? poly(*S.From) : "-HPF_INDEX_MAX / 4")
                .set("to", S.To ? poly(*S.To) : "HPF_INDEX_MAX / 4");
        return F.set("else_scale", poly(S.ElseScale)).set("else_offset", poly(S.ElseOffset)).text();
    }

    std::string view(size_t Number, const View &V) {
        std::vector<std::string> Subscripts, Offsets;
        std::set<std::vector<int64_t>> Distinct;
        for (size_t Dim = 0; Dim < V.Subscripts.size(); ++Dim)
            Subscripts.push_back(subscript(V, Dim));
        for (const Reference &Ref : V.References)
            if (Distinct.insert(Ref.Offsets).second)
                llvm::transform(Ref.Offsets, std::back_inserter(Offsets),
                                [](int64_t Offset) { return std::to_string(Offset); });
        declareTable(format("const hpf_subscript hpf_subscripts{0}", Number), Subscripts, Out);
        bool HasOffsets = llvm::any_of(Offsets, [](const std::string &Offset) { return Offset != "0"; });
        if (HasOffsets)
            Out.line(format("static const hpf_index hpf_offsets{0}[] = {1};", Number, braced(Offsets)));
        std::string Flags =
            flagsText(V.Flags, {HPF_FLAG(HPF_READS), HPF_FLAG(HPF_WRITES), HPF_FLAG(HPF_GUARDED),
                                HPF_FLAG(HPF_FLAT), HPF_FLAG(HPF_AFTER_STORE), HPF_FLAG(HPF_OLD),
                                HPF_FLAG(HPF_TABLE), HPF_FLAG(HPF_OVERWRITES)});
        return braced(
            {V.Template ? "hpf_t_" + V.Template->Name : rootText(R, N, V.Base, V.Row),
             V.Template ? "1" : "sizeof " + dereferenced(V.ElementStars, grouped(R.verbatim(V.Base.Value))),
             Flags, std::to_string(Subscripts.size()), format("hpf_subscripts{0}", Number),
             std::to_string(Distinct.size()), HasOffsets ? format("hpf_offsets{0}", Number) : "0"});
    }

    std::string root(size_t Number, const RootPlan &Each) const {
        Fields F;
        F.set("pointer", Each.Base ? rootText(R, N, Each.Base, Each.Row) : "&hpf_here");
        F.set("flags",
              flagsText(Each.Flags, {HPF_FLAG(HPF_OPAQUE), HPF_FLAG(HPF_SCATTER), HPF_FLAG(HPF_TABLE)}));
        if (Each.Scatter)
            F.set("element", format("sizeof hpf_identity{0}", Number))
                .set("identity", format("&hpf_identity{0}", Number));
        return F.text();
    }

    Rewriter &R;
    const LoopPlan &Plan;
    const Nest &N;
    Code &Out;
};

} // namespace

void describeNest(Rewriter &Outside, const LoopPlan &Plan, const std::string &PartialSize, Code &Out) {
    Describer(Outside, Plan, Out).run(PartialSize);
}

} // namespace hpf
