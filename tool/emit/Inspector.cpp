// Prints inspectors and executors, as edits of the general and the counted body.
#include "emit/Parts.h"
#include "emit/SliceText.h"
#include "emit/Tables.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

static std::string unitOf(const Rewriter &R, const Lookup &L) {
    return dereferenced(L.Stars, grouped(R.verbatim(L.Base.Value)));
}

/// The sizes of a pointer's rows, where these are run-time values: its arithmetic depends on them.
static void addRowSizes(const Rewriter &R, const Root &Base, std::vector<std::string> &Values) {
    if (!Base || Base.TakesAddress)
        return;
    QualType Type = Base.Value->getType();
    Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType() : Type->getPointeeType();
    for (unsigned Stars = 1; Type->isArrayType() && Type->isVariablyModifiedType(); ++Stars) {
        Values.push_back("sizeof " + dereferenced(Stars, grouped(R.verbatim(Base.Value))));
        Type = Type->getAsArrayTypeUnsafe()->getElementType();
    }
}

void describeInspector(Rewriter &Outside, const Kernel &Plan, Code &Out) {
    const Inspection &I = *Plan.Inspected;
    std::vector<std::string> Lookups, Inputs, Values, Settings, Members;
    for (const VarDecl *Variable : I.Settings)
        Values.push_back(Variable->getName().str());
    for (const Lookup &L : I.Lookups) {
        std::string Root = rootText(Outside, *Plan.N, L.Base, L.Rows);
        std::string Flags = flagsText(L.Flags, {HPF_FLAG(HPF_READS), HPF_FLAG(HPF_WRITES), HPF_FLAG(HPF_OLD),
                                                HPF_FLAG(HPF_ACCUMULATES), HPF_FLAG(HPF_UNMASKED),
                                                HPF_FLAG(HPF_INTERVAL), HPF_FLAG(HPF_REPLICATED)});
        // Plain rows may lie at any distances, which no slot can express.
        if (L.Tables > L.Rows.size())
            Root = format("HPF_IN_ARENA({0}) ? {0} : 0", firstRowText(Root, L.Tables - L.Rows.size()));
        Lookups.push_back(format("{{{0}, sizeof {1}, {2}, {3}, {4}, {5}}", Root, unitOf(Outside, L), Flags,
                                 L.Trace, L.TestsSubscript ? -1 : static_cast<int>(L.Column), L.Reduction));
        addRowSizes(Outside, L.Base, Values);
    }
    for (const Input &In : I.Inputs) {
        Inputs.push_back(format("{{{0}, {1}, {2}, {3}}", In.Base ? rootText(Outside, *Plan.N, In.Base) : "0",
                                In.Stride, In.Offset, In.Width));
        addRowSizes(Outside, In.Base, Values);
    }
    for (auto [Number, Value] : llvm::enumerate(Values)) {
        Out.line(format("const HPF_VALUE_TYPE({0}) hpf_setting{1} = {0};", Value, Number));
        Settings.push_back(format("{{&hpf_setting{0}, sizeof hpf_setting{0}}", Number));
    }
    for (auto [Noun, Items] : {std::pair("lookup", &Lookups), {"input", &Inputs}, {"setting", &Settings}}) {
        if (!Items->empty())
            declareTable(format("const hpf_{0} hpf_{0}s", Noun), *Items, Out);
        Members.push_back(Items->empty() ? "0, 0" : format("{0}, hpf_{1}s", Items->size(), Noun));
    }
    Members.push_back(std::to_string(I.Traces.size()));
    Out.line("const hpf_inspector hpf_inspected = " + braced(Members) + ";");
}

/// What the inspector keeps in variables during a tile: their names, and where they belong.
static std::vector<std::pair<std::string, std::string>> copiesOf(const Inspection &I) {
    std::vector<std::pair<std::string, std::string>> Copies;
    for (size_t Number = 0; Number < I.Traces.size(); ++Number)
        Copies.emplace_back(format("hpf_trace{0}", Number), format("hpf_way->hpf_traces[{0}]", Number));
    for (auto [Number, In] : llvm::enumerate(I.Inputs))
        if (In.Base && In.Width > 0)
            Copies.emplace_back(format("hpf_read{0}", Number), format("hpf_way->hpf_reads[{0}]", Number));
    for (auto [Number, L] : llvm::enumerate(I.Lookups))
        for (const char *Field :
             L.Flags &HPF_INTERVAL ? std::vector{"named", "count"} : std::vector<const char *>())
            Copies.emplace_back(format("hpf_{0}{1}", Field, Number),
                                format("hpf_way->hpf_ports[{1}].hpf_{0}", Field, Number));
    return Copies;
}

