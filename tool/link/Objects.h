// The objects and archives of a link: what they carry, and which of them the linker will take.
#ifndef HPF_LINK_OBJECTS_H
#define HPF_LINK_OBJECTS_H

#include "link/Summary.h"
#include <deque>
#include <llvm/Object/Archive.h>

namespace hpf {

struct Symbols {
    std::set<std::string> Strong, Weak, Undefined;

    /// Whether both define the same names, apart from those of generated code.
    bool definesLike(const Symbols &Other) const;
};

/// Those of an object or a shared library; none if they cannot be read.
std::optional<Symbols> symbolsOf(llvm::MemoryBufferRef Bytes);

struct Object {
    std::string Name; ///< Without a folder.
    llvm::MemoryBufferRef Bytes;
    llvm::StringRef Section;
    std::vector<Record> Records;
    Symbols Names;
    bool IsDraft = false;  ///< There is only the record so far.
    bool IsMember = false; ///< Of an archive.
    bool IsLinked = true;
    bool IsMerged = false; ///< With other code, by `ld -r`.
    /// What takes its place: the path of a new object, or for a draft that of its facts.
    std::string Replacement;
};

class LinkInputs {
public:
    /// `Kind` is one of those in command/record.h.
    void add(char Kind, llvm::StringRef Text);
    /// Marks the members of archives that the others need.
    void resolve();

    /// Whether the linker is sure to take this object's definition.
    bool prevails(const Object &Owner, const std::string &Symbol) const;
    /// The symbols that are named by code without a record, or by the linker's options.
    std::set<std::string> foreignSymbols() const;
    /// For each file that was added, what to link in its place, or nothing. Writes archives below the folder.
    llvm::Expected<std::vector<std::string>> replacements(llvm::StringRef Folder) const;

    std::deque<Object> Objects;

private:
    struct File {
        std::unique_ptr<llvm::MemoryBuffer> Bytes;
        std::unique_ptr<llvm::object::Archive> Members;
        std::vector<Object *> Parts;
    };

    void addObject(File &To, llvm::MemoryBufferRef Bytes);
    void addArchive(File &To);

    std::map<std::string, File> Files;
    std::vector<const File *> InOrder;
    std::set<std::string> Options, UsedByLibraries;
    std::map<std::string, unsigned> Definitions; ///< How many there are, in all inputs.
    bool HasUnseen = false;                      ///< There are inputs whose symbols are unknown.
};

} // namespace hpf

#endif
