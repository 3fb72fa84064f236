// What one file tells the rest of the program, and what it is told. All of it is plain data.
//
// Objects hold these types, so a change needs one in link/Encoding.cpp, and a new HPF_RECORD_FORMAT.
#ifndef HPF_LINK_SUMMARY_H
#define HPF_LINK_SUMMARY_H

#include "ir/LayoutHint.h"
#include "link/Port.h"
#include <map>
#include <vector>

namespace hpf {

/// The part of a file's `Flow` that other files can reach.
struct PointerGraph {
    struct Node {
        LayoutHint Hint;      ///< As far as the file itself knows.
        unsigned Pointee = 0; ///< The pointers in the memory that it leads to; 0 for none.
        std::vector<unsigned> Next;
        bool IsUsed = false;  ///< The file loads, stores or keeps such pointers.
        bool Escapes = false; ///< To code that would take it for plain memory.
    };

    std::vector<Node> Nodes{1}; ///< The first one stands for none.
    std::vector<Terminal> Terminals;

    /// The node, its pointee, and so on.
    std::vector<unsigned> levelsOf(unsigned First) const {
        std::vector<unsigned> Levels;
        for (unsigned N = First; N && Levels.size() < MostLevels; N = Nodes[N].Pointee)
            Levels.push_back(N);
        return Levels;
    }
};

/// Something at file scope that a definition names.
struct Prerequisite {
    std::string Name;    ///< As `n` or `struct grid`.
    std::string Meaning; ///< A file that has the name must mean the same by it.
    std::string Text;    ///< For a file that lacks it; empty if it cannot be declared there.
};

/// A small function, as text that means the same at the end of another file.
struct Definition {
    std::string Name, Text;
    std::vector<Prerequisite> Needs; ///< In an order in which they can be declared.
    std::vector<std::string> Calls;  ///< The program's external functions among them.
    bool HasLoops = false;
    bool IsInterposable = false; ///< If it goes into a shared library.
};

/// A function of another file that a loop calls.
struct LoopCallee {
    enum PlaceType { MarkedLoop, LoopOverMapped, LoopOverOpen };

    std::string Name;
    PlaceType Place = MarkedLoop;
};

struct FileSummary {
    PointerGraph Pointers;
    std::vector<std::string> Defines, Uses; ///< External functions and variables.
    std::vector<Definition> Offers;
    std::vector<LoopCallee> Wants;
    /// The meanings of the names at file scope, if the file wants anything.
    std::map<std::string, std::string> Names;
    /// The flags and pragmas that change what code means. A definition moves only between equal dialects.
    std::string Dialect;
    bool HasProcesses = false;
    bool UsesHints = false; ///< Its translation or its warnings may change with where its pointers lead.
};

/// What the whole program adds to a file.
struct FileFacts {
    /// The pointer at a port, or with a depth the pointers that so many loads lead to, may be mapped like
    /// this.
    std::map<std::pair<Port, unsigned>, LayoutHint> Pointers;
    std::vector<std::string> Imported; ///< The functions that `Imports` defines.
    std::string Imports;               ///< Follows the file's own text.
    std::string Importer;              ///< Sets their symbols apart from those of other copies.
    std::set<std::string> Given;       ///< The diagnostics that the user has seen already.
    bool HadWithheld = false;          ///< The first translation left some for this one.
    std::string Refusal;               ///< Why the file is translated without its pointers' facts.

    bool isEmpty() const { return Pointers.empty() && Imports.empty(); }
};

/// All that it takes to translate a file again.
struct Cargo {
    struct File {
        std::string Path, Text;
        unsigned SameAs = 0; ///< For another path to an earlier file: its number, from 1.
    };

    std::vector<File> Files; ///< The source comes first.
    std::vector<std::string> Flags;
    std::string Compiler;      ///< As HPF_CC would name it.
    std::string DebugFolder;   ///< What debug information calls the current folder, if there is any.
    uint64_t Surroundings = 0; ///< A hash of the headers that are not carried, and of the compiler's macros.
    std::set<std::string> Given;
    bool HasWithheld = false;
};

/// What an object carries.
struct Record {
    FileSummary Summary;
    Cargo Inputs;
};

} // namespace hpf

#endif