static std::string savingOf(const Inspection &I) {
    std::vector<std::string> Stores;
    for (const auto &[Name, Place] : copiesOf(I)) {
        const bool IsTrace = StringRef(Name).starts_with("hpf_trace");
        // The stores are volatile, or GCC would keep each pair in a vector register throughout the loop.
        for (const char *Member : IsTrace ? std::vector{".hpf_next"}
                                  : StringRef(Name).starts_with("hpf_count")
                                      ? std::vector{""}
                                      : std::vector{".hpf_least", ".hpf_greatest"})
            Stores.push_back(format("*({3} volatile *)&{0}{2} = {1}{2}", Place, Name, Member,
                                    IsTrace ? "int *" : "hpf_bytes"));
    }
    return Stores.empty() ? "(void)0" : "(" + llvm::join(Stores, ", ") + ")";
}

namespace {

using Usual = llvm::function_ref<std::string()>;

/// What both bodies do: each iteration of a traced loop starts with declarations for its row of slots.
class TracedBody {
protected:
    explicit TracedBody(const Kernel &Plan) : Plan(Plan), I(*Plan.Inspected), U(Plan.N->U) {}

    std::optional<unsigned> traceOf(const Stmt *Body) const {
        for (auto [Number, L] : llvm::enumerate(I.Traces))
            if (L && bodyOf(L->Statement) == Body)
                return Number;
        return std::nullopt;
    }

    static std::string opened(const Stmt *Body, const std::string &Declarations, const std::string &Text) {
        return isa<Expr>(Body) ? format("(void)__extension__({{ {0} (void)({1}); })", Declarations, Text)
                               : format("{{ {0} {1} }", Declarations, Text);
    }

    const Kernel &Plan;
    const Inspection &I;
    const Unit &U;
};

class InspectorBody : TracedBody, SliceText {
public:
    explicit InspectorBody(const Kernel &Plan) : TracedBody(Plan), SliceText(Plan) {}

    std::optional<std::string> operator()(Rewriter &R, const Stmt *S, Usual Otherwise) const {
        std::optional<std::string> Text = isEvaluated(S) ? noted(R, S, Otherwise) : pruned(R, S);
        if (const Loop *L = Plan.N->loopAt(S); L && !intervalsOf(*L).empty())
            Text = withIntervals(R, *L, Otherwise());
        if (const Loop *L = Plan.N->loopAt(U.parentOf(S));
            L && L->For && S == L->For->getCond() && !intervalsOf(*L).empty())
            Text = format("(hpf_index){0} < hpf_to{1}", L->Head.Index->getName(), L->Depth);
        std::optional<unsigned> Trace = traceOf(S);
        if (!Trace)
            return Text;
        return opened(S,
                      format("int *const hpf_slots{0} = HPF_NEW_ROW(hpf_trace{0}, {0}, {1}, {2});", *Trace,
                             columnsOf(I, *Trace), savingOf(I)),
                      Text ? *Text : Otherwise());
    }

private:
    /// The lookups whose subscript is just the loop's index. Its bounds tell their intervals at once.
    std::vector<unsigned> intervalsOf(const Loop &L) const {
        std::vector<unsigned> Numbers;
        const Header &Head = L.Head;
        if (!Head.Index || Head.DoesMore || Head.Relation != BO_LT || L.Step != 1 || L.IsLeftEarly ||
            Plan.levelOf(&L) >= 0 || anyPart(Head.First, [](const Stmt *S) { return storedBy(S); }) ||
            mentions(Head.First, Head.Index))
            return Numbers;
        for (auto [Number, Each] : llvm::enumerate(I.Lookups))
            if ((Each.Flags & HPF_INTERVAL) && U.isWithin(Each.Units[0], L.For->getBody()) &&
                variableOf(cast<ArraySubscriptExpr>(Each.Units[0])->getIdx()) == Head.Index)
                Numbers.push_back(Number);
        return Numbers;
    }

    std::string withIntervals(Rewriter &R, const Loop &L, const std::string &Text) const {
        std::string Notes;
        for (unsigned Number : intervalsOf(L))
            Notes +=
                format(" hpf_count{0} += hpf_to{1} - hpf_from{1}; "
                       "hpf_extent_add(&hpf_named{0}, (const volatile char *)hpf_lookups[{0}].hpf_root + "
                       "hpf_from{1} * (hpf_index){2}); "
                       "hpf_extent_add(&hpf_named{0}, (const volatile char *)hpf_lookups[{0}].hpf_root + "
                       "(hpf_to{1} - 1) * (hpf_index){2});",
                       Number, L.Depth, "sizeof " + unitOf(R, I.Lookups[Number]));
        return format("{{ const hpf_index hpf_from{0} = ({1}){2}, hpf_to{0} = {3}; if (hpf_from{0} < "
                      "hpf_to{0}) {{{4} } {5} }",
                      L.Depth, indexType(L), grouped(R.text(L.Head.First)), grouped(R.text(L.Head.Bound)),
                      Notes, Text);
    }

