// Makes the tree of a triangular nest: what a thread does with `hpf_band`, one of its tiles.
#include "passes/Triangles.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace hpf {
namespace {

using Nodes = std::vector<Node>;

std::set<std::string> namesDeclaredBy(ArrayRef<Node> All) {
    std::set<std::string> Names;
    for (const Node &Each : All) {
        if (Each.Kind == Node::Let)
            Names.insert(Each.Name);
        for (const VarDecl *Variable :
             variablesDeclaredBy(Each.Kind == Node::Statement ? Each.Source : nullptr))
            Names.insert(Variable->getName().str());
    }
    return Names;
}

/// A block whose declarations hide those around it, and end with it. Blocks in it lose their braces where
/// that changes nothing.
Node scope(Nodes First, const Nodes &Then = {}, const Nodes &Last = {}) {
    llvm::append_range(First, Then);
    llvm::append_range(First, Last);
    Node Result;
    for (Node &Child : First) {
        const std::set<std::string> Inner = namesDeclaredBy(Child.Children),
                                    Outer = namesDeclaredBy(Result.Children);
        const bool Continues =
            &Child == &First.back() && Outer.size() == Result.Children.size() &&
            llvm::none_of(Inner, [&](const std::string &Name) { return Outer.count(Name); });
        if (Child.Kind == Node::Block && (Inner.empty() || Continues))
            llvm::append_range(Result.Children, Child.Children);
        else
            Result.Children.push_back(std::move(Child));
    }
    return Result;
}

/// An unsigned index cannot hold every position.
std::string counterType(const Loop &L) {
    return L.Head.Index->getType()->isSignedIntegerType() ? indexType(L) : "hpf_index";
}

Node indexAt(const Loop &L, const Phrase &Position) {
    return let(indexType(L), L.Head.Index->getName().str(),
               phrase(L.direction() > 0 ? "({0})({1})" : "({0})-({1})", {indexType(L), Position}));
}

std::string counterOf(const Loop &L) { return "hpf_p" + std::to_string(L.Depth); }

Node overPositions(const Loop &L, const Phrase &First, const Phrase &End, int Step, Node Body) {
    const std::string Type = counterType(L);
    Node Result = loop(
        {Type, counterOf(L), phrase("({0})({1})", {Type, First}), phrase("({0})({1})", {Type, End}), Step},
        std::move(Body), L.For);
    Result.Of = &L;
    return Result;
}

Node trips(const Loop &L, const Phrase &First, const Phrase &End, Node Body) {
    return overPositions(L, First, End, 1, scope({indexAt(L, counterOf(L)), std::move(Body)}));
}

Node scalar(Node Body) { return scope({action("HPF_STAYS_SCALAR"), std::move(Body)}); }

class BandBuilder {
public:
    explicit BandBuilder(const Kernel &Whole) : N(*Whole.N), Plan(*Whole.Triangle) {
        for (auto [Number, Use] : llvm::enumerate(Plan.Residents))
            for (const Access *A : Use.Of)
                Elements[pointerOf(A->Source)] =
                    phrase("HPF_RESIDENT({0}, {1})", {Number, pointerOf(A->Source)});
        for (auto [Number, Use] : llvm::enumerate(Plan.Stored))
            for (const Access *A : Use.isNoted() ? ArrayRef(Use.Of) : ArrayRef<const Access *>())
                Elements[A->Source] = phrase("HPF_NOTE_STORE({0}, {1})", {Number, A->Source});
    }

    Node run() const {
        Nodes Forms{let("const hpf_index", "hpf_begin", "hpf_band->hpf_begin"),
                    let("const hpf_index", "hpf_end", "hpf_band->hpf_end"),
                    when("hpf_band->hpf_jammed < 0", inOrder())};
        for (auto [Number, S] : llvm::enumerate(Plan.Segments))
            if (S.Jammed)
                Forms.push_back(when(phrase("HPF_USUALLY(hpf_band->hpf_jammed == {0})", {Number}),
                                     S.Jammed->Along == S.Columns ? alongColumns(*S.Jammed)
                                     : S.Jammed->Updated.empty()  ? inBlocks(*S.Columns, *S.Jammed)
                                                                  : updates(*S.Columns, *S.Jammed)));
        return scope(std::move(Forms));
    }

private:
    using Spellings = std::map<const Expr *, Phrase>;

