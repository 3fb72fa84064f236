// Systems of linear constraints over the integers, solved by isl. Each distinct question is asked once.
#ifndef HPF_DEPENDENCE_SOLVER_H
#define HPF_DEPENDENCE_SOLVER_H

#include "ir/Poly.h"
#include <string>

struct isl_ctx;

namespace hpf {

/// The factor of each name. The empty name stands for 1, and those that start with `p` for parameters.
using LinearSum = std::map<std::string, int64_t>;
enum class SumIs { Zero, NotNegative, NotZero };
/// All of them hold. At most one is `NotZero`.
using Constraints = std::vector<std::pair<LinearSum, SumIs>>;

/// After an error of isl's, or when its budget is spent, the answer is false or none.
class Solver {
public:
    Solver();
    ~Solver();
    Solver(const Solver &) = delete;
    Solver &operator=(const Solver &) = delete;

    bool isEmpty(const Constraints &System);
    /// Whether `Goal` has a solution for all values of the parameters for which each premise has one. A
    /// premise that contradicts the earlier ones is left out.
    bool follows(const Constraints &Goal, const std::vector<Constraints> &Premises);
    /// Whether one of the `Parts` has a solution for all values of the parameters for which `Whole` has.
    bool covers(const std::vector<Constraints> &Parts, const Constraints &Whole);

    /// 1 for the values of the parameters for which there is a solution, and otherwise 0. A name must mean
    /// the same in each call.
    std::optional<Poly> conditionOf(const Constraints &System, const std::map<std::string, Poly> &Parameters,
                                    Atoms &Pool);

private:
    isl_ctx *Context;
    std::map<Constraints, bool> Empty;
    std::map<std::pair<Constraints, std::vector<Constraints>>, bool> Following;
    std::map<Constraints, std::optional<Poly>> Conditions;
};

} // namespace hpf

#endif
