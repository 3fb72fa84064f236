// Prints private variables, reductions and last values.
#include "emit/Partials.h"
#include "analysis/Reproducible.h"
#include "emit/Loops.h"

using namespace clang;

namespace hpf {

static std::string identity(const ASTContext &Context, const Reduction &R) {
    switch (R.Op) {
    case ReductionOp::Add:
        return R.Element->isRealFloatingType() ? "-0.0" : "0";
    case ReductionOp::Multiply:
    case ReductionOp::And:
        return "1";
    case ReductionOp::BitAnd:
        return "-1";
    case ReductionOp::Min:
    case ReductionOp::Max:
        break;
    default:
        return "0";
    }
    bool IsMax = R.Op == ReductionOp::Max;
    if (R.Element->isFloatingType())
        return IsMax ? "-__builtin_inf()" : "__builtin_inf()";
    if (R.Element->isUnsignedIntegerOrEnumerationType())
        return IsMax ? "0" : "-1";
    std::string Half =
        format("(({0})1 << {1})", R.Element.getCanonicalType().getUnqualifiedType().getAsString(),
               Context.getIntWidth(R.Element) - 2);
    return IsMax ? format("-{0} * 2", Half) : format("{0} - 1 + {0}", Half);
}

static std::string typeOfElement(const Rewriter &R, const Reduction &Of) {
    if (Of.isOfMembers())
        return Of.Element.getCanonicalType().getUnqualifiedType().getAsString(
            R.U.Context.getPrintingPolicy());
    QualType Type = Of.Item->getType();
    unsigned Stars = Of.Storage == Reduction::Scalar ? 0
                     : Type->isPointerType()         ? 1 + arrayRank(Type->getPointeeType())
                                                     : arrayRank(Type);
    return "HPF_VALUE_TYPE(" + dereferenced(Stars, grouped(R.verbatim(Of.Item))) + ")";
}

Partials::Slot Partials::slotFor(const Reduction &R) {
    std::string Field = format("hpf_r{0}", Count++);
    const VarDecl *Variable = R.Storage == Reduction::Scalar ? variableOf(R.Item) : nullptr;
    if (!Variable)
        for (const Expr *Use : R.Uses)
            Names[Use] = R.Storage == Reduction::Array ? "(*" + Field + ")" : Field;
    return {typeOfElement(Outside, R), Variable ? Variable->getName().str() : Field, Field, R.Item, nullptr};
}

Partials::Partials(Rewriter &Outside, const LoopPlan &Plan)
    : Outside(Outside), Plan(Plan), N(*Plan.N), Binned(Outside) {
    for (const Reduction &R : N.Reductions) {
        if (isReproducibleSum(N.P.U, R)) {
            Binned.add(R, typeOfElement(Outside, R));
            continue;
        }
        if (R.Storage == Reduction::Scatter)
            continue;
        if (R.Locations.empty()) {
            (R.Storage == Reduction::Array ? Arrays : Scalars).emplace_back(&R, slotFor(R));
            continue;
        }
        Orders.push_back({{slotFor(R)}, &R, format("hpf_when{0}", Orders.size())});
        for (const Reduction &Location : R.Locations)
            Orders.back().Slots.push_back(slotFor(Location));
    }
    for (const VarDecl *Variable : Plan.LastValues) {
        Slot S{format("HPF_VALUE_TYPE({0})", Variable->getName()), Variable->getName().str(),
               format("hpf_r{0}", Count++), nullptr, Variable};
        Orders.push_back({{S}, nullptr, format("hpf_when{0}", Orders.size())});
    }
}

/// A static array may be too large for a thread's stack.
bool Partials::isOnHeap(const VarDecl *Variable) const {
    constexpr int64_t Small = 64L << 10;
    QualType Type = Variable->getMostRecentDecl()->getType();
    return Type->isConstantArrayType() && !Type->isVariablyModifiedType() &&
           N.P.U.Context.getTypeSizeInChars(Type).getQuantity() > Small;
}

std::optional<std::string> Partials::nameOf(const Expr *Use) const {
    if (const VarDecl *Variable = isa<DeclRefExpr>(Use) ? variableOf(Use) : nullptr;
        N.New.count(Variable) && isOnHeap(Variable))
        return "(*hpf_new_" + Variable->getName().str() + ")";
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
    if (!Assignment || Assignment->getOpcode() != BO_Assign)
        return std::nullopt;
    for (const Ordered &O : Orders) {
        if (O.Of ? !llvm::is_contained(O.Of->Stores, Store)
                 : variableOf(Assignment->getLHS()) != O.Slots[0].Variable)
            continue;
        std::string Text = O.When + "[0] = 1";
        for (auto [Number, L] : llvm::enumerate(Plan.Levels)) {
            std::string Sign = L.L->direction() > 0 ? ""
                               : L.L->direction() < 0
                                   ? "-"
                                   : format("(hpf_levels[{0}].hpf_step < 0 ? -1 : 1) * ", Number);
            Text += format(", {0}[{1}] = {2}(hpf_index){3}", O.When, Number + 1, Sign,
                           L.L->Head.Index->getName());
        }
        return Text;
    }
    return std::nullopt;
}

std::string Partials::arrayIn(const std::string &Partial, const Slot &S) const {
    return format("(void *)((char *){0} + {1}_at)", Partial, S.Field);
}

std::string Partials::declare(Code &Out) const {
    for (auto [Number, Root] : llvm::enumerate(Plan.Roots))
        if (Root.Scatter)
            Out.line(format("const {0} hpf_identity{1} = {2};", typeOfElement(Outside, *Root.Scatter), Number,
                            identity(N.P.U.Context, *Root.Scatter)));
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
    if (Scalars.empty() && Orders.empty())
        Out.line("char hpf_nothing;");
    Out.close(";");

    auto keepInitial = [&](const Slot &S) {
        Out.line(format("const {0} {1}_initial = {2};", S.Type, S.Field, Outside.value(S.Item)));
    };
    for (const auto &[R, S] : Scalars)
        if (R->isLogical())
            keepInitial(S);
    for (const Ordered &O : Orders)
        if (O.Of)
            llvm::for_each(O.Slots, keepInitial);
    std::string End = "sizeof(struct hpf_partial)";
    for (const auto &[R, S] : Arrays) {
        Out.line(
            format("const hpf_bytes {0}_at = ({1} + 63) / 64 * 64, {0}_count = sizeof {2} / sizeof({3});",
                   S.Field, End, grouped(Outside.verbatim(S.Item)), S.Type));
        End = format("{0}_at + sizeof {1}", S.Field, grouped(Outside.verbatim(S.Item)));
    }
    return End;
}

void Partials::declareInThread(Code &Out) const {
    if (!isEmpty())
        Out.line("struct hpf_partial *const hpf_mine = hpf_loop_partial(hpf_running);");
    for (const auto &[R, S] : Arrays)
        Out.line(format("__typeof__({0}) *const {1} = {2};", Outside.verbatim(S.Item), S.Field,
                        arrayIn("hpf_mine", S)));
    for (const VarDecl *Variable : N.Privates)
        Out.line(format(isOnHeap(Variable)
                            ? "__typeof__({0}) *const hpf_new_{0} = hpf_scratch_create(sizeof {0});"
                            : "__typeof__({0}) {0};",
                        Variable->getName()));
    for (const auto &[R, S] : Scalars)
        Out.line(format("{0} {1} = {2};", S.Type, S.Name,
                        R->isLogical() ? S.Field + "_initial" : identity(N.P.U.Context, *R)));
    for (const Ordered &O : Orders) {
        for (const Slot &S : O.Of ? O.Slots : std::vector<Slot>())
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
        Out.line(format("    (({0} *){1})[hpf_k] = {2};", S.Type, S.Field, identity(N.P.U.Context, *R)));
    }
    for (const Ordered &O : Orders)
        Out.line("hpf_mine->" + O.When + "[0] = 0;");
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
        Test = format("{0}{2}[0] && (!{1}{2}[0] || {3} {4} {5} || ({3} == {5} && {6}))", From, Into, O.When,
                      source(O.Slots[0]), O.Of->Op == ReductionOp::Max ? ">" : "<", Into + O.Slots[0].Field,
                      O.Of->LastWins ? Test : later(Into, From));
    Out.open("if (" + Test + ")");
    for (const Slot &S : O.Slots)
        Out.line(Into + S.Field + " = " + source(S) + ";");
    Out.line(format("__builtin_memcpy({0}{2}, {1}{2}, sizeof {1}{2});", Into, From, O.When));
    Out.close();
}

void Partials::endTile(Code &Out) const {
    for (const Ordered &O : Orders)
        takeIfBetter(Out, O, "hpf_mine->", "");
}

void Partials::endThread(Code &Out) const {
    Binned.endThread(Out);
    for (const auto &[R, S] : Scalars)
        Out.line("hpf_mine->" + S.Field + " = " + S.Name + ";");
    for (const VarDecl *Variable : N.Privates)
        if (isOnHeap(Variable))
            Out.line("hpf_free(hpf_new_" + Variable->getName() + ");");
}

std::string Partials::combined(const Reduction &R, const Slot &S, const std::string &Into,
                               const std::string &From) const {
    // A flag starts from the program's value, and keeps it unless an iteration changes it.
    if (R.isLogical() && R.Storage == Reduction::Scalar)
        return format("{1} != {2}_initial && ({0} == {2}_initial || {3}{1}) ? {1} : {0}", Into, From, S.Field,
                      R.Op == ReductionOp::And ? "!" : "");
    if (R.isLogical())
        return format("{1} != {2} ? {1} : {0}", Into, From, identity(N.P.U.Context, R));
    if (R.Op != ReductionOp::Min && R.Op != ReductionOp::Max)
        return format(R.Element->isBooleanType() && R.Op == ReductionOp::Multiply ? "{0} && {2}"
                                                                                  : "{0} {1} {2}",
                      Into, spelling(R.Op), From);
    std::string Test = format("{0} {1} {2}", From, R.Op == ReductionOp::Max ? ">" : "<", Into);
    if (!R.Extremes.empty())
        Test += format(" || (__builtin_isnan({0}) && {1} != {2})", Into, From, identity(N.P.U.Context, R));
    return format("{0} ? {1} : {2}", Test, From, Into);
}

/// An empty `Into` stands for the program's arrays.
void Partials::combineArrays(Code &Out, const std::string &Into, const std::string &From) const {
    for (const auto &[R, S] : Arrays) {
        Out.open("");
        Out.line(format("{0} *const hpf_x = {1}, *const hpf_y = {2};", S.Type,
                        Into.empty() ? "(void *)" + grouped(Outside.text(S.Item)) : arrayIn(Into, S),
                        arrayIn(From, S)));
        Out.line("hpf_bytes hpf_k;");
        Out.line(format("for (hpf_k = 0; hpf_k < {0}_count; hpf_k++)", S.Field));
        Out.line("    hpf_x[hpf_k] = " + combined(*R, S, "hpf_x[hpf_k]", "hpf_y[hpf_k]") + ";");
        Out.close();
    }
}

void Partials::scatter(Code &Out) const {
    for (auto [Number, Root] : llvm::enumerate(Plan.Roots)) {
        if (!Root.Scatter)
            continue;
        Out.open(
            format("while ((hpf_left = hpf_loop_scatter(hpf_running, {0}, &hpf_one, &hpf_other)))", Number));
        Out.line(typeOfElement(Outside, *Root.Scatter) + " *hpf_x = hpf_one, *hpf_y = hpf_other;");
        Out.line("for (; hpf_left > 0; hpf_left--, hpf_x++, hpf_y++)");
        // What lies between the members may be of any type, so it is not even combined with the identity.
        if (Root.Scatter->isOfMembers())
            Out.line(format("  if (__builtin_memcmp(hpf_y, &hpf_identity{0}, sizeof *hpf_y))", Number));
        Out.line("    *hpf_x = " + combined(*Root.Scatter, {}, "*hpf_x", "*hpf_y") + ";");
        Out.close();
    }
}

void Partials::combine(Code &Out) const {
    bool Scatters = llvm::any_of(Plan.Roots, [](const RootPlan &Root) { return Root.Scatter; });
    if (isEmpty() && !Scatters) {
        Out.line("hpf_loop_end(hpf_running);");
        return Binned.settle(Out);
    }
    Out.open("");
    Out.line("void *hpf_one, *hpf_other;");
    Out.line(isEmpty()  ? "hpf_index hpf_left;"
             : Scatters ? "struct hpf_partial hpf_all; hpf_index hpf_left;"
                        : "struct hpf_partial hpf_all;");
    if (!isEmpty()) {
        Out.open("while (hpf_loop_merge(hpf_running, &hpf_one, &hpf_other))");
        Out.line("struct hpf_partial *const hpf_into = hpf_one, *const hpf_from = hpf_other;");
        for (const auto &[R, S] : Scalars)
            Out.line("hpf_into->" + S.Field + " = " +
                     combined(*R, S, "hpf_into->" + S.Field, "hpf_from->" + S.Field) + ";");
        for (const Ordered &O : Orders)
            takeIfBetter(Out, O, "hpf_into->", "hpf_from->");
        Binned.merge(Out);
        combineArrays(Out, "hpf_into", "hpf_from");
        Out.close();
        Out.line("hpf_all = *(struct hpf_partial *)hpf_one;");
        combineArrays(Out, "", "hpf_one");
    }
    scatter(Out);
    Out.line("hpf_loop_end(hpf_running);");
    Binned.settle(Out);
    for (const auto &[R, S] : Scalars)
        Out.line(Outside.assignment(S.Item,
                                    combined(*R, S, grouped(Outside.value(S.Item)), "hpf_all." + S.Field)) +
                 ";");
    for (const Ordered &O : Orders) {
        Out.open("if (hpf_all." + O.When + "[0])");
        for (const Slot &S : O.Slots)
            Out.line((S.Item ? Outside.assignment(S.Item, "hpf_all." + S.Field)
                             : S.Name + " = hpf_all." + S.Field) +
                     ";");
        Out.close();
    }
    Out.close();
}

} // namespace hpf
