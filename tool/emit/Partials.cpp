// Prints private variables, reductions and last values.
#include "emit/Partials.h"
#include "emit/Operators.h"
#include "emit/Parts.h"
#include "emit/Regions.h"
#include "emit/Tables.h"

using namespace clang;

namespace hpf {

/// A NaN wipes out the candidates before it, which must not be those of a later tile.
static bool startsEachTile(const Nest &N, const Reduction &R) { return R.mindsNaN() && !N.IsRepeatable; }

Partials::Slot Partials::slotFor(const Reduction &R) {
    std::string Field = format("hpf_r{0}", Count++);
    const VarDecl *Variable = R.Storage == Reduction::Scalar ? variableOf(R.Item) : nullptr;
    if (!Variable)
        for (const Expr *Use : R.Uses)
            Names[Use] = R.Storage != Reduction::Scalar && R.Item->getType()->isArrayType()
                             ? "(*" + Field + ")"
                             : Field;
    return {typeOfElement(Outside, R), Variable ? Variable->getName().str() : Field, Field, R.Item, nullptr};
}

Partials::Partials(Rewriter &Outside, const Kernel &Plan)
    : Outside(Outside), Plan(Plan), N(*Plan.N), Binned(Outside), Watched(Outside, Plan) {
    for (const Reduction &R : N.Reductions) {
        if (isReproducibleSum(N.U, R)) {
            Binned.add(R, typeOfElement(Outside, R));
            continue;
        }
        if (R.Storage == Reduction::Scatter)
            continue;
        if (R.Locations.empty()) {
            (R.Storage == Reduction::Scalar ? Scalars : Arrays).emplace_back(&R, slotFor(R));
            continue;
        }
        Orders.push_back({{slotFor(R)}, &R, format("hpf_when{0}", Orders.size())});
        for (const Reduction &Location : R.Locations)
            Orders.back().Slots.push_back(slotFor(Location));
    }
    for (const VarDecl *Variable : Plan.LastValues) {
        Slot S{format("HPF_VALUE_TYPE({0})", Variable->getName()), Variable->getName().str(),
               format("hpf_r{0}", Count++), nullptr, Variable};
        if (N.New.count(Variable))
            Leftovers.push_back(S);
        else
            Orders.push_back({{S}, nullptr, format("hpf_when{0}", Orders.size())});
    }
    for (const Watch &W : Watched.All) {
        if (W.isFlag())
            Flags.push_back({W.Type, W.Name, W.Name});
        else
            Orders.push_back({{{W.Type, W.Name, W.Name}}, nullptr, W.when()});
    }
}

std::string Partials::startOf(const Reduction &R, const Slot &S) const {
    if (!startsFromValue(R))
        return identityOf(Outside, R);
    return R.Storage == Reduction::Scalar ? S.Field + "_initial" : S.Field + "_initial[hpf_k]";
}

std::optional<std::string> Partials::nameOf(const Expr *Use) const {
    if (const VarDecl *Variable = isa<DeclRefExpr>(Use) ? variableOf(Use) : nullptr;
        llvm::is_contained(N.Privates, Variable) && N.isOnHeap(Variable))
        return privateCopy(N, Variable);
    auto Name = Names.find(Use);
    return Name == Names.end() ? std::nullopt : std::optional(Name->second);
}

std::string Partials::privateName(const Expr *Item) const {
    for (const auto &[R, S] : Scalars)
        if (sameExpression(S.Item, Item))
            return S.Name;
    return variableOf(Item)->getName().str();
}

std::optional<std::string> Partials::markOf(const Stmt *Store) const {
    const auto *Assignment = dyn_cast<BinaryOperator>(Store);
    if (!Assignment || Assignment->getOpcode() != BO_Assign || Plan.Schedule == Kernel::InOrder)
        return std::nullopt;
    for (const Ordered &O : Orders)
        if (O.Of ? llvm::is_contained(O.Of->Stores, Store)
                 : O.Slots[0].Variable && variableOf(Assignment->getLHS()) == O.Slots[0].Variable)
            return iterationMark(Plan, O.When);
    return std::nullopt;
}

std::string Partials::arrayIn(const std::string &Partial, const Slot &S) const {
    return format("(void *)((char *){0} + {1}_at)", Partial, S.Field);
}

void Partials::declareTable(const Reduction &R, const Slot &S, const std::string &End, Code &Out) const {
    declareBoxes(Outside, N, S.Field + "_boxes", grouped(Outside.verbatim(S.Item)), R.Size, Out);
    Out.line(format("const hpf_box {0}_box = hpf_box_around({1}, {2}, {0}_boxes);", S.Field, R.Size.Depth,
                    R.Size.Boxes.size()));
    Out.line(
        format("const hpf_bytes {0}_at = ({1} + 63) / 64 * 64, {0}_count = hpf_rows_size({2}, &{0}_box) / "
               "sizeof({3});",
               S.Field, End, R.Size.Depth, S.Type));
}

/// The box may be larger than the table, so only cells that were updated are looked up. The rows may be
/// mapped, and accessors have to wait for the end of the nest.
void Partials::assignTable(const Reduction &R, const Slot &S, Code &Out) const {
    const std::string Start = format("({0})({1})", S.Type, startOf(R, S));
    Out.open();
    Out.line("hpf_bytes hpf_k;");
    Out.open(format("for (hpf_k = 0; hpf_k < {0}_count; hpf_k++)", S.Field));
    Out.line(format("const {0} hpf_y = {1}_all[hpf_k], hpf_start = {2};", S.Type, S.Field, Start));
    Out.open(R.Element->isRealFloatingType() ? "if (!HPF_IS_SAME(hpf_y, hpf_start))"
                                             : "if (hpf_y != hpf_start)");
    Out.line(format("{0} *const hpf_cell = hpf_table_cell({1}, &{2}_box, {3}, hpf_k * sizeof hpf_y);", S.Type,
                    R.Size.Depth, S.Field, Outside.value(S.Item)));
    Out.line(
        format("const {0} hpf_x = {1};", S.Type, Outside.Processes ? "HPF_GET(*hpf_cell)" : "*hpf_cell"));
    Out.line(format(Outside.Processes ? "HPF_SET(HPF_DIRECT, *hpf_cell, {0});" : "*hpf_cell = {0};",
                    combined(R, "hpf_x", "hpf_y", "hpf_start")));
    Out.close();
    Out.close();
    Out.close();
}

std::string Partials::declare(Code &Out) const {
    beginScratches(Outside, N, Out);
    for (auto [Number, Root] : llvm::enumerate(Plan.Roots))
        if (Root.Scatter)
            Out.line(format("const {0} hpf_identity{1} = {2};", typeOfElement(Outside, *Root.Scatter), Number,
                            identityOf(Outside, *Root.Scatter)));
    Binned.declareTallies(Out);
    if (isEmpty())
        return "0";
    Out.open("struct hpf_partial");
    Binned.declareFields(Out);
    for (const auto &[R, S] : Scalars)
        Out.line(S.Type + " " + S.Field + ";");
    for (const Ordered &O : Orders) {
        for (const Slot &S : O.Slots)
            Out.line(S.Type + " " + S.Field + ";");
        Out.line(format("hpf_index {0}[{1}];", O.When, Plan.Levels.size() + 1));
    }
    for (const Slot &S : Flags)
        Out.line(S.Type + " " + S.Field + ";");
    if (!Leftovers.empty() || (Scalars.empty() && Orders.empty()))
        Out.line("char hpf_has_last;");
    Out.close(";");

    auto keepInitial = [&](const Slot &S) {
        Out.line(format("const {0} {1}_initial = {2};", S.Type, S.Field, Outside.value(S.Item)));
    };
    for (const auto &[R, S] : Scalars)
        if (startsFromValue(*R) || R->mindsOrder())
            keepInitial(S);
    for (const Ordered &O : Orders)
        if (O.Of)
            llvm::for_each(O.Slots, keepInitial);
    std::string End = "sizeof(struct hpf_partial)";
    for (const auto &[R, S] : Arrays) {
        if (R->Storage == Reduction::Table) {
            declareTable(*R, S, End, Out);
            End = format("{0}_at + {0}_count * sizeof({1})", S.Field, S.Type);
            continue;
        }
        Out.line(
            format("const hpf_bytes {0}_at = ({1} + 63) / 64 * 64, {0}_count = sizeof {2} / sizeof({3});",
                   S.Field, End, grouped(Outside.verbatim(S.Item)), S.Type));
        End = format("{0}_at + sizeof {1}", S.Field, grouped(Outside.verbatim(S.Item)));
        if (startsFromValue(*R))
            Out.line(format("const {0} *const {1}_initial = (const void *){2};", S.Type, S.Field,
                            grouped(Outside.text(S.Item))));
    }
    for (const Slot &S : Leftovers) {
        Out.line(format("const hpf_bytes {0}_at = {1};", S.Field, End));
        End = format("{0}_at + sizeof {1}", S.Field, S.Name);
    }
    return End;
}

bool Partials::isNeeded() const { return !isEmpty() || !N.Privates.empty() || !N.Reductions.empty(); }

void Partials::declareInThread(Code &Out) const {
    if (!isEmpty())
        Out.line("struct hpf_partial *const hpf_mine = hpf_loop_partial(hpf_running);");
    for (const auto &[R, S] : Arrays) {
        const std::string Item = Outside.verbatim(S.Item), Own = arrayIn("hpf_mine", S);
        if (R->Storage == Reduction::Array) {
            Out.line(format("__typeof__({0}) *const {1} = {2};", Item, S.Field, Own));
            continue;
        }
        Out.line(format("void *const {0}_room = hpf_scratch_create(hpf_table_size({1}, &{0}_box), 0);",
                        S.Field, R->Size.Depth));
        Out.line(format("__typeof__({0}) *const {1} = hpf_table_over({2}, &{1}_box, {3}, {1}_room);",
                        S.Item->getType()->isArrayType() ? Item : "*" + grouped(Item), S.Field, R->Size.Depth,
                        Own));
    }
    for (const VarDecl *Variable : N.Privates)
        declarePrivate(N, Variable, Out);
    for (const auto &[R, S] : Scalars)
        Out.line(format("{0} {1} = {2};", S.Type, S.Name, startOf(*R, S)));
    for (const Slot &S : Flags)
        Out.line(S.Type + " " + S.Name + " = 0;");
    for (const Ordered &O : Orders) {
        for (const Slot &S : O.Slots)
            if (!S.Variable)
                Out.line(S.Type + " " + S.Name + ";");
        Out.line(format("hpf_index {0}[{1}];", O.When, Plan.Levels.size() + 1));
    }
    for (auto [Number, Root] : llvm::enumerate(Plan.Roots))
        if (Root.Scatter)
            Out.line(format("hpf_dense hpf_dense{0} __attribute__((__unused__)) = {{0, 0, 0};", Number));
    if (!Arrays.empty())
        Out.line("hpf_bytes hpf_k;");
    Binned.declareInThread(Out);
}

void Partials::beginThread(Code &Out) const {
    Binned.beginThread(Out);
    for (const auto &[R, S] : Arrays) {
        Out.line(format("for (hpf_k = 0; hpf_k < {0}_count; hpf_k++)", S.Field));
        Out.body(format("(({0} *){1})[hpf_k] = {2};", S.Type,
                        R->Storage == Reduction::Table ? arrayIn("hpf_mine", S) : S.Field, startOf(*R, S)));
    }
    for (const Ordered &O : Orders)
        Out.line("hpf_mine->" + O.When + "[0] = 0;");
    for (const auto &[R, S] : Scalars)
        if (startsEachTile(N, *R))
            Out.line("hpf_mine->" + S.Field + " = " + S.Name + ";");
    if (!Leftovers.empty())
        Out.line("hpf_mine->hpf_has_last = 0;");
}

std::string Partials::denseOpening() const {
    std::vector<std::string> Tests;
    for (auto [Number, Root] : llvm::enumerate(Plan.Roots)) {
        for (const std::vector<std::pair<Poly, Poly>> &Subscripts : Root.Bounds) {
            std::vector<std::string> First, Last;
            for (auto [Dim, Range] : llvm::enumerate(Subscripts)) {
                const std::string Stride = " * (hpf_index)sizeof " +
                                           dereferenced(Dim + 1, grouped(Outside.verbatim(Root.Base.Value)));
                First.push_back(grouped(polyText(Outside, N, Range.first)) + Stride);
                Last.push_back(grouped(polyText(Outside, N, Range.second)) + Stride);
            }
            Tests.push_back(
                format("HPF_DENSE_OPEN({0}, {1}, {2}, {3})", Number, llvm::join(First, " + "),
                       llvm::join(Last, " + "),
                       polyText(Outside, N, Subscripts.back().second - Subscripts.back().first + 1)));
        }
    }
    return llvm::join(Tests, " && ");
}

/// Tiles come in any order, but each is in the loop's order within. So each starts afresh and competes at its
/// end.
void Partials::beginTile(Code &Out) const {
    for (const auto &[R, S] : Scalars)
        if (startsEachTile(N, *R))
            Out.line(S.Name + " = " + startOf(*R, S) + ";");
    for (const Ordered &O : Orders) {
        Out.line(O.When + "[0] = 0;");
        for (const Slot &S : O.Of ? O.Slots : std::vector<Slot>())
            Out.line(format("{0} = {1}_initial;", S.Name, S.Field));
    }
}

/// An empty `From` stands for the thread's own variables.
void Partials::takeIfBetter(Code &Out, const Ordered &O, const std::string &Into,
                            const std::string &From) const {
    auto source = [&](const Slot &S) { return From.empty() ? S.Name : From + S.Field; };
    auto later = [&](const std::string &One, const std::string &Other) {
        return format("hpf_is_later({0}{2}, {1}{2}, {3})", One, Other, O.When, Plan.Levels.size());
    };
    std::string Test = later(From, Into);
    if (O.Of)
        Test = format("{0}{2}[0] && (!{1}{2}[0] || {3} || ({4} == {5} && {6}))", From, Into, O.When,
                      isBetter(*O.Of, source(O.Slots[0]), Into + O.Slots[0].Field), source(O.Slots[0]),
                      Into + O.Slots[0].Field, O.Of->Picks.LastWins ? Test : later(Into, From));
    Out.open("if (" + Test + ")");
    for (const Slot &S : O.Slots)
        Out.line(Into + S.Field + " = " + source(S) + ";");
    Out.line(format("__builtin_memcpy({0}{2}, {1}{2}, sizeof {1}{2});", Into, From, O.When));
    Out.close();
}

void Partials::endTile(Code &Out) const {
    for (const Ordered &O : Orders)
        takeIfBetter(Out, O, "hpf_mine->", "");
    for (const auto &[R, S] : Scalars)
        if (const std::string Mine = "hpf_mine->" + S.Field; startsEachTile(N, *R))
            Out.line(Mine + " = " + combined(*R, Mine, S.Name, startOf(*R, S)) + ";");
    if (Leftovers.empty() &&
        llvm::none_of(N.Scratches, [](const auto &Each) { return Each.second.MayBeRead; }))
        return;
    Out.open(format("if (hpf_tile_is_last(hpf_now, hpf_levels, {0}))", Plan.Levels.size()));
    keepScratches(N, Out);
    if (!Leftovers.empty())
        Out.line("hpf_mine->hpf_has_last = 1;");
    for (const Slot &S : Leftovers)
        Out.line(format("__builtin_memcpy({0}, (void *)&{1}, sizeof {1});", arrayIn("hpf_mine", S),
                        privateCopy(N, S.Variable)));
    Out.close();
}

void Partials::endThread(Code &Out) const {
    Binned.endThread(Out);
    for (const auto &[R, S] : Scalars)
        if (!startsEachTile(N, *R))
            Out.line("hpf_mine->" + S.Field + " = " + S.Name + ";");
    for (const Slot &S : Flags)
        Out.line("hpf_mine->" + S.Field + " = " + S.Name + ";");
    for (const VarDecl *Variable : N.Privates)
        releasePrivate(N, Variable, Out);
    for (const auto &[R, S] : Arrays)
        if (R->Storage == Reduction::Table)
            Out.line("hpf_free(" + S.Field + "_room);");
}

/// An empty `Into` stands for the program's arrays.
void Partials::combineArrays(Code &Out, const std::string &Into, const std::string &From) const {
    for (const auto &[R, S] : Arrays) {
        if (Into.empty() && R->Storage == Reduction::Table)
            continue;
        Out.open();
        Out.line(format("{0} *const hpf_x = {1}, *const hpf_y = {2};", S.Type,
                        Into.empty() ? "(void *)" + grouped(Outside.text(S.Item)) : arrayIn(Into, S),
                        arrayIn(From, S)));
        Out.line("hpf_bytes hpf_k;");
        Out.line(format("for (hpf_k = 0; hpf_k < {0}_count; hpf_k++)", S.Field));
        Out.body("hpf_x[hpf_k] = " + combined(*R, "hpf_x[hpf_k]", "hpf_y[hpf_k]", startOf(*R, S)) + ";");
        Out.close();
    }
    for (const Slot &S : Leftovers) {
        Out.line(format("if (((struct hpf_partial *){0})->hpf_has_last)", From));
        Out.body(format("__builtin_memcpy({0}, {1}, sizeof {2});",
                        Into.empty() ? "(void *)&" + S.Name : arrayIn(Into, S), arrayIn(From, S), S.Name));
    }
}

void Partials::scatter(Code &Out) const {
    for (auto [Number, Root] : llvm::enumerate(Plan.Roots)) {
        if (!Root.Scatter)
            continue;
        Out.open(
            format("while ((hpf_left = hpf_loop_scatter(hpf_running, {0}, &hpf_one, &hpf_other)))", Number));
        Out.line(typeOfElement(Outside, *Root.Scatter) + " *hpf_x = hpf_one, *hpf_y = hpf_other;");
        Out.line(format("for (; hpf_left > 0{0}; hpf_left--, hpf_x++, hpf_y++)",
                        N.IsRepeatable ? " && !hpf_hindered" : ""));
        // What lies between the members may be of any type, so it is not even combined with the identity.
        Out.body((Root.Scatter->isOfMembers()
                      ? format("if (__builtin_memcmp(hpf_y, &hpf_identity{0}, sizeof *hpf_y)) ", Number)
                      : "") +
                 "*hpf_x = " +
                 combined(*Root.Scatter, "*hpf_x", "*hpf_y", format("hpf_identity{0}", Number)) + ";");
        Out.close();
    }
}

void Partials::merge(Code &Out) const {
    Out.open("while (hpf_loop_merge(hpf_running, &hpf_one, &hpf_other))");
    Out.line("struct hpf_partial *const hpf_into = hpf_one, *const hpf_from = hpf_other;");
    for (const auto &[R, S] : Scalars)
        Out.line("hpf_into->" + S.Field + " = " +
                 combined(*R, "hpf_into->" + S.Field, "hpf_from->" + S.Field, startOf(*R, S)) + ";");
    for (const Slot &S : Flags)
        Out.line(format("hpf_into->{0} = hpf_into->{0} != 0 || hpf_from->{0} != 0;", S.Field));
    for (const Ordered &O : Orders)
        takeIfBetter(Out, O, "hpf_into->", "hpf_from->");
    Binned.merge(Out);
    combineArrays(Out, "hpf_into", "hpf_from");
    if (!Leftovers.empty())
        Out.line("hpf_into->hpf_has_last |= hpf_from->hpf_has_last;");
    Out.close();
    Out.line("hpf_all = *(struct hpf_partial *)hpf_one;");
}

void Partials::testForRepeat(Code &Out) const {
    std::vector<std::string> Tests;
    for (const Reduction &R : N.Reductions) {
        const auto Own = llvm::find_if(Scalars, [&](const auto &Each) { return Each.first == &R; });
        const std::string Field = Own == Scalars.end() ? "" : Own->second.Field;
        if (R.mindsOrder())
            Tests.push_back(Watched.needsRepeat(R, Field + "_initial", "hpf_all." + Field));
    }
    emitHindrance(llvm::join(Tests, " || "), *Outside.Out.Constructs.at(N.Mark.Loop)->Repeated, Out);
}

void Partials::assignScalars(Code &Out) const {
    for (const auto &[R, S] : Scalars) {
        Out.line(Outside.assignment(S.Item, combined(*R, grouped(Outside.value(S.Item)), "hpf_all." + S.Field,
                                                     startOf(*R, S))) +
                 ";");
        Watched.correct(*R, S.Field + "_initial", Out);
    }
    for (const Ordered &O : Orders) {
        if (!O.Of && !O.Slots[0].Variable)
            continue;
        Out.open("if (hpf_all." + O.When + "[0])");
        for (const Slot &S : O.Slots)
            Out.line((S.Item ? Outside.assignment(S.Item, "hpf_all." + S.Field)
                             : S.Name + " = hpf_all." + S.Field) +
                     ";");
        Out.close();
    }
}

void Partials::combine(Code &Out) const {
    bool Scatters = llvm::any_of(Plan.Roots, [](const RootPlan &Root) { return Root.Scatter; });
    if (isEmpty() && !Scatters) {
        Out.line("hpf_loop_end(hpf_running);");
        leaveScratches(N, Out);
        return Binned.finish(Out);
    }
    Out.line("void *hpf_one, *hpf_other;");
    Out.line(isEmpty()  ? "hpf_index hpf_left;"
             : Scatters ? "struct hpf_partial hpf_all; hpf_index hpf_left;"
                        : "struct hpf_partial hpf_all;");
    auto unlessRepeated = [&](llvm::function_ref<void()> Print) {
        if (N.IsRepeatable)
            Out.open("if (!hpf_hindered)");
        Print();
        if (N.IsRepeatable)
            Out.close();
    };
    if (!isEmpty())
        merge(Out);
    if (N.IsRepeatable)
        testForRepeat(Out);
    if (!Arrays.empty() || !Leftovers.empty())
        unlessRepeated([&] { combineArrays(Out, "", "hpf_one"); });
    auto Tables = llvm::make_filter_range(
        Arrays, [](const auto &Each) { return Each.first->Storage == Reduction::Table; });
    for (const auto &[R, S] : Tables)
        Out.line(format("{0} *const {1}_all = hpf_scratch_create({1}_count * sizeof({0}), {2});", S.Type,
                        S.Field, arrayIn("hpf_one", S)));
    scatter(Out);
    Out.line("hpf_loop_end(hpf_running);");
    leaveScratches(N, Out);
    for (const auto &Each : Tables) {
        unlessRepeated([&] { assignTable(*Each.first, Each.second, Out); });
        Out.line("hpf_free(" + Each.second.Field + "_all);");
    }
    Binned.finish(Out);
    if (!Scalars.empty() || !Orders.empty())
        unlessRepeated([&] { assignScalars(Out); });
}

} // namespace hpf
