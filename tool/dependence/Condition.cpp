// Has isl write an expression for the set, and translates that.
#include "dependence/Condition.h"
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/set.h>
#include <isl/val.h>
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

std::optional<Poly> conditionOf(isl_set *Values, const std::map<std::string, Poly> &Parameters, Atoms &Pool) {
    const Owned<isl_ast_build> Build(isl_ast_build_from_context(isl_set_universe(isl_set_get_space(Values))),
                                     isl_ast_build_free);
    return translate(isl_ast_build_expr_from_set(Build.get(), isl_set_coalesce(Values)), Parameters, Pool);
}

} // namespace hpf
