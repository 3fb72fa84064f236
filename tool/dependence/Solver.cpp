// Builds sets from matrices, and translates the expressions that isl writes for them.
#include "dependence/Solver.h"
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <llvm/ADT/STLExtras.h>
#include <memory>

namespace hpf {

template <class T> using Owned = std::unique_ptr<T, T *(*)(T *)>;

static std::optional<Poly> apply(isl_ast_expr_op_type Operator, const Poly &A, const Poly &B, Atoms &Pool) {
    switch (Operator) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
        return Pool.select(Atom::IfZero, A, 0, B);
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
        return Pool.select(Atom::IfZero, A, B, 1);
    case isl_ast_expr_op_eq:
        return Pool.select(Atom::IfZero, A - B, 1, 0);
    case isl_ast_expr_op_ge:
        return Pool.select(Atom::IfPositive, A - B, 1, 0);
    case isl_ast_expr_op_le:
        return Pool.select(Atom::IfPositive, B - A, 1, 0);
    case isl_ast_expr_op_add:
        return A + B;
    case isl_ast_expr_op_sub:
    case isl_ast_expr_op_minus:
        return A - B;
    case isl_ast_expr_op_mul:
        return A * B;
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q:
        return Pool.divide(A, B);
    case isl_ast_expr_op_fdiv_q:
        return Pool.divide(Pool.select(Atom::IfPositive, A, A, A - B + 1), B);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
        return Pool.remainder(A, B);
    default:
        return std::nullopt;
    }
}

static std::optional<Poly> translate(isl_ast_expr *Taken, const std::map<std::string, Poly> &Parameters,
                                     Atoms &Pool) {
    const Owned<isl_ast_expr> E(Taken, isl_ast_expr_free);
    const isl_ast_expr_type Type = isl_ast_expr_get_type(Taken);
    if (Type == isl_ast_expr_id)
        return Parameters.at(isl_id_get_name(Owned<isl_id>(isl_ast_expr_get_id(Taken), isl_id_free).get()));
    if (Type == isl_ast_expr_int) {
        const Owned<isl_val> Value(isl_ast_expr_get_val(Taken), isl_val_free);
        const int64_t Number = isl_val_get_num_si(Value.get());
        return isl_val_cmp_si(Value.get(), Number) == 0 ? std::optional<Poly>(Number) : std::nullopt;
    }
    const int Count = Type == isl_ast_expr_op ? isl_ast_expr_op_get_n_arg(Taken) : 0;
    if (Count != 1 && Count != 2)
        return std::nullopt;
    auto operand = [&](int Number) {
        return translate(isl_ast_expr_op_get_arg(Taken, Number), Parameters, Pool);
    };
    const std::optional<Poly> Left = Count == 2 ? operand(0) : Poly(), Right = operand(Count - 1);
    return Left && Right ? apply(isl_ast_expr_op_get_type(Taken), *Left, *Right, Pool) : std::nullopt;
}

static Owned<isl_set> own(isl_set *Set) { return {Set, isl_set_free}; }

/// The part of the solutions in which the sum that is not zero has this sign. Takes over the space.
static isl_set *convexPart(isl_space *Space, const Constraints &System,
                           const std::map<std::string, int> &Columns, int Sign) {
    isl_ctx *Context = isl_space_get_ctx(Space);
    isl_mat *Equalities = isl_mat_alloc(Context, 0, Columns.size()),
            *Inequalities = isl_mat_alloc(Context, 0, Columns.size());
    for (const auto &[Sum, Is] : System) {
        isl_mat *&Rows = Is == SumIs::Zero ? Equalities : Inequalities;
        const int Row = isl_mat_rows(Rows);
        Rows = isl_mat_add_zero_rows(Rows, 1);
        for (const auto &[Name, Column] : Columns) {
            const auto Term = Sum.find(Name);
            int64_t Factor = Term == Sum.end() ? 0 : Term->second;
            if (Is == SumIs::NotZero)
                Factor = Factor * Sign - (Name.empty() ? 1 : 0);
            if (Factor != 0)
                Rows = isl_mat_set_element_val(Rows, Row, Column, isl_val_int_from_si(Context, Factor));
        }
    }
    return isl_set_from_basic_set(isl_basic_set_from_constraint_matrices(
        Space, Equalities, Inequalities, isl_dim_cst, isl_dim_param, isl_dim_set, isl_dim_div));
}

