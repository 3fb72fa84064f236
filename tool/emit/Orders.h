// Prints the calls of named allocators and deallocators, and the wrappers behind them; see <hpf/orders.h>.
#ifndef HPF_EMIT_ORDERS_H
#define HPF_EMIT_ORDERS_H

#include "emit/Rewriter.h"

namespace hpf {

/// The expression's text, if it has a part in an order. `Usual` gives the text that it has otherwise.
std::optional<std::string> emitInOrder(Rewriter &R, const clang::Expr *E,
                                       llvm::function_ref<std::string()> Usual);

/// If the statement is a wrapper's body, adds the declaration that takes the order.
void takeOrder(const Rewriter &R, const clang::Stmt *S, Replacements &Edits);

} // namespace hpf

#endif
