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
        std::string Flags = flagsText(
            L.Flags, {HPF_FLAG(HPF_READS), HPF_FLAG(HPF_WRITES), HPF_FLAG(HPF_OLD), HPF_FLAG(HPF_ACCUMULATES),
                      HPF_FLAG(HPF_UNMASKED), HPF_FLAG(HPF_TABLE), HPF_FLAG(HPF_RANGES),
                      HPF_FLAG(HPF_REPLICATED), HPF_FLAG(HPF_ABSORBED), HPF_FLAG(HPF_ROUNDED)});
        // Plain rows may lie at any distances, which no slot can express.
        if (L.Tables > L.Rows.size())
            Root = format("HPF_IN_ARENA({0}) ? {0} : 0", firstRowText(Root, L.Tables - L.Rows.size()));
        Lookups.push_back(format("{{{0}, sizeof {1}, {2}, {3}, {4}, {5}}", Root, unitOf(Outside, L), Flags,
                                 L.Trace, L.Column, L.Reduction));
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
    Members.push_back(format("{0}, {1}", I.Traces.size(), int{I.HasDirectExecutor}));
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
    return Copies;
}

static std::string savingOf(const Inspection &I) {
    std::vector<std::string> Stores;
    for (const auto &[Name, Place] : copiesOf(I)) {
        const bool IsTrace = StringRef(Name).starts_with("hpf_trace");
        // The stores are volatile, or GCC would keep each pair in a vector register throughout the loop.
        for (const char *Member :
             IsTrace ? std::vector{".hpf_next"} : std::vector{".hpf_least", ".hpf_greatest"})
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
            if (bodyOf(L->Statement) == Body)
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
        if (llvm::any_of(I.Runs, [&](const ElementRun &Run) { return Run.Along->For == S; }))
            Text = withRuns(S, Text ? *Text : Otherwise());
        if (const Loop *L = Plan.N->loopAt(U.parentOf(S));
            L && I.Code.Skimmed.count(L->For) && S == L->For->getInc())
            Text = leap(R, *L);
        std::optional<unsigned> Trace = traceOf(S);
        if (!Trace)
            return Text;
        return opened(S,
                      format("int *const hpf_slots{0} = HPF_NEW_ROW(hpf_trace{0}, {0}, {1}, {2});", *Trace,
                             columnsOf(I, *Trace), savingOf(I)),
                      Text ? *Text : Otherwise());
    }

private:
    /// From a loop's first iteration to its last, and from there to its end.
    static std::string leap(Rewriter &R, const Loop &L) {
        const bool IsInclusive = L.Head.Relation == BO_LE || L.Head.Relation == BO_GE;
        const char *Forth = L.direction() > 0 ? " + 1" : " - 1", *Back = L.direction() > 0 ? " - 1" : " + 1";
        const std::string Last =
            format("({0})({1}{2})", indexType(L), grouped(R.text(L.Head.Bound)), IsInclusive ? "" : Back);
        return format("{0} = {0} == {1} ? ({2})({0}{3}) : {1}", L.Head.Index->getName(), Last, indexType(L),
                      Forth);
    }

    std::string withRuns(const Stmt *For, const std::string &Text) const {
        std::string Before, After;
        for (auto [Number, Run] : llvm::enumerate(I.Runs))
            if (Run.Along->For == For) {
                Before += format("hpf_extent hpf_run{0} = HPF_NO_EXTENT; ", Number);
                After +=
                    format(" hpf_name_range(hpf_way, {1}, hpf_run{0}.hpf_least, hpf_run{0}.hpf_greatest);",
                           Number, Run.Lookup);
            }
        return "{ " + Before + Text + After + " }";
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
            Result.push_back(L.hasSlots()
                                 ? format("(void)(hpf_slots{0}[{1}] = hpf_slot_of(hpf_way, {2}, {3}, {4}))",
                                          L.Trace, L.Column, What.Lookup, Address, Unit)
                             : What.Run ? format("hpf_extent_add(&hpf_run{0}, {1})", *What.Run, Address)
                                        : format("hpf_name_unit(hpf_way, {0}, {1})", What.Lookup, Address));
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

/// Declares the slots of each iteration.
class SlotReader : TracedBody {
public:
    explicit SlotReader(const Kernel &Plan) : TracedBody(Plan) {}

    std::optional<std::string> operator()(Rewriter &, const Stmt *S, Usual Otherwise) const {
        const std::optional<unsigned> Trace = traceOf(S);
        if (!Trace)
            return std::nullopt;
        std::vector<std::string> Slots;
        for (auto [Number, L] : llvm::enumerate(I.Lookups))
            if (L.hasSlots() && L.Trace == *Trace)
                Slots.push_back(format("hpf_slot{0} = *hpf_trace{1}++", Number, *Trace));
        return opened(S, "const hpf_index " + llvm::join(Slots, ", ") + ";", Otherwise());
    }
};

/// Spells the units of the lookups for an executor, and knows which variables that takes.
class UnitPlacer {
public:
    UnitPlacer(const Inspection &I, bool IsDirect) : I(I), IsDirect(IsDirect) {}

    void declare(const Rewriter &R, Code &To) const {
        std::set<size_t> HasPointer, HasShift;
        for (auto [Number, L] : llvm::enumerate(I.Lookups))
            for (const Expr *Unit :
                 IsDirect || !(L.Flags & HPF_ABSORBED) ? ArrayRef(L.Units) : ArrayRef<const Expr *>())
                (isBySlot(L) || indexIn(L, Unit) ? HasPointer : HasShift).insert(portOf(Number));
        for (size_t Number : HasPointer)
            To.line(format("__typeof__({0}) *const hpf_own{1} = hpf_way->hpf_ports[{1}].hpf_own{2};",
                           unitOf(R, I.Lookups[Number]), Number,
                           isBySlot(I.Lookups[Number])
                               ? format(", *const hpf_halo{0} = hpf_way->hpf_ports[{0}].hpf_halo", Number)
                               : ""));
        for (size_t Number : HasShift)
            To.line(format("const hpf_bytes hpf_shift{0} = hpf_way->hpf_ports[{0}].hpf_shift;", Number));
    }

    std::optional<std::string> operator()(Rewriter &R, const Expr *E) const {
        const auto L =
            llvm::find_if(I.Lookups, [&](const Lookup &Each) { return llvm::is_contained(Each.Units, E); });
        if (L == I.Lookups.end())
            return std::nullopt;
        const size_t Number = L - I.Lookups.begin();
        if (isBySlot(*L))
            return format("({2}HPF_AT(hpf_own{0}, hpf_halo{0}, hpf_slot{1}))", portOf(Number), Number,
                          E->isLValue() ? "" : "&");
        if (const Expr *Index = indexIn(*L, E))
            return format("hpf_own{0}[{1}]", portOf(Number), R.text(Index));
        return format(E->isLValue() ? "(*HPF_MOVED(hpf_shift{0}, &({1})))" : "HPF_MOVED(hpf_shift{0}, {1})",
                      portOf(Number), R.withParts(E));
    }

private:
    bool isBySlot(const Lookup &L) const { return L.hasSlots() && !IsDirect; }

    /// The subscript, if the unit is just that of the root.
    static const Expr *indexIn(const Lookup &L, const Expr *Unit) {
        const auto *Element = dyn_cast<ArraySubscriptExpr>(Unit);
        return Element && L.Stars == 1 && sameExpression(Element->getBase(), L.Base.Value) ? Element->getIdx()
                                                                                           : nullptr;
    }

    /// Lookups of one kind into one array have the same halo or window, and so share their variables.
    size_t portOf(size_t Number) const {
        const Lookup &Own = I.Lookups[Number];
        const int Kind = int{HPF_OLD} | HPF_ACCUMULATES | HPF_RANGES | HPF_REPLICATED | HPF_ABSORBED;
        return llvm::find_if(I.Lookups,
                             [&](const Lookup &L) {
                                 return &L == &Own ||
                                        (L.Base == Own.Base && L.Rows == Own.Rows && L.Stars == Own.Stars &&
                                         L.Reduction == Own.Reduction && !((L.Flags ^ Own.Flags) & Kind));
                             }) -
               I.Lookups.begin();
    }

    const Inspection &I;
    const bool IsDirect;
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

static void emitExecutor(Output &Out, const Kernel &Plan, const Partials &Private, bool IsDirect, Code &To) {
    const Inspection &I = *Plan.Inspected;
    const UnitPlacer Units(I, IsDirect);
    const size_t Traces = IsDirect ? 0 : I.Traces.size();
    BodyForm Form{true};
    Form.Place = Units;
    if (!IsDirect)
        Form.Edit = SlotReader(Plan);
    for (const Lookup &L : I.Lookups)
        Form.Direct.insert(L.References.begin(), L.References.end());
    Units.declare(Rewriter(Out), To);
    for (size_t Trace = 0; Trace < Traces; ++Trace)
        To.line(format("int *hpf_trace{0} = hpf_way->hpf_traces[{0}].hpf_next;", Trace));
    emitBody(Out, Plan, Private, Form, To);
    for (size_t Trace = 0; Trace < Traces; ++Trace)
        To.line(format("hpf_way->hpf_traces[{0}].hpf_next = hpf_trace{0};", Trace));
}

void emitInspected(Output &Out, const Kernel &Plan, const Partials &Private, Code &To) {
    To.line("hpf_indirection *const hpf_way = hpf_now->hpf_way;");
    To.open("if (hpf_way->hpf_inspects)");
    emitInspector(Out, Plan, Private, To);
    if (readsSlots(Plan) && Plan.Inspected->HasDirectExecutor) {
        To.reopen("else if (hpf_way->hpf_is_direct)");
        emitExecutor(Out, Plan, Private, true, To);
    }
    To.reopen("else");
    emitExecutor(Out, Plan, Private, !readsSlots(Plan), To);
    To.close();
}

} // namespace hpf
