// The places at which pointers pass from one file to another.
#ifndef HPF_LINK_PORT_H
#define HPF_LINK_PORT_H

#include <string>
#include <tuple>

namespace hpf {

struct Port {
    /// What passes an `Order` is not a pointer, but the wish for a mapping; see <hpf/orders.h>.
    enum KindType { Parameter, Result, Variable, Member, Order } Kind = Parameter;
    /// A name that the linker knows; `tag.member`; `(pxp)` for all functions whose address is taken and that
    /// have such parameters; or `@name` for a static function.
    std::string Symbol;
    unsigned Slot = 0; ///< The number of a parameter; or of an outlet, with the tables behind it.

    auto key() const { return std::tie(Kind, Symbol, Slot); }
    bool operator<(const Port &Other) const { return key() < Other.key(); }
};

/// Where a file's graph of pointers meets a port. The pointers that lie in the memory behind the port's own
/// pointer pass both ways, whatever the role.
struct Terminal {
    enum RoleType {
        Sends,
        Receives,
        Shares,
        Lends ///< Nothing passes, but a function can reach the pointer through its argument.
    };

    Port At;
    RoleType Role = Sends;
    unsigned Node = 0;
    unsigned Levels = 0;  ///< Of pointers, as 2 for `double **`. The file wants no facts about deeper ones.
    bool IsOwner = false; ///< The file defines the function.
    bool IsHarmless = false; ///< The function keeps no argument, even if no file defines it.
};

/// Pointers are followed through so many levels of memory.
constexpr unsigned MostLevels = 8;

} // namespace hpf

#endif