    std::vector<std::string> recordings(Rewriter &R, const Expr *E, Usual Own) const override {
        std::vector<std::string> Result;
        for (const auto &[At, What] : llvm::make_range(I.Recordings.equal_range(E))) {
            const Lookup &L = I.Lookups[What.Lookup];
            std::string Unit = "hpf_unit" + std::to_string(What.Lookup);
            std::string Address =
                What.Index ? format("(const volatile char *)hpf_lookups[{0}].hpf_root + (hpf_index){1} * "
                                    "(hpf_index){2}",
                                    What.Lookup, grouped(R.text(What.Index)), Unit)
                           : (E->isLValue() ? "&" : "") + grouped(Own());
            if (llvm::any_of(Plan.N->Loops, [&, Number = What.Lookup](const Loop &Around) {
                    return llvm::is_contained(intervalsOf(Around), Number);
                })) {
                Result.emplace_back("(void)0");
                continue;
            }
            if (L.TestsSubscript) {
                Result.push_back(
                    format("(void)__extension__({{ const hpf_bytes hpf_wanted = (hpf_bytes){0}; "
                           "if (hpf_wanted - hpf_begin{1} >= hpf_size{1}) *HPF_NEW_ROW(hpf_trace{2}, "
                           "{2}, 1, {3}) = hpf_slot_slowly(hpf_way, {1}, hpf_wanted); })",
                           Address, What.Lookup, L.Trace, savingOf(I)));
                continue;
            }
            Result.push_back(
                L.hasSlots()
                    ? format("(void)(hpf_slots{0}[{1}] = hpf_slot_of(hpf_way, {2}, {3}, {4}))", L.Trace,
                             L.Column, What.Lookup, Address, Unit)
                    : format("(hpf_count{0}++, hpf_extent_add(&hpf_named{0}, {1}))", What.Lookup, Address));
        }
        return Result;
    }

    /// Code that runs in full, but also records elements and tells the runtime what it loads.
    std::optional<std::string> noted(Rewriter &R, const Stmt *S, Usual Otherwise) const {
        const auto *E = dyn_cast<Expr>(S);
        auto Load = I.InputOfLoad.find(E);
        if (!I.Recordings.count(E) && Load == I.InputOfLoad.end())
            return std::nullopt;
        std::string Text = Otherwise();
        if (std::string Notes = llvm::join(recordings(R, E, [&] { return Text; }), ", "); !Notes.empty())
            Text = format(E->isLValue() ? "(*({0}, &({1})))" : "({0}, {1})", Notes, Text);
        if (Load == I.InputOfLoad.end())
            return Text;
        return format(
            I.Inputs[Load->second].Base
                ? "HPF_WATCHED(if (!HPF_IN_ARENA(hpf_seen)) hpf_extent_add(&hpf_read{0}, hpf_seen), {1})"
                : "HPF_WATCHED(hpf_input_note(hpf_way, {0}, hpf_seen), {1})",
            Load->second, Text);
    }
};

class ExecutorBody : TracedBody {
public:
    explicit ExecutorBody(const Kernel &Plan) : TracedBody(Plan) {}

