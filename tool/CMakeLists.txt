find_package(LLVM CONFIG REQUIRED HINTS /usr/lib/llvm-19 /usr/lib/llvm-22)
if(NOT LLVM_VERSION_MAJOR MATCHES "^(19|22)$")
    message(FATAL_ERROR "${LLVM_DIR} has LLVM ${LLVM_VERSION}; set LLVM_DIR to the lib/cmake/llvm of LLVM 19 or 22")
endif()
# A bare find_package(Clang) can find another version than LLVM's, so Clang is taken from beside LLVM.
find_package(Clang CONFIG REQUIRED PATHS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)

# libLLVM exports Polly's own copy of isl; linking ours statically keeps the two apart.
find_path(ISL_INCLUDE_DIR isl/set.h REQUIRED)
find_library(ISL_LIBRARY libisl.a REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

# Every folder of C++ is part of one library, but for those of the programs over it.
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(FILTER stages EXCLUDE REGEX "^(rewrite|lsp|tidy)/")
add_library(hpf-stages STATIC ${stages})
target_include_directories(hpf-stages PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(hpf-stages SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${ISL_INCLUDE_DIR})
target_compile_definitions(hpf-stages PUBLIC
    HPF_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}" HPF_VERSION="${PROJECT_VERSION}")
list(JOIN MPI_C_INCLUDE_DIRS : mpi_includes)
# Debian installs one version of LLVM's <omp.h>, which need not be ours.
file(GLOB openmp_folders /usr/lib/llvm-*/lib/clang/*/include)
find_file(HPF_OPENMP_HEADER omp.h NO_DEFAULT_PATH
          PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include ${openmp_folders})
set_property(SOURCE frontend/Compilation.cpp PROPERTY
    COMPILE_DEFINITIONS HPF_MPI_INCLUDES="${mpi_includes}" HPF_OPENMP_HEADER="${HPF_OPENMP_HEADER}")
# The library goes into a module for clang-tidy, and the programs share its precompiled header.
target_compile_options(hpf-stages PUBLIC -fPIC)
# Most of a run is Clang's; optimizing our own code further only slows the build.
target_compile_options(hpf-stages PUBLIC $<$<CONFIG:Release>:-O1>)
# GCC finds uninitialized members in llvm::Twine that are never read.
target_compile_options(hpf-stages PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_precompile_headers(hpf-stages PRIVATE
    <clang/AST/ASTContext.h> <clang/AST/Expr.h> <clang/AST/Attr.h> <clang/Lex/Preprocessor.h> <map> <set>)
target_link_libraries(hpf-stages PRIVATE hpf-forecast)
target_link_libraries(hpf-stages PUBLIC ${ISL_LIBRARY} ${GMP_LIBRARY} clang-cpp LLVM)
target_link_options(hpf-stages INTERFACE LINKER:--exclude-libs,ALL)

function(hpf_build_over_stages target folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PRIVATE hpf-stages)
    target_precompile_headers(${target} REUSE_FROM hpf-stages)
endfunction()

add_executable(hpf-c-rewrite)
hpf_build_over_stages(hpf-c-rewrite rewrite)
add_executable(hpf-lsp)
hpf_build_over_stages(hpf-lsp lsp)
# The module takes the classes of clang-tidy from the program that loads it.
add_library(hpf-tidy MODULE)
hpf_build_over_stages(hpf-tidy tidy)
target_link_options(hpf-tidy PRIVATE LINKER:--wrap=stderr)
# GCC finds a null pointer in one of Clang's matchers, on a path that is never taken.
target_compile_options(hpf-tidy PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)

add_subdirectory(command)
add_subdirectory(forecast)
add_subdirectory(hpfcc)
add_subdirectory(hpfrun)
add_subdirectory(install)