    /// The given spellings prevail.
    Node spelt(Node Text, Spellings Own = {}) const {
        for (const auto &[E, With] : Elements)
            if (!Text.Source || N.U.isWithin(E, Text.Source))
                Own.try_emplace(E, With);
        Text.Replaced = std::move(Own);
        return Text;
    }
    Node statement(const Stmt *S, Spellings Own = {}) const {
        return spelt({Node::Statement, S}, std::move(Own));
    }
    Nodes statements(ArrayRef<const Stmt *> All) const {
        Nodes Result;
        for (const Stmt *S : All)
            Result.push_back(statement(S));
        return Result;
    }

    Node declare(const VarDecl *Variable, Phrase Value = {}) const {
        return let(typeOfCopy(N, Variable), Variable->getName().str(), std::move(Value));
    }
    static Node assign(const Phrase &Target, const Phrase &Value) {
        return action(phrase("{0} = {1}", {Target, Value}));
    }
    Phrase keptPlace(const VarDecl *Variable) const {
        return phrase("HPF_KEPT({0}, {1})",
                      {llvm::find(Plan.Kept, Variable) - Plan.Kept.begin(), typeOfCopy(N, Variable)});
    }

    /// For one row of the tile, with its kept variables, which it may also change.
    Node inRow(const Phrase &Number, Node Body, const Stmt *Changer = nullptr) const {
        const Loop &Outer = N.outermost();
        Nodes Before{
            let("const hpf_band_row *const", "hpf_own", phrase("hpf_band->hpf_rows + {0}", {Number})),
            let(indexType(Outer), Outer.Head.Index->getName().str(),
                phrase("({0})hpf_own->hpf_at", {indexType(Outer)}))};
        Nodes After;
        for (const VarDecl *Variable : Plan.Locals)
            Before.push_back(declare(Variable));
        for (const VarDecl *Variable : Plan.Kept) {
            Before.push_back(declare(Variable, keptPlace(Variable)));
            if (Changer && (Changer == Outer.For || changes(Changer, Variable)))
                After.push_back(assign(keptPlace(Variable), Variable->getName()));
        }
        return scope(std::move(Before), {scope({std::move(Body)})}, After);
    }

    Node eachRow(const Phrase &Count, Node Body, const Stmt *Changer = nullptr) const {
        return loop({"int", "hpf_r", 0, Count}, inRow("hpf_r", std::move(Body), Changer));
    }
    Node unrolledRows(Node Body, const Stmt *Changer = nullptr) const {
        Node Result = eachRow(Plan.jammedRows(), std::move(Body), Changer);
        Result.Unrolled = Plan.jammedRows();
        return Result;
    }

    /// The kept variables are declared already.
    Node withoutDeclarations(const Segment &S) const {
        Nodes Steps;
        for (const Stmt *Each : S.Statements) {
            for (const VarDecl *Variable : variablesDeclaredBy(Each))
                if (Variable->getInit())
                    Steps.push_back(spelt(assign(Variable->getName(), Variable->getInit())));
            if (!isa<DeclStmt>(Each))
                Steps.push_back(statement(Each));
        }
        return scope(std::move(Steps));
    }

    /// The program's own order, within the tile.
    Node inOrder() const {
        Nodes Steps;
        for (const Segment &S : Plan.Segments) {
            if (S.Columns)
                Steps.push_back(trips(*S.Columns, phrase("hpf_later({0}, hpf_begin)", {S.First}),
                                      phrase("hpf_earlier({0}, hpf_end)", {S.End}),
                                      statement(S.Columns->For->getBody())));
            else if (Plan.isInTurn())
                Steps.push_back(withoutDeclarations(S));
            else
                Steps.push_back(
                    when(phrase("hpf_begin <= {0} && {0} < hpf_end", {S.First}), withoutDeclarations(S)));
        }
        return eachRow("hpf_band->hpf_count", scope(std::move(Steps)), N.Mark.Loop);
    }

    /// Each row and column of a block has a cell of these arrays: first the sums or factors, and then what is
    /// passed.
    static std::string cell(size_t Number, const Jam &J) {
        return "hpf_h" + std::to_string(Number) + (J.Columns > 1 ? "[hpf_r][hpf_c]" : "[hpf_r][0]");
    }
    static std::vector<Accumulator> cellsOf(const Jam &J) {
        std::vector<Accumulator> All = J.Sums;
        for (const Expr *Factor : J.Factors)
            All.push_back({nullptr, {Factor}});
        for (const VarDecl *Variable : J.Passed)
            All.push_back({Variable});
        return All;
    }
    Nodes declareCells(const Jam &J) const {
        Nodes Result;
        for (auto [Number, Each] : llvm::enumerate(cellsOf(J)))
            Result.push_back(
                let(Each.Variable ? typeOfCopy(N, Each.Variable) : builtinName(Each.type()),
                    llvm::formatv("hpf_h{0}[{1}][{2}]", Number, Plan.jammedRows(), J.Columns).str()));
        return Result;
    }