/// Also renews the budget.
static isl_set *solutionsOf(isl_ctx *Context, const Constraints &System) {
    isl_ctx_reset_operations(Context);
    std::map<std::string, int> Columns{{"", 0}};
    for (const auto &[Sum, Is] : System)
        for (const auto &[Name, Factor] : Sum)
            Columns.try_emplace(Name, 0);
    isl_space *Space = isl_space_params_alloc(Context, 0);
    int Parameters = 0, Variables = 0;
    for (auto &[Name, Column] : Columns)
        if (Name[0] == 'p') {
            Space = isl_space_add_param_id(Space, isl_id_alloc(Context, Name.c_str(), nullptr));
            Column = ++Parameters;
        }
    for (auto &[Name, Column] : Columns)
        if (!Name.empty() && Name[0] != 'p')
            Column = Parameters + ++Variables;
    Space = isl_space_add_unnamed_tuple_ui(Space, Variables);
    if (!Space)
        return nullptr;
    if (!llvm::is_contained(llvm::make_second_range(System), SumIs::NotZero))
        return convexPart(Space, System, Columns, 1);
    isl_set *Below = convexPart(isl_space_copy(Space), System, Columns, -1);
    return isl_set_union(Below, convexPart(Space, System, Columns, 1));
}

Solver::Solver() : Context(isl_ctx_alloc()) {
    constexpr unsigned long Budget = 200000;
    isl_options_set_on_error(Context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(Context, Budget);
}

Solver::~Solver() { isl_ctx_free(Context); }

bool Solver::isEmpty(const Constraints &System) {
    auto [Answer, IsNew] = Empty.try_emplace(System);
    if (IsNew)
        Answer->second = isl_set_is_empty(own(solutionsOf(Context, System)).get()) == isl_bool_true;
    return Answer->second;
}

bool Solver::follows(const Constraints &Goal, const std::vector<Constraints> &Premises) {
    auto [Answer, IsNew] = Following.try_emplace({Goal, Premises});
    if (!IsNew)
        return Answer->second;
    auto values = [&](const Constraints &System) {
        return own(isl_set_params(solutionsOf(Context, System)));
    };
    Owned<isl_set> Given = values({});
    for (const Constraints &Premise : Premises) {
        Owned<isl_set> Both = own(isl_set_intersect(isl_set_copy(Given.get()), values(Premise).release()));
        if (isl_set_is_empty(Both.get()) == isl_bool_false)
            Given = std::move(Both);
    }
    return Answer->second = isl_set_is_subset(Given.get(), values(Goal).get()) == isl_bool_true;
}

bool Solver::covers(const std::vector<Constraints> &Parts, const Constraints &Whole) {
    auto values = [&](const Constraints &System) { return isl_set_params(solutionsOf(Context, System)); };
    Owned<isl_set> Left = own(values(Whole));
    for (const Constraints &Part : Parts)
        Left = own(isl_set_subtract(Left.release(), values(Part)));
    return isl_set_is_empty(Left.get()) == isl_bool_true;
}

std::optional<Poly> Solver::conditionOf(const Constraints &System,
                                        const std::map<std::string, Poly> &Parameters, Atoms &Pool) {
    auto [Answer, IsNew] = Conditions.try_emplace(System);
    if (!IsNew)
        return Answer->second;
    isl_set *Values = isl_set_params(solutionsOf(Context, System));
    const Owned<isl_ast_build> Build(isl_ast_build_from_context(isl_set_universe(isl_set_get_space(Values))),
                                     isl_ast_build_free);
    return Answer->second = translate(isl_ast_build_expr_from_set(Build.get(), isl_set_coalesce(Values)),
                                      Parameters, Pool);
}

} // namespace hpf
