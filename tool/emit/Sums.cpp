// Prints buffers, bins and tallies.
#include "emit/Sums.h"

using namespace clang;

namespace hpf {

void Sums::add(const Reduction &R, const std::string &Type) {
    const Unit &U = Outside.U;
    StringRef Code = typeCode(U.Context, R.Element);
    if (Code == "HPF_BYTES")
        U.Report.error(R.Item->getSourceRange(),
                       "-fhpf-reproducible cannot sum " + quoted(R.Element.getAsString()));
    Sum Added{&R, format("hpf_sum{0}", Scalars.size() + Arrays.size()), Type, Code.str()};
    (R.Storage == Reduction::Scalar ? Scalars : Arrays).push_back(Added);
    for (const Expr *Store : R.Stores)
        forEachPart(Store, [&](const Stmt *S) {
            if (isa<Expr>(S) && !isa<ParenExpr, ImplicitCastExpr>(S) &&
                sameExpression(cast<Expr>(S), storedBy(Store)))
                Targets.insert(S);
        });
}

void Sums::declareTallies(Code &Out) const {
    for (const Sum &S : Arrays)
        Out.line(format("hpf_tally *const {0} = hpf_tally_create({1}, {2});", S.Name, S.Code,
                        Outside.text(S.Of->Item)));
}

void Sums::declareFields(Code &Out) const {
    for (const Sum &S : Scalars)
        Out.line(format("hpf_bins {0}[2];", S.Name));
}

void Sums::declareInThread(Code &Out) const {
    for (const Sum &S : Scalars) {
        Out.line(format("{0} {1}_terms[HPF_TERMS] __attribute__((__aligned__(64)));", S.Type, S.Name));
        Out.line(format("hpf_index {0}_count = 0;", S.Name));
    }
}

void Sums::beginThread(Code &Out) const {
    for (const Sum &S : Scalars)
        Out.line(format("__builtin_memset(hpf_mine->{0}, 0, sizeof hpf_mine->{0});", S.Name));
}

std::optional<std::string> Sums::rewrite(const Expr *E, bool HasRoom, PartsPrinter WithParts) const {
    if (Targets.count(E))
        return "hpf_term";
    for (const Sum &S : Scalars)
        if (llvm::is_contained(S.Of->Stores, E))
            return format(HasRoom ? "HPF_BIN({0}, {2})" : "(HPF_MAKE_ROOM({0}, {1}, 1), HPF_BIN({0}, {2}))",
                          S.Name, S.Code, WithParts(E));
    for (const Sum &S : Arrays)
        if (llvm::is_contained(S.Of->Stores, E))
            return format("HPF_TALLY({0}, ({1}), {2})", S.Name, WithParts(storedBy(E)), WithParts(E));
    return std::nullopt;
}

void Sums::makeRoom(const std::string &Trips, Code &Out) const {
    for (const Sum &S : Scalars)
        Out.line(format("HPF_MAKE_ROOM({0}, {1}, {2} * {3});", S.Name, S.Code, S.Of->Stores.size(), Trips));
}

void Sums::endThread(Code &Out) const {
    for (const Sum &S : Scalars)
        Out.line(format("hpf_bins_add(hpf_mine->{0}, {1}, {0}_terms, {0}_count);", S.Name, S.Code));
}

void Sums::merge(Code &Out) const {
    for (const Sum &S : Scalars)
        Out.line(format("hpf_bins_merge(hpf_into->{0}, hpf_from->{0}, 2);", S.Name));
}

void Sums::finish(Code &Out) const {
    for (const Sum &S : Scalars) {
        Out.open();
        Out.line(format("{0} hpf_total = {1};", S.Type, Outside.value(S.Of->Item)));
        Out.line(format("hpf_bins_finish(hpf_all.{0}, {1}, &hpf_total);", S.Name, S.Code));
        Out.line(Outside.assignment(S.Of->Item, "hpf_total") + ";");
        Out.close();
    }
    for (const Sum &S : Arrays)
        Out.line("hpf_tally_finish(" + S.Name + ");");
}

} // namespace hpf