    enum Kind { Variables = 1, Memory = 2 };
    /// Between the cells and what they stand for.
    Nodes move(const Jam &J, int Kinds, bool IntoCells) const {
        Nodes Result;
        for (auto [Number, Each] : llvm::enumerate(cellsOf(J))) {
            if (!(Kinds & (Each.Variable ? Variables : Memory)))
                continue;
            const Phrase Own = Each.Variable ? Phrase(Each.Variable->getName()) : Phrase(Each.Element[0]);
            Result.push_back(spelt(IntoCells ? assign(cell(Number, J), Own) : assign(Own, cell(Number, J))));
        }
        return Result;
    }
    /// With the variables of the cells declared anew.
    Node withCells(const Jam &J, const Nodes &Body) const {
        Nodes Result;
        for (auto [Number, Each] : llvm::enumerate(cellsOf(J)))
            if (Each.Variable)
                Result.push_back(declare(Each.Variable, cell(Number, J)));
        for (const VarDecl *Variable : J.Temporaries)
            if (!llvm::is_contained(J.Passed, Variable))
                Result.push_back(declare(Variable));
        return scope(std::move(Result), {scope(Body)});
    }

    /// One trip of the jammed loop for one cell.
    Node step(const Jam &J) const {
        Spellings Held;
        Nodes Steps;
        for (auto [Number, Sum] : llvm::enumerate(J.Sums)) {
            for (const Expr *Use : Sum.Element)
                Held[Use] = cell(Number, J);
            if (Sum.Variable)
                Steps.push_back(assign(cell(Number, J), Sum.Variable->getName()));
        }
        Steps.insert(Steps.begin(), scope({indexAt(*J.Along, counterOf(*J.Along)),
                                           statement(J.Along->For->getBody(), std::move(Held))}));
        return withCells(J, Steps);
    }

    /// The compiler may vectorize along the loop only where that can reorder a sum.
    Node commonTrip(const Jam &J, Node Body) const {
        Node Rows = unrolledRows(std::move(Body));
        return J.Columns > 1 || J.Sums[0].type()->isIntegerType() ? Rows : scalar(std::move(Rows));
    }

    Node alongColumns(const Jam &J) const {
        return scope(declareCells(J),
                     {unrolledRows(scope(move(J, Variables | Memory, true))),
                      overPositions(*J.Along, "hpf_begin", "hpf_end", 1, commonTrip(J, step(J))),
                      unrolledRows(scope(move(J, Variables | Memory, false)), J.Along->For->getBody())});
    }

    static Node eachColumn(const Loop &Columns, const Jam &J, Node Body, bool IsVector = false) {
        if (J.Columns == 1)
            return scope({indexAt(Columns, counterOf(Columns)), std::move(Body)});
        Node Result = loop({"int", "hpf_c", 0, J.Columns},
                           scope({indexAt(Columns, counterOf(Columns) + " + hpf_c"), std::move(Body)}));
        if (IsVector)
            Result.Simd = Clauses();
        return Result;
    }

    /// What loses against every value.
    std::string identityOf(const Jam &J) const {
        const QualType Type = J.Sums[0].type();
        const llvm::APSInt Greatest =
            llvm::APSInt::getMaxValue(N.U.Context.getIntWidth(Type), Type->isUnsignedIntegerType());
        const std::string Text = llvm::toString(Greatest, 10) + (Greatest.isSigned() ? "" : "U");
        return J.Extreme == ReductionOp::Min ? Text : Greatest.isSigned() ? "-" + Text + " - 1" : "0";
    }