    std::optional<std::string> operator()(Rewriter &R, const Stmt *S, Usual Otherwise) const {
        if (std::optional<unsigned> Trace = traceOf(S)) {
            std::vector<std::string> Slots;
            for (auto [Number, L] : llvm::enumerate(I.Lookups))
                if (L.hasSlots() && L.Trace == *Trace)
                    Slots.push_back(format("hpf_slot{0} = *hpf_trace{1}++", Number, *Trace));
            return opened(S, "const hpf_index " + llvm::join(Slots, ", ") + ";", Otherwise());
        }
        for (auto [Number, L] : llvm::enumerate(I.Lookups)) {
            if (!llvm::is_contained(L.Units, S))
                continue;
            const auto *E = cast<Expr>(S);
            // Choosing between values takes fewer instructions than between addresses.
            if (L.TestsSubscript)
                return format("({3}__extension__({{ const hpf_bytes hpf_place = (hpf_bytes)(hpf_index){1} - "
                              "hpf_begin{0}; "
                              "hpf_index hpf_slot; __builtin_expect(hpf_place < hpf_size{0}, 1) ? "
                              "{4}hpf_direct{0}[hpf_place] : (hpf_slot = *hpf_trace{2}++, "
                              "{4}HPF_AT(hpf_own{0}, hpf_halo{0}, hpf_slot)); }))",
                              Number, grouped(R.text(cast<ArraySubscriptExpr>(E)->getIdx())), L.Trace,
                              L.References[0] == E ? "" : "*", L.References[0] == E ? "" : "&");
            if (L.Flags & HPF_INTERVAL)
                return format("hpf_own{0}[{1}]", Number, R.text(cast<ArraySubscriptExpr>(E)->getIdx()));
            if (L.Flags & HPF_REPLICATED)
                return format(E->isLValue() ? "(*HPF_MOVED(hpf_shift{0}, &({1})))"
                                            : "HPF_MOVED(hpf_shift{0}, {1})",
                              Number, Otherwise());
            return format("({1}HPF_AT(hpf_own{0}, hpf_halo{0}, hpf_slot{0}))", Number,
                          E->isLValue() ? "" : "&");
        }
        return std::nullopt;
    }
};

} // namespace

static void emitInspector(Output &Out, const Kernel &Plan, const Partials &Private, Code &To) {
    BodyForm Form;
    for (auto [Number, L] : llvm::enumerate(Plan.Inspected->Lookups)) {
        if (L.hasSlots())
            To.line(format("const hpf_bytes hpf_unit{0} = sizeof {1};", Number, unitOf(Rewriter(Out), L)));
        if (L.Flags & HPF_ACCUMULATES)
            Form.Direct.insert(L.References.begin(), L.References.end());
    }
    for (const auto &[Name, Place] : copiesOf(*Plan.Inspected))
        To.line(format("__typeof__({1}) {0} = {1};", Name, Place));
    Form.Edit = InspectorBody(Plan);
    Form.IsTrial = true;
    emitBody(Out, Plan, Private, Form, To);
    To.line(savingOf(*Plan.Inspected) + ";");
}

static void emitExecutor(Output &Out, const Kernel &Plan, const Partials &Private, Code &To) {
    const Inspection &I = *Plan.Inspected;
    BodyForm Form{true};
    Form.Edit = ExecutorBody(Plan);
    for (auto [Number, L] : llvm::enumerate(I.Lookups)) {
        Form.Direct.insert(L.References.begin(), L.References.end());
        std::string Port = format("hpf_way->hpf_ports[{0}]", Number);
        if (L.Flags & HPF_REPLICATED)
            To.line(format("const hpf_bytes hpf_shift{0} = (hpf_bytes){1}.hpf_own;", Number, Port));
        else
            To.line(format("__typeof__({0}) *const hpf_own{1} = {2}.hpf_own{3};", unitOf(Rewriter(Out), L),
                           Number, Port,
                           L.hasSlots() ? format(", *const hpf_halo{0} = {1}.hpf_halo", Number, Port) : ""));
    }
    for (auto [Number, L] : llvm::enumerate(I.Lookups))
        if (L.TestsSubscript)
            To.line(format("__typeof__(hpf_own{0}) hpf_direct{0} = (void *)((hpf_bytes)hpf_own{0} + "
                           "(hpf_bytes)hpf_way->hpf_ports[{0}].hpf_first_slot * sizeof *hpf_own{0});",
                           Number));
    for (size_t Trace = 0; Trace < I.Traces.size(); ++Trace)
        To.line(format("int *hpf_trace{0} = hpf_way->hpf_traces[{0}].hpf_next;", Trace));
    emitBody(Out, Plan, Private, Form, To);
    for (size_t Trace = 0; Trace < I.Traces.size(); ++Trace)
        To.line(format("hpf_way->hpf_traces[{0}].hpf_next = hpf_trace{0};", Trace));
}

void emitInspected(Output &Out, const Kernel &Plan, const Partials &Private, Code &To) {
    To.line("hpf_indirection *const hpf_way = hpf_now->hpf_way;");
    for (auto [Number, L] : llvm::enumerate(Plan.Inspected->Lookups))
        if (L.TestsSubscript)
            To.line(format("const hpf_bytes hpf_begin{0} = hpf_way->hpf_ports[{0}].hpf_begin, "
                           "hpf_size{0} = hpf_way->hpf_ports[{0}].hpf_size;",
                           Number));
    To.open("if (hpf_way->hpf_inspects)");
    emitInspector(Out, Plan, Private, To);
    To.reopen("else");
    emitExecutor(Out, Plan, Private, To);
    To.close();
}

} // namespace hpf
