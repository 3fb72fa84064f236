// Prints the choice between a loop's usual form and its as-written one.
#ifndef HPF_EMIT_REGIONS_H
#define HPF_EMIT_REGIONS_H

#include "emit/Rewriter.h"

namespace hpf {

/// Declares `hpf_place`, the loop's hpf_region_site, and `hpf_text`, its hpf_region.
void describeRegion(Rewriter &Outside, const clang::Stmt *Loop, const Region &R, Code &Out);

/// For a loop that is not itself parallel. `Usual` gives its text if it is not cut between its trips.
std::string emitRegion(Rewriter &Outside, const clang::Stmt *Loop, const Region &R,
                       llvm::function_ref<std::string()> Usual);

/// The loop without accessors, and with no loop in parallel, after these pragmas. If it `Resumes`, it does
/// not set its index again.
void emitAsWritten(Output &To, const clang::Stmt *Loop, bool IsPrincipal, Code &Out,
                   const std::string &Pragmas = "", bool Resumes = false);
/// The definition of `hpf_plain_f`, for arguments that are plain memory.
std::string plainCopyOf(Output &To, const clang::FunctionDecl *Function);

/// The initializer of an hpf_obstacle.
std::string obstacleText(const Obstacle &Why);
/// Points `hpf_hindered` to the obstacle if the test holds.
void emitHindrance(const std::string &Test, const Obstacle &Why, Code &Out);

} // namespace hpf

#endif
