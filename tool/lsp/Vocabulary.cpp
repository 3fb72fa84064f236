// The words of directives. docs/language.md is the full account.
#include "lsp/Vocabulary.h"
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace hpf {

ArrayRef<Keyword> allKeywords() {
    static const Keyword Keywords[] = {
        {Keyword::Directive, "processors", "processors p[2][*]",
         "Declares an arrangement of abstract processors."},
        {Keyword::Directive, "template", "template t[n][m]",
         "Declares an index space without storage, to distribute and to align with."},
        {Keyword::Directive, "distribute", "distribute a[block][*]",
         "Divides an array among the processors, with one format for each dimension."},
        {Keyword::Directive, "align", "align b[i][j] with a[j][i]",
         "Puts each element where the named element of an array or template lies."},
        {Keyword::Directive, "shape", "shape u[n][m]", "Gives the extents of what a pointer points to."},
        {Keyword::Directive, "shadow", "shadow a[1][1:2]",
         "Reserves room for the neighbors' elements at once."},
        {Keyword::Directive, "dynamic", "dynamic a", "Says that an array may be remapped."},
        {Keyword::Directive, "redistribute", "redistribute a[*][block]",
         "Moves an array, and those aligned with it, to another distribution."},
        {Keyword::Directive, "realign", "realign b[i] with t[i + 1]", "Moves an array to another alignment."},
        {Keyword::Directive, "inherit", "inherit x", "Lets a pointer take whatever mapping its array has."},
        {Keyword::Directive, "allocator", "allocator xmalloc", "Names a function that returns a new block."},
        {Keyword::Directive, "deallocator", "deallocator xfree", "Names a function that frees a block."},
        {Keyword::Directive, "independent", "independent",
         "Asserts that no iteration of the next loop writes what another reads or writes."},
        {Keyword::Directive, "forall", "forall",
         "Runs each statement of the next loop for all indices: first every read, then every store."},
        {Keyword::Directive, "on home", "on home(a[i][*])",
         "Runs the iteration, or the next statement, on the owner of an element."},
        {Keyword::Directive, "pure", "pure", "Asserts that the next function has no side effects."},
        {Keyword::Directive, "extrinsic", "extrinsic(local)",
         "Says that the next function runs outside the model, on local sections or on one process."},
        {Keyword::Clause, "new", "new(work)", "Gives each iteration its own copy of these variables."},
        {Keyword::Clause, "private", "private(work)", "The same as 'new'."},
        {Keyword::Clause, "reduction", "reduction(+: total)",
         "Combines the iterations' updates of these variables. The operator may be left out."},
        {Keyword::Clause, "on home", "on home(a[i][*])", "Runs each iteration on the owner of an element."},
        {Keyword::Clause, "resident", "resident", "Asserts that the loop needs no communication."},
        {Keyword::Format, "block", "block, block(k)", "One run of consecutive elements for each processor."},
        {Keyword::Format, "cyclic", "cyclic, cyclic(k)",
         "Deals out runs of k elements, or single ones, in turn."},
        {Keyword::Format, "gen_block", "gen_block(sizes)",
         "Consecutive runs whose lengths stand in an integer array."},
        {Keyword::Format, "indirect", "indirect(map)", "Element i belongs to processor map[i]."},
        {Keyword::Operator, "min", "reduction(min: m)", "Keeps the least value."},
        {Keyword::Operator, "max", "reduction(max: m)", "Keeps the greatest value."},
        {Keyword::Operator, "minloc", "reduction(minloc: m, row)",
         "Keeps the least value, and what is assigned along with it."},
        {Keyword::Operator, "maxloc", "reduction(maxloc: m, row)",
         "Keeps the greatest value, and what is assigned along with it."},
        {Keyword::Extrinsic, "local", "extrinsic(local)",
         "Every process calls the function on its own sections."},
        {Keyword::Extrinsic, "serial", "extrinsic(serial)", "Process 0 calls the function on whole arrays."},
        {Keyword::DeferredNest, "onto", "distribute a[block] onto p", "Names the arrangement of processors."},
        {Keyword::DeferredNest, "with", "align b[i] with a[i]", "Names the array or template to align with."},
        {Keyword::DeferredNest, "home", "on home(a[i][*])", "Names the element whose owner does the work."},
    };
    return Keywords;
}

std::optional<StringRef> directiveBefore(StringRef Text, size_t Offset) {
    Text = Text.take_front(Offset);
    size_t Begin = Text.rfind('\n');
    while (Begin != StringRef::npos && Text.take_front(Begin).rtrim('\r').ends_with("\\"))
        Begin = Text.rfind('\n', Begin);
    static const Regex Pattern(
        "(^[ \t]*#[ \t]*pragma[ \t]+|_Pragma[ \t]*\\([ \t]*\"[ \t]*)hpf([ \t\\][^\"]*)$");
    SmallVector<StringRef> Parts;
    if (!Pattern.match(Text.substr(Begin + 1), &Parts) || Parts[2].contains("//") ||
        Parts[2].count("/*") > Parts[2].count("*/"))
        return std::nullopt;
    return Parts[2];
}

} // namespace hpf