    /// All of one iteration but the common trips.
    Node rest(const Jam &J) const {
        const Loop &L = *J.Along;
        const Poly First = firstPosition(L), End = endPosition(L);
        const Node Body = scalar(statement(L.For->getBody()));
        if (!J.Extreme)
            return withCells(
                J, {scope({trips(L, phrase("hpf_from < hpf_to ? hpf_to : {0}", {First}), End, Body)},
                          statements(J.After))});
        const Accumulator &Sum = J.Sums[0];
        const Phrase Own = Sum.Variable ? Phrase(Sum.Variable->getName()) : Phrase(Sum.Element[0]);
        const Node Sides =
            loop({"int", "hpf_side", 0, "(hpf_from < hpf_to ? 2 : 1)"},
                 trips(L, phrase("hpf_side ? hpf_to : {0}", {First}),
                       phrase("!hpf_side && hpf_from < hpf_to ? hpf_from : {0}", {End}), Body));
        const Node Merge = spelt(when(phrase("hpf_from < hpf_to && {0} {1} {2}",
                                             {cell(0, J), J.Extreme == ReductionOp::Max ? ">" : "<", Own}),
                                      assign(Own, cell(0, J))));
        return scope(statements(J.Before), {Sides, Merge}, statements(J.After));
    }

    Node inBlocks(const Loop &Columns, const Jam &J) const {
        const Loop &L = *J.Along;
        auto eachCell = [&](Node Body, const Stmt *Changer = nullptr) {
            return eachRow(Plan.jammedRows(), eachColumn(Columns, J, std::move(Body)), Changer);
        };
        Nodes Steps = declareCells(J);
        Steps.push_back(let("hpf_index", "hpf_from"));
        Steps.push_back(let("hpf_index", "hpf_to"));
        Steps.push_back(
            inRow(0, scope({indexAt(Columns, counterOf(Columns)), assign("hpf_from", firstPosition(L)),
                            assign("hpf_to", endPosition(L))})));
        if (J.Extreme)
            Steps.push_back(eachCell(assign(cell(0, J), identityOf(J))));
        else if (const Nodes Saves = move(J, Variables, true); !J.Before.empty() || !Saves.empty())
            Steps.push_back(eachCell(scope(statements(J.Before), Saves)));
        Nodes Common{
            overPositions(L, "hpf_from", "hpf_to", 1, commonTrip(J, eachColumn(Columns, J, step(J), true)))};
        if (!J.Extreme && !move(J, Memory, true).empty()) {
            Common.insert(Common.begin(), eachCell(withCells(J, move(J, Memory, true))));
            Common.push_back(eachCell(withCells(J, move(J, Memory, false))));
        }
        Steps.push_back(when("hpf_from < hpf_to", scope(std::move(Common))));
        Steps.push_back(eachCell(rest(J), Columns.For->getBody()));
        return overPositions(Columns, "hpf_begin", "hpf_end", J.Columns, scope(std::move(Steps)));
    }

    Node updates(const Loop &Columns, const Jam &J) const {
        const Loop &L = *J.Along;
        const Expr *Element = J.Updated[0];
        Spellings Held;
        for (const Expr *Use : J.Updated)
            Held[Use] = "hpf_held";
        for (auto [Number, Factor] : llvm::enumerate(J.Factors))
            Held[Factor] = cell(Number, J);
        Nodes Saves = move(J, Variables, true);
        if (!J.Factors.empty())
            Saves.push_back(when("hpf_from < hpf_to", scope(move(J, Memory, true))));
        Node Each = eachColumn(
            Columns, J, withCells(J, {scope({indexAt(L, counterOf(L)), statement(L.For->getBody(), Held)})}));
        Each.Unrolled = J.Columns;
        Node Common = trips(L, "hpf_from", "hpf_to",
                            scope({spelt(let(builtinName(Element->getType()), "hpf_held", Element)),
                                   std::move(Each), spelt(assign(Element, "hpf_held"))}));
        Common.Simd = Clauses();
        const Node Early =
            trips(L, firstPosition(L), "hpf_earlier(hpf_from, hpf_to)", scalar(statement(L.For->getBody())));
        const Node Ends = scope({indexAt(Columns, counterOf(Columns) + " + " + std::to_string(J.Columns - 1)),
                                 assign("hpf_from", firstPosition(L)), assign("hpf_to", endPosition(L))});
        const Node Block =
            scope(declareCells(J),
                  {let("hpf_index", "hpf_from"), let("hpf_index", "hpf_to"), Ends,
                   eachColumn(Columns, J, scope(statements(J.Before), {Early}, Saves)), std::move(Common)});
        return eachRow(Plan.jammedRows(), overPositions(Columns, "hpf_begin", "hpf_end", J.Columns, Block));
    }

    const Nest &N;
    const TrianglePlan &Plan;
    Spellings Elements; ///< Those that are not simply where the program says.
};

} // namespace

void buildBands(const Program &, Module &M) {
    M.forEachKernel([](Kernel &Plan) {
        if (Plan.Triangle)
            Plan.Body = BandBuilder(Plan).run();
    });
}

} // namespace hpf
