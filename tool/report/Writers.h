// The three formats of an explanation, and the phrases that they share.
#ifndef HPF_REPORT_WRITERS_H
#define HPF_REPORT_WRITERS_H

#include "report/Facts.h"

namespace hpf {

std::string asText(const Unit &U, const Subject &S);
std::string asText(const Unit &U, const std::vector<Subject> &All);
std::string asJson(const Unit &U, const std::vector<Subject> &All);
std::string asHtml(const Unit &U, const std::vector<Subject> &All);

/// The source may be in any encoding.
std::string asUtf8(llvm::StringRef Text);

/// Where a macro is used, and by the file's real lines.
clang::PresumedLoc placeOf(const Unit &U, clang::SourceLocation Loc);
clang::PresumedLoc mainFile(const Unit &U);

/// `process`, or `thread`
const char *processorNoun(const Unit &U);
/// `4 processes`
std::string processorCount(const Unit &U);
/// `1000 x 1000 elements on 4 processes (2 x 2), if n = 1000`
std::string caption(const Unit &U, const Example &E);
/// `i = 1..249, j = 1..998`
std::string shareText(const Example &E, const Share &S);
/// `; receives 7984 bytes from 0, 7984 from 2`, or nothing.
std::string receiptsText(const Example &E, unsigned To);
/// `6 messages, 47904 bytes; not counted: reductions`. Empty for an array, or without processes.
std::string trafficSummary(const Unit &U, const Example &E);

/// For CSS.
std::string colorOf(unsigned Processor);
/// The pictures of the HTML page, as SVG elements. They hold numbers and no text of the program.
std::string ownersFigure(const Picture &Drawing);
/// A row for each sender and a column for each receiver, among the first `Processors`.
std::string trafficFigure(const std::vector<Traffic> &Messages, unsigned Processors);

} // namespace hpf

#endif
