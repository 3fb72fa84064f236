// What there is to say about a file's arrays and loops. Remarks, explanations and hovers all print this.
#ifndef HPF_REPORT_FACTS_H
#define HPF_REPORT_FACTS_H

#include "passes/Common.h"

namespace hpf {

/// `Note` is for what an earlier stage has said through Reporter::remark.
enum class Topic {
    Ownership,
    Home,
    Communication,
    Reduction,
    Temporary,
    SlowPath,
    Condition,
    Optimization,
    Note
};

const char *spelling(Topic About);

struct Fact {
    Topic About;
    clang::SourceRange Where;
    std::string Text;
    std::string Set = {}; ///< The same in set notation, where `p` is any processor.
};

/// What one processor has of an array or of a loop: `Count` of the points in the spans.
struct Share {
    struct Span {
        int64_t Low, High, Step;
    };

    std::optional<int64_t> Count; ///< None if inner bounds leave out some of the points.
    std::vector<Span> Spans;      ///< Empty if it has nothing.

    bool isWhole() const;
};

struct Traffic {
    unsigned From, To;
    int64_t Messages, Bytes;
};

/// The owners in a plane of an array: its dimensions are cut where the owner changes.
struct Picture {
    struct Side {
        int Dim = -1;                    ///< None in the rows of a vector.
        std::vector<int64_t> Cuts{0, 1}; ///< From 0; they may stop short of the extent.
        int64_t Extent = 1;
    };

    Side Rows, Columns;
    std::vector<unsigned> Owners; ///< Row-major.
};

/// An array, or a pass of a loop, on Options::Processors processors.
struct Example {
    static constexpr unsigned MostProcessors = 64; ///< Later ones are left out.

    std::string Label;
    std::map<std::string, std::string> Assumed; ///< For what only a run can tell.
    std::vector<std::string> Indices;
    std::vector<Share> Shares;

    std::vector<int64_t> Extents, Grid;
    std::optional<Picture> Drawing;

    std::optional<std::vector<Traffic>> Messages; ///< Of its schedules; none without processes.
    std::set<std::string> Uncounted;              ///< Other kinds of communication.

    /// `, if n = 1000`, or nothing.
    std::string proviso() const;
};

struct Subject {
    enum KindType { Array, Loop, Statement };

    KindType Kind;
    std::string Title;
    clang::SourceRange Where;
    std::vector<Fact> Facts = {};
    std::vector<Example> Examples = {};
};

class Sketch;

Subject findArray(Sketch &Guess, Clause C, const Mapping *M);
Subject findLoop(Sketch &Guess, const Construct &C);

/// In the order of the source.
std::vector<Subject> findAll(const Program &P, const std::vector<Construct> &Constructs);

} // namespace hpf

#endif
