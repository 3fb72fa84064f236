// What differs between the interfaces of Clang 19 and Clang 22. No other file asks for the version.
#ifndef HPF_FRONTEND_VERSIONS_H
#define HPF_FRONTEND_VERSIONS_H

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>

#if CLANG_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Options/Options.h>
#else
#include <clang/Driver/Options.h>
#include <clang/Frontend/Utils.h>
#endif

namespace hpf {

#if CLANG_VERSION_MAJOR >= 22

namespace flags = clang::options;
using clang::getDriverOptTable;

/// In the form in which Clang's constructors take them.
inline clang::DiagnosticOptions &diagnosticOptions(clang::CompilerInvocation &Invocation) {
    return Invocation.getDiagnosticOpts();
}

/// Gives a new compiler its command, its files and the listener, which it borrows.
inline void setUp(clang::CompilerInstance &Compiler, const clang::CompilerInvocation &Invocation,
                  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                  clang::DiagnosticConsumer &Listener) {
    Compiler.getInvocation() = Invocation;
    Compiler.setVirtualFileSystem(std::move(Files));
    Compiler.createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
    Compiler.createFileManager();
}

#else

namespace flags = clang::driver::options;
using clang::driver::getDriverOptTable;

inline clang::DiagnosticOptions *diagnosticOptions(clang::CompilerInvocation &Invocation) {
    return &Invocation.getDiagnosticOpts();
}

inline void setUp(clang::CompilerInstance &Compiler, const clang::CompilerInvocation &Invocation,
                  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                  clang::DiagnosticConsumer &Listener) {
    Compiler.getInvocation() = Invocation;
    Compiler.createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
    Compiler.createFileManager(std::move(Files));
}

#endif

} // namespace hpf

#endif
